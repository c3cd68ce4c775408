/* Sorts of one array. skew.c has the inputs that are built against the strategy. */
#include "tests/sort/edges.h"
#include "tests/sort/pairs.h"

TEST("signed zeros keep their order", ON_BOTH)
{
    static const uint32_t keys[] = {0, 0x80000000, 0, 0x80000000};
    static const uint32_t values[] = {0, 1, 2, 3};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < 2; i++) {
        const struct kind kind = {PARPRIM_F32, 4, .flags = i ? PARPRIM_DESCENDING : 0};
        pairs_plan(&pairs, kind, array_of(4));
        pairs_fill(&pairs, SPECIALS, array_of(4));
        memcpy(pairs.keys.in.items, keys, sizeof keys);
        memcpy(pairs.values.in.items, values, sizeof values);
        pairs_check(&pairs, apart);
        EXPECT_ITEMS(&pairs.keys.out, keys, 4, 4, NULL);
        EXPECT_ITEMS(&pairs.values.out, values, 4, 4, NULL);
    }
}

/* The order is written out, so that it checks the reference as well. */
static void check_known(struct pairs *pairs, struct kind kind, const void *keys,
                        const size_t *order, size_t count)
{
    pairs_plan(pairs, kind, array_of(count));
    pairs_fill(pairs, SPECIALS, array_of(count));
    memcpy(pairs->keys.in.items, keys, count * pairs->order.key->bytes);
    pairs_check(pairs, apart);
    for (size_t i = 0; i < count; i++)
        CHECK_EQUAL(pairs->sources[i], order[i]);
}

TEST("zeros, infinities and NaNs", ON_BOTH)
{
    enum { COUNT = 10 };
    static const uint32_t keys[COUNT] = {
        0x00000000, 0x80000000, 0x00000000, 0x80000000, /* +0 -0 +0 -0 */
        0xffc00000, 0x7fc00001, 0x7f800000, 0xff800000, /* -NaN +NaN +infinity -infinity */
        0x7f800001, 0x80000001,                         /* +NaN, a negative subnormal */
    };
    static const size_t orders[][COUNT] = {
        {7, 9, 1, 3, 0, 2, 6, 8, 5, 4}, /* keys alone */
        {4, 5, 8, 6, 0, 2, 1, 3, 9, 7}, /* keys alone, descending */
        {7, 9, 0, 1, 2, 3, 6, 4, 5, 8}, /* pairs */
        {4, 5, 8, 6, 0, 1, 2, 3, 9, 7}, /* pairs, descending */
    };
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < LENGTH(orders); i++) {
        const struct kind kind = {PARPRIM_F32, i / 2 * 4, .flags = i % 2 ? PARPRIM_DESCENDING : 0};
        check_known(&pairs, kind, keys, orders[i], COUNT);
    }
}

TEST("known orders of ranges and U128", ON_BOTH)
{
    enum { COUNT = 4 };
    static const uint8_t bytes[COUNT] = {0x71, 0xf3, 0x12, 0x70};
    static const uint64_t halves[2 * COUNT] = {0, 2, UINT64_MAX, 1, 5, 1, 7, 0};
    static const struct {
        struct kind kind;
        const void *keys;
        size_t order[COUNT];
    } known[] = {
        {{PARPRIM_I8, 0, 0, 4, 8}, bytes, {1, 2, 0, 3}},
        {{PARPRIM_U8, 0, 0, 4, 8}, bytes, {2, 0, 3, 1}},
        {{PARPRIM_I8, 0, 0, 4, 7}, bytes, {2, 0, 1, 3}},
        {{PARPRIM_I8, 0, PARPRIM_DESCENDING, 4, 7}, bytes, {0, 1, 3, 2}},
        {{PARPRIM_U128, 0, 0, 0, 0}, halves, {3, 2, 1, 0}},
        {{PARPRIM_U128, 0, 0, 63, 65}, halves, {0, 3, 2, 1}},
    };
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < LENGTH(known); i++)
        check_known(&pairs, known[i].kind, known[i].keys, known[i].order, COUNT);
}

TEST("every key type, value width and direction", ON_BOTH | ALSO_PORTABLE)
{
    const size_t most = 20011;
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < sized(backend, 2 * MATRIX_KINDS, MATRIX_KINDS, 2 * KEY_TYPE_COUNT);
         i++) {
        pairs_plan(&pairs, matrix_kind(i, PARPRIM_DESCENDING), array_of(most));
        pairs_check_new(&pairs, SPECIALS, array_of(700));
        pairs_check_new(&pairs, i % 5 ? random_distribution(&pairs.random) : SPECIALS,
                        array_of(most));
        pairs_check_new(&pairs, UNIFORM, array_of(i % 3));
        for (size_t j = 0; j < scaled(3, 0); j++) {
            const size_t count = random_size(&pairs.random, most);
            pairs_check_new(&pairs, random_distribution(&pairs.random), array_of(count));
        }
    }
}

