// Counts each segment's digits and finds the bits in which its keys differ. Reads each key once.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// Returns the bits in which this thread saw a key differ from the segment's `some_code`.
template <class Key>
PP_DEVICE Code<Key> tally(u32 *tallies, const Arguments &arguments, const Segment &segment,
                          u64 from, u64 to)
{
    constexpr int ITEMS = PP_SORT_COUNT_KEYS(sizeof(Key));
    const Digit digit(segment.shift - segment.next_bits, segment.bits + segment.next_bits);
    const Code<Key> some_code = segment.some_code;
    const u32 array = segment.array;
    const u64 begin = segment.begin;
    const u32 step = blockDim.x * ITEMS;

    Code<Key> varying = 0;
    for (u64 at = from; at < to; at += step) {
        const WarpStriped<ITEMS> layout(min(to - at, u64(step)));
        Code<Key> codes[ITEMS];
        load_codes<Key>(codes, layout, arguments, array, begin + at);
        layout.each([&](int i, size_t) {
            varying |= codes[i] ^ some_code;
            atomicAdd(&tallies[digit(codes[i])], 1);
        });
    }
    return varying;
}

// With two digits, the second's counts go to the rows after the segment's own, one per first digit.
PP_DEVICE void add_to_counters(const u32 *tallies, const Arguments &arguments,
                               const Segment &segment)
{
    u64 *own = counters_of(arguments, segment.counter_row);
    if (!segment.next_bits) {
        if (threadIdx.x < 1u << segment.bits && tallies[threadIdx.x])
            atomicAdd(&own[threadIdx.x], tallies[threadIdx.x]);
        return;
    }
    const u32 firsts = 1u << segment.bits, seconds = 1u << segment.next_bits;
    for (u32 first = warp(); first < firsts; first += blockDim.x / WARP) {
        u32 sum = 0;
        for (u32 second = lane(); second < seconds; second += WARP) {
            const u32 count = tallies[first * seconds + second];
            if (count)
                atomicAdd(&own[(1 + first) * DIGITS + second], count);
            sum += count;
        }
        sum = warp_inclusive_sum(sum);
        if (lane() == WARP - 1 && sum)
            atomicAdd(&own[first], sum);
    }
}

// Each block takes an equal run of tiles, so it seldom has to hand in its counts.
template <class Key>
__global__ void __launch_bounds__(1024) count_digits(const Arguments arguments)
{
    u32 *tallies = dynamic_shared<u32>();
    const u64 tiles = arguments.agenda->tiles[arguments.level];
    const u32 end = tiles * (blockIdx.x + 1) / gridDim.x;

    for (u32 tile = tiles * blockIdx.x / gridDim.x; tile < end;) {
        Segment &segment = owner_of(arguments, tile);
        const u64 from = u64(tile - segment.first_tile) * arguments.tile_keys;
        const u64 to = min(segment.count, u64(end - segment.first_tile) * arguments.tile_keys);
        tile += tiles_in(arguments, to - from);
        if (segment.counted)
            continue;

        for (u32 i = threadIdx.x; i < 1u << (segment.bits + segment.next_bits); i += blockDim.x)
            tallies[i] = 0;
        __syncthreads();
        const Code<Key> varying = warp_or(tally<Key>(tallies, arguments, segment, from, to));
        if (lane() == 0 && varying)
            atomicOr(&segment.varying, varying);
        __syncthreads();
        add_to_counters(tallies, arguments, segment);
        __syncthreads();
    }
}

} // namespace pp::sort
