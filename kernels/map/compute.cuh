// The arithmetic steps of a formula, on one tile.
#pragma once

#include "kernels/map/accumulator.cuh"

namespace pp::map
{

// A row of operations.h, as a type.
template <pp_map_op Op>
struct Operation;

#define PP_MAP_DEFINE(name, R, TA, TB, TC, expression)                                             \
    template <>                                                                                    \
    struct Operation<PP_MAP_##name> {                                                              \
        using Result = pp_map_word_##R;                                                            \
        using A = pp_map_word_##TA;                                                                \
        using B = pp_map_word_##TB;                                                                \
        using C = pp_map_word_##TC;                                                                \
        static constexpr bool HAS_B = PP_MAP_BYTES_##TB != 0, HAS_C = PP_MAP_BYTES_##TC != 0;      \
        static constexpr bool B_IS_CONSTANT = #TB[0] == 'C';                                       \
        PP_DEVICE static Pair<Result> of(Pair<A> a, Pair<B> b, Pair<C> c)                          \
        {                                                                                          \
            return {pp_map_##name(a.even, b.even, c.even), pp_map_##name(a.odd, b.odd, c.odd)};    \
        }                                                                                          \
    };
PP_MAP_OPERATIONS(PP_MAP_DEFINE)

// From the accumulator to the accumulator. The common forms of `b` each get code of their own.
template <class Op, int N>
PP_DEVICE void run_unrolled(Accumulator<N> &accumulator, const Tile<N> &tile, Step step)
{
    using B = typename Op::B;
    const auto a = accumulator.template read<typename Op::A>();
    const auto with = [&](auto b_of) {
        return Rows<typename Op::Result, N>::of([&](int row) {
            Pair<typename Op::C> c = {};
            if constexpr (Op::HAS_C)
                c = tile.template operand<typename Op::C>(step, step.c(), row);
            return Op::of(a.pairs[row], b_of(row), c);
        });
    };
    const auto immediate = [&](int) { return Pair<B>{B(step.value), B(step.value)}; };
    if constexpr (!Op::HAS_B || Op::B_IS_CONSTANT)
        accumulator.write(with(immediate));
    else if constexpr (Op::HAS_C)
        accumulator.write(
            with([&](int row) { return tile.template operand<B>(step, step.b(), row); }));
    else if (step.b() == PP_MAP_IMMEDIATE)
        accumulator.write(with(immediate));
    else
        accumulator.write(with([&](int row) { return tile.template pair<B>(step.b(), row); }));
}

// From slots to a slot, which is that of an operand only if it has the operand's width.
template <class Op, int N>
PP_DEVICE void run_rolled(const Tile<N> &tile, Step step)
{
#pragma unroll 1
    for (int row = 0; row < Tile<N>::ROWS; row++) {
        Pair<typename Op::B> b = {};
        Pair<typename Op::C> c = {};
        if constexpr (Op::HAS_B)
            b = tile.template operand<typename Op::B>(step, step.b(), row);
        if constexpr (Op::HAS_C)
            c = tile.template operand<typename Op::C>(step, step.c(), row);
        tile.template pair<typename Op::Result>(step.result(), row) =
            Op::of(tile.template operand<typename Op::A>(step, step.a(), row), b, c);
    }
}

template <int N>
PP_DEVICE void load_index(Accumulator<N> &accumulator, const Tile<N> &tile)
{
    accumulator.write(Rows<uint64_t, N>::of([&](int row) {
        const uint64_t i = tile.first | 2 * (row * WARP + lane());
        return Pair<uint64_t>{i, i | 1};
    }));
}

template <class Item, int N>
PP_DEVICE void unpack(Accumulator<N> &accumulator, const Tile<N> &tile, u32 slot)
{
    accumulator.write(Rows<uint32_t, N>::of([&](int row) {
        const Pair<Item> pair = tile.template pair<Item>(slot, row);
        return Pair<uint32_t>{pair.even, pair.odd};
    }));
}

} // namespace pp::map
