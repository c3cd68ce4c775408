// The instances of CUB's segmented sorts.
#include "bench/sort/cub_segmented.cuh"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cuda_bf16.h>

namespace bench
{
namespace
{

template <class Key>
Work sort_pairs(const Device &device, Segmented method, const Job &job, const Segments &segments)
{
    const int items = static_cast<int>(job.count()), count = static_cast<int>(segments.count);
    const int *offsets = segments.offsets.data();
    const auto *in = static_cast<const Key *>(job.keys_in);
    auto *out = static_cast<Key *>(job.keys_out);
    return CubCall([=, stream = device.stream()](void *workspace, size_t &bytes) {
        if (method == Segmented::by_length)
            return cub::DeviceSegmentedSort::StableSortPairs(workspace, bytes, in, out,
                                                             job.values_in, job.values_out, items,
                                                             count, offsets, offsets + 1, stream);
        return cub::DeviceSegmentedRadixSort::SortPairs(workspace, bytes, in, out, job.values_in,
                                                        job.values_out, items, count, offsets,
                                                        offsets + 1, 0, 8 * sizeof(Key), stream);
    });
}

} // namespace

Work cub_sort_segments(const Device &device, Segmented method, const Items<uint32_t> &out,
                       const uint32_t *keys, const Segments &segments)
{
    const int items = static_cast<int>(out.count()), count = static_cast<int>(segments.count);
    const int *offsets = segments.offsets.data();
    return CubCall([=, &out, stream = device.stream()](void *workspace, size_t &bytes) {
        if (method == Segmented::by_length)
            return cub::DeviceSegmentedSort::SortKeys(workspace, bytes, keys, out.keys(), items,
                                                      count, offsets, offsets + 1, stream);
        return cub::DeviceSegmentedRadixSort::SortKeys(workspace, bytes, keys, out.keys(), items,
                                                       count, offsets, offsets + 1, 0,
                                                       8 * sizeof *keys, stream);
    });
}

Work cub_sort_segments(const Device &device, Segmented method, const Items<float> &out,
                       const float *keys, const uint32_t *values, const Segments &segments)
{
    const Job job = {PARPRIM_F32, out.keys(), out.values(), keys, values, out.count(), 1};
    return sort_pairs<float>(device, method, job, segments);
}

Work cub_sort_segments(const Device &device, Segmented method, const Job &job,
                       const Segments &segments)
{
    return job.type == PARPRIM_BF16 ? sort_pairs<__nv_bfloat16>(device, method, job, segments)
                                    : sort_pairs<float>(device, method, job, segments);
}

} // namespace bench
