/* Sorts of rows. The arrays end with the last row, so a guard stands where its padding would. */
#include "tests/sort/edges.h"
#include "tests/sort/pairs.h"

static parprim_status plan_rows(const struct rig *rig, parprim_plan **plan)
{
    return parprim_plan_sort_rows(rig->backend->context, plan, rig->kind.key, rig->kind.value_bytes,
                                  rig->limits.length, rig->limits.rows, rig->kind.flags);
}

static parprim_status run_rows(const struct rig *rig, parprim_plan *plan, const struct pointers *at)
{
    return parprim_sort_rows(plan, at->keys_out, at->values_out, at->keys_in, at->values_in,
                             rig->shape.length, rig->shape.rows, rig->shape.pitch,
                             rig->backend->stream);
}

static size_t solve_rows(struct rig *rig)
{
    for (size_t row = 0; row < rig->shape.rows; row++) {
        const size_t first = row * rig->shape.pitch;
        reference_argsort(&rig->order, rig->sources + first, rig->keys.in.items, first,
                          rig->shape.length);
    }
    return rig->keys.in.count;
}

static const struct primitive row_sort = {"rows", true, plan_rows, run_rows, solve_rows};

static size_t random_padding(struct rig *rig)
{
    return rig_below(rig, 3) ? 1 + rig_size(rig, 40) : 0;
}

/* The plan has no room to spare. */
static void check_rows(struct rig *rig, struct kind kind, enum distribution distribution,
                       size_t length, size_t rows)
{
    rig_plan(rig, kind, rows_of(length, rows, 0));
    rig_check_new(rig, distribution, rows_of(length, rows, random_padding(rig)));
}

static void test_matrix(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &row_sort);
    for (size_t i = 0; i < scaled(MATRIX_KINDS, KEY_TYPE_COUNT); i++) {
        const struct kind kind =
            matrix_kind(i + 2 * KEY_TYPE_COUNT, PARPRIM_DESCENDING | PARPRIM_EXTERNAL_WORKSPACE);
        check_rows(&rig, kind, SPECIALS, 2 + i % 70, 37);
        const size_t length = 33 + rig_below(&rig, i % 4 ? 2500 : 11000);
        check_rows(&rig, kind, rig_distribution(&rig), length, 3);
    }
    rig_finish(&rig);
}

static void test_short_rows(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &row_sort);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 3); i++) {
        rig_plan(&rig, common_kind(i), rows_of(40, 300, 0));
        rig_check_new(&rig, UNIFORM, rows_of(7, 0, 2));
        for (size_t length = 0; length <= 40; length += length < 2 ? 1 : scaled(1, 7)) {
            const size_t rows = 1 + rig_below(&rig, 300);
            const struct shape shape = rows_of(length, rows, random_padding(&rig));
            rig_check_new(&rig, rig_distribution(&rig), shape);
        }
    }
    rig_finish(&rig);
}

static void test_edges(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &row_sort);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 1); i++)
        for (size_t j = 0; j < EDGE_LENGTHS; j++)
            check_rows(&rig, common_kind(i + j), i % 2 ? rig_distribution(&rig) : UNIFORM,
                       edge_length(j), 2 + 4000 / edge_length(j));
    rig_finish(&rig);
}

static void test_extremes(const struct backend *backend)
{
    const size_t shapes[][2] = {{3, scaled(100000, 3000)},
                                {scaled(200003, 30011), 1},
                                {scaled(140009, 12007), 2},
                                {9217, scaled(20, 3)}};
    struct rig rig = rig_create(backend, &row_sort);
    for (size_t i = 0; i < scaled(3, 1) * LENGTH(shapes); i++) {
        const size_t *shape = shapes[i % LENGTH(shapes)];
        rig_plan(&rig, common_kind(i * 5), rows_of(shape[0], shape[1], 0));
        rig_check_new(&rig, i % 3 ? rig_distribution(&rig) : UNIFORM,
                      rows_of(shape[0], shape[1], i % 3));
    }
    rig_finish(&rig);
}

