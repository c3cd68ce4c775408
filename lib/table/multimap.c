/* The storage of a multimap, and the order of its steps, which kernels/table/hash/steps.h
 * describes. */
#include "lib/table/multimap.h"

#include "lib/scan/inner.h"
#include "lib/sort/inner.h"
#include "lib/table/hash/hash.h"

/* Queries in a chunk: at least enough to pay for its launches, at most what a GPU's cache holds. */
enum { LEAST_QUERIES = 1 << 16, MOST_QUERIES = 1 << 21 };

struct multimap {
    struct pp_hash_plan *steps;
    struct pp_sorter *sorter;
    struct pp_scan_plan *scan;
    size_t chunk_count;
    /* Offsets in the storage, after the state. A chunk's arrays reuse the sort's workspace. */
    size_t hashes_at, values_at, starts_at, sort_at, ends_at, scan_at;
};

static struct pp_hash_arguments call_on(const parprim_table *table, const void *keys, size_t count)
{
    const struct multimap *map = table->base.strategy;
    void *storage = table->base.workspace;
    return (struct pp_hash_arguments){
        .key_bytes = table->key_bytes,
        .value_bytes = table->value_bytes,
        .index_bytes = (uint32_t)pp_index_bytes(&table->base),
        .salt = pp_salt(table->spec.seed),
        .map = {storage, pp_part(storage, map->hashes_at), pp_part(storage, map->values_at),
                pp_part(storage, map->starts_at), .capacity = table->spec.capacity},
        .keys = keys,
        .count = {count, table->base.count_source},
    };
}

static parprim_status run(const parprim_table *table, struct pp_hash_arguments *call,
                          enum pp_hash_step step, size_t most_items, void *stream)
{
    const struct pp_hash_plan *steps = ((const struct multimap *)table->base.strategy)->steps;
    call->step = step;
    return most_items ? steps->run(steps, call, most_items, stream) : PARPRIM_OK;
}

static parprim_status insert(parprim_table *table, const struct pp_table_batch *batch, void *stream)
{
    struct pp_hash_arguments call = call_on(table, batch->keys, batch->count);
    call.values = batch->values;
    call.faults = batch->overflow;
    PP_TRY(run(table, &call, PP_STEP_APPEND, batch->count, stream));
    return run(table, &call, PP_STEP_GROW, 1, stream);
}

static parprim_status clear(parprim_table *table, void *stream)
{
    struct pp_hash_arguments call = call_on(table, NULL, 0);
    return run(table, &call, PP_STEP_CLEAR, 1, stream);
}

static parprim_status entries(parprim_table *table, void *keys_out, void *values_out,
                              uint64_t *count_out, size_t out_capacity, void *stream)
{
    struct pp_hash_arguments call = call_on(table, NULL, 0);
    call.keys_out = keys_out;
    call.values_out = values_out;
    call.out_capacity = out_capacity;
    call.count_out = count_out;
    PP_TRY(run(table, &call, PP_STEP_LIST, out_capacity, stream));
    return run(table, &call, PP_STEP_GIVE_SIZE, count_out != NULL, stream);
}

static const uint64_t *size_word(const parprim_table *table)
{
    return &((const struct pp_multimap_state *)table->base.workspace)->size;
}

static size_t most_buckets(const parprim_table *table)
{
    return (size_t)1 << pp_bucket_bits_for(table->spec.capacity);
}

/* Only the device knows whether there are new pairs. If not, these steps have no items. */
static parprim_status group_pairs(parprim_table *table, struct pp_hash_arguments *call,
                                  void *stream)
{
    const struct multimap *map = table->base.strategy;
    const struct pp_multimap_view *view = &call->map;
    const struct pp_shape shape = {.length = view->capacity, .rows = 1};
    const struct pp_sort_arrays pairs =
        pp_pitched_arrays(view->hashes, view->values, view->hashes, view->values, shape.length);
    if (shape.length > 0) {
        pp_plan_lend(&table->base, &map->sorter->base, map->sort_at);
        map->sorter->base.count_source = &view->state->to_sort;
        PP_TRY(pp_sorter_run(map->sorter, &pairs, &shape, stream));
    }
    PP_TRY(run(table, call, PP_STEP_INDEX, most_buckets(table) + 1, stream));
    return run(table, call, PP_STEP_BEGIN_QUERY, 1, stream);
}

