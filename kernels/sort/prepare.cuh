// A level's first phase: clears counters and notes which segment owns each tile. On the first level
// it also makes the first segment, from a sample of the keys.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// Counting two digits at once saves the second level a pass over the keys. It does not pay if two
// full digits reach the lowest bit, as the second level then only fills.
PP_DEVICE void choose_first_digits(Segment &root, u64 varying, const Arguments &arguments)
{
    const u32 aimed_keys = arguments.bucket_keys - arguments.bucket_keys / 16;
    const u32 wanted = min(bit_length((root.count - 1) / aimed_keys), arguments.first_count_bits);
    const bool both = wanted > PP_SORT_DIGIT_BITS && varying >> 2 * PP_SORT_DIGIT_BITS;
    root.next_bits = both ? (wanted + 1) / 2 : 0;
    root.bits = both ? wanted - root.next_bits : PP_SORT_DIGIT_BITS;
    root.shift = Digit::top(varying, root.bits).shift;
}

// The sample only guesses which bits vary: the count finds them all, and a bad guess costs a level.
template <class I>
PP_DEVICE void make_root(const Share &share)
{
    __shared__ u64 warp_varying[WARP];
    const Arguments &arguments = share.arguments;
    Segment root = {};
    root.count = resolve(arguments.count);
    const bool splits = root.count > arguments.bucket_keys;

    u64 varying = 0;
    if (splits) {
        const u64 index = __umul64hi(threadIdx.x * 0x9E3779B97F4A7C15, root.count);
        root.some_code = I::load_code(arguments, PP_SORT_INPUT, root.count - 1);
        varying = I::load_code(arguments, PP_SORT_INPUT, index) ^ root.some_code;
    }
    varying = block_or(varying, warp_varying);
    if (threadIdx.x > 0)
        return;

    pp_sort_agenda &agenda = *arguments.agenda;
    agenda = {};
    if (splits) {
        choose_first_digits(root, varying, arguments);
        share.segment(0) = root;
        agenda.segments[0] = 1;
        agenda.tiles[0] = share.tiles_in(root.count);
    } else if (root.count > 0) {
        arguments.buckets[0] = {0, u32(root.count), PP_SORT_INPUT};
        agenda.buckets = 1;
    }
}

// There is a block for each row of counters that the count may use.
template <class I>
PP_DEVICE void prepare_first_level(const Share &share)
{
    if (owns_digit())
        in_row(share.arguments.counters, share.block) = 0;
    if (share.block == 0)
        make_root<I>(share);
}

template <class I>
PP_DEVICE void prepare_level(const Share &share)
{
    const Arguments &arguments = share.arguments;
    for (u32 index = share.block; index < share.segments(); index += share.blocks) {
        Segment &segment = share.segment(index);
        if (!segment.counted && owns_digit())
            in_row(arguments.counters, segment.counter_row) = 0;
        if (!segment.counted && threadIdx.x == 0)
            segment.some_code = I::load_code(arguments, segment.array, segment.begin);

        u32 *owners = arguments.tile_owners + segment.first_tile;
        const u32 tiles = share.tiles_in(segment.count);
        for (u32 tile = threadIdx.x; tile < tiles; tile += blockDim.x)
            owners[tile] = index;
    }
}

} // namespace pp::sort
