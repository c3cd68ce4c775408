/* The CUDPP layer, through its own headers. */
#include "tests/cudpp/callers.h"
#include "tests/cudpp/cases.h"
#include "tests/cudpp/instance.h"

#define DEFINE_RUNNER(function, name, flags)                                                       \
    static void run_##function(const struct backend *backend)                                      \
    {                                                                                              \
        run_with_cudpp(backend, function);                                                         \
    }
CUDPP_CASES(DEFINE_RUNNER)

#if HAVE_CUDA
static void scan_through_cache(void)
{
    CUDPPHandle plan = 0;
    void *items = PUT(int, 3, 1, 4, 2);
    OK(cudppPlan(0, &plan, configure(CUDPP_SCAN, CUDPP_INT, 0), MIB, 1, 0));
    OK(cudppScan(plan, items, items, 4));
    EXPECT(items, int, 3, 4, 8, 10);
    OK(cudppDestroyPlan(plan));
}

static void scan_late_items(void)
{
    const CUDPPHandle plan = plan_with(configure(CUDPP_SCAN, CUDPP_UINT, 0), 4, 1, 0);
    void *items = PUT(unsigned, 0, 0, 0, 0);
    for (unsigned value = 1; value <= 10; value++) {
        REQUIRE(fill_late(items, 4, value));
        OK(cudppScan(plan, items, items, 4));
        EXPECT(items, unsigned, value, 2 * value, 3 * value, 4 * value);
    }
}

static void run_late_items(const struct backend *backend)
{
    run_with_cudpp(backend, scan_late_items);
}

/* The reset also ends the context and stream that the suite gave, so it gets new ones. */
static void run_reset(const struct backend *backend)
{
    struct backend *renewed = (struct backend *)backend;
    CUDPPHandle keeps_cache = 0, lost = 0;
    OK(cudppCreate(&keeps_cache));
    run_with_cudpp(backend, scan_through_cache);
    OK(cudppPlan(0, &lost, configure(CUDPP_RAND_MD5, CUDPP_UINT, 0), 4, 1, 0));

    REQUIRE(reset_device());
    CHECK_EQUAL(parprim_context_check(backend->context), PARPRIM_ERROR_DEVICE);
    MUST(parprim_context_destroy(renewed->context));
    MUST(parprim_context_create(&renewed->context, backend->device));
    MUST(parprim_stream_create(renewed->context, &renewed->stream));

    run_with_cudpp(backend, scan_through_cache);
    GIVES(cudppRand(lost, NULL, 0), UNKNOWN);
    OK(cudppDestroyPlan(lost));
    OK(cudppDestroy(keeps_cache));
}
#endif

#define LIST_CASE(function, name, flags) {name, run_##function, flags},

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        CUDPP_CASES(LIST_CASE)
#if HAVE_CUDA
            {"a scan waits for a kernel that lets it start early", run_late_items, ON_GPU},
        {"a device reset ends the cached plans", run_reset, ON_GPU | NOT_QUICK},
#endif
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
