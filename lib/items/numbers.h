/* Items of any numeric type as their bits, in the low end of a uint64_t whose other bits are 0.
 * Callers pass a constant width and format. */
#ifndef PP_ITEMS_NUMBERS_H
#define PP_ITEMS_NUMBERS_H

#include "lib/items/floats.h"

enum pp_format { PP_WHOLE, PP_IEEE, PP_BFLOAT };

struct pp_number {
    unsigned bytes;
    enum pp_format format;
    bool is_signed; /* floats too */
};

PP_GENERIC uint64_t pp_top_bit(struct pp_number type)
{
    return pp_sign_bit(type.bytes);
}

PP_GENERIC uint64_t pp_wrap(struct pp_number type, uint64_t word)
{
    return word & pp_all_bits(type.bytes);
}

/* 0 for an unsigned type. */
PP_GENERIC uint64_t pp_sign_of(struct pp_number type)
{
    return (uint64_t)type.is_signed << (8 * type.bytes - 1);
}

/* Sign-extends or zero-extends an integer to 64 bits. */
PP_GENERIC uint64_t pp_extend(struct pp_number type, uint64_t item)
{
    return (item ^ pp_sign_of(type)) - pp_sign_of(type);
}

/* The bits of +infinity; 0 for integers. */
PP_GENERIC uint64_t pp_infinity_of(struct pp_number type)
{
    return type.format == PP_WHOLE    ? 0
           : type.format == PP_BFLOAT ? 0x7F80
           : type.bytes == 2          ? 0x7C00
           : type.bytes == 4          ? 0x7F800000
                                      : 0x7FF0000000000000;
}

PP_GENERIC bool pp_is_nan(struct pp_number type, uint64_t item)
{
    return type.format != PP_WHOLE && (item & (pp_top_bit(type) - 1)) > pp_infinity_of(type);
}

/* Of a float of up to 32 bits. */
PP_GENERIC float pp_single_value(struct pp_number type, uint64_t item)
{
    if (type.format == PP_BFLOAT)
        return pp_widen_bf16((uint32_t)item);
    return type.bytes == 2 ? pp_widen_f16((uint32_t)item) : pp_float_of((uint32_t)item);
}

PP_GENERIC double pp_double_value(struct pp_number type, uint64_t item)
{
    return type.bytes == 8 ? pp_double_of(item) : (double)pp_single_value(type, item);
}

PP_GENERIC uint64_t pp_round_single(struct pp_number type, float value)
{
    if (type.format == PP_BFLOAT)
        return pp_narrow_bf16(pp_bits_of(value));
    if (type.bytes == 2)
        return pp_narrow_f16(pp_bits_of(value));
    return type.bytes == 4 ? pp_bits_of(value) : pp_bits_of_double((double)value);
}

/* A 16-bit float goes by way of an F32 that is rounded to odd, so that no false tie arises. */
PP_GENERIC uint64_t pp_round_double(struct pp_number type, double value)
{
    if (type.bytes == 8)
        return pp_bits_of_double(value);
    const float nearest = (float)value;
    if (type.bytes == 4)
        return pp_bits_of(nearest);
    const double back = (double)nearest;
    const bool rounded_outward = value < 0 ? back < value : back > value;
    return pp_round_single(type,
                           pp_float_of((pp_bits_of(nearest) - rounded_outward) | (back != value)));
}

#endif
