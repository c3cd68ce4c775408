/* A formula's loads and stores. The graph has each place's last store only, and all its loads see
 * the arrays as they were before the call, so a load after a store takes the stored value. */
#include "lib/map/compiler/flattener.h"

static bool find_column(const struct pp_graph *graph, pp_ref index, uint64_t *column)
{
    const struct pp_value *value = pp_value_of(graph, index);
    *column = value->line.stride << 32 | (uint32_t)value->line.offset;
    return value->is_line && value->line.stride < PP_MAP_STRIDE_LIMIT &&
           pp_map_index(*column, 0) == value->line.offset;
}

/* A load, and for narrow items the step that gives each a word. */
static pp_ref add_load(struct pp_graph *graph, struct pp_value load)
{
    const pp_ref packed = pp_add_value(graph, load);
    if (load.item_bytes >= 4)
        return packed;
    const enum pp_map_op op = load.item_bytes == 1 ? PP_MAP_UNPACK_8 : PP_MAP_UNPACK_16;
    return pp_add_value(graph, (struct pp_value){op, PP_VARYING, .operands = {packed}});
}

static struct pp_value fetch_of(uint8_t array, unsigned item_bytes, uint64_t column)
{
    return (struct pp_value){PP_MAP_FETCH,
                             PP_VARYING,
                             .is_wide = item_bytes == 8,
                             .array = array,
                             .item_bytes = (uint8_t)item_bytes,
                             .bits = column};
}

pp_ref pp_old_item(struct pp_graph *graph, const struct pp_store *store)
{
    return add_load(graph, fetch_of(store->array, store->item_bytes, store->column));
}

/* Limits a gather or a check to the present path, unless all items have done the same already. */
static struct pp_value on_path(const struct pp_flattener *flattener, struct pp_value load)
{
    if (!pp_is_constant(&flattener->graph, flattener->reach) &&
        !pp_find_value(&flattener->graph, &load))
        load.operands[1] = flattener->reach;
    return load;
}

static pp_ref fetch(struct pp_flattener *flattener, struct pp_item item, uint64_t column)
{
    const struct pp_value check = {PP_MAP_CHECK, PP_VARYING, .array = item.array, .bits = column};
    const pp_ref word =
        add_load(&flattener->graph, fetch_of(item.array, pp_bytes_of(item.type), column));
    if (flattener->variant == PP_CHECKED || !pp_map_is_own(column))
        pp_add_value(&flattener->graph, on_path(flattener, check));
    return word;
}

static pp_ref gather(struct pp_flattener *flattener, struct pp_item item)
{
    const struct pp_value *index = pp_value_of(&flattener->graph, item.index);
    struct pp_value load = fetch_of(item.array, pp_bytes_of(item.type), 0);
    load.op = index->op == PP_MAP_U64_OF_U32   ? PP_MAP_GATHER_U32
              : index->op == PP_MAP_I64_OF_I32 ? PP_MAP_GATHER_I32
                                               : PP_MAP_GATHER_U64;
    load.operands[0] = load.op == PP_MAP_GATHER_U64 ? item.index : index->operands[0];
    return add_load(&flattener->graph, on_path(flattener, load));
}

/* Notes what decides whether a call may work in place, and gives the value stored there, if any. */
static pp_ref note_load(struct pp_flattener *flattener, struct pp_item item, uint64_t own_column)
{
    const struct pp_graph *graph = &flattener->graph;
    struct pp_use *use = &flattener->formula->uses[item.array];
    const uint32_t stride = pp_map_stride(own_column);
    const bool is_other = stride == 0 || (use->load_stride && use->load_stride != stride);
    if (!use->loads_others && (is_other || !use->load_stride))
        flattener->first_loads[item.array] = item.where;
    use->loads_others |= is_other;
    use->load_stride = stride;

    pp_ref stored = 0;
    pp_spend(flattener, graph->store_count);
    for (uint32_t i = 0; i < graph->store_count; i++) {
        const struct pp_store *store = &graph->stores[i];
        if (store->value && store->column == own_column && store->array == item.array)
            stored = store->value;
        else if (store->value && store->column == own_column)
            use->loads_after |= 1U << store->array;
    }
    return stored;
}

/* From a word whose bits above the item's are 0. */
static pp_ref interpret(struct pp_graph *graph, pp_ref word, enum pp_c_type type)
{
    const bool needs_cast = type == PP_C_BOOL || type == PP_C_I8 || type == PP_C_I16;
    return needs_cast ? pp_cast(graph, (struct pp_typed){word, PP_C_U32}, type) : word;
}

pp_ref pp_load_item(struct pp_flattener *flattener, struct pp_item item)
{
    struct pp_graph *graph = &flattener->graph;
    const unsigned bytes = pp_bytes_of(item.type);
    uint64_t column = 0;
    const bool is_column = find_column(graph, item.index, &column);
    pp_ref word = note_load(flattener, item, is_column && pp_map_is_own(column) ? column : 0);
    if (!word)
        word = is_column ? fetch(flattener, item, column) : gather(flattener, item);
    else if (bytes < 4)
        word = pp_with_constant(graph, PP_MAP_AND_U32, word, pp_all_bits(bytes));
    return interpret(graph, word, item.type);
}