static void check_range(struct pairs *pairs, struct kind kind, unsigned begin_bit, unsigned end_bit)
{
    const size_t most = scaled(30011, 10007);
    kind.begin_bit = begin_bit;
    kind.end_bit = end_bit;
    pairs_plan(pairs, kind, array_of(most));
    pairs_check_new(pairs, UNIFORM, array_of(random_below(&pairs->random, 2) ? most : 2000));
    pairs_check_new(pairs, random_distribution(&pairs->random), array_of(scaled(most / 2, 300)));
}

TEST("bit ranges", ON_BOTH | ALSO_PORTABLE)
{
    static const unsigned wide[][2] = {{3, 40},  {70, 128}, {60, 70},  {0, 64},  {64, 128},
                                       {1, 127}, {63, 65},  {20, 100}, {0, 128}, {127, 128}};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(LENGTH(wide), 3) * 2; i++) {
        struct kind kind = matrix_kind(i % 2 * (4 + i / 2), 0);
        kind.key = PARPRIM_U128;
        check_range(&pairs,
                    with_flags(kind, random_below(&pairs.random, 2) ? PARPRIM_DESCENDING : 0),
                    wide[i / 2][0], wide[i / 2][1]);
    }
    for (unsigned key = PARPRIM_I8; key <= PARPRIM_U64; key++) {
        const unsigned bits = 8 * (unsigned)types[key].bytes;
        const unsigned ranges[][2] = {
            {bits / 2 - 1, bits}, {1, bits - 1}, {0, 1},   {bits - 1, bits},
            {0, bits / 2},        {3, 6},        {0, bits}};
        for (size_t i = 0; i < scaled(3 * LENGTH(ranges), 2); i++) {
            /* Keys alone show their stability in the other bits. */
            const bool alone = i < scaled(2 * LENGTH(ranges), 2) && scaled(true, (key / 2 + i) % 2);
            struct kind kind =
                matrix_kind(alone ? 0 : random_below(&pairs.random, MATRIX_KINDS), 0);
            kind.key = (parprim_type)key;
            const unsigned *range = ranges[i % LENGTH(ranges)];
            check_range(&pairs, with_flags(kind, (i + key) % 2 ? PARPRIM_DESCENDING : 0), range[0],
                        range[1]);
        }
    }
}

TEST("sizes up to 20,000", ON_BOTH)
{
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 8); i++) {
        const size_t step = scaled(i == 0 ? 1 : 23, 997);
        pairs_plan(&pairs, common_kind(i), array_of(20000));
        for (size_t count = 0; count <= 20000; count += count < 2100 ? step : scaled(911, 7001))
            pairs_check_new(&pairs, count % 3 ? UNIFORM : AND_OF_WORDS, array_of(count));
        /* Whatever the tuning, tiles and buckets are multiples of a block of threads. */
        for (size_t edge = 512; i < sized(backend, 4, 1, 0) && edge < 20000; edge += 512)
            for (size_t count = edge - 1; count <= edge + 1; count++)
                pairs_check_new(&pairs, UNIFORM, array_of(count));
    }
}

/* Each size has a plan of its own, with no room to spare. */
TEST("round every power of two", ON_BOTH)
{
    const size_t top = (size_t)1 << scaled(20, 14);
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < 3; i++) {
        for (size_t power = 1; power <= top >> i; power *= scaled(2, 64)) {
            for (size_t count = power - 1; count <= power + 1; count++) {
                pairs_plan(&pairs, common_kind(i + count % 2 * COMMON_KINDS), array_of(count));
                pairs_check_new(&pairs, UNIFORM, array_of(count));
            }
        }
    }
}

TEST("each key width in place", ON_BOTH)
{
    static const parprim_type keys[] = {PARPRIM_I8, PARPRIM_U16, PARPRIM_U32, PARPRIM_U64,
                                        PARPRIM_U128};
    const size_t counts[] = {5, scaled(2000000, 20000)};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < 2 * LENGTH(keys); i++) {
        pairs_plan(&pairs, (struct kind){.key = keys[i / 2]}, array_of(counts[i % 2]));
        pairs_fill(&pairs, UNIFORM, pairs.limits);
        pairs_check(&pairs, in_place);
    }
}

TEST("misaligned and in place", ON_BOTH)
{
    static const struct layout layouts[] = {
        {.keys = {1, 3, false}, .values = {1, 3, false}},
        {.keys = {3, 0, true}, .values = {4, 0, true}},
        {.keys = {0, 0, true}, .values = {0, 4, false}},
        {.keys = {0, 1, false}, .values = {7, 0, true}, .no_keys_out = true},
        {.keys = {1, 1, false}, .values = {4, 4, false}},
        {.keys = {1, 0, false}, .values = {12, 0, false}},
        {.keys = {0, 0, true}, .values = {0, 0, true}},
        {.keys = {2, 7, false}, .values = {8, 2, false}},
    };
    static const size_t counts[] = {5, 20011, 2500, 100003};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < COMMON_KINDS; i++) {
        pairs_plan(&pairs, common_kind(COMMON_KINDS + i), array_of(100003));
        for (size_t j = 0; j < sized(backend, LENGTH(counts), 3, 2); j++) {
            pairs_fill(&pairs, (i + j / 2) % 2 ? UNIFORM : GIANT_BUCKET, array_of(counts[j]));
            pairs_check_layouts(&pairs, layouts, scaled(LENGTH(layouts), 4));
        }
    }
}

