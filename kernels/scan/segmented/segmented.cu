// Single-pass segmented scan: a scan with decoupled look-back (Merrill and Garland, 2016) whose
// operator restarts at heads (Blelloch, "Prefix Sums and Their Applications", 1990). Each item is
// read once and written once, and waits in shared memory in between. Floats are folded within a
// thread, and above that take Sklansky's order (kernels/block/tree_scan.cuh).
//
// CUB's scan by key carries a flag beside every value. Here a thread has its heads as the bits of
// one word, and a warp as a ballot mask.
#include "kernels/block/look_back.cuh"
#include "kernels/scan/segmented/marks.cuh"
#include "kernels/scan/segmented/runs.cuh"
#include "kernels/scan/segmented/thread_tile.cuh"

namespace pp::segmented
{

using Arguments = pp_segmented_scan_arguments;
constexpr u32 WARPS = PP_SEGMENTED_TILE_WARPS;

template <class Op>
using SegmentedLookBack = LookBack<Op, true, Op::IS_SUM>;

PP_DEVICE void prefetch_ahead(const Arguments &arguments, const Tiling &tiling)
{
    if (arguments.heads.padding)
        return;
    tiling.prefetch_ahead(arguments.in.items, arguments.in.format.bytes, arguments.prefetch_tiles);
    if (arguments.heads.source == PP_HEAD_FLAGS && !arguments.bitmap)
        tiling.prefetch_ahead(arguments.heads.array, 1, arguments.prefetch_tiles);
}

// MIN and MAX of 16-bit floats round the initial value to that type, as a plain scan must.
template <class Op>
PP_DEVICE typename Op::Sum read_initial(const Arguments &arguments, Op op)
{
    using Word = typename Op::Sum;
    const pp_item_format &format = arguments.out.format;
    Word word = 0;
    op.with_coder([&](auto coder) {
        using Coder = decltype(coder);
        with_reader<Coder>(arguments.initial,
                           [&](auto read, auto item) { word = coder.narrow(read(*item)); });
        if constexpr (Coder::CODED && sizeof(Word) == 4)
            if (format.order.infinity)
                with_float_reader<Coder>(
                    format, [&](auto read) { word = read(bits_of_total<Coder>(format, word)); });
    });
    return word;
}

// The block's scan of its warps' totals, in shared memory.
template <class Op>
struct WarpPrefixes {
    using Word = typename Op::Sum;
    scan::TileNodes<Word, WARPS> nodes; // the warps' totals, and the rest for floats
    Word prefixes[WARPS];
    bool closed[WARPS]; // whether a segment begins among the warp's items

    PP_DEVICE u32 closed_warps() const
    {
        return __ballot_sync(ALL_LANES, lane() < WARPS && closed[lane()]);
    }

    // What scan() does, for floats. The initial value is the first tile's only earlier node.
    PP_DEVICE void list_nodes(const Arguments &arguments, const SegmentedLookBack<Op> &look_back)
    {
        const Op op = look_back.op;
        const u32 heads = closed_warps();
        const bool has_initial = look_back.tile.index == 0 && arguments.initial.items;
        Word aggregate = nodes.template build<Op::IS_SUM>(op, distance_from_head(heads));
        if (has_initial) {
            const Word initial = *static_cast<const Word *>(arguments.initial.items);
            aggregate = heads ? aggregate : op(initial, aggregate);
            if (lane() == 0)
                nodes.earlier[0] = initial;
            __syncwarp();
        }
        look_back.publish(aggregate, heads);
        const u32 count = look_back.list_nodes(nodes.earlier, aggregate, heads);
        if (lane() == 0)
            nodes.earlier_count = count + has_initial;
    }

