/* The functions of formulas that C or the hardware leave open, or compute in different ways. Both
 * back ends compile this C. It has no branches that a CPU's vector loop could not take. */
#ifndef PP_KERNELS_MAP_FUNCTIONS_H
#define PP_KERNELS_MAP_FUNCTIONS_H

#include "lib/items/arithmetic.h"

#include <math.h>

/* A C compiler keeps `?:` on floats as a branch, as the other side might raise an exception. */
PP_GENERIC uint32_t pp_pick_32(bool condition, uint32_t yes, uint32_t no)
{
    return PP_ON_GPU ? (condition ? yes : no) : no ^ ((yes ^ no) & (0 - (uint32_t)condition));
}

PP_GENERIC uint64_t pp_pick_64(bool condition, uint64_t yes, uint64_t no)
{
    return PP_ON_GPU ? (condition ? yes : no) : no ^ ((yes ^ no) & (0 - (uint64_t)condition));
}

PP_GENERIC float pp_pick_float(bool condition, float yes, float no)
{
    return pp_float_of(pp_pick_32(condition, pp_bits_of(yes), pp_bits_of(no)));
}

PP_GENERIC double pp_pick_double(bool condition, double yes, double no)
{
    return pp_double_of(pp_pick_64(condition, pp_bits_of_double(yes), pp_bits_of_double(no)));
}

PP_GENERIC struct pp_number pp_number_type(unsigned bytes, enum pp_format format, bool is_signed)
{
    const struct pp_number type = {bytes, format, is_signed};
    return type;
}

#define PP_SIGNED(bytes) pp_number_type(bytes, PP_WHOLE, true)
#define PP_UNSIGNED(bytes) pp_number_type(bytes, PP_WHOLE, false)
#define PP_FLOAT(bytes) pp_number_type(bytes, PP_IEEE, true)
#define PP_BF16 pp_number_type(2, PP_BFLOAT, true)

/* The shifts of pp_apply(). A GPU's funnel shifts stop at the width by themselves. */
PP_GENERIC uint32_t pp_shift_left_32(uint32_t bits, uint32_t distance)
{
#ifdef __CUDA_ARCH__
    return __funnelshift_lc(0, bits, distance);
#else
    return pp_pick_32(distance < 32, bits << (distance & 31), 0);
#endif
}

PP_GENERIC uint32_t pp_shift_right_32(uint32_t bits, uint32_t distance)
{
#ifdef __CUDA_ARCH__
    return __funnelshift_rc(bits, 0, distance);
#else
    return pp_pick_32(distance < 32, bits >> (distance & 31), 0);
#endif
}

PP_GENERIC uint64_t pp_shift_left_64(uint64_t bits, uint32_t distance)
{
    return pp_pick_64(distance < 64, bits << (distance & 63), 0);
}

PP_GENERIC uint64_t pp_shift_right_64(uint64_t bits, uint32_t distance)
{
    return pp_pick_64(distance < 64, bits >> (distance & 63), 0);
}

/* The common cases of pp_convert() to an integer. A GPU's instructions saturate. */
PP_GENERIC int32_t pp_int_of_float(float value)
{
#ifdef __CUDA_ARCH__
    return __float2int_rz(value);
#else
    const int32_t whole = (int32_t)pp_pick_float(fabsf(value) < 0x1p31F, value, 0);
    return (int32_t)((uint32_t)whole | pp_pick_32(value >= 0x1p31F, INT32_MAX, 0) |
                     pp_pick_32(value <= -0x1p31F, 1U << 31, 0));
#endif
}

PP_GENERIC uint32_t pp_unsigned_of_float(float value)
{
#ifdef __CUDA_ARCH__
    return __float2uint_rz(value);
#else
    const float low = pp_pick_float((value > 0) & (value < 0x1p31F), value, 0);
    const uint32_t high = pp_pick_32(value < 0x1p32F, pp_bits_of(value) << 8 | 1U << 31, ~0U);
    return pp_pick_32(value >= 0x1p31F, high, (uint32_t)(int32_t)low);
#endif
}

/* From a double they would not make 0 of a NaN. */
PP_GENERIC int32_t pp_int_of_double(double value)
{
#ifdef __CUDA_ARCH__
    return value == value ? __double2int_rz(value) : 0;
#else
    const double capped = pp_pick_double(value > INT32_MAX, INT32_MAX, value);
    return (int32_t)pp_pick_double(value > INT32_MIN, capped,
                                   pp_pick_double(value < 0, INT32_MIN, 0));
#endif
}

PP_GENERIC int64_t pp_long_of_double(double value)
{
#ifdef __CUDA_ARCH__
    return value == value ? __double2ll_rz(value) : 0;
#else
    return fabs(value) < 0x1p63 ? (int64_t)value
           : value > 0          ? INT64_MAX
           : value < 0          ? INT64_MIN
                                : 0;
#endif
}

/* fmin() and fmax() pass over a NaN. C leaves the order of zeros open; here -0 is below +0. */
PP_GENERIC float pp_least_float(float a, float b)
{
#ifdef __CUDA_ARCH__
    return fminf(a, b);
#else
    const float tie = pp_float_of(pp_bits_of(a) | pp_bits_of(b));
    return pp_pick_float(a == b, tie, pp_pick_float((a < b) | (b != b), a, b));
#endif
}

PP_GENERIC float pp_greatest_float(float a, float b)
{
#ifdef __CUDA_ARCH__
    return fmaxf(a, b);
#else
    return -pp_least_float(-a, -b);
#endif
}

