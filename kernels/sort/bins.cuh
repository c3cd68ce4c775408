// The histogram of the local sort's counting sort: 16 counters of 16 bits for each thread, after a
// zero word that serves as the end of bin -1. A counter holds its bin's count, after the scan its
// start, and once the keys are placed its end.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

struct Bins {
    static constexpr int VECTORS = PP_SORT_COUNTER_BYTES_PER_THREAD / sizeof(uint4);
    u32 *words;

    PP_DEVICE static u32 bits()
    {
        return 31 - __clz(blockDim.x * PP_SORT_COUNTER_BYTES_PER_THREAD / sizeof(u16));
    }

    PP_DEVICE void clear() const
    {
        unrolled<VECTORS>([&](int i) { vector(i) = uint4(); });
        if (threadIdx.x == 0)
            words[-1] = 0;
    }

    PP_DEVICE u32 advance(u32 bin) const
    {
        const u32 half = bin % 2 * 16;
        return u16(atomicAdd(&words[bin / 2], 1u << half) >> half);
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
