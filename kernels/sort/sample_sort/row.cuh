// The row that a block works on: its keys and their codes, and its sample.
#pragma once

#include "kernels/block/order.cuh"
#include "kernels/block/units.cuh"
#include "kernels/sort/sample_sort/sample_sort.h"
#include "lib/items/hashes.h"

namespace pp::sample_sort
{

using Arguments = pp_sample_sort_arguments;

// A random one of `count` positions, from part `number` of them. Later parts never give earlier
// ones.
PP_DEVICE u32 draw_position(u32 number, u32 part, u32 count, u32 seed)
{
    return __umulhi(number * part + __umulhi(u32(pp_mix(number + seed, 4)), part), count);
}

template <class Key>
struct Row {
    using C = Code<Key>;
    const Arguments &arguments;
    const u32 number = arguments.row_blocks == gridDim.x ? 0 : blockIdx.x / arguments.row_blocks;
    const u32 block = blockIdx.x - number * arguments.row_blocks;
    const u32 count = u32(resolve(arguments.count));

    PP_DEVICE Key *keys(const pp_sort_rows &rows) const
    {
        return static_cast<Key *>(rows.keys) + number * rows.keys_pitch;
    }

    // NULL for positions.
    PP_DEVICE u8 *values(const pp_sort_rows &rows, u32 first = 0) const
    {
        u8 *array = static_cast<u8 *>(rows.values);
        return array ? array + (number * rows.values_pitch + first) * arguments.value_bytes : array;
    }

    PP_DEVICE u32 sample_position(u32 index) const
    {
        return draw_position(index, arguments.sample.part, count, arguments.seed);
    }

    // Of splitter 1, 2 and so on, each of which is the least item of the bucket with its number.
    PP_DEVICE C splitter_key(u32 splitter) const
    {
        return keys(arguments.splitters)[splitter * arguments.splitter_stride];
    }

    // In the sample.
    PP_DEVICE u32 splitter_number(u32 splitter) const
    {
        const pp_sort_rows &sample = arguments.splitters;
        const u32 *numbers = static_cast<const u32 *>(sample.values) + number * sample.values_pitch;
        return numbers[splitter * arguments.splitter_stride];
    }

    // One with the least code, or the greatest.
    PP_DEVICE C extreme_key(bool greatest) const
    {
        C key = greatest ? Key(~C(0)) : 0;
        with_codec<Key>(arguments.order, [&](auto codec) { key = codec.decode(key); });
        return key;
    }

    // Turns keys into codes, which compare as they should. each(body) calls body(key) for them all.
    // Returns whether any cannot be decoded again.
    template <class Each>
    PP_DEVICE bool encode(Each each) const
    {
        const C mask = C(arguments.mask), infinity = C(arguments.order.infinity);
        const bool is_float = u32(arguments.order.infinity >> (sizeof(Key) == 8 ? 32 : 0));
        C changed = Key(~mask);
        if (!is_float) {
            each([&](C &key) {
                key = IntegerCodec<Key>{C(arguments.order.flip)}.encode(key) & mask;
            });
            return changed;
        }
        if (arguments.by_value)
            each([&](C &key) {
                const C magnitude = key & C(pp_sign_bit(sizeof(Key)) - 1);
                const C canonical = magnitude > infinity ? infinity | infinity >> 1
                                    : magnitude          ? key
                                                         : 0;
                changed |= canonical ^ key;
                key = canonical;
            });
        each([&](C &key) {
            key = FloatCodec<Key>{infinity, 0, C(arguments.order.flip)}.encode(key);
        });
        return changed;
    }

    template <int Count>
    PP_DEVICE void encode(C (&keys)[Count]) const
    {
        encode([&](auto body) { unrolled<Count>([&](int i) { body(keys[i]); }); });
    }

    PP_DEVICE C code_of(C key) const
    {
        encode([&](auto body) { body(key); });
        return key;
    }

    PP_DEVICE void check_number(C key, u32 position) const
    {
        if (sizeof(Key) == 4 && arguments.faults.word && key > arguments.greatest_number)
            pp_note_fault(arguments.faults, PP_FAULT_BUCKET, position);
    }

    // Copies one value, or with no `from` writes `position`.
    PP_DEVICE void copy_value(u8 *to, const u8 *from, u32 position) const
    {
        with_unit(arguments.value_unit, [&](auto unit) {
            using Unit = decltype(unit);
            if constexpr (sizeof unit <= sizeof(u64))
#pragma unroll 1
                for (u32 at = 0; at < arguments.value_bytes; at += sizeof unit)
                    *reinterpret_cast<Unit *>(to + at) =
                        from ? *reinterpret_cast<const Unit *>(from + at)
                             : Unit(u64(position) >> 8 * at);
        });
    }
};

} // namespace pp::sample_sort
