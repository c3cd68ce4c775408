// The operators of a scan. Each says how an item's bits become a `Sum`, and how sums combine.
#pragma once

#include "kernels/block/order.cuh"
#include "lib/items/floats.h"
#include "lib/items/operators.h"

#include <parprim/base.h>

namespace pp
{

// Narrow integers are summed in 32 bits; what spills above their width is dropped on the way out.
template <class ItemBits, pp_operator Op>
struct IntegerOperator {
    using Bits = ItemBits;
    using Sum = Code<Bits>;
    static constexpr bool EXACT = true;
    static constexpr bool CODED = Op == PP_OP_GREATEST || Op == PP_OP_OR;
    static constexpr bool TAKES_FLOATS = Op == PP_OP_GREATEST;

    PP_DEVICE static Sum neutral()
    {
        return Op == PP_OP_PRODUCT;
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
        return Op == PP_OP_SUM        ? a + b
               : Op == PP_OP_PRODUCT  ? a * b
               : Op == PP_OP_GREATEST ? max(a, b)
               : Op == PP_OP_OR       ? a | b
                                      : a ^ b;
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
        return Op == PP_OP_SUM ? Sum(-0.0) : Sum(1);
    }

    PP_DEVICE static Sum widen(Code<Bits> bits)
    {
        if constexpr (Type == PARPRIM_F64)
            return __longlong_as_double(bits);
        else if constexpr (Type == PARPRIM_F16)
            return pp_widen_f16(bits);
        else
            return __uint_as_float(Type == PARPRIM_BF16 ? bits << 16 : bits);
    }

    PP_DEVICE static Code<Bits> narrow(Sum sum)
    {
        if constexpr (Type == PARPRIM_F64) {
            return __double_as_longlong(sum);
        } else if constexpr (Type == PARPRIM_F32) {
            return __float_as_uint(sum);
        } else if constexpr (Type == PARPRIM_F16) {
            return pp_narrow_f16(__float_as_uint(sum));
        } else { // to nearest even; the instruction for it needs sm_80
            const u32 bits = __float_as_uint(sum);
            return isnan(sum) ? 0x7FFF : (bits + 0x7FFF + (bits >> 16 & 1)) >> 16;
        }
    }

    PP_DEVICE Sum operator()(Sum a, Sum b) const
    {
        return Op == PP_OP_SUM ? a + b : a * b;
    }
};

} // namespace pp
