// The pyramid of doc/reduce.md. Level 0 is the items, and each level above holds the totals of the
// whole units of 16 below it. It depends on no segments, and gives the total of any range of items.
#pragma once

#include "kernels/block/formats.cuh"

namespace pp::reduce
{

constexpr u32 FAN = PP_REDUCE_FAN;

template <class Sum>
PP_DEVICE Sum *level_above(Sum *level, u64 totals)
{
    return level + (totals + FAN - 1) / FAN * FAN;
}

template <class Op, class Read, class Bits>
PP_DEVICE typename Op::Sum total_unit(Read read, const Bits *unit)
{
    constexpr int ITEMS = Group<Bits>::ITEMS;
    typename Op::Sum total = Op::neutral();
    if (reinterpret_cast<uintptr_t>(unit) % sizeof(uint4) == 0) {
        Group<Bits> groups[FAN / ITEMS];
        unrolled<FAN / ITEMS>([&](int i) { groups[i] = load_aligned_group(unit + i * ITEMS); });
        unrolled<FAN>([&](int i) { total = Op()(total, read(groups[i / ITEMS].get(i % ITEMS))); });
    } else {
#pragma unroll 4
        for (u32 i = 0; i < FAN; i++)
            total = Op()(total, read(unit[i]));
    }
    return total;
}

template <class Op>
__global__ void __launch_bounds__(PP_REDUCE_THREADS)
    build_pyramid(const pp_pyramid_arguments arguments)
{
    using Sum = typename Op::Sum;
    __shared__ Sum below[PP_REDUCE_THREADS / FAN][FAN + 1]; // padded against bank conflicts

    Sum *level = static_cast<Sum *>(arguments.levels);
    u64 totals = arguments.count / FAN;
    Sum total = Op::neutral();
    if (grid_thread() < totals) {
        with_reader<Op>(arguments.in, [&](auto read, auto items) {
            total = total_unit<Op>(read, items + grid_thread() * FAN);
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

    // Chains onto `total` what lies outside the range's whole units, and becomes those units.
    template <class Op, class At>
    PP_DEVICE void climb(typename Op::Sum &total, At at)
    {
        const Range units = {(begin + FAN - 1) / FAN, end / FAN};
        const u64 skipped = units.begin < units.end ? (units.end - units.begin) * FAN : 0;
        const u32 loose = u32(end - begin - skipped), before = -u32(begin) % FAN;
#pragma unroll 2
        for (u32 i = 0; i < loose; i++)
            total = Op()(total, at(begin + i + (i < before ? 0 : skipped)));
        *this = units;
    }
};

// The range lies within the `count` items that `levels` was built from.
template <class Op>
PP_DEVICE typename Op::Sum total_range(const pp_reduce_input &in, const void *levels, u64 count,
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
