/* Scan: running sums, products, extremes and bitwise combinations, and linear recurrences. See
 * plan.h for common rules.
 *
 * Scans take any type up to 64 bits, the operators from PARPRIM_SUM to PARPRIM_XOR, and these flags
 * besides PARPRIM_EXTERNAL_WORKSPACE:
 * - PARPRIM_BACKWARD: out[i] combines the items from i upwards, not those up to i.
 * - PARPRIM_EXCLUSIVE: out[i] leaves in[i] out, so the first output is the initial value, or else
 *   the operator's identity: 0, 1, all bits set for AND, and for MIN and MAX the type's greatest
 *   and least value, which for floats are the infinities.
 * - PARPRIM_FINITE_IDENTITY: an output that combines no items is the greatest finite magnitude,
 *   such as FLT_MAX, where it would be an infinity. Nothing else changes, and infinite items stay
 *   infinite.
 *
 * `out` may equal `in`, unless the scan widens. It must not overlap any other array.
 *
 * Within a release, float results have the same bits on every run, GPU and CPU, NaN payloads aside,
 * whatever the alignment, pitch, `max_count` or number of threads. F16 and BF16 accumulate in F32
 * and round each output once; their MIN and MAX also round the initial value. Despite rounding:
 * - The running sum of non-negative items never decreases, and does not change at an item of zero.
 * - Exclusive output i is inclusive output i - 1, and the total is the last inclusive output.
 * - In a product, 0 times an infinity is 0. Only a NaN item or initial value makes it NaN. */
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

/* Plans parprim_scan() for sums whose type, `out_type`, is wider than that of the items. `op` must
 * be PARPRIM_SUM, and a call cannot work in place. With equal types, this is just
 * parprim_plan_scan(). The pairs of types are:
 * - an integer into any wider one of 32 or 64 bits, sign-extended if `in_type` is signed;
 * - F16 or BF16 into F32, and F32 into F64. */
PARPRIM_API parprim_status parprim_plan_scan_widening(parprim_context *context, parprim_plan **plan,
                                                      parprim_type out_type, parprim_type in_type,
                                                      parprim_op op, size_t max_count,
                                                      unsigned flags);

/* out[i] combines in[0..i]. */
PARPRIM_API parprim_status parprim_scan(parprim_plan *plan, void *out, const void *in, size_t count,
                                        void *stream);

/* Scans by flags, by key and by offsets treat each *segment* of the array as an array of its own.
 * The rounding of a float sum or product depends on where its segment lies, but not on which of the
 * three calls is used.
 *
 * An initial value (plan.h) is combined only into the first segment that is scanned, and the total
 * is that of the last one. So a segment can go on from one call to the next. If the first or last
 * segment is empty, nothing is carried across that end; doc/scan.md shows how to use this. */

/* Plans parprim_scan_flagged(), whose segments begin at set flags. Further flag:
 * PARPRIM_BOOL_32. */
PARPRIM_API parprim_status parprim_plan_scan_flagged(parprim_context *context, parprim_plan **plan,
                                                     parprim_type type, parprim_op op,
                                                     size_t max_count, unsigned flags);

/* Where heads[i] is not 0, i is the lowest index of a segment, also in a backward scan. Item 0
 * always begins a segment. If heads[0] is set, an empty segment comes before it, so a forward scan
 * ignores the initial value and a backward scan's total is the identity. `heads` holds uint8_t, or
 * uint32_t with PARPRIM_BOOL_32. */
PARPRIM_API parprim_status parprim_scan_flagged(parprim_plan *plan, void *out, const void *in,
                                                const void *heads, size_t count, void *stream);

/* Plans parprim_scan_by_key(). `key` may be any type, and `type` is that of `in` and `out`. */
PARPRIM_API parprim_status parprim_plan_scan_by_key(parprim_context *context, parprim_plan **plan,
                                                    parprim_type key, parprim_type type,
                                                    parprim_op op, size_t max_count,
                                                    unsigned flags);

