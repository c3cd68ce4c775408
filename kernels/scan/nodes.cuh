// The nodes of the binary tree (kernels/block/tree_scan.cuh) that lie before a thread's items.
#pragma once

#include "kernels/block/look_back.cuh"
#include "kernels/block/operators.cuh"

namespace pp::scan
{

// Those that a tile's threads share.
template <class Sum, u32 WARPS>
struct TileNodes {
    Sum warps[WARPS]; // first their totals
    // From the nearest on: those of the span's tiles, of all earlier spans, and an initial value.
    Sum earlier[log2_of(PP_SPAN_TILES) + 2];
    u32 earlier_count;

    // From one whole warp, in which lane w stands for warp w. Returns the tile's aggregate.
    template <bool Unrolled = true, class Op>
    PP_DEVICE Sum build(Op op, u32 reach = WARP)
    {
        const Sum node =
            build_nodes<WARPS, Unrolled>(lane() < WARPS ? warps[lane()] : Sum(), op, reach);
        if (lane() < WARPS)
            warps[lane()] = node;
        return from_lane(node, WARPS - 1);
    }
};

// The whole warp calls its functions, which call visit(node) for each of the thread's.
template <class Sum, u32 WARPS>
struct ThreadNodes {
    static constexpr u32 LANE_LEVELS = log2_of(WARP), LEVELS = LANE_LEVELS + log2_of(WARPS);
    const TileNodes<Sum, WARPS> &tile;
    Sum of_lane; // from build_nodes()
    u32 halves;  // the set bits of the thread's index whose nodes count
    u32 earlier_count;

    template <class Visit>
    PP_DEVICE void from_nearest(Visit visit) const
    {
        within_warp(visit);
        before_warp(visit);
    }

    template <class Visit>
    PP_DEVICE void within_warp(Visit visit) const
    {
        Sum nodes[LANE_LEVELS];
        unrolled<LANE_LEVELS>([&](u32 level) { nodes[level] = lane_node(level); });
        unrolled<LANE_LEVELS>([&](u32 level) {
            if (halves >> level & 1)
                visit(nodes[level]);
        });
    }

    template <class Visit>
    PP_DEVICE void before_warp(Visit visit) const
    {
#pragma unroll 1
        for (u32 left = halves / WARP; left; left &= left - 1)
            visit(tile.warps[node_before(warp(), left & -left)]);
#pragma unroll 1
        for (u32 i = 0; i < earlier_count; i++)
            visit(tile.earlier[i]);
    }

    template <class Visit>
    PP_DEVICE void from_farthest(Visit visit) const
    {
#pragma unroll 1
        for (u32 i = earlier_count; i-- > 0;)
            visit(tile.earlier[i]);
        unrolled<LEVELS>([&](u32 down) {
            const u32 level = LEVELS - 1 - down;
            const Sum node = level < LANE_LEVELS ? lane_node(level) : Sum();
            if (halves >> level & 1)
                visit(level < LANE_LEVELS
                          ? node
                          : tile.warps[node_before(threadIdx.x, 1 << level) / WARP]);
        });
    }

  private:
    PP_DEVICE Sum lane_node(u32 level) const
    {
        return from_lane(of_lane, node_before(threadIdx.x, 1 << level));
    }
};

// Combines a node with each of a thread's partial results.
template <parprim_type Type, pp_operator Which, class Sum, int COUNT>
PP_DEVICE void apply_node(FloatOperator<Type, Which> op, Sum node, Sum (&results)[COUNT])
{
    // A finite factor other than 0 needs none of the operator's care for 0 times an infinity.
    if (Which == PP_OP_PRODUCT && node != 0 && isfinite(node))
        unrolled<COUNT>([&](int i) { results[i] *= node; });
    else
        unrolled<COUNT>([&](int i) { results[i] = op(node, results[i]); });
}

} // namespace pp::scan
