// Stable radix ranking of a block's items by warp ballots, like CUB's BlockRadixRankMatch.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

PP_DEVICE u32 and_of(u32 a, u32 b, u32 c)
{
    u32 all;
    asm("lop3.b32 %0, %1, %2, %3, 0x80;" : "=r"(all) : "r"(a), "r"(b), "r"(c));
    return all;
}

// The lanes that have this lane's digit, by a ballot for each bit. In PTX, as the compiler spends
// twice the instructions on each bit. The logic unit is the bottleneck, so a multiply-add does each
// NOT, as x * -1 - 1; `minus_one` is a run-time value to keep the compiler from undoing that.
PP_DEVICE u32 match_any(u32 digit, u32 minus_one)
{
    const auto agreeing = [&](int bit) {
    // These assemblers run out of predicates on the other form.
#if __CUDA_ARCH__ >= 1000 || PP_TOOLKIT < 1206
        const u32 all_if_clear = (digit >> bit & 1) + minus_one;
        return __ballot_sync(ALL_LANES, !all_if_clear) ^ all_if_clear;
#else
        // ptxas would move seven bits of one register into all seven predicates at once, and then
        // fail if it needs another. So the high bits come from the complement.
        const u32 bits = bit < 4 ? digit : digit * minus_one + minus_one;
        u32 lanes;
        asm volatile("{ .reg .pred set;\n"
                     "  setp.ne.u32 set, %1, 0;\n"
                     "  vote.sync.ballot.b32 %0, set, 0xffffffff;\n"
                     "  @!set mad.lo.u32 %0, %0, %2, %2; }"
                     : "=r"(lanes)
                     : "r"(bits & 1u << bit), "r"(minus_one));
        return lanes;
#endif
    };
    u32 lanes = agreeing(0);
    for (int bit = 1; bit < PP_SORT_DIGIT_BITS - 1; bit += 2)
        lanes = and_of(lanes, agreeing(bit), agreeing(bit + 1));
    return lanes & agreeing(PP_SORT_DIGIT_BITS - 1);
}

// Each warp has its own histogram. Call count(), scan() and place(), from the whole block.
template <class Layout>
struct RadixRank {
    u32 *histogram;
    const Layout &layout;

    PP_DEVICE u32 *row(u32 warp_index) const
    {
        return histogram + warp_index * DIGITS;
    }

    template <class DigitOf>
    PP_DEVICE void count(DigitOf digit_of) const
    {
        uint4 *vectors = reinterpret_cast<uint4 *>(row(warp()));
        unrolled<DIGITS / 4 / WARP>([&](int i) { vectors[i * WARP + lane()] = uint4(); });
        __syncwarp();
        layout.each([&](int i, size_t) { atomicAdd(&row(warp())[digit_of(i)], 1); });
    }

    struct Run {
        u32 start, count;
    };

    // Scans the histograms into starts, digit-major. Contains barriers, and one must follow. In a
    // block with a thread for each digit, returns the run of this thread's digit.
    PP_DEVICE Run scan(u32 (&warp_totals)[WARP]) const
    {
        __syncthreads();
        const u32 warps = blockDim.x / WARP;
        const u32 digits = blockDim.x < DIGITS ? DIGITS >> (31 - __clz(blockDim.x)) : owns_digit();
        const auto each_counter = [&](auto body) {
#pragma unroll 1
            for (u32 digit = threadIdx.x * digits; digit < (threadIdx.x + 1) * digits; digit++)
#pragma unroll PP_SORT_WARP_SCAN_UNROLL
                for (u32 w = 0; w < warps; w++)
                    body(row(w)[digit]);
        };
        Run run = {};
        each_counter([&](u32 counter) { run.count += counter; });
        u32 start = run.start = block_exclusive_sum(run.count, warp_totals);
        each_counter([&](u32 &counter) {
            const u32 count = counter;
            counter = start;
            start += count;
        });
        return run;
    }

    // Calls put(item, its position after grouping). Lanes without an item take part; they come
    // after all that have one, so they shift nothing.
    template <class DigitOf, class Put>
    PP_DEVICE void place(DigitOf digit_of, Put put) const
    {
        const u32 minus_one = -gridDim.z;
        layout.each_in_all_lanes([&](int i, bool exists) {
            const u32 digit = digit_of(i);
            const u32 peers = match_any(digit, minus_one);
            u32 &next = row(warp())[digit];
            const u32 position = next + __popc(peers & lanes_below());
            __syncwarp();
            if (peers >> lane() == 1)
                next = position + 1;
            __syncwarp();
            if (exists)
                put(i, position);
        });
    }
};

} // namespace pp::sort
