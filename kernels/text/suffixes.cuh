// The steps of prefix doubling between the sorts; new ranks come from a reduce-then-scan. A round
// costs a listed suffix 56 streamed bytes, a scattered load, and a scattered store of any new rank.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/text/suffixes.h"

namespace pp::suffixes
{

constexpr u32 THREADS = PP_TEXT_THREADS;
constexpr u32 WARPS = THREADS / WARP;

using Aggregate = pp_suffix_aggregate;

// A warp's part of the list. The parts of a short list leave the last warps with nothing.
struct Part {
    u32 listed, begin, end;
    bool block_is_idle;

    PP_DEVICE explicit Part(const pp_suffix_arguments &state) : listed(u32(resolve(state.listed)))
    {
        const u32 threads = gridDim.x * THREADS;
        const u32 length = (listed + threads - 1) / threads * WARP;
        begin = min((blockIdx.x * WARPS + warp()) * length, listed);
        end = min(begin + length, listed);
        block_is_idle = blockIdx.x * WARPS * length >= listed;
    }
};

PP_DEVICE Aggregate *warp_aggregates(const pp_suffix_arguments &state)
{
    return state.aggregates + gridDim.x + blockIdx.x * WARPS;
}

PP_DEVICE Aggregate warp_reduce_aggregate(Aggregate aggregate)
{
    return warp_reduce(aggregate, [](Aggregate a, Aggregate b) { return pp_suffix_combine(a, b); });
}

PP_DEVICE Aggregate reduce_aggregates(const Aggregate *aggregates, u32 count)
{
    Aggregate aggregate = {};
    for (u32 i = lane(); i < count; i += WARP)
        aggregate = pp_suffix_combine(aggregate, aggregates[i]);
    return warp_reduce_aggregate(aggregate);
}

// A warp's ballots on the 32 suffixes from `first` on, which give its scan without shuffles.
struct Ballots {
    u32 first, tied, groups, runs;

    PP_DEVICE Ballots(u32 first, pp_listed_suffix suffix)
        : first(first), tied(__ballot_sync(ALL_LANES, suffix.tied)),
          groups(__ballot_sync(ALL_LANES, suffix.begins_group)),
          runs(__ballot_sync(ALL_LANES, suffix.begins_run))
    {
    }

    PP_DEVICE u32 last_of(u32 lanes) const
    {
        return lanes ? first + WARP - 1 - __clz(lanes) : 0;
    }

    PP_DEVICE Aggregate aggregate(u32 lanes) const
    {
        return {u32(__popc(tied & lanes)), last_of(groups & lanes), last_of(runs & lanes)};
    }
};

__global__ void __launch_bounds__(THREADS) list_all(const pp_suffix_arguments state)
{
    const u32 count = u32(resolve(state.count));
    for (u64 at = grid_thread(); at < count; at += grid_threads())
        pp_suffix_list(&state, count, u32(at));
}

__global__ void __launch_bounds__(THREADS) reduce_parts(const pp_suffix_arguments state)
{
    const Part part(state);
    if (part.block_is_idle)
        return;

    Aggregate mine = {};
    for (u32 at = part.begin + lane(); at < part.end; at += WARP)
        mine = pp_suffix_combine(mine,
                                 pp_suffix_aggregate_of(pp_suffix_at(&state, part.listed, at), at));
    const Aggregate of_warp = warp_reduce_aggregate(mine);
    if (lane() == 0)
        warp_aggregates(state)[warp()] = of_warp;
    __syncthreads();

    const Aggregate of_block = reduce_aggregates(warp_aggregates(state), WARPS);
    if (threadIdx.x == 0)
        state.aggregates[blockIdx.x] = of_block;
}

__global__ void __launch_bounds__(THREADS) regroup(const pp_suffix_arguments state)
{
    const Part part(state);
    if (part.listed == 0 && grid_thread() == 0)
        *state.kept_count = 0;
    if (part.begin == part.end)
        return;

    Aggregate earlier = pp_suffix_combine(reduce_aggregates(state.aggregates, blockIdx.x),
                                          reduce_aggregates(warp_aggregates(state), warp()));
    for (u32 first = part.begin; first < part.end; first += WARP) {
        const u32 at = first + lane();
        const pp_listed_suffix suffix =
            at < part.end ? pp_suffix_at(&state, part.listed, at) : pp_listed_suffix{};
        const Ballots ballots(first, suffix);
        if (at < part.end)
            pp_suffix_regroup(&state, suffix,
                              pp_suffix_combine(earlier, ballots.aggregate(2 * lanes_below() + 1)));
        earlier = pp_suffix_combine(earlier, ballots.aggregate(ALL_LANES));
    }
    if (part.end == part.listed && lane() == 0)
        *state.kept_count = earlier.tied;
}

__global__ void __launch_bounds__(THREADS) list_kept(const pp_suffix_arguments state)
{
    const u32 count = u32(resolve(state.count));
    const u64 listed = resolve(state.listed);
    for (u64 at = grid_thread(); at < listed; at += grid_threads())
        pp_suffix_list_kept(&state, count, u32(at));
}

__global__ void __launch_bounds__(THREADS) transform(const pp_suffix_arguments state)
{
    const u32 count = u32(resolve(state.count));
    if (count == 0 && grid_thread() == 0)
        *state.index_out = 0;
    for (u64 at = grid_thread(); at < count; at += grid_threads())
        pp_suffix_transform(&state, count, u32(at));
}

} // namespace pp::suffixes
