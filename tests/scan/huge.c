/* Scans whose bytes or items pass 2^32. */
#include "tests/scan/reference.h"
#include "tests/support/rig.h"

#include <inttypes.h>

TEST("scan 2^30 + 1 ones", HUGE_CASE)
{
    const size_t count = ((size_t)1 << 30) + 1;
    struct huge_array array;
    parprim_plan *plan = NULL;
    if (!huge_create(&array, 4 * count) ||
        !PLAN_FITS(&plan, parprim_plan_scan, PARPRIM_U32, PARPRIM_SUM, count, 0))
        return;
    huge_repeat(&array, &(uint32_t){1}, 4);
    MUST(parprim_scan(plan, array.items, array.items, count, backend->stream));
    for (size_t first = 0; first < count && !tap_failures(); first += CHUNK / 4) {
        const size_t items = huge_fetch(&array, 4 * first, CHUNK) / 4;
        size_t i = 0;
        while (i < items && get_item(array.chunk, 4, i) == first + i + 1)
            i++;
        if (i < items)
            tap_fail("out[%zu] is %" PRIu64, first + i, get_item(array.chunk, 4, i));
    }
    huge_expect_guard(&array);
}

/* A period that sums to 0 makes the output periodic too. Its length is odd, so an index that wraps
 * or a carry that is lost at a tile's edge shows. */
static void check_periodic_scan(struct huge_array *array, size_t period, unsigned flags)
{
    parprim_plan *plan = NULL;
    const struct type *type = &types[PARPRIM_U8];
    unsigned char *expected = case_alloc(period);
    tap_label("U8 SUM, flags 0x%x, count %zu", flags, array->bytes);
    fill_keys(type, UNIFORM, array->chunk, period, flags);
    reference_scan(type, PARPRIM_SUM, 0, expected, array->chunk, period);
    array->chunk[0] -= expected[period - 1];
    reference_scan(type, PARPRIM_SUM, flags, expected, array->chunk, period);
    huge_repeat(array, array->chunk, period);

    PLAN(&plan, parprim_plan_scan, type->id, PARPRIM_SUM, array->bytes, flags);
    MUST(parprim_scan(plan, array->items, array->items, array->bytes, case_stream()));
    huge_expect_periodic(array, 0, array->bytes, expected, period);
    huge_expect_guard(array);
    drop_plan(&plan);
}

TEST("scan past 2^32 items", HUGE_CASE)
{
    const size_t period = 4000037;
    struct huge_array array;
    if (!huge_create(&array, (TWO_TO_32 / period + 2) * period))
        return;
    check_periodic_scan(&array, period, 0);
    check_periodic_scan(&array, period, PARPRIM_BACKWARD | PARPRIM_EXCLUSIVE);
}

/* Checks both ends of each segment, and poisons the output again. */
static void expect_counting(const struct huge_array *out, const uint64_t *ends, size_t segments,
                            bool backward)
{
    for (size_t s = 0; s < segments; s++) {
        const uint8_t length = (uint8_t)(ends[s + 1] - ends[s]);
        huge_expect_run(out, 1, ends[s], 1, backward ? length : 1);
        huge_expect_run(out, 1, ends[s + 1] - 1, 1, backward ? 1 : length);
    }
    huge_expect_guard(out);
    huge_poison(out);
}

