/* Entry points of hash tables. */
#include "lib/table.h"

#include "lib/plan.h"
#include "lib/types.h"

#include <stdlib.h>

static void discard(parprim_table *table)
{
    if (!table)
        return;
    pp_block_release(table->context, &table->storage);
    pp_plan_discard(table->inner);
    pp_context_release(table->context);
    free(table->strategy);
    free(table);
}

static bool is_word(parprim_type type)
{
    return pp_types[type].bytes == 4 || pp_types[type].bytes == 8;
}

static parprim_status check_types(parprim_type key, parprim_type value)
{
    PP_TRY(pp_check_type("key", key));
    PP_TRY(pp_check_type("value", value));
    if (!is_word(key) || pp_types[key].is_float)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "key is %s; tables take 32- or 64-bit integers",
                       pp_types[key].name);
    if (!is_word(value))
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "value is %s; tables take 32- or 64-bit types",
                       pp_types[value].name);
    return PARPRIM_OK;
}

static parprim_status add_empty_storage(parprim_table *table)
{
    const struct pp_backend *backend = table->context->backend;
    PP_TRY(backend->plan_table(table));
    PP_TRY(pp_block_acquire(table->context, &table->storage, table->storage_bytes,
                            PARPRIM_MEMORY_DEVICE));
    PP_TRY(table->ops->clear(table, NULL));
    return backend->stream_synchronize(NULL);
}

static parprim_status create(struct pp_call *call, parprim_context *context, parprim_table **table,
                             parprim_type key, parprim_type value, size_t capacity, unsigned flags)
{
    PP_REQUIRE(table);
    *table = NULL;
    PP_TRY(pp_call_enter(call, context));
    PP_TRY(check_types(key, value));
    PP_TRY(pp_check_count("capacity", capacity));
    PP_TRY(pp_check_flags(flags, PARPRIM_TABLE_DENSE | PARPRIM_TABLE_LEAN));

    parprim_table *created = calloc(1, sizeof *created);
    if (!created)
        return pp_fail(PARPRIM_ERROR_MEMORY, "no host memory for the table");
    const size_t load_percent = flags & PARPRIM_TABLE_DENSE ? 90 : 50;
    created->context = context;
    created->key = key;
    created->value = value;
    created->capacity = capacity;
    created->flags = flags;
    created->slots = (capacity * 100 + load_percent - 1) / load_percent;
    pp_context_retain(context);

    const parprim_status status = add_empty_storage(created);
    if (status == PARPRIM_OK)
        *table = created;
    else
        discard(created);
    return status;
}

parprim_status parprim_table_create(parprim_context *context, parprim_table **table,
                                    parprim_type key, parprim_type value, size_t capacity,
                                    unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, create(&call, context, table, key, value, capacity, flags));
}

parprim_status parprim_table_destroy(parprim_table *table)
{
    struct pp_call call = pp_call_begin(__func__);
    discard(table);
    return pp_call_end(&call, PARPRIM_OK);
}

static parprim_status get_bytes(const parprim_table *table, size_t *bytes)
{
    PP_REQUIRE(table);
    PP_REQUIRE(bytes);
    *bytes = table->storage_bytes;
    return PARPRIM_OK;
}

parprim_status parprim_table_bytes(const parprim_table *table, size_t *bytes)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, get_bytes(table, bytes));
}

static parprim_status enter(struct pp_call *call, const parprim_table *table)
{
    PP_REQUIRE(table);
    return pp_call_enter(call, table->context);
}

static parprim_status enter_batch(struct pp_call *call, const parprim_table *table, size_t count)
{
    PP_TRY(enter(call, table));
    return pp_check_count("count", count);
}

static struct pp_array key_array(const parprim_table *table, const void *keys, size_t count)
{
    return (struct pp_array){"keys", keys, count, pp_types[table->key].bytes, .written = false};
}

static struct pp_array optional_output(const char *name, const void *pointer, size_t count,
                                       parprim_type type)
{
    return (struct pp_array){
        name, pointer, count, pp_types[type].bytes, .written = true, .optional = true};
}

