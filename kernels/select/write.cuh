// Writing the items that a tile has listed. A store that covers part of a sector is costly, so the
// threads are shifted until each warp's stores begin on a boundary.
#pragma once

#include "kernels/block/registers.cuh"
#include "kernels/block/units.cuh"
#include "kernels/select/select.h"
#include "lib/items/indices.h"

namespace pp::selection
{

constexpr u32 THREADS = PP_SELECT_THREADS;

// Input items first + positions[i] become output items place + i, for each i below `count`.
// The movers need at least one.
struct Listed {
    const u16 *positions;
    u32 count;
    u64 first, place;
};

// How many units `address` lies past the last multiple of a warp's.
PP_DEVICE u32 lead_of(const void *address, u32 unit_bytes)
{
    return u32(reinterpret_cast<uintptr_t>(address) >> (__ffs(unit_bytes) - 1)) % WARP;
}

// Keeps the pointer whole in registers, so that an address takes one instruction at most.
template <class T>
PP_DEVICE T *as_base(T *pointer)
{
    u64 address = __cvta_generic_to_global(pointer);
    forget_derived(address);
    return static_cast<T *>(__cvta_global_to_generic(address));
}

// Sets out[place + i] to number(i).
template <class Number>
PP_DEVICE void write_numbers(void *out, u32 bytes, u64 place, u32 count, Number number)
{
    out = static_cast<char *>(out) + place * bytes;
#pragma unroll 1
    for (int i = threadIdx.x - lead_of(out, bytes); i < int(count); i += THREADS)
        if (i >= 0)
            pp_set_index(out, bytes, i, number(i));
}

// All of a batch's loads are in flight before its first store. They are plain loads, since the
// compiler would sink read-only ones to their stores. Past the end they repeat the last item, which
// is cheaper than a predicate for each.
template <class Unit>
PP_DEVICE void move_single_units(const pp_select_arguments &arguments, const Listed &listed)
{
    constexpr int BATCH = PP_SELECT_MOVE_WORDS / ((sizeof(Unit) + 3) / 4);
    const Unit *in = as_base(static_cast<const Unit *>(arguments.in) + listed.first);
    Unit *out = static_cast<Unit *>(arguments.out) + listed.place;
#pragma unroll 1
    for (int first = threadIdx.x - lead_of(out, sizeof(Unit)); first < int(listed.count);
         first += BATCH * THREADS) {
        Unit held[BATCH];
        unrolled<BATCH>([&](int i) {
            held[i] = in[listed.positions[min(first + i * THREADS, listed.count - 1)]];
        });
        Unit *mine = out + first;
        unrolled<BATCH>([&](int i) {
            if (first + i * THREADS < listed.count)
                mine[i * THREADS] = held[i];
        });
    }
}

PP_DEVICE void move_several_units(const pp_select_arguments &arguments, const Listed &listed)
{
    const pp_units &units = arguments.units;
    const u32 item_bytes = units.bytes * units.per_item;
    const char *in = static_cast<const char *>(arguments.in) + listed.first * item_bytes;
    char *out = static_cast<char *>(arguments.out) + listed.place * item_bytes;

    const u32 lead = lead_of(out, units.bytes);
    const u32 lead_items = (lead + units.per_item - 1) / units.per_item;
    UnitCursor<u32> cursor(units, threadIdx.x + lead_items * units.per_item - lead);
    cursor.item -= lead_items; // wraps in the threads that begin before the first unit
    while (int(cursor.item) < int(listed.count)) {
        UnitMove moves[PP_SELECT_MOVE_UNITS];
        unrolled<PP_SELECT_MOVE_UNITS>([&](int i) {
            const bool wanted = cursor.item < listed.count;
            const u32 item = wanted ? cursor.item : 0;
            const u32 position = wanted ? listed.positions[item] : 0;
            const u32 offset = cursor.unit * units.bytes;
            moves[i] = {out + (item * item_bytes + offset), in + (position * item_bytes + offset),
                        wanted};
            cursor.advance(units);
        });
        move_units(moves, units.bytes);
    }
}

struct AnyMover {
    PP_DEVICE static void move(const pp_select_arguments &arguments, const Listed &listed)
    {
        if (arguments.units.per_item > 1)
            move_several_units(arguments, listed);
        else
            with_unit(arguments.units.bytes,
                      [&](auto unit) { move_single_units<decltype(unit)>(arguments, listed); });
    }
};

template <class Bits>
struct TypedMover {
    PP_DEVICE static void move(const pp_select_arguments &arguments, const Listed &listed)
    {
        if constexpr (sizeof(Bits) == 16) // aligned only as its halves are
            move_several_units(arguments, listed);
        else
            move_single_units<Bits>(arguments, listed);
    }
};

} // namespace pp::selection
