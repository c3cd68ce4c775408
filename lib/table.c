/* The life cycle of tables: making, growing and destroying them. */
#include "lib/table.h"

#include "lib/hash.h"
#include "lib/multimap.h"
#include "lib/types.h"
#include "lib/workspace.h"

enum { SLOT_FLAGS = PARPRIM_TABLE_DENSE | PARPRIM_TABLE_LEAN };

static const struct pp_plan_kind table_kind = {"table", sizeof(parprim_table), .flags = 0};

static const char *name_of(enum pp_table_kind kind)
{
    static const char *const names[] = {
        [PP_MAP] = "a map, which takes insert, accumulate, tally, find and erase",
        [PP_SET] = "a set, which takes insert, find and erase",
        [PP_IDS] = "an id table, which takes number, find and keys_of",
        [PP_MULTIMAP] = "a multimap, which takes insert, count_matches and matches"};
    return names[kind];
}

parprim_status pp_table_enter(struct pp_call *call, const parprim_table *table, unsigned kinds)
{
    PP_REQUIRE_HANDLE(table, PP_TABLE_TAG);
    if (!(table->spec.kind & kinds))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "table is %s", name_of(table->spec.kind));
    return pp_call_enter(call, table->base.context);
}

static parprim_status check_spec(const struct pp_table_spec *spec)
{
    const bool has_ids = spec->kind == PP_IDS;
    PP_TRY(pp_check_hashed_type(spec->key));
    PP_TRY(pp_check_type(has_ids ? "id" : "value", spec->value));
    const struct pp_type_info *value = &pp_types[spec->value];
    if (has_ids && spec->value != PARPRIM_U32 && spec->value != PARPRIM_U64)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "id is %s, not U32 or U64", value->name);
    if (value->bytes != 4 && value->bytes != 8)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "value is %s; tables take 32- or 64-bit types",
                       value->name);
    PP_TRY(pp_check_count("capacity", spec->capacity));
    if (has_ids && value->bytes == 4 && spec->capacity > UINT32_MAX)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "capacity %zu needs U64 ids", spec->capacity);
    return pp_check_flags(spec->flags, spec->kind == PP_MULTIMAP ? PARPRIM_INDEX_64 : SLOT_FLAGS);
}

static parprim_status plan_storage(parprim_table *table, const struct pp_table_spec *spec)
{
    const size_t load_percent = spec->flags & PARPRIM_TABLE_DENSE ? 90 : 50;
    table->spec = *spec;
    table->key_bytes = pp_types[spec->key].bytes;
    table->value_bytes = spec->kind == PP_SET ? 0 : pp_types[spec->value].bytes;
    table->slots = pp_divide_up(spec->capacity * 100, load_percent);
    if (spec->kind == PP_MULTIMAP)
        return pp_plan_multimap(table);
    PP_TRY(table->base.context->backend->plan_table(table));
    if (spec->kind != PP_IDS)
        return PARPRIM_OK;
    table->keys_by_id_at =
        pp_add_part(&table->base.workspace_bytes, spec->capacity * table->key_bytes);
    return pp_plan_inner_permute(&table->base, &table->permute, table->key_bytes);
}

static parprim_status make_empty(parprim_plan *plan)
{
    parprim_table *table = (parprim_table *)plan;
    PP_TRY(table->ops->clear(table, NULL));
    return plan->context->backend->stream_synchronize(NULL);
}

/* Within a call that has entered the context. */
static parprim_status make(parprim_context *context, parprim_table **table,
                           const struct pp_table_spec *spec)
{
    parprim_plan *plan = NULL;
    PP_TRY(check_spec(spec));
    PP_TRY(pp_plan_create(context, &plan, &table_kind, spec->capacity,
                          spec->flags & PARPRIM_INDEX_64));
    plan->tag = PP_TABLE_TAG;
    plan->prepare_workspace = make_empty;
    PP_TRY(pp_plan_finish(&plan, plan_storage((parprim_table *)plan, spec)));
    *table = (parprim_table *)plan;
    return PARPRIM_OK;
}

