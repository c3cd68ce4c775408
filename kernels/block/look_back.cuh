// How a tile learns the sum of all tiles before it, while they are still running.
//
// Every tile posts its total. The last tile of each span of 32 posts the span's total, and then the
// prefix through that span. A tile reads the earlier tiles of its span and the nearest spans at
// once, so it never waits on a chain of predecessors, and the bracketing never depends on timing.
//
// Each 64-bit word on the board carries 32 bits of a sum beside a stamp of the call, so relaxed
// accesses suffice and nothing is cleared between calls.
#pragma once

#include "kernels/block/thread.cuh"
#include "kernels/scan/scan.h"

#include <string.h>

namespace pp::scan
{

// What a slot holds: the low two bits of a stamp.
enum Posting : u32 { NOTHING, TOTAL, PREFIX };

struct Turn {
    u32 tile;
    u32 stamp;
};

PP_DEVICE u64 *slot(char *slots, u32 index)
{
    return reinterpret_cast<u64 *>(slots + size_t(index) * PP_SCAN_SLOT_BYTES);
}

// A tile that looks back for two things posts the second in the next sector of its slots.
PP_DEVICE pp_scan_board second_board(pp_scan_board board)
{
    constexpr int SECTOR_BYTES = 32;
    static_assert(PP_SCAN_SLOT_BYTES >= 2 * SECTOR_BYTES);
    board.tiles += SECTOR_BYTES;
    board.spans += SECTOR_BYTES;
    return board;
}

// Stamps repeat after 2^30 calls. Wiping one idle slot a call leaves none that old.
PP_DEVICE void wipe_idle_slot(const pp_scan_board &board, u32 call, u32 tiles)
{
    const u32 tile = call % board.tile_slots;
    const u32 span = tile / PP_SCAN_SPAN_TILES;
    if (tile >= tiles)
        *reinterpret_cast<uint4 *>(slot(board.tiles, tile)) = uint4();
    if (span >= tiles / PP_SCAN_SPAN_TILES)
        *reinterpret_cast<uint4 *>(slot(board.spans, span)) = uint4();
}

// Tiles go to blocks in the order that they start, so a block waits only for running ones. The
// call number lives on the device, as a replayed graph repeats its arguments.
PP_DEVICE Turn take_turn(const pp_scan_board &board, u32 tiles)
{
    const u64 ticket = atomicAdd(board.turnstile, 1);
    const u32 call = ticket >> 32;
    if (u32(ticket) == gridDim.x - 1) {
        atomicExch(board.turnstile, u64(call + 1) << 32);
        wipe_idle_slot(board, call, tiles);
    }
    return {u32(ticket), call << 2};
}

template <class Sum>
struct Notice {
    static constexpr int WORDS = sizeof(Sum) / sizeof(u32);
    Sum sum;
    u32 posting;

    PP_DEVICE void post(u64 *words, u32 stamp) const
    {
        u32 parts[WORDS];
        memcpy(parts, &sum, sizeof sum);
        unrolled<WORDS>([&](int i) {
            const u64 word = u64(stamp | posting) << 32 | parts[i];
            asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(words + i), "l"(word));
        });
    }

    // Words of another call, or of two different postings, read as NOTHING.
    PP_DEVICE void read(const u64 *words, u32 stamp)
    {
        u64 first, last;
        if constexpr (WORDS == 1) {
            asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(first) : "l"(words));
            last = first;
        } else {
            asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                         : "=l"(first), "=l"(last)
                         : "l"(words));
        }
        const u32 parts[] = {u32(first), u32(last)};
        memcpy(&sum, parts, sizeof sum);
        posting = u32(first >> 32) ^ stamp;
        if (posting > PREFIX || first >> 32 != last >> 32)
            posting = NOTHING;
    }
};

// Used by one whole warp.
template <class Op>
struct LookBack {
    using Sum = typename Op::Sum;
    const pp_scan_board &board;
    Turn turn;
    Op op = {};

    PP_DEVICE void post_total(Sum tile_total) const
    {
        if (lane() == 0)
            Notice<Sum>{tile_total, TOTAL}.post(slot(board.tiles, turn.tile), turn.stamp);
    }

    PP_DEVICE Sum tile_base(Sum tile_total) const
    {
        const u32 place = turn.tile % PP_SCAN_SPAN_TILES;
        const bool posts_span = place == PP_SCAN_SPAN_TILES - 1 && lane() == place;

        const Notice<Sum> first_look = read_earlier_span();
        const Sum ladder = warp_scan(await_tile_totals(place, tile_total), op);
        if (posts_span)
            Notice<Sum>{ladder, TOTAL}.post(slot(board.spans, span()), turn.stamp);

        const Sum span_base = await_span_base(first_look);
        if (posts_span)
            Notice<Sum>{op(span_base, ladder), PREFIX}.post(slot(board.spans, span()), turn.stamp);

        const Sum earlier_tiles = __shfl_sync(ALL_LANES, ladder, place - 1);
        return place ? op(span_base, earlier_tiles) : span_base;
    }

    PP_DEVICE u32 span() const
    {
        return turn.tile / PP_SCAN_SPAN_TILES;
    }

    // Lane i reads the span i + 1 back.
    PP_DEVICE Notice<Sum> read_earlier_span() const
    {
        Notice<Sum> notice{op.neutral(), PREFIX};
        if (lane() < span())
            notice.read(slot(board.spans, span() - 1 - lane()), turn.stamp);
        return notice;
    }

    // Starts from the nearest prefix and adds the later totals in order, which gives the same bits
    // whichever prefix that is.
    PP_DEVICE Sum await_span_base(Notice<Sum> notice) const
    {
        for (;;) {
            const u32 prefixes = __ballot_sync(ALL_LANES, notice.posting == PREFIX);
            const int nearest = __ffs(prefixes) - 1;
            const bool needed = !prefixes || (int(lane()) < nearest && notice.posting == NOTHING);
            if (!__any_sync(ALL_LANES, needed)) {
                Sum base = __shfl_sync(ALL_LANES, notice.sum, nearest);
                for (int back = nearest - 1; back >= 0; back--)
                    base = op(base, __shfl_sync(ALL_LANES, notice.sum, back));
                return base;
            }
            if (needed)
                notice = read_earlier_span();
        }
    }

  private:
    // Lane i gets the total of the span's tile i, up to this one.
    PP_DEVICE Sum await_tile_totals(u32 place, Sum tile_total) const
    {
        Notice<Sum> notice{tile_total, lane() < place ? NOTHING : TOTAL};
        for (;;) {
            if (notice.posting == NOTHING)
                notice.read(slot(board.tiles, turn.tile - place + lane()), turn.stamp);
            if (__all_sync(ALL_LANES, notice.posting != NOTHING))
                return notice.sum;
        }
    }
};

} // namespace pp::scan
