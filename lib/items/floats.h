/* Conversions between F32 and the 16-bit floats, which round to nearest even. */
#ifndef PP_ITEMS_FLOATS_H
#define PP_ITEMS_FLOATS_H

#include "lib/items/bits.h"

/* `low` if `magnitude` is under `limit` (both below 2^31), else `high`. With no branch, the
 * conversions vectorise. */
PP_GENERIC uint32_t pp_if_under(uint32_t magnitude, uint32_t limit, uint32_t low, uint32_t high)
{
    const uint32_t under = (uint32_t)((int32_t)(magnitude - limit) >> 31);
    return (low & under) | (high & ~under);
}

/* The exponent biases differ by 112. An F16 subnormal is the low end of the fraction of a float
 * between 0.5 and 1. */
PP_GENERIC float pp_widen_f16(uint32_t item)
{
#ifdef __CUDA_ARCH__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((uint16_t)item));
    return value;
#else
    const uint32_t magnitude = item & 0x7FFF;
    const uint32_t normal =
        (magnitude << 13) + pp_if_under(magnitude, 0x7C00, 112 << 23, 224 << 23);
    const uint32_t subnormal = pp_bits_of(pp_float_of(0x3F000000 | magnitude) - 0.5F);
    return pp_float_of((item & 0x8000) << 16 | pp_if_under(magnitude, 0x400, subnormal, normal));
#endif
}

PP_GENERIC uint32_t pp_narrow_f16(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    uint16_t item;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(item) : "f"(pp_float_of(bits)));
    return item;
#else
    const uint32_t magnitude = bits & 0x7FFFFFFF;
    const uint32_t normal = (magnitude - (112 << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    const uint32_t subnormal = pp_bits_of(pp_float_of(magnitude) + 0.5F) & 0x7FF;
    const uint32_t finite = pp_if_under(magnitude, 113 << 23, subnormal, normal);
    const uint32_t beyond = pp_if_under(magnitude, 0x7F800001, 0x7C00, 0x7E00);
    return (bits >> 16 & 0x8000) | pp_if_under(magnitude, 143 << 23, finite, beyond);
#endif
}

PP_GENERIC float pp_widen_bf16(uint32_t item)
{
    return pp_float_of(item << 16);
}

/* Not for a NaN, which could round to an infinity. The GPU's instruction for this needs sm_80. */
PP_GENERIC uint32_t pp_round_to_bf16(uint32_t bits)
{
    return (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
}

PP_GENERIC uint32_t pp_narrow_bf16(uint32_t bits)
{
    const uint32_t rounded = pp_round_to_bf16(bits);
    return pp_if_under(bits & 0x7FFFFFFF, 0x7F800001, rounded, 0x7FC0);
}

#endif
