/* The element-wise calls and a histogram, past 2^32 items. */
#include "tests/large/cases.h"

/* Each call works in place on what the last one left. */
void test_elementwise(const struct backend *backend)
{
    enum { PLANS = 7, ITEM = 3, CYCLE = ITEM * BYTE_VALUES };
    static const unsigned char item[ITEM] = {7, 20, 60}, reversed[ITEM] = {60, 20, 7};
    const size_t count = TWO_TO_32 + 41; /* a multiple of ITEM */
    const uint64_t low = 0, high = 64, thirds[] = {count / ITEM, count / ITEM, 0, count / ITEM};
    parprim_context *context = backend->context;
    void *stream = backend->stream;
    struct array counts = array_create(backend, sizeof thirds);
    struct rig rig;
    parprim_plan *plans[PLANS] = {0};
    if (!open_output(&rig, backend, count))
        return;
    MUST(parprim_plan_fill(context, &plans[0], ITEM, count / ITEM, 0));
    MUST(parprim_plan_reverse(context, &plans[1], 1, count, 0));
    MUST(parprim_plan_histogram_even(context, &plans[2], PARPRIM_U8, count, LENGTH(thirds), 0));
    MUST(parprim_plan_difference(context, &plans[3], PARPRIM_U8, count, 0));
    MUST(parprim_plan_apply(context, &plans[4], PARPRIM_U8, PARPRIM_SUM, count, 0));
    MUST(parprim_plan_convert(context, &plans[5], PARPRIM_I8, PARPRIM_U8, count, 0));
    MUST(parprim_plan_sequence(context, &plans[6], PARPRIM_U8, count, 0));

    MUST(parprim_fill(plans[0], rig.items, item, count / ITEM, stream));
    MUST(parprim_reverse(plans[1], rig.items, rig.items, count, stream));
    MUST(parprim_histogram_even(plans[2], array_put(&counts, NULL, sizeof thirds, 0), rig.items,
                                &low, &high, count, LENGTH(thirds), stream));
    array_expect(&counts, "counts_out", thirds, sizeof *thirds, LENGTH(thirds), NULL);

    MUST(parprim_difference(plans[3], rig.items, rig.items, count, stream));
    MUST(parprim_apply(plans[4], rig.items, rig.items, &item[0], count, stream));
    MUST(parprim_convert(plans[5], rig.items, rig.items, count, stream));
    unsigned char pattern[CYCLE];
    for (size_t i = 0; i < CYCLE; i++)
        pattern[i] = (unsigned char)(reversed[(i + 1) % ITEM] - reversed[i % ITEM] + item[0]);
    expect_periodic(&rig, 1, count - 1, pattern, CYCLE);

    MUST(parprim_sequence(plans[6], rig.items, &item[1], &item[0], count, stream));
    for (size_t i = 0; i < CYCLE; i++)
        pattern[i] = (unsigned char)(item[1] + i * item[0]);
    expect_periodic(&rig, 0, count, pattern, CYCLE);
    check_guard(&rig);
    for (size_t i = 0; i < PLANS; i++)
        MUST(parprim_plan_destroy(plans[i]));
}