static parprim_status enter_with_pairs(struct pp_call *call, const parprim_table *table,
                                       const void *keys, const void *values, size_t count)
{
    PP_TRY(enter_batch(call, table, count));
    const struct pp_array arrays[] = {
        key_array(table, keys, count),
        {"values", values, count, pp_types[table->value].bytes, .written = false},
    };
    return pp_check_arrays(table->context, arrays, PP_LENGTH(arrays));
}

static parprim_status insert(struct pp_call *call, parprim_table *table, const void *keys,
                             const void *values, size_t count, void *stream)
{
    PP_TRY(enter_with_pairs(call, table, keys, values, count));
    return count ? table->ops->insert(table, keys, values, count, stream) : PARPRIM_OK;
}

parprim_status parprim_table_insert(parprim_table *table, const void *keys, const void *values,
                                    size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, insert(&call, table, keys, values, count, stream));
}

static parprim_status accumulate(struct pp_call *call, parprim_table *table, parprim_op op,
                                 const void *keys, const void *values, size_t count, void *stream)
{
    PP_TRY(pp_check_op(op));
    PP_TRY(enter_with_pairs(call, table, keys, values, count));
    if (op != PARPRIM_SUM && op != PARPRIM_MIN && op != PARPRIM_MAX)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "op is %s; tables accumulate SUM, MIN or MAX",
                       pp_op_names[op]);
    return count ? table->ops->accumulate(table, op, keys, values, count, stream) : PARPRIM_OK;
}

parprim_status parprim_table_accumulate(parprim_table *table, parprim_op op, const void *keys,
                                        const void *values, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, accumulate(&call, table, op, keys, values, count, stream));
}

static parprim_status find(struct pp_call *call, parprim_table *table, void *values_out,
                           uint8_t *found_out, const void *keys, size_t count, void *stream)
{
    PP_TRY(enter_batch(call, table, count));
    const struct pp_array arrays[] = {
        optional_output("values_out", values_out, count, table->value),
        optional_output("found_out", found_out, count, PARPRIM_U8),
        key_array(table, keys, count),
    };
    PP_TRY(pp_check_arrays(table->context, arrays, PP_LENGTH(arrays)));
    return count ? table->ops->find(table, values_out, found_out, keys, count, stream) : PARPRIM_OK;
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
    PP_TRY(enter_batch(call, table, count));
    const struct pp_array array = key_array(table, keys, count);
    PP_TRY(pp_check_arrays(table->context, &array, 1));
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
    PP_TRY(enter(call, table));
    return table->ops->clear(table, stream);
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
    PP_TRY(enter(call, table));
    PP_TRY(pp_check_count("out_capacity", out_capacity));
    const struct pp_array arrays[] = {
        optional_output("keys_out", keys_out, out_capacity, table->key),
        optional_output("values_out", values_out, out_capacity, table->value),
        optional_output("count_out", count_out, 1, PARPRIM_U64),
    };
    PP_TRY(pp_check_arrays(table->context, arrays, PP_LENGTH(arrays)));
    return table->ops->entries(table, keys_out, values_out, count_out, out_capacity, stream);
}

parprim_status parprim_table_entries(parprim_table *table, void *keys_out, void *values_out,
                                     uint64_t *count_out, size_t out_capacity, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(
        &call, entries(&call, table, keys_out, values_out, count_out, out_capacity, stream));
}

static parprim_status get_size(struct pp_call *call, parprim_table *table, size_t *size,
                               void *stream)
{
    bool overflowed = false;
    PP_TRY(enter(call, table));
    PP_REQUIRE(size);
    PP_TRY(table->ops->size(table, size, &overflowed, stream));
    if (overflowed)
        return pp_fail(PARPRIM_ERROR_FULL,
                       "table was given more distinct keys than its capacity of %zu, and may have "
                       "left some out",
                       table->capacity);
    return PARPRIM_OK;
}

parprim_status parprim_table_size(parprim_table *table, size_t *size, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, get_size(&call, table, size, stream));
}
