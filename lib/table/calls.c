/* Entry points of the batches that tables work on. */
#include "lib/table/growth.h"
#include "lib/table/workspace.h"

static parprim_status enter_batch(struct pp_call *call, parprim_table *table, unsigned kinds,
                                  size_t count, void *stream)
{
    call->visit.only_queues = true;
    PP_TRY(pp_table_enter(call, table, kinds, PP_CHANGES, stream));
    return pp_check_count("count", count);
}

/* Only queries report an overflow, so that the calls which recover from one can succeed. */
parprim_status pp_table_enter_query(struct pp_call *call, parprim_table *table, unsigned kinds,
                                    size_t count, void *stream)
{
    call->visit.only_queues = true;
    PP_TRY(pp_table_enter(call, table, kinds, PP_READS, stream));
    pp_call_report_from(call, table->base.watch);
    if (table->base.context->backend->is_asynchronous)
        pp_watch_query(table->base.watch, &call->visit);
    return pp_check_count("count", count);
}

static parprim_status run_update(const struct pp_call *call, parprim_table *table,
                                 struct pp_table_batch batch, void *stream)
{
    if (batch.count > 0 && table->spec.flags & PARPRIM_TABLE_GROW)
        PP_TRY(pp_table_make_room(table, &batch, stream));
    batch.overflow = pp_watch_overflow_sink(table->base.watch, call->visit.is_captured);
    return batch.count ? table->ops->update(table, &batch, stream) : PARPRIM_OK;
}

static struct pp_array key_array(const parprim_table *table, const void *keys, size_t count)
{
    return (struct pp_array){"keys", keys, count, table->key_bytes, .written = false};
}

static struct pp_array optional_output(const char *name, const void *pointer, size_t count,
                                       size_t item_bytes)
{
    return (struct pp_array){name, pointer, count, item_bytes, .written = true, .optional = true};
}

/* An output of up to `out_capacity` items. */
static struct pp_array capped_output(const char *name, const void *pointer, size_t out_capacity,
                                     size_t item_bytes)
{
    struct pp_array array = optional_output(name, pointer, out_capacity, item_bytes);
    array.is_bound = true;
    return array;
}

static parprim_status update(struct pp_call *call, parprim_table *table, unsigned kinds,
                             struct pp_table_batch batch, void *stream)
{
    PP_TRY(enter_batch(call, table, kinds, batch.count, stream));
    if (batch.rule == PP_RULE_COMBINE) {
        PP_TRY(pp_check_op(batch.op));
        if (batch.op != PARPRIM_SUM && batch.op != PARPRIM_MIN && batch.op != PARPRIM_MAX)
            return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "op is %s; tables accumulate SUM, MIN or MAX",
                           pp_op_names[batch.op]);
    }
    if (table->spec.kind == PP_SET)
        batch.values = NULL;
    const struct pp_array arrays[] = {
        optional_output("new_out", batch.new_out, batch.count, 1),
        key_array(table, batch.keys, batch.count),
        {"values", batch.values, batch.count, table->value_bytes, .written = false},
    };
    PP_TRY(pp_table_check_batch(table, batch.count, arrays, PP_LENGTH(arrays)));
    return run_update(call, table, batch, stream);
}

parprim_status parprim_table_insert(parprim_table *table, const void *keys, const void *values,
                                    size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_table_batch batch = {PP_RULE_ASSIGN, .keys = keys, values, .count = count};
    return pp_call_end(&call, update(&call, table, PP_MAP | PP_SET | PP_MULTIMAP, batch, stream));
}

parprim_status parprim_table_insert_absent(parprim_table *table, uint8_t *new_out, const void *keys,
                                           const void *values, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    struct pp_table_batch batch = {PP_RULE_ADD_ABSENT, .keys = keys, values, .count = count};
    batch.new_out = new_out;
    return pp_call_end(&call, update(&call, table, PP_MAP | PP_SET, batch, stream));
}

parprim_status parprim_table_accumulate(parprim_table *table, parprim_op op, const void *keys,
                                        const void *values, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_table_batch batch = {PP_RULE_COMBINE, op, keys, values, .count = count};
    return pp_call_end(&call, update(&call, table, PP_MAP, batch, stream));
}

static parprim_status enter_with_keys(struct pp_call *call, parprim_table *table, unsigned kinds,
                                      const void *keys, size_t count, void *stream)
{
    PP_TRY(enter_batch(call, table, kinds, count, stream));
    const struct pp_array array = key_array(table, keys, count);
    return pp_table_check_batch(table, count, &array, 1);
}

static parprim_status tally(struct pp_call *call, parprim_table *table, const void *keys,
                            size_t count, void *stream)
{
    const struct pp_table_batch batch = {PP_RULE_COMBINE, PARPRIM_SUM, keys, .count = count};
    PP_TRY(enter_with_keys(call, table, PP_MAP, keys, count, stream));
    if (pp_types[table->spec.value].is_float)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "table has %s values; counts need integers",
                       pp_types[table->spec.value].name);
    return run_update(call, table, batch, stream);
}

parprim_status parprim_table_tally(parprim_table *table, const void *keys, size_t count,
                                   void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, tally(&call, table, keys, count, stream));
}

