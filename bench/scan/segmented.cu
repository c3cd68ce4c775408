// Segmented and widening scans, beside CUB, whose outputs ours must equal. CUB has only a scan by
// key, so it gets keys for the same segments however ours are given.
#include "bench/harness/keyed.cuh"
#include "bench/harness/race.cuh"

#include <cub/device/device_scan.cuh>

namespace bench::segmented_scan_rows
{
namespace
{

struct Flag {
    Cuts cuts;

    __device__ bool operator()(size_t i) const
    {
        return cuts.head(i / cuts.length) == i;
    }
};

struct Offset {
    Cuts cuts;
    size_t count;

    __device__ size_t operator()(size_t segment) const
    {
        return segment * cuts.length < count ? cuts.head(segment) : count;
    }
};

template <class T>
constexpr parprim_type type = std::is_integral_v<T> ? PARPRIM_I32 : PARPRIM_F32;

// `scan` takes the output, the input and the keys.
template <class T, class Scan>
Result race_scan(const Device &device, size_t count, Cuts cuts, Scan scan)
{
    const Keyed<T> data(device, count, cuts);
    const Items<T> ours(count, false), theirs(count, false);
    const CubCall peer([&](void *workspace, size_t &bytes) {
        return cub::DeviceScan::InclusiveSumByKey(workspace, bytes, data.keys.keys(),
                                                  data.in.keys(), theirs.keys(),
                                                  static_cast<int>(count), {}, device.stream());
    });
    return race(device, data.in, ours,
                [&] { check(scan(ours.keys(), data.in.keys(), data.keys.keys())); }, theirs,
                {{"cub", peer}});
}

template <class T, uint32_t length>
Result run_flagged(const Device &device, size_t count)
{
    const Cuts cuts{length, false};
    const Buffer<uint8_t> flags(count);
    tabulate(device, flags.data(), count, Flag{cuts});
    const auto plan = make_plan(device, parprim_plan_scan_flagged, type<T>, PARPRIM_SUM, count, 0U);
    return race_scan<T>(device, count, cuts, [&](T *out, T *in, uint32_t *) {
        return parprim_scan_flagged(plan.get(), out, in, flags.data(), count, device.stream());
    });
}

Result run_by_key(const Device &device, size_t count)
{
    const auto plan = make_plan(device, parprim_plan_scan_by_key, PARPRIM_U32, PARPRIM_I32,
                                PARPRIM_SUM, count, 0U);
    return race_scan<uint32_t>(device, count, {64, false}, [&](void *out, void *in, void *keys) {
        return parprim_scan_by_key(plan.get(), out, keys, in, count, device.stream());
    });
}

template <uint32_t length>
Result run_offsets(const Device &device, size_t count)
{
    const Cuts cuts{length, false};
    const size_t segments = count / length;
    const Buffer<uint32_t> offsets(segments + 1);
    tabulate(device, offsets.data(), segments + 1, Offset{cuts, count});
    const auto plan = make_plan(device, parprim_plan_scan_segments, PARPRIM_I32, PARPRIM_SUM, count,
                                segments, 0U);
    return race_scan<uint32_t>(device, count, cuts, [&](void *out, void *in, void *) {
        return parprim_scan_segments(plan.get(), out, in, offsets.data(), count, segments,
                                     device.stream());
    });
}

template <uint32_t length>
Result run_rows(const Device &device, size_t count)
{
    const size_t rows = count / length;
    const auto plan = make_plan(device, parprim_plan_scan_rows, PARPRIM_I32, PARPRIM_SUM,
                                size_t{length}, rows, 0U);
    return race_scan<uint32_t>(
        device, rows * length, {length, true}, [&](void *out, void *in, void *) {
            return parprim_scan_rows(plan.get(), out, in, length, rows, length, device.stream());
        });
}

// The rows below have no peer. Each output must be the one before it combined with an item.
template <class Out, class In, parprim_op op>
struct Follows {
    const Out *out;
    const In *in;
    size_t length, pitch;

