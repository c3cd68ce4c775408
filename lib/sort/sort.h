/* A sort plan, as the back ends see it. lib/sort/sorter.h builds wider keys and values on it. */
#ifndef PP_SORT_SORT_H
#define PP_SORT_SORT_H

#include "lib/core/plan.h"
#include "lib/sort/shape.h"

/* What a sort is planned for. */
struct pp_sort_spec {
    parprim_type key;
    unsigned begin_bit, end_bit; /* all of a float's */
    size_t value_bytes;
    enum pp_form form;
    size_t max_length; /* of a row or of the array */
    size_t max_runs;   /* rows or segments; 1 for a plain array */
};

/* A sort of one array by all the bits of `key`. */
static inline struct pp_sort_spec pp_whole_key_spec(parprim_type key, size_t value_bytes,
                                                    size_t max_count)
{
    const unsigned key_bits = 8 * pp_types[key].bytes;
    return (struct pp_sort_spec){key, 0, key_bits, value_bytes, PP_ARRAY, max_count, 1};
}

/* Of a key of up to 64 bits. */
static inline uint64_t pp_sorted_bits(const struct pp_sort_spec *spec)
{
    return UINT64_MAX >> (64 - spec->end_bit) >> spec->begin_bit << spec->begin_bit;
}

/* Each output equals its input, with the same pitch, or is apart from it. Values have no alignment.
 * A pitch is in items, and at least the length. */
struct pp_sort_arrays {
    void *keys_out;
    void *values_out;
    const void *keys_in;
    const void *values_in; /* NULL with 4- or 8-byte values: each key's position in its row */
    size_t keys_out_pitch, values_out_pitch, keys_in_pitch, values_in_pitch;
};

/* The arrays of a call whose rows all begin `pitch` items apart. */
static inline struct pp_sort_arrays pp_pitched_arrays(void *keys_out, void *values_out,
                                                      const void *keys_in, const void *values_in,
                                                      size_t pitch)
{
    return (struct pp_sort_arrays){keys_out, values_out, keys_in, values_in,
                                   pitch,    pitch,      pitch,   pitch};
}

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
