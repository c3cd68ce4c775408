/* A top-k plan, as the back ends see it. They give positions, by which lib/sort/top_k/top_k.c
 * gathers. */
#ifndef PP_SORT_TOP_K_TOP_K_H
#define PP_SORT_TOP_K_TOP_K_H

#include "lib/core/plan.h"

/* No number is 0, and k <= length <= pitch. */
struct pp_top_k_arrays {
    void *positions_out; /* k for each row, in the order of their keys, counted from its start */
    const void *keys;
    size_t k, length, rows, pitch;
};

/* Keys have up to 64 bits. `max_count` covers all rows. Its one flag is PARPRIM_DESCENDING. */
struct pp_top_k_plan {
    parprim_plan base;
    parprim_type key;
    bool keys_alone;    /* floats then take the total order, not that by value */
    size_t index_bytes; /* of a position: 4 or 8 */
    size_t max_k, max_length, max_rows;

    /* Set by the back end. */
    parprim_status (*run)(const struct pp_top_k_plan *plan, const struct pp_top_k_arrays *arrays,
                          void *stream);
};

#endif
