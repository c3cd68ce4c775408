/* Items of any width as 64-bit words. A generic function is always inlined into callers that pass
 * constant widths, so each instance compiles to code for one type. */
#ifndef PP_HOST_WORDS_H
#define PP_HOST_WORDS_H

#include "lib/core/sizes.h"
#include "lib/core/types.h"
#include "lib/items/floats.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Arrays have whatever type the caller gave them, and values have no alignment. */
typedef uint16_t pp_word16 __attribute__((may_alias, aligned(1)));
typedef uint32_t pp_word32 __attribute__((may_alias, aligned(1)));
typedef uint64_t pp_word64 __attribute__((may_alias, aligned(1)));

/* Width 0 stands for an absent array. */
PP_GENERIC uint64_t pp_load(const void *array, size_t index, size_t bytes)
{
    switch (bytes) {
    case 1:
        return ((const uint8_t *)array)[index];
    case 2:
        return ((const pp_word16 *)array)[index];
    case 4:
        return ((const pp_word32 *)array)[index];
    case 8:
        return ((const pp_word64 *)array)[index];
    default:
        return 0;
    }
}

PP_GENERIC void pp_store(void *array, size_t index, size_t bytes, uint64_t word)
{
    if (bytes == 1)
        ((uint8_t *)array)[index] = (uint8_t)word;
    else if (bytes == 2)
        ((pp_word16 *)array)[index] = (uint16_t)word;
    else if (bytes == 4)
        ((pp_word32 *)array)[index] = (uint32_t)word;
    else if (bytes == 8)
        ((pp_word64 *)array)[index] = word;
}

/* Writes indices as words of 4 or 8 bytes. */
static inline void pp_store_indices(void *array, size_t bytes, const size_t *indices, size_t count)
{
    if (bytes == 4)
        for (size_t i = 0; i < count; i++)
            pp_store(array, i, 4, indices[i]);
    else
        for (size_t i = 0; i < count; i++)
            pp_store(array, i, 8, indices[i]);
}

PP_GENERIC uint64_t pp_sign_bit(size_t bytes)
{
    return (uint64_t)1 << (8 * bytes - 1);
}

PP_GENERIC uint64_t pp_all_bits(size_t bytes)
{
    return pp_sign_bit(bytes) | (pp_sign_bit(bytes) - 1);
}

/* XOR with this turns an integer type's order, or its reverse, into unsigned order. */
PP_GENERIC uint64_t pp_order_flip(size_t bytes, bool is_signed, bool reverse)
{
    return (is_signed ? pp_sign_bit(bytes) : 0) ^ (reverse ? pp_all_bits(bytes) : 0);
}

/* Turns a float's bits into a signed integer of the same order, -0 below +0, and back. */
PP_GENERIC uint64_t pp_float_as_signed(uint64_t bits, size_t bytes)
{
    return bits ^ (-(bits >> (8 * bytes - 1)) & (pp_sign_bit(bytes) - 1));
}

/* Of two floats, MIN or MAX (as `flip` says) takes the one of lower rank. NaNs rank lowest. */
PP_GENERIC uint64_t pp_float_rank(uint64_t bits, size_t bytes, uint64_t infinity, uint64_t flip)
{
    const uint64_t is_number = (bits & (pp_sign_bit(bytes) - 1)) <= infinity;
    return (pp_float_as_signed(bits, bytes) ^ flip) & -is_number;
}

static inline unsigned pp_bit_length(uint64_t word)
{
    return word ? 64 - (unsigned)__builtin_clzll(word) : 0;
}

/* The lowest `bits` bits, up to all 64. */
static inline uint64_t pp_low_bits(unsigned bits)
{
    return bits < 64 ? ((uint64_t)1 << bits) - 1 : UINT64_MAX;
}

#endif
