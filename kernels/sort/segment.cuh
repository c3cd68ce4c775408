// What the phases of the sort share: digits, tiles, and access to a segment's keys.
#pragma once

#include "kernels/common/order.cuh"
#include "kernels/common/prefetch.cuh"
#include "kernels/common/registers.cuh"
#include "kernels/sort/sort.h"

namespace pp::sort
{

using Arguments = pp_sort_arguments;
using Segment = pp_sort_segment;

constexpr u32 DIGITS = PP_SORT_DIGITS;

PP_DEVICE u32 bit_length(u64 bits)
{
    return 64 - __clzll(bits);
}

PP_DEVICE u64 low_bits(u32 count)
{
    return count < 64 ? (u64(1) << count) - 1 : ~u64(0);
}

// Whether this thread stands for the digit of its number.
PP_DEVICE bool owns_digit()
{
    return threadIdx.x < DIGITS;
}

struct Digit {
    u32 shift, mask;

    PP_DEVICE Digit(u32 lowest_bit, u32 bits) : shift(lowest_bit), mask((1u << bits) - 1) {}

    // The `bits` bits that end with the highest one in `varying`.
    PP_DEVICE static Digit top(u64 varying, u32 bits)
    {
        return Digit(max(bit_length(varying), bits) - bits, bits);
    }

    template <class C>
    PP_DEVICE u32 operator()(C code) const
    {
        return u32(code >> shift) & mask;
    }
};

// One block's share of one phase of a level.
struct Share {
    const Arguments &arguments;
    u32 level;
    u32 block, blocks;

    PP_DEVICE u32 segments() const
    {
        return arguments.agenda->segments[level];
    }

    PP_DEVICE Segment &segment(u32 index) const
    {
        return arguments.segments[level % 2][index];
    }

    PP_DEVICE u32 tiles() const
    {
        return arguments.agenda->tiles[level];
    }

    PP_DEVICE u32 tiles_in(u64 count) const
    {
        return (count + arguments.tile_keys - 1) / arguments.tile_keys;
    }

    PP_DEVICE Segment &owner_of(u32 tile) const
    {
        return segment(level ? arguments.tile_owners[tile] : 0);
    }

    // Each block counts one run of this many tiles.
    PP_DEVICE u32 run_tiles() const
    {
        return (tiles() + arguments.count_blocks - 1) / arguments.count_blocks;
    }
};

// The entry of this thread's digit.
template <class T>
PP_DEVICE T &in_row(T *rows, u32 row)
{
    return rows[size_t(row) * DIGITS + threadIdx.x];
}

// A segment's first tile has no offsets. The others begin a whole tile apart, so that names a row.
PP_DEVICE u32 &tile_offset(const Arguments &arguments, u64 tile_begin)
{
    return in_row(arguments.tile_offsets, tile_begin / arguments.tile_keys);
}

struct Tile {
    u64 begin;
    u32 count;

    PP_DEVICE Tile(const Arguments &arguments, const Segment &segment, u32 tile)
    {
        const u64 offset = u64(tile - segment.first_tile) * arguments.tile_keys;
        begin = segment.begin + offset;
        count = min(segment.count - offset, u64(arguments.tile_keys));
    }
};

struct Bucket {
    u64 begin;
    u32 count;
    u32 array;
    u64 least_code;

    PP_DEVICE static Bucket whole_input(u32 count)
    {
        return {0, count, PP_SORT_INPUT, 0};
    }

    PP_DEVICE static Bucket listed(const Arguments &arguments, u32 index)
    {
        const pp_sort_bucket packed = arguments.buckets[index];
        return {u64(packed.begin_high) << 32 | packed.begin_low, packed.count, packed.array,
                packed.least_code};
    }

    PP_DEVICE void list(const Arguments &arguments) const
    {
        arguments.buckets[atomicAdd(&arguments.agenda->buckets, 1)] = {
            least_code, u32(begin), u8(begin >> 32), u8(array), u16(count)};
    }
};

// What is being sorted. Keys alone become codes as they leave the input, and keys again as they
// reach their final place. Keys with values stay as they are, since their codes merge the zeros and
// the NaNs.
template <class KeyBits, bool WithValues>
struct Items {
    using Key = KeyBits;
    using C = Code<Key>;
    static constexpr bool PAIRS = WithValues;
    static constexpr bool MAY_SAMPLE = sizeof(Key) > 2; // two levels of bits finish the others
    static constexpr int TILE_KEYS = PP_SORT_TILE_KEYS(sizeof(Key), PAIRS);

    PP_DEVICE static Key *keys(const Arguments &arguments, u32 array)
    {
        return static_cast<Key *>(arguments.keys[array]);
    }

    PP_DEVICE static u32 *values(const Arguments &arguments, u32 array, u64 index)
    {
        return static_cast<u32 *>(arguments.values[array]) + index * arguments.value_words;
    }

    template <int Count>
    PP_DEVICE static void to_codes(C (&stored)[Count], const Arguments &arguments, u32 array)
    {
        if (PAIRS || array == PP_SORT_INPUT)
            with_codec<Key>(arguments.order, [&](auto codec) {
                unrolled<Count>([&](int i) {
                    stored[i] = PAIRS ? codec.encode_value(stored[i]) : codec.encode(stored[i]);
                });
            });
    }

    // Keys alone are not read again, so they need not stay in the cache.
    template <int Count>
    PP_DEVICE static void load_codes(C (&codes)[Count], const WarpStriped<Count> &layout,
                                     const Arguments &arguments, u32 array, u64 begin)
    {
        const Key *from = keys(arguments, array) + begin;
        unrolled<Count>([&](int i) { codes[i] = 0; });
        layout.each([&](int i, size_t at) { codes[i] = PAIRS ? from[at] : __ldcs(from + at); });
        to_codes(codes, arguments, array);
    }

    PP_DEVICE static C load_code(const Arguments &arguments, u32 array, u64 index)
    {
        C code[] = {keys(arguments, array)[index]};
        to_codes(code, arguments, array);
        return code[0];
    }
};

} // namespace pp::sort
