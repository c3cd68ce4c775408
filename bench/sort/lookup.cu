// Rows that are bound by random access, beside Thrust: search, gather and scatter.
#include "bench/harness/each.cuh"
#include "bench/harness/race.cuh"
#include "bench/harness/random.cuh"
#include "bench/harness/thrust.cuh"

#include <thrust/binary_search.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>

namespace bench::lookup_rows
{
namespace
{

constexpr int log2_count = 26;

struct Shuffled {
    __device__ uint32_t operator()(size_t i) const
    {
        return shuffle(static_cast<uint32_t>(i), log2_count);
    }
};

struct Query {
    __device__ uint64_t operator()(size_t i) const
    {
        return random_bits(i, 1);
    }
};

// Random queries, as many as there are keys.
Result run_search(const Device &device, size_t count)
{
    const auto sorted = make_items<uint32_t>(device, count, Keys::sorted, false);
    const Items<uint32_t> queries(count, false), ours(count, false), theirs(count, false);
    tabulate(device, queries.keys(), count, Query{});

    const auto plan = make_plan(device, parprim_plan_search, PARPRIM_U32, count, 0);
    const Work work = [&] {
        check(parprim_search(plan.get(), ours.keys(), queries.keys(), sorted.keys(), count, count,
                             device.stream()));
    };
    const Work peer = [&] {
        thrust::lower_bound(on_stream(device), sorted.keys(), sorted.keys() + count, queries.keys(),
                            queries.keys() + count, theirs.keys());
    };
    return race(device, queries, ours, work, theirs, {{"thrust", peer}});
}

enum class Move { gather, scatter };

// The indices are a random permutation.
template <Move move>
Result run_move(const Device &device, size_t count)
{
    const auto in = make_items<uint32_t>(device, count, Keys::uniform, false);
    const Items<uint32_t> ours(count, false), theirs(count, false);
    const Buffer<uint32_t> permutation(count);
    const uint32_t *const indices = permutation.data();
    tabulate(device, permutation.data(), count, Shuffled{});

    const auto planner = move == Move::gather ? parprim_plan_gather : parprim_plan_scatter;
    const auto call = move == Move::gather ? parprim_gather : parprim_scatter;
    const auto plan = make_plan(device, planner, sizeof(uint32_t), count, 0);
    const Work work = [&] {
        check(call(plan.get(), ours.keys(), in.keys(), indices, count, count, device.stream()));
    };
    const Work peer = [&] {
        if constexpr (move == Move::gather)
            thrust::gather(on_stream(device), indices, indices + count, in.keys(), theirs.keys());
        else
            thrust::scatter(on_stream(device), in.keys(), in.keys() + count, indices,
                            theirs.keys());
    };
    return race(device, in, ours, work, theirs, {{"thrust", peer}});
}

struct Record {
    uint64_t words[3];
};

// Items that take several stores, which are locked unless the indices are said to be distinct.
template <unsigned flags>
Result run_record_scatter(const Device &device, size_t count)
{
    const Items<Record> in(count, false), ours(count, false), theirs(count, false);
    const Buffer<uint32_t> permutation(count);
    const uint32_t *const indices = permutation.data();
    tabulate(device, reinterpret_cast<uint64_t *>(in.keys()), 3 * count, Query{});
    tabulate(device, permutation.data(), count, Shuffled{});

    const auto plan = make_plan(device, parprim_plan_scatter, sizeof(Record), count, flags);
    const Work work = [&] {
        check(parprim_scatter(plan.get(), ours.keys(), in.keys(), indices, count, count,
                              device.stream()));
    };
    const Work peer = [&] {
        thrust::scatter(on_stream(device), in.keys(), in.keys() + count, indices, theirs.keys());
    };
    return race(device, in, ours, work, theirs, {{"thrust", peer}});
}

} // namespace

void add_to(Rows &rows)
{
    add_row(rows, "search/u32", log2_count, run_search);
    add_row(rows, "gather/u32", log2_count, run_move<Move::gather>);
    add_row(rows, "scatter/u32", log2_count, run_move<Move::scatter>);
    add_row(rows, "scatter/24-bytes", log2_count, run_record_scatter<0>);
    add_row(rows, "scatter/24-bytes/distinct", log2_count,
            run_record_scatter<PARPRIM_DISTINCT_INDICES>);
}

} // namespace bench::lookup_rows