/* More tiles than the ring of kernels/sort/look_back.cuh holds, under the portable tuning. Those
 * of equal keys need no look-back, and the longer rows need a second level. */
static void test_long_rows(const struct backend *backend)
{
    const struct shape shapes[] = {rows_of(33343, 300, 5), rows_of(2500009, 3, 0)};
    struct rig rig = rig_create(backend, &row_sort);
    for (size_t i = 0; i < 2 * LENGTH(shapes); i++) {
        const struct shape shape = shapes[i / 2];
        rig_plan(&rig, (struct kind){.key = PARPRIM_U32, .value_bytes = i % 2 * 4}, shape);
        rig_fill(&rig, UNIFORM, shape);
        rig_remark(&rig, "every seventh row all equal");
        for (size_t row = 1; row < shape.rows; row += 7)
            rig_make_equal(&rig, row * shape.pitch, shape.length);
        rig_check(&rig, i % 3 ? apart : in_place);
    }
    rig_finish(&rig);
}

/* A GPU samples a lone row as it does an array, in a workspace that was laid out for rows. */
static void test_one_skewed_row(const struct backend *backend)
{
    static const enum distribution skews[] = {GIANT_BUCKET, FEW_DISTINCT, AND_OF_WORDS};
    const size_t length = scaled(300007, PORTABLE_SAMPLED_COUNT + 99);
    struct rig rig = rig_create(backend, &row_sort);
    for (size_t i = 0; i < scaled(4, 2); i++) {
        const struct kind kind = {i % 2 ? PARPRIM_U64 : PARPRIM_U32, 4,
                                  .flags = PARPRIM_EXTERNAL_WORKSPACE};
        rig_plan(&rig, kind, rows_of(length, i < 2 ? 1 : 3, 0));
        for (size_t j = 0; j < LENGTH(skews); j += scaled(1, LENGTH(skews)))
            rig_check_new(&rig, skews[j], rows_of(length, 1, j));
    }
    rig_finish(&rig);
}

/* The workspace is planned without the pitch, so it must not depend on it. */
static void test_wide_pitch(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &row_sort);
    for (size_t i = 0; i < scaled(2 * COMMON_KINDS, 4); i++) {
        const size_t length = i % 2 == i / COMMON_KINDS ? 10007 : 50;
        rig_plan(&rig, with_flags(common_kind(scaled(i, i + 8)), PARPRIM_EXTERNAL_WORKSPACE),
                 rows_of(length, 3, 0));
        rig_check_new(&rig, UNIFORM, rows_of(length, 3, 30000));
    }
    rig_finish(&rig);
}

static void test_one_plan(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &row_sort);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 2); i++) {
        rig_plan(&rig, common_kind(COMMON_KINDS + i), rows_of(20000, 50, 0));
        for (size_t j = 0; j < scaled(12, 4); j++) {
            const size_t length = rig_size(&rig, 20000);
            const size_t rows = rig_size(&rig, length < 1000 ? 50 : 4);
            const struct shape shape = rows_of(length, rows, random_padding(&rig));
            rig_check_new(&rig, rig_distribution(&rig), shape);
        }
    }
    rig_finish(&rig);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"every key type and value width", test_matrix, ON_BOTH},
        {"no rows, and lengths from 0 to 40", test_short_rows, ON_BOTH},
        {"lengths round the class edges", test_edges, ON_BOTH},
        {"very many rows, and very long ones", test_extremes, ON_BOTH},
        {"millions of keys in long rows", test_long_rows, ON_GPU | NOT_QUICK},
        {"one long row of skewed pairs", test_one_skewed_row, ON_GPU},
        {"a pitch far above the length", test_wide_pitch, ON_BOTH},
        {"many calls far below one plan's limits", test_one_plan, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
