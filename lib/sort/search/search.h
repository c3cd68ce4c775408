/* A search plan, as the back ends see it. */
#ifndef PP_SORT_SEARCH_SEARCH_H
#define PP_SORT_SEARCH_SEARCH_H

#include "lib/core/plan.h"

/* `count` is never 0; `sorted_count` may be. */
struct pp_search_arrays {
    void *indices_out;
    const void *queries;
    const void *sorted;
    size_t count, sorted_count;
};

/* Flags: PARPRIM_DESCENDING, PARPRIM_UPPER_BOUND, PARPRIM_INDEX_64. It takes no workspace. */
struct pp_search_plan {
    parprim_plan base;
    parprim_type key;

    /* If `bucket_bits` is not 0, the plan finds where buckets begin. The keys are then unsigned and
     * ascend in that many bits from `bucket_shift`; query i is the number i, which may be
     * 2^bucket_bits; and the count source lowers `sorted_count` instead of `count`. */
    unsigned bucket_shift, bucket_bits;

    /* Set by the back end. */
    parprim_status (*run)(const struct pp_search_plan *plan, const struct pp_search_arrays *arrays,
                          void *stream);
};

/* It takes PARPRIM_INDEX_64 from `outer`. */
parprim_status pp_plan_inner_bucket_search(parprim_plan *outer, struct pp_search_plan **inner,
                                           parprim_type key, unsigned shift, unsigned bits);

#endif
