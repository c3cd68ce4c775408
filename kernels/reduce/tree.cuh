// The reduction tree of doc/reduce.md: a segment tree with a fan-out of 16. Level 0 is the items,
// and each node above holds the total of 16 below it. It depends on no offsets, and gives the total
// of any range.
#pragma once

#include "kernels/block/formats.cuh"
#include "kernels/reduce/reduce.h"

namespace pp::reduce
{

constexpr u32 FAN = PP_REDUCE_FAN;

template <class Sum>
PP_DEVICE Sum *level_above(Sum *level, u64 totals)
{
    return level + (totals + FAN - 1) / FAN * FAN;
}

template <class Op, class Read, class Bits>
PP_DEVICE typename Op::Sum reduce_children(Read read, const Bits *children)
{
    constexpr int ITEMS = VECTOR_ITEMS<Bits>;
    typename Op::Sum total = Op::neutral();
    if (reinterpret_cast<uintptr_t>(children) % sizeof(uint4) == 0) {
        Vector<Bits> vectors[FAN / ITEMS];
        unrolled<FAN / ITEMS>([&](int i) {
            vectors[i] = Vector<Bits>::template load<Caching::READ_ONLY>(children + i * ITEMS);
        });
        unrolled<FAN>([&](int i) { total = Op()(total, read(vectors[i / ITEMS][i % ITEMS])); });
    } else {
#pragma unroll(PP_REDUCE_UNROLL)
        for (u32 i = 0; i < FAN; i++)
            total = Op()(total, read(children[i]));
    }
    return total;
}

template <class Op>
__global__ void __launch_bounds__(PP_REDUCE_THREADS)
    build_tree(const pp_reduce_tree_arguments arguments)
{
    using Sum = typename Op::Sum;
    __shared__ Sum below[PP_REDUCE_THREADS / FAN][FAN + 1]; // padded against bank conflicts

    Sum *level = static_cast<Sum *>(arguments.levels);
    u64 totals = arguments.count / FAN;
    Sum total = Op::neutral();
    if (grid_thread() < totals) {
        with_reader<Op>(arguments.in, [&](auto read, auto items) {
            total = reduce_children<Op>(read, items + grid_thread() * FAN);
        });
        level[grid_thread()] = total;
    }

#pragma unroll 1
    for (u32 own = PP_REDUCE_THREADS / FAN; own > 0; own /= FAN) {
        below[threadIdx.x / FAN][threadIdx.x % FAN] = total;
        __syncthreads();
        level = level_above(level, totals);
        totals /= FAN;
        const u64 at = u64(blockIdx.x) * own + threadIdx.x;
        if (threadIdx.x < own && at < totals) {
            total = Op::neutral();
            unrolled<FAN>([&](int i) { total = Op()(total, below[threadIdx.x][i]); });
            level[at] = total;
        }
        __syncthreads();
    }
}

// A range of one level.
struct Range {
    u64 begin, end;

    // Folds into `total` the entries at either end whose parents the range does not cover whole,
    // and becomes the range of the covered parents, one level up.
    template <class Op, class At>
    PP_DEVICE void climb(typename Op::Sum &total, At at)
    {
        const Range nodes = {(begin + FAN - 1) / FAN, end / FAN};
        const u64 skipped = nodes.begin < nodes.end ? (nodes.end - nodes.begin) * FAN : 0;
        const u32 loose = u32(end - begin - skipped), before = -u32(begin) % FAN;
#pragma unroll(PP_REDUCE_EDGE_UNROLL)
        for (u32 i = 0; i < loose; i++)
            total = Op()(total, at(begin + i + (i < before ? 0 : skipped)));
        *this = nodes;
    }
};

// The range lies within the `count` items that `levels` was built from.
template <class Op>
PP_DEVICE typename Op::Sum total_range(const pp_typed_input &in, const void *levels, u64 count,
                                       Range range)
{
    using Sum = typename Op::Sum;
    if (range.begin >= range.end)
        return total_of_nothing<Op>(in.format);
    Sum total = Op::neutral();
    with_reader<Op>(in, [&](auto read, auto items) {
        range.climb<Op>(total, [&](u64 i) { return read(items[i]); });
    });
    for (const Sum *level = static_cast<const Sum *>(levels); range.begin < range.end;) {
        range.climb<Op>(total, [&](u64 i) { return level[i]; });
        count /= FAN;
        level = level_above(level, count);
    }
    return total;
}

} // namespace pp::reduce
