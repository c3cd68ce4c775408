/* Top-k, against the start of each row's sort. */
#include "tests/sort/pairs.h"

static parprim_status plan_top_k(const struct rig *rig, parprim_plan **plan)
{
    return parprim_plan_top_k(rig->backend->context, plan, rig->kind.key, rig->kind.value_bytes,
                              rig->limits.k, rig->limits.length, rig->limits.rows, rig->kind.flags);
}

static parprim_status run_top_k(const struct rig *rig, parprim_plan *plan,
                                const struct pointers *at)
{
    return parprim_top_k(plan, at->keys_out, at->values_out, at->keys_in, at->values_in,
                         rig->shape.k, rig->shape.length, rig->shape.rows, rig->shape.pitch,
                         rig->backend->stream);
}

/* Each row's sort overwrites all but the first k of the one before. */
static size_t solve_top_k(struct rig *rig)
{
    const struct shape *shape = &rig->shape;
    for (size_t row = 0; row < shape->rows; row++)
        reference_argsort(&rig->order, rig->sources + row * shape->k, rig->keys.in.items,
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
static void check_top(struct rig *rig, struct kind kind, enum distribution distribution,
                      struct shape shape)
{
    rig_plan(rig, kind, shape);
    rig_check_new(rig, distribution, shape);
}

static void test_ties(const struct backend *backend)
{
    const struct kind kind = {PARPRIM_I32, 4, .flags = PARPRIM_DESCENDING | PARPRIM_INDICES};
    struct rig rig = rig_create(backend, &top_k);
    rig_plan(&rig, kind, top(3, 6, 1, 0));
    rig_fill(&rig, FEW_DISTINCT, rig.limits);
    memcpy(rig.keys.in.items, (int32_t[]){3, 2, 3, 2, 1, 1}, 24);
    rig_check(&rig, apart);
    array_expect(&rig.keys.out.array, "keys_out", (int32_t[]){3, 3, 2}, 4, 3, NULL);
    array_expect(&rig.values.out.array, "values_out", (uint32_t[]){0, 2, 1}, 4, 3, NULL);
    rig_finish(&rig);
}

static void test_matrix(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &top_k);
    for (size_t i = 0; i < scaled(MATRIX_KINDS, KEY_TYPE_COUNT); i++) {
        const struct kind kind =
            matrix_kind(i + 3 * KEY_TYPE_COUNT, PARPRIM_DESCENDING | PARPRIM_EXTERNAL_WORKSPACE);
        check_top(&rig, kind, SPECIALS, top(1 + rig_below(&rig, 200), 200, 5, i % 4));
        const size_t length = 3000 + rig_below(&rig, 9000);
        const size_t k = rig_size(&rig, length);
        check_top(&rig, kind, rig_distribution(&rig), top(k, length, 1 + i % 2, i % 2 * 3));
    }
    rig_finish(&rig);
}

static void test_every_k(const struct backend *backend)
{
    static const size_t lengths[] = {0, 1, 33, 2, 70};
    struct rig rig = rig_create(backend, &top_k);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 3); i++) {
        rig_plan(&rig, common_kind(i), top(70, 70, 9, 0));
        rig_check_new(&rig, UNIFORM, top(3, 5, 0, 0));
        for (size_t j = 0; j < scaled(LENGTH(lengths), 3); j++)
            for (size_t k = 0; k <= lengths[j]; k += k ? scaled(1, 8) : 1)
                rig_check_new(&rig, rig_distribution(&rig), top(k, lengths[j], 1 + k % 9, k % 3));
    }
    rig_finish(&rig);
}

static void test_edges(const struct backend *backend)
{
    static const size_t ks[] = {1,  1024, 2049, 20011, 1025, 2048,  2,
                                32, 33,   256,  1023,  2047, 10000, 20010};
    struct rig rig = rig_create(backend, &top_k);
    for (size_t i = 0; i < scaled(6, 1); i++)
        for (size_t j = 0; j < scaled(LENGTH(ks), 6); j++)
            check_top(&rig, common_kind(2 * i + j), i % 2 ? rig_distribution(&rig) : UNIFORM,
                      top(ks[j], 20011, 1 + i % 2, i % 2));
    for (size_t power = 256; power <= 32768; power *= scaled(2, 16))
        for (size_t length = power - 1; length <= power + 1; length++)
            check_top(&rig, common_kind(length), UNIFORM, top(rig_size(&rig, 200), length, 2, 0));
    rig_finish(&rig);
}

static void test_distributions(const struct backend *backend)
{
    static const size_t ks[] = {10, 1000, 3000};
    struct rig rig = rig_create(backend, &top_k);
    for (size_t i = 0; i < scaled(6, 1); i++)
        for (size_t d = 0; d < DISTRIBUTION_COUNT; d++)
            check_top(&rig, common_kind(scaled(i * 5, d)), (enum distribution)d,
                      top(ks[(i + d) % LENGTH(ks)], scaled(30011, 12007), 1, 0));
    rig_finish(&rig);
}

static void test_many_rows(const struct backend *backend)
{
    const struct shape shapes[] = {top(2, 5, scaled(70000, 1000), 1),
                                   top(8, 256, scaled(700, 40), 0),
                                   top(50, 5000, scaled(40, 5), 24)};
    struct rig rig = rig_create(backend, &top_k);
    for (size_t i = 0; i < scaled(3, 1) * LENGTH(shapes); i++)
        check_top(&rig, common_kind(i + 2), i % 2 ? rig_distribution(&rig) : UNIFORM,
                  shapes[i % LENGTH(shapes)]);
    rig_finish(&rig);
}

static void test_long_array(const struct backend *backend)
{
    static const enum distribution distributions[] = {UNIFORM,  ALL_EQUAL,    SPECIALS, SORTED,
                                                      REVERSED, FEW_DISTINCT, OUTLIERS, ZIPF};
    static const size_t ks[] = {1024, 7, 50000};
    const size_t length = sized(backend, 5000011, 300007, 150001);
    struct rig rig = rig_create(backend, &top_k);
    for (size_t i = 0; i < scaled(LENGTH(distributions), 2); i++)
        check_top(&rig, common_kind(i % 4 + i / 4 * 8), distributions[i],
                  top(ks[i % LENGTH(ks)], length, 1, 0));
    rig_finish(&rig);
}

static void test_one_plan(const struct backend *backend)
{
    struct rig rig = rig_create(backend, &top_k);
    for (size_t i = 0; i < scaled(COMMON_KINDS, 2); i++) {
        const size_t most_k = i % 2 ? 5000 : 100;
        rig_plan(&rig, common_kind(COMMON_KINDS + i), top(most_k, 100000, 20, 0));
        for (size_t j = 0; j < scaled(16, 5); j++) {
            const size_t length = rig_size(&rig, 30000);
            const size_t rows = 1 + rig_below(&rig, length < 2000 ? 20 : 2);
            const size_t k = rig_size(&rig, lesser(length, most_k));
            rig_check_new(&rig, rig_distribution(&rig), top(k, length, rows, j % 3));
        }
    }
    rig_finish(&rig);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"ties go to the lowest position", test_ties, ON_BOTH},
        {"every key type and value width", test_matrix, ON_BOTH},
        {"every k of short rows", test_every_k, ON_BOTH},
        {"k and lengths round the powers of two", test_edges, ON_BOTH},
        {"distributions", test_distributions, ON_BOTH},
        {"many rows", test_many_rows, ON_BOTH},
        {"one long array", test_long_array, ON_BOTH},
        {"many calls far below one plan's limits", test_one_plan, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
