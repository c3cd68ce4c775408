/* Entry points of gather and scatter. */
#include "lib/sort/permute/permute.h"

static const struct pp_plan_kind gather_kind = {"gather", sizeof(struct pp_permute_plan),
                                                .flags = PARPRIM_INDEX_64};
static const struct pp_plan_kind scatter_kind = {"scatter", sizeof(struct pp_permute_plan),
                                                 .flags =
                                                     PARPRIM_INDEX_64 | PARPRIM_DISTINCT_INDICES};

parprim_status pp_plan_inner_permute(parprim_plan *outer, struct pp_permute_plan **inner,
                                     size_t widest_bytes)
{
    parprim_plan *plan = NULL;
    PP_TRY(pp_plan_start_inner(outer, &plan, &gather_kind, outer->max_count, 0));
    *inner = (struct pp_permute_plan *)plan;
    (*inner)->item_bytes = widest_bytes;
    return outer->context->backend->plan_permute(*inner);
}

static parprim_status plan_permute(struct pp_call *call, parprim_context *context,
                                   parprim_plan **plan, const struct pp_plan_kind *kind,
                                   size_t item_bytes, size_t max_count, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, kind, max_count, flags));
    if (item_bytes == 0)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "item_bytes is 0");
    PP_TRY(pp_check_width("item_bytes", item_bytes, max_count));

    struct pp_permute_plan *permute = (struct pp_permute_plan *)*plan;
    permute->item_bytes = item_bytes;
    permute->may_mix_items =
        kind == &scatter_kind && !(flags & PARPRIM_DISTINCT_INDICES) && item_bytes > 1;
    return context->backend->plan_permute(permute);
}

parprim_status parprim_plan_gather(parprim_context *context, parprim_plan **plan, size_t item_bytes,
                                   size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_permute(&call, context, plan, &gather_kind, item_bytes, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

parprim_status parprim_plan_scatter(parprim_context *context, parprim_plan **plan,
                                    size_t item_bytes, size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_permute(&call, context, plan, &scatter_kind, item_bytes, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

/* `items` has what the caller gave; the plan supplies the rest. */
static parprim_status run_permute(struct pp_call *call, parprim_plan *plan,
                                  struct pp_permutation items, size_t count, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, items.scatters ? &scatter_kind : &gather_kind, count, stream));
    PP_TRY(pp_check_count(items.scatters ? "out_count" : "in_count", items.indexed_length));
    const struct pp_permute_plan *permute = (const struct pp_permute_plan *)plan;
    const size_t indexed = count ? items.indexed_length : 0;
    items.item_bytes = items.in_item_bytes = permute->item_bytes;
    items.index_bytes = pp_index_bytes(plan);
    items.out_pitch = items.scatters ? indexed : count;
    items.in_pitch = items.scatters ? count : indexed;
    items.index_pitch = count;
    const struct pp_array arrays[] = {
        {"out", items.out, items.out_pitch, items.item_bytes, .alignment = 1, .written = true,
         .is_bound = items.scatters},
        {"in", items.in, items.in_pitch, items.item_bytes, .alignment = 1,
         .is_bound = !items.scatters},
        {"indices", items.indices, count, items.index_bytes, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    const struct pp_shape shape = {.length = count, .rows = 1};
    return indexed ? permute->run(permute, &items, &shape, stream) : PARPRIM_OK;
}

parprim_status parprim_gather(parprim_plan *plan, void *out, const void *in, const void *indices,
                              size_t count, size_t in_count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_permutation items = {out, in, indices, .indexed_length = in_count};
    return pp_call_end(&call, run_permute(&call, plan, items, count, stream));
}

parprim_status parprim_scatter(parprim_plan *plan, void *out, const void *in, const void *indices,
                               size_t count, size_t out_count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_permutation items = {out, in, indices, .indexed_length = out_count,
                                         .scatters = true};
    return pp_call_end(&call, run_permute(&call, plan, items, count, stream));
}
