// Counts the cold rows by the top bits of their words, finely enough for any choice of buckets, and
// then makes that choice.
//
// That choice needs the number of distinct cold keys. The more there are with one top *digit*, the
// nearer to 0 the least of their remaining bits comes, so those minima give an estimate, to about
// 3%, as in MinCount. Only words within REACH of 0 are looked at.
#pragma once

#include "kernels/group/strip.cuh"

namespace pp::group
{

constexpr u32 DIGIT_BITS = PP_GROUP_DIGIT_BITS;

// In shared memory.
struct ColdCounts {
    static constexpr u32 REACH = 1u << 26; // of 2^32

    const pp_group_buckets &buckets;
    u32 *const nearness; // for each digit: REACH less the minimum, or 0
    u32 *const rows = nearness + THREADS;

    PP_DEVICE u32 words() const
    {
        return buckets.cold ? THREADS + (1u << buckets.count_bits) : 0;
    }

    template <class Word>
    PP_DEVICE void add(Word word) const
    {
        const u32 top = u32(word >> (BITS<Word> - 32)), rest = top << DIGIT_BITS;
        atomicAdd(rows + (top >> (32 - buckets.count_bits)), 1);
        if (rest < REACH)
            atomicMax(nearness + (top >> (32 - DIGIT_BITS)), REACH - rest);
    }

    PP_DEVICE void publish(pp_group_state &state) const
    {
        for (u32 i = threadIdx.x; i < 1u << buckets.count_bits; i += THREADS)
            if (rows[i])
                atomicAdd(buckets.begins + i, u64(rows[i]));
        if (nearness[threadIdx.x])
            atomicMax(state.nearness + threadIdx.x, nearness[threadIdx.x]);
        state.has_cold_rows = true;
    }
};

// From the whole block. Turns the counts into where their records begin, and returns their sum.
// Each warp takes a stretch of them.
PP_DEVICE u64 scan_counts(const pp_group_buckets &buckets)
{
    __shared__ u64 sums[WARP], total;
    const u32 depth = 1u << buckets.count_bits - DIGIT_BITS;
    u64 *const counts = buckets.begins + warp() * depth * WARP + lane();
    u64 own = 0;
    for (u32 i = 0; i < depth; i++)
        own += __ldcg(counts + i * WARP);
    u64 earlier = sum_of_earlier_warps(warp_inclusive_sum(own), sums);
    for (u32 i = 0; i < depth; i++) {
        const u64 rows = counts[i * WARP], through = earlier + warp_inclusive_sum(rows);
        counts[i * WARP] = through - rows;
        earlier = from_lane(through, WARP - 1);
    }
    if (threadIdx.x == THREADS - 1)
        total = buckets.begins[depth * THREADS] = earlier;
    __syncthreads();
    return total;
}

PP_DEVICE u64 bucket_begin(const pp_group_buckets &buckets, u32 bucket, u32 bits)
{
    return buckets.begins[bucket << buckets.count_bits - bits];
}

// The least number of bits whose buckets take `amount` at `each`.
PP_DEVICE u32 bits_for(u64 amount, u32 each)
{
    return amount > each ? pp_bit_length((amount - 1) / each) : 0;
}

// From the whole block, once all counts are published.
PP_DEVICE void choose_buckets(const pp_group_buckets &buckets, pp_group_state &state)
{
    __shared__ u32 sums[WARP];
    const u64 cold_rows = scan_counts(buckets);
    const u32 nearness = __ldcg(state.nearness + threadIdx.x);
    const u32 minima = block_sums((ColdCounts::REACH - nearness >> DIGIT_BITS) + 1, sums).total;
    const u64 groups = min((u64(__syncthreads_count(nearness)) << 32) / minima, cold_rows);

    const u32 needed = min(bits_for(groups, buckets.expected_groups), buckets.count_bits);
    const u32 spread = min(max(bits_for(cold_rows, buckets.least_rows), 1u), buckets.spread_bits);
    const u32 first = needed > buckets.most_first_bits ? buckets.spread_bits : max(needed, spread);
    if (threadIdx.x < 1u << first)
        state.cursors[threadIdx.x] = bucket_begin(buckets, threadIdx.x, first);
    if (threadIdx.x == 0) {
        state.cold_rows = cold_rows;
        state.first_bits = first;
        state.second_bits = needed - min(needed, first);
        state.marks_repeats = 2 * groups > cold_rows;
    }
}

} // namespace pp::group
