/* What the tests of linear algebra share. */
#ifndef TESTS_LINEAR_H
#define TESTS_LINEAR_H

#include "tests/support/rig.h"

#include <math.h>

/* In [-1, 1), with all bits in use. */
static inline double random_signed(uint64_t *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-52 - 1;
}

static inline long double float_at(const struct type *type, const void *items, size_t index)
{
    return float_value(type, get_item(items, type->bytes, index));
}

static inline long double epsilon_of(const struct type *type)
{
    return 1.0L / (long double)((uint64_t)1 << type->fraction);
}

#endif
