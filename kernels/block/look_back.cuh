// Decoupled look-back (Merrill and Garland, "Single-pass Parallel Prefix Scan with Decoupled
// Look-back", 2016): how a tile learns the combination of all tiles before it while they still run.
//
// In the paper, a tile folds its predecessors' aggregates until it meets an inclusive prefix, so
// the bracketing depends on timing. Here there are two levels, and it does not:
//
// 1. Every tile publishes its aggregate, and scans those of the earlier tiles in its span of 32.
// 2. The last tile of a span publishes the span's aggregate, and later the prefix through the span.
//    Every tile folds the nearest such prefix with the aggregates of the spans after it. A prefix
//    is itself that serial fold, so it does not matter which one a tile finds.
//
// Both levels are read at once, a lane for each descriptor. The operator need not commute.
//
// In a segmented scan, an aggregate is *closed* if it covers a segment's head. It takes nothing
// from before, so it is published as a prefix at once, and no tile waits for any beyond it.
#pragma once

#include "kernels/block/tile_order.cuh"
#include "kernels/block/tree_scan.cuh"

namespace pp
{

enum TileStatus : u32 { INVALID, AGGREGATE, PREFIX };

// A value of 4, 8 or 16 bytes, and its status. In memory, each 32 bits of the value share a 64-bit
// word with a tag of the epoch and the status. So a reader can tell a whole, fresh descriptor
// without a fence, and nothing is cleared between launches.
template <class T>
struct TileDescriptor {
    static constexpr int WORDS = sizeof(T) / sizeof(u32), STATUS_BITS = 2;
    static_assert(WORDS == 1 || WORDS == 2 || WORDS == 4);
    T value;
    u32 status;

    PP_DEVICE void store(u64 *slot, u32 epoch) const
    {
        u32 parts[WORDS];
        memcpy(parts, &value, sizeof value);
        unrolled<WORDS>([&](int i) {
            const u64 word = u64(epoch << STATUS_BITS | status) << 32 | parts[i];
            asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(slot + i), "l"(word));
        });
    }

    // Words of another epoch, or of two different stores, read as INVALID.
    PP_DEVICE void load(const u64 *slot, u32 epoch)
    {
        u64 words[WORDS];
        if constexpr (WORDS == 1)
            asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(words[0]) : "l"(slot));
        else
            unrolled<WORDS / 2>([&](int i) {
                asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                             : "=l"(words[2 * i]), "=l"(words[2 * i + 1])
                             : "l"(slot + 2 * i));
            });
        const u32 tag = u32(words[0] >> 32);
        u32 parts[WORDS];
        bool is_torn = false;
        unrolled<WORDS>([&](int i) {
            parts[i] = u32(words[i]);
            is_torn |= u32(words[i] >> 32) != tag;
        });
        memcpy(&value, parts, sizeof value);
        status = tag ^ epoch << STATUS_BITS;
        if (status > PREFIX || is_torn)
            status = INVALID;
    }
};

// One whole warp calls publish() and then exclusive_prefix() or list_nodes(), with the same
// arguments in all lanes. Work between the two hides the aggregate's way to the other tiles.
//
// `Op` has a type Sum, neutral() and operator()(earlier, later). `Unrolled` is for cheap operators.
template <class Op, bool Segmented = false, bool Unrolled = true>
struct LookBack {
    using Sum = typename Op::Sum;
    using Descriptor = TileDescriptor<Sum>;

    const pp_tile_states &states;
    ClaimedTile tile;
    Op op = {};
    u32 channel = 0;                    // 1 for a kernel's second look-back
    u32 first_tile = 0, first_span = 0; // of the tile's row, where a launch scans several

    PP_DEVICE void publish(Sum aggregate, bool is_closed = false) const
    {
        if (lane() == 0 && gridDim.x > 1)
            Descriptor{aggregate, is_closed ? PREFIX : AGGREGATE}.store(tile_slot(tile.index),
                                                                        tile.epoch);
        if (is_closed)
            publish_span({aggregate, PREFIX});
    }

    PP_DEVICE Sum exclusive_prefix(Sum aggregate, bool is_closed = false) const
    {
        const Descriptor first_look = load_earlier_span();

        // Within the span.
        const Descriptor tiles = await_earlier_tiles(aggregate);
        const u32 closed = closed_lanes(tiles);
        const Sum scanned =
            warp_scan<Unrolled>(tiles.value, op, Segmented ? distance_from_head(closed) : lane());
        if (!is_closed)
            publish_span({scanned, closed ? PREFIX : AGGREGATE});
        const Sum earlier_tiles = from_lane(scanned, (place() - 1) % WARP);
        if (closed)
            return earlier_tiles;

        // Before the span.
        const Sum earlier_spans = fold_earlier_spans(first_look);
        if (!is_closed)
            publish_span({op(earlier_spans, scanned), PREFIX});
        return place() ? op(earlier_spans, earlier_tiles) : earlier_spans;
    }

