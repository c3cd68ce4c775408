/* Reductions of more than 2^32 bytes. */
#include "tests/support/rig.h"

#define COUNT (TWO_TO_32 + 70001)
#define PLACE (COUNT - 5)

/* The items are all 1, but for a 2 near the end. */
TEST("sum, arg-max and segments past 2^32 items", HUGE_CASE)
{
    static const uint64_t offsets[] = {3, PLACE - 9, PLACE, COUNT};
    static const uint64_t expected[] = {COUNT + 1, PLACE, PLACE - 12, 9, 6};
    struct huge_array in;
    if (!huge_create(&in, COUNT))
        return;
    huge_set(&in, 0, COUNT, 1);
    huge_set(&in, PLACE, 1, 2);
    struct array results = {0};
    struct array bounds = {0};
    uint64_t *out = array_put(&results, NULL, sizeof expected, 0);
    parprim_plan *plan = NULL;

    PLAN(&plan, parprim_plan_reduce, PARPRIM_U64, PARPRIM_U8, PARPRIM_SUM, COUNT, 0);
    MUST(parprim_reduce(plan, &out[0], in.items, COUNT, backend->stream));
    PLAN(&plan, parprim_plan_arg_reduce, PARPRIM_U8, PARPRIM_MAX, COUNT, PARPRIM_INDEX_64);
    MUST(parprim_arg_reduce(plan, NULL, &out[1], in.items, COUNT, backend->stream));
    PLAN(&plan, parprim_plan_reduce_segments, PARPRIM_U64, PARPRIM_U8, PARPRIM_SUM, COUNT, 3,
         PARPRIM_INDEX_64);
    MUST(parprim_reduce_segments(plan, &out[2], in.items,
                                 array_put(&bounds, offsets, sizeof offsets, 0), COUNT, 3,
                                 backend->stream));
    drop_plan(&plan);
    EXPECT_ITEMS(&results, expected, sizeof *expected, LENGTH(expected), NULL);
}

/* The items are all 1, but for a 2 near the end. Rows are far apart, or one is long. */
TEST("rows past 2^32 items", HUGE_CASE)
{
    static const uint64_t expected[] = {COUNT / 2, COUNT / 2 + 1, 0, 5, PLACE};
    struct huge_array in;
    if (!huge_create(&in, COUNT))
        return;
    huge_set(&in, 0, COUNT, 1);
    huge_set(&in, PLACE, 1, 2);
    struct array results = {0};
    uint64_t *out = array_put(&results, NULL, sizeof expected, 0);
    parprim_plan *plan = NULL;
    void *stream = backend->stream;

    PLAN(&plan, parprim_plan_reduce_rows, PARPRIM_U64, PARPRIM_U8, PARPRIM_SUM, COUNT / 2, 2, 0);
    MUST(parprim_reduce_rows(plan, &out[0], in.items, COUNT / 2, 2, COUNT / 2, stream));
    PLAN(&plan, parprim_plan_arg_reduce_rows, PARPRIM_U8, PARPRIM_MAX, COUNT, 2, PARPRIM_INDEX_64);
    MUST(parprim_arg_reduce_rows(plan, NULL, &out[2], in.items, 10, 2, PLACE - 5, stream));
    MUST(parprim_arg_reduce_rows(plan, NULL, &out[4], in.items, COUNT, 1, COUNT, stream));
    drop_plan(&plan);
    EXPECT_ITEMS(&results, expected, sizeof *expected, LENGTH(expected), NULL);
}

/* The items are all 1, and runs begin on both sides of 2^32. */
TEST("reduce by key past 2^32 items", HUGE_CASE)
{
    static const uint64_t offsets[] = {0, 1001, COUNT - 50003, COUNT - 7, COUNT};
    enum { RUNS = LENGTH(offsets) - 1 };
    uint64_t sums[RUNS];
    struct huge_array keys, ones;
    struct array keys_out = {0}, out = {0}, count_out = {0};
    parprim_plan *plan = NULL;
    if (!huge_create(&keys, COUNT) || !huge_create(&ones, COUNT))
        return;
    huge_set(&ones, 0, COUNT, 1);
    for (size_t run = 0; run < RUNS; run++) {
        sums[run] = offsets[run + 1] - offsets[run];
        huge_set(&keys, offsets[run], sums[run], (uint8_t)run);
    }
    PLAN(&plan, parprim_plan_reduce_by_key, PARPRIM_U8, PARPRIM_U64, PARPRIM_U8, PARPRIM_SUM, COUNT,
         0);
    MUST(parprim_reduce_by_key(plan, array_put(&keys_out, NULL, KIB, 0),
                               array_put(&out, NULL, KIB, 0), array_put(&count_out, NULL, 8, 0),
                               keys.items, ones.items, COUNT, backend->stream));
    EXPECT_LIST(&count_out, uint64_t, RUNS);
    EXPECT_LIST(&keys_out, uint8_t, 0, 1, 2, 3);
    EXPECT_ITEMS(&out, sums, sizeof *sums, RUNS, NULL);
}
