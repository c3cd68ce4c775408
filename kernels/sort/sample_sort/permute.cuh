// Moves a block's items to their places by way of shared memory, so that the stores coalesce.
#pragma once

#include "kernels/block/staged_tile.cuh"
#include "kernels/sort/sample_sort/tuning.h"

namespace pp::sample_sort
{

// Calls body(first + offset) for each index below `count`. A warp takes several rows of 32 at once,
// so that the offsets are constants.
template <class Body>
PP_DEVICE void each_index(u32 count, Body body)
{
    constexpr u32 BATCH = PP_PERMUTE_BATCH;
    u32 first = warp() * BATCH * WARP + lane();
#pragma unroll 1
    for (; first + (BATCH - 1) * WARP < count; first += BATCH * blockDim.x)
        body(std::integral_constant<int, BATCH>(), first);
#pragma unroll 1
    for (; first < count; first += WARP)
        body(std::integral_constant<int, 1>(), first);
}

struct Permutation {
    const u16 *places; // of each item, in shared memory
    void *staged;
    u32 count;

    // Writes out the staged units.
    template <class Unit>
    PP_DEVICE void store(Unit *to, u32 stride = 1) const
    {
        __syncthreads();
        each_index(count, [&](auto batch, u32 first) {
            constexpr int ROWS = decltype(batch)::value;
            Unit held[ROWS];
            unrolled<ROWS>(
                [&](int row) { held[row] = static_cast<Unit *>(staged)[first + row * WARP]; });
            unrolled<ROWS>(
                [&](int row) { (to + first * stride)[row * WARP * stride] = held[row]; });
        });
    }

    // Sets to[places[i]] to from[source(i)], or with no `from` to source(i). Items have `bytes`,
    // and are aligned to that if `is_aligned`. Begins with a barrier, and `staged` is free again
    // after the next.
    template <class Source>
    PP_DEVICE void move(void *to, const void *from, u32 bytes, bool is_aligned, Source source) const
    {
        if (is_aligned && bytes == 4)
            move_units(static_cast<u32 *>(to), static_cast<const u32 *>(from), source);
        else if (is_aligned && bytes == 8)
            move_units(static_cast<u64 *>(to), static_cast<const u64 *>(from), source);
        else
            for (u32 byte = 0; byte < bytes; byte++)
                move_byte(static_cast<u8 *>(to), static_cast<const u8 *>(from), bytes, byte,
                          source);
    }

  private:
    template <class Unit, class Source>
    PP_DEVICE void move_units(Unit *to, const Unit *from, Source source) const
    {
        Unit *const units = static_cast<Unit *>(staged);
        __syncthreads();
        each_index(count, [&](auto batch, u32 first) {
            constexpr int ROWS = decltype(batch)::value;
            u32 targets[ROWS], sources[ROWS];
            unrolled<ROWS>([&](int row) {
                targets[row] = places[first + row * WARP];
                sources[row] = source(first, row);
            });
            if (from)
                unrolled<ROWS>(
                    [&](int row) { copy_async(units + targets[row], from + sources[row]); });
            else
                unrolled<ROWS>([&](int row) { units[targets[row]] = sources[row]; });
        });
        await_copies();
        store(to);
    }

    template <class Source>
    PP_DEVICE void move_byte(u8 *to, const u8 *from, u32 bytes, u32 byte, Source source) const
    {
        __syncthreads();
#pragma unroll(PP_PERMUTE_BATCH)
        for (u32 i = threadIdx.x; i < count; i += blockDim.x)
            static_cast<u8 *>(staged)[places[i]] =
                from ? from[source(i, 0) * bytes + byte] : u8(u64(source(i, 0)) >> 8 * byte);
        store(to + byte, bytes);
    }
};

} // namespace pp::sample_sort