PP_GENERIC double pp_least_double(double a, double b)
{
    const double tie = pp_double_of(pp_bits_of_double(a) | pp_bits_of_double(b));
    return pp_pick_double(a == b, tie, pp_pick_double((a < b) | (b != b), a, b));
}

PP_GENERIC double pp_greatest_double(double a, double b)
{
    const double tie = pp_double_of(pp_bits_of_double(a) & pp_bits_of_double(b));
    return pp_pick_double(a == b, tie, pp_pick_double((a > b) | (b != b), a, b));
}

PP_GENERIC uint32_t pp_population_32(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return __popc(bits);
#else
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
#endif
}

/* exp(x) is 2^k exp(r), where k is the integer nearest to x / ln 2, and a Taylor series gives
 * exp(r). The high part of ln 2 has so few digits that its product with k is exact. Adding `shift`
 * rounds to an integer, and leaves that in the low bits. Two factors make up 2^k, so that results
 * overflow or become subnormal only in the last product. */
PP_GENERIC float pp_exp_float(float x)
{
    const float shift = 0x1.8p23F;
    x = pp_pick_float(x > 89, 89, pp_pick_float(x < -105, -105, x));
    const float shifted = x * 0x1.715476p0F + shift, k = shifted - shift;
    const float r = x - k * 0x1.62e4p-1F - k * 0x1.7f7d1cp-20F;
    float series = 1.0F / 5040;
    series = series * r + 1.0F / 720;
    series = series * r + 1.0F / 120;
    series = series * r + 1.0F / 24;
    series = series * r + 1.0F / 6;
    series = series * r + 1.0F / 2;
    const uint32_t exponents = pp_bits_of(shifted) - pp_bits_of(shift) + 2 * 127;
    return (1 + (r + r * r * series)) * pp_float_of(exponents / 2 << 23) *
           pp_float_of((exponents - exponents / 2) << 23);
}

PP_GENERIC double pp_exp_double(double x)
{
    const double shift = 0x1.8p52;
    x = pp_pick_double(x > 710, 710, pp_pick_double(x < -746, -746, x));
    const double shifted = x * 0x1.71547652b82fep0 + shift, k = shifted - shift;
    const double r = x - k * 0x1.62e42fefa38p-1 - k * 0x1.ef35793c7673p-45;
    double series = 1.0 / 6227020800;
    series = series * r + 1.0 / 479001600;
    series = series * r + 1.0 / 39916800;
    series = series * r + 1.0 / 3628800;
    series = series * r + 1.0 / 362880;
    series = series * r + 1.0 / 40320;
    series = series * r + 1.0 / 5040;
    series = series * r + 1.0 / 720;
    series = series * r + 1.0 / 120;
    series = series * r + 1.0 / 24;
    series = series * r + 1.0 / 6;
    series = series * r + 1.0 / 2;
    const uint64_t exponents = pp_bits_of_double(shifted) - pp_bits_of_double(shift) + 2 * 1023;
    return (1 + (r + r * r * series)) * pp_double_of(exponents / 2 << 52) *
           pp_double_of((exponents - exponents / 2) << 52);
}

/* x is 2^k (1 + f), with 1 + f between the square roots of 1/2 and of 2. With s = f / (2 + f),
 * log(1 + f) is 2 atanh(s), or 2 s + s `series`. As 2 s is f - s f, the greatest term is exact. */
PP_GENERIC float pp_log_float(float x)
{
    const uint32_t root_of_half = 0x3F3504F3, one = 0x3F800000;
    const bool is_subnormal = x < 0x1p-126F;
    const uint32_t bits =
        pp_bits_of(x * pp_pick_float(is_subnormal, 0x1p24F, 1)) + (one - root_of_half);
    const float k = (float)(int32_t)(bits >> 23) - pp_pick_float(is_subnormal, 127 + 24, 127);
    const float f = pp_float_of((bits & 0x7FFFFF) + root_of_half) - 1;
    const float s = f / (2 + f), z = s * s;
    const float series = z * (2.0F / 3 + z * (2.0F / 5 + z * (2.0F / 7 + z * (2.0F / 9))));
    const float result = k * 0x1.62e4p-1F + (f - (s * (f - series) - k * 0x1.7f7d1cp-20F));
    const float special = pp_pick_float(x == 0, -INFINITY, pp_pick_float(x < 0, NAN, x));
    return pp_pick_float((x > 0) & (x < INFINITY), result, special);
}

PP_GENERIC double pp_log_double(double x)
{
    const uint64_t root_of_half = 0x3FE6A09E667F3BCD, one = 0x3FF0000000000000;
    const bool is_subnormal = x < 0x1p-1022;
    const uint64_t bits =
        pp_bits_of_double(x * pp_pick_double(is_subnormal, 0x1p54, 1)) + (one - root_of_half);
    const double k = (double)(int32_t)(bits >> 52) - pp_pick_double(is_subnormal, 1023 + 54, 1023);
    const double f = pp_double_of((bits & 0xFFFFFFFFFFFFF) + root_of_half) - 1;
    const double s = f / (2 + f), z = s * s;
    const double tail =
        2.0 / 13 + z * (2.0 / 15 + z * (2.0 / 17 + z * (2.0 / 19 + z * (2.0 / 21))));
    const double series =
        z * (2.0 / 3 + z * (2.0 / 5 + z * (2.0 / 7 + z * (2.0 / 9 + z * (2.0 / 11 + z * tail)))));
    const double result =
        k * 0x1.62e42fefa38p-1 + (f - (s * (f - series) - k * 0x1.ef35793c7673p-45));
    const double special = pp_pick_double(x == 0, -INFINITY, pp_pick_double(x < 0, NAN, x));
    return pp_pick_double((x > 0) & (x < INFINITY), result, special);
}

#endif
