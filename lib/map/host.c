/* Formulas on the CPU. Each thread runs the program on one tile after another, with a vector loop
 * for each step. Slots and the accumulator are pointers, so a whole column needs no copy. */
#include "lib/map/host.h"

#include "lib/host/machine.h"

#include <stdio.h>

enum {
    ITEMS = PP_MAP_TILE_ITEMS,
    SLOT_BYTES = ITEMS * sizeof(uint32_t),
    /* Wide buffers before a thread's slots: two that the accumulator alternates between, and one
     * to spread an immediate over. */
    SPARE_SLOTS = 3 * 2,
    UNCACHED_BYTES = 32 << 20,    /* an output this large is stored past the caches */
    THREAD_STEP_ITEMS = 512 << 10 /* the fewest steps times items that pay for a thread */
};

struct job {
    const struct pp_map_plan *plan;
    const struct pp_map_call *call;
    const struct pp_map_loops *loops;
    size_t count, tasks;
};

struct machine {
    const struct job *job;
    size_t first, count; /* of the tile */
    char *spare, *slots;
    const void *accumulator;
    const void *contents[PP_MAP_MAX_SLOTS];
};

static size_t thread_bytes(const struct pp_formula *formula)
{
    const size_t slots =
        pp_max(formula->programs[PP_USUAL].slot_count, formula->programs[PP_CHECKED].slot_count);
    return (SPARE_SLOTS + slots) * SLOT_BYTES;
}

static char *claim_slot(struct machine *machine, uint8_t slot)
{
    char *storage = machine->slots + (size_t)slot * SLOT_BYTES;
    machine->contents[slot] = storage;
    return storage;
}

/* Arithmetic. */

static const void *operand(const struct machine *machine, const struct pp_map_step *step,
                           uint8_t place, size_t bytes)
{
    if (place == PP_MAP_ABSENT)
        return NULL;
    if (place != PP_MAP_IMMEDIATE)
        return place == PP_MAP_ACCUMULATOR ? machine->accumulator : machine->contents[place];
    char *copies = machine->spare + 4 * SLOT_BYTES;
    const uint64_t value = pp_map_immediate(machine->job->call, step);
    if (bytes == 8)
        for (size_t k = 0; k < ITEMS; k++)
            pp_store(copies, k, 8, value);
    else
        for (size_t k = 0; k < ITEMS; k++)
            pp_store(copies, k, 4, value);
    return copies;
}

/* Whether a loop could overwrite items of an operand before it has read them. */
static bool collide(const void *result, size_t result_bytes, const void *items, size_t item_bytes)
{
    const uintptr_t to = (uintptr_t)result, from = (uintptr_t)items;
    return (to != from || result_bytes != item_bytes) && to < from + ITEMS * item_bytes &&
           from < to + ITEMS * result_bytes;
}

static struct pp_signature signature_of(const struct pp_map_step *step)
{
    if (step->op < PP_MAP_ARITHMETIC_OPS)
        return pp_signatures[step->op];
    if (step->op == PP_MAP_INDEX)
        return (struct pp_signature){8, {0}, true};
    return (struct pp_signature){4, {step->op == PP_MAP_UNPACK_8 ? 1 : 2}, true};
}

static void compute(struct machine *machine, const struct pp_map_step *step)
{
    const struct pp_signature signature = signature_of(step);
    const uint8_t *bytes = signature.operand_bytes;
    const bool b_is_scalar = signature.is_unrolled && step->b == PP_MAP_IMMEDIATE;
    struct pp_map_operands operands = {
        .a = operand(machine, step, step->a, bytes[0]),
        .b = b_is_scalar ? NULL : operand(machine, step, step->b, bytes[1]),
        .c = operand(machine, step, step->c, bytes[2]),
        .immediate = pp_map_immediate(machine->job->call, step),
    };
    char *saved = step->result == PP_MAP_ABSENT ? NULL : claim_slot(machine, step->result);
    const bool goes_straight = saved &&
                               !collide(saved, signature.result_bytes, operands.a, bytes[0]) &&
                               !collide(saved, signature.result_bytes, operands.b, bytes[1]) &&
                               !collide(saved, signature.result_bytes, operands.c, bytes[2]);
    char *unused_spare =
        machine->spare + (machine->accumulator == machine->spare ? 2 * SLOT_BYTES : 0);
    operands.result = goes_straight ? saved : unused_spare;

    if (step->op == PP_MAP_INDEX)
        for (size_t k = 0, first = machine->first; k < ITEMS; k++)
            pp_store(operands.result, k, 8, first + k);
    else
        machine->job->loops->compute(step->op, &operands);

    if (saved && !goes_straight)
        memcpy(saved, operands.result, (size_t)ITEMS * signature.result_bytes);
    if (signature.is_unrolled)
        machine->accumulator = operands.result;
}

