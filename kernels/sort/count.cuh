// The histogram phase: counts each segment's digits and finds the bits in which its keys differ.
// Reads each key once. A block takes consecutive tiles, so it seldom has to flush its histogram.
#pragma once

#include "kernels/sort/bucket_numbers.cuh"
#include "kernels/sort/classify.cuh"

namespace pp::sort
{

// Returns the bits in which this thread saw a key differ from the segment's `some_code`.
template <class I>
PP_DEVICE u64 count_keys(u32 *histogram, const Arguments &arguments, const Segment &segment,
                         u32 tile, u64 keys)
{
    constexpr int COUNT = PP_SORT_COUNT_KEYS(sizeof(typename I::Key));
    const Classifier<I> classify(
        segment, Digit(segment.shift - segment.next_bits, segment.bits + segment.next_bits));
    classify.load(arguments, segment);
    const typename I::C some_code = segment.some_code;
    const bool is_lsd = I::HAS_LSD && segment.method == PP_SORT_BY_LSD;
    const u32 later_digits = is_lsd ? segment.bins / DIGITS - 1 : 0;
    const u32 array = segment.array, step = blockDim.x * COUNT;
    const u64 begin = Tile(arguments, segment, tile).begin, end = begin + keys;

    typename I::C varying = 0;
    for (u64 at = begin; at < end; at += step) {
        const WarpStriped<COUNT> layout(min(end - at, u64(step)));
        typename I::C codes[COUNT];
        I::load_stored(codes, layout, arguments, array, at);
        if (checks_numbers<I>(arguments) && array == PP_SORT_INPUT)
            check_loaded_numbers(codes, layout, arguments, at);
        I::to_codes(codes, arguments, array);
        if (!I::PAIRS && is_lsd)
            unrolled<COUNT>([&](int i) { codes[i] &= arguments.mask; });
        const auto add = [&](auto digit_of) {
            layout.each([&](int i, size_t) {
                varying |= codes[i] ^ some_code;
                atomicAdd(&histogram[digit_of(i)], 1);
            });
        };
        if (classify.searches)
            add(classify(codes));
        else if (classify.is_modelled)
            add([&](int i) { return classify.bits(classify.model().rank_of(codes[i])); });
        else
            add([&](int i) { return classify.bits(codes[i]); });
        for (u32 later = 1; later <= later_digits; later++) {
            const Digit digit(classify.bits.shift + later * PP_SORT_DIGIT_BITS, PP_SORT_DIGIT_BITS);
            add([&](int i) { return later * DIGITS + digit(codes[i]); });
        }
    }
    return varying & arguments.mask;
}

// The second digit's counts go to the rows after the segment's own, one for each first digit.
PP_DEVICE void flush_two_digits(const u32 *histogram, u64 *own_row, const Segment &segment)
{
    const u32 firsts = segment.bins >> segment.next_bits, seconds = 1u << segment.next_bits;
    for (u32 first = warp(); first < firsts; first += blockDim.x / WARP) {
        u32 sum = 0;
        for (u32 second = lane(); second < seconds; second += WARP) {
            const u32 count = histogram[first * seconds + second];
            if (count)
                atomicAdd(&own_row[(1 + first) * DIGITS + second], count);
            sum += count;
        }
        sum = warp_inclusive_sum(sum);
        if (lane() == WARP - 1 && sum)
            atomicAdd(&own_row[first], sum);
    }
}

PP_DEVICE void flush_histogram(const u32 *histogram, const Arguments &arguments,
                               const Segment &segment)
{
    u64 *own_row = arguments.counters + size_t(segment.counter_row) * DIGITS;
    if (segment.next_bits)
        return flush_two_digits(histogram, own_row, segment);
    for (u32 i = threadIdx.x; i < segment.bins; i += blockDim.x)
        if (histogram[i])
            atomicAdd(&own_row[i], histogram[i]);
}

template <class I>
PP_DEVICE void count_digits(const BlockWork &work)
{
    u32 *histogram = dynamic_shared<u32>();
    const u32 block_tiles = (work.tiles() + work.blocks - 1) / work.blocks;
    const u32 end = min(work.tiles(), block_tiles * (work.block + 1));

    for (u32 tile = block_tiles * work.block, next; tile < end; tile = next) {
        Segment &segment = work.owner_of(tile);
        const u64 tile_keys = work.arguments.tile_keys;
        const u64 keys =
            min(segment.count - (tile - segment.first_tile) * tile_keys, (end - tile) * tile_keys);
        next = tile + work.tiles_in(keys);
        if (segment.counted)
            continue;

        for (u32 i = threadIdx.x; i < segment.bins; i += blockDim.x)
            histogram[i] = 0;
        __syncthreads();
        const u64 varying =
            block_or(count_keys<I>(histogram, work.arguments, segment, tile, keys), warp_varying());
        if (threadIdx.x == 0 && varying)
            atomicOr(&segment.varying, varying);
        flush_histogram(histogram, work.arguments, segment);
        __syncthreads();
    }
}

} // namespace pp::sort
