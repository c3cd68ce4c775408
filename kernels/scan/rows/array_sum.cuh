// Sums of F32 in an aligned array or very long rows, with the bits of float_scan.cuh. There every
// tile waits for all before it, so what counts is how soon a tile publishes, and how little it has
// left to do after its look-back. Keeping the items in registers, in the arrangement that they are
// loaded in, gains 6%. F64 has half the items in a tile, and gains nothing.
//
// The tree's levels are, from the bottom: a vector's items, the 32 vectors of a line, a warp's 8
// lines, a tile's warps and a span's tiles.
#pragma once

#include "kernels/block/vector_tile.cuh"
#include "kernels/scan/rows/float_scan.cuh"

namespace pp::scan
{

template <bool Backward>
class WarpSums
{
  public:
    using Op = FloatOperator<PARPRIM_F32, PP_OP_SUM>;
    using Bits = typename Op::Bits;
    using Sum = typename Op::Sum;
    static constexpr int LINES = PP_SCAN_LEAF_BYTES / PP_VECTOR_BYTES, ITEMS = VECTOR_ITEMS<Bits>;
    using Layout = VectorTile<WARP, LINES, ITEMS>;

    // A backward scan mirrors the layout and each vector, so all that follows runs forward.
    PP_DEVICE void load(const void *array, const Layout &layout)
    {
        Vector<Bits> vectors[LINES];
        layout.template load<Caching::STREAMING>(vectors, static_cast<const Bits *>(array),
                                                 Op::narrow(Op::neutral()));
        unrolled<LINES>([&](int line) {
            unrolled<ITEMS>([&](int i) { sums[index_of(line, i)] = Op::widen(vectors[line][i]); });
        });
    }

    PP_DEVICE void store(void *array, const Layout &layout) const
    {
        Vector<Bits> vectors[LINES];
        unrolled<LINES>([&](int line) {
            vectors[line] =
                Vector<Bits>::of([&](int i) { return Op::narrow(sums[index_of(line, i)]); });
        });
        layout.template store<Caching::STREAMING>(static_cast<Bits *>(array), vectors);
    }

    // Scans each vector, and returns the warp's total. While neighbouring lanes add their totals,
    // they also share out the lines, which takes 12 shuffles and not 40.
    PP_DEVICE Sum reduce()
    {
        Sum totals[LINES];
        unrolled<LINES>([&](int line) {
            scan_in_registers<ITEMS>(Op(), sums + line * ITEMS);
            totals[line] = last(line);
        });
        unrolled<log2_of(LINES)>([&](int level) {
            const int kept = LINES / 2 >> level;
            const bool keeps_later = lane() >> level & 1;
            unrolled<LINES / 2>([&](int i) {
                if (i >= kept)
                    return;
                const Sum own = keeps_later ? totals[i + kept] : totals[i];
                const Sum given = keeps_later ? totals[i] : totals[i + kept];
                totals[i] = own + from_lane(given, lane() ^ 1 << level);
            });
        });
        // The low bits of a lane's number are now those of its line, reversed.
        Sum total = totals[0];
        for (u32 half = LINES; half < WARP; half *= 2)
            total += from_lane(total, lane() ^ half);
        for (u32 half = LINES / 2; half > 0; half /= 2)
            total += from_lane(total, lane() ^ half);
        return total;
    }

    // After reduce(): the scan within the warp.
    PP_DEVICE void scan_lines()
    {
        unrolled<log2_of(WARP)>([&](int level) {
            unrolled<LINES>([&](int line) {
                const Sum node = from_lane(last(line), node_before(lane(), 1 << level));
                add(lane() >> level & 1 ? node : Op::neutral(), line);
            });
        });
        unrolled<log2_of(LINES)>([&](int level) {
            unrolled<LINES>([&](int line) {
                if (line >> level & 1)
                    add(from_lane(last(node_before(line, 1 << level)), WARP - 1), line);
            });
        });
    }

