// A warp's tile of a formula: its slots in shared memory, and the step that works on them.
//
// A slot holds its items in their order, so a column arrives by a plain copy. Lanes take them in
// pairs: lane l has pair l of each row of 32 pairs. A pair of the widest items is one vector, so
// every width is read without bank conflicts and stored in whole sectors.
#pragma once

#include "kernels/block/registers.cuh"
#include "kernels/map/map.h"

namespace pp::map
{

// A pp_map_step in four registers. The compiler would unpack all fields of the struct for every
// step, whichever it uses.
struct Step {
    u64 fields, value;

#define PP_MAP_FIELD(name)                                                                         \
    PP_DEVICE u32 name() const                                                                     \
    {                                                                                              \
        constexpr int AT = offsetof(pp_map_step, name);                                            \
        return byte_of(u32(fields >> AT / 4 * 32), AT % 4);                                        \
    }
    PP_MAP_FIELD(op)
    PP_MAP_FIELD(a)
    PP_MAP_FIELD(b)
    PP_MAP_FIELD(c)
    PP_MAP_FIELD(result)
    PP_MAP_FIELD(array)
    PP_MAP_FIELD(item_bytes)
#undef PP_MAP_FIELD

    PP_DEVICE bool has_any(u32 flags) const
    {
        return u32(fields) & flags << 8 * offsetof(pp_map_step, flags);
    }
};

template <class Word>
struct alignas(2 * sizeof(Word)) Pair {
    Word even, odd;
};

template <int ThreadItems>
struct Tile {
    static constexpr int ROWS = ThreadItems / 2;
    static constexpr u32 ITEMS = WARP * ThreadItems;
    static constexpr u32 SLOT_BYTES = ITEMS * sizeof(u32);

    u32 slots; // their address in shared memory
    u32 count; // of its items that are below the call's count
    u64 first; // its first i

    template <class Word>
    PP_DEVICE Word *items(u32 slot) const
    {
        return static_cast<Word *>(__cvta_shared_to_generic(slots + slot * SLOT_BYTES));
    }

    // The lane's pair of a row.
    template <class Word>
    PP_DEVICE Pair<Word> &pair(u32 slot, int row) const
    {
        return (items<Pair<Word>>(slot) + lane())[row * WARP];
    }

    // The same, of an operand that may also be the step's immediate.
    template <class Word>
    PP_DEVICE Pair<Word> operand(Step step, u32 place, int row) const
    {
        if (place == PP_MAP_IMMEDIATE)
            return {Word(step.value), Word(step.value)};
        return pair<Word>(place, row);
    }
};

} // namespace pp::map
