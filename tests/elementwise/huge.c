/* The element-wise calls past 2^32 items. */
#include "tests/support/rig.h"

/* Each call works in place on what the last one left. */
TEST("element-wise calls past 2^32 items", HUGE_CASE)
{
    enum { PLANS = 6, ITEM = 3, CYCLE = ITEM * BYTE_VALUES };
    static const unsigned char item[ITEM] = {7, 20, 60}, reversed[ITEM] = {60, 20, 7};
    const size_t count = TWO_TO_32 + 41; /* a multiple of ITEM */
    void *stream = backend->stream;
    struct huge_array array;
    parprim_plan *plans[PLANS] = {0};
    if (!huge_create_poisoned(&array, count))
        return;
    PLAN(&plans[0], parprim_plan_fill, ITEM, count / ITEM, 0);
    PLAN(&plans[1], parprim_plan_reverse, 1, count, 0);
    PLAN(&plans[2], parprim_plan_difference, PARPRIM_U8, count, 0);
    PLAN(&plans[3], parprim_plan_apply, PARPRIM_U8, PARPRIM_SUM, count, 0);
    PLAN(&plans[4], parprim_plan_convert, PARPRIM_I8, PARPRIM_U8, count, 0);
    PLAN(&plans[5], parprim_plan_sequence, PARPRIM_U8, count, 0);

    MUST(parprim_fill(plans[0], array.items, item, count / ITEM, stream));
    MUST(parprim_reverse(plans[1], array.items, array.items, count, stream));
    unsigned char pattern[CYCLE];
    for (size_t i = 0; i < CYCLE; i++)
        pattern[i] = reversed[i % ITEM];
    huge_expect_periodic(&array, 0, count, pattern, CYCLE);

    MUST(parprim_difference(plans[2], array.items, array.items, count, stream));
    MUST(parprim_apply(plans[3], array.items, array.items, &item[0], count, stream));
    MUST(parprim_convert(plans[4], array.items, array.items, count, stream));
    for (size_t i = 0; i < CYCLE; i++)
        pattern[i] = (unsigned char)(reversed[(i + 1) % ITEM] - reversed[i % ITEM] + item[0]);
    huge_expect_periodic(&array, 1, count - 1, pattern, CYCLE);

    MUST(parprim_sequence(plans[5], array.items, &item[1], &item[0], count, stream));
    for (size_t i = 0; i < CYCLE; i++)
        pattern[i] = (unsigned char)(item[1] + i * item[0]);
    huge_expect_periodic(&array, 0, count, pattern, CYCLE);
    huge_expect_guard(&array);
}
