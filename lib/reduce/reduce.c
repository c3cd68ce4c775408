/* Entry points of the reductions. */
#include "lib/reduce/reduce.h"

#include "lib/scan/inner.h"

enum { INDEXED_FLAGS = PARPRIM_FINITE_IDENTITY | PARPRIM_INDEX_64 };

static const struct pp_plan_kind kinds[] = {
    [PP_REDUCE_ARRAY] = {"reduce", sizeof(struct pp_reduce_plan), .flags = PARPRIM_FINITE_IDENTITY},
    [PP_REDUCE_TO_INDEX] = {"arg_reduce", sizeof(struct pp_reduce_plan), .flags = INDEXED_FLAGS},
    [PP_REDUCE_SEGMENTS] = {"reduce_segments", sizeof(struct pp_reduce_plan),
                            .flags = INDEXED_FLAGS, .refuses_count_source = true,
                            .notes_faults = true},
};

static const struct pp_plan_kind row_kinds[] = {
    [PP_REDUCE_ARRAY] = {"reduce_rows", sizeof(struct pp_reduce_plan),
                         .flags = PARPRIM_FINITE_IDENTITY},
    [PP_REDUCE_TO_INDEX] = {"arg_reduce_rows", sizeof(struct pp_reduce_plan),
                            .flags = INDEXED_FLAGS},
};

struct request {
    enum pp_reduction reduction;
    parprim_type out, in;
    parprim_op op;
    size_t max_count, max_segments; /* or the length and number of rows */
    unsigned flags;
    bool has_rows;
};

static parprim_status check_operation(const struct request *request)
{
    const bool to_index = request->reduction == PP_REDUCE_TO_INDEX;
    const parprim_op op = request->op;
    PP_TRY(pp_check_operands(to_index ? "type" : "out_type", request->out,
                             to_index ? "type" : "in_type", request->in, op));
    if (to_index && op != PARPRIM_MIN && op != PARPRIM_MAX)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "op %s is neither MIN nor MAX", pp_op_names[op]);
    return PARPRIM_OK;
}

static size_t workspace_bytes(const struct pp_reduce_plan *plan)
{
    if (plan->reduction != PP_REDUCE_SEGMENTS) {
        const size_t tiles = pp_divide_up(plan->max_length, pp_reduce_tile_items(plan));
        return tiles > 1 ? plan->max_rows * tiles * plan->total_bytes : 0;
    }
    size_t bytes = 0;
    for (size_t totals = plan->base.max_count / PP_REDUCE_FAN; totals; totals /= PP_REDUCE_FAN)
        bytes += pp_level_bytes(plan, totals);
    return bytes;
}

static parprim_status start_plan(struct pp_call *call, parprim_context *context,
                                 parprim_plan **plan, const struct request *request)
{
    const bool has_rows = request->has_rows;
    PP_TRY(pp_plan_start(call, context, plan, &(has_rows ? row_kinds : kinds)[request->reduction],
                         has_rows ? 0 : request->max_count, request->flags));
    PP_TRY(check_operation(request));
    PP_TRY(has_rows ? pp_limit_rows(*plan, request->max_count, request->max_segments)
                    : pp_check_count("max_segments", request->max_segments));
    if (request->reduction != PP_REDUCE_ARRAY)
        PP_TRY(
            pp_check_index_width(*plan, has_rows ? "max_length" : "max_count", request->max_count));

    struct pp_reduce_plan *reduce = (struct pp_reduce_plan *)*plan;
    reduce->reduction = request->reduction;
    reduce->out = request->out;
    reduce->in = request->in;
    reduce->op = request->op;
    reduce->total_bytes = pp_max(pp_types[request->out].bytes, sizeof(uint32_t));
    reduce->max_segments = has_rows ? 0 : request->max_segments;
    reduce->max_length = request->max_count;
    reduce->max_rows = has_rows ? request->max_segments : 1;
    reduce->base.workspace_bytes = workspace_bytes(reduce);
    if (request->reduction == PP_REDUCE_ARRAY && !has_rows)
        reduce->base.carry.initial_bytes = pp_types[pp_accumulator_of(request->out)].bytes;
    return context->backend->plan_reduce(reduce);
}

