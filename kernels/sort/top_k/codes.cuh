// The keys' codes, and the test of keys against a code.
#pragma once

#include "kernels/block/keys.cuh"
#include "kernels/sort/top_k/top_k.h"

namespace pp::top_k
{

template <class Key>
using CodeOf = std::conditional_t<sizeof(Key) == 16, unsigned __int128, Code<Key>>;

template <class Key>
PP_DEVICE CodeOf<Key> bits_of(Key key)
{
    if constexpr (sizeof(Key) == 16)
        return CodeOf<Key>(key.high) << 64 | key.low;
    else
        return key;
}

template <class C>
PP_DEVICE u32 bit_length(C bits)
{
    if constexpr (sizeof(C) == 16)
        return bits >> 64 ? 64 + pp_bit_length(u64(bits >> 64)) : pp_bit_length(u64(bits));
    else
        return pp_bit_length(bits);
}

// The total order of lib/items/codes.h. By value, -0 takes the code of +0, and each NaN that of the
// first.
template <class Key>
struct Coding {
    using C = CodeOf<Key>;
    static constexpr u32 SPARE_BITS = 8 * (sizeof(C) - sizeof(Key));
    static constexpr C GREATEST = ~C(0) >> SPARE_BITS;

    const pp_top_k_call &call;
    const C infinity = C(call.order.infinity); // ascending, also the code of -0
    const C flip = sizeof(C) == 16 ? -C(call.order.flip & 1) : C(call.order.flip);
    const C first_nan = call.by_value ? 2 * infinity + 2 : GREATEST;

    PP_DEVICE bool is_float() const
    {
        return sizeof(Key) > 1 && sizeof(Key) < 16 && infinity;
    }

    // Calls body(encoder), where encoder(bits) is a key's code. Put a whole loop inside.
    template <class Body>
    PP_DEVICE void with_encoder(Body body) const
    {
        if constexpr (sizeof(Key) > 1 && sizeof(Key) < 16)
            if (infinity)
                return body([&](C bits) {
                    const C code = FloatCodec<Key>{infinity, 0, 0}.encode(bits);
                    return min(code == infinity ? code + call.by_value : code, first_nan) ^ flip;
                });
        body([&](C bits) { return bits ^ flip; });
    }

    PP_DEVICE C code_of(C bits) const
    {
        with_encoder([&](auto encoder) { bits = encoder(bits); });
        return bits;
    }
};

// Tests whether keys have at most some code, without encoding them. The bits of such keys lie in
// two ranges, one for each sign of a float; or in a descending order, outside two.
template <class Key>
class Threshold
{
    using C = CodeOf<Key>;
    static constexpr C GREATEST = Coding<Key>::GREATEST;
    static constexpr u32 SPARE_BITS = Coding<Key>::SPARE_BITS;

    C begins[2], spans[2];

  public:
    bool is_inverted;

    PP_DEVICE Threshold(const Coding<Key> &coding, C code)
    {
        const C reverse = coding.flip & 1 ? GREATEST : 0, infinity = coding.infinity;
        is_inverted = reverse && code != GREATEST;
        C last = is_inverted ? (code ^ reverse) - 1 : code; // in the ascending order
        begins[0] = begins[1] = coding.flip ^ reverse;
        spans[0] = spans[1] = last;
        if (coding.is_float()) {
            const C minus_infinity = (GREATEST / 2 + 1) | infinity;
            last = last >= coding.first_nan ? GREATEST
                   : last == infinity       ? last - coding.call.by_value
                                            : last;
            spans[0] = last < infinity ? last : infinity;
            begins[0] = minus_infinity - spans[0];
            begins[1] = last > infinity ? 0 : begins[0];
            spans[1] = last > infinity && last <= minus_infinity ? last - infinity - 1 : last;
        }
        unrolled<2>([&](int i) {
            begins[i] <<= SPARE_BITS;
            spans[i] = ~(~spans[i] << SPARE_BITS);
        });
    }

    // A narrow key is in the top bits of `bits`, above any others.
    PP_DEVICE bool is_in_ranges(C bits) const
    {
        return (bits - begins[0] <= spans[0]) |
               (sizeof(Key) > 1 && sizeof(Key) < 16 && bits - begins[1] <= spans[1]);
    }
};

} // namespace pp::top_k
