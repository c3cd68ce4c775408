/* The code generator: gives each value that a store needs a step, in the order of the text, and a
 * slot for as long as it is needed. Columns are fetched ahead, so that their loads overlap. */
#include "kernels/map/tuning.h"
#include "lib/map/compiler/graph.h"

enum { OFFSET_CLASSES = 256 };

/* The state of a slot. TOUCHED ones have been in use since the accumulator got its value. */
enum { IN_USE = 1, TOUCHED = 2, AWAITED = 4 };

struct value_state {
    uint32_t uses;        /* that have no step yet */
    uint32_t first_store; /* of those that follow its step, from 1 */
    uint8_t slot;
    bool has_slot;
};

struct generator {
    const struct pp_graph *graph;
    struct value_state *values;
    uint32_t *next_stores;
    struct pp_span where;

    struct pp_map_step *steps;
    uint32_t step_count, step_capacity;
    uint8_t slots[PP_MAP_MAX_SLOTS];
    uint32_t slots_in_use, slot_count;

    pp_ref accumulated;
    uint32_t accumulating_step;
};

/* A step in the making. */
struct draft {
    struct pp_map_step step;
    pp_ref immediate;
    struct {
        uint8_t slot;
        bool is_wide;
    } copies[3]; /* of uniforms that could not be the immediate */
    size_t copy_count;
};

static const struct pp_value *value_of(const struct generator *generator, pp_ref ref)
{
    return pp_value_of(generator->graph, ref);
}

static bool is_varying(const struct generator *generator, pp_ref ref)
{
    return value_of(generator, ref)->variation == PP_VARYING;
}

/* Slots. */

/* The first `count` neighbours that have none of the states in `unwanted`. */
static uint8_t take_run(struct generator *generator, unsigned count, unsigned unwanted)
{
    for (unsigned slot = 0, run = 0; slot < PP_MAP_MAX_SLOTS; slot++) {
        run = generator->slots[slot] & unwanted ? 0 : run + 1;
        if (run == count) {
            memset(generator->slots + slot + 1 - count, IN_USE | TOUCHED, count);
            generator->slots_in_use += count;
            generator->slot_count = (uint32_t)pp_max(generator->slot_count, slot + 1);
            return (uint8_t)(slot + 1 - count);
        }
    }
    pp_refuse(generator->graph->compiler, generator->where,
              "the values that are needed at once are above the limit of %d bytes; a load or a "
              "term is kept from its first use to its last, so give a second pass over an array a "
              "parameter of its own, or split the formula",
              4 * PP_MAP_MAX_SLOTS);
}

static uint8_t take_slots(struct generator *generator, bool is_wide, unsigned unwanted)
{
    return take_run(generator, 1 + is_wide, unwanted);
}

static void free_slots(struct generator *generator, uint8_t slot, bool is_wide)
{
    generator->slots[slot] = generator->slots[slot + is_wide] = TOUCHED;
    generator->slots_in_use -= 1 + is_wide;
}

static uint8_t give_slot(struct generator *generator, pp_ref ref, unsigned unwanted)
{
    generator->values[ref].has_slot = true;
    return generator->values[ref].slot =
               take_slots(generator, value_of(generator, ref)->is_wide, unwanted);
}

/* A value without a slot is in the accumulator. The step that put it there must then save it. */
static uint8_t slot_of(struct generator *generator, pp_ref ref)
{
    if (!generator->values[ref].has_slot) {
        struct pp_map_step *step = &generator->steps[generator->accumulating_step];
        step->result = give_slot(generator, ref, TOUCHED);
        step->flags |= value_of(generator, ref)->is_wide ? PP_MAP_SAVES_WIDE : PP_MAP_SAVES;
    }
    return generator->values[ref].slot;
}

/* Steps. */

static struct draft new_draft(enum pp_map_op op)
{
    return (struct draft){.step = {(uint8_t)op, 0, PP_MAP_ABSENT, PP_MAP_ABSENT, PP_MAP_ABSENT,
                                   .result = PP_MAP_ABSENT}};
}

static void append(struct generator *generator, struct pp_map_step step)
{
    if (generator->step_count == PP_MAX_STEPS)
        pp_refuse_size(generator->graph->compiler, generator->where);
    generator->steps = pp_make_room(generator->graph->compiler, generator->steps,
                                    &generator->step_capacity, generator->step_count, sizeof step);
    generator->steps[generator->step_count++] = step;
}

