/* Seeded inputs. The checksums in tests/scan.c depend on the floats made here. */
#include "tests/support/inputs.h"

#include "tests/support/random.h"

/* Either sign, and eleven binades up to 2: sums round at every step and fit in F16. */
static uint64_t mixed_magnitude(const struct type *type, uint64_t one, uint64_t *random)
{
    const uint64_t unit = (uint64_t)1 << type->fraction;
    const uint64_t noise = random_next(random) & (type->sign | (unit - 1));
    return noise | (one - random_below(random, 11) * unit);
}

/* Floats are twice as dense below 1 as above, so these factors cancel on average. */
static uint64_t near_one(const struct type *type, uint64_t one, uint64_t *random)
{
    const uint64_t noise = random_next(random);
    const unsigned bits = type->fraction > 11 ? type->fraction - 10 : 1;
    const uint64_t steps = random_next(random) >> (64 - bits);
    return (noise & type->sign) | (noise & 1 ? one + steps : one - 2 * steps);
}

/* Level 0 is nearest to the operator's identity and level 63 furthest from it. */
static uint64_t extreme(const struct type *type, parprim_op op, uint64_t level, uint64_t noise)
{
    if (is_float(type)) {
        const double value = (double)level - 20 + (double)(noise % 1024) / 1024;
        return float_bits(type, op == PARPRIM_MAX ? value : -value);
    }
    const uint64_t step = type->sign / 32;
    const uint64_t rising = level * step + (noise & (step - 1));
    return (op == PARPRIM_MAX ? rising : ~rising) ^ (type->is_signed ? type->sign : 0);
}

/* For the operators that saturate, only an `event` moves the result. */
static uint64_t saturating_item(const struct type *type, parprim_op op, uint64_t event,
                                uint64_t noise)
{
    if (op == PARPRIM_MIN || op == PARPRIM_MAX)
        return extreme(type, op, event < 63 ? event : 63, noise);
    /* Events take the bits in turn, slowly enough that some are left at the end. */
    const uint64_t bit = event ? type->sign >> (event * type->bytes / 8 % (8 * type->bytes)) : 0;
    return op == PARPRIM_OR ? bit : ~bit;
}

static void fill_bytes(void *items, size_t bytes, uint64_t seed)
{
    for (size_t i = 0; i < bytes / 8; i++)
        set_item(items, 8, i, random_next(&seed));
    for (size_t i = bytes / 8 * 8; i < bytes; i++)
        set_item(items, 1, i, random_next(&seed));
}

void fill_scan_input(const struct type *type, parprim_op op, unsigned flags, void *items,
                     size_t count, uint64_t seed)
{
    if (!is_float(type) && (op == PARPRIM_SUM || op == PARPRIM_XOR)) {
        fill_bytes(items, count * type->bytes, seed);
        return;
    }
    const uint64_t one = is_float(type) ? float_bits(type, 1) : 1;
    uint64_t events = 0;
    size_t next_event = 1;
    for (size_t step = 0; step < count; step++) {
        uint64_t bits = random_next(&seed);
        if (op == PARPRIM_SUM) {
            bits = mixed_magnitude(type, one, &seed);
        } else if (op == PARPRIM_PRODUCT) {
            bits = is_float(type) ? near_one(type, one, &seed) : bits | 1;
        } else if (step == next_event) {
            /* The gaps grow, so that prefixes of every length have events near their end. */
            next_event += 1 + random_below(&seed, step / 2 + 2);
            bits = saturating_item(type, op, ++events, bits);
        } else {
            bits = saturating_item(type, op, 0, bits);
        }
        set_item(items, type->bytes, flags & PARPRIM_BACKWARD ? count - 1 - step : step, bits);
    }
}

const char *const distribution_names[DISTRIBUTION_COUNT] = {
    "uniform",      "narrow range", "few distinct", "all equal", "sorted", "reversed",
    "AND of words", "giant bucket", "outliers",     "last bits", "normal", "specials",
};

static uint64_t ascending_key(const struct type *type, size_t index, size_t count)
{
    if (is_float(type))
        return float_bits(type, ((double)index / (double)count - 0.5) * 1000);
    const uint64_t rank = UINT64_MAX / count * index >> (64 - 8 * type->bytes);
    return type->is_signed ? rank ^ type->sign : rank;
}

/* The sum of four uniform numbers is bell-shaped enough. */
static uint64_t normal_key(const struct type *type, uint64_t *random)
{
    uint64_t sum = 0;
    for (int i = 0; i < 4; i++)
        sum += random_next(random) / 4;
    if (is_float(type))
        return float_bits(type, ((double)sum * 0x1p-64 - 0.5) * 7);
    return (sum >> (64 - 8 * type->bytes)) ^ (type->is_signed ? type->sign : 0);
}

static uint64_t make_key(const struct type *type, enum distribution distribution, size_t index,
                         size_t count, uint64_t common, uint64_t *random)
{
    const uint64_t noise = random_next(random);
    const uint64_t low_half = type->ones >> (4 * type->bytes);
    switch (distribution) {
    case NARROW_RANGE:
        return common + noise % (type->bytes > 2 ? 1000003 : 41);
    case FEW_DISTINCT:
        return scramble(common + noise % 13);
    case ALL_EQUAL:
        return common;
    case SORTED:
        return ascending_key(type, index, count);
    case REVERSED:
        return ascending_key(type, count - 1 - index, count);
    case AND_OF_WORDS:
        return noise & scramble(noise + 1) & scramble(noise + 2) & scramble(noise + 3);
    case GIANT_BUCKET:
        return random_below(random, 10) ? common ^ (noise & low_half) : noise;
    case OUTLIERS:
        return random_below(random, count) < 5 ? noise : noise & low_half;
    case LAST_BITS:
        return common ^ (noise & 7);
    case NORMAL:
        return normal_key(type, random);
    case SPECIALS:
        return random_below(random, 4) ? special_item(type, random) : noise | type->infinity;
    default:
        return noise;
    }
}

void fill_keys(const struct type *type, enum distribution distribution, void *keys, size_t count,
               uint64_t seed)
{
    const uint64_t common = random_next(&seed);
    for (size_t i = 0; i < count; i++)
        set_item(keys, type->bytes, i, make_key(type, distribution, i, count, common, &seed));
}

void fill_values(size_t value_bytes, void *values, size_t count)
{
    for (size_t i = 0; value_bytes && i < count; i++)
        set_item(values, value_bytes, i, i * 0x9e3779b97f4a7c15);
}
