// The operators of lib/items/operators.h as types. Each says how an item's bits become a `Sum`, and
// how sums combine.
#pragma once

#include "kernels/block/order.cuh"
#include "lib/items/operators.h"

namespace pp
{

template <class ItemBits, pp_operator Op>
struct IntegerOperator {
    using Bits = ItemBits;
    using Sum = Code<Bits>;
    static constexpr bool EXACT = true;
    static constexpr bool CODED = Op == PP_OP_GREATEST || Op == PP_OP_OR;
    static constexpr bool TAKES_FLOATS = Op == PP_OP_GREATEST;

    PP_DEVICE static Sum neutral()
    {
        return pp_neutral({Op, sizeof(Sum), false});
    }

    PP_DEVICE static Sum widen(Code<Bits> bits)
    {
        return bits;
    }

    PP_DEVICE static Code<Bits> narrow(Sum sum)
    {
        return sum;
    }

    PP_DEVICE Sum operator()(Sum a, Sum b) const
    {
        return pp_combine({Op, sizeof(Sum), false}, a, b);
    }
};

template <parprim_type Type, pp_operator Op>
struct FloatOperator {
    using Bits = std::conditional_t<Type == PARPRIM_F64, u64,
                                    std::conditional_t<Type == PARPRIM_F32, u32, u16>>;
    using Sum = std::conditional_t<Type == PARPRIM_F64, double, float>;
    static constexpr bool EXACT = false;
    static constexpr bool CODED = false;
    static constexpr bool TAKES_FLOATS = false; // as codes

    PP_DEVICE static Sum neutral()
    {
        return Sum(pp_float_neutral(Op));
    }

    PP_DEVICE static Sum widen(Code<Bits> bits)
    {
        if constexpr (Type == PARPRIM_F64)
            return pp_double_of(bits);
        else if constexpr (Type == PARPRIM_F32)
            return pp_float_of(bits);
        else
            return Type == PARPRIM_F16 ? pp_widen_f16(bits) : pp_widen_bf16(bits);
    }

    PP_DEVICE static Code<Bits> narrow(Sum sum)
    {
        if constexpr (Type == PARPRIM_F64) {
            return pp_bits_of_double(sum);
        } else if constexpr (Type == PARPRIM_F32) {
            return pp_bits_of(sum);
        } else if constexpr (Type == PARPRIM_F16) {
            return pp_narrow_f16(pp_bits_of(sum));
        } else { // with the NaN that the hardware gives for F16
            const u32 rounded = pp_round_to_bf16(pp_bits_of(sum));
            return isnan(sum) ? 0x7FFF : rounded;
        }
    }

    PP_DEVICE Sum operator()(Sum a, Sum b) const
    {
        if constexpr (Type == PARPRIM_F64)
            return pp_combine_doubles(Op, a, b);
        else
            return pp_combine_floats(Op, a, b);
    }
};

} // namespace pp
