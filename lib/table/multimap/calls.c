/* Entry points of the queries that only a multimap takes. */
#include "lib/table/multimap/multimap.h"
#include "lib/table/workspace.h"

/* Version 1.0 lets the capacity of an inner join exceed its arrays. */
static struct pp_array match_output(const char *name, const void *pointer,
                                    const struct pp_multimap_query *query, size_t item_bytes)
{
    return (struct pp_array){name,
                             pointer,
                             query->out_capacity,
                             item_bytes,
                             .written = true,
                             .optional = true,
                             .is_bound = !query->is_outer};
}

static parprim_status query(struct pp_call *call, parprim_table *table,
                            const struct pp_multimap_query *query, void *stream)
{
    PP_TRY(pp_table_enter_query(call, table, PP_MULTIMAP, query->count, stream));
    PP_TRY(pp_check_count("out_capacity", query->out_capacity));
    if (query->query_indices_out)
        PP_TRY(pp_check_index_width(&table->base, "count", query->count));
    const struct pp_array arrays[] = {
        {"per_key_out", query->per_key_out, query->count, sizeof(uint64_t), .written = true,
         .optional = true},
        match_output("query_indices_out", query->query_indices_out, query,
                     pp_index_bytes(&table->base)),
        match_output("values_out", query->values_out, query, table->value_bytes),
        match_output("found_out", query->found_out, query, 1),
        {"count_out", query->count_out, 1, sizeof(uint64_t), .written = true, .optional = true},
        {"keys", query->keys, query->count, table->key_bytes, .written = false},
    };
    /* It may sort the pairs, even for no keys. */
    PP_TRY(pp_table_check_batch(table, 1, arrays, PP_LENGTH(arrays)));
    PP_TRY(pp_scratch_acquire(table->lock, call, stream));
    return pp_scratch_release(table->lock, call, stream, pp_multimap_answer(table, query, stream));
}

parprim_status parprim_table_count_matches(parprim_table *table, uint64_t *per_key_out,
                                           uint64_t *count_out, const void *keys, size_t count,
                                           void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    struct pp_multimap_query asked = {.keys = keys, .count = count};
    asked.per_key_out = per_key_out;
    asked.count_out = count_out;
    return pp_call_end(&call, query(&call, table, &asked, stream));
}

parprim_status parprim_table_matches(parprim_table *table, void *query_indices_out,
                                     void *values_out, uint64_t *count_out, const void *keys,
                                     size_t count, size_t out_capacity, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    struct pp_multimap_query asked = {
        .values_out = values_out, .keys = keys, .count = count, .out_capacity = out_capacity};
    asked.query_indices_out = query_indices_out;
    asked.count_out = count_out;
    return pp_call_end(&call, query(&call, table, &asked, stream));
}

parprim_status parprim_table_outer_matches(parprim_table *table, void *query_indices_out,
                                           void *values_out, uint8_t *found_out,
                                           uint64_t *count_out, const void *keys, size_t count,
                                           size_t out_capacity, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    struct pp_multimap_query asked = {
        .values_out = values_out, .keys = keys, .count = count, .out_capacity = out_capacity};
    asked.query_indices_out = query_indices_out;
    asked.found_out = found_out;
    asked.count_out = count_out;
    asked.is_outer = true;
    return pp_call_end(&call, query(&call, table, &asked, stream));
}
