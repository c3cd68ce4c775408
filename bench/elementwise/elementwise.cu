// Element-wise rows, beside Thrust.
#include "bench/harness/each.cuh"
#include "bench/harness/race.cuh"
#include "bench/harness/thrust.cuh"

#include <thrust/adjacent_difference.h>
#include <thrust/fill.h>
#include <thrust/reverse.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

namespace bench::elementwise_rows
{
namespace
{

constexpr uint32_t scalar = 77;

struct Arrays {
    Items<uint32_t> input, ours, theirs;
    const uint32_t *in;

    Arrays(const Device &device, size_t count)
        : input(make_items<uint32_t>(device, count, Keys::uniform, false)), ours(count, false),
          theirs(count, false), in(input.keys())
    {
    }

    Result race(const Device &device, const Work &work, const Work &peer) const
    {
        return bench::race(device, input, ours, work, theirs, {{"thrust", peer}});
    }
};

Result run_fill(const Device &device, size_t count)
{
    const Arrays arrays(device, count);
    const auto plan = make_plan(device, parprim_plan_fill, sizeof scalar, count, 0);
    return arrays.race(
        device,
        [&] {
            check(parprim_fill(plan.get(), arrays.ours.keys(), &scalar, count, device.stream()));
        },
        [&] { thrust::fill_n(on_stream(device), arrays.theirs.keys(), count, scalar); });
}

struct IsRepeated {
    const uint8_t *out;
    size_t item_bytes;

    __device__ bool operator()(size_t i) const
    {
        return out[i] == i % item_bytes % 251;
    }
};

// About `bytes` in all, from an odd address. The peer is a memset of as many aligned ones.
template <size_t item_bytes>
Result run_wide_fill(const Device &device, size_t bytes)
{
    const Buffer<uint8_t> memory(bytes + 1);
    const size_t count = bytes / item_bytes;
    uint8_t *const out = memory.data() + 1;
    std::vector<uint8_t> item(item_bytes);
    for (size_t i = 0; i < item_bytes; i++)
        item[i] = static_cast<uint8_t>(i % 251);
    const auto plan = make_plan(device, parprim_plan_fill, item_bytes, count, 0);

    Result result;
    result.peer_name = "memset";
    result.peer = measure(device, no_preparation, [&] { device.poison(memory.data(), bytes); });
    result.ours = measure(device, no_preparation, [&] {
        check(parprim_fill(plan.get(), out, item.data(), count, device.stream()));
    });
    result.fault = verify(device, "bytes", count * item_bytes, IsRepeated{out, item_bytes});
    return result;
}

Result run_sequence(const Device &device, size_t count)
{
    const Arrays arrays(device, count);
    const auto plan = make_plan(device, parprim_plan_sequence, PARPRIM_U32, count, 0);
    uint32_t *theirs = arrays.theirs.keys();
    return arrays.race(
        device,
        [&] {
            check(parprim_sequence(plan.get(), arrays.ours.keys(), &scalar, &scalar, count,
                                   device.stream()));
        },
        [&] { thrust::sequence(on_stream(device), theirs, theirs + count, scalar, scalar); });
}

// With one item fewer, the two arrays' 16-byte words no longer match up.
template <size_t fewer>
Result run_reverse(const Device &device, size_t count)
{
    const Arrays arrays(device, count -= fewer);
    const auto plan = make_plan(device, parprim_plan_reverse, sizeof(uint32_t), count, 0);
    return arrays.race(
        device,
        [&] {
            check(
                parprim_reverse(plan.get(), arrays.ours.keys(), arrays.in, count, device.stream()));
        },
        [&] {
            thrust::reverse_copy(on_stream(device), arrays.in, arrays.in + count,
                                 arrays.theirs.keys());
        });
}

struct ToFloat {
    __device__ uint32_t operator()(uint32_t item) const
    {
        return __float_as_uint(static_cast<float>(item));
    }
};

Result run_convert(const Device &device, size_t count)
{
    const Arrays arrays(device, count);
    const auto plan = make_plan(device, parprim_plan_convert, PARPRIM_F32, PARPRIM_U32, count, 0);
    return arrays.race(
        device,
        [&] {
            check(
                parprim_convert(plan.get(), arrays.ours.keys(), arrays.in, count, device.stream()));
        },
        [&] {
            thrust::transform(on_stream(device), arrays.in, arrays.in + count, arrays.theirs.keys(),
                              ToFloat{});
        });
}

template <class T>
struct Times {
    __device__ T operator()(T item) const
    {
        return static_cast<T>(item * scalar);
    }
};

template <class T, parprim_type type>
Result run_apply(const Device &device, size_t count)
{
    const Arrays arrays(device, count * sizeof(T) / sizeof(uint32_t));
    const auto plan = make_plan(device, parprim_plan_apply, type, PARPRIM_PRODUCT, count, 0);
    const T value = scalar, *in = reinterpret_cast<const T *>(arrays.in);
    T *theirs = reinterpret_cast<T *>(arrays.theirs.keys());
    return arrays.race(
        device,
        [&] {
            check(
                parprim_apply(plan.get(), arrays.ours.keys(), in, &value, count, device.stream()));
        },
        [&] { thrust::transform(on_stream(device), in, in + count, theirs, Times<T>{}); });
}

Result run_difference(const Device &device, size_t count)
{
    const Arrays arrays(device, count);
    const auto plan = make_plan(device, parprim_plan_difference, PARPRIM_U32, count, 0);
    return arrays.race(
        device,
        [&] {
            check(parprim_difference(plan.get(), arrays.ours.keys(), arrays.in, count,
                                     device.stream()));
        },
        [&] {
            thrust::adjacent_difference(on_stream(device), arrays.in, arrays.in + count,
                                        arrays.theirs.keys());
        });
}

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "elementwise/fill/u32", 28, run_fill);
    add_row(rows, "elementwise/fill/3-bytes", 30, run_wide_fill<3>);
    add_row(rows, "elementwise/fill/48-bytes", 30, run_wide_fill<48>);
    add_row(rows, "elementwise/fill/1001-bytes", 30, run_wide_fill<1001>);
    add_row(rows, "elementwise/fill/10001-bytes", 30, run_wide_fill<10001>);
    add_row(rows, "elementwise/sequence/u32", 28, run_sequence);
    add_row(rows, "elementwise/reverse/u32", 28, run_reverse<0>);
    add_row(rows, "elementwise/reverse/u32/odd", 28, run_reverse<1>);
    add_row(rows, "elementwise/convert/u32-f32", 28, run_convert);
    add_row(rows, "elementwise/apply/u8", 28, run_apply<uint8_t, PARPRIM_U8>);
    add_row(rows, "elementwise/apply/u32", 28, run_apply<uint32_t, PARPRIM_U32>);
    add_row(rows, "elementwise/difference/u32", 28, run_difference);
}

} // namespace bench::elementwise_rows
