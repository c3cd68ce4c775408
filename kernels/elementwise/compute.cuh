// Sequence, convert, apply and difference. Each reads and writes an item once, and chooses the
// format and the operator once for a vector.
#pragma once

#include "kernels/block/numbers.cuh"
#include "kernels/block/vector_tile.cuh"
#include "kernels/elementwise/elementwise.h"
#include "lib/items/arithmetic.h"

namespace pp::elementwise
{

constexpr int THREADS = PP_ELEMENTWISE_THREADS;
constexpr int VECTORS = PP_ELEMENTWISE_THREAD_VECTORS;

template <class Bits>
using Tile = VectorTile<THREADS, VECTORS, VECTOR_ITEMS<Bits>>;

template <class Bits>
PP_DEVICE Tile<Bits> own_tile(const pp_elementwise_arguments &arguments, u64 count,
                              bool mirrored = false)
{
    return {int64_t(blockIdx.x) * Tile<Bits>::ITEMS - arguments.skew, count, mirrored};
}

template <class Bits>
__global__ void __launch_bounds__(THREADS) sequence(const pp_elementwise_arguments arguments)
{
    own_tile<Bits>(arguments, resolve(arguments.count))
        .generate(static_cast<Bits *>(arguments.out), [&](int64_t position) {
            Vector<Bits> result;
            with_number<Bits>(arguments.out_type, [&](auto type) {
                result = Vector<Bits>::of([&](int i) {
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
    using Result = Vector<Out, VECTOR_ITEMS<Wider>>;
    const auto tile = own_tile<Wider>(arguments, resolve(arguments.count));
    Vector<In, VECTOR_ITEMS<Wider>> vectors[VECTORS];
    tile.load(vectors, static_cast<const In *>(arguments.in));
    tile.generate(static_cast<Out *>(arguments.out), [&](int64_t) {
        const auto items = take_first(vectors);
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
PP_DEVICE Vector<Bits> combine(Type type, Vector<Bits> a, Vector<Bits> b)
{
    return Vector<Bits>::of([&](int i) { return pp_apply(type, Op, a[i], b[i]); });
}

// Tries each of `Ops` in turn.
template <parprim_op... Ops, class Type, class Bits>
PP_DEVICE bool combine_if_among(Type type, parprim_op op, Vector<Bits> &a, Vector<Bits> b)
{
    return ((op == Ops && (a = combine<Ops>(type, a, b), true)) || ...);
}

template <class Bits>
__global__ void __launch_bounds__(THREADS) apply(const pp_elementwise_arguments arguments)
{
    const auto tile = own_tile<Bits>(arguments, resolve(arguments.count));
    const auto scalars = Vector<Bits>::of([&](int) { return arguments.value; });
    Vector<Bits> vectors[VECTORS];
    tile.load(vectors, static_cast<const Bits *>(arguments.in));
    tile.generate(static_cast<Bits *>(arguments.out), [&](int64_t) {
        Vector<Bits> a = take_first(vectors), b = scalars;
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
    const u64 count = resolve(arguments.count);
    const auto tile = own_tile<Bits>(arguments, count);
    const Bits *in = static_cast<const Bits *>(arguments.in);
    const Bits *borders = static_cast<const Bits *>(arguments.borders);
    Vector<Bits> vectors[VECTORS];
    Bits before_vectors[VECTORS];
    tile.load(vectors, in);
    unrolled<VECTORS>([&](int v) {
        const u64 before = tile.position(v) - 1;
        const bool is_saved = borders && v == 0 && threadIdx.x == 0;
        before_vectors[v] = before < count ? *(is_saved ? borders + blockIdx.x : in + before) : 0;
    });
    if (borders)
        __syncthreads();

    tile.generate(static_cast<Bits *>(arguments.out), [&](int64_t) {
        Vector<Bits> items = take_first(vectors);
        const Bits before = take_first(before_vectors);
        const auto earlier =
            Vector<Bits>::of([&](int i) { return i ? Bits(items[i - 1]) : before; });
        with_number<Bits>(arguments.out_type, [&](auto type) {
            items = combine<PARPRIM_SUBTRACT>(type, items, earlier);
        });
        return items;
    });
}

} // namespace pp::elementwise
