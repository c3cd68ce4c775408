// Operators on words of 32 or 64 bits. Integer and float sums have kernels of their own. All other
// operators share one, which keeps the module small, and choose theirs at run time.
#pragma once

#include "kernels/block/formats.cuh"

namespace pp::segmented
{

enum class Kind { INTEGER_SUM, FLOAT_SUM, OTHERS };

template <class Op, class Word>
PP_DEVICE Word apply(Op op, Word a, Word b)
{
    return Op::narrow(op(Op::widen(a), Op::widen(b)));
}

template <class Word, Kind Which>
struct Operator {
    using Sum = Word;
    static constexpr parprim_type FLOAT = sizeof(Word) == 8 ? PARPRIM_F64 : PARPRIM_F32;
    static constexpr bool IS_SUM = Which != Kind::OTHERS;
    // The operator if it rounds.
    using Rounding = FloatOperator<FLOAT, IS_SUM ? PP_OP_SUM : PP_OP_PRODUCT>;
    pp_monoid operation;

    PP_DEVICE bool rounds() const
    {
        return IS_SUM ? Which == Kind::FLOAT_SUM : operation.rounds;
    }

    // Calls body(the operator as a constant). Put a whole loop inside.
    template <class Body>
    PP_DEVICE void with_constant(Body body) const
    {
        if constexpr (IS_SUM)
            with_coder(body);
        else if (operation.rounds || operation.op == PP_OP_GREATEST)
            with_coder(body);
        else if (operation.op == PP_OP_PRODUCT)
            body(IntegerOperator<Word, PP_OP_PRODUCT>());
        else if (operation.op == PP_OP_OR)
            body(IntegerOperator<Word, PP_OP_OR>());
        else
            body(IntegerOperator<Word, PP_OP_XOR>());
    }

    // Calls body(an operator that reads and writes items as this one does).
    template <class Body>
    PP_DEVICE void with_coder(Body body) const
    {
        if constexpr (Which == Kind::INTEGER_SUM)
            body(IntegerOperator<Word, PP_OP_SUM>());
        else if constexpr (Which == Kind::FLOAT_SUM)
            body(FloatOperator<FLOAT, PP_OP_SUM>());
        else if (operation.rounds)
            body(FloatOperator<FLOAT, PP_OP_PRODUCT>());
        else
            body(IntegerOperator<Word, PP_OP_GREATEST>());
    }

    PP_DEVICE Word operator()(Word a, Word b) const
    {
        with_constant([&](auto op) { a = apply(op, a, b); });
        return a;
    }

    PP_DEVICE Word neutral() const
    {
        Word word = 0;
        with_constant([&](auto op) { word = op.narrow(op.neutral()); });
        return word;
    }

    PP_DEVICE Word total_of_nothing(const pp_item_format &format) const
    {
        return IS_SUM ? 0 : neutral() | format.empty_code;
    }
};

} // namespace pp::segmented
