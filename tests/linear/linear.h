/* What the tests of linear algebra share. */
#ifndef TESTS_LINEAR_H
#define TESTS_LINEAR_H

#include "tests/support/buffer.h"
#include "tests/support/random.h"

#include <math.h>

typedef void linear_case(const struct backend *backend);

linear_case test_csr_example, test_csr_row_lengths, test_csr_shapes, test_csr_checksums,
    test_csr_wrong_indices, test_csr_one_wrong_index, test_csr_refusals, test_csr_huge;
linear_case test_tridiagonal_example, test_tridiagonal_short, test_tridiagonal_long,
    test_tridiagonal_poisson, test_tridiagonal_checksums, test_tridiagonal_isolation,
    test_tridiagonal_small_pivots, test_tridiagonal_verdicts, test_tridiagonal_refusals,
    test_tridiagonal_huge;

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
