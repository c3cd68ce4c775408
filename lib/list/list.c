/* Entry points of list ranking. */
#include "kernels/list/cells.h"
#include "lib/list/inner.h"

static const struct pp_plan_kind list_kind = {"list_rank", sizeof(struct pp_list_plan),
                                              .flags = PARPRIM_INDEX_64,
                                              .refuses_count_source = true, .notes_faults = true};

parprim_status pp_plan_inner_list(parprim_plan *outer, struct pp_list_plan **inner)
{
    parprim_plan *plan = NULL;
    PP_TRY(pp_plan_start_inner(outer, &plan, &list_kind, outer->max_count, 0));
    *inner = (struct pp_list_plan *)plan;
    return outer->context->backend->plan_list(*inner);
}

static parprim_status plan_list_rank(struct pp_call *call, parprim_context *context,
                                     parprim_plan **plan, size_t max_count, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &list_kind, max_count, flags));
    if (max_count > PP_LIST_END)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "max_count %zu is not below 2^31", max_count);
    return context->backend->plan_list((struct pp_list_plan *)*plan);
}

parprim_status parprim_plan_list_rank(parprim_context *context, parprim_plan **plan,
                                      size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = plan_list_rank(&call, context, plan, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status run_list_rank(struct pp_call *call, parprim_plan *plan,
                                    const struct pp_list_arrays *data, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &list_kind, data->count, stream));
    if (data->count && data->head >= data->count)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "head %zu is not below count %zu", data->head,
                       data->count);
    const struct pp_array arrays[] = {
        {"ranks_out", data->ranks_out, data->count, pp_index_bytes(plan), .written = true},
        {"next", data->next, data->count, pp_index_bytes(plan), .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    const struct pp_list_plan *list = (const struct pp_list_plan *)plan;
    return data->count ? list->run(list, data, stream) : PARPRIM_OK;
}

parprim_status parprim_list_rank(parprim_plan *plan, void *ranks_out, const void *next, size_t head,
                                 size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_list_arrays data = {ranks_out, next, head, count};
    return pp_call_end(&call, run_list_rank(&call, plan, &data, stream));
}
