// Times cells, of which there are thousands, so each gets only a few milliseconds or calls.
#include "bench/harness/grid/rig.cuh"

#include <algorithm>
#include <cmath>

namespace bench
{
namespace
{

constexpr size_t fewest_samples = 3;

// A sample must dwarf the few microseconds that its event costs.
constexpr Pace full_pace = {7, 400e-6};
constexpr Pace short_pace = {fewest_samples, 150e-6};

// Such calls vary little, and get the fewest samples.
constexpr bool is_long(double seconds)
{
    return seconds > 1.5e-3;
}

// About 0.1 ms at first, and doubled while the host needs longer to queue a call.
constexpr long long least_delay_cycles = 200'000;
constexpr long long most_delay_cycles = 64 * least_delay_cycles;

// The workspaces of smaller cells are cleared too quickly to disturb the next.
constexpr size_t least_keys_to_settle = size_t{1} << 24;

struct Delay {
    long long cycles;

    __device__ void operator()(size_t) const
    {
        const long long start = clock64();
        while (clock64() - start < cycles) {
        }
    }
};

Timing summarize(std::vector<double> samples)
{
    std::sort(samples.begin(), samples.end());
    const size_t count = samples.size();
    const double median = samples[count / 2];
    return {median, (samples[3 * count / 4] - samples[count / 4]) / median};
}

} // namespace

Rig::Rig(size_t most_keys, bool is_short_form)
    : in(most_keys, true), ours(most_keys, true), theirs(most_keys, true),
      pace_(is_short_form ? short_pace : full_pace), faults_(1)
{
    while (events_.size() <= pace_.samples)
        events_.push_back(make_event());
}

void Rig::record(size_t event) const
{
    check(cudaEventRecord(events_[event].get(), device.stream()));
}

// An untimed call goes first, so that the GPU is already busy when the first sample starts.
std::vector<double> Rig::take_samples(const Work &work, size_t samples, size_t calls) const
{
    work();
    record(0);
    for (size_t sample = 1; sample <= samples; sample++) {
        for (size_t call = 0; call < calls; call++)
            work();
        record(sample);
    }
    std::vector<double> seconds;
    for (size_t sample = 1; sample <= samples; sample++)
        seconds.push_back(seconds_between(events_[sample - 1], events_[sample]) / calls);
    return seconds;
}

// The first samples serve as they are for long calls, and otherwise say how many fill a sample.
Timing Rig::time_back_to_back(const Work &work) const
{
    const Timing first = summarize(take_samples(work, fewest_samples, 1));
    const auto calls = static_cast<size_t>(std::ceil(pace_.sample_seconds / first.seconds));
    if (is_long(first.seconds) || (calls == 1 && pace_.samples == fewest_samples))
        return first;
    return summarize(take_samples(work, pace_.samples, calls));
}

Timing Rig::time_on_device(const Work &work) const
{
    return time_on_device(no_preparation, work);
}

Timing Rig::time_on_device(const Work &prepare, const Work &work) const
{
    prepare();
    work();
    std::vector<double> samples;
    long long cycles = least_delay_cycles;
    while (samples.size() < 2 * pace_.samples + 1) {
        prepare();
        for_each(device, 1, Delay{cycles});
        record(0);
        work();
        record(1);
        const bool was_in_time = cudaEventQuery(events_[0].get()) == cudaErrorNotReady;
        cudaGetLastError();
        const double seconds = seconds_between(events_[0], events_[1]);
        if (!was_in_time && cycles < most_delay_cycles) {
            cycles *= 2;
            continue;
        }
        samples.push_back(seconds);
        if (samples.size() == fewest_samples && is_long(seconds))
            break;
    }
    return summarize(samples);
}

void note_peer(Outcome &outcome, const std::string &name, Timing timing)
{
    if (outcome.peer_name.empty() || timing.seconds < outcome.peer.seconds) {
        outcome.peer = timing;
        outcome.peer_name = name;
    }
}

std::shared_ptr<const Rig> open_rig(size_t most_keys, bool is_short_form)
{
    return std::make_shared<const Rig>(most_keys, is_short_form);
}

std::string describe(const Rig &rig)
{
    return rig.device.describe();
}

void settle(const Rig &rig, const Cell &cell)
{
    if (cell.count() >= least_keys_to_settle)
        rig.device.settle();
}

bool recover(const Rig &rig)
{
    return rig.device.recover();
}

} // namespace bench
