/* A histogram of more than 2^32 items. */
#include "tests/support/rig.h"

TEST("even bins past 2^32 items", HUGE_CASE)
{
    static const uint8_t items[] = {60, 20, 7};
    const size_t count = TWO_TO_32 + 41, third = count / sizeof items; /* exactly */
    const uint64_t low = 0, high = 64;
    enum { BINS = 4 };
    struct huge_array in;
    struct array counts = {0};
    parprim_plan *plan = NULL;
    if (!huge_create(&in, count))
        return;
    huge_repeat(&in, items, sizeof items);
    PLAN(&plan, parprim_plan_histogram_even, PARPRIM_U8, count, BINS, 0);
    MUST(parprim_histogram_even(plan, array_put(&counts, NULL, BINS * sizeof(uint64_t), 0),
                                in.items, &low, &high, count, BINS, backend->stream));
    EXPECT_LIST(&counts, uint64_t, third, third, 0, third);
}
