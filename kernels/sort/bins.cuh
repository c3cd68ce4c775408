// The histogram of the local sort's counting sort: 16 counters of 16 bits for each thread, after a
// zero word that serves as the end of bin -1. A counter holds its bin's count, after the scan its
// start, and once the keys are placed its end.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// Spreads the numbers from 0 to `greatest` over a block's bins, in order.
template <class C>
struct EvenBins {
    u32 shift, factor;

    PP_DEVICE explicit EvenBins(C greatest) : shift(max(pp_bit_length(greatest), 32u) - 32)
    {
        const u32 bins = blockDim.x * PP_SORT_COUNTER_BYTES_PER_THREAD / sizeof(u16);
        const float ratio = __fdividef(float(bins), float(top(greatest)) + 1);
        factor = greatest < bins ? ~0u : u32(ratio * 0x0.fff8p32f); // rounded safely down
    }

    PP_DEVICE bool is_one_to_one() const
    {
        return factor == ~0u;
    }

    PP_DEVICE u32 operator()(C number) const
    {
        u32 bin; // the high word of (top + 1) * factor, in one instruction
        asm("{ .reg .u32 low; mad.lo.cc.u32 low, %1, %2, %2; madc.hi.u32 %0, %1, %2, 0; }"
            : "=r"(bin)
            : "r"(top(number)), "r"(factor));
        return bin;
    }

  private:
    PP_DEVICE u32 top(C number) const
    {
        return sizeof(C) == 4 ? number : u32(number >> shift);
    }
};

struct Bins {
    static constexpr int VECTORS = PP_SORT_COUNTER_BYTES_PER_THREAD / sizeof(uint4);
    u32 *words;

    PP_DEVICE void clear() const
    {
        unrolled<VECTORS>([&](int i) { vector(i) = uint4(); });
        if (threadIdx.x == 0)
            words[-1] = 0;
    }

    PP_DEVICE u32 advance(u32 bin) const
    {
        const u32 half = bin * 16; // a funnel shift takes it modulo 32
        return u16(
            __funnelshift_r(atomicAdd(&words[bin / 2], __funnelshift_l(0, 1, half)), 0, half));
    }

    PP_DEVICE u32 end(int bin) const
    {
        return reinterpret_cast<const u16 *>(words)[bin];
    }

    // An exclusive scan, from counts to starts. Contains a barrier. Returns an upper bound on the
    // sum of the squared counts of this thread's bins, which is what ranking within them will cost.
    PP_DEVICE u32 scan(u32 (&warp_totals)[WARP]) const
    {
        u32 starts[VECTORS], warp_total = 0, squares = 0;
        unrolled<VECTORS>([&](int i) {
            const uint4 v = vector(i);
            const u32 total = add_halves(v.x + v.y + v.z + v.w), any = v.x | v.y | v.z | v.w;
            const u32 inclusive = warp_inclusive_sum(total);
            starts[i] = warp_total + inclusive - total;
            warp_total += __shfl_sync(ALL_LANES, inclusive, WARP - 1);
            squares += total * u16(any | any >> 16);
        });
        const u32 earlier = sum_of_earlier_warps(warp_total, warp_totals);
        unrolled<VECTORS>([&](int i) {
            u32 start = earlier + starts[i];
            const auto two_starts = [&](u32 counts) {
                const u32 both = start * 0x10001 + (counts << 16);
                start += add_halves(counts);
                return both;
            };
            const uint4 v = vector(i);
            vector(i) = {two_starts(v.x), two_starts(v.y), two_starts(v.z), two_starts(v.w)};
        });
        return squares;
    }

  private:
    PP_DEVICE uint4 &vector(int i) const
    {
        return reinterpret_cast<uint4 *>(words)[(warp() * VECTORS + i) * WARP + lane()];
    }

    PP_DEVICE static u32 add_halves(u32 word)
    {
        return word * 0x10001 >> 16;
    }
};

} // namespace pp::sort
