// Linear recurrences, beside CUB's scan of pairs, which reads both arrays and writes only the
// states. The factor at a row's start is 0, so CUB scans all rows as one array, at no cost for
// them. Other factors are -1 or 1 and the terms are small integers, so every order is exact.
#include "bench/harness/each.cuh"
#include "bench/harness/items.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/row.cuh"

#include <cub/device/device_scan.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/transform_output_iterator.h>

namespace bench::recurrence_rows
{
namespace
{

template <class T>
struct alignas(2 * sizeof(T)) Map {
    T a, b;
};

template <class T>
struct ReadMap {
    const T *a, *b;

    __host__ __device__ Map<T> operator()(int i) const
    {
        return {a[i], b[i]};
    }
};

template <class T>
struct Compose {
    __host__ __device__ Map<T> operator()(Map<T> first, Map<T> second) const
    {
        return {first.a * second.a, second.a * first.b + second.b};
    }
};

template <class T>
struct StateOf {
    __host__ __device__ T operator()(Map<T> map) const
    {
        return map.b;
    }
};

struct Factor {
    size_t length;
    bool is_constant;

    __device__ int operator()(size_t i) const
    {
        return is_constant ? -1 : i % length == 0 ? 0 : random_bits(~i) % 2 ? 1 : -1;
    }
};

// A `length` of 0 stands for one row. A copy moves as many bytes as the recurrence.
template <class T>
Result run(const Device &device, size_t count, size_t length, unsigned flags)
{
    const bool one_factor = flags & PARPRIM_ONE_FACTOR;
    length = length ? length : count;
    const size_t rows = count / length;
    count = rows * length;
    const Buffer<T> in(2 * count), out(2 * count);
    T *const a = in.data(), *const b = a + count, *const ours = out.data(),
             *const theirs = ours + count;
    tabulate(device, a, count, Factor{length, one_factor});
    tabulate(device, b, count, Summand<T>{});

    const auto plan =
        make_plan(device, parprim_plan_recurrence, key_type<T>(), length, rows, flags);
    const CubCall peer([&](void *workspace, size_t &bytes) {
        return cub::DeviceScan::InclusiveScan(
            workspace, bytes,
            thrust::make_transform_iterator(thrust::counting_iterator<int>(0), ReadMap<T>{a, b}),
            thrust::make_transform_output_iterator(theirs, StateOf<T>{}), Compose<T>{},
            static_cast<int>(count), device.stream());
    });
    const auto time = [&](T *states, const Work &work) {
        return measure(
            device, [&] { device.poison(states, count * sizeof(T)); }, work);
    };

    Result result;
    const size_t copied = one_factor ? count : count + count / 2;
    result.copy = time(ours, [&] { device.copy(ours, a, copied * sizeof(T)); });
    const double peer_seconds = time(theirs, peer);
    result.peer = one_factor ? 0 : peer_seconds; // it reads an array that we need not
    result.ours = time(ours, [&] {
        check(parprim_recurrence(plan.get(), ours, nullptr, b, a, nullptr, length, rows, length,
                                 device.stream()));
    });
    result.fault = verify(device, "states", count, Equal<T>{ours, theirs});
    return result;
}

template <class T>
void add(Rows &rows, const std::string &name, size_t length, unsigned flags = 0)
{
    constexpr int log2_count = 27;
    rows.push_back({row_name("recurrence/" + name, log2_count), [=](const Device &device) {
                        return run<T>(device, size_t{1} << log2_count, length, flags);
                    }});
}

template <class T>
void add_type(Rows &rows, const std::string &type)
{
    add<T>(rows, type, 0);
    add<T>(rows, type + "/one-factor", 0, PARPRIM_ONE_FACTOR);
    for (const size_t length : {5, 16, 100, 1024, 4097, 50257})
        add<T>(rows, type + "/length-" + std::to_string(length), length);
}

} // namespace

void add_to(Rows &rows)
{
    add_type<float>(rows, "f32");
    add_type<double>(rows, "f64");
}

} // namespace bench::recurrence_rows
