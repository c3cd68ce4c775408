/* The life cycle of tables: making them, asking about them, and destroying them. */
#include "lib/table/table.h"

#include "lib/table/census.h"
#include "lib/table/multimap/multimap.h"

enum {
    SLOT_FLAGS = PARPRIM_TABLE_DENSE | PARPRIM_TABLE_LEAN,
    MEMORY_FLAGS = PARPRIM_TABLE_GROW | PARPRIM_EXTERNAL_WORKSPACE
};

static const struct pp_plan_kind table_kind = {"table", sizeof(parprim_table), .flags = 0};

static const char *name_of(enum pp_table_kind kind)
{
    static const char *const names[] = {
        [PP_MAP] = "a map, which takes insert, accumulate, tally, find and erase",
        [PP_SET] = "a set, which takes insert, find and erase",
        [PP_IDS] = "an id table, which takes number, find and keys_of",
        [PP_MULTIMAP] = "a multimap, which takes insert, count_matches, matches and outer_matches"};
    return names[kind];
}

parprim_status pp_table_enter(struct pp_call *call, parprim_table *table, unsigned kinds,
                              enum pp_table_use use, void *stream)
{
    PP_REQUIRE_HANDLE(table, PP_TABLE_TAG);
    if (!(table->spec.kind & kinds))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "table is %s", name_of(table->spec.kind));
    const bool grows = table->spec.flags & PARPRIM_TABLE_GROW;
    if (grows && use == PP_CHANGES)
        call->visit.only_queues = false;
    PP_TRY(pp_call_enter_stream(call, table->base.context, stream));
    if (grows && call->visit.is_captured)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "stream is capturing a graph, which cannot hold a table that may move; make "
                       "the table without PARPRIM_TABLE_GROW, or end the capture first");
    PP_TRY(pp_call_claim(call, "table", &table->base.claim, use == PP_READS));
    pp_watch_stream(table->base.watch, &call->visit);
    return PARPRIM_OK;
}

static parprim_status check_spec(const struct pp_table_spec *spec)
{
    const bool has_ids = spec->kind == PP_IDS;
    if (spec->kind != PP_MULTIMAP || spec->key != PARPRIM_U128)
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
    if ((spec->flags & MEMORY_FLAGS) == MEMORY_FLAGS)
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "flags has both PARPRIM_TABLE_GROW and PARPRIM_EXTERNAL_WORKSPACE, but a "
                       "lent workspace cannot grow with the table");
    return pp_check_flags(
        spec->flags, MEMORY_FLAGS | (spec->kind == PP_MULTIMAP ? PARPRIM_INDEX_64 : SLOT_FLAGS));
}

static parprim_status plan_entries(parprim_table *table, const struct pp_table_spec *spec)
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
    return pp_plan_inner_hash(&table->base, &table->id_steps);
}

static bool owns_scratch(const parprim_table *table)
{
    return table->scratch_bytes > 0 && !(table->spec.flags & PARPRIM_EXTERNAL_WORKSPACE);
}

static parprim_status plan_storage(parprim_table *table, const struct pp_table_spec *spec)
{
    PP_TRY(plan_entries(table, spec));
    size_t *bytes = &table->base.workspace_bytes;
    if (owns_scratch(table)) {
        *bytes = pp_round_up(*bytes, PP_ALIGNMENT);
        table->scratch_at = pp_add_part(bytes, table->scratch_bytes);
    }
    return PARPRIM_OK;
}

static parprim_status make_empty(parprim_plan *plan, void *stream)
{
    parprim_table *table = (parprim_table *)plan;
    if (owns_scratch(table))
        table->scratch = pp_part(plan->workspace, table->scratch_at);
    return table->ops->clear(table, stream);
}

parprim_status pp_table_make(parprim_context *context, parprim_table **table,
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
    parprim_table *made = NULL;
    PP_TRY(pp_table_make(context, &made, &spec));
    parprim_status status = pp_scratch_lock_create(context, &made->lock);
    if (status == PARPRIM_OK)
        status = pp_watch_open(context, &made->base.watch);
    if (status == PARPRIM_OK) {
        *table = made;
    } else {
        pp_scratch_lock_destroy(made->lock);
        pp_plan_discard(&made->base);
    }
    return status;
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
    parprim_status status = table ? pp_check_tag("table", table, PP_TABLE_TAG) : PARPRIM_OK;
    if (table && status == PARPRIM_OK) {
        pp_scratch_lock_destroy(table->lock);
        pp_census_discard(table);
        status = pp_plan_destroy(&table->base);
    }
    return pp_call_end(&call, status);
}

static parprim_status get_bytes(const parprim_table *table, size_t *bytes)
{
    PP_REQUIRE_HANDLE(table, PP_TABLE_TAG);
    PP_REQUIRE(bytes);
    *bytes =
        table->base.workspace_bytes + (table->census ? table->census->base.workspace_bytes : 0);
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

parprim_status pp_table_read_size(const parprim_table *table, size_t *size, void *stream)
{
    const struct pp_backend *backend = table->base.context->backend;
    uint64_t word = 0;
    PP_TRY(backend->copy(&word, table->ops->size_word(table), sizeof word, stream));
    PP_TRY(backend->stream_synchronize(stream));
    *size = word;
    return PARPRIM_OK;
}

static parprim_status get_size(struct pp_call *call, parprim_table *table, size_t *size,
                               void *stream)
{
    PP_TRY(pp_table_enter(call, table, PP_ANY_TABLE, PP_READS, stream));
    PP_REQUIRE(size);
    PP_TRY(pp_call_check_wait(call));
    PP_TRY(pp_table_read_size(table, size, stream));
    table->size_bound = *size;
    if (pp_watch_check_after_wait(table->base.watch, &call->visit) == PARPRIM_OK)
        return PARPRIM_OK;
    pp_watch_forget_overflow(table->base.watch);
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

parprim_status pp_table_run_on_ids(const parprim_table *table, struct pp_hash_arguments *step,
                                   void *stream)
{
    step->key_bytes = table->key_bytes;
    step->value_bytes = table->value_bytes;
    step->ids = (struct pp_id_view){pp_part(table->base.workspace, table->keys_by_id_at),
                                    table->ops->size_word(table), table->spec.capacity};
    return table->id_steps->run(table->id_steps, step, step->count.limit, stream);
}
