// Sequence, convert, apply and difference. Each reads and writes an item once, and chooses the
// format and the operator once for a group.
#pragma once

#include "kernels/block/numbers.cuh"
#include "kernels/block/vector_tile.cuh"
#include "kernels/elementwise/arithmetic.h"
#include "kernels/elementwise/elementwise.h"

namespace pp::elementwise
{

constexpr int THREADS = PP_ELEMENTWISE_THREADS;
constexpr int GROUPS = PP_ELEMENTWISE_THREAD_GROUPS;

template <class Bits>
using Tile = GroupTile<THREADS, GROUPS, GROUP_ITEMS<Bits>>;

template <class Bits>
PP_DEVICE Tile<Bits> own_tile(const pp_elementwise_arguments &arguments)
{
    return Tile<Bits>::at(blockIdx.x, arguments.skew, resolve(arguments.count));
}

template <class Bits>
__global__ void __launch_bounds__(THREADS) sequence(const pp_elementwise_arguments arguments)
{
    own_tile<Bits>(arguments).store(static_cast<Bits *>(arguments.out), [&](int64_t position) {
        Group<Bits> result;
        with_number<Bits>(arguments.out_type, [&](auto type) {
            result = Group<Bits>::of([&](int i) {
                return pp_sequence_item(type, arguments.value, arguments.step, position, i);
            });
        });
        return result;
    });
}

template <class Out, class In>
__global__ void __launch_bounds__(THREADS) convert(const pp_elementwise_arguments arguments)
{
    using Wider = std::conditional_t<(sizeof(Out) > sizeof(In)), Out, In>;
    using Result = Group<Out, GROUP_ITEMS<Wider>>;
    const auto tile = own_tile<Wider>(arguments);
    Group<In, GROUP_ITEMS<Wider>> groups[GROUPS];
    tile.load(groups, static_cast<const In *>(arguments.in));
    tile.store(static_cast<Out *>(arguments.out), [&](int64_t) {
        const auto items = take_first(groups);
        Result result;
        with_number<Out>(arguments.out_type, [&](auto to) {
            with_number<In>(arguments.in_type, [&](auto from) {
                result = Result::of([&](int i) { return pp_convert(to, from, items[i]); });
            });
        });
        return result;
    });
}

template <parprim_op Op, class Type, class Bits>
PP_DEVICE Group<Bits> combine(Type type, Group<Bits> a, Group<Bits> b)
{
    return Group<Bits>::of([&](int i) { return pp_combine(type, Op, a[i], b[i]); });
}

// Tries each of `Ops` in turn.
template <parprim_op... Ops, class Type, class Bits>
PP_DEVICE bool combine_if_among(Type type, parprim_op op, Group<Bits> &a, Group<Bits> b)
{
    return ((op == Ops && (a = combine<Ops>(type, a, b), true)) || ...);
}

template <class Bits>
__global__ void __launch_bounds__(THREADS) apply(const pp_elementwise_arguments arguments)
{
    const auto tile = own_tile<Bits>(arguments);
    const auto scalars = Group<Bits>::of([&](int) { return arguments.value; });
    Group<Bits> groups[GROUPS];
    tile.load(groups, static_cast<const Bits *>(arguments.in));
    tile.store(static_cast<Bits *>(arguments.out), [&](int64_t) {
        Group<Bits> a = take_first(groups), b = scalars;
        if (arguments.scalar_first) {
            b = a;
            a = scalars;
        }
        with_number<Bits>(arguments.out_type, [&](auto type) {
            if (combine_if_among<PARPRIM_SUM, PARPRIM_PRODUCT, PARPRIM_SUBTRACT, PARPRIM_MIN,
                                 PARPRIM_MAX, PARPRIM_DIVIDE>(type, arguments.op, a, b))
                return;
            if constexpr (!decltype(type)::IS_FLOAT)
                combine_if_among<PARPRIM_AND, PARPRIM_OR, PARPRIM_XOR, PARPRIM_SHIFT_LEFT,
                                 PARPRIM_SHIFT_RIGHT, PARPRIM_REMAINDER>(type, arguments.op, a, b);
        });
        return a;
    });
}

// Runs before a difference in place, whose blocks may overwrite these items in any order.
template <class Bits>
__global__ void __launch_bounds__(THREADS) save_borders(const pp_elementwise_arguments arguments)
{
    const u64 before_tile = grid_thread() * Tile<Bits>::ITEMS - arguments.skew - 1;
    if (before_tile < resolve(arguments.count))
        static_cast<Bits *>(arguments.borders)[grid_thread()] =
            static_cast<const Bits *>(arguments.in)[before_tile];
}

// The item before the first reads as 0, and subtracting that changes nothing, not even -0.
template <class Bits>
__global__ void __launch_bounds__(THREADS) difference(const pp_elementwise_arguments arguments)
{
    const auto tile = own_tile<Bits>(arguments);
    const Bits *in = static_cast<const Bits *>(arguments.in);
    const Bits *borders = static_cast<const Bits *>(arguments.borders);
    Group<Bits> groups[GROUPS];
    Bits before_groups[GROUPS];
    tile.load(groups, in);
    unrolled<GROUPS>([&](int g) {
        const int64_t before = tile.position(g) - 1;
        const bool is_saved = borders && g == 0 && threadIdx.x == 0;
        before_groups[g] = tile.has(before) ? *(is_saved ? borders + blockIdx.x : in + before) : 0;
    });
    if (borders)
        __syncthreads();

    tile.store(static_cast<Bits *>(arguments.out), [&](int64_t) {
        Group<Bits> items = take_first(groups);
        const Bits before = take_first(before_groups);
        const auto earlier = Group<Bits>::of([&](int i) { return i ? items[i - 1] : before; });
        with_number<Bits>(arguments.out_type, [&](auto type) {
            items = combine<PARPRIM_SUBTRACT>(type, items, earlier);
        });
        return items;
    });
}

} // namespace pp::elementwise
