// A tile of pairs: where it comes from and goes to, and how a block holds it.
#pragma once

#include "kernels/sort/values.cuh"

namespace pp::sort
{

// A warp-striped layout, padded so that every thread has the same number of items: the least
// multiple of BATCH that covers the tile. Only loads then have to test which items exist.
template <int Items>
struct PaddedTile {
    static constexpr int BATCH = PP_SORT_PADDED_KEYS;
    u32 count, items, first;

    PP_DEVICE explicit PaddedTile(u32 real_count)
        : count(real_count), items((count + BATCH * blockDim.x - 1) / (BATCH * blockDim.x) * BATCH),
          first(warp() * WARP * items + lane())
    {
    }

    PP_DEVICE u32 padding() const
    {
        return items * blockDim.x - count;
    }

    // How many positions lie between this thread's first and the end of its real items. It is
    // recomputed at each call, or the compiler would hold a predicate for every item.
    PP_DEVICE int left() const
    {
        u32 end = min(count, first + items * WARP);
        forget_derived(end);
        return end - first;
    }

    template <class Held, int Count, class T>
    PP_DEVICE void load(Held (&to)[Count], const T *from, int first_item = 0) const
    {
        const int real = left();
        unrolled<Count>([&](int i) {
            if ((first_item + i) * int(WARP) < real)
                to[i] = __ldcs(from + first + (first_item + i) * WARP);
        });
    }

    template <int Count = Items, class Body>
    PP_DEVICE void each(Body body, int first_item = 0) const
    {
        unrolled<Count / BATCH>([&](int batch) {
            if (u32(first_item + batch * BATCH) < items)
                unrolled<BATCH>([&](int i) { body(first_item + batch * BATCH + i, 0); });
        });
    }

    template <class Body>
    PP_DEVICE void each_in_all_lanes(Body body) const
    {
        each([&](int i, size_t) { body(i, true); });
    }
};

// All that a block needs to know of its tile. One thread works it out, in shared memory.
template <class I>
struct PairTile {
    u32 index;
    u32 count; // 0 if none is left
    Segment segment;
    const typename I::Key *keys_from;
    typename I::Key *keys_to; // the start of the segment for a scatter, of the tile for a copy
    Values values;

    PP_DEVICE void describe(const BlockWork &work, u32 tile_index)
    {
        const Arguments &arguments = work.arguments;
        index = tile_index;
        count = 0;
        if (index >= work.tiles())
            return;
        segment = work.owner_of(index);
        const Tile tile(arguments, segment, index);
        const u64 target_index = segment.move == PP_SORT_COPY ? tile.begin : segment.begin;
        count = tile.count;
        keys_from = I::keys(arguments, segment.array, tile.begin);
        keys_to = I::keys(arguments, segment.target, target_index);
        values = Values(arguments, segment.target, target_index, segment.array, tile.begin);
    }
};

} // namespace pp::sort
