/* Entry points of search. */
#include "lib/sort/search/search.h"

static const struct pp_plan_kind search_kind = {"search", sizeof(struct pp_search_plan),
                                                .flags = PARPRIM_DESCENDING | PARPRIM_UPPER_BOUND |
                                                         PARPRIM_INDEX_64};

parprim_status pp_plan_inner_bucket_search(parprim_plan *outer, struct pp_search_plan **inner,
                                           parprim_type key, unsigned shift, unsigned bits)
{
    parprim_plan *plan = NULL;
    PP_TRY(pp_plan_start_inner(outer, &plan, &search_kind, ((size_t)1 << bits) + 1,
                               outer->flags & PARPRIM_INDEX_64));
    struct pp_search_plan *search = (struct pp_search_plan *)plan;
    search->key = key;
    search->bucket_shift = shift;
    search->bucket_bits = bits;
    *inner = search;
    return outer->context->backend->plan_search(search);
}

static parprim_status plan_search(struct pp_call *call, parprim_context *context,
                                  parprim_plan **plan, parprim_type key, size_t max_count,
                                  unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &search_kind, max_count, flags));
    PP_TRY(pp_check_type("key", key));
    struct pp_search_plan *search = (struct pp_search_plan *)*plan;
    search->key = key;
    return context->backend->plan_search(search);
}

parprim_status parprim_plan_search(parprim_context *context, parprim_plan **plan, parprim_type key,
                                   size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = plan_search(&call, context, plan, key, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status run_search(struct pp_call *call, parprim_plan *plan,
                                 const struct pp_search_arrays *data, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &search_kind, data->count, stream));
    PP_TRY(pp_check_count("sorted_count", data->sorted_count));
    PP_TRY(pp_check_index_width(plan, "sorted_count", data->sorted_count));
    const struct pp_search_plan *search = (const struct pp_search_plan *)plan;
    const size_t key_bytes = pp_types[search->key].bytes;
    const struct pp_array arrays[] = {
        {"indices_out", data->indices_out, data->count, pp_index_bytes(plan), .written = true},
        {"queries", data->queries, data->count, key_bytes, .written = false},
        {"sorted", data->sorted, data->count ? data->sorted_count : 0, key_bytes, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    return data->count ? search->run(search, data, stream) : PARPRIM_OK;
}

parprim_status parprim_search(parprim_plan *plan, void *indices_out, const void *queries,
                              const void *sorted, size_t count, size_t sorted_count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_search_arrays data = {indices_out, queries, sorted, count, sorted_count};
    return pp_call_end(&call, run_search(&call, plan, &data, stream));
}
