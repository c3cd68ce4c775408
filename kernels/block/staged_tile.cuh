// The staged tile loader, for kernels in which each thread works through 128 bytes of neighbouring
// items: the blocked arrangement. A warp copies its tile to shared memory with coalesced accesses,
// and works on it there. CUB's transposing BlockLoad would pass the items through registers, and
// keep them there; nor can it skip the padding of rows, or take the items' width at run time.
//
// The tile is kept in the order of the array, as vectors of 4 or 2 words. On their way in and out,
// items that are narrower than a word lie at the beginning of their vector.
#pragma once

#include "kernels/block/units.cuh"

namespace pp
{

// Where the GPU can, the unit travels without a register, and has arrived after await_copies().
template <class Unit>
PP_DEVICE void copy_async(Unit *shared, const Unit *global)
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

// As one predicated instruction, where the compiler might branch round copy_async().
template <class Unit>
PP_DEVICE void copy_async_if(bool condition, Unit *shared, const Unit *global)
{
    static_assert(sizeof(Unit) >= 4);
#if __CUDA_ARCH__ >= 800
    const u32 to = u32(__cvta_generic_to_shared(shared));
    const size_t from = __cvta_generic_to_global(global);
    if constexpr (sizeof(Unit) == 16)
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p cp.async.cg.shared.global [%1], "
                     "[%2], 16; }" ::"r"(u32(condition)),
                     "r"(to), "l"(from)
                     : "memory");
    else
        asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p cp.async.ca.shared.global [%1], "
                     "[%2], %3; }" ::"r"(u32(condition)),
                     "r"(to), "l"(from), "n"(int(sizeof(Unit)))
                     : "memory");
#else
    if (condition)
        *shared = *global;
#endif
}

// From the whole warp.
PP_DEVICE void await_copies()
{
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
    __syncwarp();
}

// Items are numbered as if rows had no padding. An array without rows has a padding of 0.
struct RowLayout {
    u64 length, padding;
};

// Steps evenly through the items of one tile, and keeps their address without dividing again. A row
// that is longer than any tile ends at most once, so lengths can be cut to 32 bits.
struct RowCursor {
    static constexpr u64 LONG_ROW = 1 << 30;
    char *address;
    u64 step_bytes, padding_bytes;
    u32 length, step_columns = 0;
    u32 row_left = LONG_ROW; // items from this one to its row's end

    PP_DEVICE RowCursor(char *array, u32 bytes, RowLayout rows, u64 item, u32 step)
    {
        address = array + item * bytes;
        step_bytes = step * bytes;
        padding_bytes = rows.padding * bytes;
        length = u32(min(rows.length, LONG_ROW));
        if (rows.padding == 0)
            return;
        const u64 row = item / rows.length;
        address += row * padding_bytes;
        step_bytes += step / length * padding_bytes;
        step_columns = step % length;
        row_left = u32(min((row + 1) * rows.length - item, LONG_ROW));
    }

    PP_DEVICE void advance()
    {
        address += step_bytes;
        if (row_left <= step_columns) {
            row_left += length;
            address += padding_bytes;
        }
        row_left -= step_columns;
    }
};

// One warp's tile. In load() and store(), an item has `bytes`, which are at least LEAST.
template <class Word>
struct StagedTile {
    static constexpr u32 THREAD_VECTORS = 8, VECTORS = THREAD_VECTORS * WARP;
    static constexpr u32 VECTOR_WORDS = sizeof(uint4) / sizeof(Word);
    static constexpr u32 THREAD_ITEMS = THREAD_VECTORS * VECTOR_WORDS, ITEMS = THREAD_ITEMS * WARP;

    struct alignas(THREAD_VECTORS * sizeof(uint4)) Storage {
        uint4 vectors[VECTORS];
    };

    uint4 *vectors;
    u64 first;
    u32 live_begin, live; // the items that are read and written

    // The tile starts at item `first`, and only those from `begin` up to `end` are live.
    PP_DEVICE StagedTile(Storage &shared, u64 first, u64 begin, u64 end)
        : vectors(shared.vectors), first(first), live_begin(place_of(begin)),
          live(place_of(end) - live_begin)
    {
    }

    // A swizzle, by which neither 8 neighbouring vectors, nor one of each of 8 threads, share a
    // bank.
    PP_DEVICE static u32 slot_of(u32 vector)
    {
        return vector ^ (vector / THREAD_VECTORS % THREAD_VECTORS);
    }

    PP_DEVICE uint4 &vector(u32 number) const
    {
        return vectors[slot_of(number)];
    }

    PP_DEVICE char *item(u32 number, u32 bytes) const
    {
        return reinterpret_cast<char *>(&vector(number / VECTOR_WORDS)) +
               number % VECTOR_WORDS * bytes;
    }

    // The items have arrived after await_copies().
    template <u32 LEAST>
    PP_DEVICE void load(const void *array, u32 bytes, RowLayout rows) const
    {
        each_unit<LEAST>(const_cast<void *>(array), bytes, rows,
                         [](auto *staged, auto *item) { copy_async(staged, item); });
    }

    template <u32 LEAST>
    PP_DEVICE void store(void *array, u32 bytes, RowLayout rows) const
    {
        each_unit<LEAST>(array, bytes, rows,
                         [](auto *staged, auto *item) { __stcs(item, *staged); });
    }

  private:
    PP_DEVICE u32 place_of(u64 index) const
    {
        return index > first ? u32(min(index - first, u64(ITEMS))) : 0;
    }

    // Calls move(place in the tile, place in the array) with pointers to units that cover the live
    // items.
    template <u32 LEAST, class Move>
    PP_DEVICE void each_unit(void *array, u32 bytes, RowLayout rows, Move move) const
    {
        char *const items = static_cast<char *>(array);
        const bool is_vectorised =
            live == ITEMS &&
            (reinterpret_cast<uintptr_t>(array) & (VECTOR_WORDS * bytes - 1)) == 0 &&
            (rows.padding == 0 || (rows.length | rows.padding) % VECTOR_WORDS == 0);
        if (is_vectorised && rows.padding == 0 && bytes == sizeof(Word)) {
            uint4 *own = reinterpret_cast<uint4 *>(items + first * sizeof(Word)) + lane();
            unrolled<THREAD_VECTORS>(
                [&](int i) { move(&vector(i * WARP + lane()), own + i * WARP); });
            return;
        }
        const u32 unit_items = is_vectorised ? VECTOR_WORDS : 1;
        const u32 own = lane() * unit_items, step = WARP * unit_items;
        RowCursor cursor(items, bytes, rows, first + own, step);
        // This loop is bound by its instructions, so it steps the address that item() would
        // compute.
        u32 unswizzled = u32(__cvta_generic_to_shared(vectors + own / VECTOR_WORDS)) +
                         own % VECTOR_WORDS * bytes;
        with_unit<LEAST>(unit_items * bytes, [&](auto unit) {
            using Unit = decltype(unit);
#pragma unroll 1
            for (u32 i = own; i < ITEMS; i += step, unswizzled += step * sizeof(Word)) {
                const u32 staged = unswizzled ^ i / THREAD_ITEMS % THREAD_VECTORS * sizeof(uint4);
                if (i - live_begin < live)
                    move(static_cast<Unit *>(__cvta_shared_to_generic(staged)),
                         reinterpret_cast<Unit *>(cursor.address));
                cursor.advance();
            }
        });
    }
};

} // namespace pp
