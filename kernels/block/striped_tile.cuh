// The striped tile loader, for kernels that rank or vote on items: CUB's warp-striped arrangement.
// Each warp has `Items` rows of 32 neighbouring items, and a lane has one item of each row.
// Accesses coalesce at any alignment, and offsets are constants whatever the block's size, which
// CUB's BlockLoad needs at compile time.
#pragma once

#include "kernels/block/thread.cuh"

namespace pp
{

template <int Items>
struct WarpStriped {
    u32 first; // this thread's first position in the tile
    int left;  // positions from there to the end; may be negative

    // The tile has `count` items, and this warp's rows start at `begin`.
    PP_DEVICE explicit WarpStriped(u32 count, u32 begin = warp() * WARP * Items)
        : first(begin + lane()), left(int(count) - int(first))
    {
    }

    PP_DEVICE bool has(int item) const
    {
        return item * int(WARP) < left;
    }

    // Items that do not exist read as 0.
    template <class Held, class T>
    PP_DEVICE void load(Held (&items)[Items], const T *tile) const
    {
        const T *own = tile + first;
        unrolled<Items>([&](int i) {
            items[i] = {};
            if (has(i))
                items[i] = own[i * WARP];
        });
    }

    // Calls body(item, position) for each item that exists. Full threads skip the checks.
    template <class Body>
    PP_DEVICE void each(Body body) const
    {
        if (has(Items - 1))
            unrolled<Items>([&](int i) { body(i, size_t(first) + i * WARP); });
        else
            in_batches(left, [&](int i) {
                if (has(i))
                    body(i, size_t(first) + i * WARP);
            });
    }

    // Calls body(item, whether it exists) in all lanes together, so that it may shuffle and vote.
    template <class Body>
    PP_DEVICE void each_in_all_lanes(Body body) const
    {
        in_batches(left + int(lane()), [&](int i) { body(i, has(i)); });
    }

  private:
    // Skips the batches that begin at or past `end`, so that a short run is quick.
    template <class Body>
    PP_DEVICE static void in_batches(int end, Body body)
    {
        constexpr int BATCH = Items % 6 ? Items : 6;
        unrolled<Items / BATCH>([&](int batch) {
            if (batch * BATCH * int(WARP) < end)
                unrolled<BATCH>([&](int i) { body(batch * BATCH + i); });
        });
    }
};

} // namespace pp
