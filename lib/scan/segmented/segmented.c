/* Entry points of the segmented scans. */
#include "lib/scan/segmented/segmented.h"

#include "lib/scan/inner.h"
#include "lib/scan/scan.h"

enum call { WIDENING, FLAGGED, BY_KEY, SEGMENTS, ROWS, REDUCE_BY_KEY };
enum { PLAN_BYTES = sizeof(struct pp_segmented_scan_plan) };

static const struct {
    struct pp_plan_kind kind;
    enum pp_head_source source;
    const char *heads_name;
} calls[] = {
    [WIDENING] = {{"scan_widening", PLAN_BYTES, .flags = PP_SCAN_FLAGS}, .source = PP_NO_HEADS},
    [FLAGGED] = {{"scan_flagged", PLAN_BYTES, .flags = PP_SCAN_FLAGS | PARPRIM_BOOL_32},
                 PP_HEAD_FLAGS,
                 "heads"},
    [BY_KEY] = {{"scan_by_key", PLAN_BYTES, .flags = PP_SCAN_FLAGS}, PP_HEAD_KEYS, "keys"},
    [SEGMENTS] = {{"scan_segments", PLAN_BYTES, PP_SCAN_FLAGS | PARPRIM_INDEX_64,
                   .refuses_count_source = true, .notes_faults = true},
                  PP_HEAD_OFFSETS,
                  "offsets"},
    [ROWS] = {{"scan_rows", PLAN_BYTES, PP_SCAN_FLAGS, .refuses_count_source = true},
              .source = PP_HEAD_ROWS},
    [REDUCE_BY_KEY] = {{"reduce_by_key", PLAN_BYTES, .flags = PARPRIM_FINITE_IDENTITY},
                       PP_HEAD_KEYS,
                       "keys"},
};

struct request {
    enum call call;
    parprim_type out, in;
    parprim_op op;
    size_t max_count; /* of a row, if there are rows */
    unsigned flags;
    parprim_type head_type;
    size_t max_segments;
};

static parprim_status check_limits(parprim_plan *plan, const struct request *request)
{
    if (request->call == ROWS)
        return pp_limit_rows(plan, request->max_count, request->max_segments);
    if (request->call == SEGMENTS)
        PP_TRY(pp_check_index_width(plan, "max_count", request->max_count));
    return pp_check_count("max_segments", request->max_segments);
}

static parprim_status start_plan(struct pp_call *call, parprim_context *context,
                                 parprim_plan **plan, const struct request *request)
{
    const bool one_type = request->call != WIDENING && request->call != REDUCE_BY_KEY;
    PP_TRY(pp_plan_start(call, context, plan, &calls[request->call].kind,
                         request->call == ROWS ? 0 : request->max_count, request->flags));
    PP_TRY(pp_check_type("key", request->head_type));
    PP_TRY(pp_check_operands(one_type ? "type" : "out_type", request->out,
                             one_type ? "type" : "in_type", request->in, request->op));
    PP_TRY(check_limits(*plan, request));

    struct pp_segmented_scan_plan *scan = (struct pp_segmented_scan_plan *)*plan;
    scan->out = request->out;
    scan->in = request->in;
    scan->op = request->op;
    scan->source = calls[request->call].source;
    scan->head_type = request->head_type;
    scan->max_segments = request->max_segments;
    scan->max_length = request->max_count;
    if (request->call != ROWS && request->call != REDUCE_BY_KEY)
        scan->base.carry = pp_scan_carry(request->out);
    return context->backend->plan_segmented_scan(scan);
}

