/* Entry points of scan. */
#include "lib/scan/inner.h"

#include "lib/scan/segmented/segmented.h"

static const struct pp_plan_kind scan_kind = {"scan", sizeof(struct pp_scan_plan),
                                              .flags = PP_SCAN_FLAGS};

static parprim_status plan_scan(struct pp_call *call, parprim_context *context, parprim_plan **plan,
                                parprim_type type, parprim_op op, size_t max_count, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &scan_kind, max_count, flags));
    PP_TRY(pp_check_operands("type", type, "type", type, op));

    struct pp_scan_plan *scan = (struct pp_scan_plan *)*plan;
    scan->type = type;
    scan->op = op;
    scan->base.carry = pp_scan_carry(type);
    return context->backend->plan_scan(scan);
}

parprim_status parprim_plan_scan(parprim_context *context, parprim_plan **plan, parprim_type type,
                                 parprim_op op, size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status = plan_scan(&call, context, plan, type, op, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

parprim_status pp_plan_inner_sum(parprim_plan *outer, struct pp_scan_plan **inner,
                                 parprim_type type, size_t max_count, unsigned flags)
{
    parprim_plan *plan = NULL;
    PP_TRY(pp_plan_start_inner(outer, &plan, &scan_kind, max_count, flags));
    *inner = (struct pp_scan_plan *)plan;
    (*inner)->type = type;
    (*inner)->op = PARPRIM_SUM;
    return outer->context->backend->plan_scan(*inner);
}

parprim_status parprim_plan_scan_widening(parprim_context *context, parprim_plan **plan,
                                          parprim_type out_type, parprim_type in_type,
                                          parprim_op op, size_t max_count, unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        out_type == in_type
            ? plan_scan(&call, context, plan, in_type, op, max_count, flags)
            : pp_plan_widening_scan(&call, context, plan, out_type, in_type, op, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status run_scan(struct pp_call *call, parprim_plan *plan, void *out, const void *in,
                               size_t count, void *stream)
{
    PP_REQUIRE_HANDLE(plan, PP_PLAN_TAG);
    if (pp_is_widening_scan(plan))
        return pp_run_widening_scan(call, plan, out, in, count, stream);
    PP_TRY(pp_plan_enter(call, plan, &scan_kind, count, stream));
    const struct pp_scan_plan *scan = (const struct pp_scan_plan *)plan;
    const size_t item_bytes = pp_types[scan->type].bytes;
    struct pp_array arrays[] = {
        [PP_CARRY_ARRAYS] = {"out", out, count, item_bytes, .written = true},
        {"in", in, count, item_bytes, .written = false},
    };
    arrays[PP_CARRY_ARRAYS].alias = &arrays[PP_CARRY_ARRAYS + 1];
    pp_list_carry_arrays(arrays, &plan->carry);
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    return count || plan->carry.total_out ? scan->run(scan, out, in, count, stream) : PARPRIM_OK;
}

parprim_status parprim_scan(parprim_plan *plan, void *out, const void *in, size_t count,
                            void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, run_scan(&call, plan, out, in, count, stream));
}
