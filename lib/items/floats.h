/* Floats to and from their bits, in C that the kernels and the CPU back end both compile. */
#ifndef PP_ITEMS_FLOATS_H
#define PP_ITEMS_FLOATS_H

#include <stdint.h>
#include <string.h>

#if defined(__CUDACC__)
#define PP_GENERIC __device__ __forceinline__
#elif defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define PP_GENERIC static inline __attribute__((always_inline))
#else /* every copy would keep the code for all types, and take minutes to compile */
#define PP_GENERIC static inline
#endif

/* For a function and a loop that usual input never runs. Inlined, the one would slow the CPU's loop
 * around it; unrolled, the other would raise its kernel's registers. */
#ifdef __CUDACC__
#define PP_SELDOM PP_GENERIC
#define PP_RARE_LOOP _Pragma("unroll 1")
#else
#define PP_SELDOM static __attribute__((noinline, cold, unused))
#define PP_RARE_LOOP
#endif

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

PP_GENERIC uint32_t pp_narrow_bf16(uint32_t bits)
{
    const uint32_t rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
    return pp_if_under(bits & 0x7FFFFFFF, 0x7F800001, rounded, 0x7FC0);
}

#endif
