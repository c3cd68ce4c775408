// Tells a tile of pairs where its digits go: behind those of its segment's earlier tiles.
//
// A tile publishes its counts as soon as it has them, and its ends once it knows its places. A
// state is one word, so reading it needs no fence, and names its tile and level, so the states are
// cleared only once in a call.
//
// The states form a ring of four laps. A tile starts only when every lap before the last is placed,
// so nobody looks further back than two laps from its own, nor is more than one lap behind.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// From one thread. A tile waits for earlier ones, so running blocks take them in order.
PP_DEVICE u32 take_tile(const Share &share)
{
    return atomicAdd(&share.arguments.agenda->tiles_taken[share.level], 1);
}

// From one thread, before the tile publishes. It hardly ever has to wait.
PP_DEVICE void await_turn(const Share &share, u32 tile)
{
    const volatile u32 *placed = share.arguments.agenda->tiles_placed[share.level];
    const u32 lap = tile / PP_SORT_LAP_TILES;
    if (lap < 2)
        return;
    while ((placed[0] < lap / 2 * PP_SORT_LAP_TILES) |
           (placed[1] < (lap - 1) / 2 * PP_SORT_LAP_TILES))
        __nanosleep(100);
}

// From one thread, after a barrier that follows the tile's look-back.
PP_DEVICE void note_placed(const Share &share, u32 tile)
{
    __threadfence();
    atomicAdd(&share.arguments.agenda->tiles_placed[share.level][tile / PP_SORT_LAP_TILES % 2], 1);
}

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
    static constexpr u32 TAG_BITS = 25, TAG_MASK = (1 << TAG_BITS) - 1, IS_END = 1;

    PP_DEVICE u32 tag_of(u32 some_tile) const
    {
        return 2 * (some_tile / PP_SORT_RING_TILES * PP_SORT_MAX_LEVELS + share.level + 1);
    }

    PP_DEVICE volatile u64 &state_of(u32 some_tile) const
    {
        return in_row(share.arguments.tile_states, some_tile % PP_SORT_RING_TILES);
    }

    PP_DEVICE void publish(u64 value, bool is_end) const
    {
        state_of(tile) = value << TAG_BITS | tag_of(tile) | is_end;
    }

    PP_DEVICE u64 end_of_earlier_tiles() const
    {
        constexpr int BATCH = PP_SORT_LOOK_BACK_TILES;
        u32 next = tile - 1;
        for (u64 sum = 0;;) {
            u64 states[BATCH];
            unrolled<BATCH>([&](int i) { states[i] = state_of(next - min(next, u32(i))); });
#pragma unroll
            for (const u64 state : states) {
                if ((state & TAG_MASK & ~IS_END) != tag_of(next))
                    break;
                sum += state >> TAG_BITS;
                if (state & IS_END)
                    return sum;
                next--;
            }
        }
    }
};

} // namespace pp::sort
