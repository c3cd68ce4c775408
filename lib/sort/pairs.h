/* Checks on keys and their values, for the entry points of the sort family. */
#ifndef PP_SORT_PAIRS_H
#define PP_SORT_PAIRS_H

#include "lib/core/plan.h"

enum { PP_KEYS_OUT, PP_VALUES_OUT, PP_KEYS_IN, PP_VALUES_IN, PP_PAIR_ARRAYS };

/* The arrays of a call, and the items that each side spans. */
struct pp_pairs {
    void *keys_out;
    void *values_out;
    const void *keys_in;
    const void *values_in;
    size_t out_count, in_count;
    bool may_be_in_place;
};

/* For a planner. With PARPRIM_INDICES the values must hold any position in `max_length` keys. */
parprim_status pp_check_pair_types(const parprim_plan *plan, parprim_type key, size_t value_bytes,
                                   size_t max_length);

parprim_status pp_check_bit_range(parprim_type key, unsigned begin_bit, unsigned end_bit);

/* Fills in the first PP_PAIR_ARRAYS of `arrays`. */
void pp_list_pair_arrays(struct pp_array *arrays, const parprim_plan *plan, parprim_type key,
                         size_t value_bytes, const struct pp_pairs *pairs);

#endif
