// Reductions, beside cub::DeviceReduce and cub::DeviceSegmentedReduce, whose outputs ours must
// equal.
#include "bench/harness/each.cuh"
#include "bench/harness/items.cuh"
#include "bench/harness/offsets.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/row.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

namespace bench::reduce_rows
{
namespace
{

// `ours` takes the output and the input, and `theirs` CUB's first two arguments before those.
template <class T, class Ours, class Theirs>
Result race_sums(const Device &device, size_t count, size_t results, Ours ours, Theirs theirs)
{
    const Items<T> in(count, false), copied(count, false);
    const Items<T> our_sums(results, false), their_sums(results, false);
    tabulate(device, in.keys(), count, Summand<T>{});
    const CubCall peer([&](void *workspace, size_t &bytes) {
        return theirs(workspace, bytes, their_sums.keys(), in.keys());
    });
    Result result;
    result.copy = time_copy(device, copied, in);
    result.ours = time_into(device, our_sums, [&] { check(ours(our_sums.keys(), in.keys())); });
    result.peer = time_into(device, their_sums, peer);
    result.fault = compare(device, our_sums, their_sums);
    return result;
}

template <class T, parprim_type type>
Result run_reduce(const Device &device, size_t count)
{
    const auto plan = make_plan(device, parprim_plan_reduce, type, type, PARPRIM_SUM, count, 0U);
    return race_sums<T>(
        device, count, 1,
        [&](T *out, T *in) { return parprim_reduce(plan.get(), out, in, count, device.stream()); },
        [&](void *workspace, size_t &bytes, T *out, T *in) {
            return cub::DeviceReduce::Sum(workspace, bytes, in, out, static_cast<int>(count),
                                          device.stream());
        });
}

Result run_segments(const Device &device, size_t count, const Segments &segments)
{
    const int *offsets = segments.offsets.data();
    const auto plan = make_plan(device, parprim_plan_reduce_segments, PARPRIM_I32, PARPRIM_I32,
                                PARPRIM_SUM, count, segments.count, 0U);
    return race_sums<uint32_t>(
        device, count, segments.count,
        [&](uint32_t *out, uint32_t *in) {
            return parprim_reduce_segments(plan.get(), out, in, offsets, count, segments.count,
                                           device.stream());
        },
        [&](void *workspace, size_t &bytes, uint32_t *out, uint32_t *in) {
            return cub::DeviceSegmentedReduce::Sum(workspace, bytes, in, out,
                                                   static_cast<int>(segments.count), offsets,
                                                   offsets + 1, device.stream());
        });
}

template <size_t length>
Result run_equal(const Device &device, size_t count)
{
    return run_segments(device, count, equal_segments(device, count, length));
}

Result run_zipf(const Device &device, size_t count)
{
    return run_segments(device, count, zipf_segments(device, count));
}

} // namespace

// CUB sums signed items as unsigned ones: the bits are the same, and overflow is defined.
void add_to(Rows &rows)
{
    add_row(rows, "reduce/i32", 28, run_reduce<uint32_t, PARPRIM_I32>);
    add_row(rows, "reduce/f32", 28, run_reduce<float, PARPRIM_F32>);
    add_row(rows, "reduce/segments/i32/length-4", 28, run_equal<4>);
    add_row(rows, "reduce/segments/i32/length-30", 28, run_equal<30>);
    add_row(rows, "reduce/segments/i32/length-1000", 28, run_equal<1000>);
    add_row(rows, "reduce/segments/i32/zipf", 28, run_zipf);
}

} // namespace bench::reduce_rows
