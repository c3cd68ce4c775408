/* Reductions of more than 2^32 bytes that are all 1, but for a 2 near the end. */
#include "tests/support/array.h"
#include "tests/support/device.h"

#define COUNT (TWO_TO_32 + 70001)
#define PLACE (COUNT - 5)

static void test_huge(const struct backend *backend)
{
    static const uint64_t offsets[] = {3, PLACE - 9, PLACE, COUNT};
    static const uint64_t expected[] = {COUNT + 1, PLACE, PLACE - 12, 9, 6};
    parprim_context *context = backend->context;
    uint8_t *items = device_alloc(backend, COUNT);
    if (!items)
        return;
    device_set(backend, items, 1, COUNT);
    device_set(backend, items + PLACE, 2, 1);
    struct array results = array_create(backend, sizeof expected);
    struct array bounds = array_create(backend, sizeof offsets);
    uint64_t *out = array_put(&results, NULL, sizeof expected, 0);
    parprim_plan *plan = NULL;

    MUST(parprim_plan_reduce(context, &plan, PARPRIM_U64, PARPRIM_U8, PARPRIM_SUM, COUNT, 0));
    MUST(parprim_reduce(plan, &out[0], items, COUNT, backend->stream));
    MUST(parprim_plan_destroy(plan));
    MUST(parprim_plan_arg_reduce(context, &plan, PARPRIM_U8, PARPRIM_MAX, COUNT, PARPRIM_INDEX_64));
    MUST(parprim_arg_reduce(plan, NULL, &out[1], items, COUNT, backend->stream));
    MUST(parprim_plan_destroy(plan));
    MUST(parprim_plan_reduce_segments(context, &plan, PARPRIM_U64, PARPRIM_U8, PARPRIM_SUM, COUNT,
                                      3, PARPRIM_INDEX_64));
    MUST(parprim_reduce_segments(plan, &out[2], items,
                                 array_put(&bounds, offsets, sizeof offsets, 0), COUNT, 3,
                                 backend->stream));
    MUST(parprim_plan_destroy(plan));
    array_expect(&results, "the results", expected, sizeof *expected, LENGTH(expected), NULL);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"sum, arg-max and segments past 2^32 items", test_huge, ON_GPU | NOT_QUICK},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
