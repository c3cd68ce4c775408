/* Entry points of the linear recurrence. */
#include "lib/scan/rows/rows.h"

static const struct pp_plan_kind kind = {"recurrence", sizeof(struct pp_recurrence_plan),
                                         .flags = PARPRIM_BACKWARD | PARPRIM_ONE_FACTOR};

static parprim_status start_plan(struct pp_call *call, parprim_context *context,
                                 parprim_plan **plan, parprim_type type, struct pp_rows most,
                                 unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &kind, 0, flags));
    PP_TRY(pp_check_type("type", type));
    if (!pp_types[type].is_float)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "type %s is not a float type",
                       pp_types[type].name);
    PP_TRY(pp_limit_rows(*plan, most.length, most.rows));

    struct pp_recurrence_plan *recurrence = (struct pp_recurrence_plan *)*plan;
    recurrence->type = type;
    recurrence->most = most;
    return context->backend->plan_recurrence(recurrence);
}

parprim_status parprim_plan_recurrence(parprim_context *context, parprim_plan **plan,
                                       parprim_type type, size_t max_length, size_t max_rows,
                                       unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_rows most = {max_length, max_rows, max_length};
    const parprim_status status = start_plan(&call, context, plan, type, most, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

/* The arrays of items have `span` of them. */
static parprim_status check_arrays(const struct pp_recurrence_plan *plan,
                                   const struct pp_recurrence_arrays *data, size_t span)
{
    enum { OUT, INITIAL, ARRAYS = 5 };
    const size_t bytes = pp_types[plan->type].bytes;
    const size_t state_bytes = pp_types[pp_accumulator_of(plan->type)].bytes;
    const size_t rows = data->shape.rows;
    const bool one_factor = plan->base.flags & PARPRIM_ONE_FACTOR;
    const struct pp_array arrays[ARRAYS] = {
        [OUT] = {"out", data->out, span, bytes, .written = true},
        [INITIAL] = {"initial", data->initial, rows, state_bytes, .optional = true},
        {"final_out", data->final_out, rows, state_bytes, .written = true, .optional = true,
         .alias = &arrays[INITIAL]},
        {"factors", data->a, one_factor ? pp_min(span, 1) : span, one_factor ? state_bytes : bytes,
         .alias = one_factor ? NULL : &arrays[OUT]},
        {"in", data->b, span, bytes, .alias = &arrays[OUT]},
    };
    return pp_plan_check_arrays(&plan->base, arrays, ARRAYS);
}

static parprim_status run(struct pp_call *call, parprim_plan *plan,
                          const struct pp_recurrence_arrays *data, void *stream)
{
    PP_TRY(pp_plan_check_kind(plan, &kind));
    const struct pp_recurrence_plan *recurrence = (const struct pp_recurrence_plan *)plan;
    const struct pp_rows shape = data->shape;
    size_t span = 0;
    PP_TRY(pp_check_planned("length", shape.length, recurrence->most.length));
    PP_TRY(pp_check_planned("rows", shape.rows, recurrence->most.rows));
    PP_TRY(pp_check_pitch(shape.length, shape.rows, shape.pitch, &span));
    PP_TRY(pp_plan_enter(call, plan, &kind, shape.length * shape.rows, stream));
    PP_TRY(check_arrays(recurrence, data, span));
    return span > 0 || (shape.rows > 0 && data->final_out)
               ? recurrence->run(recurrence, data, stream)
               : PARPRIM_OK;
}

parprim_status parprim_recurrence(parprim_plan *plan, void *out, void *final_out, const void *in,
                                  const void *factors, const void *initial, size_t length,
                                  size_t rows, size_t pitch, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_recurrence_arrays data = {out, final_out, factors,
                                              in,  initial,   {length, rows, pitch}};
    return pp_call_end(&call, run(&call, plan, &data, stream));
}
