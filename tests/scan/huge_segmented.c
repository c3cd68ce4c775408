/* More than 2^32 bytes that are all 1, with segments that begin on both sides of 2^32. */
#include "tests/scan/segmented/cases.h"
#include "tests/support/device.h"

#define COUNT (TWO_TO_32 + 70001)

static const uint64_t offsets[] = {0, 1001, COUNT - 50003, COUNT - 7, COUNT};
enum { SEGMENTS = LENGTH(offsets) - 1 };

static uint8_t byte_at(const struct backend *backend, const uint8_t *bytes, size_t index)
{
    uint8_t byte = 0;
    device_copy(backend, &byte, bytes + index, 1);
    return byte;
}

/* Checks both ends of each segment, and ends the plan. */
static void expect_counting(const struct backend *backend, parprim_plan *plan, uint8_t *out,
                            const uint64_t *ends, size_t segments, bool backward)
{
    for (size_t s = 0; s < segments; s++) {
        const uint8_t length = (uint8_t)(ends[s + 1] - ends[s]);
        CHECK_EQUAL(byte_at(backend, out, ends[s]), backward ? length : 1);
        CHECK_EQUAL(byte_at(backend, out, ends[s + 1] - 1), backward ? 1 : length);
    }
    MUST(parprim_plan_destroy(plan));
    device_set(backend, out, POISON, COUNT);
}

void test_huge(const struct backend *backend)
{
    static const uint64_t row_ends[] = {0, COUNT / 2, COUNT / 2 * 2};
    const parprim_type byte = PARPRIM_U8;
    parprim_context *context = backend->context;
    void *stream = backend->stream;
    uint8_t *out = device_alloc(backend, COUNT);
    uint8_t *ones = device_alloc(backend, COUNT);
    uint8_t *heads = device_alloc(backend, COUNT);
    if (!out || !ones || !heads)
        return;
    struct array small = array_create(backend, KIB);
    parprim_plan *plan = NULL;
    device_set(backend, ones, 1, COUNT);

    device_set(backend, heads, 0, COUNT);
    for (size_t s = 0; s < SEGMENTS; s++)
        device_set(backend, heads + offsets[s], 1, 1);
    MUST(parprim_plan_scan_flagged(context, &plan, byte, PARPRIM_SUM, COUNT, PARPRIM_BACKWARD));
    MUST(parprim_scan_flagged(plan, out, ones, heads, COUNT, stream));
    expect_counting(backend, plan, out, offsets, SEGMENTS, true);

    MUST(parprim_plan_scan_segments(context, &plan, byte, PARPRIM_SUM, COUNT, SEGMENTS,
                                    PARPRIM_INDEX_64));
    MUST(parprim_scan_segments(plan, out, ones, array_put(&small, offsets, sizeof offsets, 0),
                               COUNT, SEGMENTS, stream));
    expect_counting(backend, plan, out, offsets, SEGMENTS, false);

    MUST(parprim_plan_scan_rows(context, &plan, byte, PARPRIM_SUM, COUNT / 2, 2, 0));
    MUST(parprim_scan_rows(plan, out, ones, COUNT / 2, 2, COUNT / 2, stream));
    expect_counting(backend, plan, out, row_ends, 2, false);

    uint64_t expected[1 + SEGMENTS] = {SEGMENTS};
    for (size_t s = 0; s < SEGMENTS; s++) {
        expected[1 + s] = offsets[s + 1] - offsets[s];
        device_set(backend, heads + offsets[s], (uint8_t)s, expected[1 + s]);
    }
    uint64_t *results = array_put(&small, NULL, KIB, 0);
    MUST(
        parprim_plan_reduce_by_key(context, &plan, byte, PARPRIM_U64, byte, PARPRIM_SUM, COUNT, 0));
    MUST(parprim_reduce_by_key(plan, out, results + 1, results, heads, ones, COUNT, stream));
    array_expect(&small, "the count and the sums", expected, sizeof *expected, LENGTH(expected),
                 NULL);
    for (size_t s = 0; s < SEGMENTS; s++)
        CHECK_EQUAL(byte_at(backend, out, s), s);
    MUST(parprim_plan_destroy(plan));
}
