/* The order of keys and a serial stable sort, in host memory, written from the header. */
#ifndef TESTS_SORT_REFERENCE_H
#define TESTS_SORT_REFERENCE_H

#include "tests/support/types.h"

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