static parprim_status number(struct pp_call *call, parprim_table *table, void *ids_out,
                             const void *keys, size_t count, void *stream)
{
    const struct pp_table_batch batch = {PP_RULE_NUMBER, .keys = keys, .count = count};
    PP_TRY(enter_batch(call, table, PP_IDS, count, stream));
    const struct pp_array arrays[] = {
        optional_output("ids_out", ids_out, count, table->value_bytes),
        key_array(table, keys, count),
    };
    PP_TRY(pp_table_check_batch(table, count, arrays, PP_LENGTH(arrays)));
    if (count == 0)
        return PARPRIM_OK;
    PP_TRY(run_update(call, table, batch, stream));
    return ids_out ? table->ops->find(table, ids_out, NULL, keys, count, stream) : PARPRIM_OK;
}

parprim_status parprim_table_number(parprim_table *table, void *ids_out, const void *keys,
                                    size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, number(&call, table, ids_out, keys, count, stream));
}

static parprim_status keys_of(struct pp_call *call, parprim_table *table, void *keys_out,
                              const void *ids, size_t count, void *stream)
{
    PP_TRY(pp_table_enter_query(call, table, PP_IDS, count, stream));
    const struct pp_array arrays[] = {
        {"keys_out", keys_out, count, table->key_bytes, .written = true},
        {"ids", ids, count, table->value_bytes, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(&table->base, arrays, PP_LENGTH(arrays)));
    struct pp_hash_arguments step = {
        PP_STEP_KEYS_OF, .values = ids, .count = {count, table->base.count_source},
        .keys_out = keys_out, .faults = pp_call_sink(call, table->base.watch)};
    return count ? pp_table_run_on_ids(table, &step, stream) : PARPRIM_OK;
}

parprim_status parprim_table_keys_of(parprim_table *table, void *keys_out, const void *ids,
                                     size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, keys_of(&call, table, keys_out, ids, count, stream));
}

static parprim_status find(struct pp_call *call, parprim_table *table, void *values_out,
                           uint8_t *found_out, const void *keys, size_t count, void *stream)
{
    PP_TRY(pp_table_enter_query(call, table, PP_MAP | PP_SET | PP_IDS, count, stream));
    const struct pp_array arrays[] = {
        optional_output("values_out", values_out, count, table->value_bytes),
        optional_output("found_out", found_out, count, 1),
        key_array(table, keys, count),
    };
    PP_TRY(pp_plan_check_arrays(&table->base, arrays, PP_LENGTH(arrays)));
    if (count == 0)
        return PARPRIM_OK;
    return table->ops->find(table, table->value_bytes ? values_out : NULL, found_out, keys, count,
                            stream);
}

parprim_status parprim_table_find(parprim_table *table, void *values_out, uint8_t *found_out,
                                  const void *keys, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, find(&call, table, values_out, found_out, keys, count, stream));
}

static parprim_status erase(struct pp_call *call, parprim_table *table, const void *keys,
                            size_t count, void *stream)
{
    PP_TRY(enter_with_keys(call, table, PP_MAP | PP_SET, keys, count, stream));
    return count ? table->ops->erase(table, keys, count, stream) : PARPRIM_OK;
}

parprim_status parprim_table_erase(parprim_table *table, const void *keys, size_t count,
                                   void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, erase(&call, table, keys, count, stream));
}

static parprim_status clear(struct pp_call *call, parprim_table *table, void *stream)
{
    PP_TRY(enter_batch(call, table, PP_ANY_TABLE, 0, stream));
    PP_TRY(table->ops->clear(table, stream));
    table->size_bound = 0;
    if (!call->visit.is_captured && pp_watch_may_forget(table->base.watch))
        pp_watch_forget_overflow(table->base.watch);
    return PARPRIM_OK;
}

parprim_status parprim_table_clear(parprim_table *table, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, clear(&call, table, stream));
}

static parprim_status entries(struct pp_call *call, parprim_table *table, void *keys_out,
                              void *values_out, uint64_t *count_out, size_t out_capacity,
                              void *stream)
{
    PP_TRY(pp_table_enter_query(call, table, PP_ANY_TABLE, 0, stream));
    PP_TRY(pp_check_count("out_capacity", out_capacity));
    const struct pp_array arrays[] = {
        capped_output("keys_out", keys_out, out_capacity, table->key_bytes),
        capped_output("values_out", values_out, out_capacity, table->value_bytes),
        optional_output("count_out", count_out, 1, sizeof *count_out),
    };
    PP_TRY(pp_check_arrays(table->base.context, arrays, PP_LENGTH(arrays), false));
    PP_TRY(pp_scratch_acquire(table->lock, call, stream));
    return pp_scratch_release(table->lock, call, stream,
                              table->ops->entries(table, keys_out,
                                                  table->value_bytes ? values_out : NULL, count_out,
                                                  out_capacity, stream));
}

parprim_status parprim_table_entries(parprim_table *table, void *keys_out, void *values_out,
                                     uint64_t *count_out, size_t out_capacity, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(
        &call, entries(&call, table, keys_out, values_out, count_out, out_capacity, stream));
}