/* Loads and stores. */

#define WITH_ITEM_BYTES(step, function, ...)                                                       \
    ((step)->item_bytes == 4   ? function(__VA_ARGS__, 4)                                          \
     : (step)->item_bytes == 8 ? function(__VA_ARGS__, 8)                                          \
     : (step)->item_bytes == 1 ? function(__VA_ARGS__, 1)                                          \
                               : function(__VA_ARGS__, 2))

static struct pp_map_array array_of(const struct machine *machine, const struct pp_map_step *step)
{
    return machine->job->call->arrays[step->array];
}

PP_GENERIC void fetch_items(void *to, struct pp_map_array array, uint64_t column, size_t first,
                            size_t count, size_t bytes)
{
    for (size_t k = 0, index = pp_map_index(column, first); k < count;
         k++, index += pp_map_stride(column))
        pp_store(to, k, bytes, index < array.length ? pp_load(array.items, index, bytes) : 0);
    memset((char *)to + count * bytes, 0, (ITEMS - count) * bytes);
}

static void fetch(struct machine *machine, const struct pp_map_step *step)
{
    const struct pp_map_array array = array_of(machine, step);
    const size_t bytes = step->item_bytes;
    if (pp_map_stride(step->value) != 1 || machine->count < ITEMS ||
        !pp_map_covers(array.length, step->value, machine->first, ITEMS)) {
        for (size_t c = 0; c < step->c; c++) {
            char *slot = claim_slot(machine, (uint8_t)(step->result + (bytes == 8 ? 2 * c : c)));
            WITH_ITEM_BYTES(step, fetch_items, slot, array, step->value + c, machine->first,
                            machine->count);
        }
        return;
    }
    const char *items = array.items + pp_map_index(step->value, machine->first) * bytes;
    if (machine->job->call->overwritten >> step->array & 1)
        memcpy(claim_slot(machine, step->result), items, ITEMS * bytes);
    else
        machine->contents[step->result] = items;
}

static void check(const struct machine *machine, const struct pp_map_step *step)
{
    const size_t length = array_of(machine, step).length;
    const void *wanted = operand(machine, step, step->b, 4);
    if (pp_map_covers(length, step->value, machine->first, machine->count))
        return;
    for (size_t k = 0, i = machine->first; k < machine->count; k++, i++)
        if (pp_map_index(step->value, i) >= length && (!wanted || pp_load(wanted, k, 4))) {
            pp_map_note_load(machine->job->plan->base.faults, step->array, i);
            return;
        }
}

PP_GENERIC void gather_items(struct machine *machine, const struct pp_map_step *step, size_t bytes)
{
    const enum pp_map_op op = step->op;
    const struct pp_map_array array = array_of(machine, step);
    const void *indices = operand(machine, step, step->a, op == PP_MAP_GATHER_U64 ? 8 : 4);
    const void *wanted = operand(machine, step, step->b, 4);
    char *slot = claim_slot(machine, step->result);
    const size_t count = machine->count;
    size_t stray = ITEMS;
    for (size_t k = 0; k < count; k++) {
        const uint64_t index = op == PP_MAP_GATHER_U64 ? pp_load(indices, k, 8)
                               : op == PP_MAP_GATHER_U32
                                   ? pp_load(indices, k, 4)
                                   : pp_extend(PP_SIGNED(4), pp_load(indices, k, 4));
        const bool is_wanted = !wanted || pp_load(wanted, k, 4) != 0;
        if (index >= array.length && is_wanted)
            stray = pp_min(stray, k);
        pp_store(slot, k, bytes,
                 index < array.length && is_wanted ? pp_load(array.items, index, bytes) : 0);
    }
    memset(slot + count * bytes, 0, (ITEMS - count) * bytes);
    if (stray < ITEMS)
        pp_map_note_load(machine->job->plan->base.faults, step->array, machine->first + stray);
}