static void await_copies(struct generator *generator, struct draft *draft)
{
    for (uint32_t slot = 0; slot < generator->slot_count; slot++) {
        draft->step.flags |= generator->slots[slot] & AWAITED ? PP_MAP_WAITS : 0;
        generator->slots[slot] &= (uint8_t)~AWAITED;
    }
}

static uint8_t as_immediate(const struct generator *generator, struct draft *draft, pp_ref ref)
{
    const struct pp_value *value = value_of(generator, ref);
    draft->immediate = ref;
    draft->step.value = value->variation == PP_CONSTANT ? value->bits : value->uniform;
    draft->step.flags |= value->variation == PP_CONSTANT ? 0 : PP_MAP_NAMES_UNIFORM;
    return PP_MAP_IMMEDIATE;
}

static uint8_t in_slot(struct generator *generator, struct draft *draft, pp_ref ref)
{
    if (is_varying(generator, ref)) {
        const uint8_t slot = slot_of(generator, ref);
        if (generator->slots[slot] & AWAITED)
            await_copies(generator, draft);
        return slot;
    }
    const bool is_wide = value_of(generator, ref)->is_wide;
    struct draft copy = new_draft(is_wide ? PP_MAP_COPY_U64 : PP_MAP_COPY_U32);
    copy.step.a = as_immediate(generator, &copy, ref);
    copy.step.result = take_slots(generator, is_wide, IN_USE);
    append(generator, copy.step);
    draft->copies[draft->copy_count].is_wide = is_wide;
    return draft->copies[draft->copy_count++].slot = copy.step.result;
}

static uint8_t in_slot_or_immediate(struct generator *generator, struct draft *draft, pp_ref ref)
{
    if (!ref)
        return PP_MAP_ABSENT;
    if (!is_varying(generator, ref) && (!draft->immediate || draft->immediate == ref))
        return as_immediate(generator, draft, ref);
    return in_slot(generator, draft, ref);
}

static uint8_t in_accumulator(struct generator *generator, struct draft *draft, pp_ref ref)
{
    if (ref == generator->accumulated)
        return PP_MAP_ACCUMULATOR;
    draft->step.flags |= value_of(generator, ref)->is_wide ? PP_MAP_LOADS_WIDE : PP_MAP_LOADS;
    return in_slot(generator, draft, ref);
}

/* Saves what the accumulator holds, if that is needed after the step that has these operands. */
static void vacate_accumulator(struct generator *generator, const pp_ref operands[3])
{
    const pp_ref held = generator->accumulated;
    const unsigned uses = (operands[0] == held) + (operands[1] == held) + (operands[2] == held);
    if (held && generator->values[held].uses > uses)
        slot_of(generator, held);
}

static void release(struct generator *generator, const struct draft *draft,
                    const pp_ref operands[3])
{
    for (size_t i = 0; i < 3; i++) {
        struct value_state *state = &generator->values[operands[i]];
        if (operands[i] && --state->uses == 0 && state->has_slot)
            free_slots(generator, state->slot, value_of(generator, operands[i])->is_wide);
    }
    for (size_t i = 0; i < draft->copy_count; i++)
        free_slots(generator, draft->copies[i].slot, draft->copies[i].is_wide);
}

static void finish_in_accumulator(struct generator *generator, const struct draft *draft,
                                  pp_ref ref)
{
    vacate_accumulator(generator, value_of(generator, ref)->operands);
    release(generator, draft, value_of(generator, ref)->operands);
    for (uint32_t slot = 0; slot < generator->slot_count; slot++)
        generator->slots[slot] = generator->slots[slot] & IN_USE ? generator->slots[slot] : 0;
    generator->accumulated = ref;
    generator->accumulating_step = generator->step_count;
    append(generator, draft->step);
}

static void emit_unrolled(struct generator *generator, pp_ref ref)
{
    const struct pp_value *value = value_of(generator, ref);
    const pp_ref a = value->operands[0], b = value->operands[1];
    const bool swaps = pp_mirrored(value->op) != PP_MAP_OPS && a != generator->accumulated &&
                       (b == generator->accumulated || !is_varying(generator, a));
    struct draft draft = new_draft(swaps ? pp_mirrored(value->op) : value->op);
    draft.step.b = in_slot_or_immediate(generator, &draft, swaps ? a : b);
    draft.step.c = in_slot_or_immediate(generator, &draft, value->operands[2]);
    draft.step.a = in_accumulator(generator, &draft, swaps ? b : a);
    finish_in_accumulator(generator, &draft, ref);
}

