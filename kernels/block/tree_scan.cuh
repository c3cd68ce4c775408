// Sklansky's scan ("Conditional-sum addition logic", 1960), the order of float scans: a binary tree
// on the indices, in which all of a right half take the total of the left half, its *node*.
//
// An output is then node + (node + (... + item)), with a node for each set bit of its index, the
// nearest innermost. Every step is monotone, and a half's total is its last output, so a sum of
// non-negative items never steps down. Adding the nodes to each other first would lose that. So
// where other scans give one exclusive prefix, this gives the nodes, laid out as a Fenwick tree.
#pragma once

#include "kernels/block/collectives.cuh"

namespace pp
{

__host__ __device__ constexpr u32 log2_of(u32 power)
{
    return power > 1 ? 1 + log2_of(power / 2) : 0;
}

// Each of the first LANES lanes gets the total of the largest half that it ends, so the last gets
// that of all. The reach is as in warp_scan().
template <u32 LANES, bool Unrolled = true, class T, class Op>
PP_DEVICE T build_nodes(T value, Op op, u32 reach = WARP)
{
#pragma unroll(Unrolled ? log2_of(LANES) : 1)
    for (u32 half = 1; half < LANES; half *= 2) {
        const T left = from_lane_below(value, half);
        if ((~lane() & (2 * half - 1)) == 0 && half <= reach)
            value = op(left, value);
    }
    return value;
}

// Where the node is that `index` has for its set bit `half`.
PP_DEVICE u32 node_before(u32 index, u32 half)
{
    return (index & -half) - 1;
}

// The set bits of `index`, below 32, whose nodes lie within its segment. A segment begins within
// each unit that has its bit set in `closed`.
PP_DEVICE u32 halves_in_segment(u32 index, u32 closed)
{
    const u32 head = pp_bit_length((closed & ((1u << index) - 1)) >> 1);
    return index & ((1u << pp_bit_length(index ^ head)) - 1);
}

} // namespace pp
