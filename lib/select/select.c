/* Entry points of select, select-if and unique. */
#include "lib/select/select.h"

#include <string.h>

enum {
    POSITION_FLAGS = PARPRIM_INDICES | PARPRIM_INDEX_64,
    SELECT_FLAGS = POSITION_FLAGS | PARPRIM_KEEP_REJECTED | PARPRIM_BACKWARD
};

static const struct pp_plan_kind kinds[] = {
    [PP_SELECT_FLAGGED] = {"select", sizeof(struct pp_select_plan),
                           .flags = SELECT_FLAGS | PARPRIM_BOOL_32},
    [PP_SELECT_COMPARED] = {"select_if", sizeof(struct pp_select_plan), .flags = SELECT_FLAGS},
    [PP_SELECT_RUN_HEADS] = {"unique", sizeof(struct pp_select_plan), .flags = POSITION_FLAGS},
};

static const struct pp_comparison comparisons[] = {
    [PARPRIM_EQ] = {.equal = true},   [PARPRIM_NE] = {.less = true, .greater = true, .nan = true},
    [PARPRIM_LT] = {.less = true},    [PARPRIM_LE] = {.less = true, .equal = true},
    [PARPRIM_GT] = {.greater = true}, [PARPRIM_GE] = {.equal = true, .greater = true},
};

struct request {
    enum pp_select_rule rule;
    parprim_type tested_type;
    parprim_compare compare;
    size_t item_bytes; /* only with flags */
};

static parprim_status choose_output(struct pp_select_plan *plan, size_t item_bytes)
{
    const parprim_plan *base = &plan->base;
    if (base->flags & PARPRIM_INDICES) {
        plan->out_item_bytes = pp_index_bytes(base);
        if (plan->out_item_bytes < pp_position_bytes(base->max_count))
            return pp_fail(PARPRIM_ERROR_ARGUMENT, "max_count %zu needs PARPRIM_INDEX_64",
                           base->max_count);
        return PARPRIM_OK;
    }
    if (item_bytes == 0)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "item_bytes is 0");
    plan->out_item_bytes = item_bytes;
    return pp_check_width("item_bytes", item_bytes, base->max_count);
}

static parprim_status start_plan(struct pp_call *call, parprim_context *context,
                                 parprim_plan **plan, struct request request, size_t max_count,
                                 unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &kinds[request.rule], max_count, flags));
    PP_TRY(pp_check_type("type", request.tested_type));
    if ((unsigned)request.compare >= PP_LENGTH(comparisons))
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "compare %d is not a parprim_compare",
                       (int)request.compare);

    struct pp_select_plan *select = (struct pp_select_plan *)*plan;
    select->rule = request.rule;
    select->tested_type = request.tested_type;
    select->compare = request.compare;
    PP_TRY(choose_output(select, request.rule == PP_SELECT_FLAGGED
                                     ? request.item_bytes
                                     : pp_types[request.tested_type].bytes));
    return context->backend->plan_select(select);
}

static parprim_status make_plan(const char *name, parprim_context *context, parprim_plan **plan,
                                struct request request, size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(name);
    const parprim_status status = start_plan(&call, context, plan, request, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

parprim_status parprim_plan_select(parprim_context *context, parprim_plan **plan, size_t item_bytes,
                                   size_t max_count, unsigned flags)
{
    const struct request request = {PP_SELECT_FLAGGED,
                                    flags & PARPRIM_BOOL_32 ? PARPRIM_U32 : PARPRIM_U8, PARPRIM_NE,
                                    item_bytes};
    return make_plan(__func__, context, plan, request, max_count, flags);
}

parprim_status parprim_plan_select_if(parprim_context *context, parprim_plan **plan,
                                      parprim_type type, parprim_compare compare, size_t max_count,
                                      unsigned flags)
{
    const struct request request = {PP_SELECT_COMPARED, type, .compare = compare};
    return make_plan(__func__, context, plan, request, max_count, flags);
}

parprim_status parprim_plan_unique(parprim_context *context, parprim_plan **plan, parprim_type type,
                                   size_t max_count, unsigned flags)
{
    const struct request request = {PP_SELECT_RUN_HEADS, .tested_type = type};
    return make_plan(__func__, context, plan, request, max_count, flags);
}

/* A NULL `value` stands for 0. */
static struct pp_comparison comparison_with(const struct pp_select_plan *plan, const void *value)
{
    const struct pp_type_info *type = &pp_types[plan->tested_type];
    struct pp_comparison result = comparisons[plan->compare];
    if (value)
        memcpy(result.value, value, type->bytes);
    if (!type->is_float)
        result.nan = result.greater;
    else if (pp_is_nan(pp_number_of(plan->tested_type), result.value[0]))
        result.less = result.equal = result.greater = result.nan;
    return result;
}

static parprim_status check_arrays(const struct pp_select_plan *plan,
                                   const struct pp_selection *data)
{
    const parprim_plan *base = &plan->base;
    const bool flagged = plan->rule == PP_SELECT_FLAGGED;
    const bool opaque = flagged && !(base->flags & PARPRIM_INDICES);
    const size_t first = pp_min(data->count, 1);
    const struct pp_array arrays[] = {
        {"out", data->out, base->flags & PARPRIM_KEEP_REJECTED ? data->count : first,
         plan->out_item_bytes, .alignment = opaque ? 1 : 0, .written = true},
        {"run_lengths_out", data->run_lengths_out, first, pp_index_bytes(base), .written = true,
         .optional = true},
        {"count_out", data->count_out, 1, sizeof *data->count_out, .written = true},
        {"in", data->in, opaque ? data->count : 0, plan->out_item_bytes, .alignment = 1},
        {flagged ? "keep" : "in", data->tested, data->count, pp_types[plan->tested_type].bytes,
         .written = false},
    };
    return pp_plan_check_arrays(base, arrays, PP_LENGTH(arrays));
}

static parprim_status run_select(struct pp_call *call, parprim_plan *plan, enum pp_select_rule rule,
                                 struct pp_selection data, const void *host_value, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &kinds[rule], data.count, stream));
    if (rule == PP_SELECT_COMPARED)
        PP_REQUIRE(host_value);
    if (data.run_lengths_out)
        PP_TRY(pp_check_index_width(plan, "count", data.count));
    const struct pp_select_plan *select = (const struct pp_select_plan *)plan;
    PP_TRY(check_arrays(select, &data));
    data.comparison = comparison_with(select, host_value);
    return select->run(select, &data, stream);
}

parprim_status parprim_select(parprim_plan *plan, void *out, uint64_t *count_out, const void *in,
                              const void *keep, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_selection data = {out, NULL, count_out, in, keep, .count = count};
    return pp_call_end(&call, run_select(&call, plan, PP_SELECT_FLAGGED, data, NULL, stream));
}

parprim_status parprim_select_if(parprim_plan *plan, void *out, uint64_t *count_out, const void *in,
                                 const void *host_value, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_selection data = {out, NULL, count_out, in, in, .count = count};
    return pp_call_end(&call,
                       run_select(&call, plan, PP_SELECT_COMPARED, data, host_value, stream));
}

parprim_status parprim_unique(parprim_plan *plan, void *out, void *run_lengths_out,
                              uint64_t *count_out, const void *in, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_selection data = {out, run_lengths_out, count_out, in, in, .count = count};
    return pp_call_end(&call, run_select(&call, plan, PP_SELECT_RUN_HEADS, data, NULL, stream));
}
