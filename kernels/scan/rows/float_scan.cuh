// Float sums and products of an array or of rows: a single-pass scan with decoupled look-back, in
// Sklansky's order (kernels/block/tree_scan.cuh). Each item is read once and written once, and
// waits in shared memory in between.
//
// The tree's levels are, from the bottom: the items of a chunk that fits in registers, a thread's
// chunks, a warp's lanes, a tile's warps and a span's tiles. A row uses those below its slot.
#pragma once

#include "kernels/scan/nodes.cuh"
#include "kernels/scan/rows/row_tile.cuh"

namespace pp::scan
{

constexpr u32 WARPS = PP_FLOAT_SCAN_THREADS / WARP;

template <int COUNT, class Op, class Sum>
PP_DEVICE Sum tree_total(Op op, const Sum *items)
{
    if constexpr (COUNT == 1)
        return items[0];
    else
        return op(tree_total<COUNT / 2>(op, items), tree_total<COUNT / 2>(op, items + COUNT / 2));
}

// Scans each slot, in place.
template <int COUNT, class Op, class Sum>
PP_DEVICE void scan_in_registers(Op op, Sum *items, u32 slot_mask = COUNT - 1)
{
    unrolled<log2_of(COUNT)>([&](int level) {
        const int half = 1 << level;
        if (slot_mask & half)
            unrolled<COUNT>([&](int i) {
                if (i & half)
                    items[i] = op(items[node_before(i, half)], items[i]);
            });
    });
}

// A thread's items.
template <parprim_type Type, pp_operator Which>
struct ThreadTile {
    using Op = FloatOperator<Type, Which>;
    using Sum = typename Op::Sum;
    using Tile = RowTile<typename Op::Bits>;
    static constexpr int VECTOR = Tile::Items::ITEMS,
                         CHUNK = PP_FLOAT_SCAN_CHUNK_BYTES / sizeof(Sum);
    static constexpr int CHUNK_VECTORS = CHUNK / VECTOR, CHUNKS = Tile::THREAD_ITEMS / CHUNK;
    static constexpr int CHUNK_LEVELS = log2_of(CHUNKS);

    const Tile &tile;
    WarpStorage *storage;
    u32 slot_mask;

    // Both operators commute, so the direction does not matter.
    PP_DEVICE Sum reduce() const
    {
        Sum totals[Tile::THREAD_VECTORS];
        unrolled<Tile::THREAD_VECTORS>([&](int v) {
            Sum items[VECTOR];
            widen_vector<Type>(items, tile.read_unordered(storage, v));
            totals[v] = tree_total<VECTOR>(Op(), items);
        });
        return tree_total<Tile::THREAD_VECTORS>(Op(), totals);
    }

    // Replaces the items with the outputs. finish(results) applies the nodes before the thread.
    // An exclusive scan shows `head` at the start of a row, if the tile `has_heads`.
    template <class Finish>
    PP_DEVICE void scan(bool exclusive, bool has_heads, Sum head, Finish finish) const
    {
        Sum left_halves[CHUNK_LEVELS] = {}, before = Op::neutral();
#pragma unroll 1
        for (u32 chunk = 0; chunk < CHUNKS; chunk++) {
            const u32 column = (threadIdx.x * CHUNKS + chunk) * CHUNK & slot_mask;
            Sum results[CHUNK];
            read(chunk, results);
            scan_in_registers<CHUNK>(Op(), results, slot_mask);
            unrolled<CHUNK_LEVELS>([&](int level) {
                if (chunk * CHUNK & slot_mask & CHUNK << level)
                    apply_node(Op(), left_halves[level], results);
                else
                    left_halves[level] = results[CHUNK - 1];
            });
            if (exclusive)
                before = shift(results, has_heads && column == 0 ? head : before, head);
            finish(results);
            unrolled<CHUNK_VECTORS>([&](int i) {
                tile.write(storage, chunk * CHUNK_VECTORS + i,
                           narrow_vector<Type>(results + i * VECTOR));
            });
        }
    }

  private:
    PP_DEVICE void read(u32 chunk, Sum (&items)[CHUNK]) const
    {
        unrolled<CHUNK_VECTORS>([&](int v) {
            widen_vector<Type>(items + v * VECTOR, tile.read(storage, chunk * CHUNK_VECTORS + v));
        });
    }

