// Timing by device events.
#ifndef BENCH_TIMER_CUH
#define BENCH_TIMER_CUH

#include "bench/harness/device.cuh"

#include <functional>

namespace bench
{

using Work = std::function<void()>;

Owner<CUevent_st> make_event();

// Waits for `end`.
double seconds_between(const Owner<CUevent_st> &start, const Owner<CUevent_st> &end);

// Seconds for one call of `work`: the median of up to 9 samples after a warm-up, fewer for slow
// work. `prepare` runs untimed before each sample. A sample is the mean of `calls` calls in a row.
double measure(const Device &device, const Work &prepare, const Work &work, int calls = 1);

inline void no_preparation() {}

} // namespace bench

#endif
