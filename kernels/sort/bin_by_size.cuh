// Bins the caller's runs by size. A warp sorts short ones at once, those that fit in shared memory
// join the queue of the smallest size class that holds them, and the rest become segments of level
// 1. Reads two offsets for each run, and the items of short runs only.
#pragma once

#include "kernels/sort/scan_counts.cuh"
#include "kernels/sort/warp_sort.cuh"
#include "lib/items/indices.h"
#include "lib/items/offsets.h"

namespace pp::sort
{

PP_DEVICE u64 run_begin(const Arguments &arguments, u64 run)
{
    return arguments.offsets ? pp_index_at(arguments.offsets, arguments.offset_bytes, run)
                             : run * arguments.count.limit;
}

// A launch of its own, before any sorting: overlapping runs would overflow the work queues, and
// would change keys between the histogram and the scatter that relies on it.
PP_DEVICE void check_offsets(const Arguments &arguments)
{
    bool wrong = false;
#pragma unroll PP_SORT_OFFSET_LOADS
    for (u64 run = grid_thread(); run < arguments.runs; run += grid_threads()) {
        const u64 end = run_begin(arguments, run + 1);
        wrong |= (run_begin(arguments, run) > end) | (end > arguments.count.limit);
    }
    if (!wrong)
        return;
    if (arguments.queues)
        arguments.queues->wrong_offsets = true;
    pp_check_segments(arguments.faults, arguments.offsets, arguments.offset_bytes, grid_thread(),
                      arguments.runs, grid_threads(), arguments.count.limit);
}

// From the whole warp, with one atomic for each size class. A count of 0 enqueues nothing.
PP_DEVICE void enqueue_buckets(const Arguments &arguments, u64 begin, u32 count)
{
    for (u32 size_class = arguments.bucket_classes; __any_sync(ALL_LANES, count);) {
        size_class--;
        const bool fits = count && count <= arguments.bucket_keys >> size_class;
        const u32 lanes = __ballot_sync(ALL_LANES, fits);
        u64 first = 0;
        if (lanes && lane() == 0)
            first = atomicAdd(&arguments.queues->buckets[size_class], __popc(lanes));
        first = __shfl_sync(ALL_LANES, first, 0);
        if (fits) {
            arguments.buckets[size_class][first + __popc(lanes & lanes_below())] =
                Bucket{begin, count, PP_SORT_INPUT}.packed();
            count = 0;
        }
    }
}

PP_DEVICE void enqueue_long_run(const Arguments &arguments, u64 begin, u64 count)
{
    Segment segment = {};
    segment.begin = begin;
    segment.count = count;
    segment.varying = arguments.mask;
    segment.array = PP_SORT_INPUT;
    enqueue_segment(BlockWork{arguments, 0, 0, 1}, segment);
}

template <class I>
__global__ void __launch_bounds__(PP_SORT_BIN_THREADS,
                                  PP_SORT_BIN_BLOCKS(sizeof(typename I::Key), I::PAIRS))
    bin_by_size(const __grid_constant__ Arguments arguments)
{
    using Sorter = WarpSorter<I>;
    __shared__ __align__(16)
        typename Sorter::Result results[PP_SORT_BIN_THREADS / WARP][Sorter::SLOTS];
    await_stream();
    if (arguments.phase == PP_SORT_CHECK_OFFSETS)
        return check_offsets(arguments);
    if (arguments.offsets && arguments.queues->wrong_offsets)
        return;

    for (u64 run = grid_thread(); run - lane() < arguments.runs; run += grid_threads()) {
        const u64 begin = run < arguments.runs ? run_begin(arguments, run) : 0;
        const u64 count = run < arguments.runs ? run_begin(arguments, run + 1) - begin : 0;
        const bool is_short = count <= PP_SORT_SHORT_KEYS, is_long = count > arguments.bucket_keys;
        if (is_long)
            enqueue_long_run(arguments, begin, count);
        enqueue_buckets(arguments, begin, is_short || is_long ? 0 : count);
        if (__any_sync(ALL_LANES, is_short && count))
            Sorter{arguments, results[warp()], begin, is_short ? u32(count) : 0}.sort();
    }
}

} // namespace pp::sort
