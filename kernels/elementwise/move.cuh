// Reverse, which moves bytes without reading them as numbers. In place, one thread moves both items
// of a pair, so no thread reads what another writes.
#pragma once

#include "kernels/block/units.cuh"
#include "kernels/elementwise/compute.cuh"

namespace pp::elementwise
{

template <class Bits>
PP_DEVICE void store_reversed(const Tile<Bits> &tile, Bits *out, Vector<Bits> (&vectors)[VECTORS])
{
    tile.generate(out, [&](int64_t) {
        const Vector<Bits> items = take_first(vectors);
        return Vector<Bits>::of([&](int i) { return items[VECTOR_ITEMS<Bits> - 1 - i]; });
    });
}

template <class Bits>
__global__ void __launch_bounds__(THREADS) reverse(const pp_elementwise_arguments arguments)
{
    Bits *out = static_cast<Bits *>(arguments.out);
    const Bits *in = static_cast<const Bits *>(arguments.in);
    const u64 count = resolve(arguments.count);
    const u64 moved = out == in ? count / 2 : count;
    const auto front = own_tile<Bits>(arguments, moved),
               back = own_tile<Bits>(arguments, moved, true);

    Vector<Bits> back_vectors[VECTORS];
    back.load(back_vectors, in + (count - moved));
    if (out == in) {
        Vector<Bits> front_vectors[VECTORS];
        front.load(front_vectors, in);
        store_reversed(back, out + (count - moved), front_vectors);
    }
    store_reversed(front, out, back_vectors);
}

PP_DEVICE UnitCursor<u64> first_own_unit(const pp_units &units)
{
    return {units, u64(blockIdx.x) * PP_ELEMENTWISE_TILE_VECTORS + threadIdx.x};
}

// Threads cover the first half, with the middle item.
__global__ void __launch_bounds__(THREADS) reverse_units(const pp_elementwise_arguments arguments)
{
    const pp_units &units = arguments.units;
    const u64 count = resolve(arguments.count);
    auto cursor = first_own_unit(units);
    with_unit(units.bytes, [&](auto unit) {
        using Unit = decltype(unit);
        Unit *out = static_cast<Unit *>(arguments.out);
        const Unit *in = static_cast<const Unit *>(arguments.in);
#pragma unroll 1
        for (int i = 0; i < VECTORS && 2 * cursor.item < count; i++, cursor.advance(units)) {
            const u64 front = cursor.item * units.per_item + cursor.unit;
            const u64 back = (count - 1 - cursor.item) * units.per_item + cursor.unit;
            const Unit from_front = in[front], from_back = in[back];
            out[front] = from_back;
            out[back] = from_front;
        }
    });
}

} // namespace pp::elementwise
