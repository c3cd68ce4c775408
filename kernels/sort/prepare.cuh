// A level's first launch: clears counters and notes which segment owns each tile. On the first
// level it also makes the first segment, from a sample of the keys.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// Counting two digits at once saves the second level a pass over the keys. It does not pay if two
// full digits reach the lowest bit, as the second level then only fills.
PP_DEVICE void choose_first_digits(Segment &root, const Arguments &arguments)
{
    const u32 aimed_keys = arguments.bucket_keys - arguments.bucket_keys / 16;
    const u32 wanted = min(bit_length((root.count - 1) / aimed_keys), arguments.first_count_bits);
    const bool both = wanted > PP_SORT_DIGIT_BITS && root.varying >> 2 * PP_SORT_DIGIT_BITS;
    root.next_bits = both ? (wanted + 1) / 2 : 0;
    root.bits = both ? wanted - root.next_bits : PP_SORT_DIGIT_BITS;
    root.shift = Digit::top(root.varying, root.bits).shift;
}

// The sample only guesses which bits vary: the count finds them all, and a bad guess costs a level.
template <class Key>
PP_DEVICE void make_root(const Arguments &arguments)
{
    __shared__ u64 varying[DIGITS / WARP];
    const u64 count = resolve(arguments.count);
    Segment root = {};
    root.count = count;
    if (count > arguments.bucket_keys) {
        root.some_code = load_code<Key>(arguments, PP_SORT_INPUT, count - 1);
        const u64 index = __umul64hi(threadIdx.x * 0x9E3779B97F4A7C15, count);
        varying[warp()] = warp_or(load_code<Key>(arguments, PP_SORT_INPUT, index) ^ root.some_code);
    }
    __syncthreads();
    if (threadIdx.x > 0)
        return;

    pp_sort_agenda agenda = {};
    if (count > arguments.bucket_keys) {
        for (const u64 part : varying)
            root.varying |= part;
        choose_first_digits(root, arguments);
        root.varying = 0;
        arguments.segments[0] = root;
        agenda.segments[0] = 1;
        agenda.tiles[0] = tiles_in(arguments, count);
    } else if (count > 0) {
        arguments.buckets[agenda.buckets++] = {0, u32(count), PP_SORT_INPUT};
    }
    *arguments.agenda = agenda;
}

// On the first level there is a block for each row of counters that the count may use.
template <class Key>
__global__ void __launch_bounds__(DIGITS) prepare_level(const Arguments arguments)
{
    if (arguments.level == 0) {
        counters_of(arguments, blockIdx.x)[threadIdx.x] = 0;
        if (blockIdx.x == 0)
            make_root<Key>(arguments);
        return;
    }
    const u32 segments = arguments.agenda->segments[arguments.level];
    for (u32 index = blockIdx.x; index < segments; index += gridDim.x) {
        Segment &segment = arguments.segments[index];
        if (!segment.counted) {
            counters_of(arguments, segment.counter_row)[threadIdx.x] = 0;
            if (threadIdx.x == 0)
                segment.some_code = load_code<Key>(arguments, segment.array, segment.begin);
        }
        const u32 tiles = tiles_in(arguments, segment.count);
        for (u32 tile = threadIdx.x; tile < tiles; tile += DIGITS)
            arguments.tile_owners[segment.first_tile + tile] = index;
    }
}

} // namespace pp::sort
