// Reverse and fill, which move bytes without reading them as numbers. In a reverse in place, one
// thread moves both items of a pair, so no thread reads what another writes.
#pragma once

#include "kernels/block/units.cuh"
#include "kernels/elementwise/compute.cuh"

namespace pp::elementwise
{

template <class Bits>
PP_DEVICE void store_reversed(const Tile<Bits> &tile, Bits *out, Group<Bits> (&groups)[GROUPS])
{
    tile.store(out, [&](int64_t) {
        const Group<Bits> items = take_first(groups);
        return Group<Bits>::of([&](int i) { return items[GROUP_ITEMS<Bits> - 1 - i]; });
    });
}

template <class Bits>
__global__ void __launch_bounds__(THREADS) reverse(const pp_elementwise_arguments arguments)
{
    Bits *out = static_cast<Bits *>(arguments.out);
    const Bits *in = static_cast<const Bits *>(arguments.in);
    const u64 count = resolve(arguments.count);
    const u64 walked = out == in ? count / 2 : count;
    const auto front = Tile<Bits>::at(blockIdx.x, arguments.skew, walked);

    Group<Bits> back_groups[GROUPS];
    front.mirrored().load(back_groups, in + (count - walked));
    if (out == in) {
        Group<Bits> front_groups[GROUPS];
        front.load(front_groups, in);
        store_reversed(front.mirrored(), out + (count - walked), front_groups);
    }
    store_reversed(front, out, back_groups);
}

// Calls body(Unit()).
template <class Body>
PP_DEVICE void with_unit(const pp_units &units, Body body)
{
    if (units.bytes == 16)
        body(uint4());
    else if (units.bytes == 8)
        body(u64());
    else if (units.bytes == 4)
        body(u32());
    else if (units.bytes == 2)
        body(u16());
    else
        body(u8());
}

PP_DEVICE UnitCursor<u64> first_own_unit(const pp_units &units)
{
    return {units, u64(blockIdx.x) * PP_ELEMENTWISE_TILE_GROUPS + threadIdx.x};
}

// Walks the first half, with the middle item.
__global__ void __launch_bounds__(THREADS) reverse_units(const pp_elementwise_arguments arguments)
{
    const pp_units &units = arguments.units;
    const u64 count = resolve(arguments.count);
    auto cursor = first_own_unit(units);
    with_unit(units, [&](auto unit) {
        using Unit = decltype(unit);
        Unit *out = static_cast<Unit *>(arguments.out);
        const Unit *in = static_cast<const Unit *>(arguments.in);
#pragma unroll 1
        for (int i = 0; i < GROUPS && 2 * cursor.item < count; i++, cursor.advance(units)) {
            const u64 front = cursor.item * units.per_item + cursor.unit;
            const u64 back = (count - 1 - cursor.item) * units.per_item + cursor.unit;
            const Unit from_front = in[front], from_back = in[back];
            out[front] = from_back;
            out[back] = from_front;
        }
    });
}

__global__ void __launch_bounds__(THREADS)
    fill_units(const __grid_constant__ pp_fill_arguments arguments)
{
    const pp_units &units = arguments.units;
    const u64 count = resolve(arguments.count);
    auto cursor = first_own_unit(units);
    with_unit(units, [&](auto unit) {
        using Unit = decltype(unit);
#pragma unroll 1
        for (int i = 0; i < GROUPS && cursor.item < count; i++, cursor.advance(units)) {
            char *piece = static_cast<char *>(arguments.out) + cursor.item * arguments.item_bytes;
            reinterpret_cast<Unit *>(piece)[cursor.unit] =
                reinterpret_cast<const Unit *>(arguments.piece)[cursor.unit];
        }
    });
}

} // namespace pp::elementwise
