// A warp's part of a tile of rows, on its way through shared memory. As in staged_tile.cuh, the
// warp copies it with coalesced accesses, keeps it in the order of memory, and each thread works
// through 128 bytes. But here each row starts at its slot, or in a backward scan ends there. What
// the rows leave of their slots is garbage, which does no harm: no output depends on later items.
#pragma once

#include "kernels/block/operators.cuh"
#include "kernels/block/staged_tile.cuh"
#include "kernels/block/vector.cuh"
#include "kernels/scan/rows/row_tiling.cuh"

namespace pp::scan
{

using Swizzle = StagedTile<u32>;
using WarpStorage = Swizzle::Storage;

// The functions take the block's storage, which has a part for each warp.
template <class Bits>
class RowTile
{
  public:
    using Items = Vector<Bits>;
    static constexpr u32 THREAD_VECTORS = Swizzle::THREAD_VECTORS;
    static constexpr u32 THREAD_ITEMS = THREAD_VECTORS * Items::ITEMS, ITEMS = THREAD_ITEMS * WARP;
    static_assert(THREAD_ITEMS * sizeof(Bits) == PP_SCAN_LEAF_BYTES);

    template <class Tiling>
    PP_DEVICE RowTile(const Tiling &tiling, u32 tile)
        : shape(tiling.shape), slot_shift(min(tiling.slot_shift, log2_of(ITEMS)))
    {
        // After a shuffle, the compiler knows that the whole warp has one value.
        const Place first = tiling.place(from_lane(tile, 0), from_lane(warp(), 0) * ITEMS);
        columns = left_of(tiling.length, first.column, 1u << slot_shift);
        rows = shape.rows == 1 ? 1 : left_of(shape.rows, first.row, ITEMS >> slot_shift);
        lowest = tiling.lowest_index(first, rows, columns);
    }

    PP_DEVICE bool is_empty() const
    {
        return rows * columns == 0;
    }

    // Before load(): sets what the rows leave of the tile to `bits`.
    PP_DEVICE void pad(WarpStorage *storage, Code<Bits> bits) const
    {
        if (rows * columns == ITEMS)
            return;
#pragma unroll 1
        for (u32 i = lane(); i < Swizzle::VECTORS; i += WARP)
            storage[warp()].vectors[i] = Items::of([=](int) { return bits; }).pack();
        __syncwarp();
    }

    // The items have arrived after await_copies().
    PP_DEVICE void load(WarpStorage *storage, const void *array) const
    {
        move<true>(storage, const_cast<void *>(array));
    }

    PP_DEVICE void store(WarpStorage *storage, void *array) const
    {
        RowTile again = *this; // or what load() worked out would hold registers until now
        again.rows = from_lane(rows, 0);
        again.columns = from_lane(columns, 0);
        __syncwarp();
        again.template move<false>(storage, array);
    }

    // One of the thread's vectors, which count in the order of the scan.
    PP_DEVICE Items read_unordered(WarpStorage *storage, u32 vector) const
    {
        return Items::unpack(own(storage, vector));
    }

    // The same with its items in that order too.
    PP_DEVICE Items read(WarpStorage *storage, u32 vector) const
    {
        Items items = read_unordered(storage, vector);
        items.reverse_if(shape.backward);
        return items;
    }

    PP_DEVICE void write(WarpStorage *storage, u32 vector, Items items) const
    {
        items.reverse_if(shape.backward);
        own(storage, vector) = items.pack();
    }

  private:
    static constexpr u32 BYTES = sizeof(Bits);

    const pp_row_tiles &shape;
    u32 slot_shift;
    u32 rows, columns; // that the arrays have
    u64 lowest;        // of their indices

    PP_DEVICE static u32 left_of(u64 all, u64 first, u32 most)
    {
        return all > first ? u32(min(all - first, u64(most))) : 0;
    }

    // `offset` is in bytes, before the swizzle.
    template <class Unit>
    PP_DEVICE static Unit *staged(WarpStorage *storage, u32 offset)
    {
        const u32 flips = offset / THREAD_VECTORS & (THREAD_VECTORS - 1) * PP_VECTOR_BYTES;
        return reinterpret_cast<Unit *>(reinterpret_cast<char *>(storage) + (offset ^ flips));
    }

