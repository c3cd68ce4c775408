/* Sorts by each method that a GPU chooses for a long array, and of keys built to mislead its
 * choice.
 */
#include "tests/sort/edges.h"
#include "tests/sort/pairs.h"

/* Where kernels/sort/survey.cuh looks: at single keys, and then at runs of them for its model. */
enum { SAMPLES = 4096, MODEL_RUNS = 2048, RUN = 8 };

/* For a count below 2^32. */
static size_t sampled_index(uint64_t number, uint64_t count)
{
    const uint64_t fraction = number * 0x9e3779b97f4a7c15;
    return ((fraction >> 32) * count + ((fraction & UINT32_MAX) * count >> 32)) >> 32;
}

static void set_key(struct pairs *pairs, size_t index, uint64_t key)
{
    set_item(pairs->keys.in.items, pairs->order.key->bytes, index, key);
}

static struct kind surveyed_kind(size_t number)
{
    static const struct kind kinds[] = {
        {.key = PARPRIM_U32},
        {.key = PARPRIM_U64, .value_bytes = 4},
        {.key = PARPRIM_F32, .value_bytes = 4, .flags = PARPRIM_INDICES | PARPRIM_DESCENDING},
        {.key = PARPRIM_F64},
        {.key = PARPRIM_I32, .value_bytes = 8},
        {.key = PARPRIM_I64, .flags = PARPRIM_DESCENDING},
        {.key = PARPRIM_U32, .value_bytes = 2},
    };
    return kinds[number % LENGTH(kinds)];
}

/* Two humps of keys, each a width from a start, which wrap round at the type's end. */
struct humps {
    uint64_t starts[2], widths[2];
};

/* Of any width, and often against an end of the signed or the unsigned range. */
static struct humps random_humps(uint64_t *random, size_t key_bits)
{
    struct humps humps = {0};
    const size_t width_bits = 17 + random_below(random, key_bits - 17);
    for (size_t i = 0; i < 2; i++) {
        const uint64_t half = (uint64_t)1 << (key_bits - 1),
                       least = (uint64_t)1 << (width_bits - 1);
        const uint64_t width = least + random_next(random) % least, anywhere = random_next(random);
        const uint64_t starts[] = {
            0, -width, half, half - width, anywhere, anywhere, humps.starts[0] + 3 * width};
        humps.widths[i] = width;
        humps.starts[i] = starts[random_below(random, LENGTH(starts) - (i == 0))];
    }
    return humps;
}

static uint64_t key_in_humps(const struct humps *humps, uint64_t *random)
{
    const size_t i = random_below(random, 3) == 0;
    const uint64_t half = humps->widths[i] / 2;
    return humps->starts[i] + random_next(random) % half + random_next(random) % half;
}

enum hidden { NOTHING, ANYWHERE, SPIKE, NARROW_SPIKE, ONE_KEY, BESIDE, HIDDEN_KINDS };

static uint64_t hidden_key(enum hidden hidden, const struct humps *humps, uint64_t *random)
{
    const uint64_t middle = humps->starts[0] + humps->widths[0] / 2, bits = random_next(random);
    switch (hidden) {
    case ANYWHERE:
        return bits;
    case SPIKE:
        return middle + bits % (humps->widths[0] / 512);
    case NARROW_SPIKE: /* with a few keys that a guess at its varying bits misses */
        return middle + (bits % 4096 ? bits >> 61 : bits % (humps->widths[0] / 512));
    case ONE_KEY:
        return middle;
    case BESIDE:
        return humps->starts[bits >> 63] - humps->widths[0] + bits % humps->widths[0] * 3;
    default:
        return key_in_humps(humps, random);
    }
}

/* Half of the keys that no sample sees are the hidden ones. */
static void check_humps(struct pairs *pairs, enum hidden hidden)
{
    const size_t count = pairs->limits.length;
    uint64_t *const random = &pairs->random;
    const struct humps humps = random_humps(random, 8 * pairs->order.key->bytes);
    pairs_fill(pairs, UNIFORM, pairs->limits);
    pairs_remark(pairs, "replaced by humps at %llx and %llx, hiding kind %d",
                 (unsigned long long)humps.starts[0], (unsigned long long)humps.starts[1],
                 (int)hidden);
    for (size_t i = 0; i < count; i++)
        set_key(pairs, i, hidden_key(i % 2 ? hidden : NOTHING, &humps, random));
    for (size_t i = 0; i < SAMPLES; i++)
        set_key(pairs, sampled_index(i, count), key_in_humps(&humps, random));
    for (size_t i = 0; i < (size_t)MODEL_RUNS * RUN; i++)
        set_key(pairs, sampled_index(SAMPLES + i / RUN, count / RUN) * RUN + i % RUN,
                key_in_humps(&humps, random));
    pairs_check(pairs, pairs_layout(pairs));
}

