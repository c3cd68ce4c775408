/* The reference for float sums by key. It scales by the C library's functions, and leaves the
 * rounding to the compiler's conversions. */
#include "tests/table/float_sums.h"

#include "tests/support/random.h"

#include <float.h>
#include <math.h>

__extension__ typedef __int128 wide;

uint64_t random_float(const struct type *type, enum float_range range, uint64_t *random)
{
    const uint64_t top = type->infinity >> type->fraction;
    const uint64_t least[FLOAT_RANGE_COUNT] = {top / 2 - 8, top / 2 - 60, 0, top - 3, 0};
    const uint64_t spans[FLOAT_RANGE_COUNT] = {16, 120, 3, 3, top};
    const uint64_t noise = random_next(random);
    if (range == SPECIAL_FLOATS && random_below(random, 16) == 0)
        return special_item(type, random);
    const uint64_t exponent = least[range] + random_below(random, spans[range]);
    return (noise & type->ones & ~type->infinity) | exponent << type->fraction;
}

void float_sum_survey(const struct type *type, struct float_sum *sum, uint64_t item)
{
    const double value = float_value(type, item);
    sum->has_items = true;
    if (!isfinite(value))
        sum->special += (float)value;
    else if (fabs(value) > sum->greatest)
        sum->greatest = fabs(value);
}

/* The greatest item has 64 (F32) or 96 (F64) bits from the unit up. */
static int unit_exponent(const struct type *type, const struct float_sum *sum)
{
    int exponent = 0;
    (void)frexp(fmax(sum->greatest, type->bytes == 4 ? FLT_MIN : DBL_MIN), &exponent);
    return exponent - (type->bytes == 4 ? 64 : 96);
}

void float_sum_add(const struct type *type, struct float_sum *sum, uint64_t item)
{
    const double value = float_value(type, item);
    if (isfinite(value))
        sum->total += (wide)ldexp(value, -unit_exponent(type, sum));
}

uint64_t float_sum_onto(const struct type *type, const struct float_sum *sum, uint64_t before)
{
    const int unit = unit_exponent(type, sum);
    const double rounded =
        type->bytes == 4 ? ldexpf((float)sum->total, unit) : ldexp((double)sum->total, unit);
    return float_bits(type,
                      float_value(type, before) + (sum->special != 0 ? sum->special : rounded));
}
