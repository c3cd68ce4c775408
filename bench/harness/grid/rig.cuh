// What all cells share: the GPU, arrays for the largest of them, and the two ways of timing.
#ifndef BENCH_GRID_RIG_CUH
#define BENCH_GRID_RIG_CUH

#include "bench/harness/each.cuh"
#include "bench/harness/grid/cell.h"
#include "bench/harness/items.cuh"

namespace bench
{

struct Pace {
    size_t samples;
    double sample_seconds; // at least, of calls back to back
};

class Rig
{
  public:
    Rig(size_t most_keys, bool is_short_form);

    // Calls follow one another with no wait, so the slower of the host and the GPU sets the time.
    Timing time_back_to_back(const Work &work) const;

    // One call, all of which is queued before the GPU may start it.
    Timing time_on_device(const Work &work) const;
    Timing time_on_device(const Work &prepare, const Work &work) const;

    // As bench::verify(), without its allocation.
    template <class IsRight>
    std::string verify(const char *what, size_t count, IsRight is_right) const
    {
        return bench::verify(device, what, count, is_right, faults_);
    }

    const Device device;
    const Items<uint64_t> in, ours, theirs; // for keys of any width

  private:
    void record(size_t event) const;
    std::vector<double> take_samples(const Work &work, size_t samples, size_t calls) const;

    Pace pace_;
    Buffer<Faults> faults_;
    std::vector<Owner<CUevent_st>> events_;
};

// Keeps the faster of `outcome`'s peer and this one.
void note_peer(Outcome &outcome, const std::string &name, Timing timing);

} // namespace bench

#endif
