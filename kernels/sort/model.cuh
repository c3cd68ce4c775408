// A model of the keys' distribution: a piecewise-linear estimate of their distribution function, as
// in Kristo et al., "The Case for a Learned Sorting Algorithm", 2020. It maps codes to *ranks* in
// order, and spreads any smooth distribution evenly, so that a rank's bits can serve as digits.
//
// Its *cells* divide the sampled range of codes evenly, but for the widest gap, which they skip.
// That is where floats of both signs have all their tiny magnitudes.
#pragma once

#include "kernels/block/range.cuh"
#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// Lives in shared memory. A rank is a bucket's number, with a fraction.
struct Model : pp_sort_model {
    static constexpr u32 CELL_BITS = PP_SORT_MODEL_CELL_BITS, CELLS = 1 << CELL_BITS;
    static constexpr u32 FRACTION_BITS = 16;

    template <class C>
    PP_DEVICE u32 cell_of(C code) const
    {
        return coordinate(code) >> (32 - CELL_BITS);
    }

    // A cell is its start, above its width. The product can make up the width once more, as the
    // last step is one short of STEPS, so a rank never passes the next cell's first.
    template <class C>
    PP_DEVICE u32 rank_of(C code) const
    {
        const u32 x = coordinate(code), cell = cells[x >> (32 - CELL_BITS)];
        return cell + cell % STEPS * ((x >> (32 - CELL_BITS - STEP_BITS)) % STEPS);
    }

    // Fitting is from the whole block, and contains barriers. First this, for a sample of at least
    // two different codes. each(body) calls body(code) for this thread's part of it.
    template <class C, class Each>
    PP_DEVICE void place_cells(Range<C> codes, Each each)
    {
        __shared__ u32 occupied[WARP]; // a bit for each of 1024 parts of the range
        if (threadIdx.x == 0)
            choose_window(codes);
        if (threadIdx.x < WARP)
            occupied[threadIdx.x] = 0;
        __syncthreads();
        const Range<u32> range = {in_window(codes.low), in_window(codes.high)};
        const u32 part_bits = max(pp_bit_length(range.high - range.low), 10u) - 10;
        each([&](C code) {
            const u32 part = (in_window(code) - range.low) >> part_bits, bit = 1u << part % WARP;
            if (!(*static_cast<volatile u32 *>(&occupied[part / WARP]) & bit))
                atomicOr(&occupied[part / WARP], bit);
        });
        __syncthreads();
        if (warp() == 0) {
            const Range<u32> gap = widest_gap(occupied[lane()]);
            if (lane() == 0)
                cover({range.low, range.low + (gap.low << part_bits) - 1},
                      {range.low + (gap.high << part_bits), range.high});
        }
        __syncthreads();
    }

    // Then this, which shares out buckets among the cells in proportion to weight_of(cell). Returns
    // their number, buckets_for(the total weight).
    template <class WeightOf, class BucketsFor>
    PP_DEVICE u32 share_out(WeightOf weight_of, BucketsFor buckets_for)
    {
        __shared__ u32 totals[WARP];
        constexpr u32 OWN = CELLS / DIGITS;
        u32 ends[OWN] = {};
        if (owns_digit())
            unrolled<OWN>(
                [&](int i) { ends[i] = (i ? ends[i - 1] : 0) + weight_of(threadIdx.x * OWN + i); });
        const BlockSums sums = block_sums(ends[OWN - 1], totals);
        const u32 buckets = buckets_for(sums.total);
        const float unit =
            __fdividef(float((buckets - 1) << (FRACTION_BITS - STEP_BITS)), float(sums.total));
        const auto place = [&](u32 weight) { return u32(float(sums.earlier + weight) * unit); };
        if (owns_digit())
            unrolled<OWN>([&](int i) {
                const u32 start = place(i ? ends[i - 1] : 0);
                cells[threadIdx.x * OWN + i] =
                    start * STEPS + min(place(ends[i]) - start, STEPS - 1);
            });
        __syncthreads();
        return buckets;
    }

    // From the whole block, between shared and global memory.
    PP_DEVICE static void copy(pp_sort_model &to, const pp_sort_model &from)
    {
        static_assert(sizeof(pp_sort_model) % sizeof(uint4) == 0);
#pragma unroll 1
        for (u32 i = threadIdx.x; i < sizeof(pp_sort_model) / sizeof(uint4); i += blockDim.x)
            reinterpret_cast<uint4 *>(&to)[i] = reinterpret_cast<const uint4 *>(&from)[i];
    }

  private:
    static constexpr u32 STEP_BITS = 14, STEPS = 1 << STEP_BITS; // of the line within a cell

    // Of a 64-bit code, the model sees a window of 32 bits.
    template <class C>
    PP_DEVICE u32 in_window(C code) const
    {
        if constexpr (sizeof(C) == 4)
            return code;
        const u64 offset = (code - window_base) >> window_shift;
        return code < window_base ? 0 : offset >> 32 ? ~0u : u32(offset);
    }

    // A fraction of all the cells.
    template <class C>
    PP_DEVICE u32 coordinate(C code) const
    {
        const u32 x = in_window(code);
        return (min(max(x, lows[0]), highs[0]) + min(max(x, lows[1]), highs[1])) * scale + origin;
    }

    // It leaves room on both sides for keys that the sample missed.
    template <class C>
    PP_DEVICE void choose_window(Range<C> codes)
    {
        window_shift = min(max(pp_bit_length(codes.high - codes.low), 30u) - 30, 32u);
        const u64 room = u64(1) << (window_shift + 29);
        window_base = (codes.low - min(u64(codes.low), room)) & -room;
    }

    // From a warp, whose lanes have the bitmap's words. Returns the gap's first part, and the part
    // after its last. It is empty if no gap reaches from one word to another.
    PP_DEVICE static Range<u32> widest_gap(u32 word)
    {
        const u32 later = __ballot_sync(ALL_LANES, word) >> lane() >> 1;
        const u32 begin = (lane() + 1) * WARP - __clz(word);
        const u32 end = from_lane(lane() * WARP + __ffs(word) - 1, lane() + __ffs(later));
        const u32 gap = word && later ? (end - begin) << 16 | begin : 1;
        const u32 widest = Range<u32>{gap, gap}.of_warp().high;
        return {half_of(widest, 0), half_of(widest, 0) + half_of(widest, 1)};
    }

    // Cells are aligned to their size, since the density of floats' codes jumps at powers of two.
    // At least a fifth of them are margins, at the four ends.
    PP_DEVICE void cover(Range<u32> first, Range<u32> second)
    {
        const u64 width = (first.high - first.low) + (second.high - second.low);
        const u32 bits = min(max(pp_bit_length(width + width / 4), CELL_BITS), 32u) - CELL_BITS;
        first = {first.low >> bits, first.high >> bits};
        second = {second.low >> bits, second.high >> bits};
        const u32 needed = first.high - first.low + second.high - second.low + 2;
        const u32 margin = (CELLS - min(needed, CELLS)) / 4;
        const u32 first_end = first.high + min(margin + 1, second.low - first.high);

        lows[0] = (first.low - min(margin, first.low)) << bits;
        highs[0] = first_end << bits;
        lows[1] = (second.low - min(margin, second.low - first_end)) << bits;
        highs[1] = ((second.high + min(margin, (~0u >> bits) - second.high) + 1) << bits) - 1;
        scale = 1u << (32 - CELL_BITS - bits);
        origin = -(lows[0] + lows[1]) * scale;
    }
};

} // namespace pp::sort
