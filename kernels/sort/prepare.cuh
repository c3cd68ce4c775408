// A level's first phase: clears counters and notes which segment owns each tile. On the first level
// it also makes the first segment, and chooses how to split it. Reads only samples of the keys.
#pragma once

#include "kernels/sort/sample.cuh"

namespace pp::sort
{

PP_DEVICE bool fits_two_digits(u64 varying)
{
    return bit_length(varying) < u32(__ffsll(varying)) + 2 * PP_SORT_DIGIT_BITS;
}

// Counting two digits at once saves the second level a pass over the keys. It does not pay if two
// full digits reach the lowest varying bit, as a move is then the last, or only a fill.
PP_DEVICE void choose_first_digits(Segment &root, u64 varying, const Arguments &arguments)
{
    const u32 aimed_keys = arguments.bucket_keys - arguments.bucket_keys / 16;
    const u32 wanted = min(bit_length((root.count - 1) / aimed_keys), arguments.first_count_bits);
    const bool both = wanted > PP_SORT_DIGIT_BITS && !fits_two_digits(varying);
    root.next_bits = both ? (wanted + 1) / 2 : 0;
    root.bits = both ? wanted - root.next_bits : PP_SORT_DIGIT_BITS;
    root.shift = Digit::top(varying, root.bits).shift;
}

PP_DEVICE void start_from_bottom(Segment &root, const Arguments &arguments)
{
    root.from_bottom = true;
    root.shift = __ffsll(arguments.mask) - 1;
    root.bits = PP_SORT_DIGIT_BITS;
}

// A sample only guesses which bits vary: the count finds them all, and a bad guess costs a level.
template <class I>
PP_DEVICE void choose_how_to_split(Segment &root, const Arguments &arguments)
{
    __shared__ u64 warp_varying[WARP];
    root.some_code = I::load_code(arguments, PP_SORT_INPUT, root.count - 1);
    if (I::MAY_GO_FROM_BOTTOM && arguments.from_bottom)
        return start_from_bottom(root, arguments);
    const u64 varying =
        block_or(sample_code<I>(arguments, root, threadIdx.x) ^ root.some_code, warp_varying);

    if (I::MAY_SAMPLE && arguments.splitters && !fits_two_digits(varying)) {
        const Sample<I> sample(arguments, root);
        if (sample.crowds(Digit::top(varying, PP_SORT_DIGIT_BITS), arguments.skewed_percent)) {
            root.mostly_common =
                sample.write_splitters(arguments, root) >= PP_SORT_COMMON_SPLITTERS;
            if (I::MAY_GO_FROM_BOTTOM && !root.mostly_common)
                return start_from_bottom(root, arguments);
            root.sampled = true;
            root.bits = PP_SORT_DIGIT_BITS;
            return;
        }
    }
    choose_first_digits(root, varying, arguments);
}

template <class I>
PP_DEVICE void make_root(const Share &share)
{
    const Arguments &arguments = share.arguments;
    Segment root = {};
    root.count = resolve(arguments.count);
    const bool splits = root.count > arguments.bucket_keys;
    if (splits)
        choose_how_to_split<I>(root, arguments);
    if (threadIdx.x > 0)
        return;

    pp_sort_agenda &agenda = *arguments.agenda;
    agenda = {};
    if (splits) {
        share.segment(0) = root;
        agenda.segments[0] = 1;
        agenda.tiles[0] = share.tiles_in(root.count);
    } else if (root.count > 0) {
        Bucket::whole_row(arguments, 0).list(arguments);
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
        if (I::MAY_SAMPLE && segment.sampled)
            Sample<I>(arguments, segment).write_splitters(arguments, segment);

        u32 *owners = arguments.tile_owners + segment.first_tile;
        const u32 tiles = share.tiles_in(segment.count);
        for (u32 tile = threadIdx.x; tile < tiles; tile += blockDim.x)
            owners[tile] = index;
    }
}

} // namespace pp::sort
