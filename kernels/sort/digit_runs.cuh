// Writes a tile that is grouped by digit in shared memory, each digit's run to its own place.
//
// A store that covers part of a 32-byte sector costs the memory far more than a whole one. So a
// warp takes one run at a time, in steps that are aligned to the target's sectors.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// Lives in shared memory.
struct DigitRuns {
    u64 places[DIGITS]; // the run's start in the target, minus its start in the tile
    u32 bounds[DIGITS]; // its start in the tile, and in the high half its end

    // These three are for this thread's digit.
    PP_DEVICE void set_bounds(u32 start, u32 count)
    {
        bounds[threadIdx.x] = start | (start + count) << 16;
    }

    PP_DEVICE u32 count() const
    {
        return half_of(bounds[threadIdx.x], 1) - half_of(bounds[threadIdx.x], 0);
    }

    PP_DEVICE void set_place(u64 place)
    {
        places[threadIdx.x] = place - half_of(bounds[threadIdx.x], 0);
    }

    // From the whole block: target[place] = item_at(position), for the tile's `count` positions.
    // The warps share the work evenly, however long the runs.
    template <class T, class ItemAt>
    PP_DEVICE void write(T *target, u32 count, ItemAt item_at) const
    {
        each_part(count, [&](u64 place, u32 begin, u32 end) {
            write_part(known_global(target) + place, begin, end, item_at);
        });
    }

    // Gives each warp an equal span of the work, in which a run costs its keys plus RUN_COST. For
    // each part of a run in its span, the whole warp calls body(places[digit], begin, end).
    template <class Body>
    PP_DEVICE void each_part(u32 count, Body body) const
    {
        constexpr u32 RUN_COST = PP_SORT_RUN_COST;
        const int span = (count + DIGITS * RUN_COST + blockDim.x - 1) / blockDim.x * WARP;
#pragma unroll 1
        for (u32 digit = lane(); digit < DIGITS; digit += WARP) {
            const int span_begin = warp() * span - digit * RUN_COST;
            const int begin = max(int(half_of(bounds[digit], 0)), span_begin);
            const int end = min(int(half_of(bounds[digit], 1)), span_begin + span);
            u32 owners = __ballot_sync(ALL_LANES, begin < end);
            const u64 place = begin < end ? places[digit] : 0;
            while (owners) {
                const u32 owner = 31 - __clz(owners);
                owners ^= 1u << owner;
                body(__shfl_sync(ALL_LANES, place, owner), __shfl_sync(ALL_LANES, begin, owner),
                     __shfl_sync(ALL_LANES, end, owner));
            }
        }
    }

  private:
    template <class T, class ItemAt>
    PP_DEVICE static void write_part(T *to, u32 begin, u32 end, ItemAt item_at)
    {
        constexpr int STEPS = PP_SORT_WRITE_STEPS;
        const u32 into_sector =
            (u32(reinterpret_cast<size_t>(to)) / sizeof(T) + begin) % (32 / sizeof(T));
        const u32 length = end - begin;
        int offset = lane() - into_sector;
        to += int(begin + offset);
#pragma unroll 1
        do {
            T items[STEPS] = {};
            unrolled<STEPS>([&](int i) {
                if (offset + i * WARP < length)
                    items[i] = item_at(int(begin) + offset + i * int(WARP));
            });
            unrolled<STEPS>([&](int i) {
                if (offset + i * WARP < length)
                    to[i * WARP] = items[i];
            });
            to += STEPS * WARP;
            offset += STEPS * WARP;
        } while (offset < int(length));
    }
};

} // namespace pp::sort