/* The index, or packed items. */
static void emit_source(struct generator *generator, pp_ref ref)
{
    const struct pp_value *value = value_of(generator, ref);
    struct draft draft = new_draft(value->op);
    draft.step.a = in_slot_or_immediate(generator, &draft, value->operands[0]);
    finish_in_accumulator(generator, &draft, ref);
}

/* The result takes over the slot of `a` if it fits exactly, or else overlaps no operand. */
static void emit_rolled(struct generator *generator, pp_ref ref)
{
    const struct pp_value *value = value_of(generator, ref);
    struct draft draft = new_draft(value->op);
    draft.step.a = in_slot_or_immediate(generator, &draft, value->operands[0]);
    draft.step.b = in_slot_or_immediate(generator, &draft, value->operands[1]);
    draft.step.c = in_slot_or_immediate(generator, &draft, value->operands[2]);
    struct value_state *a = &generator->values[value->operands[0]];
    if (a->has_slot && a->uses == 1 &&
        value_of(generator, value->operands[0])->is_wide == value->is_wide) {
        a->has_slot = false;
        generator->values[ref].has_slot = true;
        draft.step.result = generator->values[ref].slot = a->slot;
    } else {
        draft.step.result = give_slot(generator, ref, IN_USE);
    }
    release(generator, &draft, value->operands);
    append(generator, draft.step);
}

/* A gather or a check. */
static void emit_guarded(struct generator *generator, pp_ref ref)
{
    const struct pp_value *value = value_of(generator, ref);
    struct draft draft = new_draft(value->op);
    draft.step.array = value->array;
    draft.step.item_bytes = value->item_bytes;
    draft.step.value = value->bits;
    draft.step.a = in_slot_or_immediate(generator, &draft, value->operands[0]);
    if (value->operands[1])
        draft.step.b = in_slot(generator, &draft, value->operands[1]);
    if (value->op != PP_MAP_CHECK) {
        draft.step.result = give_slot(generator, ref, IN_USE);
        generator->slots[draft.step.result] |= AWAITED;
    }
    release(generator, &draft, value->operands);
    append(generator, draft.step);
}

static bool awaits_fetch(const struct generator *generator, pp_ref ref)
{
    return value_of(generator, ref)->op == PP_MAP_FETCH && generator->values[ref].uses &&
           !generator->values[ref].has_slot;
}

/* Lists a column and its next neighbours, such as the fields of a struct, which share sectors. */
static unsigned list_columns(const struct generator *generator, pp_ref first, pp_ref *columns)
{
    struct pp_value next = *value_of(generator, first);
    const bool has_room = generator->slot_count < PP_MAP_MAX_SLOTS / 2;
    const size_t most =
        has_room ? pp_min(PP_MAP_FETCH_COLUMNS, PP_MAP_SECTOR_BYTES / next.item_bytes) : 1;
    unsigned count = 0;
    for (pp_ref ref = first; count < most && awaits_fetch(generator, ref);) {
        columns[count++] = ref;
        const bool are_own = pp_map_is_own(next.bits) && pp_map_is_own(next.bits + 1);
        next.bits++;
        ref = are_own ? pp_find_value(generator->graph, &next) : 0;
    }
    return count;
}

static void emit_fetch(struct generator *generator, const pp_ref *columns, unsigned count)
{
    const struct pp_value *value = value_of(generator, columns[0]);
    struct draft draft = new_draft(PP_MAP_FETCH);
    draft.step.array = value->array;
    draft.step.item_bytes = value->item_bytes;
    draft.step.value = value->bits;
    draft.step.c = (uint8_t)count;
    draft.step.result = take_run(generator, count << value->is_wide, IN_USE);
    for (unsigned c = 0; c < count; c++) {
        struct value_state *state = &generator->values[columns[c]];
        state->has_slot = true;
        state->slot = (uint8_t)(draft.step.result + (c << value->is_wide));
        generator->slots[state->slot] |= AWAITED;
    }
    append(generator, draft.step);
}

