/* Entry points of expand, from counts and from offsets. */
#include "lib/select/expand/expand.h"

static const struct pp_plan_kind counts_kind = {"expand", sizeof(struct pp_expand_plan),
                                                .flags = PARPRIM_INDEX_64, .notes_faults = true};
static const struct pp_plan_kind offsets_kind = {"expand_offsets", sizeof(struct pp_expand_plan),
                                                 .flags = PARPRIM_INDEX_64, .notes_faults = true};

static parprim_status plan_expand(struct pp_call *call, parprim_context *context,
                                  parprim_plan **plan, const struct pp_plan_kind *kind,
                                  size_t max_count, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, kind, max_count, flags));
    if (pp_index_bytes(*plan) < pp_position_bytes(max_count))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "max_count %zu needs PARPRIM_INDEX_64", max_count);
    struct pp_expand_plan *expand = (struct pp_expand_plan *)*plan;
    expand->from_offsets = kind == &offsets_kind;
    return context->backend->plan_expand(expand);
}

parprim_status parprim_plan_expand(parprim_context *context, parprim_plan **plan, size_t max_count,
                                   unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = plan_expand(&call, context, plan, &counts_kind, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

parprim_status parprim_plan_expand_offsets(parprim_context *context, parprim_plan **plan,
                                           size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_expand(&call, context, plan, &offsets_kind, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status check_arrays(const struct pp_expand_plan *plan,
                                   const struct pp_expand_data *data)
{
    const size_t bytes = pp_index_bytes(&plan->base);
    const struct pp_array arrays[] = {
        {"owners_out", data->owners_out, data->out_capacity, bytes, .written = true,
         .optional = true},
        {"ranks_out", data->ranks_out, data->out_capacity, bytes, .written = true,
         .optional = true},
        {"count_out", data->count_out, 1, sizeof *data->count_out, .written = true,
         .optional = true},
        {plan->from_offsets ? "offsets" : "counts", data->in,
         data->count + (plan->from_offsets && data->count > 0), bytes, .written = false},
        {"first_ranks", data->first_ranks, data->count, bytes, .optional = true},
    };
    PP_TRY(pp_check_count("out_capacity", data->out_capacity));
    return pp_plan_check_arrays(&plan->base, arrays, PP_LENGTH(arrays));
}

static parprim_status run_expand(struct pp_call *call, parprim_plan *plan,
                                 const struct pp_plan_kind *kind, struct pp_expand_data data,
                                 void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, kind, data.count, stream));
    const struct pp_expand_plan *expand = (const struct pp_expand_plan *)plan;
    PP_TRY(check_arrays(expand, &data));
    if (!data.ranks_out)
        data.first_ranks = NULL;
    if (!data.ranks_out && !data.owners_out)
        data.out_capacity = 0;
    return expand->run(expand, &data, stream);
}

parprim_status parprim_expand(parprim_plan *plan, void *owners_out, void *ranks_out,
                              uint64_t *count_out, const void *counts, const void *first_ranks,
                              size_t count, size_t out_capacity, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_expand_data data = {owners_out,  ranks_out, count_out,   counts,
                                        first_ranks, count,     out_capacity};
    return pp_call_end(&call, run_expand(&call, plan, &counts_kind, data, stream));
}

parprim_status parprim_expand_offsets(parprim_plan *plan, void *owners_out, void *ranks_out,
                                      uint64_t *count_out, const void *offsets, size_t count,
                                      size_t out_capacity, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_expand_data data = {owners_out, ranks_out, count_out,   offsets,
                                        NULL,       count,     out_capacity};
    return pp_call_end(&call, run_expand(&call, plan, &offsets_kind, data, stream));
}
