// The key codes of lib/items/codes.h, with the width and the kind of item as types.
#pragma once

#include "kernels/block/thread.cuh"
#include "lib/items/codes.h"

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
        return pp_encode_integer({0, 0, flip}, bits);
    }

    PP_DEVICE Code<Bits> decode(Code<Bits> code) const
    {
        return encode(code);
    }

    PP_DEVICE Code<Bits> encode_value(Code<Bits> bits) const
    {
        return encode(bits);
    }
};

template <class Bits>
struct FloatCodec {
    using C = Code<Bits>;
    C infinity, negate, flip;

    PP_DEVICE C encode(C bits) const
    {
        return pp_encode_float(sizeof(Bits), {infinity, negate, flip}, bits);
    }

    PP_DEVICE C decode(C code) const
    {
        return pp_decode_float(sizeof(Bits), {infinity, negate, flip}, code);
    }

    PP_DEVICE C encode_value(C bits) const
    {
        return pp_encode_by_value(sizeof(Bits), {infinity, negate, flip}, bits);
    }
};

// Calls body(codec). Put a whole loop inside, so that the branch between integers and floats is
// taken once.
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
