/* What the scans refuse: the status, the message, and untouched outputs. */
#include "tests/support/rig.h"
#include "tests/support/segments.h"

enum { COUNT = 100 };

TEST("planners of segmented and widening scans", ON_BOTH)
{
    const parprim_type word = PARPRIM_I32;
    const parprim_type unknown = (parprim_type)13;
    const parprim_op sum = PARPRIM_SUM;
    const size_t many = (size_t)1 << 32;
    parprim_context *context = backend->context;
    parprim_plan *plan = NULL;
    UNSUPPORTED(parprim_plan_scan_widening(context, &plan, word, PARPRIM_I64, sum, 1, 0),
                "out_type");
    UNSUPPORTED(parprim_plan_scan_widening(context, &plan, word, PARPRIM_I8, PARPRIM_MAX, 1, 0),
                "out_type");
    UNSUPPORTED(parprim_plan_scan_flagged(context, &plan, PARPRIM_U128, sum, 1, 0), "U128");
    UNSUPPORTED(parprim_plan_scan_rows(context, &plan, PARPRIM_F32, PARPRIM_OR, 1, 1, 0), "op");
    REFUSED(parprim_plan_scan_flagged(context, NULL, word, sum, 1, 0), "plan");
    REFUSED(parprim_plan_scan_flagged(context, &plan, unknown, sum, 1, 0), "type");
    REFUSED(parprim_plan_scan_flagged(context, &plan, word, PARPRIM_DIVIDE, 1, 0), "op");
    REFUSED(parprim_plan_scan_flagged(context, &plan, word, sum, 1, PARPRIM_INDEX_64), "flags");
    REFUSED(parprim_plan_scan_by_key(context, &plan, unknown, word, sum, 1, 0), "key");
    REFUSED(parprim_plan_scan_segments(context, &plan, word, sum, many, 1, 0), "PARPRIM_INDEX_64");
    REFUSED(parprim_plan_scan_segments(context, &plan, word, sum, 1, SIZE_MAX, 0), "max_segments");
    REFUSED(parprim_plan_scan_rows(context, &plan, word, sum, many, many, 0), "max_rows");
    CHECK(plan == NULL);
}

TEST("calls and setters", ON_BOTH)
{
    enum { SCAN, WIDENING, FLAGGED, BY_KEY, SEGMENTS, ROWS, PLANS };
    const parprim_type word = PARPRIM_I32;
    const parprim_op sum = PARPRIM_SUM;
    void *stream = backend->stream;
    struct array array = {0};
    char *out = array_put(&array, NULL, 5 * KIB, 0);
    char *in = out + KIB;
    char *heads = out + 2 * KIB;
    char *other = out + 3 * KIB;
    uint64_t *scalar = (uint64_t *)(out + 4 * KIB);
    parprim_plan *plans[PLANS] = {NULL};
    PLAN(&plans[SCAN], parprim_plan_scan, word, sum, COUNT, 0);
    PLAN(&plans[WIDENING], parprim_plan_scan_widening, word, PARPRIM_I8, sum, COUNT, 0);
    PLAN(&plans[FLAGGED], parprim_plan_scan_flagged, word, sum, COUNT, PARPRIM_BOOL_32);
    PLAN(&plans[BY_KEY], parprim_plan_scan_by_key, word, word, sum, COUNT, 0);
    PLAN(&plans[SEGMENTS], parprim_plan_scan_segments, word, sum, COUNT, 4, 0);
    PLAN(&plans[ROWS], parprim_plan_scan_rows, word, sum, 10, 4, 0);

    REFUSED(parprim_scan(plans[FLAGGED], out, in, COUNT, stream), "plan");
    REFUSED(parprim_scan(plans[WIDENING], in, in, COUNT, stream), "overlaps");
    REFUSED(parprim_scan_flagged(plans[BY_KEY], out, in, heads, COUNT, stream), "plan");
    REFUSED(parprim_scan_flagged(plans[FLAGGED], out, in, heads, COUNT + 1, stream), "count");
    REFUSED(parprim_scan_flagged(plans[FLAGGED], out, in, NULL, COUNT, stream), "heads");
    REFUSED(parprim_scan_flagged(plans[FLAGGED], out, in, heads + 1, COUNT, stream), "aligned");
    REFUSED(parprim_scan_flagged(plans[FLAGGED], in + 4, in, heads, COUNT, stream), "overlaps");
    REFUSED(parprim_scan_by_key(plans[BY_KEY], heads, heads, in, COUNT, stream), "keys");
    REFUSED(parprim_scan_segments(plans[SEGMENTS], out, in, heads, COUNT, 5, stream), "segments");
    REFUSED(parprim_scan_segments(plans[SEGMENTS], out, in, NULL, COUNT, 4, stream), "offsets");
    REFUSED(parprim_scan_rows(plans[ROWS], out, in, 11, 1, 11, stream), "length");
    REFUSED(parprim_scan_rows(plans[ROWS], out, in, 1, 5, 1, stream), "rows");
    REFUSED(parprim_scan_rows(plans[ROWS], out, in, 10, 4, 9, stream), "pitch");
    REFUSED(parprim_scan_rows(plans[ROWS], out, in, 10, 4, 90, stream), "overlaps");

    REFUSED(parprim_plan_set_count_source(plans[SEGMENTS], scalar), "count source");
    REFUSED(parprim_plan_set_count_source(plans[ROWS], scalar), "count source");
    REFUSED(parprim_plan_set_initial(plans[ROWS], scalar), "initial");
    REFUSED(parprim_plan_set_total_out(NULL, scalar), "plan");
    REFUSED(parprim_plan_set_total_out(plans[SCAN], other + 1), "aligned");
    MUST(parprim_plan_set_total_out(plans[SCAN], in + 8));
    REFUSED(parprim_scan(plans[SCAN], out, in, COUNT, stream), "total_out");
    MUST(parprim_plan_set_initial(plans[FLAGGED], out + 8));
    REFUSED(parprim_scan_flagged(plans[FLAGGED], out, in, heads, COUNT, stream), "initial");
    EXPECT_UNTOUCHED(&array, NULL);
}

