// Rows for the sort's options, beside cub::DeviceRadixSort: indices, a range of bits, and values
// and keys of 16 bytes.
#include "bench/harness/each.cuh"
#include "bench/harness/race.cuh"
#include "bench/sort/cub_radix.cuh"

namespace bench::sort_option_rows
{
namespace
{

template <class Key, class Value>
Work our_sort(const Device &device, const Owner<parprim_plan> &plan, const Items<Key, Value> &out,
              const Items<Key, Value> &in)
{
    return [&] {
        check(parprim_sort(plan.get(), out.keys(), out.values(), in.keys(), in.values(), in.count(),
                           device.stream()));
    };
}

// Both sides also write the sorted keys, which CUB cannot leave out.
template <class Key, Keys distribution>
Result run_argsort(const Device &device, size_t count)
{
    const auto in = make_items<Key>(device, count, distribution, false);
    const Items<Key> ours(count, true), theirs(count, true);
    const Buffer<uint32_t> positions(count);

    const auto plan = make_plan(device, parprim_plan_sort, key_type<Key>(), ours.value_bytes(),
                                count, PARPRIM_INDICES);
    const Work peer = after_numbering(
        device, positions.data(), count, count,
        cub_sort_pairs(device, theirs.keys(), theirs.values(), in.keys(), positions.data(), count));
    return race(device, in, ours, our_sort(device, plan, ours, in), theirs, {{"cub", peer}});
}

Result run_bit_range(const Device &device, size_t count)
{
    constexpr BitRange bits = {0, 20};
    const auto in = make_items<uint32_t>(device, count, Keys::uniform, false);
    const Items<uint32_t> ours(count, false), theirs(count, false);
    const auto plan =
        make_plan(device, parprim_plan_sort_bits, PARPRIM_U32, 0, bits.begin, bits.end, count, 0);
    return race(device, in, ours, our_sort(device, plan, ours, in), theirs,
                {{"cub", cub_sort(device, theirs, in, bits)}});
}

struct Fetch {
    const uint4 *values;
    const uint32_t *order;

    __device__ uint4 operator()(size_t i) const
    {
        return values[order[i]];
    }
};

// CUB can move the values in every pass, or sort their positions and leave one gather to do.
Result run_wide_values(const Device &device, size_t count)
{
    const Items<uint32_t, uint4> in(count, true), ours(count, true), theirs(count, true);
    const Buffer<uint32_t> positions(count), order(count);
    make_keys(device, in.keys(), count, Keys::uniform);
    make_keys(device, reinterpret_cast<uint64_t *>(in.values()), 2 * count, Keys::uniform);

    const Work sort_pairs =
        cub_sort_pairs(device, theirs.keys(), theirs.values(), in.keys(), in.values(), count);
    const Work sort_positions = after_numbering(
        device, positions.data(), count, count,
        cub_sort_pairs(device, theirs.keys(), order.data(), in.keys(), positions.data(), count));
    const Work sort_and_gather = [&] {
        sort_positions();
        tabulate(device, theirs.values(), count, Fetch{in.values(), order.data()});
    };
    const auto plan = make_plan(device, parprim_plan_sort, PARPRIM_U32, in.value_bytes(), count, 0);
    return race(device, in, ours, our_sort(device, plan, ours, in), theirs,
                {{"cub", sort_pairs}, {"cub-index", sort_and_gather}});
}

#if BENCH_CUB_SORTS_U128
Result run_wide_keys(const Device &device, size_t count)
{
    const auto in = make_items<__uint128_t>(device, count, Keys::uniform, false);
    const Items<__uint128_t> ours(count, false), theirs(count, false);
    const auto plan = make_plan(device, parprim_plan_sort, PARPRIM_U128, 0, count, 0);
    return race(device, in, ours, our_sort(device, plan, ours, in), theirs,
                {{"cub", cub_sort_keys(device, theirs.keys(), in.keys(), count)}});
}
#endif

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "argsort/u32/uniform", 28, run_argsort<uint32_t, Keys::uniform>);
    add_row(rows, "argsort/f32/normal", 28, run_argsort<float, Keys::float_normal>);
    add_row(rows, "sort/u32/bits20", 28, run_bit_range);
    add_row(rows, "sort/u32+16-bytes/uniform", 26, run_wide_values);
#if BENCH_CUB_SORTS_U128
    add_row(rows, "sort/u128/uniform", 26, run_wide_keys);
#endif
}

} // namespace bench::sort_option_rows