static parprim_status make_plan(const char *name, parprim_context *context, parprim_plan **plan,
                                const struct request *request)
{
    struct pp_call call = pp_call_begin(name);
    const parprim_status status = start_plan(&call, context, plan, request);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

parprim_status pp_plan_widening_scan(struct pp_call *call, parprim_context *context,
                                     parprim_plan **plan, parprim_type out, parprim_type in,
                                     parprim_op op, size_t max_count, unsigned flags)
{
    const struct request request = {WIDENING, out, in, op, max_count, .flags = flags};
    return start_plan(call, context, plan, &request);
}

parprim_status parprim_plan_scan_flagged(parprim_context *context, parprim_plan **plan,
                                         parprim_type type, parprim_op op, size_t max_count,
                                         unsigned flags)
{
    const parprim_type flag = flags & PARPRIM_BOOL_32 ? PARPRIM_U32 : PARPRIM_U8;
    const struct request request = {FLAGGED, type, type, op, max_count, flags, flag, 0};
    return make_plan(__func__, context, plan, &request);
}

parprim_status parprim_plan_scan_by_key(parprim_context *context, parprim_plan **plan,
                                        parprim_type key, parprim_type type, parprim_op op,
                                        size_t max_count, unsigned flags)
{
    const struct request request = {BY_KEY, type, type, op, max_count, flags, key, 0};
    return make_plan(__func__, context, plan, &request);
}

parprim_status parprim_plan_scan_segments(parprim_context *context, parprim_plan **plan,
                                          parprim_type type, parprim_op op, size_t max_count,
                                          size_t max_segments, unsigned flags)
{
    const parprim_type offset = flags & PARPRIM_INDEX_64 ? PARPRIM_U64 : PARPRIM_U32;
    const struct request request = {SEGMENTS,  type,  type,   op,
                                    max_count, flags, offset, max_segments};
    return make_plan(__func__, context, plan, &request);
}

parprim_status parprim_plan_scan_rows(parprim_context *context, parprim_plan **plan,
                                      parprim_type type, parprim_op op, size_t max_length,
                                      size_t max_rows, unsigned flags)
{
    const struct request request = {
        ROWS, type, type, op, max_length, flags, .max_segments = max_rows};
    return make_plan(__func__, context, plan, &request);
}

parprim_status pp_plan_run_totals(struct pp_call *call, parprim_context *context,
                                  parprim_plan **plan, parprim_type key, parprim_type out,
                                  parprim_type in, parprim_op op, size_t max_count, unsigned flags)
{
    const struct request request = {REDUCE_BY_KEY, out, in, op, max_count, flags, key, 0};
    return start_plan(call, context, plan, &request);
}

/* `out` and `in` have `span` items, and the flags, keys or offsets have `head_count`. */
static parprim_status check_and_run(const parprim_plan *plan, enum call which,
                                    struct pp_segmented_arrays data, size_t span, size_t head_count,
                                    void *stream)
{
    enum { IN = PP_CARRY_ARRAYS, ARRAYS = IN + 5 };
    const struct pp_segmented_scan_plan *scan = (const struct pp_segmented_scan_plan *)plan;
    const bool reduces = which == REDUCE_BY_KEY;
    const size_t out_count = reduces ? pp_min(span, 1) : span;
    data.heads.source = data.count || head_count ? scan->source : PP_NO_HEADS;
    data.heads.bytes = pp_types[scan->head_type].bytes;
    struct pp_array arrays[ARRAYS] = {
        [IN] = {"in", data.in, span, pp_types[scan->in].bytes, .written = false},
        {"out", data.out, out_count, pp_types[scan->out].bytes, .written = true,
         .alias = reduces || which == WIDENING ? NULL : &arrays[IN]},
        {calls[which].heads_name, data.heads.array, head_count, data.heads.bytes, .written = false},
        {"keys_out", data.keys_out, reduces ? out_count : 0, data.heads.bytes, .written = true},
        {"count_out", data.count_out, reduces, sizeof *data.count_out, .written = true},
    };
    pp_list_carry_arrays(arrays, &plan->carry);
    PP_TRY(pp_plan_check_arrays(plan, arrays, ARRAYS));
    return data.count || head_count || reduces || plan->carry.total_out
               ? scan->run(scan, &data, stream)
               : PARPRIM_OK;
}

bool pp_is_widening_scan(const parprim_plan *plan)
{
    return plan->kind == &calls[WIDENING].kind;
}

/* For the calls that have a flag or key for each item, or no heads. */
static parprim_status run_items(struct pp_call *call, parprim_plan *plan, enum call which,
                                struct pp_segmented_arrays data, void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &calls[which].kind, data.count, stream));
    return check_and_run(plan, which, data, data.count, which == WIDENING ? 0 : data.count, stream);
}

