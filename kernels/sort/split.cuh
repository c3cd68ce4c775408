// The kernels that split segments. A launch runs one phase of a level, or all remaining levels.
//
// Most arrays need no deep levels, so those share one launch that then ends at once. In it, blocks
// take numbered shares in order and wait only for shares that running blocks hold, so it needs no
// promise that all of its blocks run together.
#pragma once

#include "kernels/sort/count.cuh"
#include "kernels/sort/move_keys.cuh"
#include "kernels/sort/move_pairs.cuh"
#include "kernels/sort/prepare.cuh"
#include "kernels/sort/scan_counts.cuh"

namespace pp::sort
{

template <class I>
PP_DEVICE void move_key_tile(const Share &share, u32 tile)
{
    __shared__ typename KeyMover<I>::Shared shared;
    KeyMover<I>{share, share.owner_of(tile), shared}.move(tile);
}

// The move alone. Beside the other phases it runs short of registers, and is up to 10% slower.
template <class I>
__global__ void __launch_bounds__(1024) move_tiles(const __grid_constant__ Arguments arguments)
{
    const Share share{arguments, arguments.level, blockIdx.x, gridDim.x};
    if constexpr (I::PAIRS)
        move_pair_tiles<I>(share);
    else if (share.block < share.tiles())
        move_key_tile<I>(share, share.block);
}

// Returns the number of the next share, once every share of the earlier phases is done.
PP_DEVICE u32 take_share(pp_sort_agenda &agenda, bool finished_one)
{
    __shared__ u32 taken;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        if (finished_one)
            atomicAdd(&agenda.shares_done, 1);
        const u32 share = atomicAdd(&agenda.shares_taken, 1);
        while (*static_cast<volatile u32 *>(&agenda.shares_done) < share - share % gridDim.x)
            __nanosleep(100);
        __threadfence();
        taken = share;
    }
    __syncthreads();
    return taken;
}

template <class I>
__global__ void __launch_bounds__(1024) split_segments(const __grid_constant__ Arguments arguments)
{
    Share share{arguments, arguments.level, blockIdx.x, gridDim.x};
    u32 phase = arguments.phase;
    if (share.level == 0 && phase == PP_SORT_PREPARE)
        return prepare_first_level<I>(share);

    // A phase has as many shares as there are blocks, so each block meets the first empty level.
    for (bool first = true; share.segments() > 0; first = false) {
        if (arguments.phase == PP_SORT_REMAINING_LEVELS) {
            const u32 number = take_share(*arguments.agenda, !first);
            share.block = number % gridDim.x;
            phase = number / gridDim.x % PP_SORT_PHASES;
            share.level = arguments.level + number / gridDim.x / PP_SORT_PHASES;
        }
        if (phase == PP_SORT_PREPARE)
            prepare_level<I>(share);
        else if (phase == PP_SORT_COUNT)
            count_digits<I>(share);
        else if (phase == PP_SORT_DIVIDE)
            divide_segments<I>(share);
        else if constexpr (I::PAIRS)
            move_pair_tiles<I>(share);
        else
            for (u32 tile = share.block; tile < share.tiles(); tile += share.blocks)
                move_key_tile<I>(share, tile);
        if (arguments.phase != PP_SORT_REMAINING_LEVELS)
            return;
    }
}

} // namespace pp::sort
