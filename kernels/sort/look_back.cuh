// Decoupled look-back with a tile state for each digit, as in Onesweep: it tells a stable move's
// tile where each digit's keys go. A state is one word, so reading it needs no fence. It carries an
// epoch made of its level and its turn of the ring, so the states are cleared only once in a call.
//
// To bound the workspace, the states form a ring of four *laps* of tiles. A tile of lap n publishes
// only once laps up to n - 2 have their inclusive prefixes. Unfinished tiles are then in lap n - 1
// or later and look back no further than lap n - 3, so no state in use is overwritten.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// From one thread. A counter hands out tiles in order, so a tile waits only for running blocks.
PP_DEVICE u32 take_tile(const BlockWork &work)
{
    return atomicAdd(
        &work.arguments.queues->tile_counter[work.arguments.phase == PP_SORT_LSD_PASS][work.level],
        1);
}

PP_DEVICE bool reuses_states(const BlockWork &work)
{
    return work.tiles() > PP_SORT_RING_TILES;
}

// Whether the tile may publish now. It hardly ever has to wait.
PP_DEVICE bool has_ring_slot(const BlockWork &work, u32 tile)
{
    const volatile u32 *resolved = work.arguments.queues->tiles_resolved[work.level];
    const u32 lap = tile / PP_SORT_LAP_TILES;
    return lap < 2 || !reuses_states(work) ||
           ((resolved[0] >= lap / 2 * PP_SORT_LAP_TILES) &
            (resolved[1] >= (lap - 1) / 2 * PP_SORT_LAP_TILES));
}

PP_DEVICE void await_ring_slot(const BlockWork &work, u32 tile)
{
    while (!has_ring_slot(work, tile))
        __nanosleep(PP_SORT_POLL_NANOSECONDS);
}

// From one thread, after a barrier that follows the tile's look-back.
PP_DEVICE void note_resolved(const BlockWork &work, u32 tile)
{
    if (!reuses_states(work))
        return;
    __threadfence();
    atomicAdd(&work.arguments.queues->tiles_resolved[work.level][tile / PP_SORT_LAP_TILES % 2], 1);
}

// The look-back of one digit, run by the thread of that number.
struct LookBack {
    const BlockWork &work;
    const Segment &segment;
    u32 tile;

    PP_DEVICE void publish_aggregate(u32 count) const
    {
        if (tile != segment.first_tile)
            publish(count, false);
    }

    // Returns where the tile's keys of this digit go. Spins until the earlier tiles have published.
    PP_DEVICE u64 exclusive_prefix(u32 count) const
    {
        const u64 place = tile == segment.first_tile
                              ? in_row(work.arguments.counters, segment.counter_row)
                              : look_back();
        publish(place + count, true);
        return place;
    }

  private:
    static constexpr u32 EPOCH_BITS = 25, EPOCH_MASK = (1 << EPOCH_BITS) - 1, IS_INCLUSIVE = 1;

    PP_DEVICE u32 epoch_of(u32 some_tile) const
    {
        return 2 * (some_tile / PP_SORT_RING_TILES * PP_SORT_MAX_LEVELS + work.level + 1);
    }

    PP_DEVICE volatile u64 &state_of(u32 some_tile) const
    {
        return in_row(work.arguments.tile_states, some_tile % PP_SORT_RING_TILES);
    }

    PP_DEVICE void publish(u64 value, bool is_inclusive) const
    {
        state_of(tile) = value << EPOCH_BITS | epoch_of(tile) | is_inclusive;
    }

    PP_DEVICE u64 look_back() const
    {
        constexpr int BATCH = PP_SORT_LOOK_BACK_TILES;
        u32 next = tile - 1;
        for (u64 sum = 0;;) {
            u64 states[BATCH];
            unrolled<BATCH>([&](int i) { states[i] = state_of(next - min(next, u32(i))); });
#pragma unroll
            for (const u64 state : states) {
                if ((state & EPOCH_MASK & ~IS_INCLUSIVE) != epoch_of(next))
                    break;
                sum += state >> EPOCH_BITS;
                if (state & IS_INCLUSIVE)
                    return sum;
                next--;
            }
        }
    }
};

} // namespace pp::sort