/* Fetches the column `first`, and as many of the next ones as there is room for. */
static void emit_fetches(struct generator *generator, pp_ref first)
{
    const size_t room = pp_clamp(generator->slots_in_use + PP_MAP_LEAST_FETCH_SLOTS,
                                 PP_MAP_FETCH_SLOTS, PP_MAP_MAX_SLOTS / 2);
    for (pp_ref ref = first; ref < generator->graph->value_count; ref++) {
        if (!awaits_fetch(generator, ref))
            continue;
        pp_ref columns[PP_MAP_FETCH_COLUMNS] = {0};
        const unsigned count = list_columns(generator, ref, columns);
        if (ref != first &&
            generator->slots_in_use + (count << value_of(generator, ref)->is_wide) > room)
            return;
        emit_fetch(generator, columns, count);
    }
}

static void emit_store(struct generator *generator, const struct pp_store *store)
{
    const pp_ref operands[3] = {store->value};
    const bool is_wide = store->item_bytes == 8;
    struct draft draft = new_draft(PP_MAP_STORE);
    draft.step.array = store->array;
    draft.step.item_bytes = store->item_bytes;
    draft.step.value = store->column;
    draft.step.a = in_accumulator(generator, &draft, store->value);
    await_copies(generator, &draft); /* they may be reading what it overwrites */
    if (draft.step.a != PP_MAP_ACCUMULATOR) {
        vacate_accumulator(generator, operands);
        generator->accumulated = 0;
    }
    release(generator, &draft, operands);
    draft.step.result = take_slots(generator, is_wide, IN_USE);
    free_slots(generator, draft.step.result, is_wide);
    append(generator, draft.step);
}

static void emit(struct generator *generator, pp_ref ref)
{
    const enum pp_map_op op = value_of(generator, ref)->op;
    if (op < PP_MAP_ARITHMETIC_OPS && pp_signatures[op].is_unrolled)
        emit_unrolled(generator, ref);
    else if (op < PP_MAP_ARITHMETIC_OPS)
        emit_rolled(generator, ref);
    else if (op < PP_MAP_FETCH)
        emit_source(generator, ref);
    else if (op > PP_MAP_FETCH)
        emit_guarded(generator, ref);
    else if (!generator->values[ref].has_slot)
        emit_fetches(generator, ref);
}

/* The schedule. */

static void count_uses(struct generator *generator)
{
    const struct pp_graph *graph = generator->graph;
    for (uint32_t i = 0; i < graph->store_count; i++)
        generator->values[graph->stores[i].value].uses++;
    for (pp_ref ref = graph->value_count - 1; ref > 0; ref--) {
        generator->values[ref].uses += graph->values[ref].op == PP_MAP_CHECK;
        for (size_t i = 0; i < 3 && generator->values[ref].uses && is_varying(generator, ref); i++)
            generator->values[graph->values[ref].operands[i]].uses++;
    }
}

/* A store follows its value, and each load that a call in place could make of the same items. */
static void place_stores(struct generator *generator)
{
    const struct pp_graph *graph = generator->graph;
    pp_ref last_loads[OFFSET_CLASSES] = {0};
    for (pp_ref ref = 1; ref < graph->value_count; ref++)
        if (awaits_fetch(generator, ref))
            last_loads[graph->values[ref].bits % OFFSET_CLASSES] = ref;
    for (uint32_t i = graph->store_count; i-- > 0;) {
        const struct pp_store *store = &graph->stores[i];
        const pp_ref last_load = last_loads[store->column % OFFSET_CLASSES];
        struct value_state *before = &generator->values[pp_max(store->value, last_load)];
        generator->next_stores[i] = before->first_store;
        before->first_store = i + 1;
    }
}

struct pp_program pp_generate(const struct pp_graph *graph)
{
    struct generator generator = {
        graph, pp_compiler_alloc(graph->compiler, graph->value_count * sizeof *generator.values),
        .next_stores = pp_compiler_alloc(graph->compiler, graph->store_count * sizeof(uint32_t))};
    generator.steps =
        pp_make_room(graph->compiler, NULL, &generator.step_capacity, 0, sizeof *generator.steps);
    count_uses(&generator);
    place_stores(&generator);
    for (pp_ref ref = 1; ref < graph->value_count; ref++) {
        generator.where = graph->values[ref].where;
        if (generator.values[ref].uses && is_varying(&generator, ref))
            emit(&generator, ref);
        for (uint32_t i = generator.values[ref].first_store; i; i = generator.next_stores[i - 1])
            emit_store(&generator, &graph->stores[i - 1]);
    }
    return (struct pp_program){generator.steps, graph->uniforms, generator.step_count,
                               graph->uniform_count, generator.slot_count};
}