static parprim_status make_plan(const char *name, parprim_context *context, parprim_plan **plan,
                                const struct request *request)
{
    struct pp_call call = pp_call_begin(name);
    const parprim_status status = start_plan(&call, context, plan, request);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

parprim_status parprim_plan_reduce(parprim_context *context, parprim_plan **plan,
                                   parprim_type out_type, parprim_type in_type, parprim_op op,
                                   size_t max_count, unsigned flags)
{
    const struct request request = {PP_REDUCE_ARRAY, out_type,      in_type, op,
                                    max_count,       .flags = flags};
    return make_plan(__func__, context, plan, &request);
}

parprim_status parprim_plan_arg_reduce(parprim_context *context, parprim_plan **plan,
                                       parprim_type type, parprim_op op, size_t max_count,
                                       unsigned flags)
{
    const struct request request = {PP_REDUCE_TO_INDEX, type, type, op, max_count, .flags = flags};
    return make_plan(__func__, context, plan, &request);
}

parprim_status parprim_plan_reduce_rows(parprim_context *context, parprim_plan **plan,
                                        parprim_type out_type, parprim_type in_type, parprim_op op,
                                        size_t max_length, size_t max_rows, unsigned flags)
{
    const struct request request = {PP_REDUCE_ARRAY, out_type, in_type, op,
                                    max_length,      max_rows, flags,   true};
    return make_plan(__func__, context, plan, &request);
}

parprim_status parprim_plan_arg_reduce_rows(parprim_context *context, parprim_plan **plan,
                                            parprim_type type, parprim_op op, size_t max_length,
                                            size_t max_rows, unsigned flags)
{
    const struct request request = {PP_REDUCE_TO_INDEX, type,     type,  op,
                                    max_length,         max_rows, flags, true};
    return make_plan(__func__, context, plan, &request);
}

parprim_status parprim_plan_reduce_segments(parprim_context *context, parprim_plan **plan,
                                            parprim_type out_type, parprim_type in_type,
                                            parprim_op op, size_t max_count, size_t max_segments,
                                            unsigned flags)
{
    const struct request request = {PP_REDUCE_SEGMENTS, out_type,     in_type,       op,
                                    max_count,          max_segments, .flags = flags};
    return make_plan(__func__, context, plan, &request);
}

static parprim_status check_and_run(struct pp_call *call, parprim_plan *plan,
                                    enum pp_reduction reduction,
                                    const struct pp_reduce_arrays *data, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &kinds[reduction], data->count, stream));
    const struct pp_reduce_plan *reduce = (const struct pp_reduce_plan *)plan;
    PP_TRY(pp_check_planned("segments", data->segments, reduce->max_segments));
    const bool to_index = reduction == PP_REDUCE_TO_INDEX;
    const size_t results = reduction == PP_REDUCE_SEGMENTS ? data->segments : 1;
    const struct pp_array arrays[5] = {
        {to_index ? "value_out" : "out", data->out, results, pp_types[reduce->out].bytes,
         .written = true, .optional = to_index, .alias = &arrays[1]},
        {"initial", plan->carry.initial, 1, plan->carry.initial_bytes, .optional = true},
        {"index_out", data->index_out, 1, pp_index_bytes(plan), .written = true, .optional = true},
        {"in", data->in, results ? data->count : 0, pp_types[reduce->in].bytes, .written = false},
        {"offsets", data->offsets, data->segments ? data->segments + 1 : 0, pp_index_bytes(plan),
         .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    return results ? reduce->run(reduce, data, stream) : PARPRIM_OK;
}

parprim_status parprim_reduce(parprim_plan *plan, void *out, const void *in, size_t count,
                              void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_reduce_arrays data = {.out = out, .in = in, .count = count, .rows = 1};
    return pp_call_end(&call, check_and_run(&call, plan, PP_REDUCE_ARRAY, &data, stream));
}

parprim_status parprim_arg_reduce(parprim_plan *plan, void *value_out, void *index_out,
                                  const void *in, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_reduce_arrays data = {value_out, index_out, in, .count = count, .rows = 1};
    return pp_call_end(&call, check_and_run(&call, plan, PP_REDUCE_TO_INDEX, &data, stream));
}

static parprim_status check_and_run_rows(struct pp_call *call, parprim_plan *plan,
                                         enum pp_reduction reduction,
                                         const struct pp_reduce_arrays *data, void *stream)
{
    PP_TRY(pp_plan_check_kind(plan, &row_kinds[reduction]));
    const struct pp_reduce_plan *reduce = (const struct pp_reduce_plan *)plan;
    const bool to_index = reduction == PP_REDUCE_TO_INDEX;
    size_t span = 0;
    PP_TRY(pp_check_planned("length", data->count, reduce->max_length));
    PP_TRY(pp_check_planned("rows", data->rows, reduce->max_rows));
    PP_TRY(pp_check_pitch(data->count, data->rows, data->pitch, &span));
    PP_TRY(pp_plan_enter(call, plan, &row_kinds[reduction], data->count * data->rows, stream));
    const struct pp_array arrays[] = {
        {to_index ? "values_out" : "out", data->out, data->rows, pp_types[reduce->out].bytes,
         .written = true, .optional = to_index},
        {"indices_out", data->index_out, data->rows, pp_index_bytes(plan), .written = true,
         .optional = true},
        {"in", data->in, span, pp_types[reduce->in].bytes, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    return data->rows ? reduce->run(reduce, data, stream) : PARPRIM_OK;
}

parprim_status parprim_reduce_rows(parprim_plan *plan, void *out, const void *in, size_t length,
                                   size_t rows, size_t pitch, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_reduce_arrays data = {
        .out = out, .in = in, .count = length, .rows = rows, .pitch = pitch};
    return pp_call_end(&call, check_and_run_rows(&call, plan, PP_REDUCE_ARRAY, &data, stream));
}

parprim_status parprim_arg_reduce_rows(parprim_plan *plan, void *values_out, void *indices_out,
                                       const void *in, size_t length, size_t rows, size_t pitch,
                                       void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_reduce_arrays data = {values_out,      indices_out,  in,
                                          .count = length, .rows = rows, .pitch = pitch};
    return pp_call_end(&call, check_and_run_rows(&call, plan, PP_REDUCE_TO_INDEX, &data, stream));
}

parprim_status parprim_reduce_segments(parprim_plan *plan, void *out, const void *in,
                                       const void *offsets, size_t count, size_t segments,
                                       void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_reduce_arrays data = {out, NULL, in, offsets, count, segments, .rows = 1};
    return pp_call_end(&call, check_and_run(&call, plan, PP_REDUCE_SEGMENTS, &data, stream));
}

parprim_status parprim_plan_reduce_by_key(parprim_context *context, parprim_plan **plan,
                                          parprim_type key, parprim_type out_type,
                                          parprim_type in_type, parprim_op op, size_t max_count,
                                          unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        pp_plan_run_totals(&call, context, plan, key, out_type, in_type, op, max_count, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

parprim_status parprim_reduce_by_key(parprim_plan *plan, void *keys_out, void *out,
                                     uint64_t *count_out, const void *keys, const void *in,
                                     size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(
        &call, pp_run_totals(&call, plan, keys_out, out, count_out, keys, in, count, stream));
}
