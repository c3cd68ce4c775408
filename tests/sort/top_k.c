/* Top-k, against the start of each row's sort. */
#include "tests/sort/pairs.h"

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

/* Each row's sort overwrites all but the first k of the one before. */
static size_t solve_top_k(struct pairs *pairs)
{
    const struct shape *shape = &pairs->shape;
    for (size_t row = 0; row < shape->rows; row++)
        reference_argsort(&pairs->order, pairs->sources + row * shape->k, pairs->keys.in.items,
                          row * shape->pitch, shape->length);
    return shape->rows * shape->k;
}

static const struct primitive top_k = {"top-k", false, plan_top_k, run_top_k, solve_top_k};

static struct shape top(size_t k, size_t length, size_t rows, size_t padding)
{
    struct shape shape = rows_of(length, rows, padding);
    shape.k = k;
    return shape;
}

/* The plan has no room to spare. */
static void check_top(struct pairs *pairs, struct kind kind, enum distribution distribution,
                      struct shape shape)
{
    pairs_plan(pairs, kind, shape);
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
        pairs_plan(&pairs, common_kind(i), top(70, 70, 9, 0));
        pairs_check_new(&pairs, UNIFORM, top(3, 5, 0, 0));
        for (size_t j = 0; j < scaled(LENGTH(lengths), 3); j++)
            for (size_t k = 0; k <= lengths[j]; k += k ? scaled(1, 8) : 1)
                pairs_check_new(&pairs, random_distribution(&pairs.random),
                                top(k, lengths[j], 1 + k % 9, k % 3));
    }
}

TEST("k and lengths round the powers of two", ON_BOTH)
{
    static const size_t ks[] = {1,  1024, 2049, 20011, 1025, 2048,  2,
                                32, 33,   256,  1023,  2047, 10000, 20010};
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
    static const size_t ks[] = {10, 1000, 3000};
    struct pairs pairs = {.primitive = &top_k};
    for (size_t i = 0; i < scaled(6, 1); i++)
        for (size_t d = 0; d < DISTRIBUTION_COUNT; d++)
            check_top(&pairs, common_kind(scaled(i * 5, d)), (enum distribution)d,
                      top(ks[(i + d) % LENGTH(ks)], scaled(30011, 12007), 1, 0));
}

TEST("many rows", ON_BOTH)
{
    const struct shape shapes[] = {top(2, 5, scaled(70000, 1000), 1),
                                   top(8, 256, scaled(700, 40), 0),
                                   top(50, 5000, scaled(40, 5), 24)};
    struct pairs pairs = {.primitive = &top_k};
    for (size_t i = 0; i < scaled(3, 1) * LENGTH(shapes); i++)
        check_top(&pairs, common_kind(i + 2), i % 2 ? random_distribution(&pairs.random) : UNIFORM,
                  shapes[i % LENGTH(shapes)]);
}

TEST("one long array", ON_BOTH)
{
    static const enum distribution distributions[] = {UNIFORM,  ALL_EQUAL,    SPECIALS, SORTED,
                                                      REVERSED, FEW_DISTINCT, OUTLIERS, ZIPF};
    static const size_t ks[] = {1024, 7, 50000};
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
        const size_t most_k = i % 2 ? 5000 : 100;
        pairs_plan(&pairs, common_kind(COMMON_KINDS + i), top(most_k, 100000, 20, 0));
        for (size_t j = 0; j < scaled(16, 5); j++) {
            const size_t length = random_size(&pairs.random, 30000);
            const size_t rows = 1 + random_below(&pairs.random, length < 2000 ? 20 : 2);
            const size_t k = random_size(&pairs.random, lesser(length, most_k));
            pairs_check_new(&pairs, random_distribution(&pairs.random),
                            top(k, length, rows, j % 3));
        }
    }
}
