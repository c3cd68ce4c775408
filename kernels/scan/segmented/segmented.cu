// Single-pass segmented scan. Each item is read once and written once, and waits in shared memory
// in between. The units and their bracketing are those of doc/scan.md.
#include "kernels/block/prefetch.cuh"
#include "kernels/scan/segmented/marks.cuh"
#include "kernels/scan/segmented/runs.cuh"
#include "kernels/scan/segmented/thread_tile.cuh"

namespace pp::segmented
{

using Arguments = pp_segmented_scan_arguments;
using scan::Turn;
constexpr u32 STRIPS = PP_SEGMENTED_TILE_STRIPS;

// The tiles are cut from the first item in both directions. No items make one empty tile.
template <class Word>
struct Course {
    static constexpr u32 TILE_ITEMS = PP_SEGMENTED_TILE_BYTES / sizeof(Word);
    u64 count;
    u32 tiles;
    bool backward;

    PP_DEVICE explicit Course(const Arguments &arguments)
        : count(resolve(arguments.count)),
          tiles(max(u32((count + TILE_ITEMS - 1) / TILE_ITEMS), 1u)), backward(arguments.backward)
    {
    }

    PP_DEVICE u64 tile_first(u32 turn) const
    {
        return u64(backward ? tiles - 1 - turn : turn) * TILE_ITEMS;
    }

    PP_DEVICE u64 strip_first(u32 turn) const
    {
        return tile_first(turn) + (backward ? STRIPS - 1 - warp() : warp()) * Strip<Word>::ITEMS;
    }

    PP_DEVICE void prefetch_ahead(const Arguments &arguments) const
    {
        const u32 turn = blockIdx.x + arguments.prefetch_tiles, bytes = arguments.in.format.bytes;
        const u64 first = tile_first(turn);
        if (turn >= tiles || first + TILE_ITEMS > count || arguments.heads.padding)
            return;
        prefetch(static_cast<const u8 *>(arguments.in.items) + first * bytes, TILE_ITEMS * bytes);
        if (arguments.heads.source == PP_HEAD_FLAGS && !arguments.bitmap)
            prefetch(static_cast<const u8 *>(arguments.heads.array) + first, TILE_ITEMS);
    }
};

PP_DEVICE Turn take_turn(const Arguments &arguments, u32 tiles)
{
    if (gridDim.x == 1)
        return Turn();
    const Turn turn = scan::take_turn(arguments.board, tiles);
    if (arguments.count_out && turn.tile == gridDim.x - 1)
        scan::wipe_idle_slot(scan::second_board(arguments.board), turn.stamp >> 2, tiles);
    return turn;
}

// MIN and MAX of 16-bit floats round the initial value to that type, as a plain scan must.
template <class Op>
PP_DEVICE typename Op::Sum read_initial(const Arguments &arguments, Op op)
{
    using Word = typename Op::Sum;
    const pp_reduce_format &format = arguments.out.format;
    Word word = 0;
    op.with_coder([&](auto coder) {
        using Coder = decltype(coder);
        reduce::with_reader<Coder>(arguments.initial,
                                   [&](auto read, auto item) { word = coder.narrow(read(*item)); });
        if constexpr (Coder::CODED && sizeof(Word) == 4)
            if (format.order.infinity)
                reduce::with_float_reader<Coder>(format, [&](auto read) {
                    word = read(reduce::bits_of_total<Coder>(format, word));
                });
    });
    return word;
}

// The totals of a tile's strips, and then their bases.
template <class Op>
struct StripSums {
    using Word = typename Op::Sum;
    Word totals[STRIPS], bases[STRIPS];
    bool closed[STRIPS];

