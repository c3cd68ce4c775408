/* Sorts of one array. skew.c has the inputs that are built against the strategy. */
#include "tests/sort/edges.h"
#include "tests/sort/pairs.h"

static void test_signed_zeros(const struct backend *backend)
{
    static const uint32_t keys[] = {0, 0x80000000, 0, 0x80000000};
    static const uint32_t values[] = {0, 1, 2, 3};
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < 2; i++) {
        const struct kind kind = {PARPRIM_F32, 4, .flags = i ? PARPRIM_DESCENDING : 0};
        rig_plan(&rig, kind, array_of(4));
        rig_fill(&rig, SPECIALS, array_of(4));
        memcpy(rig.keys.in.items, keys, sizeof keys);
        memcpy(rig.values.in.items, values, sizeof values);
        rig_check(&rig, apart);
        array_expect(&rig.keys.out.array, "keys_out", keys, 4, 4, NULL);
        array_expect(&rig.values.out.array, "values_out", values, 4, 4, NULL);
    }
    rig_finish(&rig);
}

/* The order is written out, so that it checks the reference as well. */
static void check_known(struct rig *rig, struct kind kind, const void *keys, const size_t *order,
                        size_t count)
{
    rig_plan(rig, kind, array_of(count));
    rig_fill(rig, SPECIALS, array_of(count));
    memcpy(rig->keys.in.items, keys, count * rig->order.key->bytes);
    rig_check(rig, apart);
    for (size_t i = 0; i < count; i++)
        CHECK_EQUAL(rig->sources[i], order[i]);
}

static void test_float_order(const struct backend *backend)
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
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < LENGTH(orders); i++) {
        const struct kind kind = {PARPRIM_F32, i / 2 * 4, .flags = i % 2 ? PARPRIM_DESCENDING : 0};
        check_known(&rig, kind, keys, orders[i], COUNT);
    }
    rig_finish(&rig);
}

static void test_integer_order(const struct backend *backend)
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
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < LENGTH(known); i++)
        check_known(&rig, known[i].kind, known[i].keys, known[i].order, COUNT);
    rig_finish(&rig);
}

static void test_matrix(const struct backend *backend)
{
    const size_t most = 20011;
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < sized(backend, 2 * MATRIX_KINDS, MATRIX_KINDS, 2 * KEY_TYPE_COUNT);
         i++) {
        rig_plan(&rig, matrix_kind(i, PARPRIM_DESCENDING), array_of(most));
        rig_check_new(&rig, SPECIALS, array_of(700));
        rig_check_new(&rig, i % 5 ? rig_distribution(&rig) : SPECIALS, array_of(most));
        rig_check_new(&rig, UNIFORM, array_of(i % 3));
        for (size_t j = 0; j < scaled(3, 0); j++) {
            const size_t count = rig_size(&rig, most);
            rig_check_new(&rig, rig_distribution(&rig), array_of(count));
        }
    }
    rig_finish(&rig);
}

static void check_range(struct rig *rig, struct kind kind, unsigned begin_bit, unsigned end_bit)
{
    const size_t most = scaled(30011, 10007);
    kind.begin_bit = begin_bit;
    kind.end_bit = end_bit;
    rig_plan(rig, kind, array_of(most));
    rig_check_new(rig, UNIFORM, array_of(rig_below(rig, 2) ? most : 2000));
    rig_check_new(rig, rig_distribution(rig), array_of(scaled(most / 2, 300)));
}

static void test_bit_ranges(const struct backend *backend)
{
    static const unsigned wide[][2] = {{3, 40},  {70, 128}, {60, 70},  {0, 64},  {64, 128},
                                       {1, 127}, {63, 65},  {20, 100}, {0, 128}, {127, 128}};
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < scaled(LENGTH(wide), 3) * 2; i++) {
        struct kind kind = matrix_kind(i % 2 * (4 + i / 2), 0);
        kind.key = PARPRIM_U128;
        check_range(&rig, with_flags(kind, rig_below(&rig, 2) ? PARPRIM_DESCENDING : 0),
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
            struct kind kind = matrix_kind(alone ? 0 : rig_below(&rig, MATRIX_KINDS), 0);
            kind.key = (parprim_type)key;
            const unsigned *range = ranges[i % LENGTH(ranges)];
            check_range(&rig, with_flags(kind, (i + key) % 2 ? PARPRIM_DESCENDING : 0), range[0],
                        range[1]);
        }
    }
    rig_finish(&rig);
}

