/* Seeded inputs. The checksums in tests/scan/scan.c depend on the floats made here. */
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
    "uniform",      "narrow range",  "few distinct", "all equal",    "sorted", "reversed",
    "AND of words", "giant bucket",  "outliers",     "last bits",    "normal", "specials",
    "AND of two",   "unit interval", "Zipf",         "Morton codes",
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

/* Integer keys get the bits of such floats, or their top byte. */
static uint64_t unit_interval_key(const struct type *type, uint64_t noise)
{
    const double value = (double)(noise >> 11) * 0x1p-53;
    if (is_float(type))
        return float_bits(type, value);
    if (type->bytes == 8)
        return float_bits(&types[PARPRIM_F64], value);
    return float_bits(&types[PARPRIM_F32], value) >> (32 - 8 * type->bytes);
}

size_t random_zipf(uint64_t *random, size_t most)
{
    const unsigned octaves = 64 - (unsigned)__builtin_clzll(most);
    const size_t low = (size_t)1 << random_below(random, octaves);
    return low + random_below(random, 2 * low <= most ? low : most - low + 1);
}

size_t random_size(uint64_t *random, size_t most)
{
    return random_zipf(random, most + 1) - 1;
}

enum distribution random_distribution(uint64_t *random)
{
    return (enum distribution)random_below(random, DISTRIBUTION_COUNT);
}

/* Moves bit i of 21 to bit 3 i. */
static uint64_t spread_by_three(uint64_t bits)
{
    uint64_t spread = 0;
    for (unsigned i = 0; i < 21; i += 3)
        spread |= ((bits >> i & 1) | (bits >> i & 2) << 2 | (bits >> i & 4) << 4) << 3 * i;
    return spread;
}

/* A point in one of 32 clusters, each a 64th of the space across. */
static uint64_t morton_key(const struct type *type, uint64_t common, uint64_t noise)
{
    const uint64_t centre = scramble(common + (noise >> 59));
    uint64_t code = 0;
    for (unsigned axis = 0; axis < 3; axis++)
        code |= spread_by_three((centre >> 21 * axis) + (noise >> 15 * axis & 0x7fff)) << axis;
    return code >> (64 - 8 * type->bytes);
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
        return scramble(common + noise % 16);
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
    case AND_OF_TWO:
        return noise & scramble(noise + 1);
    case UNIT_INTERVAL:
        return unit_interval_key(type, noise);
    case ZIPF:
        return random_zipf(random, (size_t)1 << 20);
    case MORTON:
        return morton_key(type, common, noise);
    default:
        return noise;
    }
}

/* By the seed, the high halves follow the distribution, take eight values, or are all equal. */
static void fill_halves(enum distribution distribution, void *keys, size_t count, uint64_t common,
                        uint64_t *random)
{
    const struct type *half = &types[PARPRIM_U64];
    for (size_t i = 0; i < count; i++) {
        const uint64_t high = make_key(half, distribution, i, count, common, random);
        const uint64_t highs[] = {high, (high >> 61) * 0x2000000000000001, common};
        set_item(keys, 8, 2 * i, make_key(half, distribution, i, count, common, random));
        set_item(keys, 8, 2 * i + 1, highs[common % 3]);
    }
}

void fill_keys(const struct type *type, enum distribution distribution, void *keys, size_t count,
               uint64_t seed)
{
    const uint64_t common = random_next(&seed);
    if (type->id == PARPRIM_U128) {
        fill_halves(distribution, keys, count, common, &seed);
        return;
    }
    for (size_t i = 0; i < count; i++)
        set_item(keys, type->bytes, i, make_key(type, distribution, i, count, common, &seed));
}

void fill_values(size_t value_bytes, void *values, size_t count)
{
    for (size_t i = 0; value_bytes && i < count; i++) {
        uint64_t word = i * 0x9e3779b97f4a7c15;
        for (size_t at = 0; at < value_bytes; at += 8, word = scramble(word + 1))
            copy_item((char *)values + i * value_bytes + at, 0, &word, 0,
                      value_bytes - at < 8 ? value_bytes - at : 8);
    }
}
