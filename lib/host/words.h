/* Items of any width as 64-bit words. A generic function is always inlined into callers that pass
 * constant widths, so each instance compiles to code for one type. */
#ifndef PP_HOST_WORDS_H
#define PP_HOST_WORDS_H

#include "lib/sizes.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define PP_GENERIC static inline __attribute__((always_inline))
#else /* every copy would keep the code for all types, and take minutes to compile */
#define PP_GENERIC static inline
#endif

/* Arrays have whatever type the caller gave them, and 8-byte values may be aligned to 4. */
typedef uint16_t pp_word16 __attribute__((may_alias));
typedef uint32_t pp_word32 __attribute__((may_alias));
typedef uint64_t pp_word64 __attribute__((may_alias, aligned(4)));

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

PP_GENERIC float pp_float_of(uint32_t bits)
{
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

PP_GENERIC uint32_t pp_bits_of(float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline unsigned pp_bit_length(uint64_t word)
{
    return word ? 64 - (unsigned)__builtin_clzll(word) : 0;
}

#endif
