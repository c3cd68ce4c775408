// Moving items in units, with neighbouring threads on neighbouring units.
#pragma once

#include "kernels/block/thread.cuh"
#include "kernels/block/units.h"

namespace pp
{

// Calls body(a unit of `bytes`), which are at least LEAST.
template <u32 LEAST = 1, class Body>
PP_DEVICE void with_unit(u32 bytes, Body body)
{
    if (bytes == 16)
        return body(uint4());
    if constexpr (LEAST < 8) {
        if (bytes == 4)
            return body(u32());
        if (bytes == 2)
            return body(u16());
        if constexpr (LEAST < 2)
            if (bytes == 1)
                return body(u8());
    }
    body(u64());
}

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
template <int Count>
PP_DEVICE void move_units(const UnitMove (&moves)[Count], u32 unit_bytes)
{
    with_unit(unit_bytes, [&](auto unit) {
        using Unit = decltype(unit);
        Unit held[Count] = {};
        unrolled<Count>([&](int i) {
            if (moves[i].wanted)
                held[i] = __ldg(reinterpret_cast<const Unit *>(moves[i].from));
        });
        unrolled<Count>([&](int i) {
            if (moves[i].wanted)
                *reinterpret_cast<Unit *>(moves[i].to) = held[i];
        });
    });
}

} // namespace pp