    // Moves the sums up by one, and puts `first` before them.
    PP_DEVICE void shift(Sum first)
    {
        unrolled<LINES>([&](int down) {
            const int line = LINES - 1 - down;
            const Sum offered = lane() < WARP - 1 ? last(line) : line ? last(line - 1) : first;
            unrolled<ITEMS - 1>([&](int i) {
                const int at = (line + 1) * ITEMS - 1 - i;
                sums[at] = sums[at - 1];
            });
            sums[line * ITEMS] = from_lane(offered, lane() - 1);
        });
    }

    PP_DEVICE void add(Sum node)
    {
        apply_node(Op(), node, sums);
    }

  private:
    Sum sums[LINES * ITEMS];

    // Of a vector's item i in memory.
    PP_DEVICE static int index_of(int line, int i)
    {
        return line * ITEMS + (Backward ? ITEMS - 1 - i : i);
    }

    PP_DEVICE Sum last(int line) const
    {
        return sums[(line + 1) * ITEMS - 1];
    }

    PP_DEVICE void add(Sum node, int line)
    {
        unrolled<ITEMS>([&](int i) { sums[line * ITEMS + i] += node; });
    }
};

template <bool Backward>
__global__ void __launch_bounds__(PP_FLOAT_SCAN_THREADS, PP_ARRAY_SUM_BLOCKS_PER_SM)
    sum_array(const pp_float_scan_arguments arguments)
{
    using Sums = WarpSums<Backward>;
    using Op = typename Sums::Op;
    using Sum = typename Op::Sum;
    using Layout = typename Sums::Layout;
    __shared__ TileScan<Op> warps;

    // Claim a tile.
    await_stream();
    const RowTiling<Sum, PP_FLOAT_SCAN_THREADS> tiling(arguments.tiles);
    const ClaimedTile tile = tiling.claim([&] { tiling.prefetch_ahead(arguments.in); });
    if (tile.index >= tiling.tiles)
        return;
    const Place place = tiling.place(tile.index, 0);
    const pp_row_tiles &shape = arguments.tiles;
    const u64 row_at = (Backward ? shape.rows - 1 - place.row : place.row) * shape.pitch;
    const auto layout = [&] {
        return Layout(place.column + warp() * Layout::ITEMS, tiling.length, Backward);
    };

    // Load, and reduce each warp's items.
    Sums sums;
    sums.load(static_cast<const Sum *>(arguments.in) + row_at, layout());
    warps.read_initial(arguments);
    const Sum warp_total = sums.reduce();
    if (lane() == 0)
        warps.nodes.warps[warp()] = warp_total;
    __syncthreads();

    // Publish the tile's aggregate, scan the tile while it travels, and look back.
    const Sum warp_node =
        build_nodes<WARPS>(lane() < WARPS ? warps.nodes.warps[lane()] : Sum(), Op());
    const Sum aggregate = from_lane(warp_node, WARPS - 1);
    if (warp() == 0)
        tiling.template publish<Op>(tile, aggregate);
    sums.scan_lines();
    if (arguments.exclusive)
        sums.shift(place.column == 0 && warp() == 0 ? head_of<Op>(arguments) : Op::neutral());
#pragma unroll 1
    for (u32 left = warp(); left; left &= left - 1)
        sums.add(from_lane(warp_node, node_before(warp(), left & -left)));
    if (warp() == 0) {
        const u32 count = tiling.template list_nodes<Op>(tile, aggregate, warps.nodes.earlier);
        warps.finish(arguments, aggregate, count, tile.index == tiling.tiles - 1, tiling.length);
    }
    __syncthreads();

    // Apply the nodes before the tile, and store.
#pragma unroll 1
    for (u32 i = 0; i < warps.nodes.earlier_count; i++)
        sums.add(warps.nodes.earlier[i]);
    sums.store(static_cast<Sum *>(arguments.out) + row_at, layout());
}

} // namespace pp::scan
