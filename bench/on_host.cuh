// Timing of peers that run on the CPU.
#ifndef BENCH_ON_HOST_CUH
#define BENCH_ON_HOST_CUH

#include <algorithm>
#include <array>
#include <chrono>

namespace bench
{

// The median wall time of three calls, so that the first one's page faults do not count.
template <class Body>
double host_milliseconds(Body body)
{
    using Clock = std::chrono::steady_clock;
    std::array<double, 3> samples;
    for (double &sample : samples) {
        const Clock::time_point start = Clock::now();
        body();
        sample = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    }
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2];
}

} // namespace bench

#endif
