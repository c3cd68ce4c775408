/* What select, select-if and unique refuse, and that they take what lies just within. */
#include "tests/support/array.h"
#include "tests/support/refusal.h"

enum { COUNT = 100, BYTES = 4 * COUNT, REGION = 1024, MEMORY_BYTES = 4 * REGION };

/* Arrays of 4-byte items that are far apart. All hold POISON, which is a true flag. */
struct arrays {
    struct array memory;
    char *out, *in, *other; /* the last serves as flags or run lengths */
    uint64_t *count_out;
};

static struct arrays arrays_create(const struct backend *backend)
{
    struct arrays at = {.memory = array_create(backend, MEMORY_BYTES)};
    char *regions = array_put(&at.memory, NULL, MEMORY_BYTES, 0);
    at.count_out = (uint64_t *)(void *)regions;
    at.out = regions + REGION;
    at.in = regions + 2 * REGION;
    at.other = regions + 3 * REGION;
    return at;
}

static uint64_t *as_count(char *address)
{
    return (uint64_t *)(void *)address;
}

static void test_planners(const struct backend *backend)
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
    MUST(parprim_plan_select(context, &plan, 0, TWO_TO_32,
                             PARPRIM_INDICES | PARPRIM_EXTERNAL_WORKSPACE));
    MUST(parprim_plan_destroy(plan));
}

static void test_select(const struct backend *backend)
{
    struct arrays at = arrays_create(backend);
    void *stream = backend->stream;
    parprim_plan *plan = NULL;
    MUST(parprim_plan_select(backend->context, &plan, 4, COUNT, PARPRIM_BOOL_32));
    REFUSED(parprim_select(NULL, at.out, at.count_out, at.in, at.other, COUNT, stream), "plan");
    REFUSED(parprim_unique(plan, at.out, NULL, at.count_out, at.in, COUNT, stream), "plan is for");
    REFUSED(parprim_select(plan, at.out, at.count_out, at.in, at.other, COUNT + 1, stream),
            "count");
    REFUSED(parprim_select(plan, NULL, at.count_out, at.in, at.other, COUNT, stream), "out");
    REFUSED(parprim_select(plan, NULL, NULL, NULL, NULL, 0, stream), "count_out");
    REFUSED(parprim_select(plan, at.out, at.count_out, NULL, at.other, COUNT, stream), "in is");
    REFUSED(parprim_select(plan, at.out, at.count_out, at.in, NULL, COUNT, stream), "keep");
    REFUSED(parprim_select(plan, at.out, at.count_out, at.in, at.other + 2, COUNT, stream), "keep");
    REFUSED(parprim_select(plan, at.in, at.count_out, at.in, at.other, COUNT, stream), "overlaps");
    REFUSED(parprim_select(plan, at.in - 3, at.count_out, at.in, at.other, COUNT, stream),
            "overlaps");
    REFUSED(
        parprim_select(plan, at.other + BYTES - 1, at.count_out, at.in, at.other, COUNT, stream),
        "keep");
    REFUSED(parprim_select(plan, at.out, as_count(at.out), at.in, at.other, COUNT, stream),
            "count_out");
    REFUSED(parprim_select(plan, at.out, as_count(at.in + 8), at.in, at.other, COUNT, stream),
            "count_out");
    MUST(parprim_plan_set_count_source(plan, at.count_out));
    REFUSED(parprim_select(plan, at.out, at.count_out, at.in, at.other, COUNT, stream),
            "count source");
    array_expect_untouched(&at.memory, "the arrays", NULL);
    MUST(parprim_plan_destroy(plan));
}

static void test_select_if(const struct backend *backend)
{
    struct arrays at = arrays_create(backend);
    const uint32_t value = 0;
    void *stream = backend->stream;
    parprim_plan *plan = NULL;
    MUST(parprim_plan_select_if(backend->context, &plan, PARPRIM_U32, PARPRIM_EQ, COUNT,
                                PARPRIM_KEEP_REJECTED));
    REFUSED(parprim_select(plan, at.out, at.count_out, at.in, at.other, COUNT, stream),
            "plan is for");
    REFUSED(parprim_select_if(plan, at.out, at.count_out, at.in, NULL, COUNT, stream),
            "host_value");
    REFUSED(parprim_select_if(plan, at.out, at.count_out, NULL, &value, COUNT, stream), "in is");
    REFUSED(parprim_select_if(plan, at.out + 2, at.count_out, at.in, &value, COUNT, stream),
            "aligned");
    REFUSED(parprim_select_if(plan, at.out, at.count_out, at.in + 2, &value, COUNT, stream),
            "aligned");
    /* A partition's output is checked in full. */
    REFUSED(parprim_select_if(plan, at.in - BYTES + 4, at.count_out, at.in, &value, COUNT, stream),
            "overlaps");
    array_expect_untouched(&at.memory, "the arrays", NULL);
    MUST(parprim_select_if(plan, at.in - BYTES, at.count_out, at.in, &value, COUNT, stream));
    CHECK_EQUAL(get_item(array_get(&at.memory, "the arrays"), 8, 0), 0);
    MUST(parprim_plan_destroy(plan));
}

static void test_unique(const struct backend *backend)
{
    struct arrays at = arrays_create(backend);
    void *stream = backend->stream;
    parprim_plan *plan = NULL;
    MUST(parprim_plan_unique(backend->context, &plan, PARPRIM_U32, TWO_TO_32, 0));
    REFUSED(parprim_select_if(plan, at.out, at.count_out, at.in, &plan, COUNT, stream),
            "plan is for");
    REFUSED(parprim_unique(plan, at.out, at.other, at.count_out, at.in, TWO_TO_32, stream),
            "PARPRIM_INDEX_64");
    REFUSED(parprim_unique(plan, at.out, at.other + 2, at.count_out, at.in, COUNT, stream),
            "run_lengths_out");
    REFUSED(parprim_unique(plan, at.out, at.out, at.count_out, at.in, COUNT, stream),
            "run_lengths_out");
    REFUSED(parprim_unique(plan, at.out, at.in + 4, at.count_out, at.in, COUNT, stream),
            "run_lengths_out");
    REFUSED(parprim_unique(plan, at.in, NULL, at.count_out, at.in, COUNT, stream), "overlaps");
    array_expect_untouched(&at.memory, "the arrays", NULL);

    /* The items are one run, so each output needs room for one item. */
    MUST(parprim_unique(plan, at.in - 4, at.in - 8, at.count_out, at.in, COUNT, stream));
    const void *memory = array_get(&at.memory, "the arrays");
    CHECK_EQUAL(get_item(memory, 8, 0), 1);
    CHECK_EQUAL(get_item(memory, 4, (2 * REGION - 8) / 4), COUNT);
    MUST(parprim_plan_destroy(plan));
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"planners", test_planners, ON_BOTH},
        {"select", test_select, ON_BOTH},
        {"select-if", test_select_if, ON_BOTH},
        {"unique", test_unique, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
