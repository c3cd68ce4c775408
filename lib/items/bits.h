/* Operations on the bits of a word, and bit casts of floats. */
#ifndef PP_ITEMS_BITS_H
#define PP_ITEMS_BITS_H

#include "lib/items/generic.h"

#include <string.h>

PP_GENERIC uint64_t pp_sign_bit(size_t bytes)
{
    return (uint64_t)1 << (8 * bytes - 1);
}

PP_GENERIC uint64_t pp_all_bits(size_t bytes)
{
    return 2 * pp_sign_bit(bytes) - 1;
}

/* 0 for 0. */
PP_GENERIC_ON_WORDS unsigned pp_bit_length(pp_word bits)
{
#ifdef __CUDA_ARCH__
    return sizeof bits <= 4 ? 32 - __clz(bits) : 64 - __clzll(bits);
#else
    return bits ? 64 - (unsigned)__builtin_clzll(bits) : 0;
#endif
}

/* The high half of the 128-bit product. It maps all values of `a` evenly and in order onto [0, b).
 */
PP_GENERIC uint64_t pp_multiply_high(uint64_t a, uint64_t b)
{
#if defined(__CUDA_ARCH__)
    return __umul64hi(a, b);
#elif defined(__SIZEOF_INT128__)
    return (uint64_t)(__extension__((unsigned __int128)a * b) >> 64);
#else
    const uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
    const uint64_t middle = (a >> 32) * b_low + (a_low * b_low >> 32);
    return (a >> 32) * (b >> 32) + (middle >> 32) + ((a_low * (b >> 32) + (uint32_t)middle) >> 32);
#endif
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

PP_GENERIC double pp_double_of(uint64_t bits)
{
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

PP_GENERIC uint64_t pp_bits_of_double(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

#endif
