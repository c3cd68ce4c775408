/* What select, select-if, unique and expand refuse, and that they take what lies just within. */
#include "tests/support/rig.h"

enum { COUNT = 100, BYTES = 4 * COUNT };

/* The regions hold POISON, which is a true flag. `other` serves as flags or run lengths. */

static uint64_t *as_count(char *address)
{
    return (uint64_t *)(void *)address;
}

TEST("planners", ON_BOTH)
{
    parprim_context *context = backend->context;
    parprim_plan *plan = NULL;
    REFUSED(parprim_plan_select(NULL, &plan, 4, COUNT, 0), "context");
    REFUSED(parprim_plan_select(context, NULL, 4, COUNT, 0), "plan");
    REFUSED(parprim_plan_select(context, &plan, 0, COUNT, 0), "item_bytes");
    REFUSED(parprim_plan_select(context, &plan, (1 << 30) + 1, COUNT, 0), "item_bytes");
    REFUSED(parprim_plan_select(context, &plan, 1 << 30, TWO_TO_32, 0), "item_bytes");
    REFUSED(parprim_plan_select(context, &plan, 4, SIZE_MAX, 0), "max_count");
    REFUSED(parprim_plan_select(context, &plan, 4, COUNT, PARPRIM_EXCLUSIVE), "flags");
    REFUSED(parprim_plan_select(context, &plan, 4, TWO_TO_32 + 1, PARPRIM_INDICES),
            "PARPRIM_INDEX_64");
    REFUSED(parprim_plan_select_if(context, &plan, (parprim_type)13, PARPRIM_EQ, COUNT, 0), "type");
    REFUSED(parprim_plan_select_if(context, &plan, PARPRIM_U8, (parprim_compare)6, COUNT, 0),
            "compare");
    REFUSED(parprim_plan_select_if(context, &plan, PARPRIM_U8, PARPRIM_EQ, COUNT, PARPRIM_BOOL_32),
            "flags");
    REFUSED(parprim_plan_unique(context, &plan, (parprim_type)-1, COUNT, 0), "type");
    REFUSED(parprim_plan_unique(context, &plan, PARPRIM_U8, COUNT, PARPRIM_BACKWARD), "flags");
    REFUSED(parprim_plan_unique(context, &plan, PARPRIM_U8, COUNT, PARPRIM_KEEP_REJECTED), "flags");
    CHECK(plan == NULL);
    PLAN(&plan, parprim_plan_select, 0, TWO_TO_32, PARPRIM_INDICES | PARPRIM_EXTERNAL_WORKSPACE);
}

TEST("select", ON_BOTH)
{
    struct regions r = make_regions();
    uint64_t *count_out = as_count(r.a);
    char *out = r.b, *in = r.c, *other = r.d;
    void *stream = backend->stream;
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_select, 4, COUNT, PARPRIM_BOOL_32);
    REFUSED(parprim_select(NULL, out, count_out, in, other, COUNT, stream), "plan");
    REFUSED(parprim_unique(plan, out, NULL, count_out, in, COUNT, stream), "plan is for");
    REFUSED(parprim_select(plan, out, count_out, in, other, COUNT + 1, stream), "count");
    REFUSED(parprim_select(plan, NULL, count_out, in, other, COUNT, stream), "out");
    REFUSED(parprim_select(plan, NULL, NULL, NULL, NULL, 0, stream), "count_out");
    REFUSED(parprim_select(plan, out, count_out, NULL, other, COUNT, stream), "in is");
    REFUSED(parprim_select(plan, out, count_out, in, NULL, COUNT, stream), "keep");
    REFUSED(parprim_select(plan, out, count_out, in, other + 2, COUNT, stream), "keep");
    REFUSED(parprim_select(plan, in, count_out, in, other, COUNT, stream), "overlaps");
    REFUSED(parprim_select(plan, in - 3, count_out, in, other, COUNT, stream), "overlaps");
    REFUSED(parprim_select(plan, other + BYTES - 1, count_out, in, other, COUNT, stream), "keep");
    REFUSED(parprim_select(plan, out, as_count(out), in, other, COUNT, stream), "count_out");
    REFUSED(parprim_select(plan, out, as_count(in + 8), in, other, COUNT, stream), "count_out");
    MUST(parprim_plan_set_count_source(plan, count_out));
    REFUSED(parprim_select(plan, out, count_out, in, other, COUNT, stream), "count source");
    EXPECT_UNTOUCHED(&r.memory, NULL);
}

