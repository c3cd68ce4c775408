/* Serial references for the element-wise calls. They round with integer arithmetic alone. */
#ifndef TESTS_ELEMENTWISE_EXACT_H
#define TESTS_ELEMENTWISE_EXACT_H

#include "tests/support/types.h"

__extension__ typedef __int128 wide;

wide integer_value(const struct type *type, uint64_t bits);

/* Rounds once, to nearest even. */
uint64_t nearest_float(const struct type *type, double value);

uint64_t exact_convert(const struct type *to, const struct type *from, uint64_t bits);
uint64_t reference_apply(const struct type *type, parprim_op op, uint64_t a, uint64_t b);

/* Special, small, uniform, or with a long run of equal bits, which puts it near a tie. */
uint64_t awkward_item(const struct type *type, uint64_t *random);

#endif
