/* A sort plan, as the back ends see it. */
#ifndef PP_SORT_H
#define PP_SORT_H

#include "lib/plan.h"

/* Each output equals its input or is apart from it. Values are aligned to 4 bytes only. */
struct pp_sort_arrays {
    void *keys_out;
    void *values_out;
    const void *keys_in;
    const void *values_in;
};

struct pp_sort_plan {
    parprim_plan base;
    parprim_type key;
    size_t value_bytes;

    /* Set by the back end. `count` is never 0, and not yet capped by the count source. */
    parprim_status (*run)(const struct pp_sort_plan *plan, const struct pp_sort_arrays *arrays,
                          size_t count, void *stream);
};

#endif