static void test_small_sizes(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 8); i++) {
        const size_t step = scaled(i == 0 ? 1 : 23, 997);
        rig_plan(&rig, common_kind(i), array_of(20000));
        for (size_t count = 0; count <= 20000; count += count < 2100 ? step : scaled(911, 7001))
            rig_check_new(&rig, count % 3 ? UNIFORM : AND_OF_WORDS, array_of(count));
        /* Whatever the tuning, tiles and buckets are multiples of a block of threads. */
        for (size_t edge = 512; i < sized(backend, 4, 1, 0) && edge < 20000; edge += 512)
            for (size_t count = edge - 1; count <= edge + 1; count++)
                rig_check_new(&rig, UNIFORM, array_of(count));
    }
    rig_finish(&rig);
}

/* Each size has a plan of its own, with no room to spare. */
static void test_powers_of_two(const struct backend *backend)
{
    const size_t top = (size_t)1 << scaled(20, 14);
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < 3; i++) {
        for (size_t power = 1; power <= top >> i; power *= scaled(2, 64)) {
            for (size_t count = power - 1; count <= power + 1; count++) {
                rig_plan(&rig, common_kind(i + count % 2 * COMMON_KINDS), array_of(count));
                rig_check_new(&rig, UNIFORM, array_of(count));
            }
        }
    }
    rig_finish(&rig);
}

static void test_in_place(const struct backend *backend)
{
    static const parprim_type keys[] = {PARPRIM_I8, PARPRIM_U16, PARPRIM_U32, PARPRIM_U64,
                                        PARPRIM_U128};
    const size_t counts[] = {5, scaled(2000000, 20000)};
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < 2 * LENGTH(keys); i++) {
        rig_plan(&rig, (struct kind){.key = keys[i / 2]}, array_of(counts[i % 2]));
        rig_fill(&rig, UNIFORM, rig.limits);
        rig_check(&rig, in_place);
    }
    rig_finish(&rig);
}

static void test_layouts(const struct backend *backend)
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
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < COMMON_KINDS; i++) {
        rig_plan(&rig, common_kind(COMMON_KINDS + i), array_of(100003));
        for (size_t j = 0; j < sized(backend, LENGTH(counts), 3, 2); j++) {
            rig_fill(&rig, (i + j / 2) % 2 ? UNIFORM : GIANT_BUCKET, array_of(counts[j]));
            rig_check_layouts(&rig, layouts, scaled(LENGTH(layouts), 4));
        }
    }
    rig_finish(&rig);
}

static void check_count(struct rig *rig, size_t count)
{
    rig_check_new(rig, rig->seed % 4 ? GIANT_BUCKET : UNIFORM, array_of(count));
}

static void test_count_source(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < 2 * COMMON_KINDS; i++) {
        rig_plan(&rig, common_kind(i),
                 array_of(i < COMMON_KINDS ? sized(backend, 100003, 50021, 20011) : 2000));
        rig_check_count_sources(&rig, check_count);
    }
    rig_finish(&rig);
}

/* The launches are those for a large array, however few keys the source leaves. */
static void test_large_count_source(const struct backend *backend)
{
    static const struct kind kinds[] = {{.key = PARPRIM_U32, .value_bytes = 4},
                                        {.key = PARPRIM_U64, .value_bytes = 8},
                                        {PARPRIM_U32, 0, 0, 5, 29}};
    static const uint64_t sources[] = {777, PORTABLE_SAMPLED_COUNT + 1001, 0, 1, 20011};
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        rig_plan(&rig, kinds[i], array_of(PORTABLE_SAMPLED_COUNT + 9001));
        for (size_t j = 0; j < scaled(LENGTH(sources), 2); j++) {
            rig_set_count_source(&rig, &sources[j]);
            rig_check_new(&rig, GIANT_BUCKET, rig.limits);
            if (!is_quick())
                rig_check_new(&rig, FEW_DISTINCT, rig.limits);
        }
    }
    rig_finish(&rig);
}

