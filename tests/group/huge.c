/* Group-by of more than 2^32 rows. */
#include "tests/support/rig.h"

/* Key 9 has most rows, and more than one float total holds. Key 3 appears past 2^32. */
TEST("few groups past 2^32 rows", HUGE_CASE)
{
    static const uint8_t pattern[] = {9};
    static const uint16_t almost_two[] = {0x3FFF}; /* an F16 */
    const size_t count = TWO_TO_32 + 1000, late = TWO_TO_32 + 5;
    const parprim_type key_type = PARPRIM_U8;
    const parprim_aggregate aggregates[] = {{PARPRIM_U64, PARPRIM_U8, PARPRIM_SUM},
                                            {PARPRIM_F64, PARPRIM_F16, PARPRIM_SUM}};
    struct huge_array keys, weights;
    if (!huge_create(&keys, count) || !huge_create(&weights, 2 * count))
        return;
    huge_repeat(&keys, pattern, sizeof pattern);
    huge_repeat(&weights, almost_two, sizeof almost_two);
    huge_set(&keys, late, 2, 3);

    const void *key_columns[] = {keys.items}, *values[] = {keys.items, weights.items};
    void *values_out[] = {device_put(NULL, 16), device_put(NULL, 16)};
    void *sizes = device_put(NULL, 16), *firsts = device_put(NULL, 16);
    uint64_t *groups = device_put(NULL, 8);
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_group, &key_type, 1, aggregates, 2, count, count, PARPRIM_INDEX_64);
    MUST(parprim_group(plan, NULL, values_out, sizes, firsts, NULL, groups, key_columns, values,
                       count, backend->stream));
    EXPECT_AT(groups, uint64_t, 2);
    EXPECT_AT(sizes, uint64_t, count - 2, 2);
    EXPECT_AT(firsts, uint64_t, 0, late);
    EXPECT_AT(values_out[0], uint64_t, 9 * (count - 2), 6);
    EXPECT_AT(values_out[1], double, (double)(count - 2) * (2 - 0x1p-10), 2 * (2 - 0x1p-10));
}
