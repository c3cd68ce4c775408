/* A plan of select, select-if or unique, as the back ends see it. */
#ifndef PP_SELECT_SELECT_H
#define PP_SELECT_SELECT_H

#include "lib/core/plan.h"

enum pp_select_rule { PP_SELECT_FLAGGED, PP_SELECT_COMPARED, PP_SELECT_RUN_HEADS };

/* Which items are kept, by how they stand to a value in the sort's order by value. */
struct pp_comparison {
    uint64_t value[2]; /* its bits, the low word first */
    bool less, equal, greater;
    bool nan; /* takes the place of `greater` for a NaN item; the same for integers */
};

/* `count` may be 0. */
struct pp_selection {
    void *out;
    void *run_lengths_out; /* may be NULL */
    uint64_t *count_out;
    const void *in;
    const void *tested; /* the flags, or else `in` */
    size_t count;
    struct pp_comparison comparison; /* for flags: not 0 */
};

/* Flags: PARPRIM_INDICES, PARPRIM_INDEX_64, PARPRIM_KEEP_REJECTED, PARPRIM_BACKWARD. */
struct pp_select_plan {
    parprim_plan base;
    enum pp_select_rule rule;
    parprim_type tested_type;
    parprim_compare compare;
    size_t out_item_bytes;

    /* Set by the back end. */
    parprim_status (*run)(const struct pp_select_plan *plan, const struct pp_selection *selection,
                          void *stream);
};

#endif
