// Scan's look-back for totals that a restart may close. A closed total takes nothing from before
// it, so it is posted as a prefix at once, and no tile waits for any beyond it.
#pragma once

#include "kernels/block/look_back.cuh"

namespace pp::segmented
{

using scan::NOTHING;
using scan::Notice;
using scan::PREFIX;
using scan::TOTAL;

// As warp_scan(), but no lane takes anything from before the nearest of the `closed` lanes.
template <bool Unrolled, class Sum, class Op>
PP_DEVICE Sum segmented_ladder(Sum value, u32 closed, Op op)
{
    const u32 reach = __clz((closed | 1) << (WARP - 1 - lane()));
#pragma unroll(Unrolled ? 5 : 1)
    for (u32 distance = 1; distance < WARP; distance *= 2) {
        const Sum earlier = __shfl_up_sync(ALL_LANES, value, distance);
        if (distance <= reach)
            value = op(earlier, value);
    }
    return value;
}

// Used by one whole warp.
template <class Op>
struct LookBack {
    using Sum = typename Op::Sum;
    scan::LookBack<Op> plain;

    // Posts the tile's total, and returns its base.
    PP_DEVICE Sum exchange(Sum tile_total, bool is_closed) const
    {
        const u32 place = plain.turn.tile % PP_SCAN_SPAN_TILES;
        const bool posts_span = place == PP_SCAN_SPAN_TILES - 1 && lane() == place;
        const Notice<Sum> own{tile_total, is_closed ? PREFIX : TOTAL};
        if (lane() == 0 && gridDim.x > 1)
            own.post(tile_slot(plain.turn.tile), plain.turn.stamp);
        if (posts_span && is_closed)
            post_span(own);

        const Notice<Sum> first_look = plain.read_earlier_span();
        const Notice<Sum> tiles = await_tiles(place, own);
        const u32 closed = __ballot_sync(ALL_LANES, lane() < place && tiles.posting == PREFIX);
        const Sum ladder = segmented_ladder<Op::IS_SUM>(tiles.sum, closed, plain.op);
        const Sum earlier_tiles = __shfl_sync(ALL_LANES, ladder, (place - 1) % WARP);
        if (posts_span && !is_closed)
            post_span({ladder, closed ? PREFIX : TOTAL});
        if (closed)
            return earlier_tiles;

        const Sum span_base = plain.await_span_base(first_look);
        if (posts_span && !is_closed)
            post_span({plain.op(span_base, ladder), PREFIX});
        return place ? plain.op(span_base, earlier_tiles) : span_base;
    }

    // From one thread.
    PP_DEVICE void await_first_tile() const
    {
        Notice<Sum> notice{0, plain.turn.tile ? NOTHING : TOTAL};
        while (notice.posting == NOTHING)
            notice.read(tile_slot(0), plain.turn.stamp);
    }

  private:
    PP_DEVICE u64 *tile_slot(u32 tile) const
    {
        return scan::slot(plain.board.tiles, tile);
    }

    PP_DEVICE void post_span(Notice<Sum> notice) const
    {
        notice.post(scan::slot(plain.board.spans, plain.span()), plain.turn.stamp);
    }

    // Lane i gets the notice of the span's tile i, from the nearest closed one up to this one.
    PP_DEVICE Notice<Sum> await_tiles(u32 place, Notice<Sum> own) const
    {
        Notice<Sum> notice{own.sum, lane() < place ? NOTHING : TOTAL};
        for (;;) {
            if (notice.posting == NOTHING)
                notice.read(tile_slot(plain.turn.tile - place + lane()), plain.turn.stamp);
            const u32 closed = __ballot_sync(ALL_LANES, notice.posting == PREFIX);
            const u32 missing = __ballot_sync(ALL_LANES, notice.posting == NOTHING);
            if (missing <= closed) // the sets are disjoint, so this compares their nearest tiles
                return notice;
        }
    }
};

} // namespace pp::segmented
