// The instances of CUB's segmented sorts.
#include "bench/sort/cub_segmented.cuh"

#include <cub/device/device_segmented_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

namespace bench
{
namespace
{

constexpr int key_bits = 32;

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
                                                       count, offsets, offsets + 1, 0, key_bits,
                                                       stream);
    });
}

Work cub_sort_segments(const Device &device, Segmented method, const Items<float> &out,
                       const float *keys, const uint32_t *values, const Segments &segments)
{
    const int items = static_cast<int>(out.count()), count = static_cast<int>(segments.count);
    const int *offsets = segments.offsets.data();
    return CubCall([=, &out, stream = device.stream()](void *workspace, size_t &bytes) {
        if (method == Segmented::by_length)
            return cub::DeviceSegmentedSort::StableSortPairs(workspace, bytes, keys, out.keys(),
                                                             values, out.values(), items, count,
                                                             offsets, offsets + 1, stream);
        return cub::DeviceSegmentedRadixSort::SortPairs(workspace, bytes, keys, out.keys(), values,
                                                        out.values(), items, count, offsets,
                                                        offsets + 1, 0, key_bits, stream);
    });
}

} // namespace bench