static void test_external_workspace(const struct backend *backend)
{
    const struct shape shape = array_of(sized(backend, 300007, 70001, 20011));
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < COMMON_KINDS; i++) {
        rig_plan(&rig, with_flags(common_kind(i), PARPRIM_EXTERNAL_WORKSPACE), shape);
        for (size_t round = 0; round < scaled(2, 1); round++)
            rig_check_new(&rig, round ? UNIFORM : GIANT_BUCKET, shape);
    }
    rig_finish(&rig);
}

/* A GPU sorts these from the bottom, and plans them a smaller workspace. */
static void test_large_ranges_in_garbage(const struct backend *backend)
{
    static const struct kind kinds[] = {{PARPRIM_U32, 0, PARPRIM_EXTERNAL_WORKSPACE, 3, 30},
                                        {PARPRIM_U32, 4, PARPRIM_EXTERNAL_WORKSPACE, 9, 21}};
    const size_t counts[] = {scaled(1000003, PORTABLE_SAMPLED_COUNT + 99), PORTABLE_SAMPLED_COUNT,
                             PORTABLE_SAMPLED_COUNT - 1};
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        rig_plan(&rig, kinds[i], array_of(counts[0]));
        for (size_t j = 0; j < 2 * LENGTH(counts); j += scaled(1, 2 * LENGTH(counts)))
            rig_check_new(&rig, j % 2 ? GIANT_BUCKET : UNIFORM, array_of(counts[j / 2]));
    }
    rig_finish(&rig);
}

/* One copy of the keys and values plus 10% and 4 MiB. Values and U128 keys may move by way of two
 * arrays of indices. */
static void check_workspace_bound(struct rig *rig, struct kind kind, size_t count)
{
    const size_t index = count > UINT32_MAX ? 8 : 4;
    if (kind.flags & PARPRIM_INDICES && kind.value_bytes < index)
        return;
    rig_plan(rig, with_flags(kind, PARPRIM_EXTERNAL_WORKSPACE), array_of(count));
    const size_t copy = count * (rig->order.key->bytes + kind.value_bytes);
    const size_t indices = kind.value_bytes || kind.key == PARPRIM_U128 ? 2 * count * index : 0;
    const size_t bound = copy + copy / 10 + 4 * MIB + indices;
    for (int tuning = 0; tuning < rig_tunings(rig); tuning++) {
        size_t bytes = 0;
        MUST(parprim_plan_workspace_bytes(rig->plans[tuning], &bytes));
        if (bytes > bound)
            tap_fail("the workspace of tuning %d has %zu bytes, above the bound of %zu", tuning,
                     bytes, bound);
    }
}

static void test_workspace_bound(const struct backend *backend)
{
    static const size_t counts[] = {0, 1000, 1000000, (size_t)1 << 28, ((size_t)1 << 32) + 42};
    struct rig rig = rig_create(backend, &plain_sort);
    for (size_t i = 0; i < scaled(MATRIX_KINDS, KEY_TYPE_COUNT) * LENGTH(counts); i++) {
        struct kind kind = matrix_kind(i / LENGTH(counts), PARPRIM_DESCENDING);
        check_workspace_bound(&rig, kind, counts[i % LENGTH(counts)]);
        if (is_float(&types[kind.key]))
            continue;
        kind.begin_bit = 1;
        kind.end_bit = 8 * (unsigned)types[kind.key].bytes - 1;
        check_workspace_bound(&rig, kind, counts[i % LENGTH(counts)]);
    }
    rig_finish(&rig);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"signed zeros keep their order", test_signed_zeros, ON_BOTH},
        {"zeros, infinities and NaNs", test_float_order, ON_BOTH},
        {"known orders of ranges and U128", test_integer_order, ON_BOTH},
        {"every key type, value width and direction", test_matrix, ON_BOTH | ALSO_PORTABLE},
        {"bit ranges", test_bit_ranges, ON_BOTH | ALSO_PORTABLE},
        {"sizes up to 20,000", test_small_sizes, ON_BOTH},
        {"round every power of two", test_powers_of_two, ON_BOTH},
        {"each key width in place", test_in_place, ON_BOTH},
        {"misaligned and in place", test_layouts, ON_BOTH},
        {"count source", test_count_source, ON_BOTH},
        {"count source of a large call", test_large_count_source, ON_GPU},
        {"external workspace", test_external_workspace, ON_BOTH},
        {"large bit ranges on an external workspace", test_large_ranges_in_garbage, ON_GPU},
        {"workspace bound", test_workspace_bound, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
