// A tile of a stable move: where it comes from and goes to, and how a block holds it.
#pragma once

#include "kernels/sort/digit_runs.cuh"
#include "kernels/sort/look_back.cuh"
#include "kernels/sort/values.cuh"

namespace pp::sort
{

// A warp-striped layout, padded to whole warps. A warp then has all of its items or none, and its
// code runs straight through; only loads have to test which items exist.
template <int Items>
struct PaddedTile : WarpStriped<Items> {
    static constexpr u32 WARP_ITEMS = Items * WARP;
    const u32 count;
    const bool has_any = __any_sync(ALL_LANES, this->has(0));

    PP_DEVICE explicit PaddedTile(u32 real_count)
        : WarpStriped<Items>(real_count), count(real_count)
    {
    }

    PP_DEVICE u32 padded_count() const
    {
        return (count + WARP_ITEMS - 1) / WARP_ITEMS * WARP_ITEMS;
    }

    // Items that do not exist read as 0.
    template <class Held, class T>
    PP_DEVICE void load(Held (&to)[Items], const T *from) const
    {
        const T *own = from + this->first;
        forget_derived(own);
        own = known_global(own);
        if (this->has(Items - 1)) {
            unrolled<Items>([&](int i) { to[i] = __ldcs(own + i * WARP); });
        } else {
            int real = this->left; // or the compiler would hold a predicate for every item
            forget_derived(reinterpret_cast<u32 &>(real));
            unrolled<Items>(
                [&](int i) { to[i] = i * int(WARP) < real ? __ldcs(own + i * WARP) : 0; });
        }
    }

    template <class Body>
    PP_DEVICE void each(Body body) const
    {
        if (has_any)
            unrolled<Items>([&](int i) { body(i, this->first + i * WARP); });
    }

    template <class Body>
    PP_DEVICE void each_in_all_lanes(Body body) const
    {
        each([&](int i, u32) { body(i, true); });
    }
};

// All that a block needs to know of its tile. One thread works it out, in shared memory.
template <class I>
struct StableTile {
    u32 index;
    u32 count; // 0 if none is left
    bool may_publish;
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
        may_publish = has_ring_slot(work, index);
        const Tile tile(arguments, segment, index);
        const u64 target_index = segment.move == PP_SORT_COPY ? tile.begin : segment.begin;
        count = tile.count;
        keys_from = I::keys(arguments, segment.array, tile.begin);
        keys_to = I::keys(arguments, segment.target, target_index);
        values = Values(arguments, segment.target, target_index, segment.array, tile.begin);
    }

    // From the whole block.
    PP_DEVICE void copy(const Arguments &arguments) const
    {
        copy_run(keys_to, keys_from, count);
        if (!values.from)
#pragma unroll 1
            for (u32 at = threadIdx.x; values.bytes && at < count; at += blockDim.x)
                values.write_position(at, at);
        else if (arguments.value_unit == 1)
            copy_run(values.to, values.from, count * values.bytes);
        else
            copy_run(values.to_as<u32>(), values.from_as<u32>(), count * values.bytes / 4);
    }

  private:
    template <class T>
    PP_DEVICE static void copy_run(T *to, const T *from, u32 count)
    {
        constexpr int BATCH = PP_SORT_COPY_LOADS;
        to = known_global(to);
        u32 at = warp() * BATCH * WARP + lane();
        forget_derived(at);
#pragma unroll 1
        for (; at < count; at += BATCH * blockDim.x) {
            const WarpStriped<BATCH> layout(count, at - lane());
            T items[BATCH] = {};
            layout.each([&](int i, size_t index) { items[i] = __ldcs(from + index); });
            layout.each([&](int i, size_t index) { to[index] = items[i]; });
        }
    }
};

// Its warp takes no part in the look-back, unless the block is small.
PP_DEVICE bool takes_tiles()
{
    return threadIdx.x == blockDim.x - 1;
}

// A block's present tile and its next.
template <class I>
struct StableTiles {
    StableTile<I> tiles[2];
    u32 warp_totals[WARP];
    DigitRuns runs;

    PP_DEVICE static StableTiles &held()
    {
        __shared__ StableTiles shared;
        return shared;
    }
};

} // namespace pp::sort
