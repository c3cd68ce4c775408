/* What apply, convert and formulas do to one item. Both back ends compile this C, so they agree on
 * every case that C or the hardware leaves open. Bits of a result above its width mean nothing. */
#ifndef PP_ITEMS_ARITHMETIC_H
#define PP_ITEMS_ARITHMETIC_H

#include "lib/items/operators.h"

PP_GENERIC uint64_t pp_negate_if(bool negative, uint64_t word)
{
    return negative ? 0 - word : word;
}

/* An integer's absolute value. */
PP_GENERIC uint64_t pp_magnitude(struct pp_number type, uint64_t item)
{
    return pp_wrap(type, pp_negate_if(item & pp_sign_of(type), item));
}

PP_GENERIC uint64_t pp_quotient(struct pp_number type, uint64_t a, uint64_t b)
{
    const uint64_t dividend = pp_magnitude(type, a), divisor = pp_magnitude(type, b);
    if (divisor == 0)
        return UINT64_MAX;
    return pp_negate_if((a ^ b) & pp_sign_of(type), type.bytes <= 4
                                                        ? (uint32_t)dividend / (uint32_t)divisor
                                                        : dividend / divisor);
}

PP_GENERIC uint64_t pp_apply_to_integers(struct pp_number type, parprim_op op, uint64_t a,
                                         uint64_t b)
{
    const uint64_t sign = pp_sign_of(type);
    const uint64_t sign_copies = a & sign ? pp_wrap(type, UINT64_MAX) : 0;
    const uint64_t width = (uint64_t)8 * type.bytes;
    const struct pp_monoid monoid = {pp_operator_of(op), sizeof(uint64_t), false};
    switch (op) {
    case PARPRIM_MIN:
        return (a ^ sign) < (b ^ sign) ? a : b;
    case PARPRIM_MAX:
        return (a ^ sign) < (b ^ sign) ? b : a;
    case PARPRIM_SUBTRACT:
        return a - b;
    case PARPRIM_DIVIDE:
        return pp_quotient(type, a, b);
    case PARPRIM_REMAINDER:
        return a - pp_quotient(type, a, b) * b;
    case PARPRIM_SHIFT_LEFT:
        return b < width ? a << b : 0;
    case PARPRIM_SHIFT_RIGHT:
        return (b < width ? (a ^ sign_copies) >> b : 0) ^ sign_copies;
    default:
        return pp_combine(monoid, a, b);
    }
}

/* For a single comparison this is cheaper than two key codes. Floats order as their bits do, and
 * the other way round if either is negative. */
PP_GENERIC uint64_t pp_float_extreme(struct pp_number type, bool greatest, uint64_t a, uint64_t b)
{
    const bool a_is_less = (a | b) & pp_top_bit(type) ? a > b : a < b;
    return pp_is_nan(type, a) || (!pp_is_nan(type, b) && a_is_less != greatest) ? a : b;
}

#define PP_FLOAT_OPERATION(op, a, b)                                                               \
    ((op) == PARPRIM_SUM        ? (a) + (b)                                                        \
     : (op) == PARPRIM_PRODUCT  ? (a) * (b)                                                        \
     : (op) == PARPRIM_SUBTRACT ? (a) - (b)                                                        \
                                : (a) / (b))

/* 16-bit floats are computed in F32, which has over twice their digits, so that rounding twice
 * gives the same result as rounding once. */
PP_GENERIC uint64_t pp_apply(struct pp_number type, parprim_op op, uint64_t a, uint64_t b)
{
    if (type.format == PP_WHOLE)
        return pp_apply_to_integers(type, op, a, b);
    if (op == PARPRIM_MIN || op == PARPRIM_MAX)
        return pp_float_extreme(type, op == PARPRIM_MAX, a, b);
    if (type.bytes == 8)
        return pp_bits_of_double(PP_FLOAT_OPERATION(op, pp_double_of(a), pp_double_of(b)));
    const float x = pp_single_value(type, a), y = pp_single_value(type, b);
    return pp_round_single(type, PP_FLOAT_OPERATION(op, x, y));
}

/* The whole part of a float that is not negative, or at least the greatest number of `to`. */
PP_GENERIC uint64_t pp_whole_part(struct pp_number to, struct pp_number from, uint64_t item)
{
    if (from.bytes == 8)
        return pp_double_of(item) < 0x1p64 ? (uint64_t)pp_double_of(item) : UINT64_MAX;
    const float value = pp_single_value(from, item);
    if (to.bytes == 8)
        return value < 0x1p64F ? (uint64_t)value : UINT64_MAX;
    return value < 0x1p32F ? (uint32_t)value : UINT32_MAX;
}

PP_GENERIC uint64_t pp_float_to_integer(struct pp_number to, struct pp_number from, uint64_t item)
{
    const bool negative = item & pp_top_bit(from);
    const uint64_t whole = pp_whole_part(to, from, item & (pp_top_bit(from) - 1));
    const uint64_t limit = negative ? pp_sign_of(to) : pp_wrap(to, pp_sign_of(to) - 1);
    return pp_is_nan(from, item) ? 0 : pp_negate_if(negative, whole < limit ? whole : limit);
}

PP_GENERIC uint64_t pp_round_magnitude(struct pp_number to, unsigned bytes, uint64_t magnitude)
{
    if (bytes <= 2 || (bytes == 4 && to.bytes == 4))
        return pp_round_single(to, (float)(uint32_t)magnitude);
    if (bytes == 4)
        return pp_round_double(to, (double)(uint32_t)magnitude);
    /* To avoid double rounding, fold the lowest 12 bits into a sticky bit: the F64 is then exact.
     */
    if (to.bytes < 8 && magnitude >> 53)
        magnitude = (magnitude | ((magnitude & 0x7FF) + 0x7FF)) & ~(uint64_t)0x7FF;
    return pp_round_double(to, (double)magnitude);
}

PP_GENERIC uint64_t pp_convert(struct pp_number to, struct pp_number from, uint64_t item)
{
    if (to.format == PP_WHOLE)
        return from.format == PP_WHOLE ? pp_extend(from, item)
                                       : pp_float_to_integer(to, from, item);
    if (from.format == PP_WHOLE)
        return pp_round_magnitude(to, from.bytes, pp_magnitude(from, item)) |
               (item & pp_sign_of(from) ? pp_top_bit(to) : 0);
    return from.bytes == 8 ? pp_round_double(to, pp_double_of(item))
                           : pp_round_single(to, pp_single_value(from, item));
}

/* The item at position `base` + `offset`. Callers that share a base convert it to F64 only once. */
PP_GENERIC uint64_t pp_sequence_item(struct pp_number type, uint64_t first, uint64_t step,
                                     int64_t base, int offset)
{
    if (type.format == PP_WHOLE)
        return first + (uint64_t)(base + offset) * step;
    const double distance = ((double)base + offset) * pp_double_value(type, step);
    return base + offset == 0 ? first
                              : pp_round_double(type, pp_double_value(type, first) + distance);
}

#endif
