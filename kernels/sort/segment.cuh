// What the kernels of the top-down sort share: digits, and access to a segment's keys.
#pragma once

#include "kernels/common/order.cuh"
#include "kernels/sort/top_down.h"

namespace pp::sort
{

using Arguments = pp_top_down_arguments;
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

PP_DEVICE u64 *counters_of(const Arguments &arguments, u32 row)
{
    return arguments.counters + size_t(row) * DIGITS;
}

PP_DEVICE u32 tiles_in(const Arguments &arguments, u64 count)
{
    return (count + arguments.tile_keys - 1) / arguments.tile_keys;
}

PP_DEVICE Segment &owner_of(const Arguments &arguments, u32 tile)
{
    return arguments.segments[arguments.level ? arguments.tile_owners[tile] : 0];
}

// Where a scatter takes keys. In place, the input is the output; only the first segment is ever in
// the input, and it goes to the scratch array.
PP_DEVICE u32 other_array(u32 array)
{
    return array == PP_SORT_SCRATCH ? PP_SORT_OUTPUT : PP_SORT_SCRATCH;
}

template <class Key>
PP_DEVICE Key *keys_in(const Arguments &arguments, u32 array)
{
    return static_cast<Key *>(array == PP_SORT_INPUT     ? const_cast<void *>(arguments.in)
                              : array == PP_SORT_SCRATCH ? arguments.scratch
                                                         : arguments.out);
}

template <class Key, int Items>
PP_DEVICE void load_codes(Code<Key> (&codes)[Items], const WarpStriped<Items> &layout,
                          const Arguments &arguments, u32 array, u64 begin)
{
    const Key *keys = keys_in<Key>(arguments, array) + begin;
    unrolled<Items>([&](int i) { codes[i] = 0; });
    layout.each([&](int i, size_t position) { codes[i] = __ldcs(keys + position); });
    if (array == PP_SORT_INPUT)
        with_codec<Key>(arguments.order, [&](auto codec) {
            unrolled<Items>([&](int i) { codes[i] = codec.encode(codes[i]); });
        });
}

template <class Key>
PP_DEVICE Code<Key> load_code(const Arguments &arguments, u32 array, u64 index)
{
    const Code<Key> stored = keys_in<Key>(arguments, array)[index];
    return array == PP_SORT_INPUT ? encode<Key>(arguments.order, stored) : stored;
}

} // namespace pp::sort
