/* A plan for random words, as the back ends see it. */
#ifndef PP_RANDOM_RANDOM_H
#define PP_RANDOM_RANDOM_H

#include "lib/core/plan.h"

struct pp_random_plan {
    parprim_plan base;

    /* Set by the back end. `count` is never 0, and not yet capped by the count source. */
    parprim_status (*run)(const struct pp_random_plan *plan, uint32_t *out, uint32_t seed,
                          size_t count, void *stream);
};

#endif
