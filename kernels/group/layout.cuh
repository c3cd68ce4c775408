// Counts the cold rows by the top *digit* of their words, and then chooses the buckets.
//
// That choice needs the number of distinct cold keys. The more there are with one digit, the nearer
// to 0 the least of their remaining bits comes, so those minima give an estimate, to about 3%
// (Giroire, "Order statistics and estimating cardinalities of massive data sets", 2009). Only words
// within REACH of 0 are looked at.
#pragma once

#include "kernels/group/strip.cuh"

namespace pp::group
{

constexpr u32 DIGIT_BITS = PP_GROUP_DIGIT_BITS;

// In shared memory, and cleared at first.
struct DigitCounts {
    static constexpr u32 REACH = 1u << 26; // of 2^32
    u32 rows[THREADS];
    u32 nearness[THREADS]; // REACH less the minimum, or 0

    template <class Word>
    PP_DEVICE void add(Word word)
    {
        const u32 top = u32(word >> (BITS<Word> - 32));
        const u32 digit = top >> (32 - DIGIT_BITS), rest = top << DIGIT_BITS;
        atomicAdd(rows + digit, 1);
        if (rest < REACH)
            atomicMax(nearness + digit, REACH - rest);
    }

    PP_DEVICE void publish(pp_group_state &state) const
    {
        if (rows[threadIdx.x])
            atomicAdd(state.cursors + threadIdx.x, u64(rows[threadIdx.x]));
        if (nearness[threadIdx.x])
            atomicMax(state.nearness + threadIdx.x, nearness[threadIdx.x]);
    }
};

// The least number of bits whose buckets take `amount` at `each`.
PP_DEVICE u32 bits_for(u64 amount, u32 each)
{
    return amount > each ? pp_bit_length((amount - 1) / each) : 0;
}

// From the whole block, once all counts are published.
PP_DEVICE void choose_buckets(const pp_group_buckets &buckets, pp_group_state &state)
{
    __shared__ u64 row_sums[WARP];
    __shared__ u32 minimum_sums[WARP], first_bits;
    const u64 rows = __ldcg(state.cursors + threadIdx.x);
    const u32 nearness = __ldcg(state.nearness + threadIdx.x);
    const u64 begin = block_exclusive_sum(rows, row_sums);
    const u32 minima =
        block_sums((DigitCounts::REACH - nearness >> DIGIT_BITS) + 1, minimum_sums).total;
    const u32 reached = __syncthreads_count(nearness);

    if (threadIdx.x == THREADS - 1) {
        const u64 cold_rows = begin + rows, groups = min((u64(reached) << 32) / minima, cold_rows);
        const u32 needed = min(bits_for(groups, buckets.expected_groups), buckets.most_bits);
        u32 first = max(max(needed, bits_for(cold_rows, buckets.least_rows)), 1u);
        if (needed > buckets.most_first_bits)
            first = max(u32(PP_GROUP_FIRST_OF_TWO_BITS), needed - min(needed, DIGIT_BITS));
        first_bits = first = min(first, buckets.most_first_bits);
        state.cold_rows = state.begins[1 << first] = cold_rows;
        state.first_bits = first;
        state.second_bits = needed - min(needed, first);
        state.marks_repeats = 2 * groups > cold_rows;
    }
    __syncthreads();
    const u32 merged = DIGIT_BITS - first_bits;
    if (threadIdx.x % (1u << merged) == 0)
        state.cursors[threadIdx.x >> merged] = state.begins[threadIdx.x >> merged] = begin;
}

} // namespace pp::group
