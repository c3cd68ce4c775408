// A warp's part of a tile: 8 rows of 32 vectors, of which each lane holds one column in registers.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/block/vector_tile.cuh"
#include "kernels/scan/scan.h"

namespace pp::scan
{

template <class Op>
class WarpTile
{
  public:
    using Bits = typename Op::Bits;
    using Sum = typename Op::Sum;
    static constexpr int ROWS = PP_SCAN_WARP_ROWS, ITEMS = VECTOR_ITEMS<Bits>;
    using Layout = VectorTile<WARP, ROWS, ITEMS>;

    // A backward scan mirrors the layout and each vector, so all that follows runs forward.
    PP_DEVICE void load(const pp_scan_arguments &arguments, const Layout &layout)
    {
        layout.template load<Caching::STREAMING, true>(
            vectors, static_cast<const Bits *>(arguments.in), arguments.neutral);
        reverse_if(arguments.backward);
        recode<true>(arguments.order);
    }

    PP_DEVICE void store(const pp_scan_arguments &arguments, const Layout &layout)
    {
        recode<false>(arguments.order);
        reverse_if(arguments.backward);
        layout.template store<Caching::STREAMING>(static_cast<Bits *>(arguments.out), vectors);
    }

    // The last lane returns the warp's total. Folding the columns first takes one
    // warp scan and not eight, so the tile can publish its aggregate sooner.
    PP_DEVICE Sum reduce()
    {
        Sum column = Op::neutral();
        unrolled<ROWS>([&](int row) {
            Sum total = Op::widen(vectors[row][0]);
            unrolled<ITEMS - 1>(
                [&](int i) { total = Op()(total, Op::widen(vectors[row][i + 1])); });
            forget_derived(vectors[row].words); // or the widened items would stay in registers
            partial(row) = total;
            column = Op()(column, total);
        });
        return warp_scan(column, Op());
    }

    // Each vector's total becomes the total of the warp's vectors before it.
    PP_DEVICE void scan_rows()
    {
        Sum earlier_rows = Op::neutral();
        unrolled<ROWS>([&](int row) {
            const Sum scanned = warp_scan(Sum(partial(row)), Op());
            const Sum earlier_lanes = from_lane_below(scanned);
            partial(row) = lane() ? Op()(earlier_rows, earlier_lanes) : earlier_rows;
            earlier_rows = Op()(earlier_rows, from_lane(scanned, WARP - 1));
        });
    }

    // The items become the outputs.
    PP_DEVICE void scan_vectors(Sum warp_prefix, bool exclusive)
    {
        unrolled<ROWS>([&](int row) {
            const Sum prefix = Op()(warp_prefix, partial(row));
            Sum running = prefix;
            unrolled<ITEMS>([&](int i) {
                running = Op()(running, Op::widen(vectors[row][i]));
                vectors[row].set(i, Op::narrow(running));
            });
            vectors[row].prepend_if(exclusive, Op::narrow(prefix));
        });
    }

  private:
    Vector<Bits> vectors[ROWS];

    // One sum for each vector. It is kept out of the registers, whose number limits the bytes in
    // flight.
    PP_DEVICE static volatile Sum &partial(int row)
    {
        __shared__ Sum sums[ROWS][PP_SCAN_THREADS];
        return sums[row][threadIdx.x];
    }

    PP_DEVICE void reverse_if(bool backward)
    {
        unrolled<ROWS>([&](int row) { vectors[row].reverse_if(backward); });
    }

    // MIN, MAX and AND run as the greatest or the OR of codes. An integer's code is an XOR away,
    // which can be done to a whole word of items at once.
    template <bool Encode>
    PP_DEVICE void recode(const pp_order &order)
    {
        if constexpr (Op::CODED) {
            if (Op::TAKES_FLOATS && sizeof(Bits) > 1 && order.infinity)
                return with_codec<Bits>(order, [&](auto codec) {
                    unrolled<ROWS * ITEMS>([&](int i) {
                        const Code<Bits> item = vectors[i / ITEMS][i % ITEMS];
                        vectors[i / ITEMS].set(i % ITEMS,
                                               Encode ? codec.encode(item) : codec.decode(item));
                    });
                });
            const auto flips = Vector<Bits>::of([&](int) { return order.flip; });
            unrolled<ROWS * 4>([&](int i) { vectors[i / 4].words[i % 4] ^= flips.words[i % 4]; });
        }
    }
};

} // namespace pp::scan
