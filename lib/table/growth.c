/* Moving a table to new storage: when the caller asks, and when a batch may not fit. */
#include "lib/table/growth.h"

#include "lib/table/census.h"
#include "lib/table/workspace.h"

/* Room for so many new keys costs less than finding out whether a batch needs it. */
enum { UNCOUNTED_KEYS = 1 << 16 };

/* A GPU numbers keys slowly in a table with fewer than 2^24 unused U32 ids. */
#define QUICK_U32_IDS ((size_t)UINT32_MAX - ((size_t)1 << 24))

/* `block` gets the copy of the entries, and the scratch memory if `to` has none. */
static parprim_status copy_entries(parprim_table *to, parprim_table *from, size_t size,
                                   struct pp_block *block, void *stream)
{
    size_t bytes = 0;
    pp_add_part(&bytes, size * from->key_bytes);
    const size_t values_at = pp_add_part(&bytes, size * from->value_bytes);
    const size_t missing_bytes = to->scratch ? 0 : to->scratch_bytes;
    const size_t scratch_at = pp_add_part(&bytes, missing_bytes);
    PP_TRY(pp_block_acquire(from->base.context, block, bytes, PARPRIM_MEMORY_DEVICE));
    void *keys = block->pointer;
    void *values = from->value_bytes ? pp_part(keys, values_at) : NULL;
    if (missing_bytes > 0)
        to->scratch = pp_part(keys, scratch_at);

    const struct pp_table_batch batch = {PP_RULE_ASSIGN, .keys = keys, values, .count = size};
    PP_TRY(from->ops->entries(from, keys, values, NULL, size, stream));
    PP_TRY(to->ops->update(to, &batch, stream));
    struct pp_hash_arguments step = {PP_STEP_STORE_KEYS, .keys = keys, values, .count.limit = size};
    if (to->spec.kind == PP_IDS)
        PP_TRY(pp_table_run_on_ids(to, &step, stream));
    return to->base.context->backend->stream_synchronize(stream);
}

/* Swaps the two tables' storage, so that discarding `other` frees the old one. */
static void take_storage(parprim_table *table, parprim_table *other, size_t size)
{
    const parprim_table old = *table;
    other->base.count_source = old.base.count_source;
    other->base.claim = old.base.claim;
    other->base.watch = old.base.watch;
    other->lock = old.lock;
    other->size_bound = size;
    pp_table_lend(other, old.loan);
    *table = *other;
    *other = old;
    other->base.watch = NULL;
}

/* The table changes only once its successor is complete. */
static parprim_status move(parprim_table *table, size_t size, size_t capacity, uint64_t seed,
                           void *stream)
{
    struct pp_table_spec spec = table->spec;
    spec.capacity = capacity;
    spec.seed = seed;
    parprim_table *other = NULL;
    struct pp_block block = {0};
    pp_census_discard(table);
    PP_TRY(pp_table_make(table->base.context, &other, &spec));
    pp_table_lend(other, table->loan);
    const parprim_status status =
        size ? copy_entries(other, table, size, &block, stream) : PARPRIM_OK;
    if (status == PARPRIM_OK)
        take_storage(table, other, size);
    pp_block_release(table->base.context, &block);
    pp_plan_discard(&other->base);
    return status;
}

/* An overfilled table may hold more keys than it was asked to, and keeps them. */
static parprim_status rebuild(const struct pp_call *call, parprim_table *table, size_t capacity,
                              uint64_t seed, void *stream)
{
    size_t size = 0;
    PP_TRY(pp_call_check_wait(call));
    PP_TRY(pp_table_read_size(table, &size, stream));
    if (capacity < pp_min(size, table->spec.capacity))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "capacity %zu is less than the table's size, %zu",
                       capacity, size);
    return move(table, size, pp_max(capacity, size), seed, stream);
}

static parprim_status reserve(struct pp_call *call, parprim_table *table, size_t capacity,
                              void *stream)
{
    PP_TRY(pp_table_enter(call, table, PP_ANY_TABLE, PP_CHANGES, stream));
    return capacity > table->spec.capacity
               ? rebuild(call, table, capacity, table->spec.seed, stream)
               : PARPRIM_OK;
}

parprim_status parprim_table_reserve(parprim_table *table, size_t capacity, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, reserve(&call, table, capacity, stream));
}

static parprim_status rehash(struct pp_call *call, parprim_table *table, size_t capacity,
                             uint64_t seed, void *stream)
{
    PP_TRY(pp_table_enter(call, table, PP_ANY_TABLE, PP_CHANGES, stream));
    return rebuild(call, table, capacity, seed, stream);
}

parprim_status parprim_table_rehash(parprim_table *table, size_t capacity, uint64_t seed,
                                    void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, rehash(&call, table, capacity, seed, stream));
}

/* The most entries that the table's types allow. */
static size_t most_entries(const parprim_table *table)
{
    if (table->spec.kind == PP_IDS && table->value_bytes == 4)
        return UINT32_MAX;
    return table->spec.kind != PP_MULTIMAP && table->key_bytes == 4 ? (size_t)UINT32_MAX + 1
                                                                    : SIZE_MAX;
}

/* Each growth multiplies the capacity, so all the moves together take linear time. */
static size_t grown_capacity(const parprim_table *table, size_t size, size_t needed)
{
    const size_t capacity = table->spec.capacity, most = most_entries(table);
    const size_t wanted = pp_max(needed, pp_max(2 * size, capacity + capacity / 5));
    return pp_min(wanted, most == UINT32_MAX && needed <= QUICK_U32_IDS ? QUICK_U32_IDS : most);
}

/* Waits once for both the size and the count source. */
static parprim_status read_size_and_count(const parprim_table *table, size_t *size, size_t *count,
                                          void *stream)
{
    const struct pp_backend *backend = table->base.context->backend;
    uint64_t cap = *count;
    if (table->base.count_source)
        PP_TRY(backend->copy(&cap, table->base.count_source, sizeof cap, stream));
    PP_TRY(pp_table_read_size(table, size, stream));
    *count = pp_min(*count, cap);
    return PARPRIM_OK;
}

parprim_status pp_table_make_room(parprim_table *table, struct pp_table_batch *batch, void *stream)
{
    const size_t capacity = table->spec.capacity;
    size_t size = table->size_bound, new_keys = batch->count;
    if (size + new_keys > capacity && capacity < most_entries(table)) {
        PP_TRY(read_size_and_count(table, &size, &batch->count, stream));
        new_keys = batch->count;
        const size_t uncounted = pp_max(2 * size, UNCOUNTED_KEYS);
        if (size + new_keys > capacity && new_keys > uncounted && table->spec.kind != PP_MULTIMAP)
            PP_TRY(pp_census_take(table, batch, uncounted, &new_keys, stream));
        if (size + new_keys > capacity)
            PP_TRY(move(table, size, grown_capacity(table, size, size + new_keys), table->spec.seed,
                        stream));
    }
    table->size_bound = pp_min(size + new_keys, table->spec.capacity);
    return PARPRIM_OK;
}
