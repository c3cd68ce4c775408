/* Results that are written out, or come from a loop of a few lines. */
#include "tests/support/rig.h"

#include <float.h>
#include <math.h>

#define UNTOUCHED (POISON * 0x01010101U)

enum { OUT_BYTES = 64 };

TEST("known results", ON_BOTH)
{
    const parprim_type word = PARPRIM_U32;
    void *stream = backend->stream;
    const void *counting = PUT(uint32_t, 1, 2, 3, 4, 5, 6, 7);
    struct array out = {0};
    parprim_plan *plan = NULL;

    PLAN(&plan, parprim_plan_scan_widening, PARPRIM_I32, PARPRIM_I8, PARPRIM_SUM, 4, 0);
    MUST(parprim_scan(plan, array_put(&out, NULL, OUT_BYTES, 0), PUT(int8_t, 100, 28, 1, -2), 4,
                      stream));
    EXPECT_LIST(&out, int32_t, 100, 128, 129, 127);

    PLAN(&plan, parprim_plan_scan_flagged, word, PARPRIM_MIN, 5, PARPRIM_BOOL_32);
    MUST(parprim_scan_flagged(plan, array_put(&out, NULL, OUT_BYTES, 0),
                              PUT(uint32_t, 0xffffffff, 0x80000000, 1, 7, 9),
                              PUT(uint32_t, 1, 0, 0, 1, 0), 5, stream));
    EXPECT_LIST(&out, uint32_t, 0xffffffff, 0x80000000, 1, 7, 7);

    PLAN(&plan, parprim_plan_scan_flagged, word, PARPRIM_SUM, 5,
         PARPRIM_BACKWARD | PARPRIM_EXCLUSIVE);
    MUST(parprim_scan_flagged(plan, array_put(&out, NULL, OUT_BYTES, 0), counting,
                              PUT(uint8_t, 2, 0, 255, 0, 0), 5, stream));
    EXPECT_LIST(&out, uint32_t, 2, 0, 9, 5, 0);

    PLAN(&plan, parprim_plan_scan_segments, word, PARPRIM_SUM, 7, 1, 0);
    MUST(parprim_scan_segments(plan, array_put(&out, NULL, OUT_BYTES, 0), counting,
                               PUT(uint32_t, 2, 5), 7, 1, stream));
    EXPECT_LIST(&out, uint32_t, UNTOUCHED, UNTOUCHED, 3, 7, 12);

    PLAN(&plan, parprim_plan_scan_rows, word, PARPRIM_SUM, 3, 2, 0);
    MUST(parprim_scan_rows(plan, array_put(&out, NULL, OUT_BYTES, 0), counting, 3, 2, 4, stream));
    EXPECT_LIST(&out, uint32_t, 1, 3, 6, UNTOUCHED, 5, 11, 18);

    PLAN(&plan, parprim_plan_scan_segments, word, PARPRIM_PRODUCT, 7, 0, 0);
    MUST(parprim_plan_set_total_out(plan, array_put(&out, NULL, OUT_BYTES, 0)));
    MUST(parprim_scan_segments(plan, NULL, NULL, NULL, 7, 0, stream));
    EXPECT_LIST(&out, uint32_t, 1);
}

TEST("finite identities", ON_BOTH)
{
    const unsigned finite = PARPRIM_FINITE_IDENTITY;
    const parprim_type single = PARPRIM_F32;
    void *stream = backend->stream;
    const void *items = PUT(float, INFINITY, 2, INFINITY, 1);
    struct array out = {0};
    parprim_plan *plan = NULL;

    PLAN(&plan, parprim_plan_scan, single, PARPRIM_MIN, 4, finite | PARPRIM_EXCLUSIVE);
    MUST(parprim_scan(plan, array_put(&out, NULL, OUT_BYTES, 0), items, 4, stream));
    EXPECT_LIST(&out, float, FLT_MAX, INFINITY, 2, 2);

    PLAN(&plan, parprim_plan_scan_rows, single, PARPRIM_MIN, 2, 2, finite | PARPRIM_EXCLUSIVE);
    MUST(parprim_scan_rows(plan, array_put(&out, NULL, OUT_BYTES, 0), items, 2, 2, 2, stream));
    EXPECT_LIST(&out, float, FLT_MAX, INFINITY, FLT_MAX, INFINITY);
}

/* Pieces end within a segment, just before a head, and just after one. One piece is empty. */
TEST("pieces chain through one carry", ON_BOTH)
{
    enum { COUNT = 60000, PIECES = 5 };
    static const size_t ends[PIECES + 1] = {0, 10001, 30000, 30000, 50001, COUNT};
    uint32_t *items = case_alloc(COUNT * sizeof *items);
    uint32_t *sums = case_alloc(COUNT * sizeof *sums);
    uint8_t *flags = case_alloc(COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        items[i] = (uint32_t)scramble(i);
        flags[i] = i == 20000 || i == 30000 || i == 50000;
    }
    struct array out = {0}, in_array = {0}, heads_array = {0};
    const uint32_t *in = array_put(&in_array, items, COUNT * sizeof *items, 0);
    const uint8_t *heads = array_put(&heads_array, flags, COUNT, 0);
    for (size_t backward = 0; backward < 2; backward++) {
        uint32_t sum = 77;
        uint32_t *carry = device_put(&sum, sizeof sum);
        uint32_t *data = array_put(&out, NULL, COUNT * sizeof *sums, 0);
        parprim_plan *plan = NULL;
        PLAN(&plan, parprim_plan_scan_flagged, PARPRIM_U32, PARPRIM_SUM, COUNT,
             backward ? PARPRIM_BACKWARD : 0);
        MUST(parprim_plan_set_initial(plan, carry));
        MUST(parprim_plan_set_total_out(plan, carry));
        for (size_t step = 0; step < PIECES; step++) {
            const size_t *piece = &ends[backward ? PIECES - 1 - step : step];
            MUST(parprim_scan_flagged(plan, data + *piece, in + *piece, heads + *piece,
                                      piece[1] - *piece, backend->stream));
        }
        for (size_t step = 0; step < COUNT; step++) {
            const size_t i = backward ? COUNT - 1 - step : step;
            sums[i] = sum = (step && flags[i + backward] ? 0 : sum) + items[i];
        }
        EXPECT_ITEMS(&out, sums, sizeof *sums, COUNT, NULL);
    }
}
