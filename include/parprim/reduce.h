/* Reductions of arrays, rows, segments and runs of equal keys, and arg-min and arg-max. See plan.h
 * for common rules. No output may overlap an input.
 *
 * Reducing no items gives the operator's identity: 0, 1, all bits set for AND, and for MIN and MAX
 * the type's greatest and least value, which for floats are the infinities. Every planner takes
 * PARPRIM_FINITE_IDENTITY, which makes those the greatest finite magnitudes, and changes nothing
 * else.
 *
 * Within a release, float results have the same bits on every run, GPU and CPU, NaN payloads aside,
 * whatever the alignment, `max_count` or number of threads. F16 and BF16 accumulate in F32 and
 * round each output once. In a product, 0 times an infinity is 0, so it is NaN only if an item
 * is. */
#ifndef PARPRIM_REDUCE_H
#define PARPRIM_REDUCE_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Plans reductions of up to `max_count` items of any type up to 64 bits. `op` is any from
 * PARPRIM_SUM to PARPRIM_XOR. `out_type` must equal `in_type`, except that a sum may widen, as in
 * parprim_plan_scan_widening(). Flags: PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_reduce(parprim_context *context, parprim_plan **plan,
                                               parprim_type out_type, parprim_type in_type,
                                               parprim_op op, size_t max_count, unsigned flags);

/* Writes one item, the combination of in[0..count-1], to device-accessible memory. */
PARPRIM_API parprim_status parprim_reduce(parprim_plan *plan, void *out, const void *in,
                                          size_t count, void *stream);

/* Plans parprim_arg_reduce(). `op` is PARPRIM_MIN or PARPRIM_MAX. The index is a uint32_t, or a
 * uint64_t with PARPRIM_INDEX_64, which a `max_count` of 2^32 or more needs.
 * Flags: PARPRIM_INDEX_64, PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_arg_reduce(parprim_context *context, parprim_plan **plan,
                                                   parprim_type type, parprim_op op,
                                                   size_t max_count, unsigned flags);

/* Writes the least or greatest item, bit for bit, and the lowest index that holds it. -0 is below
 * +0. If there are NaNs, the first of them wins both MIN and MAX. Count 0 gives the identity and an
 * index with all bits set. Either output may be NULL. */
PARPRIM_API parprim_status parprim_arg_reduce(parprim_plan *plan, void *value_out, void *index_out,
                                              const void *in, size_t count, void *stream);

/* Plans parprim_reduce_rows() for up to `max_rows` rows of up to `max_length` items, with the types
 * of parprim_plan_reduce(). Flags: PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_reduce_rows(parprim_context *context, parprim_plan **plan,
                                                    parprim_type out_type, parprim_type in_type,
                                                    parprim_op op, size_t max_length,
                                                    size_t max_rows, unsigned flags);

/* Row r has `length` items from in[r * `pitch`] on, and out[r] gets the bits that parprim_reduce()
 * gives for them, so length 0 gives the identity. `pitch` is at least `length`: a C matrix m[R][C]
 * has length C, rows R and pitch C. Padding is not read, and the last row needs none. A count
 * source limits `length`. */
PARPRIM_API parprim_status parprim_reduce_rows(parprim_plan *plan, void *out, const void *in,
                                               size_t length, size_t rows, size_t pitch,
                                               void *stream);

/* Plans parprim_arg_reduce_rows(). `op` is PARPRIM_MIN or PARPRIM_MAX. Indices are uint32_t, or
 * uint64_t with PARPRIM_INDEX_64, which a `max_length` of 2^32 or more needs.
 * Flags: PARPRIM_INDEX_64, PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_arg_reduce_rows(parprim_context *context,
                                                        parprim_plan **plan, parprim_type type,
                                                        parprim_op op, size_t max_length,
                                                        size_t max_rows, unsigned flags);

/* values_out[r] and indices_out[r] get what parprim_arg_reduce() gives for row r, so an index
 * counts from its row's start. Rows are as in parprim_reduce_rows(). Either output may be NULL. */
PARPRIM_API parprim_status parprim_arg_reduce_rows(parprim_plan *plan, void *values_out,
                                                   void *indices_out, const void *in, size_t length,
                                                   size_t rows, size_t pitch, void *stream);

/* Plans parprim_reduce_segments() for up to `max_count` items in up to `max_segments` segments,
 * with the types of parprim_plan_reduce(). Offsets are uint32_t, or uint64_t with PARPRIM_INDEX_64,
 * which a `max_count` of 2^32 or more needs.
 * Flags: PARPRIM_INDEX_64, PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_reduce_segments(parprim_context *context,
                                                        parprim_plan **plan, parprim_type out_type,
                                                        parprim_type in_type, parprim_op op,
                                                        size_t max_count, size_t max_segments,
                                                        unsigned flags);

/* out[s] combines the items from offsets[s] up to but not including offsets[s + 1]. The `segments`
 * + 1 offsets must not descend or exceed `count`, or it is a data fault. Segments may be empty, and
 * need not cover the array. The bits of a float sum or product depend on where its segment lies, so
 * they can differ from those of parprim_reduce() on the same items. */
PARPRIM_API parprim_status parprim_reduce_segments(parprim_plan *plan, void *out, const void *in,
                                                   const void *offsets, size_t count,
                                                   size_t segments, void *stream);

/* Plans parprim_reduce_by_key(). `key` may be any type. The other types and `op` are as in
 * parprim_plan_reduce().
 * Flags: PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_reduce_by_key(parprim_context *context, parprim_plan **plan,
                                                      parprim_type key, parprim_type out_type,
                                                      parprim_type in_type, parprim_op op,
                                                      size_t max_count, unsigned flags);

/* For each run of neighbouring equal keys, writes its first key to `keys_out`, as parprim_unique()
 * does, and the combination of its items to `out`. That has the same bits as
 * parprim_scan_by_key()'s last output for the run. `count_out` gets the number of runs. No output
 * may be NULL. The two arrays need room only for the runs, so only their first items are checked
 * for overlap. */
PARPRIM_API parprim_status parprim_reduce_by_key(parprim_plan *plan, void *keys_out, void *out,
                                                 uint64_t *count_out, const void *keys,
                                                 const void *in, size_t count, void *stream);

#ifdef __cplusplus
}
#endif

#endif
