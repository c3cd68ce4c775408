/* The inner plan that does a multimap's work but for the sort, as the back ends see it. */
#ifndef PP_TABLE_MULTIMAP_PLAN_H
#define PP_TABLE_MULTIMAP_PLAN_H

#include "kernels/table/multimap/steps.h"
#include "lib/core/plan.h"

/* `max_count` is the table's capacity, which does not limit a batch of keys. */
struct pp_multimap_plan {
    parprim_plan base;
    unsigned key_bytes;

    /* Set by the back end. A step needs no workspace, and has at most `most_items`, which is not 0.
     */
    parprim_status (*run_step)(const struct pp_multimap_plan *plan,
                               struct pp_multimap_arguments *call, size_t most_items, void *stream);

    /* Writes the matches and any `count_out`. The pairs are sorted, and the count is not 0. */
    parprim_status (*join)(const struct pp_multimap_plan *plan,
                           const struct pp_multimap_arguments *call, void *stream);
};

#endif
