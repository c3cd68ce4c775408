/* Scans, compaction and reduction. Their steps own their workspaces, which saves a launch. */
#include "lib/cudpp/plan.h"

enum { WHOLE, BY_ROWS };
enum { SCAN_OPTIONS = CUDPP_OPTION_BACKWARD | CUDPP_OPTION_EXCLUSIVE };

static parprim_op op_of(const struct plan *plan)
{
    static const parprim_op ops[] = {[CUDPP_ADD] = PARPRIM_SUM,
                                     [CUDPP_MULTIPLY] = PARPRIM_PRODUCT,
                                     [CUDPP_MIN] = PARPRIM_MIN,
                                     [CUDPP_MAX] = PARPRIM_MAX};
    return ops[plan->config.op];
}

static unsigned flags_of(const struct plan *plan)
{
    return (plan->config.options & CUDPP_OPTION_BACKWARD ? PARPRIM_BACKWARD : 0) |
           (plan->config.options & CUDPP_OPTION_EXCLUSIVE ? PARPRIM_EXCLUSIVE : 0);
}

static CUDPPResult build_scan(struct plan *plan)
{
    const unsigned flags = flags_of(plan) | PARPRIM_FINITE_IDENTITY;
    CALL(parprim_plan_scan(plan->context, &plan->steps[WHOLE], plan->element.type, op_of(plan),
                           plan->max_count, flags));
    if (plan->max_rows > 1)
        CALL(parprim_plan_scan_rows(plan->context, &plan->steps[BY_ROWS], plan->element.type,
                                    op_of(plan), plan->max_count, plan->max_rows, flags));
    return CUDPP_SUCCESS;
}

const struct algorithm scan_algorithm = {build_scan,    ANY_TYPE,        SCAN_OPTIONS,
                                         ROWS_OF_ITEMS, .uses_op = true, .owns_workspaces = true};

CUDPPResult cudppMultiScan(CUDPPHandle plan, void *out, const void *in, size_t n, size_t rows)
{
    struct plan *scan = NULL;
    TRY(plan_find(&scan, plan, CUDPP_SCAN));
    if (n == 0 || rows == 0)
        return CUDPP_SUCCESS;
    TRY(plan_fit(scan, n, rows));
    if (rows == 1)
        return result_of(parprim_scan(scan->steps[WHOLE], out, in, n, LEGACY_STREAM));
    return result_of(parprim_scan_rows(scan->steps[BY_ROWS], out, in, n, rows,
                                       scan->pitch ? scan->pitch : n, LEGACY_STREAM));
}

CUDPPResult cudppScan(CUDPPHandle plan, void *out, const void *in, size_t n)
{
    return cudppMultiScan(plan, out, in, n, 1);
}

static CUDPPResult build_segmented_scan(struct plan *plan)
{
    return result_of(parprim_plan_scan_flagged(
        plan->context, &plan->steps[WHOLE], plan->element.type, op_of(plan), plan->max_count,
        flags_of(plan) | PARPRIM_FINITE_IDENTITY | PARPRIM_BOOL_32));
}

const struct algorithm segmented_scan_algorithm = {build_segmented_scan, ANY_TYPE, SCAN_OPTIONS,
                                                   .uses_op = true, .owns_workspaces = true};

CUDPPResult cudppSegmentedScan(CUDPPHandle plan, void *out, const void *in,
                               const unsigned int *flags, size_t n)
{
    struct plan *scan = NULL;
    TRY(plan_enter(&scan, plan, CUDPP_SEGMENTED_SCAN, n));
    return result_of(parprim_scan_flagged(scan->steps[WHOLE], out, in, flags, n, LEGACY_STREAM));
}

static CUDPPResult build_compact(struct plan *plan)
{
    return result_of(parprim_plan_select(plan->context, &plan->steps[WHOLE], plan->element.bytes,
                                         plan->max_count, flags_of(plan) | PARPRIM_BOOL_32));
}

const struct algorithm compact_algorithm = {build_compact, ANY_TYPE, CUDPP_OPTION_BACKWARD,
                                            .owns_workspaces = true};

CUDPPResult cudppCompact(CUDPPHandle plan, void *out, size_t *count, const void *in,
                         const unsigned int *keep, size_t n)
{
    _Static_assert(sizeof *count == sizeof(uint64_t), "parprim counts in 64 bits");
    struct plan *compact = NULL;
    TRY(plan_enter(&compact, plan, CUDPP_COMPACT, n));
    return result_of(parprim_select(compact->steps[WHOLE], out, count, in, keep, n, LEGACY_STREAM));
}

static CUDPPResult build_reduce(struct plan *plan)
{
    plan->scratch_bytes = plan->element.bytes;
    return result_of(parprim_plan_reduce(plan->context, &plan->steps[WHOLE], plan->element.type,
                                         plan->element.type, op_of(plan), plan->max_count,
                                         PARPRIM_FINITE_IDENTITY));
}

const struct algorithm reduce_algorithm = {build_reduce, ANY_TYPE, .uses_op = true,
                                           .owns_workspaces = true};

CUDPPResult cudppReduce(CUDPPHandle plan, void *out, const void *in, size_t n)
{
    struct plan *reduce = NULL;
    TRY(plan_enter(&reduce, plan, CUDPP_REDUCE, n));
    const size_t bytes = reduce->element.bytes;
    void *total = overlap(out, bytes, in, n * bytes) ? reduce->memory.data : out;
    CALL(parprim_reduce(reduce->steps[WHOLE], total, in, n, LEGACY_STREAM));
    return result_of(parprim_copy(reduce->context, out, total, bytes, LEGACY_STREAM));
}
