// The CUDPP layer: what a caller pays who makes and destroys a plan round every call.
#include "bench/harness/device.cuh"
#include "bench/harness/on_host.cuh"
#include "bench/harness/row.cuh"

#include <cudpp.h>

#include <stdexcept>

namespace bench::cudpp_rows
{
namespace
{

void require(CUDPPResult result)
{
    if (result != CUDPP_SUCCESS)
        throw std::runtime_error("CUDPP gave error " + std::to_string(result));
}

// The first of the three samples warms the cache.
Result time_plan_cycle(const Device &, size_t count)
{
    constexpr int cycles = 1000;
    CUDPPConfiguration config = {};
    config.algorithm = CUDPP_SCAN;
    config.datatype = CUDPP_UINT;
    CUDPPHandle library = 0, plan = 0;
    require(cudppCreate(&library));
    const double seconds = host_seconds([&] {
        for (int i = 0; i < cycles; i++) {
            require(cudppPlan(library, &plan, config, count, 1, 0));
            require(cudppDestroyPlan(plan));
        }
    });
    Result result;
    result.ours = seconds / cycles;

    const std::vector<unsigned> ones(count, 1);
    const Buffer<unsigned> items(count);
    unsigned last = 0;
    check(cudaMemcpy(items.data(), ones.data(), items.bytes(), cudaMemcpyDefault));
    require(cudppPlan(library, &plan, config, count, 1, 0));
    require(cudppScan(plan, items.data(), items.data(), count));
    check(cudaMemcpy(&last, items.data() + count - 1, sizeof last, cudaMemcpyDefault));
    if (last != count)
        result.fault = "the cached plan's scan is wrong";
    require(cudppDestroyPlan(plan));
    require(cudppDestroy(library));
    return result;
}

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "cudpp/plan-cycle", 20, time_plan_cycle);
}

} // namespace bench::cudpp_rows
