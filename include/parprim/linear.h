/* Linear algebra: a sparse matrix times a vector, and tridiagonal systems. See plan.h for common
 * rules. These plans take no count source.
 *
 * Within a release, float results have the same bits on every run, GPU and CPU, NaN payloads aside,
 * whatever the alignment, the plan's limits or the number of threads. */
#ifndef PARPRIM_LINEAR_H
#define PARPRIM_LINEAR_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Plans products with matrices of up to `max_count` entries and `max_rows` rows. The plan keeps
 * nothing of a matrix, so each call may bring another. `type` has 32 or 64 bits; integers wrap.
 * Offsets and columns are uint32_t, or with PARPRIM_INDEX_64 both are uint64_t, as a `max_count` of
 * 2^32 or more needs. Flags: PARPRIM_ACCUMULATE, PARPRIM_INDEX_64, PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_csr_multiply(parprim_context *context, parprim_plan **plan,
                                                     parprim_type type, size_t max_count,
                                                     size_t max_rows, unsigned flags);

/* y[r] becomes the sum of entries[i] * x[columns[i]] for i from offsets[r] up to offsets[r + 1], or
 * with PARPRIM_ACCUMULATE has that sum added. An empty row's sum is 0.
 *
 * `entries` and `columns` have `count` items, and `x` has `x_count`. The `rows` + 1 offsets must
 * not descend or exceed `count`, or it is a data fault. They need not cover all entries. Columns
 * count from 0, and may come in any order and repeat. A column that is not below `x_count` is a
 * data fault too, unless its entry lies in no row. `y` may overlap no other array. */
PARPRIM_API parprim_status parprim_csr_multiply(parprim_plan *plan, void *y, const void *entries,
                                                const void *offsets, const void *columns,
                                                const void *x, size_t count, size_t rows,
                                                size_t x_count, void *stream);

/* Plans for up to `max_systems` systems of up to `max_length` equations each. `type` is F32 or F64.
 * Flags: PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_tridiagonal(parprim_context *context, parprim_plan **plan,
                                                    parprim_type type, size_t max_length,
                                                    size_t max_systems, unsigned flags);

/* Solves below[i] * x[i-1] + diagonal[i] * x[i] + above[i] * x[i+1] = right[i]. Each array holds
 * `systems` times `length` items, one system after another. A system's first `below` and last
 * `above` are ignored. `x` may be `right`; otherwise it overlaps no input, and they stay unchanged.
 *
 * There is no pivoting, which suits matrices that are diagonally dominant, or symmetric and
 * positive definite, however their rows and unknowns are scaled. Those are solved unless they are
 * singular to working precision. For other systems, the solver checks that elimination lets neither
 * the matrix's elements nor the residuals grow too much: by at most 2^10 (F32) or 2^16 (F64),
 * relative to the norms of their rows. The backward error of a system that passes is of the order
 * of 1e-4 or 1e-11 at worst. doc/linear.md has the criterion, and its limits for ill-conditioned
 * matrices.
 *
 * A system that fails the check is a data fault, as is one whose x would hold an infinity or NaN,
 * even if the input did. The message gives the number of one such system, counting from 0. Only the
 * failed systems' parts of `x` are unspecified: a system's result, and whether it fails, depend on
 * no other system, and are the same on every device. */
PARPRIM_API parprim_status parprim_tridiagonal(parprim_plan *plan, void *x, const void *below,
                                               const void *diagonal, const void *above,
                                               const void *right, size_t length, size_t systems,
                                               void *stream);

#ifdef __cplusplus
}
#endif

#endif
