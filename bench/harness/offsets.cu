// Makes the offsets of segments on the device.
#include "bench/harness/offsets.cuh"

#include "bench/harness/each.cuh"
#include "bench/harness/random.cuh"

#include <cmath>

namespace bench
{
namespace
{

struct EqualOffset {
    size_t items;
    size_t length;

    __device__ size_t operator()(size_t segment) const
    {
        return segment * length < items ? segment * length : items;
    }
};

struct ZipfLength {
    int log2_segments;
    uint32_t longest;

    __device__ uint32_t operator()(size_t segment) const
    {
        return longest / (1 + shuffle(static_cast<uint32_t>(segment), log2_segments));
    }
};

} // namespace

Segments equal_segments(const Device &device, size_t items, size_t length)
{
    const size_t count = (items + length - 1) / length;
    Segments segments{count, Buffer<int>(count + 1)};
    tabulate(device, segments.offsets.data(), count + 1, EqualOffset{items, length});
    return segments;
}

Segments zipf_segments(const Device &device, size_t items)
{
    constexpr int log2_segments = 20;
    constexpr size_t total = size_t{1} << log2_segments;
    const double harmonic_bound = std::log(total) + 0.58;
    const auto longest = static_cast<uint32_t>(items / harmonic_bound);

    Segments segments{total, Buffer<int>(total + 1)};
    int *const offsets = segments.offsets.data();
    const int end = static_cast<int>(items);
    const auto plan =
        make_plan(device, parprim_plan_scan, PARPRIM_I32, PARPRIM_SUM, total, PARPRIM_EXCLUSIVE);
    tabulate(device, offsets, total, ZipfLength{log2_segments, longest});
    check(parprim_scan(plan.get(), offsets, offsets, total, device.stream()));
    device.copy(offsets + total, &end, sizeof end);
    check(cudaStreamSynchronize(device.stream()));
    return segments;
}

} // namespace bench