    PP_DEVICE uint4 &own(WarpStorage *storage, u32 vector) const
    {
        const u32 first =
            threadIdx.x * THREAD_VECTORS ^ (shape.backward ? Swizzle::VECTORS - 1 : 0);
        const u32 offset = (Swizzle::slot_of(first) ^ vector) * PP_VECTOR_BYTES;
        return *reinterpret_cast<uint4 *>(reinterpret_cast<char *>(storage) + offset);
    }

    template <bool Loads>
    PP_DEVICE void move(WarpStorage *storage, void *array) const
    {
        char *first = static_cast<char *>(array) + lowest * BYTES;
        const u64 gap = rows > 1 ? (shape.pitch - columns) * BYTES : 0;
        const bool is_aligned = reinterpret_cast<uintptr_t>(first) % PP_VECTOR_BYTES == 0;
        if (is_aligned && gap == 0 && rows * columns == ITEMS)
            move_whole<Loads>(storage, reinterpret_cast<uint4 *>(first));
        else if (is_aligned && (gap | columns * BYTES) % PP_VECTOR_BYTES == 0)
            move_rows<Loads, uint4, PP_ROW_TILE_VECTOR_BATCH>(storage, first, gap);
        else if (rows == 1 && columns == ITEMS)
            move_misaligned<Loads>(storage, reinterpret_cast<Bits *>(first));
        else
            move_rows<Loads, Bits, PP_ROW_TILE_BATCH>(storage, first, gap);
    }

    template <bool Loads>
    PP_DEVICE void move_whole(WarpStorage *storage, uint4 *first) const
    {
        const u32 offset = warp() * sizeof(WarpStorage) + lane() * PP_VECTOR_BYTES;
        move_batch<Loads, uint4, THREAD_VECTORS>([&](u32 i, auto move) { // the swizzle repeats
            move(true,
                 staged<uint4>(storage, offset + i % 2 * WARP * PP_VECTOR_BYTES) + i / 2 * 2 * WARP,
                 first + lane() + i * WARP);
        });
    }

    // A whole tile of one row, item by item. A lane keeps its place in the array's aligned
    // accesses, so the lanes that would begin before the tile take its last items instead.
    template <bool Loads>
    PP_DEVICE void move_misaligned(WarpStorage *storage, Bits *first) const
    {
        constexpr u32 BATCH = PP_ROW_TILE_BATCH;
        const u32 own = lane() - u32(reinterpret_cast<uintptr_t>(first) / BYTES % WARP);
        if (Loads && !is_async<Bits>())
            prefetch_line(first + lane() * THREAD_ITEMS);
#pragma unroll 1
        for (u32 done = 0; done < ITEMS; done += BATCH * WARP) {
            const u32 item = done + own, wrapped = item % ITEMS;
            const u32 offset = warp() * sizeof(WarpStorage) + item * BYTES;
            move_batch<Loads, Bits, BATCH>([&](u32 i, auto move) {
                if (i == 0)
                    move(true, staged<Bits>(storage, offset + (wrapped - item) * BYTES),
                         first + wrapped);
                else
                    move(true, staged<Bits>(storage, offset + i * WARP * BYTES),
                         first + int(item) + i * WARP);
            });
        }
    }

    // The lanes go through the rows' bytes as if there were no `gap` between them, and divide by
    // multiplying. The units before the first aligned access go first.
    template <bool Loads, class Unit, int BATCH>
    PP_DEVICE void move_rows(WarpStorage *storage, char *first, u64 gap) const
    {
        constexpr u32 STEP = WARP * sizeof(Unit);
        const u32 row_bytes = columns * BYTES, bytes = rows * row_bytes;
        const u32 reciprocal = rows > 1 && columns > 0 ? ~0u / row_bytes + 1 : 0;
        const u32 slack = (BYTES << slot_shift) - row_bytes, reach = bytes + (rows - 1) * slack;
        const u32 start =
            warp() * sizeof(WarpStorage) + (shape.backward ? sizeof(WarpStorage) - reach : 0);
        forget_derived(first); // or each access would work it out again
        const auto unit_at = [&](u32 at, u32 more, bool is_live, auto move) {
            const u32 row = __umulhi(at + more, reciprocal);
            move(is_live, staged<Unit>(storage, start + at + more + row * slack),
                 reinterpret_cast<Unit *>(first + at + row * gap + more));
        };
        const u32 own = lane() * sizeof(Unit);
        u32 head = 0;
        if constexpr (sizeof(Unit) < PP_VECTOR_BYTES) {
            if (Loads && !is_async<Unit>() && gap == 0 && lane() * PP_SCAN_LEAF_BYTES < bytes)
                prefetch_line(first + lane() * PP_SCAN_LEAF_BYTES);
            head = min(-u32(reinterpret_cast<uintptr_t>(first)) % STEP, bytes);
            move_batch<Loads, Unit, 1>([&](u32, auto move) { unit_at(own, 0, own < head, move); });
        }
        // Stores take whole batches without conditions, as the compiler would branch for each.
        u32 done = head;
#pragma unroll 1
        for (; done + (Loads ? 1 : BATCH * STEP) <= bytes; done += BATCH * STEP)
            move_batch<Loads, Unit, BATCH>([&](u32 i, auto move) {
                unit_at(done + own, i * STEP, !Loads || done + own + i * STEP < bytes, move);
            });
        if constexpr (!Loads) {
#pragma unroll 1
            for (u32 at = done + own; at < bytes; at += STEP)
                move_batch<Loads, Unit, 1>([&](u32, auto move) { unit_at(at, 0, true, move); });
        }
    }