TEST("select-if", ON_BOTH)
{
    struct regions r = make_regions();
    uint64_t *count_out = as_count(r.a);
    char *out = r.b, *in = r.c, *other = r.d;
    const uint32_t value = 0;
    void *stream = backend->stream;
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_select_if, PARPRIM_U32, PARPRIM_EQ, COUNT, PARPRIM_KEEP_REJECTED);
    REFUSED(parprim_select(plan, out, count_out, in, other, COUNT, stream), "plan is for");
    REFUSED(parprim_select_if(plan, out, count_out, in, NULL, COUNT, stream), "host_value");
    REFUSED(parprim_select_if(plan, out, count_out, NULL, &value, COUNT, stream), "in is");
    REFUSED(parprim_select_if(plan, out + 2, count_out, in, &value, COUNT, stream), "aligned");
    REFUSED(parprim_select_if(plan, out, count_out, in + 2, &value, COUNT, stream), "aligned");
    /* A partition's output is checked in full. */
    REFUSED(parprim_select_if(plan, in - BYTES + 4, count_out, in, &value, COUNT, stream),
            "overlaps");
    EXPECT_UNTOUCHED(&r.memory, NULL);
    MUST(parprim_select_if(plan, in - BYTES, count_out, in, &value, COUNT, stream));
    CHECK_EQUAL(get_item(FETCH(&r.memory), 8, 0), 0);
}

TEST("unique", ON_BOTH)
{
    struct regions r = make_regions();
    uint64_t *count_out = as_count(r.a);
    char *out = r.b, *in = r.c, *other = r.d;
    void *stream = backend->stream;
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_unique, PARPRIM_U32, TWO_TO_32, 0);
    REFUSED(parprim_select_if(plan, out, count_out, in, &plan, COUNT, stream), "plan is for");
    REFUSED(parprim_unique(plan, out, other, count_out, in, TWO_TO_32, stream), "PARPRIM_INDEX_64");
    REFUSED(parprim_unique(plan, out, other + 2, count_out, in, COUNT, stream), "run_lengths_out");
    REFUSED(parprim_unique(plan, out, out, count_out, in, COUNT, stream), "run_lengths_out");
    REFUSED(parprim_unique(plan, out, in + 4, count_out, in, COUNT, stream), "run_lengths_out");
    REFUSED(parprim_unique(plan, in, NULL, count_out, in, COUNT, stream), "overlaps");
    EXPECT_UNTOUCHED(&r.memory, NULL);

    /* The items are one run, so each output needs room for one item. */
    MUST(parprim_unique(plan, in - 4, in - 8, count_out, in, COUNT, stream));
    const void *memory = FETCH(&r.memory);
    CHECK_EQUAL(get_item(memory, 8, 0), 1);
    CHECK_EQUAL(get_item(memory, 4, (2 * REGION - 8) / 4), COUNT);
}

TEST("expand", ON_BOTH)
{
    struct regions r = make_regions();
    uint64_t *total = as_count(r.a);
    char *owners = r.b, *ranks = r.c, *in = r.d;
    parprim_context *context = backend->context;
    void *stream = backend->stream;
    parprim_plan *plan = NULL;
    REFUSED(parprim_plan_expand(context, &plan, COUNT, PARPRIM_BACKWARD), "flags");
    REFUSED(parprim_plan_expand(context, &plan, TWO_TO_32 + 1, 0), "PARPRIM_INDEX_64");
    REFUSED(parprim_plan_expand_offsets(context, &plan, SIZE_MAX, PARPRIM_INDEX_64), "max_count");
    PLAN(&plan, parprim_plan_expand, COUNT, 0);
    REFUSED(parprim_expand_offsets(plan, owners, ranks, total, in, COUNT, 1, stream),
            "plan is for");
    REFUSED(parprim_expand(plan, owners, ranks, total, in, NULL, COUNT + 1, 1, stream), "count");
    REFUSED(parprim_expand(plan, NULL, NULL, total, in, NULL, 1, SIZE_MAX, stream), "out_capacity");
    REFUSED(parprim_expand(plan, owners, ranks, total, NULL, NULL, COUNT, 1, stream), "counts");
    REFUSED(parprim_expand(plan, owners, ranks, total, in, in + 2, 1, 1, stream), "first_ranks");
    REFUSED(parprim_expand(plan, owners + 1, ranks, total, in, NULL, 1, 1, stream), "owners_out");
    REFUSED(parprim_expand(plan, owners, owners + 4, total, in, NULL, 1, 2, stream), "overlaps");
    REFUSED(parprim_expand(plan, in, ranks, total, in, NULL, COUNT, COUNT, stream), "overlaps");
    REFUSED(parprim_expand(plan, NULL, ranks, total, in, ranks, 1, 1, stream), "overlaps");
    MUST(parprim_plan_set_count_source(plan, total));
    REFUSED(parprim_expand(plan, owners, ranks, total, in, NULL, 1, 1, stream), "count source");

    PLAN(&plan, parprim_plan_expand_offsets, COUNT, PARPRIM_EXTERNAL_WORKSPACE);
    MUST(parprim_expand_offsets(plan, owners, ranks, NULL, NULL, 0, COUNT, stream));
    lend_workspace(plan, 1);
    REFUSED(parprim_expand_offsets(plan, owners, ranks, total, NULL, 1, 1, stream), "offsets");
    REFUSED(parprim_expand_offsets(plan, in + BYTES, NULL, total, in, COUNT, 1, stream),
            "overlaps");
    EXPECT_UNTOUCHED(&r.memory, NULL);
}