/* The items are all 1, and segments begin on both sides of 2^32. */
TEST("segments past 2^32 items", HUGE_CASE)
{
    const size_t count = TWO_TO_32 + 70001;
    const uint64_t offsets[] = {0, 1001, count - 50003, count - 7, count};
    const uint64_t row_ends[] = {0, count / 2, count / 2 * 2};
    const size_t segments = LENGTH(offsets) - 1;
    const parprim_type byte = PARPRIM_U8;
    void *stream = backend->stream;
    struct huge_array out, ones, heads;
    parprim_plan *plan = NULL;
    if (!huge_create_poisoned(&out, count) || !huge_create(&ones, count) ||
        !huge_create(&heads, count))
        return;
    huge_set(&ones, 0, count, 1);
    huge_set(&heads, 0, count, 0);
    for (size_t s = 0; s < segments; s++)
        huge_set(&heads, offsets[s], 1, 1);

    PLAN(&plan, parprim_plan_scan_flagged, byte, PARPRIM_SUM, count, PARPRIM_BACKWARD);
    MUST(parprim_scan_flagged(plan, out.items, ones.items, heads.items, count, stream));
    expect_counting(&out, offsets, segments, true);

    PLAN(&plan, parprim_plan_scan_segments, byte, PARPRIM_SUM, count, segments, PARPRIM_INDEX_64);
    MUST(parprim_scan_segments(plan, out.items, ones.items, device_put(offsets, sizeof offsets),
                               count, segments, stream));
    expect_counting(&out, offsets, segments, false);

    PLAN(&plan, parprim_plan_scan_rows, byte, PARPRIM_SUM, count / 2, 2, 0);
    MUST(parprim_scan_rows(plan, out.items, ones.items, count / 2, 2, count / 2, stream));
    expect_counting(&out, row_ends, 2, false);
}

/* The items are all 0 but for a 1 on each side of 2^32, so the outputs have three levels. With a
 * factor of 1, a recurrence is a sum. */
TEST("float sums and a recurrence past 2^32 items", HUGE_CASE)
{
    const size_t count = TWO_TO_32 + 70002, early = 1001, late = count - 5003;
    const uint16_t one = 0x3C00, two = 0x4000;
    const parprim_type half = PARPRIM_F16;
    void *stream = backend->stream;
    struct huge_array out, in;
    parprim_plan *plan = NULL;
    if (!huge_create_poisoned(&out, 2 * count) || !huge_create(&in, 2 * count))
        return;
    huge_set(&in, 0, 2 * count, 0);
    huge_set(&in, 2 * early + 1, 1, one >> 8);
    huge_set(&in, 2 * late + 1, 1, one >> 8);

    PLAN(&plan, parprim_plan_scan, half, PARPRIM_SUM, count, 0);
    MUST(parprim_scan(plan, out.items, in.items, count, stream));
    huge_expect_run(&out, 2, 0, early, 0);
    huge_expect_run(&out, 2, late - 99999, 99999, one);
    huge_expect_run(&out, 2, late, count - late, two);

    PLAN(&plan, parprim_plan_recurrence, half, count, 1, PARPRIM_ONE_FACTOR | PARPRIM_BACKWARD);
    MUST(parprim_recurrence(plan, out.items, NULL, in.items, PUT(float, 1), NULL, count, 1, count,
                            stream));
    huge_expect_run(&out, 2, 0, early + 1, two);
    huge_expect_run(&out, 2, late - 99999, 100000, one);
    huge_expect_run(&out, 2, late + 1, count - late - 1, 0);

    PLAN(&plan, parprim_plan_scan_rows, half, PARPRIM_SUM, 2, count / 2, 0);
    MUST(parprim_scan_rows(plan, out.items, in.items, 2, count / 2, 2, stream));
    huge_expect_run(&out, 2, late - 99999, 99999, 0);
    huge_expect_run(&out, 2, late, 1, one);
    huge_expect_run(&out, 2, late + 1, count - late - 1, 0);
    huge_expect_guard(&out);
}

/* The items are all 0 but for one number on each side of 2^32. */
TEST("F32 sums past 2^32 items", HUGE_CASE)
{
    const size_t count = TWO_TO_32 + 70004, early = 1001, late = count - 5003;
    const uint32_t two = 0x40000000, four = 0x40800000;
    struct huge_array array;
    parprim_plan *plan = NULL;
    if (!huge_create(&array, 4 * count))
        return;
    huge_set(&array, 0, 4 * count, 0);
    huge_set(&array, 4 * early + 3, 1, two >> 24);
    huge_set(&array, 4 * late + 3, 1, two >> 24);
    PLAN(&plan, parprim_plan_scan, PARPRIM_F32, PARPRIM_SUM, count, 0);
    MUST(parprim_scan(plan, array.items, array.items, count, backend->stream));
    huge_expect_run(&array, 4, 0, early, 0);
    huge_expect_run(&array, 4, late - 99999, 99999, two);
    huge_expect_run(&array, 4, late, count - late, four);
    huge_expect_guard(&array);
}
