/* Entry points of the element-wise calls. */
#include "lib/elementwise/elementwise.h"

static const struct pp_plan_kind kinds[] = {
    [PP_FILL] = {"fill", sizeof(struct pp_elementwise_plan), .flags = 0},
    [PP_REVERSE] = {"reverse", sizeof(struct pp_elementwise_plan), .flags = 0},
    [PP_SEQUENCE] = {"sequence", sizeof(struct pp_elementwise_plan), .flags = 0},
    [PP_CONVERT] = {"convert", sizeof(struct pp_elementwise_plan), .flags = 0},
    [PP_APPLY] = {"apply", sizeof(struct pp_elementwise_plan), .flags = PARPRIM_SCALAR_FIRST},
    [PP_DIFFERENCE] = {"difference", sizeof(struct pp_elementwise_plan), .flags = 0},
};

uint64_t pp_read_scalar(const void *host_value, size_t bytes)
{
    uint64_t bits = 0;
    if (host_value)
        memcpy(&bits, host_value, bytes);
    return bits;
}

static bool moves_bytes(enum pp_elementwise_job job)
{
    return job == PP_FILL || job == PP_REVERSE;
}

static parprim_status check_op(parprim_op op, parprim_type type)
{
    if ((unsigned)op >= PP_LENGTH(pp_op_names))
        return pp_check_op(op);
    if (pp_types[type].is_float && op > PARPRIM_MAX && op != PARPRIM_SUBTRACT &&
        op != PARPRIM_DIVIDE)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "op %s needs an integer type, not %s",
                       pp_op_names[op], pp_types[type].name);
    return PARPRIM_OK;
}

static parprim_status settle_bytes(struct pp_elementwise_plan *plan)
{
    if (plan->out_bytes == 0)
        return pp_fail(PARPRIM_ERROR_ARGUMENT, "item_bytes is 0");
    plan->in_bytes = plan->out_bytes;
    return pp_check_width("item_bytes", plan->out_bytes, plan->base.max_count);
}

static parprim_status settle_types(struct pp_elementwise_plan *plan)
{
    PP_TRY(pp_check_number_type(plan->job == PP_CONVERT ? "out_type" : "type", plan->out_type));
    if (plan->job != PP_CONVERT)
        plan->in_type = plan->out_type;
    PP_TRY(pp_check_number_type("in_type", plan->in_type));
    plan->out_bytes = pp_types[plan->out_type].bytes;
    plan->in_bytes = pp_types[plan->in_type].bytes;
    return check_op(plan->op, plan->out_type);
}

/* `request` has the job and the planner's own arguments. */
static parprim_status start_plan(struct pp_call *call, parprim_context *context,
                                 parprim_plan **plan, struct pp_elementwise_plan request,
                                 size_t max_count, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &kinds[request.job], max_count, flags));
    struct pp_elementwise_plan *elementwise = (struct pp_elementwise_plan *)*plan;
    request.base = **plan;
    *elementwise = request;
    PP_TRY(moves_bytes(request.job) ? settle_bytes(elementwise) : settle_types(elementwise));
    return context->backend->plan_elementwise(elementwise);
}

