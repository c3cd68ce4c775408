// Histogram rows, beside CUB with 32-bit counters, which are its fastest.
#include "bench/harness/each.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/row.cuh"
#include "bench/harness/timer.cuh"

#include <cub/device/device_histogram.cuh>

namespace bench::histogram_rows
{
namespace
{

enum class Bins { even, one_used, edges };

struct Sample {
    uint32_t range;
    bool all_equal;

    __device__ uint32_t operator()(size_t i) const
    {
        return random_bits(all_equal ? 0 : i) % range;
    }
};

struct Edge {
    uint32_t width;

    __device__ size_t operator()(size_t i) const
    {
        return i * width;
    }
};

struct SameCount {
    const uint64_t *ours;
    const uint32_t *theirs;

    __device__ bool operator()(size_t i) const
    {
        return ours[i] == theirs[i];
    }
};

template <class T, int bins, Bins kind>
Result run_histogram(const Device &device, size_t count)
{
    constexpr int range = sizeof(T) == 1 ? 256 : 1 << 24;
    constexpr bool has_edges = kind == Bins::edges;
    const Buffer<T> in(count), copy(count), edges(bins + 1);
    const Buffer<uint64_t> ours(bins);
    const Buffer<uint32_t> theirs(bins);
    tabulate(device, in.data(), count, Sample{range, kind == Bins::one_used});
    tabulate(device, edges.data(), bins + 1, Edge{range / bins});

    const auto plan =
        make_plan(device, has_edges ? parprim_plan_histogram : parprim_plan_histogram_even,
                  sizeof(T) == 1 ? PARPRIM_U8 : PARPRIM_I32, count, bins, 0);
    const uint64_t low = 0, high = range;
    const Work work = [&] {
        check(has_edges ? parprim_histogram(plan.get(), ours.data(), in.data(), edges.data(), count,
                                            bins, device.stream())
                        : parprim_histogram_even(plan.get(), ours.data(), in.data(), &low, &high,
                                                 count, bins, device.stream()));
    };
    const CubCall peer([&](void *workspace, size_t &bytes) {
        if constexpr (kind == Bins::edges)
            return cub::DeviceHistogram::HistogramRange(workspace, bytes, in.data(), theirs.data(),
                                                        bins + 1, edges.data(), int(count),
                                                        device.stream());
        else
            return cub::DeviceHistogram::HistogramEven(workspace, bytes, in.data(), theirs.data(),
                                                       bins + 1, 0, int{range}, int(count),
                                                       device.stream());
    });

    Result result;
    result.copy =
        measure(device, no_preparation, [&] { device.copy(copy.data(), in.data(), in.bytes()); });
    result.ours = measure(
        device, [&] { device.poison(ours.data(), ours.bytes()); }, work);
    result.peer = measure(device, no_preparation, peer);
    result.fault = verify(device, "counts", bins, SameCount{ours.data(), theirs.data()});
    return result;
}

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "histogram/u8/256", 28, run_histogram<uint8_t, 256, Bins::even>);
    add_row(rows, "histogram/i32/256", 28, run_histogram<int, 256, Bins::even>);
    add_row(rows, "histogram/i32/256/equal", 28, run_histogram<int, 256, Bins::one_used>);
    add_row(rows, "histogram/i32/256/edges", 28, run_histogram<int, 256, Bins::edges>);
    add_row(rows, "histogram/i32/8192", 28, run_histogram<int, 8192, Bins::even>);
    add_row(rows, "histogram/i32/8192/equal", 28, run_histogram<int, 8192, Bins::one_used>);
    add_row(rows, "histogram/i32/65536", 28, run_histogram<int, 65536, Bins::even>);
    add_row(rows, "histogram/i32/65536/equal", 28, run_histogram<int, 65536, Bins::one_used>);
}

} // namespace bench::histogram_rows
