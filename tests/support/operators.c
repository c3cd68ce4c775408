/* The operators of scans, reductions and tables. */
#include "tests/support/operators.h"

uint64_t reference_identity(const struct type *type, parprim_op op)
{
    const uint64_t integer_least = type->is_signed ? type->sign : 0;
    switch (op) {
    case PARPRIM_PRODUCT:
        return is_float(type) ? float_bits(type, 1) : 1;
    case PARPRIM_MIN:
        return is_float(type) ? type->infinity : type->ones ^ integer_least;
    case PARPRIM_MAX:
        return is_float(type) ? type->sign | type->infinity : integer_least;
    case PARPRIM_AND:
        return type->ones;
    default:
        return 0;
    }
}

static uint64_t combine_floats(const struct type *type, parprim_op op, uint64_t a, uint64_t b)
{
    const double x = float_value(type, a);
    const double y = float_value(type, b);
    if (op == PARPRIM_SUM || op == PARPRIM_PRODUCT)
        return float_bits(type, reference_float_op(op, x, y));
    if (is_nan(type, a) || is_nan(type, b))
        return is_nan(type, a) ? a : b;
    const bool a_is_less = x < y || (x == y && a & type->sign);
    return a_is_less == (op == PARPRIM_MIN) ? a : b;
}

uint64_t reference_combine(const struct type *type, parprim_op op, uint64_t a, uint64_t b)
{
    if (is_float(type))
        return combine_floats(type, op, a, b);
    const uint64_t bias = type->is_signed ? type->sign : 0;
    switch (op) {
    case PARPRIM_SUM:
        return (a + b) & type->ones;
    case PARPRIM_PRODUCT:
        return a * b & type->ones;
    case PARPRIM_MIN:
        return (a ^ bias) < (b ^ bias) ? a : b;
    case PARPRIM_MAX:
        return (a ^ bias) > (b ^ bias) ? a : b;
    case PARPRIM_AND:
        return a & b;
    case PARPRIM_OR:
        return a | b;
    default:
        return a ^ b;
    }
}

const struct type *reference_accumulator(const struct type *out)
{
    return is_float(out) && out->bytes == 2 ? &types[PARPRIM_F32] : out;
}

uint64_t reference_convert(const struct type *to, const struct type *from, uint64_t bits)
{
    if (to == from)
        return bits;
    if (is_float(from))
        return float_bits(to, float_value(from, bits));
    return from->is_signed && bits & from->sign ? (bits | ~from->ones) & to->ones : bits;
}
