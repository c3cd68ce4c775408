// Keys of every width, for kernels that only compare them and so never decode.
#pragma once

#include "kernels/block/numbers.cuh"
#include "kernels/block/order.cuh"

namespace pp
{

struct u128 {
    u64 low, high;
};

PP_DEVICE bool operator<(u128 a, u128 b)
{
    return a.high != b.high ? a.high < b.high : a.low < b.low;
}

PP_DEVICE bool operator==(u128 a, u128 b)
{
    return a.high == b.high && a.low == b.low;
}

template <class Bits>
using KeyCode = std::conditional_t<sizeof(Bits) == 16, u128, Code<Bits>>;

// Calls body(encoder), where encoder(bits) is a key's code. Put a whole loop inside.
template <class Bits, class Body>
PP_DEVICE void with_encoder(const pp_order &order, bool floats_by_value, Body body)
{
    using C = KeyCode<Bits>;
    if constexpr (sizeof(Bits) == 16) {
        body([half = IntegerCodec<u64>{order.flip}](C bits) {
            return C{half.encode(bits.low), half.encode(bits.high)};
        });
    } else {
        with_codec<Bits>(order, [&](auto codec) {
            if (std::is_same_v<decltype(codec), FloatCodec<Bits>> && floats_by_value)
                body([codec](C bits) { return codec.encode_value(bits); });
            else
                body([codec](C bits) { return codec.encode(bits); });
        });
    }
}

// On the host: choose(Bits()) for the keys of a width.
template <class Choose>
auto for_key_width(unsigned bytes, Choose choose)
{
    return bytes == 16 ? choose(u128()) : for_number_width(bytes, choose);
}

} // namespace pp
