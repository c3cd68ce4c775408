// Codes: unsigned integers that compare as their items should. The map is one to one.
//
// Float codes run -inf .. -0, +0 .. +inf, then the NaNs in the order of their bits.
#pragma once

#include "kernels/block/thread.cuh"

#include <type_traits>

namespace pp
{

// The register type for items of a width.
template <class Bits>
using Code = std::conditional_t<sizeof(Bits) == 8, u64, u32>;

template <class Bits>
struct IntegerCodec {
    Code<Bits> flip;

    PP_DEVICE Code<Bits> encode(Code<Bits> bits) const
    {
        return bits ^ flip;
    }

    PP_DEVICE Code<Bits> decode(Code<Bits> code) const
    {
        return code ^ flip;
    }

    PP_DEVICE Code<Bits> encode_value(Code<Bits> bits) const
    {
        return encode(bits);
    }
};

template <class Bits>
struct FloatCodec {
    using C = Code<Bits>;
    static constexpr C SIGN = C(1) << (8 * sizeof(Bits) - 1);
    C infinity, negate, flip;

    PP_DEVICE C encode(C bits) const
    {
        bits ^= negate;
        const C minus_infinity = SIGN | infinity;
        const C negative = bits > minus_infinity ? bits : minus_infinity - bits;
        return (bits < SIGN ? bits + infinity + 1 : negative) ^ flip;
    }

    PP_DEVICE C decode(C code) const
    {
        code ^= flip;
        const C minus_infinity = SIGN | infinity;
        const C positive = code > minus_infinity ? code : code - infinity - 1;
        return (code <= infinity ? minus_infinity - code : positive) ^ negate;
    }

    // One code for both zeros and one for all NaNs, so it cannot be decoded.
    PP_DEVICE C encode_value(C bits) const
    {
        if constexpr (sizeof(Bits) == 4) { // adding 0 merges them in one instruction
            const C merged = __float_as_uint(__fadd_rn(__uint_as_float(bits), 0));
            return merged ^ (int(merged) >> 31 | SIGN) ^ flip;
        }
        const C magnitude = min(C(bits & (SIGN - 1)), C(infinity + 1));
        const bool negative = bits >= SIGN && magnitude <= infinity;
        return (negative ? SIGN - magnitude : SIGN + magnitude) ^ flip;
    }
};

// Calls body(codec). Put a whole loop inside, so that integers pay one branch for the floats.
template <class Bits, class Body>
PP_DEVICE void with_codec(const pp_order &order, Body body)
{
    using C = Code<Bits>;
    if (sizeof(Bits) > 1 && order.infinity)
        body(FloatCodec<Bits>{C(order.infinity), C(order.negate), C(order.flip)});
    else
        body(IntegerCodec<Bits>{C(order.flip)});
}

template <class Bits>
PP_DEVICE Code<Bits> encode(const pp_order &order, Code<Bits> bits)
{
    with_codec<Bits>(order, [&](auto codec) { bits = codec.encode(bits); });
    return bits;
}

} // namespace pp