TEST("smooth keys, and others that a model's samples miss", ON_GPU)
{
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(7, 3); i++) {
        pairs_plan(&pairs, with_flags(surveyed_kind(i), PARPRIM_EXTERNAL_WORKSPACE),
                   array_of(PORTABLE_SURVEYED_COUNT + 1001 * i));
        for (size_t j = 0; j < scaled(3 * (size_t)HIDDEN_KINDS, 2); j++)
            check_humps(&pairs, (enum hidden)((2 * i + j) % HIDDEN_KINDS));
    }
}

static const struct {
    enum distribution sample, rest;
} deceptions[] = {
    {ALL_EQUAL, UNIFORM},    {AND_OF_WORDS, UNIFORM},   {UNIFORM, GIANT_BUCKET},
    {NARROW_RANGE, UNIFORM}, {GIANT_BUCKET, UNIFORM},   {UNIFORM, AND_OF_WORDS},
    {LAST_BITS, ZIPF},       {ALL_EQUAL, AND_OF_WORDS}, {AND_OF_WORDS, ALL_EQUAL},
    {NORMAL, ALL_EQUAL},     {FEW_DISTINCT, NORMAL},
};

static void check_deception(struct pairs *pairs, size_t number)
{
    const struct type *key = pairs->order.key;
    void *sample = case_alloc(SAMPLES * key->bytes);
    pairs_fill(pairs, deceptions[number].rest, pairs->limits);
    pairs_remark(pairs, "but the sample is %s", distribution_names[deceptions[number].sample]);
    fill_keys(key, deceptions[number].sample, sample, SAMPLES, ~pairs->seed);
    for (size_t i = 0; i < SAMPLES; i++)
        copy_item(pairs->keys.in.items, sampled_index(i, pairs->shape.length), sample, i,
                  key->bytes);
    pairs_check(pairs, pairs_layout(pairs));
}

TEST("a misleading sample", ON_BOTH)
{
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < 4; i++) {
        pairs_plan(&pairs, common_kind(i), array_of(PORTABLE_SURVEYED_COUNT + 1001 * i));
        for (size_t j = 0; j < sized(backend, LENGTH(deceptions), 3, 1); j++)
            check_deception(&pairs, (i + 4 * j) % LENGTH(deceptions));
    }
}

TEST("the shortest arrays that a large GPU surveys", ON_GPU | NOT_QUICK)
{
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < 4; i++) {
        pairs_plan(&pairs, surveyed_kind(i), array_of(NATIVE_SURVEYED_COUNT + i));
        check_deception(&pairs, i);
        check_humps(&pairs, (enum hidden)(ANYWHERE + i));
    }
}

/* The number of bytes that vary decides which array each pass writes. Their values are few and
 * uneven, so that a survey takes neither bits nor a model. */
TEST("LSD passes over every set of varying bytes", ON_GPU)
{
    static const struct kind kinds[] = {
        {.key = PARPRIM_I32, .flags = PARPRIM_DESCENDING},
        {.key = PARPRIM_U32, .value_bytes = 4},
        {.key = PARPRIM_I16, .value_bytes = 8, .flags = PARPRIM_INDICES},
        {PARPRIM_U32, 0, 0, 0, 20},
        {PARPRIM_U32, 1, 0, 8, 24},
        {.key = PARPRIM_U8, .value_bytes = 4},
    };
    const struct layout layouts[] = {apart, in_place, {.values.in_place = true}};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(LENGTH(kinds), 4); i++) {
        pairs_plan(&pairs, kinds[i], array_of(PORTABLE_SURVEYED_COUNT + 77));
        const size_t bytes = pairs.order.key->bytes, sets = (size_t)1 << bytes;
        for (size_t set = is_quick() ? sets - 1 - i % 2 * 2 : 0; set < sets;
             set += scaled(1, sets)) {
            uint64_t varying = 0;
            for (size_t byte = 0; byte < bytes; byte++)
                varying |= (uint64_t)(set >> byte & 1) * 0x9b << 8 * byte;
            pairs_fill(&pairs, AND_OF_TWO, pairs.limits);
            pairs_remark(&pairs, "in the bits %llx alone", (unsigned long long)varying);
            for (size_t at = 0; at < pairs.limits.length; at++)
                set_key(&pairs, at,
                        (get_item(pairs.keys.in.items, bytes, at) & varying) | 0x24242424);
            pairs_check_layouts(&pairs, layouts, scaled(LENGTH(layouts), 2));
        }
    }
}

