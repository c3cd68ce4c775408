// A level's first phase: clears the histograms and maps each tile to its segment. On level 0 it
// also makes the root segment, and chooses its method. Reads only samples of the keys.
#pragma once

#include "kernels/sort/survey.cuh"

namespace pp::sort
{

template <class I>
PP_DEVICE void choose_method(Segment &root, const Arguments &arguments)
{
    root.some_code = I::load_code(arguments, PP_SORT_INPUT, root.count - 1);
    root.bits = PP_SORT_DIGIT_BITS;
    root.bins = DIGITS;
    if (I::HAS_LSD && arguments.lsd)
        return start_lsd(root, arguments);
    if (I::MAY_SURVEY && arguments.model)
        return Survey<I>{arguments, root}.choose_method();
    partition_by_bits(root, guess_varying<I>(arguments, root), arguments);
}

template <class I>
PP_DEVICE void make_root(const BlockWork &work)
{
    const Arguments &arguments = work.arguments;
    pp_sort_queues &queues = *arguments.queues;
    for (u32 i = threadIdx.x; i < sizeof queues / sizeof(u32); i += blockDim.x)
        reinterpret_cast<u32 *>(&queues)[i] = 0;
    Segment root = {};
    root.count = resolve(arguments.count);
    const bool splits = root.count > (arguments.lsd ? 0 : arguments.bucket_keys);
    if (splits)
        choose_method<I>(root, arguments);
    __syncthreads();
    if (threadIdx.x > 0)
        return;

    if (splits) {
        work.segment(0) = root;
        queues.segments[0] = 1;
        queues.tiles[0] = work.tiles_in(root.count);
    } else if (root.count > 0) {
        Bucket::whole_row(arguments, 0).enqueue(arguments);
    }
}

// The first block makes the root, and the others clear the counters and the tile states.
template <class I>
PP_DEVICE void prepare_first_level(const BlockWork &work)
{
    const auto clear = [&](u64 *rows, u32 count) {
#pragma unroll 1
        for (u32 i = grid_thread() - blockDim.x; i < count * DIGITS / 2;
             i += grid_threads() - blockDim.x)
            reinterpret_cast<uint4 *>(rows)[i] = uint4();
    };
    if (work.block == 0)
        return make_root<I>(work);
    clear(work.arguments.counters, work.arguments.first_counter_rows);
    clear(work.arguments.tile_states, work.arguments.tile_state_rows);
}

template <class I>
PP_DEVICE void prepare_level(const BlockWork &work)
{
    const Arguments &arguments = work.arguments;
    for (u32 index = work.block; index < work.segments(); index += work.blocks) {
        Segment &segment = work.segment(index);
        if (!segment.counted && owns_digit())
            in_row(arguments.counters, segment.counter_row) = 0;
        if (!segment.counted && threadIdx.x == 0)
            segment.some_code = I::load_code(arguments, segment.array, segment.begin);
        if (I::MAY_SURVEY && segment.method == PP_SORT_BY_SPLITTERS) {
            const u32 step = keys_per_splitter(segment.count, 1);
            Sample<I>(arguments, segment, step * DIGITS).write_splitters(arguments, segment, step);
        }
        if (I::MAY_SURVEY && segment.guesses_digit) {
            const u64 varying = guess_varying<I>(arguments, segment);
            if (threadIdx.x == 0)
                segment.shift = Digit::top(varying, PP_SORT_DIGIT_BITS).shift;
        }

        u32 *owners = arguments.tile_owners + segment.first_tile;
        const u32 tiles = work.tiles_in(segment.count);
        for (u32 tile = threadIdx.x; tile < tiles; tile += blockDim.x)
            owners[tile] = index;
    }
}

} // namespace pp::sort
