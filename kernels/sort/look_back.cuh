// Tells a tile of pairs where its digits go: behind those of its segment's earlier tiles.
//
// A tile publishes its counts as soon as it has them, and its ends once it knows its places. A
// state is one word, so it needs no fence, and names its level, so it is cleared only once in a
// call.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// For one digit, in the thread that stands for it.
struct LookBack {
    const Share &share;
    const Segment &segment;
    u32 tile;

    PP_DEVICE void publish_count(u32 count) const
    {
        if (tile != segment.first_tile)
            publish(count, false);
    }

    // Waits for the earlier tiles' counts.
    PP_DEVICE u64 find_place(u32 count) const
    {
        const u64 place = tile == segment.first_tile
                              ? in_row(share.arguments.counters, segment.counter_row)
                              : end_of_earlier_tiles();
        publish(place + count, true);
        return place;
    }

  private:
    static constexpr u32 TAG_BITS = 8, IS_END = 1;

    PP_DEVICE u32 level_tag() const
    {
        return 2 * (share.level + 1);
    }

    // Only whole tiles have a state. They begin at least a tile apart, so that names a row.
    PP_DEVICE volatile u64 *state() const
    {
        return &in_row(share.arguments.tile_states,
                       segment.first_state + (tile - segment.first_tile));
    }

    PP_DEVICE void publish(u64 value, bool is_end) const
    {
        if (u64(tile - segment.first_tile + 1) * share.arguments.tile_keys < segment.count)
            *state() = value << TAG_BITS | level_tag() | is_end;
    }

    PP_DEVICE u64 end_of_earlier_tiles() const
    {
        constexpr int BATCH = PP_SORT_LOOK_BACK_TILES;
        const volatile u64 *next = state() - DIGITS;
        u32 tiles_left = tile - segment.first_tile;
        for (u64 sum = 0;;) {
            u64 states[BATCH];
            unrolled<BATCH>(
                [&](int i) { states[i] = u32(i) < tiles_left ? *(next - i * DIGITS) : 0; });
#pragma unroll
            for (const u64 state : states) {
                if (u8(state & ~IS_END) != level_tag())
                    break;
                sum += state >> TAG_BITS;
                if (state & IS_END)
                    return sum;
                next -= DIGITS;
                tiles_left--;
            }
        }
    }
};

} // namespace pp::sort
