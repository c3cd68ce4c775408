// Planning and timing the peers that run on the CPU.
#ifndef BENCH_ON_HOST_CUH
#define BENCH_ON_HOST_CUH

#include "bench/harness/device.cuh"

#include <algorithm>
#include <array>
#include <chrono>

namespace bench
{

inline Owner<parprim_context> open_host()
{
    parprim_context *context = nullptr;
    check(parprim_context_create(&context, PARPRIM_DEVICE_HOST));
    return Owner<parprim_context>(context);
}

// Like make_plan(). The plan keeps its context alive.
template <class Planner, class... Arguments>
Owner<parprim_plan> make_host_plan(const Owner<parprim_context> &host, Planner planner,
                                   Arguments... arguments)
{
    parprim_plan *plan = nullptr;
    check(planner(host.get(), &plan, arguments...));
    return Owner<parprim_plan>(plan);
}

// The median wall time of three calls, so that the first one's page faults do not count.
template <class Body>
double host_seconds(Body body)
{
    using Clock = std::chrono::steady_clock;
    std::array<double, 3> samples;
    for (double &sample : samples) {
        const Clock::time_point start = Clock::now();
        body();
        sample = std::chrono::duration<double>(Clock::now() - start).count();
    }
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2];
}

} // namespace bench

#endif
