// The initial value and total of a scan that does not round. Those of 16-bit floats are F32
// numbers.
#pragma once

#include "kernels/block/operators.cuh"
#include "kernels/scan/scan.h"
#include "lib/items/numbers.h"

namespace pp::scan
{

template <class Op>
struct Carry {
    using Bits = typename Op::Bits;
    using Sum = typename Op::Sum;
    const pp_scan_arguments &arguments;

    PP_DEVICE Sum read_initial() const
    {
        if (compares_halves())
            return from_item(
                pp_round_single(half(), *static_cast<const float *>(arguments.initial)));
        else
            return from_item(*static_cast<const Bits *>(arguments.initial));
    }

    PP_DEVICE void write_total(Sum total, u64 count) const
    {
        if (count == 0 && !arguments.initial)
            total = from_item(arguments.identity);
        if constexpr (Op::CODED)
            with_codec<Bits>(arguments.order, [&](auto codec) { total = codec.decode(total); });
        if (compares_halves())
            *static_cast<float *>(arguments.total_out) = pp_single_value(half(), total);
        else
            *static_cast<Bits *>(arguments.total_out) = Bits(total);
    }

  private:
    PP_DEVICE bool compares_halves() const
    {
        return sizeof(Bits) == 2 && Op::TAKES_FLOATS && arguments.order.infinity;
    }

    PP_DEVICE pp_number half() const
    {
        constexpr u64 F16_INFINITY = 0x7C00;
        return {2, arguments.order.infinity == F16_INFINITY ? PP_IEEE : PP_BFLOAT, true};
    }

    PP_DEVICE Sum from_item(Code<Bits> bits) const
    {
        return Op::widen(Op::CODED ? encode<Bits>(arguments.order, bits) : bits);
    }
};

} // namespace pp::scan
