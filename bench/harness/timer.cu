// Takes as few samples as give a steady median: long calls vary little and cost much.
#include "bench/harness/timer.cuh"

#include <algorithm>
#include <vector>

namespace bench
{
namespace
{

constexpr size_t most_samples = 9;
constexpr double enough_seconds = 0.04;  // for three samples or more
constexpr double too_many_seconds = 0.2; // for one

// Stops only at odd counts, so that the median is a sample.
bool enough(size_t samples, double seconds)
{
    const double limit = samples == 1 ? too_many_seconds : enough_seconds;
    return samples % 2 == 1 && (samples >= most_samples || seconds >= limit);
}

} // namespace

Owner<CUevent_st> make_event()
{
    cudaEvent_t event = nullptr;
    check(cudaEventCreate(&event));
    return Owner<CUevent_st>(event);
}

double seconds_between(const Owner<CUevent_st> &start, const Owner<CUevent_st> &end)
{
    float milliseconds = 0;
    check(cudaEventSynchronize(end.get()));
    check(cudaEventElapsedTime(&milliseconds, start.get(), end.get()));
    return milliseconds / 1e3;
}

double measure(const Device &device, const Work &prepare, const Work &work, int calls)
{
    const auto start = make_event();
    const auto end = make_event();

    prepare();
    work();
    check(cudaStreamSynchronize(device.stream()));

    std::vector<double> samples;
    double seconds = 0;
    while (!enough(samples.size(), seconds)) {
        prepare();
        check(cudaEventRecord(start.get(), device.stream()));
        for (int call = 0; call < calls; call++)
            work();
        check(cudaEventRecord(end.get(), device.stream()));
        samples.push_back(seconds_between(start, end));
        seconds += samples.back();
    }
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2] / calls;
}

} // namespace bench