static parprim_status retrieve(parprim_table *table, struct pp_hash_arguments *call, void *stream)
{
    const struct multimap *map = table->base.strategy;
    uint64_t *ends = call->map.ends = pp_part(table->base.workspace, map->ends_at);
    call->map.firsts = pp_part(table->base.workspace, map->sort_at);
    pp_plan_lend(&table->base, &map->scan->base, map->scan_at);
    map->scan->base.count_source = NULL;
    for (; call->chunk_at < call->count.limit; call->chunk_at += map->chunk_count) {
        call->chunk_count = pp_min(call->count.limit - call->chunk_at, map->chunk_count);
        PP_TRY(run(table, call, PP_STEP_LOCATE, call->chunk_count, stream));
        PP_TRY(map->scan->run(map->scan, ends, ends, call->chunk_count, stream));
        PP_TRY(run(table, call, PP_STEP_RETRIEVE, call->out_capacity, stream));
    }
    return PARPRIM_OK;
}

parprim_status pp_multimap_answer(parprim_table *table, const struct pp_multimap_query *query,
                                  void *stream)
{
    struct pp_hash_arguments call = call_on(table, query->keys, query->count);
    call.map.ends = query->per_key_out;
    call.keys_out = query->query_indices_out;
    call.values_out = query->values_out;
    call.count_out = query->count_out;
    call.out_capacity = query->out_capacity;
    PP_TRY(group_pairs(table, &call, stream));
    if (call.out_capacity > 0 && (call.keys_out || call.values_out))
        PP_TRY(retrieve(table, &call, stream));
    else
        PP_TRY(run(table, &call, PP_STEP_LOCATE, query->count, stream));
    return run(table, &call, PP_STEP_GIVE_MATCHES, call.count_out != NULL, stream);
}

static void lay_out_storage(parprim_table *table, struct multimap *map)
{
    size_t bytes = 0;
    pp_add_part(&bytes, sizeof(struct pp_multimap_state));
    map->hashes_at = pp_add_part(&bytes, table->spec.capacity * table->key_bytes);
    map->values_at = pp_add_part(&bytes, table->spec.capacity * table->value_bytes);
    map->starts_at = pp_add_part(&bytes, (most_buckets(table) + 1) * sizeof(uint64_t));
    map->sort_at = pp_add_part(&bytes, map->chunk_count * sizeof(uint64_t));
    map->ends_at = pp_add_part(&bytes, map->chunk_count * sizeof(uint64_t));
    map->scan_at = pp_add_part(&bytes, map->scan->base.workspace_bytes);
    table->base.workspace_bytes = pp_max(bytes, map->sort_at + map->sorter->base.workspace_bytes);
}

parprim_status pp_plan_multimap(parprim_table *table)
{
    static const struct pp_table_ops ops = {
        .update = insert,
        .clear = clear,
        .entries = entries,
        .size_word = size_word,
    };
    parprim_plan *base = &table->base;
    const struct pp_sort_spec spec = pp_whole_key_spec(
        table->key_bytes == 4 ? PARPRIM_U32 : PARPRIM_U64, table->value_bytes, base->max_count);
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct multimap)));
    struct multimap *map = base->strategy;
    map->chunk_count = pp_clamp(base->max_count / 2, LEAST_QUERIES, MOST_QUERIES);
    PP_TRY(pp_plan_inner_sorter(base, &map->sorter, &spec, 0, false));
    PP_TRY(pp_plan_inner_hash(base, &map->steps));
    PP_TRY(pp_plan_inner_sum(base, &map->scan, PARPRIM_U64, map->chunk_count, 0));
    lay_out_storage(table, map);
    table->ops = &ops;
    return PARPRIM_OK;
}
