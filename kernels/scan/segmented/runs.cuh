// Reduce by key is a scan by key that writes only the last output of each run of equal keys. A
// second look-back counts the runs. Whoever writes a run's total also writes the first key of the
// next run.
#pragma once

#include "kernels/block/keys.cuh"
#include "kernels/block/look_back.cuh"
#include "kernels/block/operators.cuh"
#include "kernels/block/staged_tile.cuh"
#include "kernels/scan/segmented/segmented.h"

namespace pp::segmented
{

template <u32 LEAST>
PP_DEVICE void copy_item(void *array, u64 index, const void *from, u32 bytes)
{
    with_unit<LEAST>(bytes, [&](auto unit) {
        using Unit = std::conditional_t<sizeof unit == 16, u128, decltype(unit)>;
        static_cast<Unit *>(array)[index] = *static_cast<const Unit *>(from);
    });
}

PP_DEVICE const char *key_at(const pp_heads &keys, u64 index)
{
    return static_cast<const char *>(keys.array) + index * keys.bytes;
}

// The greatest number below 32 whose count_before() is at most `rank`.
template <class CountBefore>
PP_DEVICE u32 find_rank(u32 rank, CountBefore count_before)
{
    u32 found = 0;
#pragma unroll
    for (u32 step = WARP / 2; step > 0; step /= 2)
        found += count_before(found + step) <= rank ? step : 0;
    return found;
}

// Counts of the runs that end in each of a tile's warps.
struct RunCounts {
    u32 within[PP_SEGMENTED_TILE_WARPS];
    u64 before[PP_SEGMENTED_TILE_WARPS];

    // From every warp. A thread with several runs prefetches its keys, which write_runs() will
    // read.
    PP_DEVICE void count(const pp_heads &keys, u64 first, u32 tails)
    {
        const u32 own = __popc(tails), through = warp_inclusive_sum(own);
        if (own > 1)
            prefetch_line(key_at(keys, first));
        if (lane() == WARP - 1)
            within[warp()] = through;
    }

    // From one whole warp.
    PP_DEVICE void scan(const pp_segmented_scan_arguments &arguments, ClaimedTile tile, u32 tiles)
    {
        const LookBack<IntegerOperator<u64, PP_OP_SUM>> look_back{arguments.states, tile, {}, 1};
        const u32 own = lane() < PP_SEGMENTED_TILE_WARPS ? within[lane()] : 0;
        const u32 through = warp_inclusive_sum(own);
        const u64 total = from_lane(through, WARP - 1);
        look_back.publish(total);
        const u64 prefix = look_back.exclusive_prefix(total);
        if (lane() < PP_SEGMENTED_TILE_WARPS)
            before[lane()] = prefix + through - own;
        if (lane() == 0 && tile.index == tiles - 1)
            *arguments.count_out = prefix + total;
    }
};

// The lanes take the warp's runs in turn, from an output whose index is a multiple of 32, so that
// stores fill their sectors. Each finds the thread in which its run ends, and then the item.
template <u32 LEAST, class Word>
PP_DEVICE void write_runs(const pp_segmented_scan_arguments &arguments,
                          const StagedTile<Word> &staged, u32 tails, const RunCounts &counts,
                          u64 count)
{
    const u32 bytes = arguments.out.format.bytes, runs = counts.within[warp()];
    const u64 place = counts.before[warp()];
    const u32 earlier = warp_inclusive_sum(u32(__popc(tails))) - __popc(tails);
    const bool is_first = staged.first == 0; // then a run -1 brings the first key of all
#pragma unroll 1
    for (int row = -int(is_first ? WARP : place % WARP); row < int(runs); row += WARP) {
        const u32 run = row + lane();
        const u32 owner = find_rank(run, [&](u32 i) { return from_lane(earlier, i); });
        const u32 ends = from_lane(tails, owner);
        const u32 tail = owner * staged.THREAD_ITEMS +
                         find_rank(run - from_lane(earlier, owner),
                                   [&](u32 i) { return u32(__popc(ends << (WARP - i))); });
        const u64 next = run < runs ? staged.first + tail + 1 : is_first && run == ~0u ? 0 : count;
        if (run < runs)
            copy_item<LEAST>(arguments.out.items, place + run, staged.item(tail, bytes), bytes);
        if (next < count)
            copy_item<1>(arguments.keys_out, place + (run + 1), key_at(arguments.heads, next),
                         arguments.heads.bytes);
    }
}

} // namespace pp::segmented