    // From one whole warp. Lane w folds the warps before w, so lane WARPS has the tile's aggregate.
    // Only the first tile reads the initial value.
    PP_DEVICE void scan(const Arguments &arguments, const SegmentedLookBack<Op> &look_back)
    {
        const Op op = look_back.op;
        Word prefix = op.neutral();
        bool is_closed = false;
#pragma unroll(Op::IS_SUM ? PP_SEGMENTED_WARPS_UNROLL : 1)
        for (u32 earlier = 0; earlier < WARPS; earlier++) {
            const Word next =
                closed[earlier] ? nodes.warps[earlier] : op(prefix, nodes.warps[earlier]);
            prefix = earlier < lane() ? next : prefix;
            is_closed |= earlier < lane() && closed[earlier];
        }
        if (look_back.tile.index == 0 && arguments.initial.items && !is_closed)
            prefix = op(read_initial(arguments, op), prefix);

        const Word aggregate = from_lane(prefix, WARPS);
        const bool tile_is_closed = __any_sync(ALL_LANES, is_closed);
        look_back.publish(aggregate, tile_is_closed);
        const Word earlier_tiles = look_back.exclusive_prefix(aggregate, tile_is_closed);
        if (lane() < WARPS)
            prefixes[lane()] = is_closed ? prefix : op(earlier_tiles, prefix);
    }

