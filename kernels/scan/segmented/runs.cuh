// Reduce by key: the last value of each run goes out, with the first key of the next.
#pragma once

#include "kernels/block/keys.cuh"
#include "kernels/block/look_back.cuh"
#include "kernels/block/operators.cuh"
#include "kernels/block/prefetch.cuh"
#include "kernels/block/staged_tile.cuh"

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

// Counts of the runs that end in a tile's strips.
struct RunCounts {
    u32 within[PP_SEGMENTED_TILE_STRIPS];
    u64 before[PP_SEGMENTED_TILE_STRIPS];

    // From every warp. Keys that lie close together are worth fetching ahead.
    PP_DEVICE void count(const pp_heads &keys, u64 first, u32 tails)
    {
        const u32 own = __popc(tails), through = warp_inclusive_sum(own);
        if (own > 1)
            prefetch_line(key_at(keys, first));
        if (lane() == WARP - 1)
            within[warp()] = through;
    }

    // From one whole warp.
    PP_DEVICE void place(const pp_segmented_scan_arguments &arguments, scan::Turn turn, u32 tiles)
    {
        const pp_scan_board board = scan::second_board(arguments.board);
        const scan::LookBack<scan::IntegerOperator<u64, PP_OP_SUM>> look_back{board, turn};
        const u32 own = lane() < PP_SEGMENTED_TILE_STRIPS ? within[lane()] : 0;
        const u32 through = warp_inclusive_sum(own);
        const u64 total = __shfl_sync(ALL_LANES, through, WARP - 1);
        if (gridDim.x > 1)
            look_back.post_total(total);
        const u64 base = look_back.tile_base(total);
        if (lane() < PP_SEGMENTED_TILE_STRIPS)
            before[lane()] = base + through - own;
        if (lane() == 0 && turn.tile == tiles - 1)
            *arguments.count_out = base + total;
    }
};

// The lanes take the strip's outputs in turn, from a boundary on, so that stores fill their
// sectors.
template <u32 LEAST, class Word>
PP_DEVICE void write_runs(const pp_segmented_scan_arguments &arguments, const Strip<Word> &strip,
                          u32 tails, const RunCounts &counts, u64 count)
{
    const u32 bytes = arguments.out.format.bytes, runs = counts.within[warp()];
    const u64 place = counts.before[warp()];
    const u32 earlier = warp_inclusive_sum(u32(__popc(tails))) - __popc(tails);
    const bool opens = strip.first == 0; // then a run -1 brings the first key
#pragma unroll 1
    for (int row = -int(opens ? WARP : place % WARP); row < int(runs); row += WARP) {
        const u32 run = row + lane();
        const u32 group = find_rank(run, [&](u32 i) { return __shfl_sync(ALL_LANES, earlier, i); });
        const u32 ends = __shfl_sync(ALL_LANES, tails, group);
        const u32 tail = group * strip.GROUP_ITEMS +
                         find_rank(run - __shfl_sync(ALL_LANES, earlier, group),
                                   [&](u32 i) { return u32(__popc(ends << (WARP - i))); });
        const u64 next = run < runs ? strip.first + tail + 1 : opens && run == ~0u ? 0 : count;
        if (run < runs)
            copy_item<LEAST>(arguments.out.items, place + run, strip.item(tail, bytes), bytes);
        if (next < count)
            copy_item<1>(arguments.keys_out, place + (run + 1), key_at(arguments.heads, next),
                         arguments.heads.bytes);
    }
}

} // namespace pp::segmented
