// Counts each segment's digits and finds the bits in which its keys differ. Reads each key once.
// Each block takes consecutive tiles, so it seldom has to hand in its counts.
#pragma once

#include "kernels/sort/bucket_numbers.cuh"
#include "kernels/sort/classify.cuh"

namespace pp::sort
{

// Returns the bits in which this thread saw a key differ from the segment's `some_code`.
template <class I>
PP_DEVICE u64 tally(u32 *tallies, const Arguments &arguments, const Segment &segment, u32 tile,
                    u64 keys)
{
    constexpr int COUNT = PP_SORT_COUNT_KEYS(sizeof(typename I::Key));
    const Classifier<I> classify(
        arguments, segment,
        Digit(segment.shift - segment.next_bits, segment.bits + segment.next_bits));
    const typename I::C some_code = segment.some_code;
    const u32 later_digits =
        I::MAY_GO_FROM_BOTTOM && segment.from_bottom
            ? (bit_length(arguments.mask) - 1 - segment.shift) / PP_SORT_DIGIT_BITS
            : 0;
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
        const auto add = [&](auto digit_of) {
            layout.each([&](int i, size_t) {
                varying |= codes[i] ^ some_code;
                atomicAdd(&tallies[digit_of(i)], 1);
            });
        };
        if (classify.searches)
            add(classify(codes));
        else
            add([&](int i) { return classify.bits(codes[i]); });
        for (u32 later = 1; later <= later_digits; later++) {
            const Digit digit(classify.bits.shift + later * PP_SORT_DIGIT_BITS, PP_SORT_DIGIT_BITS);
            add([&](int i) { return later * DIGITS + digit(codes[i]); });
        }
    }
    return varying;
}

// The second digit's counts go to the rows after the segment's own, one for each first digit.
PP_DEVICE void hand_in_two_digits(const u32 *tallies, u64 *own_row, const Segment &segment)
{
    const u32 firsts = 1u << segment.bits, seconds = 1u << segment.next_bits;
    for (u32 first = warp(); first < firsts; first += blockDim.x / WARP) {
        u32 sum = 0;
        for (u32 second = lane(); second < seconds; second += WARP) {
            const u32 count = tallies[first * seconds + second];
            if (count)
                atomicAdd(&own_row[(1 + first) * DIGITS + second], count);
            sum += count;
        }
        sum = warp_inclusive_sum(sum);
        if (lane() == WARP - 1 && sum)
            atomicAdd(&own_row[first], sum);
    }
}

// From the bottom, each digit has a row of its own.
PP_DEVICE u32 tallies_of(const Segment &segment)
{
    return segment.from_bottom ? sizeof(u32) * DIGITS : 1u << (segment.bits + segment.next_bits);
}

PP_DEVICE void hand_in(const u32 *tallies, const Arguments &arguments, const Segment &segment)
{
    u64 *own_row = arguments.counters + size_t(segment.counter_row) * DIGITS;
    if (segment.next_bits)
        return hand_in_two_digits(tallies, own_row, segment);
    for (u32 i = threadIdx.x; i < tallies_of(segment); i += blockDim.x)
        if (tallies[i])
            atomicAdd(&own_row[i], tallies[i]);
}

template <class I>
PP_DEVICE void count_digits(const Share &share)
{
    u32 *tallies = dynamic_shared<u32>();
    const u32 block_tiles = (share.tiles() + share.blocks - 1) / share.blocks;
    const u32 end = min(share.tiles(), block_tiles * (share.block + 1));

    for (u32 tile = block_tiles * share.block, next; tile < end; tile = next) {
        Segment &segment = share.owner_of(tile);
        const u64 tile_keys = share.arguments.tile_keys;
        const u64 keys =
            min(segment.count - (tile - segment.first_tile) * tile_keys, (end - tile) * tile_keys);
        next = tile + share.tiles_in(keys);
        if (segment.counted)
            continue;

        for (u32 i = threadIdx.x; i < tallies_of(segment); i += blockDim.x)
            tallies[i] = 0;
        __syncthreads();
        const u64 varying = warp_or(tally<I>(tallies, share.arguments, segment, tile, keys));
        if (lane() == 0 && varying)
            atomicOr(&segment.varying, varying);
        __syncthreads();
        hand_in(tallies, share.arguments, segment);
        __syncthreads();
    }
}

} // namespace pp::sort