static parprim_status create(struct pp_call *call, parprim_context *context, parprim_table **table,
                             struct pp_table_spec spec)
{
    PP_REQUIRE(table);
    *table = NULL;
    PP_TRY(pp_call_enter(call, context));
    return make(context, table, &spec);
}

parprim_status parprim_table_create(parprim_context *context, parprim_table **table,
                                    parprim_type key, parprim_type value, size_t capacity,
                                    unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_table_spec spec = {PP_MAP, key, value, capacity, flags, 0};
    return pp_call_end(&call, create(&call, context, table, spec));
}

parprim_status parprim_table_create_set(parprim_context *context, parprim_table **table,
                                        parprim_type key, size_t capacity, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_table_spec spec = {PP_SET, key, PARPRIM_U32, capacity, flags, 0};
    return pp_call_end(&call, create(&call, context, table, spec));
}

parprim_status parprim_table_create_ids(parprim_context *context, parprim_table **table,
                                        parprim_type key, parprim_type id, size_t capacity,
                                        unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_table_spec spec = {PP_IDS, key, id, capacity, flags, 0};
    return pp_call_end(&call, create(&call, context, table, spec));
}

parprim_status parprim_table_create_multimap(parprim_context *context, parprim_table **table,
                                             parprim_type key, parprim_type value, size_t capacity,
                                             unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_table_spec spec = {PP_MULTIMAP, key, value, capacity, flags, 0};
    return pp_call_end(&call, create(&call, context, table, spec));
}

parprim_status parprim_table_destroy(parprim_table *table)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = table ? pp_check_tag("table", table, PP_TABLE_TAG) : PARPRIM_OK;
    if (table && status == PARPRIM_OK)
        pp_plan_discard(&table->base);
    return pp_call_end(&call, status);
}

static parprim_status get_bytes(const parprim_table *table, size_t *bytes)
{
    PP_REQUIRE_HANDLE(table, PP_TABLE_TAG);
    PP_REQUIRE(bytes);
    *bytes = table->base.workspace_bytes;
    return PARPRIM_OK;
}

parprim_status parprim_table_bytes(const parprim_table *table, size_t *bytes)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, get_bytes(table, bytes));
}

static parprim_status get_capacity(const parprim_table *table, size_t *capacity)
{
    PP_REQUIRE_HANDLE(table, PP_TABLE_TAG);
    PP_REQUIRE(capacity);
    *capacity = table->spec.capacity;
    return PARPRIM_OK;
}

parprim_status parprim_table_capacity(const parprim_table *table, size_t *capacity)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, get_capacity(table, capacity));
}

static parprim_status set_count_source(struct pp_call *call, parprim_table *table,
                                       const uint64_t *source)
{
    PP_REQUIRE_HANDLE(table, PP_TABLE_TAG);
    return pp_plan_set_count_source(call, &table->base, source);
}

parprim_status parprim_table_set_count_source(parprim_table *table, const uint64_t *source)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, set_count_source(&call, table, source));
}

static parprim_status copy_and_wait(const parprim_table *table, void *to, const void *from,
                                    size_t bytes, void *stream)
{
    const struct pp_backend *backend = table->base.context->backend;
    PP_TRY(backend->copy(to, from, bytes, stream));
    return backend->stream_synchronize(stream);
}

parprim_status pp_table_read_state(const parprim_table *table, void *state, size_t bytes,
                                   void *stream)
{
    return copy_and_wait(table, state, table->base.workspace, bytes, stream);
}

static parprim_status mark_overflow(parprim_table *table, bool overflowed, void *stream)
{
    static const uint32_t marks[] = {0, 1};
    return copy_and_wait(table, table->ops->overflow_mark(table), &marks[overflowed], sizeof *marks,
                         stream);
}

static parprim_status get_size(struct pp_call *call, parprim_table *table, size_t *size,
                               void *stream)
{
    bool overflowed = false;
    PP_TRY(pp_table_enter(call, table, PP_ANY_TABLE));
    PP_REQUIRE(size);
    PP_TRY(table->ops->size(table, size, &overflowed, stream));
    if (!overflowed)
        return PARPRIM_OK;
    PP_TRY(mark_overflow(table, false, stream));
    return pp_fail(PARPRIM_ERROR_FULL,
                   "table was given more %s than its capacity of %zu, and may have left some out",
                   table->spec.kind == PP_MULTIMAP ? "pairs" : "distinct keys",
                   table->spec.capacity);
}