parprim_status pp_run_widening_scan(struct pp_call *call, parprim_plan *plan, void *out,
                                    const void *in, size_t count, void *stream)
{
    const struct pp_segmented_arrays data = {out, in, .count = count};
    return run_items(call, plan, WIDENING, data, stream);
}

parprim_status parprim_scan_flagged(parprim_plan *plan, void *out, const void *in,
                                    const void *heads, size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_segmented_arrays data = {out, in, count, .heads.array = heads};
    return pp_call_end(&call, run_items(&call, plan, FLAGGED, data, stream));
}

parprim_status parprim_scan_by_key(parprim_plan *plan, void *out, const void *keys, const void *in,
                                   size_t count, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_segmented_arrays data = {out, in, count, .heads.array = keys};
    return pp_call_end(&call, run_items(&call, plan, BY_KEY, data, stream));
}

parprim_status pp_run_totals(struct pp_call *call, parprim_plan *plan, void *keys_out, void *out,
                             uint64_t *count_out, const void *keys, const void *in, size_t count,
                             void *stream)
{
    const struct pp_segmented_arrays data = {out, in, count, {.array = keys}, keys_out, count_out};
    return run_items(call, plan, REDUCE_BY_KEY, data, stream);
}

static parprim_status run_segments(struct pp_call *call, parprim_plan *plan,
                                   struct pp_segmented_arrays data, void *stream)
{
    const size_t segments = data.heads.segments;
    PP_TRY(pp_plan_enter(call, plan, &calls[SEGMENTS].kind, data.count, stream));
    PP_TRY(pp_check_planned("segments", segments,
                            ((const struct pp_segmented_scan_plan *)plan)->max_segments));
    if (segments == 0)
        data.count = 0;
    return check_and_run(plan, SEGMENTS, data, data.count, segments ? segments + 1 : 0, stream);
}

parprim_status parprim_scan_segments(parprim_plan *plan, void *out, const void *in,
                                     const void *offsets, size_t count, size_t segments,
                                     void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_segmented_arrays data = {out, in, count,
                                             .heads = {.array = offsets, .segments = segments}};
    return pp_call_end(&call, run_segments(&call, plan, data, stream));
}

static parprim_status run_rows(struct pp_call *call, parprim_plan *plan, void *out, const void *in,
                               size_t length, size_t rows, size_t pitch, void *stream)
{
    PP_TRY(pp_plan_check_kind(plan, &calls[ROWS].kind));
    const struct pp_segmented_scan_plan *scan = (const struct pp_segmented_scan_plan *)plan;
    size_t span = 0;
    PP_TRY(pp_check_planned("length", length, scan->max_length));
    PP_TRY(pp_check_planned("rows", rows, scan->max_segments));
    PP_TRY(pp_check_pitch(length, rows, pitch, &span));
    PP_TRY(pp_plan_enter(call, plan, &calls[ROWS].kind, length * rows, stream));
    const struct pp_segmented_arrays data = {
        out, in, length * rows,
        .heads = {.length = length, .padding = rows > 1 ? pitch - length : 0}};
    return check_and_run(plan, ROWS, data, span, 0, stream);
}

parprim_status parprim_scan_rows(parprim_plan *plan, void *out, const void *in, size_t length,
                                 size_t rows, size_t pitch, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    return pp_call_end(&call, run_rows(&call, plan, out, in, length, rows, pitch, stream));
}
