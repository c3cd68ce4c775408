// A stable pass over pairs. It reads each key twice and each value once, and writes both once.
// Keys move as they are: their digit comes from a code that ignores the sign of zeros and NaNs.
#include "kernels/common/dispatch.cuh"
#include "kernels/common/order.cuh"
#include "kernels/sort/stable.h"

namespace pp::stable
{

using Arguments = pp_stable_arguments;
constexpr u32 DIGITS = PP_SORT_DIGITS;

template <class Key>
constexpr int ITEMS = PP_SORT_STABLE_KEYS(sizeof(Key));

// Four digits to a register.
template <int Count>
struct PackedDigits {
    u32 words[(Count + 3) / 4] = {};

    PP_DEVICE u32 operator[](int i) const
    {
        return words[i / 4] >> i % 4 * 8 & 0xFF;
    }

    template <class Key>
    PP_DEVICE void take(const Code<Key> (&keys)[Count], const Arguments &arguments)
    {
        with_codec<Key>(arguments.order, [&](auto codec) {
            unrolled<Count>([&](int i) {
                words[i / 4] |= u32(u8(codec.encode_value(keys[i]) >> arguments.shift)) << i % 4 * 8;
            });
        });
    }
};

// Calls body(index of the first pair, layout) for each tile of this block's chunk.
template <class Key, class Body>
PP_DEVICE void each_tile(const Arguments &arguments, Body body)
{
    const u64 count = resolve(arguments.count);
    const u64 tiles = (count + arguments.tile_keys - 1) / arguments.tile_keys;
    const u64 end = min(count, tiles * (blockIdx.x + 1) / gridDim.x * arguments.tile_keys);
    for (u64 at = tiles * blockIdx.x / gridDim.x * arguments.tile_keys; at < end;
         at += arguments.tile_keys)
        body(at, WarpStriped<ITEMS<Key>>(min(end - at, u64(arguments.tile_keys))));
}

template <class Key>
struct TileKeys {
    Code<Key> keys[ITEMS<Key>] = {};
    PackedDigits<ITEMS<Key>> digits;

    template <class Source>
    PP_DEVICE TileKeys(const Source *source, const WarpStriped<ITEMS<Key>> &layout,
                       const Arguments &arguments)
    {
        layout.each([&](int i, size_t position) { keys[i] = source[position]; });
        digits.template take<Key>(keys, arguments);
    }
};

template <class Key>
__global__ void __launch_bounds__(PP_SORT_THREADS) count_chunks(const Arguments arguments)
{
    __shared__ u32 tallies[DIGITS];
    if (threadIdx.x < DIGITS)
        tallies[threadIdx.x] = 0;
    __syncthreads();
    each_tile<Key>(arguments, [&](u64 at, auto layout) {
        const TileKeys<Key> tile(static_cast<const Key *>(arguments.keys_in) + at, layout,
                                 arguments);
        layout.each([&](int i, size_t) { atomicAdd(&tallies[tile.digits[i]], 1); });
    });
    __syncthreads();
    if (threadIdx.x < DIGITS)
        arguments.chunk_counts[threadIdx.x * gridDim.x + blockIdx.x] = tallies[threadIdx.x];
}

// A block takes a digit, and each thread a run of chunks.
__global__ void __launch_bounds__(PP_SORT_THREADS) place_chunks(const Arguments arguments)
{
    __shared__ u64 warp_totals[WARP];
    u64 *counts = arguments.chunk_counts + blockIdx.x * arguments.chunks;
    const u32 begin = arguments.chunks * threadIdx.x / blockDim.x;
    const u32 end = arguments.chunks * (threadIdx.x + 1) / blockDim.x;

    u64 own = 0;
    for (u32 chunk = begin; chunk < end; chunk++)
        own += counts[chunk];
    u64 earlier = block_exclusive_sum(own, warp_totals);
    for (u32 chunk = begin; chunk < end; chunk++) {
        const u64 count = counts[chunk];
        counts[chunk] = earlier;
        earlier += count;
    }
    if (threadIdx.x == blockDim.x - 1)
        arguments.digit_counts[blockIdx.x] = earlier;
}

// The lanes, among `candidates`, that hold the same digit.
PP_DEVICE u32 lanes_alike(u32 digit, u32 candidates)
{
    unrolled<PP_SORT_DIGIT_BITS>([&](int bit) {
        const bool set = digit & 1u << bit;
        const u32 votes = __ballot_sync(ALL_LANES, set);
        candidates &= set ? votes : ~votes;
    });
    return candidates;
}

template <class Key>
struct Mover {
    using Layout = WarpStriped<ITEMS<Key>>;
    using Digits = PackedDigits<ITEMS<Key>>;

    struct Shared {
        u64 places[DIGITS]; // of each digit in the output, less its start in the tile
        u32 warp_totals[WARP];
    };

    const Arguments &arguments;
    Shared &shared;
    u64 next_place; // for the digit of this thread's number

    PP_DEVICE u16 *tallies_of(u32 warp_index) const
    {
        return dynamic_shared<u16>() + warp_index * DIGITS;
    }

