// Items with a key for each, equal within a segment, for the scans and reductions by key.
#ifndef BENCH_KEYED_CUH
#define BENCH_KEYED_CUH

#include "bench/harness/each.cuh"
#include "bench/harness/items.cuh"
#include "bench/harness/random.cuh"

namespace bench
{

// Segment s begins somewhere in its stretch of `length` items, or for rows at the beginning.
struct Cuts {
    uint32_t length;
    bool are_rows;

    __device__ size_t head(size_t segment) const
    {
        return segment * length + (are_rows || segment == 0 ? 0 : random_bits(segment, 1) % length);
    }

    __device__ uint32_t operator()(size_t i) const // its segment
    {
        return uint32_t(i / length - (i < head(i / length)));
    }
};

template <class T>
struct Keyed {
    Items<T> in;
    Items<uint32_t> keys;

    Keyed(const Device &device, size_t count, Cuts cuts) : in(count, false), keys(count, false)
    {
        tabulate(device, in.keys(), count, Summand<T>{});
        tabulate(device, keys.keys(), count, cuts);
    }
};

} // namespace bench

#endif
