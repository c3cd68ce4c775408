// Timing work on the CPU, for rows whose peer is parprim's own CPU back end.
#ifndef BENCH_ON_HOST_CUH
#define BENCH_ON_HOST_CUH

#include <algorithm>
#include <array>
#include <chrono>

namespace bench
{

// The median wall time of a few runs, after one that touches the memory.
template <class Body>
double host_milliseconds(Body body)
{
    using Clock = std::chrono::steady_clock;
    std::array<double, 5> times;
    body();
    for (double &time : times) {
        const auto start = Clock::now();
        body();
        time = std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

} // namespace bench

#endif
