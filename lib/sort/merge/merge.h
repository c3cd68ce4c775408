/* A merge plan, as the back ends see it. */
#ifndef PP_SORT_MERGE_MERGE_H
#define PP_SORT_MERGE_MERGE_H

#include "lib/core/plan.h"

struct pp_merge_input {
    const void *keys;
    const void *values;
    size_t count; /* 0 for at most one of the two */
};

/* Values have any width and no alignment. The outputs overlap nothing. */
struct pp_merge_arrays {
    void *keys_out; /* may be NULL with PARPRIM_INDICES */
    void *values_out;
    struct pp_merge_input a, b;
};

/* Flags: PARPRIM_DESCENDING, PARPRIM_INDICES. */
struct pp_merge_plan {
    parprim_plan base;
    parprim_type key;
    size_t value_bytes;

    /* Set by the back end. */
    parprim_status (*run)(const struct pp_merge_plan *plan, const struct pp_merge_arrays *arrays,
                          void *stream);
};

#endif
