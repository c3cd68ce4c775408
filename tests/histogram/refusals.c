/* What the histograms refuse: the status, the message, and untouched outputs. */
#include "tests/support/rig.h"

#include <math.h>

enum { COUNT = 100, BINS = 8 };

TEST("planners", ON_BOTH)
{
    parprim_context *context = backend->context;
    parprim_plan *plan = NULL;
    UNSUPPORTED(parprim_plan_histogram(context, &plan, PARPRIM_U128, 1, 1, 0), "U128");
    REFUSED(parprim_plan_histogram(context, &plan, PARPRIM_U8, 1, 1, PARPRIM_DESCENDING), "flags");
    REFUSED(parprim_plan_histogram_even(context, &plan, PARPRIM_U8, 1, ((size_t)1 << 31) + 1, 0),
            "max_bins");
    CHECK(plan == NULL);
}

TEST("histograms", ON_BOTH)
{
    static const int64_t low = -1, high = 1;
    static const double bounds[][2] = {{1, 1},        {2, 1},      {NAN, 1},
                                       {0, INFINITY}, {0, 1e-300}, {-1e308, 1e308}};
    struct array memory = {0};
    uint64_t *out = array_put(&memory, NULL, 3 * REGION, 0);
    char *in = (char *)out + REGION, *edges = in + REGION;
    void *stream = backend->stream;
    parprim_plan *given = NULL, *even = NULL, *floats = NULL;
    PLAN(&given, parprim_plan_histogram, PARPRIM_U32, COUNT, BINS, 0);
    PLAN(&even, parprim_plan_histogram_even, PARPRIM_U32, COUNT, BINS, 0);
    PLAN(&floats, parprim_plan_histogram_even, PARPRIM_F32, COUNT, BINS, 0);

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
    EXPECT_UNTOUCHED(&memory, NULL);

    static const uint64_t zeros[BINS];
    MUST(parprim_histogram_even(even, out, NULL, NULL, NULL, 0, BINS, stream));
    EXPECT_ITEMS(&memory, zeros, sizeof *zeros, BINS, NULL);
}
