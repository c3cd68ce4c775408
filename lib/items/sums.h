/* Float sums that do not depend on the order of their items, for sums by key. The method is
 * pre-rounding (Demmel and Nguyen, "Fast Reproducible Floating-Point Summation", 2013), with an
 * integer accumulator in place of their floats, so that atomic adds can work on it.
 *
 * 1. The sum's *scale* is the greatest pp_sum_scale() of its items.
 * 2. Each item becomes a *term*: a fixed-point number with 64 bits (F32) or 96 bits (F64) from the
 *    scale down. The terms are added exactly.
 * 3. The total is rounded once.
 *
 * Step 2 drops less than 2^-32 (F32) or 2^-64 (F64) of the greatest item in all, and nothing of an
 * item within 2^40 of it. Floats are given as their bits, and `bytes` is 4 or 8. */
#ifndef PP_ITEMS_SUMS_H
#define PP_ITEMS_SUMS_H

#include "lib/items/bits.h"

/* The most items of one sum. A longer batch is cut into pieces of so many. */
#define PP_SUM_PIECE ((uint64_t)1 << 31)

enum { PP_SUM_LIMB_BITS = 32, PP_SUM_SCALE_BITS = 11 };

/* A term or a total, in two's complement. Of an F32's, only the lowest 96 bits count. */
struct pp_sum {
    uint64_t low, high;
};

/* The 32-bit words that hold a total. The highest one is room for carries. */
PP_GENERIC unsigned pp_sum_limbs(size_t bytes)
{
    return bytes == 4 ? 3 : 4;
}

PP_GENERIC unsigned pp_fraction_bits(size_t bytes)
{
    return bytes == 4 ? 23 : 52;
}

/* The scale of infinities and NaNs. */
PP_GENERIC unsigned pp_sum_top_scale(size_t bytes)
{
    return bytes == 4 ? 0xFF : 0x7FF;
}

/* How far a term is shifted up from the significand of an item that has the sum's scale. */
PP_GENERIC int pp_sum_guard_bits(size_t bytes)
{
    return (int)(PP_SUM_LIMB_BITS * (pp_sum_limbs(bytes) - 1) - pp_fraction_bits(bytes) - 1);
}

/* The biased exponent. Subnormals and zeros have that of the least normal number, so it is never 0.
 */
PP_GENERIC unsigned pp_sum_scale(size_t bytes, uint64_t item)
{
    const unsigned exponent = (unsigned)(item >> pp_fraction_bits(bytes)) & pp_sum_top_scale(bytes);
    return exponent ? exponent : 1;
}

PP_GENERIC struct pp_sum pp_sum_add(struct pp_sum a, struct pp_sum b)
{
    const struct pp_sum sum = {a.low + b.low, a.high + b.high + (a.low + b.low < a.low)};
    return sum;
}

PP_GENERIC struct pp_sum pp_sum_negate(struct pp_sum sum)
{
    const struct pp_sum negated = {-sum.low, -sum.high - (sum.low != 0)};
    return negated;
}

/* With the top scale, finite items no longer matter. The two lowest limbs then count the positive
 * and the negative infinities, and a NaN counts as both. */
PP_GENERIC struct pp_sum pp_sum_term(size_t bytes, uint64_t item, unsigned scale)
{
    const uint64_t hidden_bit = (uint64_t)1 << pp_fraction_bits(bytes);
    const uint64_t magnitude = item & (pp_sign_bit(bytes) - 1), fraction = item & (hidden_bit - 1);
    const bool is_negative = (item & pp_sign_bit(bytes)) != 0;
    const unsigned own_scale = pp_sum_scale(bytes, item);
    struct pp_sum term = {0, 0};
    if (scale == pp_sum_top_scale(bytes)) {
        if (own_scale == scale)
            term.low = (uint64_t)(fraction || is_negative) << PP_SUM_LIMB_BITS |
                       (fraction || !is_negative);
        return term;
    }
    const uint64_t significand = magnitude < hidden_bit ? fraction : fraction | hidden_bit;
    const int shift = pp_sum_guard_bits(bytes) - (int)(scale - own_scale);
    if (shift > 0) {
        term.low = significand << shift;
        term.high = bytes == 4 ? 0 : significand >> (64 - shift);
    } else if (shift > -64) {
        term.low = significand >> -shift;
    }
    return is_negative ? pp_sum_negate(term) : term;
}

/* The one NaN that sums give. CPUs and GPUs would each make another. */
PP_GENERIC uint64_t pp_sum_nan(size_t bytes)
{
    return (uint64_t)(2 * pp_sum_top_scale(bytes) + 1) << (pp_fraction_bits(bytes) - 1);
}

/* The float nearest to a total, ties to even. A total of 0 gives +0. */
PP_GENERIC uint64_t pp_sum_round(size_t bytes, struct pp_sum total, unsigned scale)
{
    const unsigned fraction_bits = pp_fraction_bits(bytes);
    const uint64_t infinity = (uint64_t)pp_sum_top_scale(bytes) << fraction_bits;
    if (scale == pp_sum_top_scale(bytes)) {
        const bool rises = (uint32_t)total.low != 0, falls = total.low >> PP_SUM_LIMB_BITS != 0;
        return rises && falls ? pp_sum_nan(bytes)
               : falls        ? pp_sign_bit(bytes) | infinity
                              : infinity;
    }

    if (bytes == 4)
        total.high = (uint64_t)(int64_t)(int32_t)total.high;
    const uint64_t sign = total.high >> 63 ? pp_sign_bit(bytes) : 0;
    if (sign)
        total = pp_sum_negate(total);
    if (!total.high && !total.low)
        return 0;

    /* The leading 64 bits, the last of which also tells whether any follow. */
    const unsigned length = pp_bit_length(total.high ? total.high : total.low);
    const uint64_t leading = total.high ? total.high << (64 - length) | total.low >> length |
                                              (total.low << (64 - length) != 0)
                                        : total.low << (64 - length);
    const int exponent = (int)(scale + length + (total.high ? 64 : 0) - fraction_bits - 1) -
                         pp_sum_guard_bits(bytes);
    if (exponent >= (int)pp_sum_top_scale(bytes))
        return sign | infinity;

    /* A subnormal total is a multiple of the least float, so it needs no rounding. */
    const unsigned dropped = 63 - fraction_bits;
    if (exponent < 1)
        return sign | leading >> (dropped + (unsigned)(1 - exponent));
    const uint64_t significand = leading >> dropped, rest = leading << (64 - dropped);
    const bool rounds_up = (rest | (significand & 1)) > pp_sign_bit(8);
    return sign | (((uint64_t)(exponent - 1) << fraction_bits) + significand + rounds_up);
}

/* `earlier` plus a rounded total: how a sum goes on from a stored value or an earlier piece. */
PP_GENERIC uint64_t pp_sum_onto(size_t bytes, uint64_t earlier, uint64_t rounded)
{
    const uint64_t sum =
        bytes == 4 ? pp_bits_of(pp_float_of((uint32_t)earlier) + pp_float_of((uint32_t)rounded))
                   : pp_bits_of_double(pp_double_of(earlier) + pp_double_of(rounded));
    const uint64_t infinity = (uint64_t)pp_sum_top_scale(bytes) << pp_fraction_bits(bytes);
    return (sum & (pp_sign_bit(bytes) - 1)) > infinity ? pp_sum_nan(bytes) : sum;
}

#endif
