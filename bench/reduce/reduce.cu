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

// The sums of F32 items are small integers, and so exact.
template <size_t length>
Result run_rows(const Device &device, size_t count)
{
    const size_t rows = count / length;
    const Segments segments = equal_segments(device, rows * length, length);
    const int *offsets = segments.offsets.data();
    const auto plan = make_plan(device, parprim_plan_reduce_rows, PARPRIM_F32, PARPRIM_F32,
                                PARPRIM_SUM, length, rows, 0U);
    return race_sums<float>(
        device, rows * length, rows,
        [&](float *out, float *in) {
            return parprim_reduce_rows(plan.get(), out, in, length, rows, length, device.stream());
        },
        [&](void *workspace, size_t &bytes, float *out, float *in) {
            return cub::DeviceSegmentedReduce::Sum(workspace, bytes, in, out,
                                                   static_cast<int>(rows), offsets, offsets + 1,
                                                   device.stream());
        });
}

struct IsFirstGreatest {
    const uint32_t *in, *indices;
    size_t length;

    __device__ bool operator()(size_t i) const
    {
        const size_t row = i / length, best = row * length + indices[row];
        return indices[row] < length && (i < best ? in[i] < in[best] : in[i] <= in[best]);
    }
};

// It has no peer.
template <size_t length>
Result run_arg_rows(const Device &device, size_t count)
{
    const size_t rows = count / length;
    const Items<uint32_t> in(count, false), copied(count, false), indices(rows, false);
    tabulate(device, in.keys(), count, Summand<uint32_t>{});
    const auto plan =
        make_plan(device, parprim_plan_arg_reduce_rows, PARPRIM_U32, PARPRIM_MAX, length, rows, 0U);
    Result result;
    result.copy = time_copy(device, copied, in);
    result.ours = time_into(device, indices, [&] {
        check(parprim_arg_reduce_rows(plan.get(), nullptr, indices.keys(), in.keys(), length, rows,
                                      length, device.stream()));
    });
    result.fault =
        verify(device, "items", rows * length, IsFirstGreatest{in.keys(), indices.keys(), length});
    return result;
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
    add_row(rows, "reduce/rows/f32/length-30", 28, run_rows<30>);
    add_row(rows, "reduce/rows/f32/length-1000", 28, run_rows<1000>);
    add_row(rows, "reduce/rows/f32/length-50257", 28, run_rows<50257>);
    add_row(rows, "reduce/rows/arg-max/u32/length-1000", 28, run_arg_rows<1000>);
    add_row(rows, "reduce/rows/arg-max/u32/length-50257", 28, run_arg_rows<50257>);
    add_row(rows, "reduce/segments/i32/length-4", 28, run_equal<4>);
    add_row(rows, "reduce/segments/i32/length-30", 28, run_equal<30>);
    add_row(rows, "reduce/segments/i32/length-1000", 28, run_equal<1000>);
    add_row(rows, "reduce/segments/i32/zipf", 28, run_zipf);
}

} // namespace bench::reduce_rows
