/* The operators, and the scan for those of them that are exact. */
#include "tests/support/reference.h"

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
        return float_bits(type, op == PARPRIM_SUM ? x + y : x * y);
    if (is_nan(type, a) || is_nan(type, b))
        return is_nan(type, a) ? a : b;
    const bool a_is_less = x < y || (x == y && a & type->sign);
    return a_is_less == (op == PARPRIM_MIN) ? a : b;
}

static inline uint64_t combine(const struct type *type, parprim_op op, uint64_t a, uint64_t b)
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

uint64_t reference_combine(const struct type *type, parprim_op op, uint64_t a, uint64_t b)
{
    return combine(type, op, a, b);
}

void reference_scan(const struct type *type, parprim_op op, unsigned flags, void *out,
                    const void *in, size_t count)
{
    if (op_rounds(type, op)) {
        reference_float_scan(type, op, flags, out, in, count, NULL);
        return;
    }
    uint64_t before = reference_identity(type, op);
    for (size_t step = 0; step < count; step++) {
        const size_t i = flags & PARPRIM_BACKWARD ? count - 1 - step : step;
        const uint64_t after = combine(type, op, before, get_item(in, type->bytes, i));
        set_item(out, type->bytes, i, flags & PARPRIM_EXCLUSIVE ? before : after);
        before = after;
    }
}