    // For floats, which need the prefix in parts (tree_scan.cuh). Lists the span's nodes before the
    // tile, from the nearest on, and then all earlier spans as one. Returns how many there are.
    PP_DEVICE u32 list_nodes(Sum *list, Sum aggregate, bool is_closed = false) const
    {
        const Descriptor first_look = load_earlier_span();

        // Within the span.
        const Descriptor tiles = await_earlier_tiles(aggregate);
        const u32 closed = closed_lanes(tiles);
        const Sum node = build_nodes<WARP, Unrolled>(tiles.value, op,
                                                     Segmented ? distance_from_head(closed) : WARP);
        if (!is_closed)
            publish_span({node, closed ? PREFIX : AGGREGATE});
        const u32 halves = Segmented ? halves_in_segment(place(), closed) : place();
        const u32 half = (lane() + 1) & ~lane(), count = __popc(halves);
        if (halves & half && lane() == node_before(place(), half))
            list[__popc(halves & (half - 1))] = node;
        if (closed)
            return count;

        // Before the span.
        const Sum earlier_spans = fold_earlier_spans(first_look);
        if (!is_closed)
            publish_span({op(earlier_spans, node), PREFIX});
        if (span() > 0 && lane() == 0)
            list[count] = earlier_spans;
        return count + (span() > 0);
    }

    // From one thread. Returns once the first tile has published.
    PP_DEVICE void await_first_tile() const
    {
        Descriptor first{op.neutral(), tile.index ? INVALID : AGGREGATE};
        while (first.status == INVALID)
            first.load(tile_slot(0), tile.epoch);
    }

  private:
    PP_DEVICE u32 span() const
    {
        return (tile.index - first_tile) / PP_SPAN_TILES;
    }

    // In the span.
    PP_DEVICE u32 place() const
    {
        return (tile.index - first_tile) % PP_SPAN_TILES;
    }

    PP_DEVICE u64 *tile_slot(u32 index) const
    {
        return slot_at(states.tiles, index, channel);
    }

    PP_DEVICE u64 *span_slot(u32 index) const
    {
        return slot_at(states.spans, first_span + index, channel);
    }

    // Only the span's last tile does, from the lane that stands for it.
    PP_DEVICE void publish_span(Descriptor descriptor) const
    {
        if (place() == PP_SPAN_TILES - 1 && lane() == place())
            descriptor.store(span_slot(span()), tile.epoch);
    }

    PP_DEVICE static u32 closed_lanes(const Descriptor &tiles)
    {
        return Segmented ? __ballot_sync(ALL_LANES, tiles.status == PREFIX) : 0;
    }

    // Lane i gets the span's tile i, from the nearest closed one up to this one.
    PP_DEVICE Descriptor await_earlier_tiles(Sum aggregate) const
    {
        Descriptor tiles{aggregate, lane() < place() ? INVALID : AGGREGATE};
        for (;;) {
            if (tiles.status == INVALID)
                tiles.load(tile_slot(tile.index - place() + lane()), tile.epoch);
            // Done once no tile after the nearest closed one is empty. The two masks are disjoint,
            // so comparing them compares their highest lanes.
            if (__ballot_sync(ALL_LANES, tiles.status == INVALID) <= closed_lanes(tiles))
                return tiles;
        }
    }

    // Lane i gets the span that is i + 1 back. Before the first there is a neutral prefix.
    PP_DEVICE Descriptor load_earlier_span() const
    {
        Descriptor spans{op.neutral(), PREFIX};
        if (lane() < span())
            spans.load(span_slot(span() - 1 - lane()), tile.epoch);
        return spans;
    }

    // Polls until one of the last 32 spans has its prefix, and those after it their aggregates.
    PP_DEVICE Sum fold_earlier_spans(Descriptor spans) const
    {
        for (;;) {
            const u32 prefixes = __ballot_sync(ALL_LANES, spans.status == PREFIX);
            const int nearest = __ffs(prefixes) - 1;
            const bool waits = !prefixes || (int(lane()) < nearest && spans.status == INVALID);
            if (!__any_sync(ALL_LANES, waits)) {
                Sum prefix = from_lane(spans.value, nearest);
                for (int back = nearest - 1; back >= 0; back--)
                    prefix = op(prefix, from_lane(spans.value, back));
                return prefix;
            }
            if (waits)
                spans = load_earlier_span();
        }
    }
};

} // namespace pp
