/* A plan that runs the steps of kernels/table/hash/steps.h, as the back ends see it. */
#ifndef PP_TABLE_HASH_HASH_H
#define PP_TABLE_HASH_HASH_H

#include "kernels/table/hash/steps.h"
#include "lib/core/plan.h"

/* It takes no workspace. */
struct pp_hash_plan {
    parprim_plan base;
    parprim_type key;

    /* Set by the back end. The step has at most `most_items`, which is not 0. */
    parprim_status (*run)(const struct pp_hash_plan *plan, struct pp_hash_arguments *call,
                          size_t most_items, void *stream);
};

/* Keys are 32- or 64-bit integers. */
parprim_status pp_check_hashed_type(parprim_type key);

parprim_status pp_plan_inner_hash(parprim_plan *outer, struct pp_hash_plan **inner);

#endif
