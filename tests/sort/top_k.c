/* Top-k, against the start of each row's sort. */
#include "tests/sort/top_k.h"

#include <stdlib.h>

static parprim_status plan_top_k(const struct pairs *pairs, parprim_plan **plan)
{
    return parprim_plan_top_k(case_context(), plan, pairs->kind.key, pairs->kind.value_bytes,
                              pairs->limits.k, pairs->limits.length, pairs->limits.rows,
                              pairs->kind.flags);
}

static parprim_status run_top_k(const struct pairs *pairs, parprim_plan *plan,
                                const struct pointers *at)
{
    return parprim_top_k(plan, at->keys_out, at->values_out, at->keys_in, at->values_in,
                         pairs->shape.k, pairs->shape.length, pairs->shape.rows, pairs->shape.pitch,
                         case_stream());
}

static int compare_sizes(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

size_t solve_top_k_row(struct pairs *pairs, size_t row, size_t first, size_t length)
{
    const size_t k = pairs->shape.k, width = top_k_width(pairs);
    const size_t skipped = k - width, given = lesser(k, length) - lesser(skipped, length);
    if (given == 0)
        return 0;
    size_t *order = malloc(length * sizeof *order), *sources = pairs->sources + row * width;
    REQUIRE(order != NULL);
    reference_argsort(&pairs->order, order, pairs->keys.in.items, first, length);
    memcpy(sources, order + skipped, given * sizeof *order);
    free(order);
    if (pairs->kind.flags & PARPRIM_UNSORTED)
        qsort(sources, given, sizeof *sources, compare_sizes);
    return given;
}

static size_t solve_top_k(struct pairs *pairs)
{
    for (size_t row = 0; row < pairs->shape.rows; row++)
        solve_top_k_row(pairs, row, row * pairs->shape.pitch, pairs_live_count(pairs));
    return pairs->shape.rows * top_k_width(pairs);
}

static const struct primitive top_k = {"top-k", false, plan_top_k, run_top_k, solve_top_k};

static struct shape top(size_t k, size_t length, size_t rows, size_t padding)
{
    struct shape shape = rows_of(length, rows, padding);
    shape.k = k;
    return shape;
}

/* In any mode. The plan has no room to spare. */
static void check_top(struct pairs *pairs, struct kind kind, enum distribution distribution,
                      struct shape shape)
{
    pairs_plan(pairs, in_mode(kind, random_below(&pairs->random, 4)), shape);
    pairs_check_new(pairs, distribution, shape);
}

TEST("ties go to the lowest position", ON_BOTH)
{
    const struct kind kind = {PARPRIM_I32, 4, .flags = PARPRIM_DESCENDING | PARPRIM_INDICES};
    struct pairs pairs = {.primitive = &top_k};
    pairs_plan(&pairs, kind, top(3, 6, 1, 0));
    pairs_fill(&pairs, FEW_DISTINCT, pairs.limits);
    memcpy(pairs.keys.in.items, (int32_t[]){3, 2, 3, 2, 1, 1}, 24);
    pairs_check(&pairs, apart);
    EXPECT_ITEMS(&pairs.keys.out, (int32_t[]){3, 3, 2}, 4, 3, NULL);
    EXPECT_ITEMS(&pairs.values.out, (uint32_t[]){0, 2, 1}, 4, 3, NULL);
}

TEST("every key type and value width", ON_BOTH)
{
    struct pairs pairs = {.primitive = &top_k};
    for (size_t i = 0; i < scaled(MATRIX_KINDS, KEY_TYPE_COUNT); i++) {
        const struct kind kind =
            matrix_kind(i + 3 * KEY_TYPE_COUNT, PARPRIM_DESCENDING | PARPRIM_EXTERNAL_WORKSPACE);
        check_top(&pairs, kind, SPECIALS, top(1 + random_below(&pairs.random, 200), 200, 5, i % 4));
        const size_t length = 3000 + random_below(&pairs.random, 9000);
        const size_t k = random_size(&pairs.random, length);
        check_top(&pairs, kind, random_distribution(&pairs.random),
                  top(k, length, 1 + i % 2, i % 2 * 3));
    }
}

TEST("every k of short rows", ON_BOTH)
{
    static const size_t lengths[] = {0, 1, 33, 2, 70};
    struct pairs pairs = {.primitive = &top_k};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 3); i++) {
        pairs_plan(&pairs, in_mode(common_kind(i), i + i / 3), top(70, 70, 9, 0));
        pairs_check_new(&pairs, UNIFORM, top(3, 5, 0, 0));
        for (size_t j = 0; j < scaled(LENGTH(lengths), 3); j++)
            for (size_t k = 0; k <= lengths[j]; k += k ? scaled(1, 8) : 1)
                pairs_check_new(&pairs, random_distribution(&pairs.random),
                                top(k, lengths[j], 1 + k % 9, k % 3));
    }
}