TEST("planning a scan", ON_BOTH)
{
    parprim_context *context = backend->context;
    parprim_plan *plan = stale_handle();
    REFUSED(parprim_plan_scan(NULL, &plan, PARPRIM_U32, PARPRIM_SUM, 1, 0), "context");
    CHECK(plan == NULL);
    REFUSED(parprim_plan_scan(context, NULL, PARPRIM_U32, PARPRIM_SUM, 1, 0), "plan");
    REFUSED(parprim_plan_scan(context, &plan, (parprim_type)13, PARPRIM_SUM, 1, 0), "type");
    REFUSED(parprim_plan_scan(context, &plan, (parprim_type)-1, PARPRIM_SUM, 1, 0), "type");
    REFUSED(parprim_plan_scan(context, &plan, PARPRIM_U32, (parprim_op)7, 1, 0), "op");
    REFUSED(parprim_plan_scan(context, &plan, PARPRIM_U32, (parprim_op)-1, 1, 0), "op");
    REFUSED(parprim_plan_scan(context, &plan, PARPRIM_U32, PARPRIM_SUM, SIZE_MAX, 0), "max_count");
    for (unsigned flag = 1; flag; flag *= 2)
        if (!(flag & (PARPRIM_EXCLUSIVE | PARPRIM_BACKWARD | PARPRIM_FINITE_IDENTITY |
                      PARPRIM_EXTERNAL_WORKSPACE)))
            REFUSED(parprim_plan_scan(context, &plan, PARPRIM_U32, PARPRIM_SUM, 1, flag), "flags");
    for (int type = PARPRIM_F16; type <= PARPRIM_F64; type++)
        for (int op = PARPRIM_AND; op <= PARPRIM_XOR; op++)
            UNSUPPORTED(parprim_plan_scan(context, &plan, type, op, 1, 0), "op");
    plan = stale_handle();
    UNSUPPORTED(parprim_plan_scan(context, &plan, PARPRIM_U128, PARPRIM_SUM, 1, 0), "type");
    CHECK(plan == NULL);
}

TEST("scan's arrays", ON_BOTH)
{
    struct regions r = make_regions();
    void *stream = backend->stream;
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_scan, PARPRIM_U64, PARPRIM_SUM, COUNT, 0);
    REFUSED(parprim_scan(plan, r.a, r.b, COUNT + 1, stream), "count");
    REFUSED(parprim_scan(plan, NULL, r.b, COUNT, stream), "out");
    REFUSED(parprim_scan(plan, r.a, NULL, COUNT, stream), "in");
    REFUSED(parprim_scan(plan, r.a + 4, r.b, COUNT, stream), "out");
    REFUSED(parprim_scan(plan, r.a, r.b + 1, COUNT, stream), "in");
    REFUSED(parprim_scan(plan, r.a + 8, r.a, COUNT, stream), "out");
    REFUSED(parprim_scan(plan, r.a, r.a + 8 * (COUNT - 1), COUNT, stream), "in");
    REFUSED(parprim_sort(plan, r.a, NULL, r.b, NULL, COUNT, stream), "plan");
    EXPECT_UNTOUCHED(&r.memory, NULL);

    /* Arrays that touch do not overlap. */
    MUST(parprim_scan(plan, r.a, r.a + 8 * COUNT, COUNT, stream));
    MUST(parprim_scan(plan, r.a + 8 * COUNT, r.a, COUNT, stream));
}

TEST("one wrong offset", ON_BOTH)
{
    parprim_plan *sums = NULL;
    for (unsigned flags = 0; flags <= PARPRIM_INDEX_64; flags += PARPRIM_INDEX_64) {
        PLAN(&sums, parprim_plan_scan_segments, PARPRIM_U32, PARPRIM_SUM, SWEPT_SEGMENTS,
             SWEPT_SEGMENTS, flags);
        sweep_wrong_offset(sums, flags, parprim_scan_segments, "parprim_scan_segments");
    }
}
