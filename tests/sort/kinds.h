/* The keys, values and flags that plans are made for. */
#ifndef TESTS_SORT_KINDS_H
#define TESTS_SORT_KINDS_H

#include "tests/support/types.h"

struct kind {
    parprim_type key;
    size_t value_bytes;
    unsigned flags;
    unsigned begin_bit, end_bit; /* both 0 for the whole key */
};

enum { COMMON_KINDS = 12, MATRIX_KINDS = KEY_TYPE_COUNT * 12 };

/* One for each route through the library, the most used first. Directions vary, and each further
 * COMMON_KINDS numbers reverse them. */
struct kind common_kind(size_t number);

/* Each key type with each width of values or indices. The first KEY_TYPE_COUNT have every type and
 * every width. Each of `flags` is set for some, and each further MATRIX_KINDS numbers invert them.
 */
struct kind matrix_kind(size_t number, unsigned flags);

static inline struct kind with_flags(struct kind kind, unsigned flags)
{
    kind.flags |= flags;
    return kind;
}

#endif
