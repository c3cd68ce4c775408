// Ways to cut an array into segments.
#ifndef BENCH_OFFSETS_CUH
#define BENCH_OFFSETS_CUH

#include "bench/harness/device.cuh"

namespace bench
{

struct Segments {
    size_t count;
    Buffer<int> offsets; // count + 1; CUB's type, with the bits of parprim's
};

// The last segment may be shorter.
Segments equal_segments(const Device &device, size_t items, size_t length);

// 2^20 segments in random order, whose lengths go as 1 / rank: for 2^26 items, from 4 to 4.6
// million. The last one also takes what rounding leaves over.
Segments zipf_segments(const Device &device, size_t items);

} // namespace bench

#endif
