/* Scan: running sums, products, extremes and bitwise combinations, and linear recurrences. See
 * plan.h for common rules.
 *
 * All scans take any type up to 64 bits, and these flags besides PARPRIM_EXTERNAL_WORKSPACE:
 * - PARPRIM_BACKWARD: out[i] combines the items from i upwards, not those up to i.
 * - PARPRIM_EXCLUSIVE: out[i] leaves in[i] out, so the first output is the initial value, or else
 *   the operator's identity: 0, 1, all bits set for AND, and for MIN and MAX the type's greatest
 *   and least value, which for floats are the infinities.
 * - PARPRIM_FINITE_IDENTITY: where no items would give an infinity, they give the greatest finite
 *   magnitude. Nothing else changes, and infinite items stay infinite.
 * `out` may equal `in` if both have one type.
 *
 * Within a release, float results have the same bits on every run, GPU and CPU, NaN payloads aside,
 * whatever the alignment, pitch, `max_count` or number of threads. F16 and BF16 accumulate in F32
 * and round each output once; their MIN and MAX also round the initial value. Despite rounding:
 * - A sum of non-negative items never steps down, and a zero item repeats the output before it.
 * - Exclusive output i is inclusive output i - 1, and the total is the last inclusive output.
 * - In a product, 0 times an infinity is 0. So a product is NaN only if an item is. */
#ifndef PARPRIM_SCAN_H
#define PARPRIM_SCAN_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Plans parprim_scan() for up to `max_count` items. */
PARPRIM_API parprim_status parprim_plan_scan(parprim_context *context, parprim_plan **plan,
                                             parprim_type type, parprim_op op, size_t max_count,
                                             unsigned flags);

/* Plans calls of parprim_scan() whose sums widen: integers into a wider type of 32 or 64 bits,
 * extended as the sign of `in_type` says, F16 or BF16 into F32, and F32 into F64. With equal types
 * this is parprim_plan_scan(). */
PARPRIM_API parprim_status parprim_plan_scan_widening(parprim_context *context, parprim_plan **plan,
                                                      parprim_type out_type, parprim_type in_type,
                                                      parprim_op op, size_t max_count,
                                                      unsigned flags);

/* out[i] combines in[0..i]. */
PARPRIM_API parprim_status parprim_scan(parprim_plan *plan, void *out, const void *in, size_t count,
                                        void *stream);

/* The next three scan each segment by itself. The bits of a float sum or product depend on where
 * its segment lies, but not on how the segments are given.
 *
 * An initial value joins the first segment in scan order, and the total is that of the last. Empty
 * segments count: one at either end stops the carry there. So the pieces of a long input may be cut
 * within segments or, unless keys mark them, between them. */

/* Further flag: PARPRIM_BOOL_32. */
PARPRIM_API parprim_status parprim_plan_scan_flagged(parprim_context *context, parprim_plan **plan,
                                                     parprim_type type, parprim_op op,
                                                     size_t max_count, unsigned flags);

/* Where heads[i] is not 0, i is the lowest index of a segment, in both directions. heads[0] matters
 * only to a carry: if set, it ends an empty segment. `heads` holds uint8_t, or uint32_t with
 * PARPRIM_BOOL_32. */
PARPRIM_API parprim_status parprim_scan_flagged(parprim_plan *plan, void *out, const void *in,
                                                const void *heads, size_t count, void *stream);

/* Keys may have any type. */
PARPRIM_API parprim_status parprim_plan_scan_by_key(parprim_context *context, parprim_plan **plan,
                                                    parprim_type key, parprim_type type,
                                                    parprim_op op, size_t max_count,
                                                    unsigned flags);

/* The segments are the runs of equal keys. -0 equals +0, and all NaNs are equal. */
PARPRIM_API parprim_status parprim_scan_by_key(parprim_plan *plan, void *out, const void *keys,
                                               const void *in, size_t count, void *stream);

/* Further flag: PARPRIM_INDEX_64, which a `max_count` of 2^32 or more needs. */
PARPRIM_API parprim_status parprim_plan_scan_segments(parprim_context *context, parprim_plan **plan,
                                                      parprim_type type, parprim_op op,
                                                      size_t max_count, size_t max_segments,
                                                      unsigned flags);

/* Segment s has the items from offsets[s] up to offsets[s + 1]. The `segments` + 1 offsets ascend
 * and are at most `count`; any others are a data fault. Segments may be
 * empty. Outputs outside all of them are untouched. */
PARPRIM_API parprim_status parprim_scan_segments(parprim_plan *plan, void *out, const void *in,
                                                 const void *offsets, size_t count, size_t segments,
                                                 void *stream);

/* Plans parprim_scan_rows() for up to `max_rows` rows of up to `max_length` items. */
PARPRIM_API parprim_status parprim_plan_scan_rows(parprim_context *context, parprim_plan **plan,
                                                  parprim_type type, parprim_op op,
                                                  size_t max_length, size_t max_rows,
                                                  unsigned flags);

/* Row r has `length` items from r * `pitch` on, in both arrays. Padding is neither read nor
 * written, and the last row needs none. Each row gets the bits that parprim_scan() gives it. */
PARPRIM_API parprim_status parprim_scan_rows(parprim_plan *plan, void *out, const void *in,
                                             size_t length, size_t rows, size_t pitch,
                                             void *stream);

/* Plans parprim_recurrence() for up to `max_rows` rows of up to `max_length` items of F16, BF16,
 * F32 or F64. Its only flags are PARPRIM_BACKWARD, PARPRIM_ONE_FACTOR and
 * PARPRIM_EXTERNAL_WORKSPACE, and it refuses the setters of an initial value and a total. */
PARPRIM_API parprim_status parprim_plan_recurrence(parprim_context *context, parprim_plan **plan,
                                                   parprim_type type, size_t max_length,
                                                   size_t max_rows, unsigned flags);

/* In each row, out[i] = factors[i] * out[i - 1] + in[i], or with PARPRIM_BACKWARD out[i + 1] in
 * place of out[i - 1]. The three arrays have rows as in parprim_scan_rows(); one array is one row,
 * with `pitch` equal to `length`. `out` may equal `in` or `factors`. A count source lowers
 * `length`.
 *
 * The running value is the row's state. States have the plan's type, but are F32 for F16 and BF16.
 * - `initial` has `rows` states to start from. If it is NULL, they are 0.
 * - `final_out` gets the `rows` states at the end, also for length 0. It may be NULL, or `initial`.
 * - With PARPRIM_ONE_FACTOR, `factors` points to one value of the states' type, for all items of
 *   all rows. Unlike parprim_apply()'s value, it is in memory that the device reaches.
 *
 * The bits are the same on GPU and CPU, though not a serial loop's. They depend on that row alone,
 * and never on items that come later in its direction. 0 times an infinity is 0, so a state of 0
 * stays 0 while `in` is 0. A NaN lasts to its row's end, even past a factor of 0.
 *
 * Factors are multiplied with each other before they meet the state. If such a product overflows,
 * outputs may not be finite where a serial loop's are. Factors from -1 to 1 rule that out. */
PARPRIM_API parprim_status parprim_recurrence(parprim_plan *plan, void *out, void *final_out,
                                              const void *in, const void *factors,
                                              const void *initial, size_t length, size_t rows,
                                              size_t pitch, void *stream);

#ifdef __cplusplus
}
#endif

#endif
