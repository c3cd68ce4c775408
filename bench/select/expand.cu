// Expand of 32-bit counts, beside Thrust's scan, scatter and max-scan, and a transform for ranks.
// In these rows "copy" is a memset of the outputs.
#include "bench/harness/each.cuh"
#include "bench/harness/items.cuh"
#include "bench/harness/offsets.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/row.cuh"
#include "bench/harness/thrust.cuh"

#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>

namespace bench::expand_rows
{
namespace
{

constexpr int log2_outputs = 27;

// Gives Thrust the same scratch in every call, so that it neither allocates nor waits.
struct Scratch {
    using value_type = char;
    Buffer<char> memory{size_t{16} << 20};

    char *allocate(std::ptrdiff_t bytes)
    {
        if (static_cast<size_t>(bytes) > memory.bytes())
            throw std::bad_alloc();
        return memory.data();
    }
    void deallocate(char * /*pointer*/, size_t /*bytes*/) {}
};

struct Greater {
    __device__ uint32_t operator()(uint32_t a, uint32_t b) const
    {
        return max(a, b);
    }
};

struct RankOf {
    const uint32_t *owners, *starts;

    __device__ uint32_t operator()(size_t i) const
    {
        return static_cast<uint32_t>(i) - starts[owners[i]];
    }
};

struct LengthOf {
    const int *offsets;

    __device__ int operator()(size_t i) const
    {
        return offsets[i + 1] - offsets[i];
    }
};

// A count is at least k with the chance 1 / (k + 1), up to 65535. Their mean is about 10.
struct HeavyTailed {
    __device__ uint32_t operator()(size_t i) const
    {
        return static_cast<uint32_t>(min(1 / random_unit(i), 65536.0)) - 1;
    }
};

// Two outputs with the chance 1 / period, and otherwise none.
struct Sparse {
    uint32_t period;

    __device__ uint32_t operator()(size_t i) const
    {
        return random_bits(i) % period == 0 ? 2 : 0;
    }
};

Result race(const Device &device, const Buffer<uint32_t> &counts, bool with_ranks)
{
    const size_t count = counts.bytes() / sizeof(uint32_t);
    const auto plan = make_plan(device, parprim_plan_expand, count, 0);
    const Buffer<uint64_t> total(1);
    uint64_t outputs = 0;
    check(parprim_expand(plan.get(), nullptr, nullptr, total.data(), counts.data(), nullptr, count,
                         0, device.stream()));
    device.copy(&outputs, total.data(), sizeof outputs);
    check(cudaStreamSynchronize(device.stream()));

    const Items<uint32_t> ours(outputs, with_ranks), theirs(outputs, with_ranks);
    const Buffer<uint32_t> starts(count);
    Scratch scratch;
    const auto policy = on_stream(device, scratch);
    const thrust::counting_iterator<uint32_t> first(0);
    Result result;
    result.peer_name = "thrust";
    result.copy = measure(device, no_preparation, [&] {
        device.poison(ours.keys(), outputs * sizeof(uint32_t));
        device.poison(ours.values(), outputs * ours.value_bytes());
    });
    result.ours = time_into(device, ours, [&] {
        check(parprim_expand(plan.get(), ours.keys(), ours.values(), total.data(), counts.data(),
                             nullptr, count, outputs, device.stream()));
    });
    result.peer = time_into(device, theirs, [&] {
        uint32_t *owners = theirs.keys();
        thrust::exclusive_scan(policy, counts.data(), counts.data() + count, starts.data());
        device.fill(owners, 0, outputs * sizeof *owners);
        thrust::scatter_if(policy, first, first + count, starts.data(), counts.data(), owners);
        thrust::inclusive_scan(policy, owners, owners + outputs, owners, Greater{});
        if (with_ranks)
            tabulate(device, theirs.values(), outputs, RankOf{owners, starts.data()});
    });
    result.fault = compare(device, ours, theirs);
    return result;
}

Result race(const Device &device, const Segments &segments, bool with_ranks)
{
    const Buffer<uint32_t> counts(segments.count);
    tabulate(device, counts.data(), segments.count, LengthOf{segments.offsets.data()});
    return race(device, counts, with_ranks);
}

template <class Count>
Result race(const Device &device, size_t count, Count count_of)
{
    const Buffer<uint32_t> counts(count);
    tabulate(device, counts.data(), count, count_of);
    return race(device, counts, false);
}

template <bool with_ranks>
Result run_zipf(const Device &device, size_t outputs)
{
    return race(device, zipf_segments(device, outputs), with_ranks);
}

template <size_t length>
Result run_equal(const Device &device, size_t outputs)
{
    return race(device, equal_segments(device, outputs, length), false);
}

Result run_heavy_tailed(const Device &device, size_t outputs)
{
    return race(device, outputs / 10, HeavyTailed{});
}

template <uint32_t period>
Result run_sparse(const Device &device, size_t count)
{
    return race(device, count, Sparse{period});
}

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "expand/zipf", log2_outputs, run_zipf<false>);
    add_row(rows, "expand/zipf/ranks", log2_outputs, run_zipf<true>);
    add_row(rows, "expand/heavy-tailed", log2_outputs, run_heavy_tailed);
    add_row(rows, "expand/heavy-tailed", 20, run_heavy_tailed);
    add_row(rows, "expand/heavy-tailed", 16, run_heavy_tailed);
    add_row(rows, "expand/one-item", log2_outputs, run_equal<size_t{1} << log2_outputs>);
    add_row(rows, "expand/each-30", log2_outputs, run_equal<30>);
    add_row(rows, "expand/each-4", log2_outputs, run_equal<4>);
    add_row(rows, "expand/0-or-2", log2_outputs, run_sparse<2>);
    add_row(rows, "expand/mostly-0", log2_outputs, run_sparse<100>);
}

} // namespace bench::expand_rows
