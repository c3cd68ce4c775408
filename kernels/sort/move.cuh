// Moves each segment's keys to their digits' places, a tile at a time. A scatter reads and writes
// each key once, and a fill only writes it.
//
// Equal keys are alike, so their order is free: a key's rank in the tile is one shared atomic, and
// a tile claims its places with one global atomic per digit, waiting for no other tile.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

template <class Key>
struct Mover {
    static constexpr int ITEMS = PP_SORT_MOVE_KEYS(sizeof(Key));

    struct Shared {
        u32 tallies[DIGITS]; // counts, then starts, within the tile
        u32 warp_totals[WARP];
        u64 places[DIGITS];
    };

    const Arguments &arguments;
    const Segment &segment;
    Shared &shared;
    u64 begin;
    WarpStriped<ITEMS> layout;

    PP_DEVICE void scatter() const
    {
        Key *staged = dynamic_shared<Key>();
        const Digit digit(segment.shift, segment.bits);
        Code<Key> codes[ITEMS];
        u32 ranks[ITEMS];

        load_codes<Key>(codes, layout, arguments, segment.array, begin);
        if (threadIdx.x < DIGITS)
            shared.tallies[threadIdx.x] = 0;
        __syncthreads();

        layout.each([&](int i, size_t) {
            if (TWO_ATOMICS)
                atomicAdd(&shared.tallies[digit(codes[i])], 1);
            else
                ranks[i] = atomicAdd(&shared.tallies[digit(codes[i])], 1);
        });
        __syncthreads();

        // The claim is under way while the tile is staged.
        const u32 count = threadIdx.x < DIGITS ? shared.tallies[threadIdx.x] : 0;
        const u64 claimed =
            count ? atomicAdd(counters_of(arguments, segment.counter_row) + threadIdx.x, count) : 0;
        const u32 start = block_exclusive_sum(count, shared.warp_totals);
        if (threadIdx.x < DIGITS)
            shared.tallies[threadIdx.x] = start;
        __syncthreads();

        layout.each([&](int i, size_t) {
            asm volatile("" : "+r"(*reinterpret_cast<u32 *>(&codes[i])));
            if (TWO_ATOMICS)
                staged[atomicAdd(&shared.tallies[digit(codes[i])], 1)] = codes[i];
            else
                staged[shared.tallies[digit(codes[i])] + ranks[i]] = codes[i];
        });
        if (threadIdx.x < DIGITS)
            shared.places[threadIdx.x] = claimed - start;
        __syncthreads();

        Key *target = keys_in<Key>(arguments, other_array(segment.array));
        layout.each([&](int, size_t position) {
            const Key code = staged[position];
            target[shared.places[digit(code)] + position] = code;
        });
    }

    PP_DEVICE void fill() const
    {
        __syncthreads();
        if (threadIdx.x < DIGITS)
            shared.places[threadIdx.x] = counters_of(arguments, segment.counter_row)[threadIdx.x];
        __syncthreads();

        const Code<Key> constant_bits =
            segment.some_code & ~(low_bits(segment.bits) << segment.shift);
        const u32 shift = segment.shift;
        Key *out = static_cast<Key *>(arguments.out);
        u64 run_end = 0;
        Key key = 0;
#pragma unroll 1
        for (int i = 0; i < ITEMS && layout.has(i); i++) {
            const u64 index = begin + layout.first + i * WARP;
            if (index >= run_end) {
                const u32 digit = digit_at(index);
                run_end = digit + 1 < DIGITS ? shared.places[digit + 1] : ~u64(0);
                with_codec<Key>(arguments.order, [&](auto codec) {
                    key = codec.decode(constant_bits | Code<Key>(digit) << shift);
                });
            }
            out[index] = key;
        }
    }

    // The last digit whose keys start at or before `index`.
    PP_DEVICE u32 digit_at(u64 index) const
    {
        u32 digit = 0;
        for (u32 step = DIGITS / 2; step > 0; step /= 2)
            if (shared.places[digit + step] <= index)
                digit += step;
        return digit;
    }
};

template <class Key>
__global__ void __launch_bounds__(PP_SORT_THREADS, PP_SORT_MOVE_BLOCKS)
    move_keys(const Arguments arguments)
{
    __shared__ typename Mover<Key>::Shared shared;
    const u32 tiles = arguments.agenda->tiles[arguments.level];
    for (u32 tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
        const Segment &segment = owner_of(arguments, tile);
        const u64 offset = u64(tile - segment.first_tile) * arguments.tile_keys;
        const u32 count = min(segment.count - offset, u64(arguments.tile_keys));
        const Mover<Key> mover{arguments, segment, shared, segment.begin + offset,
                               WarpStriped<Mover<Key>::ITEMS>(count)};
        if (segment.move == PP_SORT_SCATTER)
            mover.scatter();
        else if (segment.move == PP_SORT_FILL)
            mover.fill();
    }
}

} // namespace pp::sort
