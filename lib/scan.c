/* Entry points of scan. */
#include "lib/scan.h"

#include "lib/types.h"

static const struct pp_plan_kind scan_kind = {"scan", sizeof(struct pp_scan_plan),
                                              .flags = PARPRIM_EXCLUSIVE | PARPRIM_BACKWARD};

static parprim_status plan_scan(struct pp_call *call, parprim_context *context, parprim_plan **plan,
                                parprim_type type, parprim_op op, size_t max_count, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &scan_kind, max_count, flags));
    PP_TRY(pp_check_type("type", type));
    PP_TRY(pp_check_op(op));
    if (type == PARPRIM_U128)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "type U128 is wider than scan's 64 bits");
    if (pp_types[type].is_float && op >= PARPRIM_AND)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "op %s needs an integer type, not %s",
                       pp_op_names[op], pp_types[type].name);

    struct pp_scan_plan *scan = (struct pp_scan_plan *)*plan;
    scan->type = type;
    scan->op = op;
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

static parprim_status run_scan(struct pp_call *call, parprim_plan *plan, void *out, const void *in,
                               size_t count, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &scan_kind, count));
    const struct pp_scan_plan *scan = (const struct pp_scan_plan *)plan;
    const size_t item_bytes = pp_types[scan->type].bytes;
    const struct pp_array arrays[2] = {
        {"out", out, count, item_bytes, .written = true, .alias = &arrays[1]},
        {"in", in, count, item_bytes, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    return count ? scan->run(scan, out, in, count, stream) : PARPRIM_OK;
}

parprim_status parprim_scan(parprim_plan *plan, void *out, const void *in, size_t count,
                            void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, run_scan(&call, plan, out, in, count, stream));
}
