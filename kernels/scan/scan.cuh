// Single-pass scan with decoupled look-back (Merrill and Garland, 2016), for operators that do not
// round. Each item is read once and written once, and waits in a register in between.
//
// It differs from CUB's DeviceScan in two ways. Items are scanned in the arrangement that they are
// loaded in, with no transpose through shared memory. And tile states in the plan's own workspace
// need no clearing, so a scan is one launch.
#pragma once

#include "kernels/block/look_back.cuh"
#include "kernels/block/operators.cuh"
#include "kernels/scan/carry.cuh"
#include "kernels/scan/warp_tile.cuh"

namespace pp::scan
{

constexpr u32 TILE_WARPS = PP_SCAN_TILE_WARPS;

// The array in the order of the scan, whose first tile is the last in memory if it runs backward.
//
// The first tile begins with `skew` items of padding, which puts all vectors of the output on
// 16-byte boundaries.
template <class Op>
struct Array {
    using Bits = typename Op::Bits;
    using Layout = typename WarpTile<Op>::Layout;
    u64 count;
    u32 skew;
    bool backward;

    PP_DEVICE explicit Array(const pp_scan_arguments &arguments)
        : count(resolve(arguments.count)), backward(arguments.backward)
    {
        const uintptr_t out = reinterpret_cast<uintptr_t>(arguments.out);
        skew = (backward ? -(out + count * sizeof(Bits)) : out) % PP_VECTOR_BYTES / sizeof(Bits);
    }

    // Only for the number of tiles and for prefetches: layout() cuts a backward scan from the end.
    PP_DEVICE Tiling tiling() const
    {
        return {skew + count, TILE_WARPS * Layout::ITEMS, backward};
    }

    PP_DEVICE Layout layout(u32 tile) const
    {
        return {int64_t((u64(tile) * TILE_WARPS + warp()) * Layout::ITEMS - skew), count, backward};
    }
};

// The block's scan of its warps' totals, in shared memory. Warp 0 does it, with lane w standing for
// warp w, and lane TILE_WARPS for the tile's end.
template <class Op>
struct WarpPrefixes {
    using Sum = typename Op::Sum;
    Sum totals[TILE_WARPS], prefixes[TILE_WARPS + 1];

    // Only the first tile reads the initial value. The aggregate that it publishes
    // depends on that load, and the last tile waits for it, so the scan's total may overwrite the
    // initial value.
    PP_DEVICE void publish(const pp_scan_arguments &arguments, const LookBack<Op> &look_back)
    {
        Sum prefix = Op::neutral();
        unrolled<TILE_WARPS>([&](u32 earlier) {
            if (earlier < lane())
                prefix = Op()(prefix, totals[earlier]);
        });
        if (look_back.tile.index == 0 && arguments.initial)
            prefix = Op()(Carry<Op>{arguments}.read_initial(), prefix);
        look_back.publish(from_lane(prefix, TILE_WARPS));
        if (lane() <= TILE_WARPS)
            own_prefix() = prefix;
    }

    // The prefixes within the tile become those within the array.
    PP_DEVICE void add_earlier_tiles(const LookBack<Op> &look_back)
    {
        const Sum prefix = lane() <= TILE_WARPS ? own_prefix() : Op::neutral();
        const Sum earlier_tiles = look_back.exclusive_prefix(from_lane(prefix, TILE_WARPS));
        if (lane() <= TILE_WARPS)
            own_prefix() = Op()(earlier_tiles, own_prefix());
    }

  private:
    // Volatile, so that it holds no register while the rows are scanned.
    PP_DEVICE volatile Sum &own_prefix()
    {
        return prefixes[min(lane(), TILE_WARPS)];
    }
};

// From thread 0, after it has stored its items: the first output of an exclusive scan, and the
// total.
//
// That output is the operator's identity as users know it, which may differ from the neutral
// element that the scan ran with: FLT_MAX rather than infinity for a MIN.
template <class Op>
PP_DEVICE void write_ends(const pp_scan_arguments &arguments, u32 tile, typename Op::Sum total)
{
    using Bits = typename Op::Bits;
    if (tile > 0 && !arguments.total_out)
        return;
    const Array<Op> array(arguments); // found again, to spare the kernel its registers
    if (tile == 0 && arguments.exclusive && !arguments.initial && array.count > 0)
        static_cast<Bits *>(arguments.out)[array.backward ? array.count - 1 : 0] =
            Bits(arguments.identity);
    if (tile == array.tiling().tiles - 1 && arguments.total_out)
        Carry<Op>{arguments}.write_total(total, array.count);
}

template <class Op>
__global__ void __launch_bounds__(PP_SCAN_THREADS, PP_SCAN_BLOCKS_PER_SM)
    scan_tiles(const pp_scan_arguments arguments)
{
    __shared__ WarpPrefixes<Op> warps;

    // Claim a tile.
    await_stream();
    const Array<Op> array(arguments);
    const Tiling tiling = array.tiling();
    const ClaimedTile &tile = claim_tile(arguments.states, tiling, 1, [&] {
        tiling.prefetch_ahead(arguments.in, sizeof(typename Op::Bits), arguments.prefetch_tiles);
    });
    if (tile.index >= tiling.tiles)
        return;

    // Load, and reduce each warp's items.
    WarpTile<Op> items;
    items.load(arguments, array.layout(tile.index));
    const typename Op::Sum warp_total = items.reduce();
    if (lane() == WARP - 1)
        warps.totals[warp()] = warp_total;
    __syncthreads();

    // Publish the tile's aggregate, scan the rows while it travels, and look back.
    const LookBack<Op> look_back{arguments.states, tile};
    if (warp() == 0)
        warps.publish(arguments, look_back);
    items.scan_rows();
    if (warp() == 0)
        warps.add_earlier_tiles(look_back);
    __syncthreads();

    // Scan each vector from its prefix, and store.
    items.scan_vectors(warps.prefixes[warp()], arguments.exclusive);
    items.store(arguments, array.layout(tile.index));
    if (threadIdx.x == 0)
        write_ends<Op>(arguments, tile.index, warps.prefixes[TILE_WARPS]);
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

} // namespace pp::scan