/* On a GPU, a block sorts up to 128 items, and filters for a k that depends on the keys and the
 * tuning. */
TEST("k and lengths round each change of method", ON_BOTH)
{
    static const size_t ks[] = {1,    128,  129,  20011, 6144, 6145, 2,    32,    33,
                                1024, 2456, 2457, 2560,  2561, 4096, 4097, 10000, 20010};
    struct pairs pairs = {.primitive = &top_k};
    for (size_t i = 0; i < scaled(6, 1); i++)
        for (size_t j = 0; j < scaled(LENGTH(ks), 6); j++)
            check_top(&pairs, common_kind(2 * i + j),
                      i % 2 ? random_distribution(&pairs.random) : UNIFORM,
                      top(ks[j], 20011, 1 + i % 2, i % 2));
    for (size_t power = 256; power <= 32768; power *= scaled(2, 16))
        for (size_t length = power - 1; length <= power + 1; length++)
            check_top(&pairs, common_kind(length), UNIFORM,
                      top(random_size(&pairs.random, 200), length, 2, 0));
}

TEST("distributions", ON_BOTH)
{
    static const size_t ks[] = {10, 1000, 3000, 9000};
    struct pairs pairs = {.primitive = &top_k};
    for (size_t i = 0; i < scaled(6, 1); i++)
        for (size_t d = 0; d < DISTRIBUTION_COUNT; d++)
            check_top(&pairs, common_kind(scaled(i * 5, d)), (enum distribution)d,
                      top(ks[(i + d) % LENGTH(ks)], scaled(30011, 12007), 1, 0));
}

TEST("many rows", ON_BOTH)
{
    const struct shape shapes[] = {
        top(2, 5, scaled(70000, 1000), 1), top(8, 256, scaled(700, 40), 0),
        top(50, 5000, scaled(200, 5), 24), top(300, 700, scaled(300, 9), 1),
        top(5, 600, scaled(3300, 3), 0),   top(7000, 8000, scaled(20, 2), 3)};
    struct pairs pairs = {.primitive = &top_k};
    for (size_t i = 0; i < scaled(3, 1) * LENGTH(shapes); i++)
        check_top(&pairs, common_kind(i + 2), i % 2 ? random_distribution(&pairs.random) : UNIFORM,
                  shapes[i % LENGTH(shapes)]);
}

TEST("one long array", ON_BOTH)
{
    static const enum distribution distributions[] = {UNIFORM,  ALL_EQUAL,    SPECIALS, SORTED,
                                                      REVERSED, FEW_DISTINCT, OUTLIERS, ZIPF};
    static const size_t ks[] = {1024, 70000, 7};
    const size_t length = sized(backend, 5000011, 300007, 150001);
    struct pairs pairs = {.primitive = &top_k};
    for (size_t i = 0; i < scaled(LENGTH(distributions), 2); i++)
        check_top(&pairs, common_kind(i % 4 + i / 4 * 8), distributions[i],
                  top(ks[i % LENGTH(ks)], length, 1, 0));
}

TEST("many calls far below one plan's limits", ON_BOTH)
{
    struct pairs pairs = {.primitive = &top_k};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 2); i++) {
        const size_t most_k = i % 2 ? 9000 : 100;
        pairs_plan(&pairs, in_mode(common_kind(COMMON_KINDS + i), i + i / 3),
                   top(most_k, 100000, 20, 0));
        for (size_t j = 0; j < scaled(16, 5); j++) {
            const size_t length = random_size(&pairs.random, 30000);
            const size_t rows = 1 + random_below(&pairs.random, length < 2000 ? 20 : 2);
            const size_t k = random_size(&pairs.random, lesser(length, most_k));
            pairs_check_new(&pairs, random_distribution(&pairs.random),
                            top(k, length, rows, j % 3));
        }
    }
}

/* Past 98,304 keys, a GPU splits rows into chunks. With a small k it buffers the radix select's
 * candidates. */