    // Moves the results up by one, and returns the last. The thread's first becomes the neutral
    // element, which its nodes turn into exactly the last output of the thread before.
    PP_DEVICE Sum shift(Sum (&results)[CHUNK], Sum first, Sum head) const
    {
        const Sum last = results[CHUNK - 1];
        unrolled<CHUNK - 1>([&](int down) {
            const int i = CHUNK - 1 - down;
            results[i] = i & slot_mask ? results[i - 1] : head;
        });
        results[0] = first;
        return last;
    }
};

// What no items give before any node. That is the neutral element if there is an initial value.
// Otherwise, adding 0 turns a sum's into the +0 that users expect.
template <class Op>
PP_DEVICE typename Op::Sum head_of(const pp_float_scan_arguments &arguments)
{
    return arguments.initial ? Op::neutral() : Op::neutral() + 0;
}

// The nodes that a tile's threads share, with the initial value and the total.
template <class Op>
struct TileScan {
    using Sum = typename Op::Sum;
    TileNodes<Sum, WARPS> nodes;
    Sum initial;

    // Every tile does so before it publishes, and the last waits for them all. So the total may
    // overwrite the initial value.
    PP_DEVICE void read_initial(const pp_float_scan_arguments &arguments)
    {
        if (arguments.initial && threadIdx.x == 0)
            initial = *static_cast<const Sum *>(arguments.initial);
    }

    // From the first warp, whose look-back has listed `count` earlier nodes.
    PP_DEVICE void finish(const pp_float_scan_arguments &arguments, Sum aggregate, u32 count,
                          bool is_last, u64 length)
    {
        __syncwarp();
        if (lane() > 0)
            return;
        if (arguments.initial)
            nodes.earlier[count++] = initial;
        nodes.earlier_count = count;
        if (!arguments.total_out || !is_last)
            return;
        Sum total = length ? aggregate : head_of<Op>(arguments);
#pragma unroll 1
        for (u32 i = 0; i < count; i++)
            total = Op()(nodes.earlier[i], total);
        *static_cast<Sum *>(arguments.total_out) = total;
    }
};

template <parprim_type Type, pp_operator Which>
__global__ void __launch_bounds__(PP_FLOAT_SCAN_THREADS, Which == PP_OP_SUM
                                                             ? PP_FLOAT_SUM_BLOCKS_PER_SM
                                                             : PP_FLOAT_PRODUCT_BLOCKS_PER_SM)
    scan_floats(const pp_float_scan_arguments arguments)
{
    using Op = FloatOperator<Type, Which>;
    using Sum = typename Op::Sum;
    using Tile = RowTile<typename Op::Bits>;
    __shared__ WarpStorage storage[WARPS];
    __shared__ TileScan<Op> warps;

    // Claim a tile.
    await_stream();
    const RowTiling<typename Op::Bits, PP_FLOAT_SCAN_THREADS> tiling(arguments.tiles);
    const ClaimedTile tile = tiling.claim([&] { tiling.prefetch_ahead(arguments.in); });
    if (tile.index >= tiling.tiles)
        return;

    // Load. Only the total would see what lies past the array's end.
    const Tile rows(tiling, tile.index);
    const ThreadTile<Type, Which> own{rows, storage, tiling.slot_mask()};
    if (arguments.total_out)
        rows.pad(storage, Op::narrow(Op::neutral()));
    rows.load(storage, arguments.in);
    warps.read_initial(arguments);
    await_copies();

    // Build the tree as far up as the rows reach.
    ThreadNodes<Sum, WARPS> nodes{warps.nodes, Op::neutral(), tiling.thread_halves(), 0};
    if (own.slot_mask >= Tile::THREAD_ITEMS && !rows.is_empty())
        nodes.of_lane = build_nodes<WARP>(own.reduce(), Op());
    if (tiling.crosses_warps()) {
        if (lane() == WARP - 1)
            warps.nodes.warps[warp()] = nodes.of_lane;
        __syncthreads();
        if (warp() == 0) {
            const Sum aggregate = warps.nodes.build(Op());
            const u32 count = tiling.template look_back<Op>(tile, aggregate, warps.nodes.earlier);
            warps.finish(arguments, aggregate, count, tile.index == tiling.tiles - 1,
                         tiling.length);
        }
        __syncthreads();
        nodes.earlier_count = warps.nodes.earlier_count;
    }
    if (rows.is_empty())
        return;

    // Scan each thread's items, apply its nodes, and store.
    const bool has_heads = arguments.exclusive && tiling.place(tile.index, 0).column == 0;
    own.scan(arguments.exclusive, has_heads, head_of<Op>(arguments), [&](auto &results) {
        nodes.from_nearest([&](Sum node) { apply_node(Op(), node, results); });
    });
    rows.store(storage, arguments.out);
}

template <parprim_type Type>
const void *float_kernel(pp_operator op)
{
    return op == PP_OP_SUM ? address_of(scan_floats<Type, PP_OP_SUM>)
                           : address_of(scan_floats<Type, PP_OP_PRODUCT>);
}

} // namespace pp::scan
