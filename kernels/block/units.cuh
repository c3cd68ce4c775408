// Moving items in units, with neighbouring threads on neighbouring units.
#pragma once

#include "kernels/block/thread.cuh"
#include "kernels/block/units.h"

namespace pp
{

// A unit of an item. Only finding the first takes a division.
template <class Index>
struct UnitCursor {
    Index item;
    u32 unit;

    PP_DEVICE UnitCursor(const pp_units &units, Index number)
        : item(units.per_item == 1 ? number : number / units.per_item),
          unit(u32(number - item * units.per_item))
    {
    }

    PP_DEVICE void advance(const pp_units &units)
    {
        item += units.step_items;
        unit += units.step_units;
        if (unit >= units.per_item) {
            unit -= units.per_item;
            item++;
        }
    }
};

struct UnitMove {
    char *to;
    const char *from; // which the kernel must not write
    bool wanted;
};

// All loads are in flight before the first store.
template <class Unit, int Count>
PP_DEVICE void move_as(const UnitMove (&moves)[Count])
{
    Unit held[Count] = {};
    unrolled<Count>([&](int i) {
        if (moves[i].wanted)
            held[i] = __ldg(reinterpret_cast<const Unit *>(moves[i].from));
    });
    unrolled<Count>([&](int i) {
        if (moves[i].wanted)
            *reinterpret_cast<Unit *>(moves[i].to) = held[i];
    });
}

template <int Count>
PP_DEVICE void move_units(const UnitMove (&moves)[Count], u32 unit_bytes)
{
    if (unit_bytes == 4)
        move_as<u32>(moves);
    else if (unit_bytes == 8)
        move_as<u64>(moves);
    else if (unit_bytes == 16)
        move_as<uint4>(moves);
    else if (unit_bytes == 2)
        move_as<u16>(moves);
    else
        move_as<u8>(moves);
}

} // namespace pp
