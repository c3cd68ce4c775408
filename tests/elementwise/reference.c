/* Serial references for the element-wise calls. */
#include "tests/elementwise/reference.h"

#include "tests/support/random.h"

wide integer_value(const struct type *type, uint64_t bits)
{
    return type->is_signed && bits & type->sign ? (wide)bits - type->ones - 1 : (wide)bits;
}

/* Of the number digits x 2^exponent. */
static uint64_t round_digits(const struct type *type, bool negative, uint64_t digits, int exponent)
{
    const uint64_t sign = negative ? type->sign : 0;
    const int fraction = (int)type->fraction;
    const int least = 1 - (int)(type->infinity >> fraction) / 2 - fraction;
    if (digits == 0)
        return sign;
    const int normal = exponent + 63 - __builtin_clzll(digits) - fraction;
    const int last_place = normal > least ? normal : least;
    const int dropped = last_place - exponent;
    if (dropped > 65)
        return sign;
    wide kept = dropped > 0 ? (wide)digits >> dropped : (wide)digits << -dropped;
    if (dropped > 0) {
        const wide rest = digits - (kept << dropped), half = (wide)1 << (dropped - 1);
        kept += rest > half || (rest == half && kept % 2);
    }
    const wide bits = ((wide)(last_place - least) << fraction) + kept;
    return sign | (bits < type->infinity ? (uint64_t)bits : type->infinity);
}

uint64_t nearest_float(const struct type *type, double value)
{
    const uint64_t bits = float_bits(&types[PARPRIM_F64], value), unit = (uint64_t)1 << 52;
    const int field = (int)(bits >> 52 & 0x7ff);
    if (field == 0x7ff)
        return float_bits(type, value);
    return round_digits(type, bits >> 63, bits % unit + (field ? unit : 0),
                        (field ? field : 1) - 1075);
}

uint64_t exact_convert(const struct type *to, const struct type *from, uint64_t bits)
{
    if (!is_float(from)) {
        const wide value = integer_value(from, bits);
        return is_float(to) ? round_digits(to, value < 0, (uint64_t)(value < 0 ? -value : value), 0)
                            : (uint64_t)value;
    }
    const double value = float_value(from, bits);
    if (is_float(to))
        return nearest_float(to, value);
    if (is_nan(from, bits))
        return 0;
    const wide least = to->is_signed ? -(wide)to->sign : 0, greatest = least + to->ones;
    const wide whole = value > 1e30 ? greatest : value < -1e30 ? least : (wide)value;
    return (uint64_t)(whole > greatest ? greatest : whole < least ? least : whole);
}

static uint64_t apply_to_floats(const struct type *type, parprim_op op, uint64_t a, uint64_t b)
{
    const double x = float_value(type, a), y = float_value(type, b);
    if (is_nan(type, a) || is_nan(type, b))
        return type->ones;
    if (op == PARPRIM_MIN)
        return x == y ? a | b : x < y ? a : b;
    if (op == PARPRIM_MAX)
        return x == y ? a & b : x > y ? a : b;
    return nearest_float(type, op == PARPRIM_SUM        ? x + y
                               : op == PARPRIM_PRODUCT  ? x * y
                               : op == PARPRIM_SUBTRACT ? x - y
                                                        : x / y);
}

uint64_t reference_apply(const struct type *type, parprim_op op, uint64_t a, uint64_t b)
{
    if (is_float(type))
        return apply_to_floats(type, op, a, b);
    const wide x = integer_value(type, a), y = integer_value(type, b);
    const uint64_t results[] = {
        [PARPRIM_SUM] = a + b,
        [PARPRIM_PRODUCT] = a * b,
        [PARPRIM_MIN] = x < y ? a : b,
        [PARPRIM_MAX] = x > y ? a : b,
        [PARPRIM_AND] = a & b,
        [PARPRIM_OR] = a | b,
        [PARPRIM_XOR] = a ^ b,
        [PARPRIM_SUBTRACT] = a - b,
        [PARPRIM_DIVIDE] = y ? (uint64_t)(x / y) : UINT64_MAX,
        [PARPRIM_REMAINDER] = y ? (uint64_t)(x % y) : a,
        [PARPRIM_SHIFT_LEFT] = b < 64 ? a << b : 0,
        [PARPRIM_SHIFT_RIGHT] = (uint64_t)(x >> (b < 64 ? b : 64)),
    };
    return results[op];
}

uint64_t awkward_item(const struct type *type, uint64_t *random)
{
    const uint64_t kind = random_below(random, 8), width = 8 * type->bytes;
    uint64_t bits = random_next(random) & type->ones;
    if (kind == 0)
        return special_item(type, random);
    if (kind == 1)
        bits = random_below(random, 70);
    else if (kind % 2 && is_float(type))
        bits = float_bits(type, (double)(int64_t)(random_next(random) | 1) * 0x1p-90 *
                                    (double)((wide)1 << random_below(random, 96)));
    else if (kind % 2)
        bits >>= random_below(random, width);
    if (kind < 4)
        return bits;
    const uint64_t run = ((uint64_t)1 << random_below(random, width)) - 1;
    return ((bits & ~run) + random_below(random, 3) - 1) & type->ones;
}
