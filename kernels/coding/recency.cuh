// A warp's move-to-front list, which encodes 32 symbols at a time.
//
// Nothing is shifted. Each symbol holds one of 1024 slots, a later one if it was seen later, and a
// bitmap marks the held slots. A symbol's place from the back of the list is then a rank query: the
// number of held slots before its own. Each batch takes the bitmap's next word, a slot a lane.
#pragma once

#include "kernels/block/cub.cuh"
#include "kernels/block/registers.cuh"
#include "kernels/coding/coding.h"

namespace pp::mtf
{

constexpr u32 SYMBOL_BITS = 8;
constexpr u32 LANE_SYMBOLS = PP_SYMBOLS / WARP;

struct Comparison {
    u32 equal = ALL_LANES, lower = 0; // sets of lanes
};

PP_DEVICE Comparison compare_with_lanes(u32 place)
{
    Comparison lanes;
    unrolled<SYMBOL_BITS>([&](int bit) {
        u32 as_sign = place << (31 - bit);
        forget_derived(as_sign); // testing a sign takes fewer instructions than testing a bit
        const u32 mine = u32(int(as_sign) >> 31);
        const u32 theirs = __ballot_sync(ALL_LANES, int(as_sign) < 0);
        lanes.equal &= ~(mine ^ theirs);
        lanes.lower = (mine & ~theirs) | (~(mine ^ theirs) & lanes.lower);
    });
    return lanes;
}

// Rank queries on a snapshot of the bitmap, with a word in each lane.
struct BitmapRank {
    u32 word, held_before;

    PP_DEVICE explicit BitmapRank(const u32 *held) : word(held[lane()])
    {
        whole_warp<cub::WarpScan<u32>>().ExclusiveSum(__popc(word), held_before);
    }

    PP_DEVICE u32 place_of(u32 slot) const
    {
        const u32 neighbours = __shfl_sync(ALL_LANES, word, slot / WARP);
        return __shfl_sync(ALL_LANES, held_before, slot / WARP) +
               __popc(neighbours & ~(ALL_LANES << slot % WARP));
    }
};

// In shared memory. All lanes make each call.
struct Recency {
    u32 held[WARP];
    u16 slots[PP_SYMBOLS];

    // Call it when the symbols hold slots 0 to 255. The words from LANE_SYMBOLS on are then free.
    PP_DEVICE void hold_first_slots()
    {
        __syncwarp();
        held[lane()] = lane() < LANE_SYMBOLS ? ALL_LANES : 0;
        __syncwarp();
    }

    PP_DEVICE void close_gaps()
    {
        const BitmapRank ranks(held);
#pragma unroll 1
        for (u32 symbol = lane(); symbol < PP_SYMBOLS; symbol += WARP)
            slots[symbol] = u16(ranks.place_of(slots[symbol]));
        hold_first_slots();
    }

    // The position of `symbol` once the lower lanes' symbols have gone to the front. If a lower
    // lane has it too, that is the number of distinct symbols since. Otherwise it is its old
    // position, plus the distinct symbols of lower lanes that were behind it.
    PP_DEVICE u32 move_to_front(u32 symbol, u32 free_word)
    {
        const u32 slot = slots[symbol];
        const u32 place = BitmapRank(held).place_of(slot);
        const Comparison lanes = compare_with_lanes(place);

        const u32 same_below = lanes.equal & lanes_below();
        const u32 last_same = same_below ? 0x80000000u >> __clz(same_below) : 0;
        u32 repeated;
        whole_warp<cub::WarpScan<u32>>().InclusiveScan(last_same, repeated,
                                                       [](u32 a, u32 b) { return a | b; });
        const u32 distinct = lanes_below() & ~repeated;
        const u32 overtakers = distinct & (same_below ? -last_same : lanes.lower);

        const bool is_last = lanes.equal >> lane() == 1;
        const u32 new_word = __ballot_sync(ALL_LANES, is_last);
        __syncwarp();
        if (is_last) {
            atomicAnd(&held[slot / WARP], ~(1u << slot % WARP));
            slots[symbol] = u16(free_word * WARP + lane());
        }
        if (lane() == 0)
            held[free_word] = new_word;
        __syncwarp();
        return (same_below ? 0 : PP_SYMBOLS - 1 - place) + __popc(overtakers);
    }
};

} // namespace pp::mtf
