/* Sorts of uneven keys, and of keys built to defeat a radix sort that starts from the top. */
#include "tests/sort/edges.h"
#include "tests/sort/pairs.h"

enum { SAMPLES = 4096 };

static void test_distributions(const struct backend *backend)
{
    static const struct kind more[] = {{.key = PARPRIM_F64},
                                       {.key = PARPRIM_BF16},
                                       {PARPRIM_U32, 0, 0, 5, 29},
                                       {PARPRIM_I64, 4, 0, 20, 64}};
    const size_t most = sized(backend, 300007, 33001, PORTABLE_SAMPLED_COUNT + 99);
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < scaled(COMMON_KINDS + LENGTH(more), 6); i++) {
        rig_plan(&rig, i < COMMON_KINDS ? common_kind(i) : more[i - COMMON_KINDS], array_of(most));
        for (size_t d = 0; d < DISTRIBUTION_COUNT; d++) {
            if (scaled(true, i == d % 4 || d == GIANT_BUCKET))
                rig_check_new(&rig, (enum distribution)d, array_of(most - d));
            if (!is_quick())
                rig_check_new(&rig, (enum distribution)d, array_of(1000 + 700 * ((d + i) % 16)));
        }
    }
    rig_finish(&rig);
}

static void test_millions(const struct backend *backend)
{
    static const struct {
        struct kind kind;
        enum distribution distribution;
        size_t count;
    } runs[] = {
        {{.key = PARPRIM_U32}, UNIFORM, 6000011},
        {{.key = PARPRIM_U64}, UNIFORM, 3000017},
        {{.key = PARPRIM_I32}, GIANT_BUCKET, 2000000},
        {{.key = PARPRIM_I64}, GIANT_BUCKET, 2000000},
        {{.key = PARPRIM_U32}, AND_OF_WORDS, 2000000},
        {{.key = PARPRIM_U64}, AND_OF_WORDS, 2000000},
        {{.key = PARPRIM_U32}, FEW_DISTINCT, 2000000},
        {{.key = PARPRIM_U64}, OUTLIERS, 2000000},
        {{.key = PARPRIM_F32}, NORMAL, 3000000},
        {{.key = PARPRIM_F64}, NORMAL, 2000000},
        {{.key = PARPRIM_U32, .value_bytes = 4}, NARROW_RANGE, 2000000},
        {{.key = PARPRIM_F64, .value_bytes = 8}, SPECIALS, 2000000},
        {{.key = PARPRIM_U64, .value_bytes = 4, .flags = PARPRIM_INDICES}, MORTON, 3000000},
        {{PARPRIM_U32, 0, 0, 4, 27}, UNIFORM, 3000000},
    };
    const struct layout layouts[] = {apart, in_place};
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < scaled(LENGTH(runs), backend->is_gpu ? 2 : 1); i++) {
        const size_t count = sized(backend, runs[i].count, runs[i].count / 6, 1300003);
        rig_plan(&rig, with_flags(runs[i].kind, i / 2 % 2 ? PARPRIM_DESCENDING : 0),
                 array_of(count));
        rig_fill(&rig, runs[i].distribution, rig.limits);
        rig_check_layouts(&rig, layouts, scaled(2, 1));
    }
    rig_finish(&rig);
}

/* Each level of 8 bits peels off a few keys and leaves the rest in one bucket. */
static void test_deepest_split(const struct backend *backend)
{
    const size_t count = scaled(PORTABLE_SAMPLED_COUNT + 7, 20011);
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 4); i++) {
        rig_plan(&rig, common_kind(i), array_of(count));
        rig_fill(&rig, LAST_BITS, rig.limits);
        rig_remark(&rig, "an outlier in every bit");
        for (size_t bit = 0; bit < 8 * rig.order.key->bytes; bit++) {
            unsigned char *key = buffer_item(&rig.keys.in, rig_below(&rig, count));
            key[bit / 8] ^= (unsigned char)(1 << bit % 8);
        }
        rig_check(&rig, rig_layout(&rig));
    }
    rig_finish(&rig);
}

