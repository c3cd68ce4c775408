/* A top-k plan, as the back ends see it. They select keys and positions. lib/sort/top_k/top_k.c
 * then sorts those, and gathers any values. */
#ifndef PP_SORT_TOP_K_TOP_K_H
#define PP_SORT_TOP_K_TOP_K_H

#include "kernels/sort/top_k/rows.h"
#include "lib/core/plan.h"

/* `max_count` covers all rows. Flags: PARPRIM_KTH_ONLY. */
struct pp_top_k_plan {
    parprim_plan base;
    parprim_type key;
    size_t position_bytes; /* 0 if no call wants positions */
    size_t max_k;          /* at most `max_length` */
    size_t max_length, max_rows;
    bool has_offsets; /* then `max_length` is that of the array */

    /* Set by the back end. */
    size_t sorted_k; /* up to this k, a call may ask it to sort */

    /* There are rows, and k is at most their length. If k is 0 there is no workspace. */
    parprim_status (*run)(struct pp_top_k_plan *plan, const struct pp_top_k_call *call,
                          void *stream);

    /* Copies to the call's outputs what each row gives, from rows of k. Only for a k above
     * `sorted_k`. */
    parprim_status (*copy_given)(const struct pp_top_k_plan *plan, const struct pp_top_k_call *call,
                                 struct pp_top_k_column keys, struct pp_top_k_column positions,
                                 void *stream);
};

#endif
