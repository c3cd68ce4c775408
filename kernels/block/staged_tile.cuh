// A warp's strip in shared memory, where each lane can take a group of neighbouring items.
//
// The strip is kept in the order of the array, as packs of 16 bytes. A pack holds the words of 4 or
// 2 items, or on the way in and out, the items themselves at its beginning.
#pragma once

#include "kernels/block/thread.cuh"
#include "kernels/scan/segmented/segmented.h"

namespace pp::segmented
{

constexpr u32 GROUP_PACKS = PP_SEGMENTED_GROUP_BYTES / sizeof(uint4);
constexpr u32 STRIP_PACKS = GROUP_PACKS * WARP;

// Where the GPU can, the unit travels without a register, and arrives by finish_fetches().
template <class Unit>
PP_DEVICE void fetch(Unit *shared, const Unit *global)
{
#if __CUDA_ARCH__ >= 800
    if constexpr (sizeof(Unit) >= 4) {
        const u32 to = u32(__cvta_generic_to_shared(shared));
        const size_t from = __cvta_generic_to_global(global);
        if constexpr (sizeof(Unit) == 16)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from)
                         : "memory");
        else
            asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(from),
                         "n"(int(sizeof(Unit)))
                         : "memory");
    } else
#endif
        *shared = *global;
}

PP_DEVICE void finish_fetches()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncwarp();
}

// Calls body(an unsigned type of `bytes`), which are at least LEAST.
template <u32 LEAST, class Body>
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

// Walks the items in equal steps, and skips the padding between rows.
struct Cursor {
    u64 index, stride;
    u64 row_left = ~u64(0); // items from this one to its row's end
    u32 step_columns = 0;

    PP_DEVICE Cursor(const pp_heads &rows, u64 item, u32 step) : index(item), stride(step)
    {
        if (rows.padding == 0)
            return;
        const u64 row = item / rows.length;
        const u32 step_rows = rows.length > step ? 0 : step / u32(rows.length);
        index += row * rows.padding;
        stride += step_rows * rows.padding;
        row_left = (row + 1) * rows.length - item;
        step_columns = step - step_rows * u32(rows.length);
    }

    PP_DEVICE void advance(const pp_heads &rows)
    {
        index += stride;
        if (row_left <= step_columns) {
            row_left += rows.length;
            index += rows.padding;
        }
        row_left -= step_columns;
    }
};

template <class Word>
struct Strip {
    static constexpr u32 PACK_ITEMS = sizeof(uint4) / sizeof(Word);
    static constexpr u32 GROUP_ITEMS = GROUP_PACKS * PACK_ITEMS;
    static constexpr u32 ITEMS = STRIP_PACKS * PACK_ITEMS;

    uint4 *packs;
    u64 first;
    u32 begin, live; // the items within the extent

    PP_DEVICE Strip(uint4 *storage, u64 first_item, pp_extent extent)
        : packs(storage), first(first_item), begin(place_of(extent.begin)),
          live(place_of(extent.end) - begin)
    {
    }

    // Shuffled so that neither 8 neighbouring packs, nor one of each of 8 groups, share a bank.
    PP_DEVICE static u32 slot_of(u32 pack)
    {
        return pack ^ (pack / GROUP_PACKS % GROUP_PACKS);
    }

    PP_DEVICE uint4 &pack(u32 number) const
    {
        return packs[slot_of(number)];
    }

    PP_DEVICE char *item(u32 number, u32 bytes) const
    {
        return reinterpret_cast<char *>(&pack(number / PACK_ITEMS)) + number % PACK_ITEMS * bytes;
    }

    // Calls move(place in the strip, place in the array) with pointers to units that cover the
    // live items. An item has at least LEAST bytes.
    template <u32 LEAST, class Move>
    PP_DEVICE void each_unit(const void *array, u32 bytes, const pp_heads &rows, Move move) const
    {
        char *const items = static_cast<char *>(const_cast<void *>(array));
        const bool in_packs =
            live == ITEMS && (reinterpret_cast<uintptr_t>(array) & (PACK_ITEMS * bytes - 1)) == 0 &&
            (rows.padding == 0 || (rows.length | rows.padding) % PACK_ITEMS == 0);
        if (in_packs && rows.padding == 0 && bytes == sizeof(Word)) {
            uint4 *own = reinterpret_cast<uint4 *>(items + first * sizeof(Word)) + lane();
            unrolled<GROUP_PACKS>([&](int i) { move(&pack(i * WARP + lane()), own + i * WARP); });
            return;
        }
        const u32 unit_items = in_packs ? PACK_ITEMS : 1;
        Cursor cursor(rows, first + lane() * unit_items, WARP * unit_items);
        with_unit<LEAST>(unit_items * bytes, [&](auto unit) {
            using Unit = decltype(unit);
#pragma unroll 1
            for (u32 i = lane() * unit_items; i < ITEMS; i += WARP * unit_items) {
                if (i - begin < live)
                    move(reinterpret_cast<Unit *>(item(i, bytes)),
                         reinterpret_cast<Unit *>(items + cursor.index * bytes));
                cursor.advance(rows);
            }
        });
    }

  private:
    PP_DEVICE u32 place_of(u64 index) const
    {
        return index > first ? u32(min(index - first, u64(ITEMS))) : 0;
    }
};

} // namespace pp::segmented
