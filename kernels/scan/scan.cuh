// Single-pass scan: each item is read once and written once, and waits in a register in between.
// The units and their bracketing are those of doc/scan.md.
#pragma once

#include "kernels/block/dispatch.cuh"
#include "kernels/block/look_back.cuh"
#include "kernels/block/operators.cuh"
#include "kernels/scan/carry.cuh"
#include "kernels/scan/warp_tile.cuh"

namespace pp::scan
{

// One thread's share of its warp's strip.
template <class Op>
struct Share {
    using Bits = typename Op::Bits;
    using Sum = typename Op::Sum;
    static constexpr int ROWS = PP_SCAN_STRIP_ROWS;
    static constexpr int ITEMS = Group<Bits>::ITEMS;

    Rows<Bits, ROWS> rows;

    // A group's total, and later its offset in the strip. Kept out of the registers, whose number
    // limits the bytes in flight.
    PP_DEVICE static volatile Sum &group_sum(int row)
    {
        __shared__ Sum sums[ROWS][PP_SCAN_THREADS];
        return sums[row][threadIdx.x];
    }

    template <bool Encode>
    PP_DEVICE void recode(const pp_order &order)
    {
        if constexpr (Op::CODED) {
            if (Op::TAKES_FLOATS && sizeof(Bits) > 1 && order.infinity)
                with_codec<Bits>(order, [&](auto codec) {
                    rows.transform(
                        [&](Code<Bits> x) { return Encode ? codec.encode(x) : codec.decode(x); });
                });
            else
                rows.flip(order.flip);
        }
    }

    // The last lane returns the strip's total.
    PP_DEVICE Sum total_strip()
    {
        Sum column = Op::neutral();
        unrolled<ROWS>([&](int row) {
            Group<Bits> &group = rows.groups[row];
            Sum total = Op::widen(group.get(0));
            unrolled<ITEMS - 1>([&](int i) { total = Op()(total, Op::widen(group.get(i + 1))); });
            forget_derived(group.words);
            group_sum(row) = total;
            column = Op()(column, total);
        });
        return warp_scan(column, Op());
    }

    PP_DEVICE void offset_groups()
    {
        Sum earlier_rows = Op::neutral();
        unrolled<ROWS>([&](int row) {
            const Sum ladder = warp_scan(Sum(group_sum(row)), Op());
            const Sum earlier_groups = __shfl_up_sync(ALL_LANES, ladder, 1);
            group_sum(row) = lane() ? Op()(earlier_rows, earlier_groups) : earlier_rows;
            earlier_rows = Op()(earlier_rows, __shfl_sync(ALL_LANES, ladder, WARP - 1));
        });
    }

