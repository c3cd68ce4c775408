/* The CUDPP layer beside kernels and resets of the program's own. */
#include "tests/cudpp/callers.h"
#include "tests/cudpp/instance.h"

#if HAVE_CUDA
static void scan_through_cache(void)
{
    CUDPPHandle plan = 0;
    void *items = PUT(int, 3, 1, 4, 2);
    OK(cudppPlan(0, &plan, configure(CUDPP_SCAN, CUDPP_INT, 0), MIB, 1, 0));
    OK(cudppScan(plan, items, items, 4));
    EXPECT_AT(items, int, 3, 4, 8, 10);
    OK(cudppDestroyPlan(plan));
}

CUDPP_TEST("a scan waits for a kernel that lets it start early", ON_GPU)
{
    const CUDPPHandle plan = plan_with(configure(CUDPP_SCAN, CUDPP_UINT, 0), 4, 1, 0);
    void *items = PUT(unsigned, 0, 0, 0, 0);
    for (unsigned value = 1; value <= 10; value++) {
        REQUIRE(fill_late(items, 4, value));
        OK(cudppScan(plan, items, items, 4));
        EXPECT_AT(items, unsigned, value, 2 * value, 3 * value, 4 * value);
    }
}

/* The reset also ends the context that the rig gave, so the case makes a new one. */
TEST("a device reset ends the cached plans", ON_GPU | NOT_QUICK)
{
    struct backend *renewed = case_backend();
    CUDPPHandle keeps_cache = 0, lost = 0;
    OK(cudppCreate(&keeps_cache));
    run_with_cudpp(scan_through_cache);
    OK(cudppPlan(0, &lost, configure(CUDPP_RAND_MD5, CUDPP_UINT, 0), 4, 1, 0));

    REQUIRE(reset_device());
    CHECK_EQUAL(parprim_context_check(backend->context), PARPRIM_ERROR_DEVICE);
    MUST(parprim_context_destroy(renewed->context));
    MUST(parprim_context_create(&renewed->context, backend->device));

    run_with_cudpp(scan_through_cache);
    GIVES(cudppRand(lost, NULL, 0), UNKNOWN);
    OK(cudppDestroyPlan(lost));
    OK(cudppDestroy(keeps_cache));
}
#endif
