/* The associative operators of scans, reductions and tables. */
#ifndef PP_ITEMS_OPERATORS_H
#define PP_ITEMS_OPERATORS_H

#include "lib/items/codes.h"

#include <parprim/base.h>

/* They work on unsigned words, so signed and unsigned types share code. Every MIN and MAX, of
 * floats too, is the GREATEST of codes. */
enum pp_operator { PP_OP_SUM, PP_OP_PRODUCT, PP_OP_GREATEST, PP_OP_OR, PP_OP_XOR, PP_OP_AND };

/* For the associative ones, up to PARPRIM_XOR. */
PP_GENERIC enum pp_operator pp_operator_of(parprim_op op)
{
    return op == PARPRIM_SUM       ? PP_OP_SUM
           : op == PARPRIM_PRODUCT ? PP_OP_PRODUCT
           : op == PARPRIM_AND     ? PP_OP_AND
           : op == PARPRIM_OR      ? PP_OP_OR
           : op == PARPRIM_XOR     ? PP_OP_XOR
                                   : PP_OP_GREATEST;
}

/* The order in which the result of MIN or MAX has the greatest code. Floats are negated for MIN,
 * not reversed, so that NaNs win both. Other operators get the order that changes no bits. */
PP_GENERIC struct pp_order pp_operand_order(struct pp_number type, parprim_op op)
{
    const bool is_min = op == PARPRIM_MIN;
    const struct pp_order none = {0, 0, 0};
    const struct pp_order floats = {pp_infinity_of(type), is_min ? pp_top_bit(type) : 0, 0};
    if (pp_operator_of(op) != PP_OP_GREATEST)
        return none;
    return type.format == PP_WHOLE ? pp_order_of(type, is_min) : floats;
}

/* Encode the items by `order`, combine them by `op`, and decode the result. */
struct pp_operation {
    enum pp_operator op;
    struct pp_order order;
};

/* For kernels, which have no instances for AND: it is the OR of complements. */
PP_GENERIC struct pp_operation pp_operation_of(struct pp_number type, parprim_op op)
{
    const struct pp_operation direct = {pp_operator_of(op), pp_operand_order(type, op)};
    const struct pp_operation complemented = {PP_OP_OR, {0, 0, pp_all_bits(type.bytes)}};
    return op == PARPRIM_AND ? complemented : direct;
}

/* SUM or PRODUCT of two floats. 0 times an infinity is a zero here. A parallel product multiplies
 * items that a serial loop would meet only after a 0, and their overflow must not give NaN. */
PP_GENERIC float pp_combine_floats(enum pp_operator op, float a, float b)
{
    const float result = op == PP_OP_SUM ? a + b : a * b;
    const float zero = pp_float_of((pp_bits_of(a) ^ pp_bits_of(b)) & (uint32_t)pp_sign_bit(4));
    return op != PP_OP_SUM && ((result != result) & (a == a) & (b == b)) ? zero : result;
}

PP_GENERIC double pp_combine_doubles(enum pp_operator op, double a, double b)
{
    const double result = op == PP_OP_SUM ? a + b : a * b;
    const double zero =
        pp_double_of((pp_bits_of_double(a) ^ pp_bits_of_double(b)) & pp_sign_bit(8));
    return op != PP_OP_SUM && ((result != result) & (a == a) & (b == b)) ? zero : result;
}

/* A recurrence's state times a factor, or a product of many. That product may have overflowed or
 * underflowed, so a state of 0 or infinity outlasts it, and takes only its sign. */
PP_GENERIC float pp_scale_float(float factor, float state)
{
    const float result = factor * state;
    const float kept =
        pp_float_of(pp_bits_of(state) ^ (pp_bits_of(factor) & (uint32_t)pp_sign_bit(4)));
    return ((result != result) & (factor == factor)) ? kept : result;
}

PP_GENERIC double pp_scale_double(double factor, double state)
{
    const double result = factor * state;
    const double kept =
        pp_double_of(pp_bits_of_double(state) ^ (pp_bits_of_double(factor) & pp_sign_bit(8)));
    return ((result != result) & (factor == factor)) ? kept : result;
}

/* -0 for a sum, since adding +0 would turn -0 into +0. */
PP_GENERIC double pp_float_neutral(enum pp_operator op)
{
    return op == PP_OP_SUM ? -0.0 : 1.0;
}

/* An operator and the words that it works on. */
struct pp_monoid {
    enum pp_operator op;
    unsigned bytes;
    bool rounds; /* a SUM or PRODUCT of words that are the bits of F32 or F64 */
};

PP_GENERIC_ON_WORDS pp_word pp_greatest(size_t bytes, pp_word a, pp_word b)
{
#ifdef __CUDACC__
    return max(a, b);
#else
    PP_WITH_WORD(bytes, { return (word)a > (word)b ? (word)a : (word)b; });
#endif
}

/* Bits of the result above the monoid's width mean nothing. */
PP_GENERIC_ON_WORDS pp_word pp_combine(struct pp_monoid monoid, pp_word a, pp_word b)
{
    const enum pp_operator op = monoid.op;
    if (monoid.rounds && monoid.bytes == 8)
        return pp_bits_of_double(pp_combine_doubles(op, pp_double_of(a), pp_double_of(b)));
    if (monoid.rounds)
        return pp_bits_of(
            pp_combine_floats(op, pp_float_of((uint32_t)a), pp_float_of((uint32_t)b)));
    return op == PP_OP_SUM        ? a + b
           : op == PP_OP_PRODUCT  ? a * b
           : op == PP_OP_GREATEST ? pp_greatest(monoid.bytes, a, b)
           : op == PP_OP_OR       ? a | b
           : op == PP_OP_XOR      ? a ^ b
                                  : a & b;
}

/* The word that changes nothing it is combined with. */
PP_GENERIC uint64_t pp_neutral(struct pp_monoid monoid)
{
    if (!monoid.rounds)
        return monoid.op == PP_OP_AND ? pp_all_bits(monoid.bytes) : monoid.op == PP_OP_PRODUCT;
    const double neutral = pp_float_neutral(monoid.op);
    return monoid.bytes == 8 ? pp_bits_of_double(neutral) : pp_bits_of((float)neutral);
}

#endif
