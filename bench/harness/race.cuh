// The usual row: parprim beside the fastest of some peers, whose output ours must equal.
#ifndef BENCH_RACE_CUH
#define BENCH_RACE_CUH

#include "bench/harness/items.cuh"
#include "bench/harness/row.cuh"

namespace bench
{

struct Peer {
    const char *name;
    Work work;
};

// `work` writes `ours`, and each of the `peers` writes `theirs`.
template <class Key, class Value>
Result race(const Device &device, const Items<Key, Value> &in, const Items<Key, Value> &ours,
            const Work &work, const Items<Key, Value> &theirs, const std::vector<Peer> &peers)
{
    Result result;
    result.copy = time_copy(device, ours, in);
    result.ours = time_into(device, ours, work);
    for (const Peer &peer : peers) {
        const double seconds = time_into(device, theirs, peer.work);
        if (result.peer == 0 || seconds < result.peer) {
            result.peer = seconds;
            result.peer_name = peer.name;
        }
        if (result.fault.empty())
            result.fault = compare(device, ours, theirs);
    }
    return result;
}

// A peer's way to indices: write the positions, then `sort` with them as the values.
inline Work after_numbering(const Device &device, uint32_t *positions, size_t count, size_t length,
                            const Work &sort)
{
    return [=, &device] {
        write_positions(device, positions, count, length);
        sort();
    };
}

} // namespace bench

#endif
