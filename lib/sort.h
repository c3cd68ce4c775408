/* A sort plan, as the back ends see it. lib/sorter.h builds wider keys and values on it. */
#ifndef PP_SORT_H
#define PP_SORT_H

#include "lib/plan.h"
#include "lib/shape.h"

/* What a sort is planned for. */
struct pp_sort_spec {
    parprim_type key;
    unsigned begin_bit, end_bit; /* all of a float's */
    size_t value_bytes;
    enum pp_form form;
    size_t max_length; /* of a row or of the array */
    size_t max_runs;   /* rows or segments; 1 for a plain array */
};

/* Each output equals its input, with the same pitch, or is apart from it. Values have no alignment.
 * A pitch is in items, and at least the length. */
struct pp_sort_arrays {
    void *keys_out;
    void *values_out;
    const void *keys_in;
    const void *values_in; /* NULL with 4- or 8-byte values: each key's position in its row */
    size_t keys_out_pitch, values_out_pitch, keys_in_pitch, values_in_pitch;
};

/* Keys have up to 64 bits, and values a width that the back end carries. `max_count` covers all
 * rows. Its one flag is PARPRIM_DESCENDING. */
struct pp_sort_plan {
    parprim_plan base;
    struct pp_sort_spec spec;

    /* Set by the back end. */
    parprim_status (*run)(const struct pp_sort_plan *plan, const struct pp_sort_arrays *arrays,
                          const struct pp_shape *shape, void *stream);
};

#endif
