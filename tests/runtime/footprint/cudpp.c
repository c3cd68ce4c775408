/* The probe's activities for the CUDPP layer. */
#include "tests/runtime/footprint/cudpp.h"

#include "tests/runtime/footprint/meter.h"
#include "tests/support/suite.h"

#include <cudpp.h>
#include <string.h>

enum { CYCLES = 500, CACHE_TRIALS = 100 };

static const CUDPPConfiguration scan = {CUDPP_SCAN, .datatype = CUDPP_UINT};
static const CUDPPConfiguration sort = {CUDPP_SORT_RADIX, .datatype = CUDPP_UINT,
                                        .options = CUDPP_OPTION_KEYS_ONLY};

static parprim_context *context;
static void *items;

static CUDPPHandle create(void)
{
    CUDPPHandle library = 0;
    REQUIRE(cudppCreate(&library) == CUDPP_SUCCESS);
    return library;
}

static CUDPPHandle make_plan(CUDPPHandle library, CUDPPConfiguration config, size_t count)
{
    CUDPPHandle plan = 0;
    REQUIRE(cudppPlan(library, &plan, config, count, 1, 0) == CUDPP_SUCCESS);
    return plan;
}

static void sort_and_scan(CUDPPHandle sorter, CUDPPHandle scanner)
{
    static const unsigned in[] = {3, 1, 4, 2}, expected[] = {1, 3, 6, 10};
    unsigned out[LENGTH(in)];
    if (!context) {
        MUST(parprim_context_create(&context, PARPRIM_DEVICE_AUTO));
        MUST(parprim_alloc(context, &items, sizeof in, PARPRIM_MEMORY_DEVICE));
    }
    MUST(parprim_copy(context, items, in, sizeof in, NULL));
    REQUIRE(cudppRadixSort(sorter, items, NULL, LENGTH(in)) == CUDPP_SUCCESS);
    REQUIRE(cudppScan(scanner, items, items, LENGTH(in)) == CUDPP_SUCCESS);
    MUST(parprim_copy(context, out, items, sizeof out, NULL));
    MUST(parprim_synchronize(context, NULL));
    REQUIRE(memcmp(out, expected, sizeof out) == 0);
}

/* One plan goes before the instance and one after it; neither may stay in the cache. */
static void run_cycles(void)
{
    for (int i = 0; i < CYCLES; i++) {
        const CUDPPHandle library = create();
        const CUDPPHandle sorter = make_plan(library, sort, KIB);
        const CUDPPHandle scanner = make_plan(library, scan, KIB);
        sort_and_scan(sorter, scanner);
        CHECK_EQUAL(cudppDestroyPlan(sorter), CUDPP_SUCCESS);
        CHECK_EQUAL(cudppDestroy(library), CUDPP_SUCCESS);
        CHECK_EQUAL(cudppDestroyPlan(scanner), CUDPP_SUCCESS);
    }
}

/* No plan serves the next. The small ones would pass the limit on plans, the large that on bytes.
 */
static void crowd_cache(size_t first_count)
{
    const CUDPPHandle library = create();
    for (size_t i = 0; i < CACHE_TRIALS; i++)
        CHECK_EQUAL(cudppDestroyPlan(make_plan(library, sort, first_count + i)), CUDPP_SUCCESS);
}

struct figures measure_cudpp(const char *activity, bool is_gpu)
{
    REQUIRE(setenv("PARPRIM_DEVICE", is_gpu ? "0" : "host", 1) == 0);
    const bool cycles = strcmp(activity, "cudpp-cycles") == 0;
    if (cycles) {
        run_cycles();
        CHECK_EQUAL(cudppDestroy(0), CUDPP_SUCCESS); /* so that what the cycles cache is growth */
    }
    const struct figures before = meter_read();
    if (cycles) {
        run_cycles();
    } else if (strcmp(activity, "cudpp-create") == 0) {
        create();
    } else if (strcmp(activity, "cudpp-plan") == 0) {
        const CUDPPHandle library = create();
        const size_t count = is_gpu ? 16 * MIB : KIB;
        sort_and_scan(make_plan(library, sort, count), make_plan(library, scan, count));
    } else if (strcmp(activity, "cudpp-cache") == 0) {
        crowd_cache(KIB);
        const struct figures small = figures_minus(meter_read(), before);
        crowd_cache(12 * MIB);
        struct figures growth = figures_minus(meter_read(), before);
        growth.of[OWN_BLOCKS] = small.of[OWN_BLOCKS];
        return growth;
    } else {
        meter_fail(activity, "no such activity");
    }
    return figures_minus(meter_read(), before);
}
