/* Plain serial versions of the primitives, written from the headers and the manual. They share no
 * code with the library, and work in host memory. */
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include "tests/support/types.h"

uint64_t reference_identity(const struct type *type, parprim_op op);

/* One step of an operator, rounded to the type. */
uint64_t reference_combine(const struct type *type, parprim_op op, uint64_t a, uint64_t b);

void reference_scan(const struct type *type, parprim_op op, unsigned flags, void *out,
                    const void *in, size_t count);

/* The part of reference_scan() for float sums and products: the order of doc/scan.md. `initial`
 * may be NULL. Returns the total. */
uint64_t reference_float_scan(const struct type *type, parprim_op op, unsigned flags, void *out,
                              const void *in, size_t count, const uint64_t *initial);

struct reduction {
    const struct type *out, *in;
    parprim_op op;
};

static inline struct reduction reduction_of(size_t type, size_t op)
{
    return (struct reduction){&types[type], &types[type], (parprim_op)op};
}

/* The type of an initial value. */
const struct type *reference_accumulator(const struct type *out);

/* Between integers, or between floats. */
uint64_t reference_convert(const struct type *to, const struct type *from, uint64_t bits);

struct segmented_scan {
    struct reduction how;
    unsigned flags;
    bool is_plain; /* floats take the order of parprim_scan() */
    size_t count;
    size_t begin, end;       /* of all segments together */
    const uint8_t *cuts;     /* count + 1; where two segments meet, even if one is empty */
    const uint64_t *initial; /* may be NULL */
};

/* Returns the total. */
uint64_t reference_segmented_scan(const struct segmented_scan *call, void *out, const void *in);

/* `initial` may be NULL. */
uint64_t reference_reduce(const struct reduction *how, const void *in, size_t count,
                          const uint64_t *initial);
uint64_t reference_reduce_segment(const struct reduction *how, const void *in, size_t begin,
                                  size_t end);

/* The index, or SIZE_MAX for no items. */
size_t reference_arg_reduce(const struct type *type, parprim_op op, const void *in, size_t count);

struct order {
    const struct type *key;
    bool descending;
    bool total;                  /* floats take the order of keys alone, not that by value */
    unsigned begin_bit, end_bit; /* both 0 for the whole key */
};

/* Negative, 0 or positive as key `a` comes before, ties with or comes after key `b`. */
int reference_compare(const struct order *order, const void *a, const void *b);

/* The indices of the `count` keys from `first` on, in the order of a stable sort. */
void reference_argsort(const struct order *order, size_t *indices, const void *keys, size_t first,
                       size_t count);

/* Sorts keys where they are. Those that tie keep their order, even if their bits differ. */
void reference_order_keys(const struct order *order, void *keys, size_t count);

/* The outputs are apart from the inputs. */
void reference_sort(const struct type *key, size_t value_bytes, unsigned flags, void *keys_out,
                    void *values_out, const void *keys_in, const void *values_in, size_t count);

#endif
