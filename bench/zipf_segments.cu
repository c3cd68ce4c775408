// Segments of very unequal lengths.
#include "bench/cub_segmented.cuh"
#include "bench/each.cuh"
#include "bench/random.cuh"

#include <cmath>

namespace bench
{
namespace
{

struct ZipfLength {
    int log2_segments;
    uint32_t longest;

    __device__ uint32_t operator()(size_t segment) const
    {
        return longest / (1 + shuffle(static_cast<uint32_t>(segment), log2_segments));
    }
};

} // namespace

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
