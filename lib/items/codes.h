/* Key codes: unsigned integers that compare as their items should. With them one kernel or loop for
 * each width serves signed, unsigned and float items, ascending and descending.
 *
 * A float's code needs a choice by its sign. A GPU makes that with one select instruction, but a C
 * compiler makes a branch that mispredicts, or a vector loop half as long again. So the functions
 * below give the CPU the same value by way of a sign mask. */
#ifndef PP_ITEMS_CODES_H
#define PP_ITEMS_CODES_H

#include "lib/items/numbers.h"

/* The type and the direction, as far as codes depend on them. */
struct pp_order {
    pp_u64 infinity; /* the bits of +infinity; 0 for integers */
    pp_u64 negate;   /* floats: XORed into the bits first */
    pp_u64 flip;     /* XORed into the code last */
};

/* A U128 applies the order of a U64 to both its halves. */
PP_GENERIC struct pp_order pp_order_of(struct pp_number type, bool descending)
{
    const uint64_t ascending = type.format == PP_WHOLE && type.is_signed ? pp_top_bit(type) : 0;
    const uint64_t reverse = descending ? pp_all_bits(type.bytes < 8 ? type.bytes : 8) : 0;
    const struct pp_order order = {pp_infinity_of(type), 0, ascending ^ reverse};
    return order;
}

/* Also decodes. */
PP_GENERIC_ON_WORDS pp_word pp_encode_integer(struct pp_order order, pp_word item)
{
    return item ^ (pp_word)order.flip;
}

/* The total order, one to one: -inf .. -0, +0 .. +inf, then the NaNs in the order of their bits.
 * Negative NaNs are their own codes, and code 0 is that of -inf. */
PP_GENERIC_ON_WORDS pp_word pp_encode_float(size_t bytes, struct pp_order order, pp_word item)
{
    PP_WITH_WORD(bytes, {
        const word sign = (word)pp_sign_bit(bytes), infinity = (word)order.infinity;
        const word bits = (word)item ^ (word)order.negate, minus_infinity = sign | infinity;
        if (PP_ON_GPU) {
            const word negative = bits > minus_infinity ? bits : minus_infinity - bits;
            return (bits < sign ? bits + infinity + 1 : negative) ^ (word)order.flip;
        }
        const word code = ((bits & (sign - 1)) ^ -(bits >> (8 * bytes - 1))) + infinity + 1;
        return (bits > minus_infinity ? bits : code) ^ (word)order.flip;
    });
}

PP_GENERIC_ON_WORDS pp_word pp_decode_float(size_t bytes, struct pp_order order, pp_word flipped)
{
    PP_WITH_WORD(bytes, {
        const word sign = (word)pp_sign_bit(bytes), infinity = (word)order.infinity;
        const word code = (word)flipped ^ (word)order.flip, minus_infinity = sign | infinity;
        if (PP_ON_GPU) {
            const word positive = code > minus_infinity ? code : code - infinity - 1;
            return (code <= infinity ? minus_infinity - code : positive) ^ (word)order.negate;
        }
        const word offset = code - infinity - 1;
        const word negative = -(offset >> (8 * sizeof(word) - 1));
        const word bits = (offset ^ (negative & (sign - 1))) & (word)pp_all_bits(bytes);
        return (code > minus_infinity ? code : bits) ^ (word)order.negate;
    });
}

/* pp_encode_float(), except that every NaN has one code, which decodes to a quiet NaN. */
PP_GENERIC_ON_WORDS pp_word pp_encode_merging_nans(size_t bytes, struct pp_order order,
                                                   pp_word item)
{
    PP_WITH_WORD(bytes, {
        const word sign = (word)pp_sign_bit(bytes), infinity = (word)order.infinity;
        const word bits = (word)item ^ (word)order.negate, magnitude = bits & (sign - 1);
        const word code = (magnitude ^ -(bits >> (8 * bytes - 1))) + infinity + 1;
        return (magnitude > infinity ? sign | infinity : code) ^ (word)order.flip;
    });
}

/* The order by value: one code for both zeros and one for all NaNs, so it cannot be decoded. */
PP_GENERIC_ON_WORDS pp_word pp_encode_by_value(size_t bytes, struct pp_order order, pp_word item)
{
#ifdef __CUDA_ARCH__
    if (bytes == 4) { /* adding 0 merges the zeros and the NaNs in one instruction */
        const uint32_t merged = pp_bits_of(__fadd_rn(pp_float_of((uint32_t)item), 0));
        return merged ^ ((int32_t)merged >> 31 | 1U << 31) ^ (uint32_t)order.flip;
    }
#endif
    PP_WITH_WORD(bytes, {
        const word sign = (word)pp_sign_bit(bytes), infinity = (word)order.infinity;
        const word bits = (word)item, magnitude = bits & (sign - 1), nan = infinity + 1;
        if (PP_ON_GPU) {
            const word capped = magnitude < nan ? magnitude : nan;
            const bool negative = bits >= sign && capped <= infinity;
            /* The two are equal, but with 64 bits the sum costs nvcc 13.2 more registers. */
            const word positive = sizeof(word) == 8 ? sign | capped : sign + capped;
            return (negative ? sign - capped : positive) ^ (word)order.flip;
        }
        const word negative = -(bits >> (8 * bytes - 1));
        const word code = sign + ((magnitude ^ negative) - negative);
        return (magnitude > infinity ? sign + nan : code) ^ (word)order.flip;
    });
}

#endif
