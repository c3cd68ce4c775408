/* Sorts of rows. The arrays end with the last row, so a guard stands where its padding would. */
#include "tests/sort/edges.h"
#include "tests/sort/pairs.h"

static parprim_status plan_rows(const struct pairs *pairs, parprim_plan **plan)
{
    return parprim_plan_sort_rows(case_context(), plan, pairs->kind.key, pairs->kind.value_bytes,
                                  pairs->limits.length, pairs->limits.rows, pairs->kind.flags);
}

static parprim_status run_rows(const struct pairs *pairs, parprim_plan *plan,
                               const struct pointers *at)
{
    return parprim_sort_rows(plan, at->keys_out, at->values_out, at->keys_in, at->values_in,
                             pairs->shape.length, pairs->shape.rows, pairs->shape.pitch,
                             case_stream());
}

static size_t solve_rows(struct pairs *pairs)
{
    for (size_t row = 0; row < pairs->shape.rows; row++) {
        const size_t first = row * pairs->shape.pitch;
        reference_argsort(&pairs->order, pairs->sources + first, pairs->keys.in.items, first,
                          pairs->shape.length);
    }
    return pairs->keys.in.count;
}

static const struct primitive row_sort = {"rows", true, plan_rows, run_rows, solve_rows};

static size_t random_padding(struct pairs *pairs)
{
    return random_below(&pairs->random, 3) ? 1 + random_size(&pairs->random, 40) : 0;
}

/* The plan has no room to spare. */
static void check_rows(struct pairs *pairs, struct kind kind, enum distribution distribution,
                       size_t length, size_t rows)
{
    pairs_plan(pairs, kind, rows_of(length, rows, 0));
    pairs_check_new(pairs, distribution, rows_of(length, rows, random_padding(pairs)));
}

TEST("every key type and value width", ON_BOTH)
{
    struct pairs pairs = {.primitive = &row_sort};
    for (size_t i = 0; i < scaled(MATRIX_KINDS, KEY_TYPE_COUNT); i++) {
        const struct kind kind =
            matrix_kind(i + 2 * KEY_TYPE_COUNT, PARPRIM_DESCENDING | PARPRIM_EXTERNAL_WORKSPACE);
        check_rows(&pairs, kind, SPECIALS, 2 + i % 70, 37);
        const size_t length = 33 + random_below(&pairs.random, i % 4 ? 2500 : 11000);
        check_rows(&pairs, kind, random_distribution(&pairs.random), length, 3);
    }
}

TEST("no rows, and lengths from 0 to 40", ON_BOTH)
{
    struct pairs pairs = {.primitive = &row_sort};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 3); i++) {
        pairs_plan(&pairs, common_kind(i), rows_of(40, 300, 0));
        pairs_check_new(&pairs, UNIFORM, rows_of(7, 0, 2));
        for (size_t length = 0; length <= 40; length += length < 2 ? 1 : scaled(1, 7)) {
            const size_t rows = 1 + random_below(&pairs.random, 300);
            const struct shape shape = rows_of(length, rows, random_padding(&pairs));
            pairs_check_new(&pairs, random_distribution(&pairs.random), shape);
        }
    }
}

TEST("lengths round the class edges", ON_BOTH)
{
    struct pairs pairs = {.primitive = &row_sort};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 1); i++)
        for (size_t j = 0; j < EDGE_LENGTHS; j++)
            check_rows(&pairs, common_kind(i + j),
                       i % 2 ? random_distribution(&pairs.random) : UNIFORM, edge_length(j),
                       2 + 4000 / edge_length(j));
}

TEST("very many rows, and very long ones", ON_BOTH)
{
    const size_t shapes[][2] = {{3, scaled(100000, 3000)},
                                {scaled(200003, 30011), 1},
                                {scaled(140009, 12007), 2},
                                {9217, scaled(20, 3)}};
    struct pairs pairs = {.primitive = &row_sort};
    for (size_t i = 0; i < scaled(3, 1) * LENGTH(shapes); i++) {
        const size_t *shape = shapes[i % LENGTH(shapes)];
        pairs_plan(&pairs, common_kind(i * 5), rows_of(shape[0], shape[1], 0));
        pairs_check_new(&pairs, i % 3 ? random_distribution(&pairs.random) : UNIFORM,
                        rows_of(shape[0], shape[1], i % 3));
    }
}

/* More tiles than the ring of kernels/sort/look_back.cuh holds, under the portable tuning. Those
 * of equal keys need no look-back, and the longer rows need a second level. */
TEST("millions of keys in long rows", ON_GPU | NOT_QUICK)
{
    const struct shape shapes[] = {rows_of(33343, 300, 5), rows_of(2500009, 3, 0)};
    struct pairs pairs = {.primitive = &row_sort};
    for (size_t i = 0; i < 2 * LENGTH(shapes); i++) {
        const struct shape shape = shapes[i / 2];
        pairs_plan(&pairs, (struct kind){.key = PARPRIM_U32, .value_bytes = i % 2 * 4}, shape);
        pairs_fill(&pairs, UNIFORM, shape);
        pairs_remark(&pairs, "every seventh row all equal");
        for (size_t row = 1; row < shape.rows; row += 7)
            pairs_make_equal(&pairs, row * shape.pitch, shape.length);
        pairs_check(&pairs, i % 3 ? apart : in_place);
    }
}

/* A GPU samples a lone row as it does an array, in a workspace that was laid out for rows. */
TEST("one long row of skewed pairs", ON_GPU)
{
    static const enum distribution skews[] = {GIANT_BUCKET, FEW_DISTINCT, AND_OF_WORDS};
    const size_t length = scaled(300007, PORTABLE_SURVEYED_COUNT + 99);
    struct pairs pairs = {.primitive = &row_sort};
    for (size_t i = 0; i < scaled(4, 2); i++) {
        const struct kind kind = {i % 2 ? PARPRIM_U64 : PARPRIM_U32, 4,
                                  .flags = PARPRIM_EXTERNAL_WORKSPACE};
        pairs_plan(&pairs, kind, rows_of(length, i < 2 ? 1 : 3, 0));
        for (size_t j = 0; j < LENGTH(skews); j += scaled(1, LENGTH(skews)))
            pairs_check_new(&pairs, skews[j], rows_of(length, 1, j));
    }
}

/* The workspace is planned without the pitch, so it must not depend on it. */
TEST("a pitch far above the length", ON_BOTH)
{
    struct pairs pairs = {.primitive = &row_sort};
    for (size_t i = 0; i < scaled(2 * COMMON_KINDS, 4); i++) {
        const size_t length = i % 2 == i / COMMON_KINDS ? 10007 : 50;
        pairs_plan(&pairs, with_flags(common_kind(scaled(i, i + 8)), PARPRIM_EXTERNAL_WORKSPACE),
                   rows_of(length, 3, 0));
        pairs_check_new(&pairs, UNIFORM, rows_of(length, 3, 30000));
    }
}

TEST("many calls far below one plan's limits", ON_BOTH)
{
    struct pairs pairs = {.primitive = &row_sort};
    for (size_t i = 0; i < scaled(COMMON_KINDS, 2); i++) {
        pairs_plan(&pairs, common_kind(COMMON_KINDS + i), rows_of(20000, 50, 0));
        for (size_t j = 0; j < scaled(12, 4); j++) {
            const size_t length = random_size(&pairs.random, 20000);
            const size_t rows = random_size(&pairs.random, length < 1000 ? 50 : 4);
            const struct shape shape = rows_of(length, rows, random_padding(&pairs));
            pairs_check_new(&pairs, random_distribution(&pairs.random), shape);
        }
    }
}