    template <class T>
    PP_DEVICE T *staged() const
    {
        return reinterpret_cast<T *>(tallies_of(blockDim.x / WARP));
    }

    PP_DEVICE void rank_in_warp(u32 (&ranks)[ITEMS<Key>], const Digits &digits,
                                const Layout &layout) const
    {
        u16 *tallies = tallies_of(warp());
        reinterpret_cast<uint4 *>(tallies)[lane()] = uint4();
        unrolled<ITEMS<Key>>([&](int i) {
            const u32 alike = lanes_alike(digits[i], __ballot_sync(ALL_LANES, layout.has(i)));
            __syncwarp();
            ranks[i] = tallies[digits[i]] + __popc(alike & lanes_below());
            __syncwarp();
            if (alike >> lane() == 1)
                tallies[digits[i]] = ranks[i] + 1;
        });
    }

    // Turns the warps' tallies into their starts in the tile. Contains a barrier.
    PP_DEVICE void lay_out_tile()
    {
        const u32 digit = threadIdx.x, warps = digit < DIGITS ? blockDim.x / WARP : 0;
        u32 count = 0;
        for (u32 w = 0; w < warps; w++)
            count += tallies_of(w)[digit];
        u32 start = block_exclusive_sum(count, shared.warp_totals);
        if (digit < DIGITS)
            shared.places[digit] = next_place - start;
        next_place += count;
        for (u32 w = 0; w < warps; w++) {
            const u32 tally = tallies_of(w)[digit];
            tallies_of(w)[digit] = start;
            start += tally;
        }
    }

    PP_DEVICE void move_value_word(u32 word, u64 at, const Layout &layout,
                                   const u32 (&ranks)[ITEMS<Key>], const Digits &digits) const
    {
        const u32 stride = arguments.value_words;
        const u32 *in = static_cast<const u32 *>(arguments.values_in) + at * stride + word;
        u32 *out = static_cast<u32 *>(arguments.values_out) + word;
        u32 values[ITEMS<Key>];
        layout.each([&](int i, size_t position) { values[i] = in[position * stride]; });
        __syncthreads();
        layout.each([&](int i, size_t) { staged<u32>()[ranks[i]] = values[i]; });
        __syncthreads();
        layout.each([&](int i, size_t position) {
            out[(shared.places[digits[i]] + position) * stride] = staged<u32>()[position];
        });
    }

    PP_DEVICE void move_tile(u64 at, const Layout &layout)
    {
        const TileKeys<Key> tile(static_cast<const Key *>(arguments.keys_in) + at, layout,
                                 arguments);
        u32 ranks[ITEMS<Key>];
        rank_in_warp(ranks, tile.digits, layout);
        __syncthreads();
        lay_out_tile();
        __syncthreads();

        layout.each([&](int i, size_t) {
            ranks[i] += tallies_of(warp())[tile.digits[i]];
            staged<Key>()[ranks[i]] = tile.keys[i];
        });
        __syncthreads();
        const TileKeys<Key> grouped(staged<Key>(), layout, arguments);
        layout.each([&](int i, size_t position) {
            static_cast<Key *>(arguments.keys_out)[shared.places[grouped.digits[i]] + position] =
                grouped.keys[i];
        });

        for (u32 word = 0; word < arguments.value_words; word++)
            move_value_word(word, at, layout, ranks, grouped.digits);
    }
};

template <class Key>
__global__ void __launch_bounds__(PP_SORT_THREADS, 2) move_chunks(const Arguments arguments)
{
    __shared__ typename Mover<Key>::Shared shared;
    __shared__ u64 warp_totals[WARP];
    const u32 digit = threadIdx.x;
    u64 place = block_exclusive_sum(digit < DIGITS ? arguments.digit_counts[digit] : 0, warp_totals);
    if (digit < DIGITS)
        place += arguments.chunk_counts[digit * gridDim.x + blockIdx.x];

    Mover<Key> mover{arguments, shared, place};
    each_tile<Key>(arguments, [&](u64 at, auto layout) { mover.move_tile(at, layout); });
}

template <class Key>
__global__ void copy_pairs(const Arguments arguments)
{
    const u64 count = resolve(arguments.count);
    for (u64 i = grid_thread(); i < count; i += grid_threads())
        static_cast<Key *>(arguments.keys_out)[i] = static_cast<const Key *>(arguments.keys_in)[i];
    for (u64 i = grid_thread(); i < count * arguments.value_words; i += grid_threads())
        static_cast<u32 *>(arguments.values_out)[i] =
            static_cast<const u32 *>(arguments.values_in)[i];
}

} // namespace pp::stable

pp_stable_kernels pp_stable_kernels_for(unsigned key_bytes)
{
    using namespace pp;
    using namespace pp::stable;
    return with_width(key_bytes, [](auto key) {
        using Key = decltype(key);
        return pp_stable_kernels{address_of(count_chunks<Key>), address_of(place_chunks),
                                 address_of(move_chunks<Key>), address_of(copy_pairs<Key>)};
    });
}
