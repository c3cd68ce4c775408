/* The operators of scans, reductions and tables, for their serial references. */
#ifndef TESTS_OPERATORS_H
#define TESTS_OPERATORS_H

#include "tests/support/types.h"

#include <math.h>

uint64_t reference_identity(const struct type *type, parprim_op op);

/* A sum, or a product in which 0 times an infinity is 0. */
static inline double reference_float_op(parprim_op op, double a, double b)
{
    if (op == PARPRIM_SUM)
        return a + b;
    return (a == 0 && isinf(b)) || (isinf(a) && b == 0) ? copysign(0, a) * copysign(1, b) : a * b;
}

/* To F32 or F64. A double has more than twice a float's digits, so rounding its sum or product
 * gives exactly the float operation. */
static inline double reference_round(const struct type *type, double value)
{
    return type->bytes == 8 ? value : (float)value;
}

/* One step of an operator, rounded to the type. */
uint64_t reference_combine(const struct type *type, parprim_op op, uint64_t a, uint64_t b);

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

#endif
