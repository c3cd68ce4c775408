// Groups a block's items by digit without changing the order of those that share one.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// Written in PTX because the compiler otherwise spends twice the instructions on each bit.
PP_DEVICE u32 lanes_with_same(u32 digit)
{
    u32 lanes = ALL_LANES;
    unrolled<PP_SORT_DIGIT_BITS>([&](int bit) {
        u32 agreeing;
        asm volatile("{ .reg .pred set;\n"
                     "  setp.ne.u32 set, %1, 0;\n"
                     "  vote.sync.ballot.b32 %0, set, 0xffffffff;\n"
                     "  @!set not.b32 %0, %0; }"
                     : "=r"(agreeing)
                     : "r"(digit & 1u << bit));
        lanes &= agreeing;
    });
    return lanes;
}

// Each warp has its own row of tallies. Call count(), lay_out() and place(), from the whole block.
template <int Count>
struct StableRank {
    u32 *tallies;
    const WarpStriped<Count> &layout;

    PP_DEVICE u32 *row(u32 warp_index) const
    {
        return tallies + warp_index * DIGITS;
    }

    template <class DigitOf>
    PP_DEVICE void count(DigitOf digit_of) const
    {
        uint4 *vectors = reinterpret_cast<uint4 *>(row(warp()));
        unrolled<DIGITS / 4 / WARP>([&](int i) { vectors[i * WARP + lane()] = uint4(); });
        __syncwarp();
        layout.each([&](int i, size_t) { atomicAdd(&row(warp())[digit_of(i)], 1); });
    }

    // Turns the tallies into starts, and returns that of this thread's digit. Contains barriers.
    PP_DEVICE u32 lay_out(u32 (&warp_totals)[WARP]) const
    {
        __syncthreads();
        const u32 warps = owns_digit() ? blockDim.x / WARP : 0;
        u32 total = 0;
#pragma unroll 8
        for (u32 w = 0; w < warps; w++)
            total += row(w)[threadIdx.x];
        const u32 digit_start = block_exclusive_sum(total, warp_totals);
        u32 start = digit_start;
#pragma unroll 8
        for (u32 w = 0; w < warps; w++) {
            const u32 tally = row(w)[threadIdx.x];
            row(w)[threadIdx.x] = start;
            start += tally;
        }
        __syncthreads();
        return digit_start;
    }

    // Calls put(item, its position after grouping). Lanes without an item take part; they come
    // after all that have one, so they shift nothing.
    template <class DigitOf, class Put>
    PP_DEVICE void place(DigitOf digit_of, Put put) const
    {
        if (!__any_sync(ALL_LANES, layout.has(0)))
            return;
        unrolled<Count>([&](int i) {
            const u32 digit = digit_of(i);
            const u32 peers = lanes_with_same(digit);
            u32 &next = row(warp())[digit];
            const u32 position = next + __popc(peers & lanes_below());
            __syncwarp();
            if (peers >> lane() == 1)
                next = position + 1;
            __syncwarp();
            if (layout.has(i))
                put(i, position);
        });
    }
};

} // namespace pp::sort
