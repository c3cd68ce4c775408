/* What the CPU back end's primitives share. */
#ifndef PP_HOST_HOST_H
#define PP_HOST_HOST_H

#include "lib/core/plan.h"
#include "lib/core/types.h"
#include "lib/host/key_codes.h"
#include "lib/host/pool.h"
#include "lib/host/simd.h"
#include "lib/host/tuning.h"
#include "lib/host/words.h"

parprim_status pp_host_check_reach(const parprim_context *context, const char *name,
                                   const void *pointer);

/* Starts the workers of a plan for `threads`, and describes it. */
void pp_host_prepare(parprim_plan *plan, const char *strategy, size_t threads);

/* The same for a plan whose inner loops use `simd`. */
void pp_host_prepare_path(parprim_plan *plan, const char *strategy, size_t threads,
                          enum pp_simd simd);

enum pp_simd pp_host_simd(const parprim_context *context);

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

/* How many tasks to cut work into. */
static inline size_t pp_tasks_for(size_t threads)
{
    return threads > 1 ? threads * PP_TASKS_PER_THREAD : 1;
}

/* The first cache line that begins within `memory`. */
static inline char *pp_first_line(void *memory)
{
    return (char *)memory + -(uintptr_t)memory % PP_LINE_BYTES;
}

#endif