    PP_DEVICE void run_groups(Sum strip_base, bool exclusive)
    {
        unrolled<ROWS>([&](int row) {
            Group<Bits> &group = rows.groups[row];
            const Sum base = Op()(strip_base, group_sum(row));
            Sum running = base;
            unrolled<ITEMS>([&](int i) {
                running = Op()(running, Op::widen(group.get(i)));
                group.set(i, Op::narrow(running));
            });
            group.prepend_if(exclusive, Op::narrow(base));
        });
    }
};

// Lane s gets the chain of the strips before s, so the lanes past the last get the tile's total.
template <class Op>
PP_DEVICE typename Op::Sum chain_strips(const typename Op::Sum (&totals)[PP_SCAN_TILE_STRIPS])
{
    typename Op::Sum chain = Op::neutral();
    unrolled<PP_SCAN_TILE_STRIPS>([&](u32 strip) {
        if (strip < lane())
            chain = Op()(chain, totals[strip]);
    });
    return chain;
}

// From the thread that has stored the tile's first group. The identity that shows may be +0 or
// finite, where the neutral element is not. Finding the course anew spares registers.
template <class Op>
PP_DEVICE void write_ends(const pp_scan_arguments &arguments, u32 tile, typename Op::Sum total)
{
    using Bits = typename Op::Bits;
    if (tile > 0 && !arguments.total_out)
        return;
    const Course<Bits> course(arguments, Op::EXACT);
    if (tile == 0 && arguments.exclusive && !arguments.initial && course.count > 0)
        static_cast<Bits *>(arguments.out)[course.index(course.lead)] = Bits(arguments.identity);
    if (tile == course.tiles() - 1 && arguments.total_out)
        Carry<Op>{arguments}.write_total(total, course.count);
}

template <class Op>
__global__ void __launch_bounds__(PP_SCAN_THREADS, PP_SCAN_BLOCKS_PER_SM)
    scan_tiles(const pp_scan_arguments arguments)
{
    using Bits = typename Op::Bits;
    using Sum = typename Op::Sum;
    __shared__ Turn turn;
    __shared__ Sum strip_totals[PP_SCAN_TILE_STRIPS], strip_bases[PP_SCAN_TILE_STRIPS + 1];

    await_stream();
    const Course<Bits> course(arguments, Op::EXACT);
    const bool alone = gridDim.x == 1;
    if (threadIdx.x == 0)
        turn = alone ? Turn() : take_turn(arguments.board, course.tiles());
    course.prefetch_tile(static_cast<const Bits *>(arguments.in),
                         blockIdx.x + arguments.prefetch_tiles);
    __syncthreads();
    if (turn.tile >= course.tiles())
        return;

    Share<Op> share;
    share.rows.load(static_cast<const Bits *>(arguments.in), course, turn.tile, arguments.neutral);
    share.template recode<true>(arguments.order);
    const Sum strip_total = share.total_strip();
    if (lane() == WARP - 1)
        strip_totals[warp()] = strip_total;
    __syncthreads();

    // The total goes out first, so that it travels while the rows are scanned. Meanwhile the chain
    // waits in shared memory, which spares registers.
    const LookBack<Op> look_back{arguments.board, turn};
    volatile Sum &own_base = strip_bases[min(lane(), u32(PP_SCAN_TILE_STRIPS))];
    const bool has_base = lane() <= PP_SCAN_TILE_STRIPS;
    if (warp() == 0) {
        Sum chain = chain_strips<Op>(strip_totals);
        // Only this tile reads it, and the last one waits for this: so the total may replace it.
        if (turn.tile == 0 && arguments.initial)
            chain = Op()(Carry<Op>{arguments}.read_initial(), chain);
        const Sum tile_total = __shfl_sync(ALL_LANES, chain, PP_SCAN_TILE_STRIPS);
        if (!alone)
            look_back.post_total(tile_total);
        if (has_base)
            own_base = chain;
    }
    share.offset_groups();
    if (warp() == 0) {
        const Sum chain = has_base ? own_base : Op::neutral();
        const Sum tile_base =
            look_back.tile_base(__shfl_sync(ALL_LANES, chain, PP_SCAN_TILE_STRIPS));
        if (has_base)
            own_base = Op()(tile_base, own_base);
    }
    __syncthreads();

    share.run_groups(strip_bases[warp()], arguments.exclusive);
    share.template recode<false>(arguments.order);
    share.rows.store(static_cast<Bits *>(arguments.out), course, turn.tile);
    if (threadIdx.x == 0)
        write_ends<Op>(arguments, turn.tile, strip_bases[PP_SCAN_TILE_STRIPS]);
}

template <class Bits>
const void *integer_kernel(pp_operator op)
{
    const void *const kernels[] = {
        address_of(scan_tiles<IntegerOperator<Bits, PP_OP_SUM>>),
        address_of(scan_tiles<IntegerOperator<Bits, PP_OP_PRODUCT>>),
        address_of(scan_tiles<IntegerOperator<Bits, PP_OP_GREATEST>>),
        address_of(scan_tiles<IntegerOperator<Bits, PP_OP_OR>>),
        address_of(scan_tiles<IntegerOperator<Bits, PP_OP_XOR>>),
    };
    return kernels[op];
}

template <parprim_type Type>
const void *float_kernel(pp_operator op)
{
    return op == PP_OP_SUM ? address_of(scan_tiles<FloatOperator<Type, PP_OP_SUM>>)
                           : address_of(scan_tiles<FloatOperator<Type, PP_OP_PRODUCT>>);
}

} // namespace pp::scan
