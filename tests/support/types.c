/* Element types, and conversions of floats to and from their bits. */
#include "tests/support/types.h"

#include "tests/support/random.h"

#include <math.h>

#define TYPE(name, bits, is_signed, fraction, infinity)                                            \
    [PARPRIM_##name] = {                                                                           \
        PARPRIM_##name,           #name,   (bits) / 8, is_signed, fraction, UINT##bits##_MAX,      \
        UINT##bits##_MAX / 2 + 1, infinity}

const struct type types[KEY_TYPE_COUNT] = {
    TYPE(I8, 8, true, 0, 0),
    TYPE(U8, 8, false, 0, 0),
    TYPE(I16, 16, true, 0, 0),
    TYPE(U16, 16, false, 0, 0),
    TYPE(I32, 32, true, 0, 0),
    TYPE(U32, 32, false, 0, 0),
    TYPE(I64, 64, true, 0, 0),
    TYPE(U64, 64, false, 0, 0),
    TYPE(F16, 16, false, 10, 0x7c00),
    TYPE(BF16, 16, false, 7, 0x7f80),
    TYPE(F32, 32, false, 23, 0x7f800000),
    TYPE(F64, 64, false, 52, 0x7ff0000000000000),
    [PARPRIM_U128] = {PARPRIM_U128, "U128", 16, false, 0, UINT64_MAX, UINT64_MAX / 2 + 1, 0},
};

const char *const op_names[OP_COUNT] = {"SUM", "PRODUCT", "MIN", "MAX", "AND", "OR", "XOR"};

union single {
    float value;
    uint32_t bits;
};

union twice {
    double value;
    uint64_t bits;
};

/* F32's exponent bias less F16's, in F32's exponent field. */
static const uint32_t rebias = (uint32_t)(127 - 15) << 23;

static float f16_value(uint32_t bits)
{
    const uint32_t magnitude = bits & 0x7fff;
    union single result = {.bits = (magnitude << 13) + rebias};
    if (magnitude < 0x400)
        result.value = (float)magnitude * 0x1p-24F;
    else if (magnitude >= 0x7c00)
        result.bits |= 0x7f800000;
    result.bits |= (bits & 0x8000) << 16;
    return result.value;
}

static uint32_t shift_to_nearest_even(uint32_t bits, unsigned shift)
{
    return (bits + (1U << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift;
}

static uint32_t f16_bits(union single number)
{
    const uint32_t sign = number.bits >> 16 & 0x8000;
    const float magnitude = fabsf(number.value);
    if (isnan(magnitude))
        return 0x7e00;
    if (magnitude >= 0x1p16F)
        return sign | 0x7c00;
    if (magnitude < 0x1p-14F)
        return sign | (uint32_t)lrintf(magnitude * 0x1p24F);
    return sign | shift_to_nearest_even((number.bits & 0x7fffffff) - rebias, 13);
}

double float_value(const struct type *type, uint64_t bits)
{
    switch (type->id) {
    case PARPRIM_F16:
        return f16_value((uint32_t)bits);
    case PARPRIM_BF16:
        return (union single){.bits = (uint32_t)bits << 16}.value;
    case PARPRIM_F32:
        return (union single){.bits = (uint32_t)bits}.value;
    default:
        return (union twice){.bits = bits}.value;
    }
}

uint64_t float_bits(const struct type *type, double value)
{
    const union single single = {.value = (float)value};
    switch (type->id) {
    case PARPRIM_F16:
        return f16_bits(single);
    case PARPRIM_BF16:
        return isnan(value) ? 0x7fc0 : shift_to_nearest_even(single.bits, 16);
    case PARPRIM_F32:
        return single.bits;
    default:
        return (union twice){.value = value}.bits;
    }
}

uint64_t special_item(const struct type *type, uint64_t *random)
{
    const uint64_t sign = random_next(random) & type->sign;
    if (!is_float(type))
        return (sign + random_below(random, 4) - 2) & type->ones;
    const uint64_t least_normal = (uint64_t)1 << type->fraction;
    const uint64_t magnitudes[] = {
        0,
        1,
        least_normal - 1,
        least_normal,
        float_bits(type, 1),
        type->infinity - 1,
        type->infinity,
        type->infinity + 1,
        type->infinity + least_normal / 2,
        type->sign - 1,
    };
    return sign | magnitudes[random_below(random, sizeof magnitudes / sizeof *magnitudes)];
}