TEST("split rows, at seeded lengths and k", ON_BOTH)
{
    struct pairs pairs = {.primitive = &top_k};
    for (size_t i = 0; i < sized(backend, 6 * COMMON_KINDS, COMMON_KINDS, 3); i++) {
        const size_t length =
            i % 8 < 2 ? 98304 + i % 2 : 131072 + random_below(&pairs.random, scaled(200000, 100));
        const size_t ks[] = {6200 + random_below(&pairs.random, 9000),
                             1 + random_size(&pairs.random, 6000),
                             length - random_below(&pairs.random, length / 2)};
        const struct shape shape =
            top(ks[(i + i / COMMON_KINDS) % LENGTH(ks)], length, scaled(1 + i % 5 / 3, 1), i % 3);
        check_top(&pairs,
                  with_flags(matrix_kind(7 * i, PARPRIM_DESCENDING), PARPRIM_EXTERNAL_WORKSPACE),
                  i % 2 ? random_distribution(&pairs.random) : UNIFORM, shape);
    }
}

/* A GPU's clusters have 2, 4 and 8 blocks here. */
TEST("rows that several blocks share", ON_GPU)
{
    static const size_t lengths[] = {14001, 28003, 56009, 786432};
    static const size_t ks[] = {100, 2400, 1, 128, 700};
    struct pairs pairs = {.primitive = &top_k};
    for (size_t i = 0; i < scaled(2 * DISTRIBUTION_COUNT, 5); i++)
        check_top(&pairs, matrix_kind(5 * i, PARPRIM_DESCENDING),
                  (enum distribution)(i % DISTRIBUTION_COUNT),
                  top(ks[i % LENGTH(ks)], lengths[i % 11 == 10 ? 3 : i % 3], 1 + i % 2, i % 4));
}

/* Every key that is not a copy beats the last threshold, and the sample sees almost none of them.
 */
TEST("a few ever better keys among copies", ON_BOTH)
{
    const size_t length = scaled(90001, 30011);
    struct pairs pairs = {.primitive = &top_k};
    for (size_t i = 0; i < scaled(2 * COMMON_KINDS, 2); i++) {
        pairs_plan(&pairs, in_mode(common_kind(i), i / 2), top(i % 3 ? 1000 : 20, length, 1, 0));
        pairs_fill(&pairs, i % 2 ? SORTED : REVERSED, pairs.limits);
        pairs_make_equal(&pairs, 0, length - (i % 4 < 2 ? 60 : length / 3));
        pairs_check(&pairs, pairs_layout(&pairs));
    }
}

TEST("count sources", ON_BOTH)
{
    const struct shape shapes[] = {top(20, 400, 3, 1),       top(300, 9000, 2, 0),
                                   top(7000, 9000, 1, 0),    top(100, 140009, 1, 0),
                                   top(70000, 140009, 2, 5), top(2000, 140009, 2, 0)};
    struct pairs pairs = {.primitive = &top_k};
    for (size_t i = 0; i < sized(backend, 3 * LENGTH(shapes), 9, 4); i++) {
        const struct shape shape = shapes[i % LENGTH(shapes)];
        const uint64_t sources[] = {shape.k - 1, shape.length / 2,       0, shape.k,
                                    1,           ((uint64_t)1 << 32) + 1};
        pairs_plan(&pairs, in_mode(common_kind(i), i / LENGTH(shapes) + i), shape);
        for (size_t j = 0; j < scaled(LENGTH(sources), 2); j++) {
            pairs_set_count_source(&pairs, &sources[j]);
            pairs_check_new(&pairs, random_distribution(&pairs.random), shape);
        }
    }
}

static size_t workspace_of(unsigned flags, size_t k, size_t length)
{
    parprim_plan *plan = NULL;
    size_t bytes = 0;
    PLAN(&plan, parprim_plan_top_k, PARPRIM_F32, 4, k, length, 1,
         flags | PARPRIM_INDICES | PARPRIM_EXTERNAL_WORKSPACE);
    MUST(parprim_plan_workspace_bytes(plan, &bytes));
    drop_plan(&plan);
    return bytes;
}

TEST("the workspace grows with k, and not with the input", ON_BOTH)
{
    const size_t length = (size_t)1 << 31, fixed = workspace_of(PARPRIM_KTH_ONLY, MIB, length);
    CHECK_EQUAL(workspace_of(PARPRIM_KTH_ONLY, length / 2, length), fixed);
    for (size_t k = 1; k <= 4 * MIB; k *= 4) {
        tap_label("k %zu", k);
        CHECK_EQUAL(workspace_of(0, k, length), workspace_of(0, k, 2 * length));
        CHECK(workspace_of(0, k, length) <= 48 * k + fixed + 8 * MIB);
    }
}
