// The steps of prefix doubling between the sorts. In a round, a listed suffix costs 56 bytes of
// streaming, one scattered load, and a scattered store if its rank changes.
#pragma once

#include "kernels/block/thread.cuh"
#include "kernels/text/suffixes.h"

namespace pp::suffixes
{

constexpr u32 THREADS = PP_TEXT_THREADS;
constexpr u32 WARPS = THREADS / WARP;

using Tally = pp_suffix_tally;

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

PP_DEVICE Tally *tallies_of_own_warps(const pp_suffix_arguments &state)
{
    return state.tallies + gridDim.x + blockIdx.x * WARPS;
}

PP_DEVICE Tally join_lanes(Tally tally)
{
#pragma unroll
    for (u32 distance = 1; distance < WARP; distance *= 2)
        tally = pp_suffix_join(tally, {__shfl_xor_sync(ALL_LANES, tally.tied, distance),
                                       __shfl_xor_sync(ALL_LANES, tally.group, distance),
                                       __shfl_xor_sync(ALL_LANES, tally.run, distance)});
    return tally;
}

PP_DEVICE Tally join_all(const Tally *tallies, u32 count)
{
    Tally tally = {};
    for (u32 i = lane(); i < count; i += WARP)
        tally = pp_suffix_join(tally, tallies[i]);
    return join_lanes(tally);
}

// A warp's votes on the suffixes from `first` on.
struct Row {
    u32 first, tied, groups, runs;

    PP_DEVICE Row(u32 first, pp_listed_suffix suffix)
        : first(first), tied(__ballot_sync(ALL_LANES, suffix.tied)),
          groups(__ballot_sync(ALL_LANES, suffix.begins_group)),
          runs(__ballot_sync(ALL_LANES, suffix.begins_run))
    {
    }

    PP_DEVICE u32 last_of(u32 lanes) const
    {
        return lanes ? first + WARP - 1 - __clz(lanes) : 0;
    }

    PP_DEVICE Tally tally(u32 lanes) const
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

__global__ void __launch_bounds__(THREADS) tally_parts(const pp_suffix_arguments state)
{
    const Part part(state);
    if (part.block_is_idle)
        return;

    Tally mine = {};
    for (u32 at = part.begin + lane(); at < part.end; at += WARP)
        mine = pp_suffix_join(mine, pp_suffix_tally_of(pp_suffix_at(&state, part.listed, at), at));
    const Tally of_warp = join_lanes(mine);
    if (lane() == 0)
        tallies_of_own_warps(state)[warp()] = of_warp;
    __syncthreads();

    const Tally of_block = join_all(tallies_of_own_warps(state), WARPS);
    if (threadIdx.x == 0)
        state.tallies[blockIdx.x] = of_block;
}

__global__ void __launch_bounds__(THREADS) regroup(const pp_suffix_arguments state)
{
    const Part part(state);
    if (part.listed == 0 && grid_thread() == 0)
        *state.kept_count = 0;
    if (part.begin == part.end)
        return;

    Tally earlier = pp_suffix_join(join_all(state.tallies, blockIdx.x),
                                   join_all(tallies_of_own_warps(state), warp()));
    for (u32 first = part.begin; first < part.end; first += WARP) {
        const u32 at = first + lane();
        const pp_listed_suffix suffix =
            at < part.end ? pp_suffix_at(&state, part.listed, at) : pp_listed_suffix{};
        const Row row(first, suffix);
        if (at < part.end)
            pp_suffix_regroup(&state, suffix,
                              pp_suffix_join(earlier, row.tally(2 * lanes_below() + 1)));
        earlier = pp_suffix_join(earlier, row.tally(ALL_LANES));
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