static void check_count(struct pairs *pairs, size_t count)
{
    pairs_check_new(pairs, pairs->seed % 4 ? GIANT_BUCKET : UNIFORM, array_of(count));
}

TEST("count source", ON_BOTH)
{
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < 2 * COMMON_KINDS; i++) {
        pairs_plan(&pairs, common_kind(i),
                   array_of(i < COMMON_KINDS ? sized(backend, 100003, 50021, 20011) : 2000));
        pairs_check_count_sources(&pairs, check_count);
    }
}

/* The launches are those for a large array, however few keys the source leaves. */
TEST("count source of a large call", ON_GPU)
{
    static const struct kind kinds[] = {{.key = PARPRIM_U32, .value_bytes = 4},
                                        {.key = PARPRIM_U64, .value_bytes = 8},
                                        {PARPRIM_U32, 0, 0, 5, 29},
                                        {.key = PARPRIM_F32}};
    static const uint64_t sources[] = {777, PORTABLE_SURVEYED_COUNT + 1001, 0, 1, 20011};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        pairs_plan(&pairs, kinds[i], array_of(PORTABLE_SURVEYED_COUNT + 9001));
        for (size_t j = 0; j < scaled(LENGTH(sources), 2); j++) {
            pairs_set_count_source(&pairs, &sources[j]);
            pairs_check_new(&pairs, GIANT_BUCKET, pairs.limits);
            if (!is_quick())
                pairs_check_new(&pairs, FEW_DISTINCT, pairs.limits);
        }
    }
}

TEST("external workspace", ON_BOTH)
{
    const struct shape shape = array_of(sized(backend, 300007, 70001, 20011));
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < COMMON_KINDS; i++) {
        pairs_plan(&pairs, with_flags(common_kind(i), PARPRIM_EXTERNAL_WORKSPACE), shape);
        for (size_t round = 0; round < scaled(2, 1); round++)
            pairs_check_new(&pairs, round ? UNIFORM : GIANT_BUCKET, shape);
    }
}

/* A GPU gives these an LSD sort, and plans them a smaller workspace. */
TEST("large bit ranges on an external workspace", ON_GPU)
{
    static const struct kind kinds[] = {{PARPRIM_U32, 0, PARPRIM_EXTERNAL_WORKSPACE, 3, 30},
                                        {PARPRIM_U32, 4, PARPRIM_EXTERNAL_WORKSPACE, 9, 21}};
    const size_t counts[] = {scaled(1000003, PORTABLE_SURVEYED_COUNT + 99), PORTABLE_SURVEYED_COUNT,
                             PORTABLE_SURVEYED_COUNT - 1};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        pairs_plan(&pairs, kinds[i], array_of(counts[0]));
        for (size_t j = 0; j < 2 * LENGTH(counts); j += scaled(1, 2 * LENGTH(counts)))
            pairs_check_new(&pairs, j % 2 ? GIANT_BUCKET : UNIFORM, array_of(counts[j / 2]));
    }
}

/* One copy of the keys and values plus 10% and 4 MiB. Values and U128 keys may move by way of two
 * arrays of indices. */
static void check_workspace_bound(struct pairs *pairs, struct kind kind, size_t count)
{
    const size_t index = count > UINT32_MAX ? 8 : 4;
    if (kind.flags & PARPRIM_INDICES && kind.value_bytes < index)
        return;
    pairs_plan(pairs, with_flags(kind, PARPRIM_EXTERNAL_WORKSPACE), array_of(count));
    const size_t copy = count * (pairs->order.key->bytes + kind.value_bytes);
    const size_t indices = kind.value_bytes || kind.key == PARPRIM_U128 ? 2 * count * index : 0;
    const size_t bound = copy + copy / 10 + 4 * MIB + indices;
    for (int tuning = 0; tuning < tuning_count(pairs); tuning++) {
        size_t bytes = 0;
        MUST(parprim_plan_workspace_bytes(pairs->plans[tuning], &bytes));
        if (bytes > bound)
            tap_fail("the workspace of tuning %d has %zu bytes, above the bound of %zu", tuning,
                     bytes, bound);
    }
}

TEST("workspace bound", ON_BOTH)
{
    static const size_t counts[] = {0, 1000, 1000000, (size_t)1 << 28, ((size_t)1 << 32) + 42};
    struct pairs pairs = {.primitive = &plain_sort};
    for (size_t i = 0; i < scaled(MATRIX_KINDS, KEY_TYPE_COUNT) * LENGTH(counts); i++) {
        struct kind kind = matrix_kind(i / LENGTH(counts), PARPRIM_DESCENDING);
        check_workspace_bound(&pairs, kind, counts[i % LENGTH(counts)]);
        if (is_float(&types[kind.key]))
            continue;
        kind.begin_bit = 1;
        kind.end_bit = 8 * (unsigned)types[kind.key].bytes - 1;
        check_workspace_bound(&pairs, kind, counts[i % LENGTH(counts)]);
    }
}
