/* What the element-wise calls refuse. */
#include "tests/support/rig.h"

enum { COUNT = 100, PLANS = 6 };

TEST("planners", ON_BOTH)
{
    parprim_context *context = backend->context;
    parprim_plan *plan = NULL;
    REFUSED(parprim_plan_fill(context, &plan, 0, 1, 0), "item_bytes");
    REFUSED(parprim_plan_reverse(context, &plan, ((size_t)1 << 30) + 1, 1, 0), "item_bytes");
    REFUSED(parprim_plan_fill(context, NULL, 1, 1, 0), "plan");
    REFUSED(parprim_plan_sequence(NULL, &plan, PARPRIM_U8, 1, 0), "context");
    REFUSED(parprim_plan_sequence(context, &plan, (parprim_type)13, 1, 0), "type");
    REFUSED(parprim_plan_convert(context, &plan, PARPRIM_U8, (parprim_type)-1, 1, 0), "in_type");
    UNSUPPORTED(parprim_plan_convert(context, &plan, PARPRIM_U128, PARPRIM_U8, 1, 0), "out_type");
    UNSUPPORTED(parprim_plan_difference(context, &plan, PARPRIM_U128, 1, 0), "U128");
    REFUSED(parprim_plan_difference(context, &plan, PARPRIM_U8, 1, PARPRIM_SCALAR_FIRST), "flags");
    REFUSED(parprim_plan_apply(context, &plan, PARPRIM_U8, (parprim_op)12, 1, 0), "op");
    REFUSED(parprim_plan_apply(context, &plan, PARPRIM_U8, PARPRIM_SUM, 1, PARPRIM_ACCUMULATE),
            "flags");
    for (parprim_op op = PARPRIM_AND; op <= PARPRIM_SHIFT_RIGHT; op++)
        if (op != PARPRIM_SUBTRACT && op != PARPRIM_DIVIDE)
            UNSUPPORTED(parprim_plan_apply(context, &plan, PARPRIM_F32, op, 1, 0), "integer");
    CHECK(plan == NULL);
}

TEST("scans and tables refuse the operators of apply", ON_BOTH)
{
    parprim_plan *plan = NULL;
    parprim_table *table = NULL;
    MUST(parprim_table_create(backend->context, &table, PARPRIM_U32, PARPRIM_U32, 1, 0));
    for (parprim_op op = PARPRIM_SUBTRACT; op <= PARPRIM_SHIFT_RIGHT; op++) {
        REFUSED(parprim_plan_scan(backend->context, &plan, PARPRIM_U32, op, 1, 0), "only apply");
        REFUSED(parprim_table_accumulate(table, op, NULL, NULL, 0, backend->stream), "only apply");
    }
    MUST(parprim_table_destroy(table));
}

TEST("element-wise calls", ON_BOTH)
{
    struct array memory = {0};
    char *out = array_put(&memory, NULL, 2 * REGION, 0), *in = out + REGION;
    const uint32_t value = 1;
    void *stream = backend->stream;
    parprim_plan *plans[PLANS] = {0};
    PLAN(&plans[0], parprim_plan_fill, 4, COUNT, 0);
    PLAN(&plans[1], parprim_plan_reverse, 4, COUNT, 0);
    PLAN(&plans[2], parprim_plan_sequence, PARPRIM_U32, COUNT, 0);
    PLAN(&plans[3], parprim_plan_convert, PARPRIM_U32, PARPRIM_U16, COUNT, 0);
    PLAN(&plans[4], parprim_plan_apply, PARPRIM_U32, PARPRIM_SUM, COUNT, 0);
    PLAN(&plans[5], parprim_plan_difference, PARPRIM_U32, COUNT, 0);

    REFUSED(parprim_fill(NULL, out, &value, COUNT, stream), "plan");
    REFUSED(parprim_fill(plans[1], out, &value, COUNT, stream), "reverse");
    REFUSED(parprim_fill(plans[0], out, &value, COUNT + 1, stream), "count");
    REFUSED(parprim_fill(plans[0], NULL, &value, COUNT, stream), "out");
    REFUSED(parprim_fill(plans[0], out, NULL, COUNT, stream), "host_value");
    REFUSED(parprim_reverse(plans[1], out, out + 1, COUNT, stream), "overlaps");
    REFUSED(parprim_reverse(plans[1], out, NULL, COUNT, stream), "in");
    REFUSED(parprim_sequence(plans[2], out + 2, &value, &value, COUNT, stream), "aligned");
    REFUSED(parprim_sequence(plans[2], out, NULL, &value, COUNT, stream), "host_first");
    REFUSED(parprim_sequence(plans[2], out, &value, NULL, COUNT, stream), "host_step");
    REFUSED(parprim_convert(plans[3], out, out, COUNT, stream), "overlaps");
    REFUSED(parprim_convert(plans[3], out, in + 1, COUNT, stream), "aligned");
    REFUSED(parprim_apply(plans[4], out, in, NULL, COUNT, stream), "host_value");
    REFUSED(parprim_apply(plans[4], out + 4, out, &value, COUNT, stream), "overlaps");
    REFUSED(parprim_difference(plans[5], out, out + 4, COUNT, stream), "overlaps");
    MUST(parprim_plan_set_count_source(plans[5], (const uint64_t *)out));
    REFUSED(parprim_difference(plans[5], out, in, COUNT, stream), "count source");
    MUST(parprim_fill(plans[0], NULL, NULL, 0, stream));
    MUST(parprim_sequence(plans[2], NULL, NULL, NULL, 0, stream));
    MUST(parprim_apply(plans[4], NULL, NULL, NULL, 0, stream));
    EXPECT_UNTOUCHED(&memory, NULL);
}
