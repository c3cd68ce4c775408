// Merge rows: two sorted halves of random keys, checked against a sort of the whole. The peer is
// cub::DeviceMerge, where the toolkit has it. It does not promise to be stable.
#include "bench/harness/row.cuh"
#include "bench/sort/cub_radix.cuh"

#if __has_include(<cub/device/device_merge.cuh>)
#include <cub/device/device_merge.cuh>
#define BENCH_CUB_HAS_MERGE 1
#else
#define BENCH_CUB_HAS_MERGE 0
#endif

namespace bench::merge_rows
{
namespace
{

struct Half {
    uint32_t *keys;
    uint32_t *values; // null for keys alone
    size_t count;
};

Half half_of(const Items<uint32_t> &items, size_t which)
{
    const size_t count = items.count() / 2, first = which * count;
    return {items.keys() + first, items.values() != nullptr ? items.values() + first : nullptr,
            count};
}

Work sort_half(const Device &device, Half out, Half in)
{
    if (in.values == nullptr)
        return cub_sort_keys(device, out.keys, in.keys, in.count);
    return cub_sort_pairs(device, out.keys, out.values, in.keys, in.values, in.count);
}

#if BENCH_CUB_HAS_MERGE
Work cub_merge(const Device &device, const Items<uint32_t> &out, Half a, Half b)
{
    return CubCall([=, &out, stream = device.stream()](void *workspace, size_t &bytes) {
        const int count_a = static_cast<int>(a.count), count_b = static_cast<int>(b.count);
        const cuda::std::less<> less{};
        if (out.values() == nullptr)
            return cub::DeviceMerge::MergeKeys(workspace, bytes, a.keys, count_a, b.keys, count_b,
                                               out.keys(), less, stream);
        return cub::DeviceMerge::MergePairs(workspace, bytes, a.keys, a.values, count_a, b.keys,
                                            b.values, count_b, out.keys(), out.values(), less,
                                            stream);
    });
}
#endif

template <bool with_values>
Result run(const Device &device, size_t count)
{
    const auto unsorted = make_items<uint32_t>(device, count, Keys::uniform, with_values);
    const Items<uint32_t> in(count, with_values);
    const Items<uint32_t> ours(count, with_values), theirs(count, with_values);
    const Half a = half_of(in, 0), b = half_of(in, 1);

    // These keep their workspaces to the end: see Device::settle().
    const Work sort_a = sort_half(device, a, half_of(unsorted, 0));
    const Work sort_b = sort_half(device, b, half_of(unsorted, 1));
    sort_a();
    sort_b();

    const auto plan =
        make_plan(device, parprim_plan_merge, PARPRIM_U32, in.value_bytes(), count, 0);
    Result result;
    result.copy = time_copy(device, ours, in);
    result.ours = time_into(device, ours, [&] {
        check(parprim_merge(plan.get(), ours.keys(), ours.values(), a.keys, a.values, b.keys,
                            b.values, a.count, b.count, device.stream()));
    });
#if BENCH_CUB_HAS_MERGE
    result.peer = time_into(device, theirs, cub_merge(device, theirs, a, b));
#endif

    const Work sort_whole = cub_sort(device, theirs, unsorted);
    sort_whole();
    result.fault = compare(device, ours, theirs);
    return result;
}

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "merge/u32", 28, run<false>);
    add_row(rows, "merge/u32+u32", 28, run<true>);
}

} // namespace bench::merge_rows
