/* What the tests of top-k share. */
#ifndef TESTS_SORT_TOP_K_H
#define TESTS_SORT_TOP_K_H

#include "tests/sort/pairs.h"

/* The places that an output has for each row. */
static inline size_t top_k_width(const struct pairs *pairs)
{
    return pairs->kind.flags & PARPRIM_KTH_ONLY ? lesser(pairs->shape.k, 1) : pairs->shape.k;
}

/* Sets the sources of one row's output, from the sort of its keys. Returns how many items it gives.
 */
size_t solve_top_k_row(struct pairs *pairs, size_t row, size_t first, size_t length);

/* Sorted, unsorted and the k-th alone, in turn. */
static inline struct kind in_mode(struct kind kind, size_t number)
{
    static const unsigned modes[] = {0, PARPRIM_UNSORTED, PARPRIM_KTH_ONLY};
    return with_flags(kind, modes[number % LENGTH(modes)]);
}

#endif
