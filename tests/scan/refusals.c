/* What these calls refuse: the status, the message, and untouched outputs. */
#include "tests/scan/segmented/cases.h"
#include "tests/support/refusal.h"

enum { COUNT = 100 };

void test_planner_refusals(const struct backend *backend)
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
    UNSUPPORTED(parprim_plan_reduce_by_key(context, &plan, word, PARPRIM_F32, word, sum, 1, 0),
                "out_type");
    REFUSED(parprim_plan_scan_flagged(context, NULL, word, sum, 1, 0), "plan");
    REFUSED(parprim_plan_scan_flagged(context, &plan, unknown, sum, 1, 0), "type");
    REFUSED(parprim_plan_scan_flagged(context, &plan, word, PARPRIM_DIVIDE, 1, 0), "op");
    REFUSED(parprim_plan_scan_flagged(context, &plan, word, sum, 1, PARPRIM_INDEX_64), "flags");
    REFUSED(parprim_plan_scan_by_key(context, &plan, unknown, word, sum, 1, 0), "key");
    REFUSED(parprim_plan_scan_segments(context, &plan, word, sum, many, 1, 0), "PARPRIM_INDEX_64");
    REFUSED(parprim_plan_scan_segments(context, &plan, word, sum, 1, SIZE_MAX, 0), "max_segments");
    REFUSED(parprim_plan_scan_rows(context, &plan, word, sum, many, many, 0), "max_rows");
    REFUSED(parprim_plan_reduce_by_key(context, &plan, word, word, word, sum, 1, PARPRIM_BACKWARD),
            "flags");
    CHECK(plan == NULL);
}

void test_call_refusals(const struct backend *backend)
{
    enum { SCAN, WIDENING, FLAGGED, BY_KEY, SEGMENTS, ROWS, RUNS, REDUCE, PLANS };
    const parprim_type word = PARPRIM_I32;
    const parprim_op sum = PARPRIM_SUM;
    parprim_context *context = backend->context;
    void *stream = backend->stream;
    struct array array = array_create(backend, 5 * KIB);
    char *out = array_put(&array, NULL, 5 * KIB, 0);
    char *in = out + KIB;
    char *heads = out + 2 * KIB;
    char *other = out + 3 * KIB;
    uint64_t *scalar = (uint64_t *)(out + 4 * KIB);
    parprim_plan *plans[PLANS] = {NULL};
    MUST(parprim_plan_scan(context, &plans[SCAN], word, sum, COUNT, 0));
    MUST(parprim_plan_scan_widening(context, &plans[WIDENING], word, PARPRIM_I8, sum, COUNT, 0));
    MUST(parprim_plan_scan_flagged(context, &plans[FLAGGED], word, sum, COUNT, PARPRIM_BOOL_32));
    MUST(parprim_plan_scan_by_key(context, &plans[BY_KEY], word, word, sum, COUNT, 0));
    MUST(parprim_plan_scan_segments(context, &plans[SEGMENTS], word, sum, COUNT, 4, 0));
    MUST(parprim_plan_scan_rows(context, &plans[ROWS], word, sum, 10, 4, 0));
    MUST(parprim_plan_reduce_by_key(context, &plans[RUNS], word, word, word, sum, COUNT, 0));
    MUST(parprim_plan_reduce(context, &plans[REDUCE], word, word, sum, COUNT, 0));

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
    REFUSED(parprim_reduce_by_key(plans[RUNS], NULL, NULL, NULL, NULL, NULL, 0, stream),
            "count_out");
    REFUSED(parprim_reduce_by_key(plans[RUNS], NULL, out, scalar, heads, in, 1, stream),
            "keys_out");
    REFUSED(parprim_reduce_by_key(plans[RUNS], other, in, scalar, heads, in, 1, stream),
            "overlaps");

    REFUSED(parprim_plan_set_count_source(plans[SEGMENTS], scalar), "count source");
    REFUSED(parprim_plan_set_count_source(plans[ROWS], scalar), "count source");
    REFUSED(parprim_plan_set_initial(plans[ROWS], scalar), "initial");
    REFUSED(parprim_plan_set_total_out(NULL, scalar), "plan");
    REFUSED(parprim_plan_set_total_out(plans[RUNS], scalar), "total_out");
    REFUSED(parprim_plan_set_total_out(plans[REDUCE], scalar), "total_out");
    REFUSED(parprim_plan_set_total_out(plans[SCAN], other + 1), "aligned");
    MUST(parprim_plan_set_total_out(plans[SCAN], in + 8));
    REFUSED(parprim_scan(plans[SCAN], out, in, COUNT, stream), "total_out");
    MUST(parprim_plan_set_initial(plans[FLAGGED], out + 8));
    REFUSED(parprim_scan_flagged(plans[FLAGGED], out, in, heads, COUNT, stream), "initial");
    array_expect_untouched(&array, "the arrays", NULL);
    for (size_t i = 0; i < PLANS; i++)
        MUST(parprim_plan_destroy(plans[i]));
}
