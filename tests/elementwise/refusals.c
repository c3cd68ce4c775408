/* What the element-wise calls and the histograms refuse. */
#include "tests/support/array.h"
#include "tests/support/refusal.h"

#include <math.h>

enum { COUNT = 100, BINS = 8, PLANS = 6, REGION = 1024 };

static void test_planners(const struct backend *backend)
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
    UNSUPPORTED(parprim_plan_histogram(context, &plan, PARPRIM_U128, 1, 1, 0), "U128");
    REFUSED(parprim_plan_histogram(context, &plan, PARPRIM_U8, 1, 1, PARPRIM_DESCENDING), "flags");
    REFUSED(parprim_plan_histogram_even(context, &plan, PARPRIM_U8, 1, ((size_t)1 << 31) + 1, 0),
            "max_bins");
    CHECK(plan == NULL);
}

static void test_operators_of_apply(const struct backend *backend)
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

static void test_calls(const struct backend *backend)
{
    struct array memory = array_create(backend, 2 * REGION);
    char *out = array_put(&memory, NULL, 2 * REGION, 0), *in = out + REGION;
    const uint32_t value = 1;
    void *stream = backend->stream;
    parprim_context *context = backend->context;
    parprim_plan *plans[PLANS] = {0};
    MUST(parprim_plan_fill(context, &plans[0], 4, COUNT, 0));
    MUST(parprim_plan_reverse(context, &plans[1], 4, COUNT, 0));
    MUST(parprim_plan_sequence(context, &plans[2], PARPRIM_U32, COUNT, 0));
    MUST(parprim_plan_convert(context, &plans[3], PARPRIM_U32, PARPRIM_U16, COUNT, 0));
    MUST(parprim_plan_apply(context, &plans[4], PARPRIM_U32, PARPRIM_SUM, COUNT, 0));
    MUST(parprim_plan_difference(context, &plans[5], PARPRIM_U32, COUNT, 0));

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
    array_expect_untouched(&memory, "the arrays", NULL);
    for (size_t i = 0; i < PLANS; i++)
        MUST(parprim_plan_destroy(plans[i]));
}

static void test_histograms(const struct backend *backend)
{
    static const int64_t low = -1, high = 1;
    static const double bounds[][2] = {{1, 1},        {2, 1},      {NAN, 1},
                                       {0, INFINITY}, {0, 1e-300}, {-1e308, 1e308}};
    struct array memory = array_create(backend, 3 * REGION);
    uint64_t *out = array_put(&memory, NULL, 3 * REGION, 0);
    char *in = (char *)out + REGION, *edges = in + REGION;
    void *stream = backend->stream;
    parprim_plan *given = NULL, *even = NULL, *floats = NULL;
    MUST(parprim_plan_histogram(backend->context, &given, PARPRIM_U32, COUNT, BINS, 0));
    MUST(parprim_plan_histogram_even(backend->context, &even, PARPRIM_U32, COUNT, BINS, 0));
    MUST(parprim_plan_histogram_even(backend->context, &floats, PARPRIM_F32, COUNT, BINS, 0));

    REFUSED(parprim_histogram(even, out, in, edges, COUNT, BINS, stream), "histogram_even");
    REFUSED(parprim_histogram(given, out, in, edges, COUNT + 1, BINS, stream), "count");
    REFUSED(parprim_histogram(given, out, in, edges, COUNT, BINS + 1, stream), "bins");
    REFUSED(parprim_histogram(given, NULL, NULL, NULL, 0, BINS, stream), "counts_out");
    REFUSED(parprim_histogram(given, out, in + 2, edges, COUNT, BINS, stream), "aligned");
    REFUSED(parprim_histogram(given, out, in, NULL, COUNT, BINS, stream), "edges");
    REFUSED(parprim_histogram(given, out, out + BINS - 1, edges, COUNT, BINS, stream), "overlaps");
    REFUSED(parprim_histogram(given, out + BINS / 2, in, out, COUNT, BINS, stream), "overlaps");
    REFUSED(parprim_histogram_even(even, out, in, NULL, &high, COUNT, BINS, stream), "host_low64");
    REFUSED(parprim_histogram_even(even, out, in, &low, NULL, COUNT, BINS, stream), "host_high64");
    REFUSED(parprim_histogram_even(even, out, in, &low, &high, COUNT, BINS, stream), "not below");
    REFUSED(parprim_histogram_even(even, out, in, &high, &high, COUNT, BINS, stream), "not below");
    for (size_t i = 0; i < LENGTH(bounds); i++)
        REFUSED(parprim_histogram_even(floats, out, in, &bounds[i][0], &bounds[i][1], COUNT, BINS,
                                       stream),
                "not below");
    MUST(parprim_histogram(given, NULL, in, NULL, COUNT, 0, stream));
    array_expect_untouched(&memory, "the arrays", NULL);

    static const uint64_t zeros[BINS];
    MUST(parprim_histogram_even(even, out, NULL, NULL, NULL, 0, BINS, stream));
    array_expect(&memory, "counts_out", zeros, sizeof *zeros, BINS, NULL);
    MUST(parprim_plan_destroy(given));
    MUST(parprim_plan_destroy(even));
    MUST(parprim_plan_destroy(floats));
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"planners", test_planners, ON_BOTH},
        {"scans and tables refuse the operators of apply", test_operators_of_apply, ON_BOTH},
        {"element-wise calls", test_calls, ON_BOTH},
        {"histograms", test_histograms, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
