/* Element-wise calls: fill, reverse, sequence, convert, apply and difference. See plan.h for common
 * rules. All take a count source, and PARPRIM_EXTERNAL_WORKSPACE. Types have up to 64 bits.
 *
 * A pointer named host_X is to one item in host memory, of any alignment. It is read before the
 * call returns, so a graph keeps that value, and may be NULL if `count` is 0.
 *
 * Results have the same bits on GPU and CPU, NaN payloads aside. Integers wrap. Floats round to
 * nearest, ties to even, and keep subnormals. */
#ifndef PARPRIM_ELEMENTWISE_H
#define PARPRIM_ELEMENTWISE_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Sets every item to *host_value. Items have 1 to 2^30 bytes, and need no alignment. */
PARPRIM_API parprim_status parprim_plan_fill(parprim_context *context, parprim_plan **plan,
                                             size_t item_bytes, size_t max_count, unsigned flags);
PARPRIM_API parprim_status parprim_fill(parprim_plan *plan, void *out, const void *host_value,
                                        size_t count, void *stream);

/* out[i] = in[count - 1 - i], for items of any size and alignment, as in parprim_fill(). `out` may
 * equal `in`. */
PARPRIM_API parprim_status parprim_plan_reverse(parprim_context *context, parprim_plan **plan,
                                                size_t item_bytes, size_t max_count,
                                                unsigned flags);
PARPRIM_API parprim_status parprim_reverse(parprim_plan *plan, void *out, const void *in,
                                           size_t count, void *stream);

/* out[i] = first + i * step. For floats, out[0] is `first`; for the rest, the product and the sum
 * are each rounded to F64, and the sum is then rounded to the type. */
PARPRIM_API parprim_status parprim_plan_sequence(parprim_context *context, parprim_plan **plan,
                                                 parprim_type type, size_t max_count,
                                                 unsigned flags);
PARPRIM_API parprim_status parprim_sequence(parprim_plan *plan, void *out, const void *host_first,
                                            const void *host_step, size_t count, void *stream);

/* out[i] is in[i] in another type. `out` may equal `in` if the types have one width.
 * - Integer to integer wraps.
 * - Float to integer rounds toward zero and saturates at the ends of the range. NaN gives 0.
 * - Anything to float rounds the exact value once. Too great a value gives an infinity. */
PARPRIM_API parprim_status parprim_plan_convert(parprim_context *context, parprim_plan **plan,
                                                parprim_type out_type, parprim_type in_type,
                                                size_t max_count, unsigned flags);
PARPRIM_API parprim_status parprim_convert(parprim_plan *plan, void *out, const void *in,
                                           size_t count, void *stream);

/* out[i] = in[i] op value, or with the flag PARPRIM_SCALAR_FIRST, value op in[i]. `out` may equal
 * `in`. Floats take SUM, PRODUCT, MIN, MAX, SUBTRACT and DIVIDE. Integers take every operator:
 * - DIVIDE rounds toward zero, and REMAINDER is a - a / b * b. So the least value divided by -1 is
 *   itself, with remainder 0. a / 0 has all bits set, with remainder a.
 * - A shift's distance is read as unsigned. One of the type's width or more shifts all bits out.
 *   SHIFT_RIGHT of a signed type shifts in copies of the sign. */
PARPRIM_API parprim_status parprim_plan_apply(parprim_context *context, parprim_plan **plan,
                                              parprim_type type, parprim_op op, size_t max_count,
                                              unsigned flags);
PARPRIM_API parprim_status parprim_apply(parprim_plan *plan, void *out, const void *in,
                                         const void *host_value, size_t count, void *stream);

/* out[0] = in[0], and out[i] = in[i] - in[i - 1]. `out` may equal `in`. */
PARPRIM_API parprim_status parprim_plan_difference(parprim_context *context, parprim_plan **plan,
                                                   parprim_type type, size_t max_count,
                                                   unsigned flags);
PARPRIM_API parprim_status parprim_difference(parprim_plan *plan, void *out, const void *in,
                                              size_t count, void *stream);

#ifdef __cplusplus
}
#endif

#ifdef PARPRIM_CHECKS_WIDTHS
#define parprim_plan_fill(context, plan, bytes, ...)                                               \
    parprim_plan_fill(context, plan, parprim_width_in_bytes(bytes), __VA_ARGS__)
#define parprim_plan_reverse(context, plan, bytes, ...)                                            \
    parprim_plan_reverse(context, plan, parprim_width_in_bytes(bytes), __VA_ARGS__)
#endif

#endif