    // From one whole warp. Lane s chains the strips before s, so lane STRIPS has the tile's total.
    // Only the first tile reads the initial value.
    PP_DEVICE void find_bases(const Arguments &arguments, const LookBack<Op> &look_back)
    {
        const Op op = look_back.plain.op;
        Word chain = op.neutral();
        bool is_closed = false;
#pragma unroll(Op::IS_SUM ? 4 : 1)
        for (u32 strip = 0; strip < STRIPS; strip++) {
            const Word next = closed[strip] ? totals[strip] : op(chain, totals[strip]);
            chain = strip < lane() ? next : chain;
            is_closed |= strip < lane() && closed[strip];
        }
        if (look_back.plain.turn.tile == 0 && arguments.initial.items && !is_closed)
            chain = op(read_initial(arguments, op), chain);
        const Word tile_base = look_back.exchange(__shfl_sync(ALL_LANES, chain, STRIPS),
                                                  __any_sync(ALL_LANES, is_closed));
        if (lane() < STRIPS)
            bases[lane()] = is_closed ? chain : op(tile_base, chain);
    }
};

// From one thread. The total may replace the initial value, once the first tile has read that.
template <class Op>
PP_DEVICE void write_total(const Arguments &arguments, const LookBack<Op> &look_back,
                           pp_extent extent, typename Op::Sum total)
{
    const Op op = look_back.plain.op;
    if (pp_is_closed(&arguments.heads, extent, !arguments.backward) ||
        (extent.begin == extent.end && !arguments.initial.items))
        total = op.total_of_nothing(arguments.out.format);
    if (arguments.initial.items == arguments.total_out.items)
        look_back.await_first_tile();
    op.with_coder([&](auto coder) {
        reduce::store_total<decltype(coder)>(arguments.total_out, 0, coder.widen(total));
    });
}

template <class Word, Family Which>
__global__ void __launch_bounds__(PP_SEGMENTED_THREADS, Which == Family::OTHERS
                                                            ? int(PP_SEGMENTED_BLOCKS_PER_SM)
                                                            : int(PP_SEGMENTED_SUM_BLOCKS_PER_SM))
    scan_segments(const Arguments arguments)
{
    using Op = Operator<Word, Which>;
    constexpr u32 ITEMS = Strip<Word>::GROUP_ITEMS;
    constexpr u32 LEAST_OUT = sizeof(Word) == 8 ? 8 : Which == Family::FLOAT_SUM ? 2 : 1;
    constexpr u32 LEAST_IN = Which == Family::INTEGER_SUM ? 1 : LEAST_OUT;
    __shared__ uint4 packs[STRIPS][STRIP_PACKS];
    __shared__ Turn turn;
    __shared__ StripSums<Op> sums;
    __shared__ RunCounts runs;

    const Op op{arguments.operation};
    const pp_heads &heads = arguments.heads;
    const Course<Word> course(arguments);
    if (threadIdx.x == 0)
        turn = take_turn(arguments, course.tiles);
    course.prefetch_ahead(arguments);
    const pp_extent extent = pp_extent_of(&heads, course.count);
    __syncthreads();
    if (turn.tile >= course.tiles)
        return;

    // Fetch the items, and find the heads while they travel.
    const Strip<Word> strip(packs[warp()], course.strip_first(turn.tile), extent);
    const OwnGroup<Op> group{op, strip, course.backward};
    strip.template each_unit<LEAST_IN>(arguments.in.items, arguments.in.format.bytes, heads,
                                       [](auto *staged, auto *item) { fetch(staged, item); });
    const u64 bits = head_bits<ITEMS>(arguments, group.first(), course.count);
    const pp_group_marks marks = pp_mark_group(&heads, extent, group.first(), ITEMS, bits,
                                               course.backward, arguments.initial.items);
    const u32 restarts = group.in_scan_order(marks.restarts), tails = pp_tails_of(marks, bits);
    if (arguments.count_out)
        runs.count(heads, group.first(), tails);
    finish_fetches();
    group.read_items(arguments.in, marks.live);

    // Totals go up.
    const u32 closed = __ballot_sync(ALL_LANES, restarts);
    const Word ladder = segmented_ladder<Op::IS_SUM>(group.total(restarts), closed, op);
    if (lane() == WARP - 1) {
        sums.totals[warp()] = ladder;
        sums.closed[warp()] = closed;
    }
    __syncthreads();
    const LookBack<Op> look_back{{arguments.board, turn, op}};
    if (warp() == 0)
        sums.find_bases(arguments, look_back);
    else if (warp() == 1 && arguments.count_out)
        runs.place(arguments, turn, course.tiles);
    __syncthreads();

    // Bases go down.
    const Word earlier = __shfl_up_sync(ALL_LANES, ladder, 1), strip_base = sums.bases[warp()];
    const Word base = lane() == 0              ? strip_base
                      : closed & lanes_below() ? earlier
                                               : op(strip_base, earlier);
    const Word last =
        group.run(base, restarts, arguments.exclusive, op.total_of_nothing(arguments.out.format));
    if (arguments.total_out.items &&
        (marks.last || (extent.begin == extent.end && turn.tile == 0 && threadIdx.x == 0)))
        write_total(arguments, look_back, extent, last);

    group.write_items(arguments.out.format);
    __syncwarp();
    if (arguments.count_out)
        write_runs<LEAST_OUT>(arguments, strip, tails, runs, course.count);
    else
        strip.template each_unit<LEAST_OUT>(
            arguments.out.items, arguments.out.format.bytes, heads,
            [](auto *staged, auto *item) { __stcs(item, *staged); });
}

template <class Word>
const void *kernel_of_width(pp_reduce_instance operation)
{
    return operation.op != PP_OP_SUM ? address_of(scan_segments<Word, Family::OTHERS>)
           : operation.rounds        ? address_of(scan_segments<Word, Family::FLOAT_SUM>)
                                     : address_of(scan_segments<Word, Family::INTEGER_SUM>);
}

} // namespace pp::segmented

const void *pp_segmented_scan_kernel(pp_reduce_instance operation)
{
    using namespace pp;
    return operation.total_bytes == 8 ? segmented::kernel_of_width<u64>(operation)
                                      : segmented::kernel_of_width<u32>(operation);
}

const void *pp_mark_kernel(pp_head_source source, unsigned bytes)
{
    using namespace pp::segmented;
    if (source == PP_HEAD_OFFSETS)
        return pp::address_of(mark_offsets);
    return pp::for_key_width(
        bytes, [](auto bits) { return pp::address_of(mark_changes<decltype(bits)>); });
}