/* A store drops the high bits by itself. */
static pp_ref without_wrap(const struct pp_graph *graph, pp_ref ref, unsigned bytes)
{
    const struct pp_value *value = pp_value_of(graph, ref);
    const bool wraps =
        (value->op == PP_MAP_I32_OF_I8 && bytes == 1) ||
        (value->op == PP_MAP_I32_OF_I16 && bytes == 2) ||
        (value->op == PP_MAP_AND_U32 && pp_equals(graph, value->operands[1], pp_all_bits(bytes)));
    return wraps ? value->operands[0] : ref;
}

/* What the writer of an index that no store can take most likely needs. */
static const char *cure_for(const struct pp_graph *graph, pp_ref index)
{
    if (graph->values[index].variation != PP_VARYING)
        return "to combine all items into one, store them at i and call parprim_reduce()";
    bool *is_used = pp_compiler_alloc(graph->compiler, (size_t)index + 1);
    bool loads = false, divides = false, narrows = false;
    is_used[index] = true;
    for (pp_ref ref = index; ref > 0; ref--) {
        const struct pp_value *value = &graph->values[ref];
        if (!is_used[ref] || value->variation != PP_VARYING)
            continue;
        for (size_t i = 0; i < PP_LENGTH(value->operands); i++)
            is_used[value->operands[i]] = true;
        const enum pp_map_op op = value->op;
        loads |= op >= PP_MAP_FETCH;
        divides |= op == PP_MAP_DIVIDE_U64 || op == PP_MAP_DIVIDE_I64 || op == PP_MAP_DIVIDE_U32 ||
                   op == PP_MAP_DIVIDE_I32 || op == PP_MAP_SHIFT_RIGHT_U64 ||
                   op == PP_MAP_SHIFT_RIGHT_U32;
        narrows |= op == PP_MAP_U32_OF_U64;
    }
    if (loads || !(divides || narrows))
        return "for others, see parprim_scatter()";
    return divides ? "for y * width + x write i itself, and move any other order into the loads"
                   : "this one passes through 32 bits, so declare its variables size_t";
}

void pp_store_item(struct pp_flattener *flattener, struct pp_item item, pp_ref value)
{
    struct pp_graph *graph = &flattener->graph;
    parprim_parameter *parameter = &flattener->formula->parameters[item.array];
    struct pp_use *use = &flattener->formula->uses[item.array];
    uint64_t column = 0;
    if (!find_column(graph, item.index, &column) || !pp_map_is_own(column))
        pp_refuse(
            graph->compiler, item.where,
            "a store's index must be i, or the size_t K * i + c with constants 0 <= c < K < %d; "
            "%s",
            PP_MAP_STRIDE_LIMIT, cure_for(graph, item.index));
    if (parameter->pitch && parameter->pitch != pp_map_stride(column))
        pp_refuse(graph->compiler, item.where,
                  "an output's stores at K * i + c must have one K, not %zu and %u",
                  parameter->pitch, (unsigned)pp_map_stride(column));
    parameter->role = PARPRIM_ROLE_OUTPUT;
    parameter->pitch = pp_map_stride(column);
    use->last_store = (uint32_t)pp_max(use->last_store, (size_t)pp_map_offset(column));

    uint32_t place = 0;
    while (place < graph->store_count &&
           (graph->stores[place].array != item.array || graph->stores[place].column != column))
        place++;
    pp_spend(flattener, place);
    if (place == PP_MAX_STORES)
        pp_refuse(graph->compiler, item.where, "an i stores more than the limit of %d items",
                  PP_MAX_STORES);
    if (place == graph->store_count)
        graph->stores = pp_make_room(graph->compiler, graph->stores, &graph->store_capacity,
                                     graph->store_count++, sizeof *graph->stores);
    const unsigned bytes = pp_bytes_of(item.type);
    graph->stores[place] =
        (struct pp_store){without_wrap(graph, value, bytes), item.array, (uint8_t)bytes, column};
}

void pp_check_outputs(const struct pp_flattener *flattener)
{
    const struct pp_formula *formula = flattener->formula;
    for (size_t i = 0; i < formula->parameter_count; i++) {
        const size_t stride = formula->parameters[i].pitch;
        const struct pp_use *use = &formula->uses[i];
        if (stride && (use->loads_others || (use->load_stride && use->load_stride != stride)))
            pp_refuse(flattener->graph.compiler, flattener->first_loads[i],
                      "this array is an output, so each i may load only its own items of it; "
                      "others may be stored at the same time. For a running value, use a scan or a "
                      "recurrence; for a stencil, a second array");
    }
}

/* A store that some path skips fetches the old item, just as a load before the store does. */
void pp_mark_overwritten(const struct pp_flattener *flattener)
{
    const struct pp_graph *graph = &flattener->graph;
    parprim_parameter *parameters = flattener->formula->parameters;
    size_t stores[PP_MAP_MAX_PARAMETERS] = {0};
    for (const struct pp_store *store = graph->stores; store < graph->stores + graph->store_count;
         store++) {
        stores[store->array] += store->value != 0;
        parameters[store->array].is_overwritten =
            stores[store->array] == parameters[store->array].pitch;
    }
    for (pp_ref ref = 1; ref < graph->value_count; ref++)
        if (graph->values[ref].op == PP_MAP_FETCH)
            parameters[graph->values[ref].array].is_overwritten = false;
}
