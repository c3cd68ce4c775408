/* Worked examples of group-by. */
#include "tests/support/rig.h"

#include <float.h>
#include <math.h>

static void *room(size_t count, size_t item_bytes)
{
    return device_put(NULL, count * item_bytes);
}

TEST("two key columns and two aggregates", ON_BOTH)
{
    const parprim_type key_types[] = {PARPRIM_U8, PARPRIM_I32};
    const parprim_aggregate aggregates[] = {{PARPRIM_I64, PARPRIM_I16, PARPRIM_SUM},
                                            {PARPRIM_I16, PARPRIM_I16, PARPRIM_MIN}};
    const void *amounts = PUT(int16_t, 30000, -5, 30000, 7, -9, 1);
    const void *keys[] = {PUT(uint8_t, 'R', 'A', 'R', 'R', 'A', 'R'),
                          PUT(int32_t, 1, 1, 1, -1, 1, 1)};
    const void *values[] = {amounts, amounts};
    void *keys_out[] = {room(3, 1), room(3, 4)}, *values_out[] = {room(3, 8), room(3, 2)};
    uint64_t *groups = room(1, 8);
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_group, key_types, 2, aggregates, 2, 6, 3, 0);
    MUST(parprim_group(plan, keys_out, values_out, NULL, NULL, NULL, groups, keys, values, 6,
                       backend->stream));
    EXPECT_AT(groups, uint64_t, 3);
    EXPECT_AT(keys_out[0], uint8_t, 'R', 'A', 'R');
    EXPECT_AT(keys_out[1], int32_t, 1, 1, -1);
    EXPECT_AT(values_out[0], int64_t, 60001, -14, 7);
    EXPECT_AT(values_out[1], int16_t, 1, -9, 7);
}

TEST("unique of unsorted floats, with counts and inverse", ON_BOTH)
{
    const parprim_type type = PARPRIM_F32;
    const void *keys = PUT(float, 2, -0.0F, NAN, 2, 0, -NAN, 2);
    void *distinct = room(3, 4), *sizes = room(3, 4), *firsts = room(3, 4), *inverse = room(7, 4);
    uint64_t *groups = room(1, 8);
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_group, &type, 1, NULL, 0, 7, 7, 0);
    MUST(parprim_group(plan, &distinct, NULL, sizes, firsts, inverse, groups, &keys, NULL, 7,
                       backend->stream));
    EXPECT_AT(groups, uint64_t, 3);
    EXPECT_AT(distinct, float, 2, -0.0F, NAN);
    EXPECT_AT(sizes, uint32_t, 3, 2, 2);
    EXPECT_AT(firsts, uint32_t, 0, 1, 2);
    EXPECT_AT(inverse, uint32_t, 0, 1, 2, 0, 1, 2, 0);
}

TEST("float sums that a running sum would get wrong", ON_BOTH)
{
    const parprim_type type = PARPRIM_U8;
    const parprim_aggregate sum = {PARPRIM_F32, PARPRIM_F32, PARPRIM_SUM};
    const void *keys = PUT(uint8_t, 0, 0, 0, 1, 1, 2, 2, 2, 3, 3, 4, 5, 5);
    const void *weights = PUT(float, 1e9F, 1, -1e9F, 1e-39F, 1e-39F, FLT_MAX, FLT_MAX, -FLT_MAX,
                              INFINITY, -FLT_MAX, -0.0F, INFINITY, -INFINITY);
    void *sums = room(6, 4);
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_group, &type, 1, &sum, 1, 13, 6, 0);
    MUST(parprim_group(plan, NULL, &sums, NULL, NULL, NULL, room(1, 8), &keys, &weights, 13,
                       backend->stream));
    EXPECT_AT(sums, float, 1, 2 * 1e-39F, FLT_MAX, INFINITY, 0, NAN);
}

TEST("a plan stays usable after too many groups", ON_BOTH)
{
    const parprim_type type = PARPRIM_U64;
    const void *keys = PUT(uint64_t, 5, 5, 9, 4);
    void *sizes = room(2, 4);
    uint64_t *groups = room(1, 8);
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_group, &type, 1, NULL, 0, 4, 2, 0);
    DATA_FAULT(
        backend,
        parprim_group(plan, NULL, NULL, sizes, NULL, NULL, groups, &keys, NULL, 4, backend->stream),
        "max_groups of 2");
    MUST(parprim_group(plan, NULL, NULL, sizes, NULL, NULL, groups, &keys, NULL, 3,
                       backend->stream));
    EXPECT_AT(groups, uint64_t, 2);
    EXPECT_AT(sizes, uint32_t, 2, 1);
}