parprim_status parprim_table_size(parprim_table *table, size_t *size, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, get_size(&call, table, size, stream));
}

parprim_status pp_table_move_by_ids(const parprim_table *table, void *keys, const void *ids,
                                    size_t count, bool stores, void *stream)
{
    void *keys_by_id = pp_part(table->base.workspace, table->keys_by_id_at);
    const struct pp_permutation permutation = {
        .out = stores ? keys_by_id : keys,
        .in = stores ? keys : keys_by_id,
        .indices = ids,
        .item_bytes = table->key_bytes,
        .in_item_bytes = table->key_bytes,
        .index_bytes = table->value_bytes,
        .indexed_length = table->spec.capacity,
        .scatters = stores,
    };
    const struct pp_shape shape = {.length = count, .rows = 1};
    pp_plan_lend(&table->base, &table->permute->base, 0);
    return table->permute->run(table->permute, &permutation, &shape, stream);
}

static parprim_status copy_entries(parprim_table *to, parprim_table *from, size_t size,
                                   struct pp_block *scratch, void *stream)
{
    size_t bytes = 0;
    pp_add_part(&bytes, size * from->key_bytes);
    const size_t values_at = pp_add_part(&bytes, size * from->value_bytes);
    PP_TRY(pp_block_acquire(from->base.context, scratch, bytes, PARPRIM_MEMORY_DEVICE));
    void *keys = scratch->pointer;
    void *values = from->value_bytes ? pp_part(keys, values_at) : NULL;

    const struct pp_table_batch batch = {PP_RULE_ASSIGN, .keys = keys, values, .count = size};
    PP_TRY(from->ops->entries(from, keys, values, NULL, size, stream));
    PP_TRY(to->ops->update(to, &batch, stream));
    return to->spec.kind == PP_IDS ? pp_table_move_by_ids(to, keys, values, size, true, stream)
                                   : PARPRIM_OK;
}

/* The table changes only once its successor is complete. An overfilled one may hold more keys than
 * it was asked to, and keeps them. */
static parprim_status rebuild(parprim_table *table, size_t capacity, uint64_t seed, void *stream)
{
    size_t size = 0;
    bool overflowed = false;
    PP_TRY(table->ops->size(table, &size, &overflowed, stream));
    if (capacity < pp_min(size, table->spec.capacity))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "capacity %zu is less than the table's size, %zu",
                       capacity, size);
    struct pp_table_spec spec = table->spec;
    spec.capacity = pp_max(capacity, size);
    spec.seed = seed;

    parprim_table *other = NULL;
    struct pp_block scratch = {0};
    PP_TRY(make(table->base.context, &other, &spec));
    parprim_status status = size ? copy_entries(other, table, size, &scratch, stream) : PARPRIM_OK;
    if (status == PARPRIM_OK)
        status = mark_overflow(other, overflowed, stream);
    if (status == PARPRIM_OK) {
        const parprim_table old = *table;
        *table = *other;
        *other = old;
        table->base.count_source = old.base.count_source;
    }
    pp_block_release(table->base.context, &scratch);
    pp_plan_discard(&other->base);
    return status;
}

static parprim_status reserve(struct pp_call *call, parprim_table *table, size_t capacity,
                              void *stream)
{
    PP_TRY(pp_table_enter(call, table, PP_ANY_TABLE));
    return capacity > table->spec.capacity ? rebuild(table, capacity, table->spec.seed, stream)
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
    PP_TRY(pp_table_enter(call, table, PP_ANY_TABLE));
    return rebuild(table, capacity, seed, stream);
}

parprim_status parprim_table_rehash(parprim_table *table, size_t capacity, uint64_t seed,
                                    void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, rehash(&call, table, capacity, seed, stream));
}
