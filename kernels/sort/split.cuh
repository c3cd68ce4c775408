// The kernels that partition segments. A launch runs one phase of a level, or all remaining levels.
// A level reads each key for the histogram, and then reads and writes each item.
//
// Few arrays need deep levels, so those share one persistent launch, which usually exits at once.
// Its blocks take numbered work items in order, and wait only for those of earlier phases, which
// running blocks hold. So it needs no cooperative launch to be free of deadlock.
#pragma once

#include "kernels/sort/count.cuh"
#include "kernels/sort/move_keys.cuh"
#include "kernels/sort/move_stably.cuh"
#include "kernels/sort/prepare.cuh"
#include "kernels/sort/scan_counts.cuh"

namespace pp::sort
{

template <class I>
PP_DEVICE void move_key_tile(const BlockWork &work, u32 tile)
{
    __shared__ typename KeyMover<I>::Shared shared;
    KeyMover<I>{work, work.owner_of(tile), shared}.move(tile);
}

// The moves as kernels of their own. In split_segments they lack registers, and are up to 10%
// slower. Whether a stable move is that of a level or an LSD pass, a survey may have decided.
template <class I, int COUNT>
__global__ void __launch_bounds__(PP_SORT_SPLIT_MAX_THREADS(I::PAIRS), 1)
    move_stably(const __grid_constant__ Arguments arguments)
{
    await_stream();
    const BlockWork work{arguments, arguments.level, blockIdx.x, gridDim.x,
                         I::HAS_LSD && (arguments.lsd || arguments.model)};
    const u32 first_tile = takes_tiles() ? take_tile(work) : 0;
    if (work.may_be_pass)
        begin_lsd_pass<I>(work);
    if ((work.is_lsd_pass() || arguments.phase == PP_SORT_MOVE) && work.tiles() > 0)
        move_tiles_stably<I, COUNT>(work, first_tile);
}

template <class I>
__global__ void __launch_bounds__(PP_SORT_SPLIT_MAX_THREADS(I::PAIRS), 1)
    move_keys(const __grid_constant__ Arguments arguments)
{
    await_stream();
    const BlockWork work{arguments, arguments.level, blockIdx.x, gridDim.x};
    if (work.block < work.tiles())
        move_key_tile<I>(work, work.block);
}

// Returns the number of the next work item, once all those of the earlier phases are done.
PP_DEVICE u32 take_work(pp_sort_queues &queues, bool finished_one)
{
    __shared__ u32 taken;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        if (finished_one)
            atomicAdd(&queues.work_done, 1);
        const u32 number = atomicAdd(&queues.work_taken, 1);
        while (*static_cast<volatile u32 *>(&queues.work_done) < number - number % gridDim.x)
            __nanosleep(PP_SORT_POLL_NANOSECONDS);
        __threadfence();
        taken = number;
    }
    __syncthreads();
    return taken;
}

template <class I>
__global__ void __launch_bounds__(PP_SORT_SPLIT_MAX_THREADS(I::PAIRS), 1)
    split_segments(const __grid_constant__ Arguments arguments)
{
    await_stream();
    BlockWork work{arguments, arguments.level, blockIdx.x, gridDim.x};
    u32 phase = arguments.phase;
    if (work.level == 0 && phase == PP_SORT_PREPARE)
        return prepare_first_level<I>(work);

    // A phase has one work item for each block, so every block reaches the first empty level.
    for (bool first = true; work.segments() > 0; first = false) {
        if (arguments.phase == PP_SORT_REMAINING_LEVELS) {
            const u32 number = take_work(*arguments.queues, !first);
            work.block = number % gridDim.x;
            phase = number / gridDim.x % PP_SORT_PHASES;
            work.level = arguments.level + number / gridDim.x / PP_SORT_PHASES;
        }
        if (phase == PP_SORT_PREPARE)
            prepare_level<I>(work);
        else if (phase == PP_SORT_COUNT)
            count_digits<I>(work);
        else if (phase == PP_SORT_SCAN)
            scan_segments<I>(work);
        else if constexpr (I::PAIRS)
            move_tiles_stably<I, I::TILE_KEYS>(work, takes_tiles() ? take_tile(work) : 0);
        else
            for (u32 tile = work.block; tile < work.tiles(); tile += work.blocks)
                move_key_tile<I>(work, tile);
        if (arguments.phase != PP_SORT_REMAINING_LEVELS)
            return;
    }
}

} // namespace pp::sort