    // A thread's exclusive prefix, from its warp's inclusive scan and the lanes in which a segment
    // begins.
    PP_DEVICE Word of_thread(Word scanned, u32 closed_lanes, Op op) const
    {
        const Word earlier_lanes = from_lane_below(scanned), earlier_warps = prefixes[warp()];
        return lane() == 0                    ? earlier_warps
               : closed_lanes & lanes_below() ? earlier_lanes
                                              : op(earlier_warps, earlier_lanes);
    }
};

// Scans a thread's floats, and returns the running value after them if it `wants_last`. `node` is
// the lane's from build_nodes(), and `closed` has the lanes in which a segment begins.
template <class Op>
PP_DEVICE typename Op::Sum scan_floats(const Arguments &arguments, const ThreadTile<Op> &own,
                                       const WarpPrefixes<Op> &warps, typename Op::Sum node,
                                       u32 closed, u32 restarts, bool wants_last)
{
    using Word = typename Op::Sum;
    using Float = typename Op::Rounding;
    const u32 closed_warps = warps.closed_warps();
    scan::ThreadNodes<Word, WARPS> nodes{warps.nodes, node, halves_in_segment(lane(), closed), 0};
    if (!(closed & lanes_below())) {
        nodes.halves |= halves_in_segment(warp(), closed_warps) * WARP;
        nodes.earlier_count = closed_warps & ((1u << warp()) - 1) ? 0 : warps.nodes.earlier_count;
    }
    return own.scan_floats(restarts, arguments.exclusive, wants_last && !restarts,
                           [&](auto &results) {
                               nodes.from_nearest([&](Word word) {
                                   scan::apply_node(Float(), Float::widen(word), results);
                               });
                           });
}

// From one thread. The total may overwrite the initial value, but only once the first tile has read
// it, which the look-back does not wait for if it meets a head.
template <class Op>
PP_DEVICE void write_total(const Arguments &arguments, const SegmentedLookBack<Op> &look_back,
                           pp_extent extent, typename Op::Sum total)
{
    const Op op = look_back.op;
    if (pp_is_closed(&arguments.heads, extent, !arguments.backward) ||
        (extent.begin == extent.end && !arguments.initial.items))
        total = op.total_of_nothing(arguments.out.format);
    if (arguments.initial.items == arguments.total_out.items)
        look_back.await_first_tile();
    op.with_coder([&](auto coder) {
        store_total<decltype(coder)>(arguments.total_out, 0, coder.widen(total));
    });
}

template <class Word, Kind Which>
__global__ void __launch_bounds__(PP_SEGMENTED_THREADS, Which == Kind::OTHERS
                                                            ? int(PP_SEGMENTED_BLOCKS_PER_SM)
                                                            : int(PP_SEGMENTED_SUM_BLOCKS_PER_SM))
    scan_segments(const Arguments arguments)
{
    using Op = Operator<Word, Which>;
    using Staged = StagedTile<Word>;
    constexpr u32 LEAST_OUT = sizeof(Word) == 8          ? 8
                              : Which == Kind::FLOAT_SUM ? 2
                                                         : 1; // bytes of an item
    constexpr u32 LEAST_IN = Which == Kind::INTEGER_SUM ? 1
                             : Which == Kind::FLOAT_SUM ? sizeof(Word) / 2
                                                        : LEAST_OUT;
    __shared__ typename Staged::Storage storage[WARPS];
    __shared__ WarpPrefixes<Op> warps;
    __shared__ RunCounts runs;
    const Op op{arguments.operation};
    const pp_heads &heads = arguments.heads;
    const RowLayout rows{heads.length, heads.padding};
    const bool backward = arguments.backward, reduces = arguments.count_out;

    // Claim a tile.
    const Tiling tiling(resolve(arguments.count), WARPS * Staged::ITEMS, backward);
    pp_extent extent;
    const ClaimedTile &tile = claim_tile(arguments.states, tiling, reduces ? 2 : 1, [&] {
        prefetch_ahead(arguments, tiling);
        extent = pp_extent_of(&heads, tiling.count);
    });
    if (tile.index >= tiling.tiles)
        return;

    // Load the items, and find the heads while they travel.
    const u64 warp_first =
        tiling.first(tile.index) + (backward ? WARPS - 1 - warp() : warp()) * Staged::ITEMS;
    const Staged staged(storage[warp()], warp_first, extent.begin, extent.end);
    const ThreadTile<Op> own{op, staged, backward};
    staged.template load<LEAST_IN>(arguments.in.items, arguments.in.format.bytes, rows);
    const u64 bits = head_bits<Staged::THREAD_ITEMS>(arguments, own.first(), tiling.count);
    const pp_thread_marks marks = pp_mark_items(&heads, extent, own.first(), Staged::THREAD_ITEMS,
                                                bits, backward, arguments.initial.items);
    const u32 restarts = own.in_scan_order(marks.restarts), tails = pp_tails_of(marks, bits);
    if (reduces)
        runs.count(heads, own.first(), tails);
    await_copies();
    own.items_to_words(arguments.in, marks.live);

    // Reduce each thread's and each warp's items, and look back.
    const u32 closed = __ballot_sync(ALL_LANES, restarts);
    const Word total = own.reduce(restarts);
    const Word scanned = op.rounds()
                             ? build_nodes<WARP, Op::IS_SUM>(total, op, distance_from_head(closed))
                             : warp_scan<Op::IS_SUM>(total, op, distance_from_head(closed));
    if (lane() == WARP - 1) {
        warps.nodes.warps[warp()] = scanned;
        warps.closed[warp()] = closed;
    }
    __syncthreads();
    const SegmentedLookBack<Op> look_back{arguments.states, tile, op};
    if (warp() == 0 && op.rounds())
        warps.list_nodes(arguments, look_back);
    else if (warp() == 0)
        warps.scan(arguments, look_back);
    else if (warp() == 1 && reduces)
        runs.scan(arguments, tile, tiling.tiles);
    __syncthreads();

    // Scan each thread's items from its prefix.
    const bool writes_total =
        arguments.total_out.items &&
        (marks.last || (extent.begin == extent.end && tile.index == 0 && threadIdx.x == 0));
    const Word last =
        op.rounds() ? scan_floats(arguments, own, warps, scanned, closed, restarts, writes_total)
                    : own.scan(warps.of_thread(scanned, closed, op), restarts, arguments.exclusive,
                               op.total_of_nothing(arguments.out.format));
    if (writes_total)
        write_total(arguments, look_back, extent, last);

    // Store.
    own.words_to_items(arguments.out.format);
    __syncwarp();
    if (reduces)
        write_runs<LEAST_OUT>(arguments, staged, tails, runs, tiling.count);
    else
        staged.template store<LEAST_OUT>(arguments.out.items, arguments.out.format.bytes, rows);
}

template <class Word>
const void *kernel_of_width(pp_monoid operation)
{
    return operation.op != PP_OP_SUM ? address_of(scan_segments<Word, Kind::OTHERS>)
           : operation.rounds        ? address_of(scan_segments<Word, Kind::FLOAT_SUM>)
                                     : address_of(scan_segments<Word, Kind::INTEGER_SUM>);
}

} // namespace pp::segmented

const void *pp_segmented_scan_kernel(pp_monoid operation)
{
    using namespace pp;
    return operation.bytes == 8 ? segmented::kernel_of_width<u64>(operation)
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
