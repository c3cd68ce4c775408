// Reading items as totals, and writing totals as items. A kernel that does so is compiled for one
// operator on 32 or 64 bits, and learns its items' type at run time, which saves many instances.
#pragma once

#include "kernels/block/formats.h"
#include "kernels/block/operators.cuh"
#include "kernels/block/vector.cuh"

namespace pp
{

template <class Op, pp_operator Which>
constexpr bool IS_INTEGER_OP = std::is_same_v<Op, IntegerOperator<typename Op::Bits, Which>>;

template <parprim_type Type>
using FloatFormat = FloatOperator<Type, PP_OP_SUM>;

template <class Op, class ItemBits>
struct IntegerReader {
    using Bits = ItemBits;
    using Sum = typename Op::Sum;
    const pp_item_format &format;

    PP_DEVICE Sum operator()(Code<Bits> bits) const
    {
        if constexpr (IS_INTEGER_OP<Op, PP_OP_SUM> && sizeof(Bits) < sizeof(Sum))
            return Sum(bits ^ format.sign) - format.sign;
        else
            return Op::CODED ? bits ^ Sum(format.order.flip) : bits;
    }
};

template <class Op, parprim_type Type>
struct FloatReader {
    using Bits = typename FloatFormat<Type>::Bits;
    using Sum = typename Op::Sum;
    using Wide = FloatFormat<Type == PARPRIM_F64 ? PARPRIM_F64 : PARPRIM_F32>;
    const pp_item_format &format;

    PP_DEVICE Sum operator()(Code<Bits> bits) const
    {
        const auto value = FloatFormat<Type>::widen(bits);
        if constexpr (Op::EXACT)
            return FloatCodec<Sum>{Sum(format.order.infinity), Sum(format.order.negate), 0}.encode(
                Wide::narrow(value));
        else
            return value;
    }
};

template <class Op, class Body>
PP_DEVICE void with_float_reader(const pp_item_format &format, Body body)
{
    if constexpr (std::is_same_v<Op, FloatFormat<PARPRIM_F64>>) // a sum may widen
        format.bytes == 8 ? body(FloatReader<Op, PARPRIM_F64>{format})
                          : body(FloatReader<Op, PARPRIM_F32>{format});
    else if constexpr (sizeof(typename Op::Sum) == 8)
        body(FloatReader<Op, PARPRIM_F64>{format});
    else if (format.type == PARPRIM_F32)
        body(FloatReader<Op, PARPRIM_F32>{format});
    else if (format.type == PARPRIM_F16)
        body(FloatReader<Op, PARPRIM_F16>{format});
    else
        body(FloatReader<Op, PARPRIM_BF16>{format});
}

template <class Op, class Body>
PP_DEVICE void with_integer_reader(const pp_item_format &format, Body body)
{
    constexpr bool WIDE = sizeof(typename Op::Sum) == 8;
    if constexpr (WIDE) {
        if (!IS_INTEGER_OP<Op, PP_OP_SUM> || format.bytes == 8)
            return body(IntegerReader<Op, u64>{format});
    }
    if constexpr (!WIDE || IS_INTEGER_OP<Op, PP_OP_SUM>) {
        if (format.bytes == 4)
            body(IntegerReader<Op, u32>{format});
        else if (format.bytes == 2)
            body(IntegerReader<Op, u16>{format});
        else
            body(IntegerReader<Op, u8>{format});
    }
}

// Calls body(read, items), where read(bits) is an item as a total. Put a whole loop inside.
template <class Op, class Body>
PP_DEVICE void with_reader(const pp_typed_input &in, Body body)
{
    const auto with_items = [&](auto read) {
        body(read, static_cast<const typename decltype(read)::Bits *>(in.items));
    };
    if constexpr (!Op::EXACT) {
        with_float_reader<Op>(in.format, with_items);
    } else {
        if constexpr (Op::TAKES_FLOATS) {
            if (in.format.order.infinity)
                return with_float_reader<Op>(in.format, with_items);
        }
        with_integer_reader<Op>(in.format, with_items);
    }
}

template <class Word>
PP_DEVICE void store_bits(const pp_typed_output &out, u64 at, Word bits)
{
    if (out.format.bytes == sizeof(Word))
        static_cast<Word *>(out.items)[at] = bits;
    else if (out.format.bytes == 2)
        static_cast<u16 *>(out.items)[at] = u16(bits);
    else
        static_cast<u8 *>(out.items)[at] = u8(bits);
}

template <class Op>
PP_DEVICE typename Op::Bits bits_of_total(const pp_item_format &format, typename Op::Sum total)
{
    using Bits = typename Op::Bits;
    Bits bits = Op::narrow(total);
    if constexpr (Op::CODED)
        with_codec<Bits>(format.order, [&](auto codec) { bits = codec.decode(bits); });
    if constexpr (sizeof(Bits) == 4 && (!Op::EXACT || IS_INTEGER_OP<Op, PP_OP_GREATEST>)) {
        if (format.type == PARPRIM_F16)
            bits = FloatFormat<PARPRIM_F16>::narrow(pp_float_of(bits));
        else if (format.type == PARPRIM_BF16)
            bits = FloatFormat<PARPRIM_BF16>::narrow(pp_float_of(bits));
    }
    return bits;
}

template <class Op>
PP_DEVICE void store_total(const pp_typed_output &out, u64 at, typename Op::Sum total)
{
    store_bits(out, at, bits_of_total<Op>(out.format, total));
}

// The result for no items. A float sum's neutral element is -0, and adding 0 makes that the +0 that
// users expect.
template <class Op>
PP_DEVICE typename Op::Sum total_of_nothing(const pp_item_format &format)
{
    return Op::neutral() + (IS_INTEGER_OP<Op, PP_OP_GREATEST> ? format.empty_code : 0);
}

template <class Bits, parprim_type Type, class Pick>
const void *for_operator_of_width(pp_monoid monoid, Pick pick)
{
    if (monoid.rounds)
        return monoid.op == PP_OP_SUM ? pick(FloatOperator<Type, PP_OP_SUM>())
                                      : pick(FloatOperator<Type, PP_OP_PRODUCT>());
    const void *const kernels[] = {
        pick(IntegerOperator<Bits, PP_OP_SUM>()), pick(IntegerOperator<Bits, PP_OP_PRODUCT>()),
        pick(IntegerOperator<Bits, PP_OP_GREATEST>()), pick(IntegerOperator<Bits, PP_OP_OR>()),
        pick(IntegerOperator<Bits, PP_OP_XOR>())};
    return kernels[monoid.op];
}

// Returns pick(the monoid's operator).
template <class Pick>
const void *for_operator(pp_monoid monoid, Pick pick)
{
    return monoid.bytes == 8 ? for_operator_of_width<u64, PARPRIM_F64>(monoid, pick)
                             : for_operator_of_width<u32, PARPRIM_F32>(monoid, pick);
}

} // namespace pp