    // unit(i, move) calls move(whether it is live, its place in the tile, its place in the array).
    template <bool Loads, class Unit, int BATCH, class UnitAt>
    PP_DEVICE static void move_batch(UnitAt unit)
    {
        Unit units[BATCH];
        unrolled<BATCH>([&](u32 i) {
            unit(i, [&](bool is_live, Unit *in_tile, Unit *in_array) {
                if constexpr (Loads && is_async<Unit>())
                    copy_async_if(is_live, in_tile, in_array);
                else if constexpr (Loads)
                    units[i] = is_live ? __ldcs(in_array) : Unit();
                else if (is_live)
                    __stcs(in_array, *in_tile);
            });
        });
        if constexpr (Loads && !is_async<Unit>())
            unrolled<BATCH>([&](u32 i) {
                unit(i, [&](bool is_live, Unit *in_tile, Unit *) {
                    if (is_live)
                        *in_tile = units[i];
                });
            });
    }

    // Whether a copy to shared memory needs no register.
    template <class Unit>
    PP_DEVICE static constexpr bool is_async()
    {
#if __CUDA_ARCH__ >= 800
        return sizeof(Unit) >= 4;
#else
        return false;
#endif
    }
};

// Takes 16-bit items straight from their halves of words.
template <parprim_type Type, class Items, class Sum>
PP_DEVICE void widen_vector(Sum *sums, Items items)
{
    unrolled<Items::ITEMS>([&](int i) {
        if constexpr (Type == PARPRIM_F16) {
            u16 halves[2];
            asm("mov.b32 {%0, %1}, %2;"
                : "=h"(halves[0]), "=h"(halves[1])
                : "r"(items.words[i / 2]));
            sums[i] = pp_widen_f16(halves[i % 2]);
        } else if constexpr (Type == PARPRIM_BF16) {
            sums[i] =
                pp_float_of(i % 2 ? items.words[i / 2] & 0xFFFF0000 : items.words[i / 2] << 16);
        } else {
            sums[i] = FloatOperator<Type, PP_OP_SUM>::widen(items[i]);
        }
    });
}

// The vector of so many sums. Newer GPUs round two to 16 bits in one instruction.
template <parprim_type Type, class Sum>
PP_DEVICE auto narrow_vector(const Sum *sums)
{
    using Format = FloatOperator<Type, PP_OP_SUM>;
    using Items = Vector<typename Format::Bits>;
    Items items = {};
#if __CUDA_ARCH__ >= 800
    if constexpr (Type == PARPRIM_F16)
        unrolled<Items::WORDS>([&](int i) {
            asm("cvt.rn.f16x2.f32 %0, %1, %2;"
                : "=r"(items.words[i])
                : "f"(sums[2 * i + 1]), "f"(sums[2 * i]));
        });
    else if constexpr (Type == PARPRIM_BF16)
        unrolled<Items::WORDS>([&](int i) {
            asm("cvt.rn.bf16x2.f32 %0, %1, %2;"
                : "=r"(items.words[i])
                : "f"(sums[2 * i + 1]), "f"(sums[2 * i]));
        });
    else
#endif
        items = Items::of([&](int i) { return Format::narrow(sums[i]); });
    return items;
}

} // namespace pp::scan