/* Keys alone that are all frequent are filled in without a move. One other key forbids that. */
TEST("frequent keys alone, and one other", ON_GPU)
{
    static const struct kind kinds[] = {{.key = PARPRIM_F32, .flags = PARPRIM_DESCENDING},
                                        {.key = PARPRIM_U64}};
    const struct layout layouts[] = {apart, in_place};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        pairs_plan(&pairs, kinds[i], array_of(PORTABLE_SURVEYED_COUNT + 5));
        for (size_t others = 0; others < scaled(2, 1); others++) {
            pairs_fill(&pairs, UNIFORM, pairs.limits);
            pairs_remark(&pairs, "replaced by 7 keys, but for %zu", others);
            for (size_t at = others; at < pairs.limits.length; at++)
                set_key(&pairs, at, scramble(random_below(&pairs.random, 7)));
            pairs_check_layouts(&pairs, layouts, scaled(LENGTH(layouts), 1));
        }
    }
}

/* Under the radix sort's test setting, keys alone of any length are counted. */
TEST("counts of 16-bit keys", ON_GPU)
{
    static const parprim_type keys[] = {PARPRIM_BF16, PARPRIM_I16, PARPRIM_F16};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(6, 1); i++) {
        const size_t most = scaled(1000003, 70001);
        const unsigned flags = PARPRIM_EXTERNAL_WORKSPACE | (i % 2 ? PARPRIM_DESCENDING : 0);
        pairs_plan(&pairs, (struct kind){.key = keys[i % LENGTH(keys)], .flags = flags},
                   array_of(most));
        pairs_fill(&pairs, UNIFORM, pairs.limits);
        pairs_remark(&pairs, "replaced by every key in turn");
        for (size_t at = 0; at < most; at++)
            set_key(&pairs, at, at);
        pairs_check(&pairs, pairs_layout(&pairs));
        for (size_t j = 0; j < scaled(30, 4); j++)
            pairs_check_new(&pairs, random_distribution(&pairs.random),
                            array_of(j % 2 ? j : random_size(&pairs.random, most)));
    }
}

/* A bucket of pairs rebuilds its keys from their codes, unless it may hold a zero or a NaN. */
TEST("pairs of floats beside zero and infinity", ON_BOTH)
{
    static const struct {
        parprim_type type;
        uint64_t infinity;
    } floats[] = {
        {PARPRIM_F32, 0x7f800000}, {PARPRIM_F64, 0x7ff0000000000000}, {PARPRIM_F16, 0x7c00}};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(2 * LENGTH(floats), 2); i++) {
        const struct kind kind = {floats[i % LENGTH(floats)].type, 4,
                                  .flags = i % 2 ? PARPRIM_DESCENDING : 0};
        const uint64_t infinity = floats[i % LENGTH(floats)].infinity;
        const uint64_t leasts[] = {0, 1, infinity - 9, infinity - 8};
        pairs_plan(&pairs, kind, array_of(3001));
        const uint64_t sign = (uint64_t)1 << (8 * pairs.order.key->bytes - 1);
        for (size_t j = 0; j < 3 * LENGTH(leasts); j++) {
            pairs_fill(&pairs, UNIFORM, pairs.limits);
            pairs_remark(&pairs, "replaced by ten magnitudes, case %zu", j);
            for (size_t at = 0; at < pairs.limits.length; at++) {
                const bool is_negative = j % 3 == 2 ? random_below(&pairs.random, 2) : j % 3;
                set_key(&pairs, at,
                        is_negative * sign + leasts[j / 3] + random_below(&pairs.random, 10));
            }
            pairs_check(&pairs, pairs_layout(&pairs));
        }
    }
}

/* Repeated 64-bit keys crowd a bucket's bins, and it sorts them by a guess at the bits that decide.
 * The guess looks at each warp's first 32 keys, and so misses two that are close elsewhere. */
TEST("two close keys among repeated ones", ON_GPU)
{
    enum { COUNT = 4001, CLOSE = 100 };
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(4, 2); i++) {
        pairs_plan(&pairs, (struct kind){.key = PARPRIM_U64, .value_bytes = i % 2 * 4},
                   array_of(COUNT));
        for (unsigned bit = i / 2; bit < 56; bit += scaled(2, 20)) {
            const uint64_t key = random_next(&pairs.random), step = (uint64_t)1 << bit;
            pairs_fill(&pairs, UNIFORM, pairs.limits);
            pairs_remark(&pairs, "replaced by 5 keys, and two that differ in bit %u", bit);
            for (size_t at = 0; at < COUNT; at++)
                set_key(&pairs, at, scramble(key + random_below(&pairs.random, 5)));
            set_key(&pairs, CLOSE, key | step);
            set_key(&pairs, CLOSE + 1, key & ~step);
            pairs_check(&pairs, pairs_layout(&pairs));
        }
    }
}