PP_GENERIC void store_items(char *column, size_t stride, const void *words, size_t count,
                            size_t bytes)
{
    for (size_t k = 0; k < count; k++)
        pp_store(column, k * stride, bytes, pp_load(words, k, pp_max(bytes, sizeof(uint32_t))));
}

static void store(const struct machine *machine, const struct pp_map_step *step)
{
    const size_t bytes = step->item_bytes;
    char *column =
        array_of(machine, step).items + pp_map_index(step->value, machine->first) * bytes;
    const char *words = operand(machine, step, step->a, step->item_bytes);
    const size_t stride = pp_map_stride(step->value);
    if (stride != 1 || machine->count < ITEMS)
        WITH_ITEM_BYTES(step, store_items, column, stride, words, machine->count);
    else if (bytes < sizeof(uint32_t))
        machine->job->loops->pack(column, words, bytes);
    else if (machine->job->count * bytes >= UNCACHED_BYTES &&
             ((uintptr_t)column | (uintptr_t)words) % PP_LINE_BYTES == 0)
        for (size_t at = 0; at < ITEMS * bytes; at += PP_LINE_BYTES)
            pp_stream_line(column + at, words + at);
    else
        memcpy(column, words, ITEMS * bytes);
}

/* The whole call. */

static void run_tile(struct machine *machine, const struct pp_program *program)
{
    for (const struct pp_map_step *step = program->steps;
         step < program->steps + program->step_count; step++) {
        if (step->op < PP_MAP_FETCH)
            compute(machine, step);
        else if (step->op == PP_MAP_FETCH)
            fetch(machine, step);
        else if (step->op == PP_MAP_CHECK)
            check(machine, step);
        else if (step->op == PP_MAP_STORE)
            store(machine, step);
        else
            WITH_ITEM_BYTES(step, gather_items, machine, step);
    }
}

static void run_part(void *argument, size_t task, size_t thread)
{
    const struct job *job = argument;
    const struct pp_formula *formula = job->plan->formula;
    struct machine machine = {.job = job};
    machine.spare = pp_first_line(job->plan->base.workspace) + thread * thread_bytes(formula);
    machine.slots = machine.spare + SPARE_SLOTS * SLOT_BYTES;
    const size_t tiles = pp_divide_up(job->count, ITEMS);
    const size_t end = pp_part_begin(tiles, job->tasks, task + 1);
    for (size_t tile = pp_part_begin(tiles, job->tasks, task); tile < end; tile++) {
        machine.first = tile * ITEMS;
        machine.count = pp_min(job->count - machine.first, ITEMS);
        run_tile(&machine, &formula->programs[job->call->variant]);
    }
    pp_stream_fence();
}

static size_t threads_for(const struct pp_map_plan *plan, size_t count)
{
    const size_t steps = plan->formula->programs[PP_USUAL].step_count;
    return pp_host_threads(plan->base.context, count, pp_max(THREAD_STEP_ITEMS / steps, ITEMS));
}

static enum pp_simd simd_for(const struct pp_map_plan *plan)
{
    return (enum pp_simd)pp_min(pp_host_simd(plan->base.context), PP_AVX2);
}

static parprim_status run(const struct pp_map_plan *plan, const struct pp_map_call *call,
                          void *stream)
{
    (void)stream;
    struct job job = {plan, call, &pp_map_portable_loops,
                      .count = pp_host_count(&plan->base, call->count)};
#if PP_HAS_X86_PATHS
    if (simd_for(plan) == PP_AVX2)
        job.loops = &pp_map_avx2_loops;
#endif
    const size_t threads = threads_for(plan, job.count);
    job.tasks = pp_tasks_for(threads);
    pp_parallel(threads, job.tasks, run_part, &job);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_map(struct pp_map_plan *plan)
{
    const struct pp_program *usual = &plan->formula->programs[PP_USUAL];
    const size_t threads = threads_for(plan, plan->base.max_count);
    char strategy[64];
    (void)snprintf(strategy, sizeof strategy, "formula of %u steps in %u slots", usual->step_count,
                   usual->slot_count);
    plan->run = run;
    plan->base.workspace_bytes = PP_LINE_BYTES + threads * thread_bytes(plan->formula);
    pp_host_prepare_path(&plan->base, strategy, threads, simd_for(plan));
    return PARPRIM_OK;
}
