// CUB's two segmented sorts, ascending and stable, for u32 keys alone and float keys with values.
#ifndef BENCH_CUB_SEGMENTED_CUH
#define BENCH_CUB_SEGMENTED_CUH

#include "bench/items.cuh"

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

enum class Segmented {
    by_length, // cub::DeviceSegmentedSort, which has a method for each class of lengths
    radix      // cub::DeviceSegmentedRadixSort
};

// The work that these return owns its workspace.
Work cub_sort_segments(const Device &device, Segmented method, const Items<uint32_t> &out,
                       const uint32_t *keys, const Segments &segments);

Work cub_sort_segments(const Device &device, Segmented method, const Items<float> &out,
                       const float *keys, const uint32_t *values, const Segments &segments);

} // namespace bench

#endif
