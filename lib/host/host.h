/* What the CPU back end's primitives share. */
#ifndef PP_HOST_HOST_H
#define PP_HOST_HOST_H

#include "lib/host/pool.h"
#include "lib/host/tuning.h"
#include "lib/host/words.h"
#include "lib/plan.h"
#include "lib/types.h"

parprim_status pp_host_plan_scan(struct pp_scan_plan *plan);
parprim_status pp_host_plan_sort(struct pp_sort_plan *plan);
parprim_status pp_host_plan_table(parprim_table *table);

/* How many of the context's threads to use for `work`, if each needs `grain` of it to pay. */
size_t pp_host_threads(const parprim_context *context, size_t work, size_t grain);

/* `count`, capped by the plan's count source. */
static inline size_t pp_host_count(const parprim_plan *plan, size_t count)
{
    return plan->count_source && *plan->count_source < count ? (size_t)*plan->count_source : count;
}

/* Where part `part` begins when `count` items are cut into `parts` even ones. */
static inline size_t pp_part_begin(size_t count, size_t parts, size_t part)
{
    return count / parts * part + pp_min(part, count % parts);
}

#endif
