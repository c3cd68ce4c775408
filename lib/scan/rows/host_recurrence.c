/* Plans recurrences on the CPU. */
#include "lib/scan/rows/host.h"

enum { ITEM_COST = 16 }; /* the work of an item, in bytes of streaming */

static size_t threads_for(const parprim_plan *plan, struct pp_rows shape)
{
    return pp_host_threads(plan->context, shape.length * shape.rows * ITEM_COST, PP_THREAD_BYTES);
}

static parprim_status run(const struct pp_recurrence_plan *plan,
                          const struct pp_recurrence_arrays *arrays, void *stream)
{
    (void)stream;
    struct pp_recurrence_arrays capped = *arrays;
    capped.shape.length = pp_host_count(&plan->base, arrays->shape.length);
    if (plan->type == PARPRIM_F64)
        pp_host_recurrence_64(plan, &capped, threads_for(&plan->base, capped.shape));
    else
        pp_host_recurrence_32(plan, &capped, threads_for(&plan->base, capped.shape));
    return PARPRIM_OK;
}

parprim_status pp_host_plan_recurrence(struct pp_recurrence_plan *plan)
{
    plan->run = run;
    pp_host_prepare(&plan->base, "recurrence in one pass of cache-sized chunks",
                    threads_for(&plan->base, plan->most));
    return PARPRIM_OK;
}
