// Top-k rows, checked against the start of each row's sort. The peer is cub::DeviceTopK, where the
// toolkit has it. It takes only one array, and leaves its output unsorted and its ties to chance.
#include "bench/harness/each.cuh"
#include "bench/harness/row.cuh"
#include "bench/sort/cub_radix.cuh"
#include "bench/sort/cub_segmented.cuh"

#if __has_include(<cub/device/device_topk.cuh>)
#include <cub/device/device_topk.cuh>
#include <thrust/iterator/counting_iterator.h>
#define BENCH_CUB_HAS_TOP_K 1
#else
#define BENCH_CUB_HAS_TOP_K 0
#endif

namespace bench::top_k_rows
{
namespace
{

constexpr int log2_count = 28;
constexpr size_t count = size_t{1} << log2_count;

struct Shape {
    Keys keys;
    bool with_indices;
    size_t k = 1024;
    size_t rows = 1;

    size_t length() const
    {
        return count / rows;
    }
};

#if BENCH_CUB_HAS_TOP_K
template <class Key>
Work cub_top_k(const Device &device, const Items<Key> &out, const Key *keys)
{
    namespace execution = cuda::execution;
    const cuda::std::execution::env options{
        cuda::stream_ref{device.stream()},
        execution::require(execution::determinism::not_guaranteed,
                           execution::output_ordering::unsorted)};
    return CubCall([=, &out](void *workspace, size_t &bytes) {
        const int n = count, k = static_cast<int>(out.count());
        if (out.values() == nullptr)
            return cub::DeviceTopK::MinKeys(workspace, bytes, keys, out.keys(), n, k, options);
        return cub::DeviceTopK::MinPairs(workspace, bytes, keys, out.keys(),
                                         thrust::counting_iterator<uint32_t>(0), out.values(), n, k,
                                         options);
    });
}
#endif

// Of the segmented sorts with values there is only the instance for floats.
template <class Key>
void sort_each_row(const Device &device, const Items<Key> &out, const Key *keys, Shape shape)
{
    const Buffer<uint32_t> positions(count);
    const Segments rows = equal_segments(device, count, shape.length());
    write_positions(device, positions.data(), count, shape.length());

    Work sort;
    if (shape.rows == 1)
        sort = cub_sort_pairs(device, out.keys(), out.values(), keys, positions.data(), count);
    else if constexpr (std::is_same_v<Key, float>)
        sort = cub_sort_segments(device, Segmented::radix, out, keys, positions.data(), rows);
    sort();
    check(cudaStreamSynchronize(device.stream()));
}

template <class T>
struct RowStart {
    const T *sorted;
    size_t k;
    size_t length;

    __device__ T operator()(size_t i) const
    {
        return sorted[i / k * length + i % k];
    }
};

template <class Key>
Result run(const Device &device, Shape shape)
{
    const size_t k = shape.k, length = shape.length(), taken = k * shape.rows;
    const auto in = make_items<Key>(device, count, shape.keys, false);
    const Items<Key> ours(taken, shape.with_indices), expected(taken, true), sorted(count, true);
    const auto plan = make_plan(device, parprim_plan_top_k, key_type<Key>(), ours.value_bytes(), k,
                                length, shape.rows, shape.with_indices ? PARPRIM_INDICES : 0);

    Result result;
    result.copy = time_copy(device, sorted, in);
    result.ours = time_into(device, ours, [&] {
        check(parprim_top_k(plan.get(), ours.keys(), ours.values(), in.keys(), nullptr, k, length,
                            shape.rows, length, device.stream()));
    });
#if BENCH_CUB_HAS_TOP_K
    if (shape.rows == 1) {
        const Items<Key> theirs(k, shape.with_indices);
        result.peer = time_into(device, theirs, cub_top_k(device, theirs, in.keys()));
    }
#endif

    sort_each_row(device, sorted, in.keys(), shape);
    tabulate(device, expected.keys(), taken, RowStart<Key>{sorted.keys(), k, length});
    tabulate(device, expected.values(), taken, RowStart<uint32_t>{sorted.values(), k, length});
    result.fault = compare(device, ours, expected);
    return result;
}

template <class Key>
void add(Rows &rows, const std::string &name, Shape shape)
{
    rows.push_back({row_name("top-k/" + name + '/' + std::to_string(shape.k), log2_count),
                    [=](const Device &device) { return run<Key>(device, shape); }});
}

} // namespace

void add_to(Rows &rows)
{
    add<uint32_t>(rows, "u32", {Keys::uniform, false});
    add<uint32_t>(rows, "u32+index/uniform", {Keys::uniform, true});
    add<uint32_t>(rows, "u32+index/sorted", {Keys::sorted, true});
    add<uint32_t>(rows, "u32+index/reversed", {Keys::reversed, true});
    add<uint32_t>(rows, "u32+index/equal", {Keys::equal, true});
    add<float>(rows, "f32+index/normal", {Keys::float_normal, true});
    add<float>(rows, "f32+index/4096-rows", {Keys::float_normal, true, 64, 4096});
    add<float>(rows, "f32+index/65536-rows", {Keys::float_normal, true, 8, 65536});
}

} // namespace bench::top_k_rows
