// Element-wise rows, beside Thrust.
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
    add_row(rows, "elementwise/sequence/u32", 28, run_sequence);
    add_row(rows, "elementwise/reverse/u32", 28, run_reverse<0>);
    add_row(rows, "elementwise/reverse/u32/odd", 28, run_reverse<1>);
    add_row(rows, "elementwise/convert/u32-f32", 28, run_convert);
    add_row(rows, "elementwise/apply/u8", 28, run_apply<uint8_t, PARPRIM_U8>);
    add_row(rows, "elementwise/apply/u32", 28, run_apply<uint32_t, PARPRIM_U32>);
    add_row(rows, "elementwise/difference/u32", 28, run_difference);
}

} // namespace bench::elementwise_rows
