/* A plan of expand, as the back ends see it. */
#ifndef PP_SELECT_EXPAND_EXPAND_H
#define PP_SELECT_EXPAND_EXPAND_H

#include "lib/core/plan.h"

/* `count` may be 0, and any output NULL. */
struct pp_expand_data {
    void *owners_out, *ranks_out;
    uint64_t *count_out;
    const void *in;          /* counts or offsets */
    const void *first_ranks; /* may be NULL, and is without `ranks_out` */
    size_t count;
    size_t out_capacity; /* 0 without owners and ranks */
};

/* Flags: PARPRIM_INDEX_64. */
struct pp_expand_plan {
    parprim_plan base;
    bool from_offsets;

    /* Set by the back end. */
    parprim_status (*run)(const struct pp_expand_plan *plan, const struct pp_expand_data *data,
                          void *stream);
};

#endif
