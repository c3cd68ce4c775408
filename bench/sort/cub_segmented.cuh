// CUB's two segmented sorts, ascending and stable, for u32 keys alone and floats with values.
#ifndef BENCH_CUB_SEGMENTED_CUH
#define BENCH_CUB_SEGMENTED_CUH

#include "bench/harness/items.cuh"
#include "bench/harness/offsets.cuh"
#include "bench/sort/job.cuh"

namespace bench
{

enum class Segmented {
    by_length, // cub::DeviceSegmentedSort, which has a method for each class of lengths
    radix      // cub::DeviceSegmentedRadixSort
};

// The work that these return owns its workspace.
Work cub_sort_segments(const Device &device, Segmented method, const Items<uint32_t> &out,
                       const uint32_t *keys, const Segments &segments);

Work cub_sort_segments(const Device &device, Segmented method, const Items<float> &out,
                       const float *keys, const uint32_t *values, const Segments &segments);

// BF16 or F32 keys, with values.
Work cub_sort_segments(const Device &device, Segmented method, const Job &job,
                       const Segments &segments);

} // namespace bench

#endif
