/* The storage of a multimap, and the order of its steps. kernels/table/multimap/pairs.h describes
 * the structure. */
#include "lib/table/multimap/multimap.h"

#include "lib/sort/inner.h"
#include "lib/table/multimap/plan.h"

#include <stdatomic.h>

static const struct pp_plan_kind inner_kind = {"multimap", sizeof(struct pp_multimap_plan),
                                               .flags = 0};

struct multimap {
    struct pp_multimap_plan *plan;
    struct pp_sorter *sorter;
    size_t hashes_at, values_at, starts_at; /* in the storage, after the state */
};

/* The sort and the joins take turns in it. */
static void lend_scratch(const parprim_table *table, parprim_plan *inner)
{
    inner->workspace = table->scratch;
}

static struct pp_multimap_arguments call_on(const parprim_table *table, const void *keys,
                                            size_t count)
{
    const struct multimap *map = table->base.strategy;
    void *storage = table->base.workspace;
    return (struct pp_multimap_arguments){
        .key_bytes = table->key_bytes,
        .value_bytes = table->value_bytes,
        .index_bytes = (uint32_t)pp_index_bytes(&table->base),
        .map = {storage, pp_part(storage, map->hashes_at), pp_part(storage, map->values_at),
                pp_part(storage, map->starts_at), table->spec.capacity},
        .keys = keys,
        .count = {count, table->base.count_source},
    };
}

static parprim_status run(const parprim_table *table, struct pp_multimap_arguments *call,
                          enum pp_multimap_step step, size_t most_items, void *stream)
{
    const struct pp_multimap_plan *plan = ((const struct multimap *)table->base.strategy)->plan;
    call->step = step;
    return most_items ? plan->run_step(plan, call, most_items, stream) : PARPRIM_OK;
}

static parprim_status insert(parprim_table *table, const struct pp_table_batch *batch, void *stream)
{
    static _Atomic uint64_t inserts; /* of the process; see pp_salt_for_batch() */
    struct pp_multimap_arguments call = call_on(table, batch->keys, batch->count);
    call.values = batch->values;
    call.seed = pp_salt(pp_salt(table->spec.seed) + inserts++);
    call.overflow = batch->overflow;
    PP_TRY(run(table, &call, PP_MULTIMAP_APPEND, batch->count, stream));
    return run(table, &call, PP_MULTIMAP_GROW, 1, stream);
}

static parprim_status clear(parprim_table *table, void *stream)
{
    struct pp_multimap_arguments call = call_on(table, NULL, 0);
    return run(table, &call, PP_MULTIMAP_CLEAR, 1, stream);
}

static parprim_status entries(parprim_table *table, void *keys_out, void *values_out,
                              uint64_t *count_out, size_t out_capacity, void *stream)
{
    struct pp_multimap_arguments call = call_on(table, NULL, 0);
    call.keys_out = keys_out;
    call.values_out = values_out;
    call.out_capacity = out_capacity;
    call.count_out = count_out;
    PP_TRY(run(table, &call, PP_MULTIMAP_LIST, out_capacity, stream));
    return run(table, &call, PP_MULTIMAP_GIVE_SIZE, count_out != NULL, stream);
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
static parprim_status group_pairs(parprim_table *table, struct pp_multimap_arguments *call,
                                  void *stream)
{
    const struct multimap *map = table->base.strategy;
    const struct pp_multimap_view *view = &call->map;
    const struct pp_shape shape = {.length = view->capacity, .rows = 1};
    const struct pp_sort_arrays pairs =
        pp_pitched_arrays(view->hashes, view->values, view->hashes, view->values, shape.length);
    if (shape.length > 0) {
        lend_scratch(table, &map->sorter->base);
        map->sorter->base.count_source = &view->state->to_sort;
        PP_TRY(pp_sorter_run(map->sorter, &pairs, &shape, stream));
    }
    PP_TRY(run(table, call, PP_MULTIMAP_INDEX, most_buckets(table) + 1, stream));
    return run(table, call, PP_MULTIMAP_BEGIN_QUERY, 1, stream);
}

parprim_status pp_multimap_answer(parprim_table *table, const struct pp_multimap_query *query,
                                  void *stream)
{
    struct pp_multimap_plan *plan = ((const struct multimap *)table->base.strategy)->plan;
    struct pp_multimap_arguments call = call_on(table, query->keys, query->count);
    call.is_outer = query->is_outer;
    call.per_key_out = query->per_key_out;
    call.indices_out = query->query_indices_out;
    call.values_out = query->values_out;
    call.found_out = query->found_out;
    call.count_out = query->count_out;
    call.out_capacity = query->out_capacity;
    PP_TRY(group_pairs(table, &call, stream));
    if (query->count > 0 && call.out_capacity > 0 &&
        (call.indices_out || call.values_out || call.found_out)) {
        lend_scratch(table, &plan->base);
        return plan->join(plan, &call, stream);
    }
    PP_TRY(run(table, &call, PP_MULTIMAP_COUNT, query->count, stream));
    return run(table, &call, PP_MULTIMAP_GIVE_MATCHES, call.count_out != NULL, stream);
}

static void lay_out_storage(parprim_table *table, struct multimap *map)
{
    size_t *bytes = &table->base.workspace_bytes;
    pp_add_part(bytes, sizeof(struct pp_multimap_state));
    map->hashes_at = pp_add_part(bytes, table->spec.capacity * table->key_bytes);
    map->values_at = pp_add_part(bytes, table->spec.capacity * table->value_bytes);
    map->starts_at = pp_add_part(bytes, (most_buckets(table) + 1) * sizeof(uint64_t));
    table->scratch_bytes =
        pp_max(map->sorter->base.workspace_bytes, map->plan->base.workspace_bytes);
}

parprim_status pp_plan_multimap(parprim_table *table)
{
    static const struct pp_table_ops ops = {
        .update = insert,
        .clear = clear,
        .entries = entries,
        .size_word = size_word,
    };
    parprim_plan *base = &table->base, *inner = NULL;
    const parprim_type hash = table->key_bytes == 4   ? PARPRIM_U32
                              : table->key_bytes == 8 ? PARPRIM_U64
                                                      : PARPRIM_U128;
    const struct pp_sort_spec spec = pp_whole_key_spec(hash, table->value_bytes, base->max_count);
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct multimap)));
    struct multimap *map = base->strategy;
    PP_TRY(pp_plan_inner_sorter(base, &map->sorter, &spec, 0, false));
    PP_TRY(pp_plan_start_inner(base, &inner, &inner_kind, base->max_count, 0));
    map->plan = (struct pp_multimap_plan *)inner;
    map->plan->key_bytes = table->key_bytes;
    PP_TRY(base->context->backend->plan_multimap(map->plan));
    lay_out_storage(table, map);
    table->ops = &ops;
    return PARPRIM_OK;
}