static parprim_status make_plan(const char *name, parprim_context *context, parprim_plan **plan,
                                struct pp_elementwise_plan request, size_t max_count,
                                unsigned flags)
{
    struct pp_call call = pp_call_begin(name);
    const parprim_status status = start_plan(&call, context, plan, request, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

static parprim_status check_scalars(enum pp_elementwise_job job, const void *host_value,
                                    const void *host_step)
{
    if (job == PP_FILL || job == PP_APPLY)
        PP_REQUIRE(host_value);
    if (job == PP_SEQUENCE) {
        const void *host_first = host_value;
        PP_REQUIRE(host_first);
        PP_REQUIRE(host_step);
    }
    return PARPRIM_OK;
}

static parprim_status check_and_run(struct pp_call *call, enum pp_elementwise_job job,
                                    parprim_plan *plan, const struct pp_elementwise_data *data,
                                    void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &kinds[job], data->count, stream));
    const struct pp_elementwise_plan *elementwise = (const struct pp_elementwise_plan *)plan;
    const size_t out_bytes = elementwise->out_bytes, in_bytes = elementwise->in_bytes;
    const size_t in_count = job == PP_FILL || job == PP_SEQUENCE ? 0 : data->count;
    const size_t alignment = moves_bytes(job) ? 1 : 0;
    const struct pp_array arrays[2] = {
        {"out", data->out, data->count, out_bytes, alignment, .written = true,
         .alias = out_bytes == in_bytes ? &arrays[1] : NULL},
        {"in", data->in, in_count, in_bytes, alignment, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    if (data->count == 0)
        return PARPRIM_OK;
    PP_TRY(check_scalars(job, data->host_value, data->host_step));
    return elementwise->run(elementwise, data, stream);
}

static parprim_status make_call(const char *name, enum pp_elementwise_job job, parprim_plan *plan,
                                const struct pp_elementwise_data *data, void *stream)
{
    struct pp_call call = pp_call_begin(name);
    return pp_call_end(&call, check_and_run(&call, job, plan, data, stream));
}

parprim_status parprim_plan_fill(parprim_context *context, parprim_plan **plan, size_t item_bytes,
                                 size_t max_count, unsigned flags)
{
    const struct pp_elementwise_plan request = {.job = PP_FILL, .out_bytes = item_bytes};
    return make_plan(__func__, context, plan, request, max_count, flags);
}

parprim_status parprim_fill(parprim_plan *plan, void *out, const void *host_value, size_t count,
                            void *stream)
{
    const struct pp_elementwise_data data = {out, .host_value = host_value, .count = count};
    return make_call(__func__, PP_FILL, plan, &data, stream);
}

parprim_status parprim_plan_reverse(parprim_context *context, parprim_plan **plan,
                                    size_t item_bytes, size_t max_count, unsigned flags)
{
    const struct pp_elementwise_plan request = {.job = PP_REVERSE, .out_bytes = item_bytes};
    return make_plan(__func__, context, plan, request, max_count, flags);
}

parprim_status parprim_reverse(parprim_plan *plan, void *out, const void *in, size_t count,
                               void *stream)
{
    const struct pp_elementwise_data data = {out, in, .count = count};
    return make_call(__func__, PP_REVERSE, plan, &data, stream);
}

parprim_status parprim_plan_sequence(parprim_context *context, parprim_plan **plan,
                                     parprim_type type, size_t max_count, unsigned flags)
{
    const struct pp_elementwise_plan request = {.job = PP_SEQUENCE, .out_type = type};
    return make_plan(__func__, context, plan, request, max_count, flags);
}

parprim_status parprim_sequence(parprim_plan *plan, void *out, const void *host_first,
                                const void *host_step, size_t count, void *stream)
{
    const struct pp_elementwise_data data = {out, .host_value = host_first, .host_step = host_step,
                                             .count = count};
    return make_call(__func__, PP_SEQUENCE, plan, &data, stream);
}

parprim_status parprim_plan_convert(parprim_context *context, parprim_plan **plan,
                                    parprim_type out_type, parprim_type in_type, size_t max_count,
                                    unsigned flags)
{
    const struct pp_elementwise_plan request = {
        .job = PP_CONVERT, .out_type = out_type, .in_type = in_type};
    return make_plan(__func__, context, plan, request, max_count, flags);
}

parprim_status parprim_convert(parprim_plan *plan, void *out, const void *in, size_t count,
                               void *stream)
{
    const struct pp_elementwise_data data = {out, in, .count = count};
    return make_call(__func__, PP_CONVERT, plan, &data, stream);
}

parprim_status parprim_plan_apply(parprim_context *context, parprim_plan **plan, parprim_type type,
                                  parprim_op op, size_t max_count, unsigned flags)
{
    const struct pp_elementwise_plan request = {.job = PP_APPLY, .out_type = type, .op = op};
    return make_plan(__func__, context, plan, request, max_count, flags);
}

parprim_status parprim_apply(parprim_plan *plan, void *out, const void *in, const void *host_value,
                             size_t count, void *stream)
{
    const struct pp_elementwise_data data = {out, in, host_value, .count = count};
    return make_call(__func__, PP_APPLY, plan, &data, stream);
}

parprim_status parprim_plan_difference(parprim_context *context, parprim_plan **plan,
                                       parprim_type type, size_t max_count, unsigned flags)
{
    const struct pp_elementwise_plan request = {.job = PP_DIFFERENCE, .out_type = type};
    return make_plan(__func__, context, plan, request, max_count, flags);
}

parprim_status parprim_difference(parprim_plan *plan, void *out, const void *in, size_t count,
                                  void *stream)
{
    const struct pp_elementwise_data data = {out, in, .count = count};
    return make_call(__func__, PP_DIFFERENCE, plan, &data, stream);
}