/* The segments are the runs of neighbouring equal keys. -0 equals +0, and all NaNs are equal. */
PARPRIM_API parprim_status parprim_scan_by_key(parprim_plan *plan, void *out, const void *keys,
                                               const void *in, size_t count, void *stream);

/* Plans parprim_scan_segments() for up to `max_count` items in up to `max_segments` segments.
 * Offsets are uint32_t, or uint64_t with the further flag PARPRIM_INDEX_64, which a `max_count` of
 * 2^32 or more needs. */
PARPRIM_API parprim_status parprim_plan_scan_segments(parprim_context *context, parprim_plan **plan,
                                                      parprim_type type, parprim_op op,
                                                      size_t max_count, size_t max_segments,
                                                      unsigned flags);

/* Segment s has the items from offsets[s] up to but not including offsets[s + 1]. There are
 * `segments` + 1 offsets. They must not descend or exceed `count`, or it is a data fault. Segments
 * may be empty. Outputs that lie in no segment are untouched. */
PARPRIM_API parprim_status parprim_scan_segments(parprim_plan *plan, void *out, const void *in,
                                                 const void *offsets, size_t count, size_t segments,
                                                 void *stream);

/* Plans parprim_scan_rows() for up to `max_rows` rows of up to `max_length` items. */
PARPRIM_API parprim_status parprim_plan_scan_rows(parprim_context *context, parprim_plan **plan,
                                                  parprim_type type, parprim_op op,
                                                  size_t max_length, size_t max_rows,
                                                  unsigned flags);

/* Scans each row separately. In both arrays, row r is the `length` items from index r * `pitch` on.
 * Padding is neither read nor written, and the last row needs none. Each row gets the bits that
 * parprim_scan() gives it. */
PARPRIM_API parprim_status parprim_scan_rows(parprim_plan *plan, void *out, const void *in,
                                             size_t length, size_t rows, size_t pitch,
                                             void *stream);

/* Plans parprim_recurrence() for up to `max_rows` rows of up to `max_length` items of F16, BF16,
 * F32 or F64. Its only flags are PARPRIM_BACKWARD, PARPRIM_ONE_FACTOR and
 * PARPRIM_EXTERNAL_WORKSPACE, and it refuses parprim_plan_set_initial() and
 * parprim_plan_set_total_out(), as its calls have arguments for those. */
PARPRIM_API parprim_status parprim_plan_recurrence(parprim_context *context, parprim_plan **plan,
                                                   parprim_type type, size_t max_length,
                                                   size_t max_rows, unsigned flags);

/* In each row, out[i] = factors[i] * out[i - 1] + in[i], or with PARPRIM_BACKWARD out[i + 1] in
 * place of out[i - 1]. The three arrays have rows as in parprim_scan_rows(); a plain array is one
 * row, with `pitch` equal to `length`. `out` may equal `in` or `factors`. A count source limits
 * `length`.
 *
 * The running value is the row's state. States have the plan's type, but are F32 for F16 and BF16.
 * - `initial` has `rows` states to start from. If it is NULL, they are 0.
 * - `final_out` gets the `rows` states at the end, also for length 0. It may be NULL, or `initial`.
 * - With PARPRIM_ONE_FACTOR, `factors` points to one value of the states' type, for all items of
 *   all rows. It is in device-accessible memory.
 *
 * The bits are the same on GPU and CPU, though not a serial loop's. They depend on that row alone,
 * and never on items that come later in its direction. A state of 0 stays 0 while `in` is 0,
 * even past an infinite factor. A state that is infinite or NaN never becomes finite again, even
 * past a factor of 0.
 *
 * Factors are multiplied with each other before they meet the state. If such a product overflows,
 * outputs may not be finite where a serial loop's are. If it underflows, the state's share is lost,
 * though later factors might have raised it again. With factors from -1 to 1, neither matters. */
PARPRIM_API parprim_status parprim_recurrence(parprim_plan *plan, void *out, void *final_out,
                                              const void *in, const void *factors,
                                              const void *initial, size_t length, size_t rows,
                                              size_t pitch, void *stream);

#ifdef __cplusplus
}
#endif

#endif
