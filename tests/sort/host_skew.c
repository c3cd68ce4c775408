/* The CPU's sort of keys whose leading bits tell few of them apart. A sample then gives a leaf more
 * passes, and a split its splitters. */
#include "tests/sort/pairs.h"

static const struct kind kinds[] = {
    {.key = PARPRIM_U64},
    {.key = PARPRIM_F64, .value_bytes = 4, .flags = PARPRIM_INDICES},
    {.key = PARPRIM_U32, .value_bytes = 8, .flags = PARPRIM_DESCENDING},
    {PARPRIM_I64, 4, 0, 7, 61},
    {.key = PARPRIM_F32, .flags = PARPRIM_DESCENDING},
    {.key = PARPRIM_BF16, .value_bytes = 4},
};

static void set_key(struct pairs *pairs, size_t index, uint64_t bits)
{
    set_item(pairs->keys.in.items, pairs->order.key->bytes, index, bits);
}

/* As likely in one octave as in another. */
static uint64_t log_uniform(struct pairs *pairs)
{
    const uint64_t bits = random_next(&pairs->random) >> (64 - 8 * pairs->order.key->bytes);
    return bits >> random_below(&pairs->random, 8 * pairs->order.key->bytes);
}

/* Enough items for a split, and for two threads. */
static void plan_split(struct pairs *pairs, struct kind kind)
{
    pairs_plan(pairs, kind, array_of(900 * KIB / (types[kind.key].bytes + kind.value_bytes) + 3));
}

/* The sparser the bits that vary, the more passes a leaf takes. */
TEST("leaves of every number of passes", ON_HOST | ALSO_PORTABLE)
{
    static const size_t counts[] = {1001, 128, 127, 9001};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(LENGTH(kinds), 2); i++) {
        pairs_plan(&pairs, kinds[i], array_of(counts[LENGTH(counts) - 1]));
        for (unsigned gap = 2; gap <= 7; gap++) {
            uint64_t varying = 0;
            for (unsigned bit = 0; bit < 64; bit += gap)
                varying |= UINT64_C(1) << (63 - bit);
            for (size_t j = 0; j < scaled(LENGTH(counts), 2); j++) {
                pairs_fill(&pairs, UNIFORM, array_of(counts[j]));
                pairs_remark(&pairs, "but one bit in %u varies", gap);
                for (size_t k = 0; k < counts[j]; k++)
                    set_key(&pairs, k, random_next(&pairs.random) & varying);
                pairs_check(&pairs, pairs_layout(&pairs));
            }
        }
    }
}

/* Frequent keys lie at both ends of the range, next to each other, and in the middle. */
TEST("splitters", ON_HOST)
{
    static const uint64_t frequent[] = {0, UINT64_MAX, 1, UINT64_MAX - 1, 128, INT64_MAX};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(LENGTH(kinds), 1); i++) {
        plan_split(&pairs, kinds[i]);
        for (size_t hot = 0; hot <= scaled(LENGTH(frequent), 0); hot += LENGTH(frequent)) {
            pairs_fill(&pairs, UNIFORM, pairs.limits);
            pairs_remark(&pairs, "but log-uniform, with %zu frequent keys", hot);
            for (size_t k = 0; k < pairs.shape.length; k++) {
                const size_t draw = random_below(&pairs.random, LENGTH(frequent) + 1);
                set_key(&pairs, k, draw < hot ? frequent[draw] : log_uniform(&pairs) >> 8);
            }
            pairs_check(&pairs, pairs_layout(&pairs));
        }
    }
}

/* A split copies a block of keys with one digit whole, and buffers those of the others. */
TEST("nearly sorted keys", ON_HOST)
{
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(LENGTH(kinds), 2); i++) {
        plan_split(&pairs, kinds[i]);
        for (size_t gap = 100; gap <= scaled(100000, 100); gap *= 1000) {
            pairs_fill(&pairs, i % 2 ? REVERSED : SORTED, pairs.limits);
            pairs_remark(&pairs, "but for one key in %zu", gap);
            for (size_t k = 7; k < pairs.shape.length; k += 1 + random_below(&pairs.random, gap))
                set_key(&pairs, k, random_next(&pairs.random));
            pairs_check(&pairs, pairs_layout(&pairs));
        }
    }
}

/* Where lib/sort/host_radix_passes.c looks, for a count below 2^32. */
static size_t sampled_index(uint64_t number, uint64_t count)
{
    uint64_t hash = (number + 1) * 0xBF58476D1CE4E5B9;
    hash = (hash ^ hash >> 29) * 0x94D049BB133111EB;
    return (hash >> 32) * count >> 32;
}

/* Only the sample is skewed, or only the rest. */
TEST("a misleading sample", ON_HOST)
{
    enum { SAMPLES = 1024 };
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t turn = 0; turn < scaled(8, 2); turn++) {
        const bool sample_is_skewed = turn % 2;
        plan_split(&pairs, kinds[turn / 4]);
        pairs_fill(&pairs, sample_is_skewed ? UNIFORM : AND_OF_WORDS,
                   turn / 2 % 2 ? array_of(20011) : pairs.limits);
        pairs_remark(&pairs, "but the sample is %s", sample_is_skewed ? "tiny" : "uniform");
        for (size_t i = 0; i < SAMPLES; i++)
            set_key(&pairs, sampled_index(i, pairs.shape.length),
                    sample_is_skewed ? log_uniform(&pairs) >> 8 : random_next(&pairs.random));
        pairs_check(&pairs, pairs_layout(&pairs));
    }
}
