/* Scan: running sums, products, extremes and bitwise combinations. See plan.h for common rules. */
#ifndef PARPRIM_SCAN_H
#define PARPRIM_SCAN_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Plans scans of up to `max_count` items of any type up to 64 bits.
 * Flags: PARPRIM_EXCLUSIVE, PARPRIM_BACKWARD, PARPRIM_EXTERNAL_WORKSPACE. */
PARPRIM_API parprim_status parprim_plan_scan(parprim_context *context, parprim_plan **plan,
                                             parprim_type type, parprim_op op, size_t max_count,
                                             unsigned flags);

/* out[i] combines in[0..i], or in[i..count-1] for a backward plan. An exclusive plan leaves in[i]
 * out, and starts with the operator's identity: 0, 1, all bits set for AND, and for MIN and MAX the
 * type's greatest and least value, which for floats are the infinities. `out` may equal `in`.
 *
 * Within a release, float results have the same bits on every run, GPU and CPU, NaN payloads aside,
 * whatever the alignment, `max_count` or number of threads. F16 and BF16 accumulate in F32 and
 * round each output once. */
PARPRIM_API parprim_status parprim_scan(parprim_plan *plan, void *out, const void *in, size_t count,
                                        void *stream);

#ifdef __cplusplus
}
#endif

#endif
