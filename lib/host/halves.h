/* Conversions between F32 and the 16-bit floats. */
#ifndef PP_HOST_HALVES_H
#define PP_HOST_HALVES_H

#include "lib/host/words.h"

/* `low` if `magnitude` is under `limit` (both below 2^31), else `high`. With no branch, the
 * conversions vectorise. */
PP_GENERIC uint32_t if_under(uint32_t magnitude, uint32_t limit, uint32_t low, uint32_t high)
{
    const uint32_t under = (uint32_t)((int32_t)(magnitude - limit) >> 31);
    return (low & under) | (high & ~under);
}

/* The exponent biases differ by 112. An F16 subnormal is the low end of the fraction of a float
 * between 0.5 and 1. */
PP_GENERIC float widen_f16(uint32_t item)
{
    const uint32_t magnitude = item & 0x7FFF;
    const uint32_t normal = (magnitude << 13) + if_under(magnitude, 0x7C00, 112 << 23, 224 << 23);
    const uint32_t subnormal = pp_bits_of(pp_float_of(0x3F000000 | magnitude) - 0.5F);
    return pp_float_of((item & 0x8000) << 16 | if_under(magnitude, 0x400, subnormal, normal));
}

PP_GENERIC uint32_t narrow_f16(uint32_t bits)
{
    const uint32_t magnitude = bits & 0x7FFFFFFF;
    const uint32_t normal = (magnitude - (112 << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    const uint32_t subnormal = pp_bits_of(pp_float_of(magnitude) + 0.5F) & 0x7FF;
    const uint32_t finite = if_under(magnitude, 113 << 23, subnormal, normal);
    const uint32_t beyond = if_under(magnitude, 0x7F800001, 0x7C00, 0x7E00);
    return (bits >> 16 & 0x8000) | if_under(magnitude, 143 << 23, finite, beyond);
}

PP_GENERIC uint32_t narrow_bf16(uint32_t bits)
{
    const uint32_t rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    return if_under(bits & 0x7FFFFFFF, 0x7F800001, rounded, 0x7FC0);
}

#endif
