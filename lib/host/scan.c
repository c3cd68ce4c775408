/* Scan on the CPU. A thread totals a chunk, which brings it into its cache, waits for its turn to
 * take the carry and hand on the next, and scans the chunk from the cache. So memory is read once,
 * and no workspace is needed. */
#include "lib/host/scan.h"

#include "lib/scan.h"

static size_t threads_for(const struct pp_scan_plan *plan, size_t count)
{
    return pp_host_threads(plan->base.context, count * pp_types[plan->type].bytes, PP_THREAD_BYTES);
}

static parprim_status run(const struct pp_scan_plan *plan, void *out, const void *in, size_t count,
                          void *stream)
{
    (void)stream;
    count = pp_host_count(&plan->base, count);
    const struct pp_host_scan scan = {
        .out = out,
        .in = in,
        .count = count,
        .threads = threads_for(plan, count),
        .type = plan->type,
        .op = plan->op,
        .exclusive = plan->base.flags & PARPRIM_EXCLUSIVE,
        .backward = plan->base.flags & PARPRIM_BACKWARD,
    };
    if (pp_types[scan.type].is_float && (scan.op == PARPRIM_SUM || scan.op == PARPRIM_PRODUCT))
        pp_host_scan_rounded(&scan);
    else
        pp_host_scan_exact(&scan);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_scan(struct pp_scan_plan *plan)
{
    plan->run = run;
    pp_host_prepare(&plan->base, "scan in one pass of cache-sized chunks",
                    threads_for(plan, plan->base.max_count));
    return PARPRIM_OK;
}