/* A shortcut for ordered input must see a swap between tiles, and must not reverse a tie. */
static void test_nearly_sorted(const struct backend *backend)
{
    enum { COUNT = 40001 };
    static const size_t edges[] = {16384, 4096, COUNT - 1, 1,    20000, 32,    256,   1024,
                                   2048,  3072, 6144,      8192, 9216,  12288, 24576, 32768};
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < 4; i++) {
        rig_plan(&rig, common_kind(i), array_of(COUNT));
        for (size_t j = 0; j < sized(backend, 2 * LENGTH(edges), 12, 2); j++) {
            const size_t edge = edges[j / 2];
            const bool tie = j % 2 && rig.kind.value_bytes;
            const size_t bytes = rig.order.key->bytes;
            rig_fill(&rig, rig.order.descending == (j % 2) ? SORTED : REVERSED, rig.limits);
            rig_remark(&rig, "a %s before index %zu", tie ? "tie" : "swap", edge);
            const uint64_t before = get_item(rig.keys.in.items, bytes, edge - 1);
            if (!tie)
                copy_item(rig.keys.in.items, edge - 1, rig.keys.in.items, edge, bytes);
            set_item(rig.keys.in.items, bytes, edge, before);
            rig_check(&rig, rig_layout(&rig));
        }
    }
    rig_finish(&rig);
}

static const struct {
    enum distribution sample, rest;
} deceptions[] = {
    {ALL_EQUAL, UNIFORM},    {AND_OF_WORDS, UNIFORM},   {UNIFORM, GIANT_BUCKET},
    {NARROW_RANGE, UNIFORM}, {GIANT_BUCKET, UNIFORM},   {UNIFORM, AND_OF_WORDS},
    {LAST_BITS, ZIPF},       {ALL_EQUAL, AND_OF_WORDS}, {AND_OF_WORDS, ALL_EQUAL},
};

/* Where kernels/sort/sample.cuh looks, for a count below 2^32. */
static size_t sampled_index(uint64_t number, uint64_t count)
{
    const uint64_t fraction = number * 0x9e3779b97f4a7c15;
    return ((fraction >> 32) * count + ((fraction & UINT32_MAX) * count >> 32)) >> 32;
}

static void check_deception(struct rig *rig, size_t number)
{
    const struct type *key = rig->order.key;
    void *sample = case_alloc(SAMPLES * key->bytes);
    rig_fill(rig, deceptions[number].rest, rig->limits);
    rig_remark(rig, "but the sample is %s", distribution_names[deceptions[number].sample]);
    fill_keys(key, deceptions[number].sample, sample, SAMPLES, ~rig->seed);
    for (size_t i = 0; i < SAMPLES; i++)
        copy_item(rig->keys.in.items, sampled_index(i, rig->shape.length), sample, i, key->bytes);
    rig_check(rig, rig_layout(rig));
}

static void test_misleading_sample(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < 4; i++) {
        rig_plan(&rig, common_kind(i), array_of(PORTABLE_SAMPLED_COUNT + 1001 * i));
        for (size_t j = 0; j < sized(backend, LENGTH(deceptions), 3, 1); j++)
            check_deception(&rig, (i + 4 * j) % LENGTH(deceptions));
    }
    rig_finish(&rig);
}

static void test_misleading_large_sample(const struct backend *backend)
{
    static const size_t kinds[] = {0, 1, 2, 0};
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        rig_plan(&rig, common_kind(kinds[i]), array_of(NATIVE_SAMPLED_COUNT + 3));
        check_deception(&rig, i);
    }
    rig_finish(&rig);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"distributions", test_distributions, ON_BOTH},
        {"millions of keys", test_millions, ON_BOTH},
        {"one bucket at every level", test_deepest_split, ON_BOTH},
        {"one pair out of order", test_nearly_sorted, ON_BOTH},
        {"a misleading sample", test_misleading_sample, ON_BOTH},
        {"a misleading sample of 2^25 keys", test_misleading_large_sample, ON_GPU | NOT_QUICK},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
