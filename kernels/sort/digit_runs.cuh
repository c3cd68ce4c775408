// Writes a tile that is grouped by digit in shared memory, each digit's run to its own place.
//
// A store that covers part of a 32-byte sector costs the memory far more than a whole one. So a
// warp takes one run at a time, in steps that are aligned to the target's sectors.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

template <class T>
struct Column {
    const T *staged;
    T *target;
};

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

    // Of one run: the positions from `begin` to `end` go to `place` plus the position.
    struct Part {
        u64 place;
        u32 begin, end;

        // From the whole warp. Steps follow the sectors of the keys, which the values' mostly
        // share.
        template <class Key, class... Value>
        PP_DEVICE void write(Column<Key> keys, Column<Value>... values) const
        {
            constexpr u32 SECTOR = sizeof(Key) < 4 ? 32 / sizeof(Key) : 8;
            const u32 first_key = u32(reinterpret_cast<size_t>(keys.target)) / sizeof(Key);
            const u32 length = end - begin;
            int offset = lane() - (first_key + u32(place) + begin) % SECTOR;
#pragma unroll 1
            do {
                write_steps(offset, length, Held<Key>{keys}, Held<Value>{values}...);
                offset += STEPS * WARP;
            } while (offset < int(length));
        }

      private:
        static constexpr int STEPS = PP_SORT_WRITE_STEPS;

        template <class T>
        struct Held {
            Column<T> column;
            T items[STEPS];
        };

        template <class... T>
        PP_DEVICE void write_steps(int offset, u32 length, Held<T>... held) const
        {
            const int at = int(begin) + offset;
            const auto each = [&](auto body) {
                unrolled<STEPS>([&](int i) {
                    if (offset + i * WARP < length)
                        (body(held, i), ...);
                });
            };
            each([&](auto &one, int i) { one.items[i] = (one.column.staged + at)[i * WARP]; });
            each([&](auto &one, int i) {
                (one.column.target + (place + at))[i * WARP] = one.items[i];
            });
        }
    };

    // For a tile of `count` items, in so many `runs` that are not empty. Gives each warp an equal
    // span of the work, in which a run costs its items plus RUN_COST. The whole warp calls
    // body(part) for each part of a run in its span.
    template <class Body>
    PP_DEVICE void each_part(u32 count, u32 runs, Body body) const
    {
        constexpr u32 RUN_COST = PP_SORT_RUN_COST;
        const int span = (count + runs * RUN_COST + blockDim.x - 1) / blockDim.x * WARP;
        u32 earlier_runs = 0;
#pragma unroll 1
        for (u32 digit = lane(); digit < DIGITS; digit += WARP) {
            const int run_begin = half_of(bounds[digit], 0), run_end = half_of(bounds[digit], 1);
            const u32 filled = __ballot_sync(ALL_LANES, run_begin < run_end);
            const int span_begin =
                warp() * span - (earlier_runs + __popc(filled & lanes_below())) * RUN_COST;
            earlier_runs += __popc(filled);
            const int begin = max(run_begin, span_begin), end = min(run_end, span_begin + span);
            u32 owners = __ballot_sync(ALL_LANES, begin < end);
            const u64 place = begin < end ? places[digit] : 0;
            while (owners) {
                const u32 owner = 31 - __clz(owners);
                owners ^= 1u << owner;
                body(Part{from_lane(place, owner), from_lane(u32(begin), owner),
                          from_lane(u32(end), owner)});
            }
        }
    }
};

} // namespace pp::sort
