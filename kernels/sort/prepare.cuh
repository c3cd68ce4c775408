// A level's first phase: clears the histograms and maps each tile to its segment. On level 0 it
// also makes the root segment, and chooses MSD, sample sort or LSD. Reads only samples of the keys.
#pragma once

#include "kernels/sort/sample.cuh"

namespace pp::sort
{

PP_DEVICE bool fits_two_digits(u64 varying)
{
    return pp_bit_length(varying) < u32(__ffsll(varying)) + 2 * PP_SORT_DIGIT_BITS;
}

// A histogram of two digits at once saves the second level a pass over the keys. It does not pay if
// two full digits cover all varying bits: the second level then ends the sort, perhaps by a fill.
PP_DEVICE void choose_first_digits(Segment &root, u64 varying, const Arguments &arguments)
{
    const u32 aimed_keys =
        arguments.bucket_keys - arguments.bucket_keys / PP_SORT_BUCKET_SLACK_DIVISOR;
    const u32 wanted =
        min(pp_bit_length((root.count - 1) / aimed_keys), arguments.first_count_bits);
    const bool both = wanted > PP_SORT_DIGIT_BITS && !fits_two_digits(varying);
    root.next_bits = both ? (wanted + 1) / 2 : 0;
    root.bits = both ? wanted - root.next_bits : PP_SORT_DIGIT_BITS;
    root.shift = Digit::top(varying, root.bits).shift;
}

PP_DEVICE void start_lsd(Segment &root, const Arguments &arguments)
{
    root.lsd = true;
    root.shift = __ffsll(arguments.mask) - 1;
    root.bits = PP_SORT_DIGIT_BITS;
}

// The sample only guesses which bits vary. The histogram finds them all; a bad guess costs a level.
template <class I>
PP_DEVICE void choose_how_to_split(Segment &root, const Arguments &arguments)
{
    __shared__ u64 warp_varying[WARP];
    root.some_code = I::load_code(arguments, PP_SORT_INPUT, root.count - 1);
    if (I::MAY_USE_LSD && arguments.lsd)
        return start_lsd(root, arguments);
    const u64 varying =
        block_or(sample_code<I>(arguments, root, threadIdx.x) ^ root.some_code, warp_varying);

    if (I::MAY_SAMPLE && arguments.splitters && !fits_two_digits(varying)) {
        const Sample<I> sample(arguments, root);
        if (sample.is_skewed(Digit::top(varying, PP_SORT_DIGIT_BITS), arguments.skewed_percent)) {
            root.mostly_frequent =
                sample.write_splitters(arguments, root) >= PP_SORT_FREQUENT_SPLITTERS;
            if (I::MAY_USE_LSD && !root.mostly_frequent)
                return start_lsd(root, arguments);
            root.sampled = true;
            root.bits = PP_SORT_DIGIT_BITS;
            return;
        }
    }
    choose_first_digits(root, varying, arguments);
}

template <class I>
PP_DEVICE void make_root(const BlockWork &work)
{
    const Arguments &arguments = work.arguments;
    Segment root = {};
    root.count = resolve(arguments.count);
    const bool splits = root.count > arguments.bucket_keys;
    if (splits)
        choose_how_to_split<I>(root, arguments);
    if (threadIdx.x > 0)
        return;

    pp_sort_queues &queues = *arguments.queues;
    queues = {};
    if (splits) {
        work.segment(0) = root;
        queues.segments[0] = 1;
        queues.tiles[0] = work.tiles_in(root.count);
    } else if (root.count > 0) {
        Bucket::whole_row(arguments, 0).enqueue(arguments);
    }
}

// The grid has a block for each row of counters that the histogram phase may use.
template <class I>
PP_DEVICE void prepare_first_level(const BlockWork &work)
{
    if (owns_digit())
        in_row(work.arguments.counters, work.block) = 0;
    if (work.block == 0)
        make_root<I>(work);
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
        if (I::MAY_SAMPLE && segment.sampled)
            Sample<I>(arguments, segment).write_splitters(arguments, segment);

        u32 *owners = arguments.tile_owners + segment.first_tile;
        const u32 tiles = work.tiles_in(segment.count);
        for (u32 tile = threadIdx.x; tile < tiles; tile += blockDim.x)
            owners[tile] = index;
    }
}

} // namespace pp::sort
