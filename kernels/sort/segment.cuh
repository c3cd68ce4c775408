// What the phases of the sort share: digits, tiles, and access to a segment's keys.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/block/order.cuh"
#include "kernels/block/prefetch.cuh"
#include "kernels/block/registers.cuh"
#include "kernels/block/striped_tile.cuh"
#include "kernels/sort/sort.h"
#include "lib/items/bits.h"

namespace pp::sort
{

using Arguments = pp_sort_arguments;
using Segment = pp_sort_segment;

constexpr u32 DIGITS = PP_SORT_DIGITS;

PP_DEVICE u64 low_bits(u32 count)
{
    return count < 64 ? (u64(1) << count) - 1 : ~u64(0);
}

PP_DEVICE u32 digits_in(u32 bits)
{
    return (bits + PP_SORT_DIGIT_BITS - 1) / PP_SORT_DIGIT_BITS;
}

// Orders by code and then by tie-break.
template <class C>
PP_DEVICE bool is_less(C a, u32 a_tie, C b, u32 b_tie)
{
    if constexpr (sizeof(C) == 4)
        return (u64(a) << 32 | a_tie) < (u64(b) << 32 | b_tie);
    else
        return (a < b) | ((a == b) & (a_tie < b_tie));
}

// In work on whole histograms, thread d handles digit d.
PP_DEVICE bool owns_digit()
{
    return threadIdx.x < DIGITS;
}

// For a block_or() of the bits that vary.
PP_DEVICE auto &warp_varying()
{
    __shared__ u64 parts[WARP];
    return parts;
}

struct Digit {
    u32 shift, mask;

    PP_DEVICE Digit(u32 lowest_bit, u32 bits) : shift(lowest_bit), mask((1u << bits) - 1) {}

    // The `bits` bits that end with the highest one in `varying`.
    PP_DEVICE static Digit top(u64 varying, u32 bits)
    {
        return Digit(max(pp_bit_length(varying), bits) - bits, bits);
    }

    template <class C>
    PP_DEVICE u32 operator()(C code) const
    {
        return u32(code >> shift) & mask;
    }
};

// An LSD pass takes the place of a level, and has one segment.
struct LsdPass {
    Segment segment;
    u32 tiles;
    bool is_under_way;
};

PP_DEVICE LsdPass &lsd_pass()
{
    __shared__ LsdPass pass;
    return pass;
}

// A block's work item: part `block` of `blocks`, of one phase of one level.
struct BlockWork {
    const Arguments &arguments;
    u32 level;
    u32 block, blocks;
    bool may_be_pass = false;

    PP_DEVICE bool is_lsd_pass() const
    {
        return may_be_pass && lsd_pass().is_under_way;
    }

    PP_DEVICE u32 segments() const
    {
        return arguments.queues->segments[level];
    }

    PP_DEVICE Segment &segment(u32 index) const
    {
        return arguments.segments[level % 2][index];
    }

    PP_DEVICE u32 tiles() const
    {
        return is_lsd_pass() ? lsd_pass().tiles : arguments.queues->tiles[level];
    }

    PP_DEVICE u32 tiles_in(u64 count) const
    {
        return (count + arguments.tile_keys - 1) / arguments.tile_keys;
    }

    PP_DEVICE Segment &owner_of(u32 tile) const
    {
        return is_lsd_pass() ? lsd_pass().segment
                             : segment(level ? arguments.tile_owners[tile] : 0);
    }
};

// This thread's digit's entry in a row of a table with DIGITS columns.
template <class T>
PP_DEVICE T &in_row(T *rows, u32 row)
{
    return rows[size_t(row) * DIGITS + threadIdx.x];
}

PP_DEVICE u64 row_of(const Arguments &arguments, u64 index)
{
    if (!arguments.row_reciprocal)
        return 0;
    const u64 row_or_before = __umul64hi(index, arguments.row_reciprocal);
    return row_or_before + (index - row_or_before * arguments.count.limit >= arguments.count.limit);
}

// The offset in memory of item `index`, which includes the padding of the rows before it.
PP_DEVICE u64 padded(const Arguments &arguments, const pp_sort_items &items, u64 index)
{
    return items.padding ? index + row_of(arguments, index) * items.padding : index;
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

    PP_DEVICE static Bucket whole_row(const Arguments &arguments, u64 row)
    {
        return {row * arguments.count.limit, u32(resolve(arguments.count)), PP_SORT_INPUT};
    }

    PP_DEVICE static Bucket unpacked(pp_sort_bucket packed)
    {
        return {u64(packed.begin_high) << 32 | packed.begin_low, packed.count, packed.array};
    }

    PP_DEVICE pp_sort_bucket packed() const
    {
        return {u32(begin), u8(begin >> 32), u8(array), u16(count)};
    }

    // Into size class 0, which holds the largest buckets.
    PP_DEVICE void enqueue(const Arguments &arguments) const
    {
        arguments.buckets[0][atomicAdd(&arguments.queues->buckets[0], 1)] = packed();
    }
};

// What is being sorted. Keys alone are encoded as they leave the input, and decoded as they reach
// their final place. Pairs keep their keys as they are, since their codes merge the zeros and the
// NaNs, or leave bits out. A sort by a range of bits must be stable, so unless it is an LSD sort of
// 32-bit keys it counts as pairs.
template <class KeyBits, bool WithValues>
struct Items {
    using Key = KeyBits;
    using C = Code<Key>;
    static constexpr bool PAIRS = WithValues;
    static constexpr bool MAY_SURVEY = sizeof(Key) > 2; // narrower keys take two levels at most
    static constexpr bool HAS_LSD = PAIRS ? sizeof(Key) <= 4 : sizeof(Key) == 4;
    static constexpr bool MAY_CHOOSE_LSD = MAY_SURVEY && HAS_LSD;
    static constexpr int TILE_KEYS = PP_SORT_TILE_KEYS(sizeof(Key), PAIRS);

    // The items from there to the row's end are contiguous.
    PP_DEVICE static Key *keys(const Arguments &arguments, u32 array, u64 index)
    {
        const pp_sort_items &items = arguments.keys[array];
        return static_cast<Key *>(items.first) + padded(arguments, items, index);
    }

    template <int Count>
    PP_DEVICE static void to_codes(C (&stored)[Count], const Arguments &arguments, u32 array)
    {
        if (PAIRS || array == PP_SORT_INPUT)
            with_codec<Key>(arguments.order, [&](auto codec) {
                unrolled<Count>([&](int i) {
                    stored[i] = PAIRS ? codec.encode_value(stored[i]) & C(arguments.mask)
                                      : codec.encode(stored[i]);
                });
            });
    }

    // Keys alone are not read again, so they need not stay in the cache.
    template <int Count>
    PP_DEVICE static void load_stored(C (&stored)[Count], const WarpStriped<Count> &layout,
                                      const Arguments &arguments, u32 array, u64 begin)
    {
        const Key *from = keys(arguments, array, begin);
        unrolled<Count>([&](int i) { stored[i] = 0; });
        layout.each([&](int i, size_t at) { stored[i] = PAIRS ? from[at] : __ldcs(from + at); });
    }

    PP_DEVICE static C load_code(const Arguments &arguments, u32 array, u64 index)
    {
        C code[] = {*keys(arguments, array, index)};
        to_codes(code, arguments, array);
        return code[0];
    }
};

} // namespace pp::sort