    __device__ bool operator()(size_t item) const
    {
        const size_t i = item / length * pitch + item % length;
        const Out before = item % length ? out[i - 1] : Out(0);
        return out[i] == (op == PARPRIM_SUM ? Out(before + in[i])
                          : before > in[i]  ? before
                                            : Out(in[i]));
    }
};

template <class Out, class In, parprim_op op, class Scan>
Result time_alone(const Device &device, size_t length, size_t rows, size_t pitch, Scan scan)
{
    const Items<In> in(rows * pitch, false), copied(rows * pitch, false);
    const Items<Out> out(rows * pitch, false);
    tabulate(device, in.keys(), in.count(), Summand<In>{});
    Result result;
    result.copy = time_copy(device, copied, in);
    result.ours = time_into(device, out, [&] { check(scan(out.keys(), in.keys())); });
    result.fault = verify(device, "outputs", rows * length,
                          Follows<Out, In, op>{out.keys(), in.keys(), length, pitch});
    return result;
}

template <class T, parprim_type item_type, parprim_op op, size_t length, size_t pitch>
Result run_pitched(const Device &device, size_t count)
{
    const size_t rows = count / length;
    const auto plan = make_plan(device, parprim_plan_scan_rows, item_type, op, length, rows, 0U);
    return time_alone<T, T, op>(device, length, rows, pitch, [&](void *out, void *in) {
        return parprim_scan_rows(plan.get(), out, in, length, rows, pitch, device.stream());
    });
}

template <class Out, parprim_type out_type, class In, parprim_type in_type>
Result run_widening(const Device &device, size_t count)
{
    const auto plan =
        make_plan(device, parprim_plan_scan_widening, out_type, in_type, PARPRIM_SUM, count, 0U);
    return time_alone<Out, In, PARPRIM_SUM>(device, count, 1, count, [&](void *out, void *in) {
        return parprim_scan(plan.get(), out, in, count, device.stream());
    });
}

} // namespace

// CUB sums signed items as unsigned ones: the bits are the same, and overflow is defined.
void add_to(Rows &rows)
{
    constexpr parprim_op sum = PARPRIM_SUM;
    add_row(rows, "segscan/flags/i32/length-4", 28, run_flagged<uint32_t, 4>);
    add_row(rows, "segscan/flags/i32/length-64", 28, run_flagged<uint32_t, 64>);
    add_row(rows, "segscan/flags/i32/length-2^24", 28, run_flagged<uint32_t, 1 << 24>);
    add_row(rows, "segscan/flags/f32/length-64", 28, run_flagged<float, 64>);
    add_row(rows, "segscan/keys/i32/length-64", 28, run_by_key);
    add_row(rows, "segscan/offsets/i32/length-4", 28, run_offsets<4>);
    add_row(rows, "segscan/offsets/i32/length-1024", 28, run_offsets<1024>);
    add_row(rows, "segscan/rows/i32/length-3", 28, run_rows<3>);
    add_row(rows, "segscan/rows/i32/length-2^24", 28, run_rows<1 << 24>);
    add_row(rows, "segscan/rows/u32/1000-of-1024", 28,
            run_pitched<uint32_t, PARPRIM_U32, sum, 1000, 1024>);
    add_row(rows, "segscan/rows/u32/999-of-1001", 28,
            run_pitched<uint32_t, PARPRIM_U32, sum, 999, 1001>);
    add_row(rows, "segscan/rows/u32-max/length-64", 28,
            run_pitched<uint32_t, PARPRIM_U32, PARPRIM_MAX, 64, 64>);
    add_row(rows, "segscan/rows/u8/length-64", 28, run_pitched<uint8_t, PARPRIM_U8, sum, 64, 64>);
    add_row(rows, "segscan/rows/u64/length-64", 28,
            run_pitched<uint64_t, PARPRIM_U64, sum, 64, 64>);
    add_row(rows, "segscan/rows/f32/length-3", 28, run_pitched<float, PARPRIM_F32, sum, 3, 3>);
    add_row(rows, "segscan/rows/f32/length-64", 28, run_pitched<float, PARPRIM_F32, sum, 64, 64>);
    add_row(rows, "segscan/rows/f32/999-of-1001", 28,
            run_pitched<float, PARPRIM_F32, sum, 999, 1001>);
    add_row(rows, "segscan/rows/f32/length-50257", 28,
            run_pitched<float, PARPRIM_F32, sum, 50257, 50257>);
    add_row(rows, "segscan/rows/f64/length-64", 28, run_pitched<double, PARPRIM_F64, sum, 64, 64>);
    add_row(rows, "segscan/rows/f64/length-50257", 28,
            run_pitched<double, PARPRIM_F64, sum, 50257, 50257>);
    add_row(rows, "segscan/widening/u8-to-u32", 28,
            run_widening<uint32_t, PARPRIM_U32, uint8_t, PARPRIM_U8>);
    add_row(rows, "segscan/widening/u32-to-u64", 28,
            run_widening<uint64_t, PARPRIM_U64, uint32_t, PARPRIM_U32>);
}

} // namespace bench::segmented_scan_rows
