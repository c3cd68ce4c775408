/* The initial value and the total, by which calls chain. */
#ifndef PP_CORE_CARRY_H
#define PP_CORE_CARRY_H

#include "lib/core/check.h"

struct pp_carry {
    size_t initial_bytes, total_bytes; /* set by a planner; 0 refuses the setter */
    const void *initial;
    void *total_out;
};

enum { PP_INITIAL, PP_TOTAL_OUT, PP_CARRY_ARRAYS };

/* Fills in the first PP_CARRY_ARRAYS of `arrays`. */
void pp_list_carry_arrays(struct pp_array *arrays, const struct pp_carry *carry);

#endif
