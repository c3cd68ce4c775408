/* A group-by plan, as the back ends see it. */
#ifndef PP_GROUP_GROUP_H
#define PP_GROUP_GROUP_H

#include "kernels/group/entries.h"
#include "lib/core/plan.h"

struct pp_group_plan {
    parprim_plan base;
    size_t max_groups; /* at most `max_count` */
    size_t key_columns, value_columns;
    parprim_type key_types[PARPRIM_GROUP_MAX_KEY_COLUMNS];
    size_t key_bytes;          /* of a row */
    struct pp_group_data data; /* with no arrays, and with the sizes as its last column */
    unsigned entry_words;
    bool has_float_sums;
    bool is_cramped, is_direct; /* for the tests: short inputs take the ways of long ones */

    /* Set by the back end. Too many groups are noted as PP_FAULT_GROUPS. With a `count` of 0 there
     * may be no workspace. */
    parprim_status (*run)(const struct pp_group_plan *plan, const struct pp_group_data *data,
                          size_t count, void *stream);
};

/* The slots of a table that so many groups fill by half at most. */
static inline size_t pp_group_slots(size_t groups)
{
    return (size_t)2 << pp_bit_length(pp_max(groups, 2) - 1);
}

#endif
