/* Counts past 2^32. Inputs share arrays, so that they fit in a GPU. */
#include "tests/linear/linear.h"

#define COUNT (TWO_TO_32 + 70001)

/* NULL, with the case skipped, if it does not fit. */
static void *filled(const void *item, size_t bytes)
{
    struct huge_array array;
    if (!huge_create(&array, COUNT * bytes))
        return NULL;
    huge_repeat(&array, item, bytes);
    return array.items;
}

/* Entries and columns are all 1, but for a 2 near the end. */
TEST("CSR: past 2^32 entries", HUGE_CASE)
{
    static const struct small {
        uint64_t y[3], offsets[4], x[3];
    } small = {{0}, {3, COUNT - 9, COUNT - 9, COUNT}, {0, 1, 2}};
    static const uint64_t expected[] = {COUNT - 12, 0, 8 + 2 * 2};
    uint64_t *ones = filled(&small.x[1], sizeof *ones);
    if (!ones)
        return;
    device_copy(backend, ones + COUNT - 5, &small.x[2], sizeof *ones);
    struct array array = {0};
    struct small *on = array_put(&array, &small, sizeof small, 0);
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_csr_multiply, PARPRIM_U64, COUNT, 3, PARPRIM_INDEX_64);
    MUST(parprim_csr_multiply(plan, on->y, ones, on->offsets, ones, on->x, COUNT, 3, 3,
                              backend->stream));
    EXPECT_ITEMS(&array, expected, sizeof *expected, LENGTH(expected), &small);
}

/* Each equation is x[i-1] + 4 x[i] + x[i+1] = 4, in one system. */
TEST("tridiagonal: past 2^32 equations", HUGE_CASE)
{
    enum { TAIL = 80000 };
    static const float one = 1, four = 4;
    const float *ones = filled(&one, sizeof one);
    const float *fours = ones ? filled(&four, sizeof four) : NULL;
    float *x = fours ? filled(&one, sizeof one) : NULL;
    if (!x)
        return;
    parprim_plan *plan = NULL;
    if (!PLAN_FITS(&plan, parprim_plan_tridiagonal, PARPRIM_F32, COUNT, 1, 0))
        return;
    MUST(parprim_tridiagonal(plan, x, ones, fours, ones, fours, COUNT, 1, backend->stream));
    float *tail = case_alloc((TAIL + 1) * sizeof *tail);
    device_copy(backend, tail, x + COUNT - TAIL, TAIL * sizeof *x);
    drop_plan(&plan);
    for (size_t i = 1; i < TAIL; i++)
        REQUIRE(fabsl(tail[i - 1] + 4 * tail[i] + tail[i + 1] - 4) < 1e-5);
}
