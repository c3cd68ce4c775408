// Scans and reductions of a warp or a block, for kernels that cannot take CUB's (see cub.cuh):
//
// - Float sums and products. Their bracketing is part of the result, and CUB promises none.
// - Blocks whose size the plan chooses for the GPU. CUB needs it at compile time.
// - Modules that would include CUB for one of these five-line loops. That adds 2 s of compile time
//   to each of nvcc 13.0's seven passes over a module, where a whole module takes 20 s on average.
#pragma once

#include "kernels/block/thread.cuh"

#include <string.h>

namespace pp
{

// Applies a warp shuffle to each 32-bit word of a value.
template <class T, class Shuffle>
PP_DEVICE T shuffle_words(T value, Shuffle shuffle)
{
    u32 words[sizeof(T) / sizeof(u32)];
    memcpy(words, &value, sizeof value);
    unrolled<sizeof(T) / sizeof(u32)>([&](int i) { words[i] = shuffle(words[i]); });
    memcpy(&value, words, sizeof value);
    return value;
}

template <class T>
PP_DEVICE T from_lane(T value, u32 source)
{
    return shuffle_words(value, [=](u32 word) { return __shfl_sync(ALL_LANES, word, source); });
}

// Lanes with none that far below keep their own value.
template <class T>
PP_DEVICE T from_lane_below(T value, u32 distance = 1)
{
    return shuffle_words(value,
                         [=](u32 word) { return __shfl_up_sync(ALL_LANES, word, distance); });
}

// Inclusive Kogge-Stone scan: a lane gets the combination of the `reach` lanes below it and itself,
// in that order. The reach is the lane's distance from the head of its segment.
template <bool Unrolled = true, class T, class Op>
PP_DEVICE T warp_scan(T value, Op op, u32 reach = lane())
{
#pragma unroll(Unrolled ? 5 : 1)
    for (u32 distance = 1; distance < WARP; distance *= 2) {
        const T earlier = from_lane_below(value, distance);
        if (reach >= distance)
            value = op(earlier, value);
    }
    return value;
}

// The reach for a warp_scan() whose segments begin at lane 0 and at the lanes in `heads`.
PP_DEVICE u32 distance_from_head(u32 heads)
{
    return __clz((heads | 1) << (WARP - 1 - lane()));
}

template <class T>
PP_DEVICE T warp_inclusive_sum(T value)
{
    return warp_scan(value, [](T a, T b) { return a + b; });
}

// A butterfly, so all lanes get the result. The operator must commute.
template <class T, class Op>
PP_DEVICE T warp_reduce(T value, Op op)
{
#pragma unroll
    for (u32 half = WARP / 2; half > 0; half /= 2)
        value = op(value, shuffle_words(value, [=](u32 word) {
                       return __shfl_xor_sync(ALL_LANES, word, half);
                   }));
    return value;
}

PP_DEVICE u32 warp_sum(u32 value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(ALL_LANES, value);
#else
    return warp_reduce(value, [](u32 a, u32 b) { return a + b; });
#endif
}

template <class T>
PP_DEVICE T warp_or(T value)
{
    return warp_reduce(value, [](T a, T b) { return a | b; });
}

// Contains one barrier; `parts` is free again after the next.
template <class T>
PP_DEVICE T block_or(T value, T (&parts)[WARP])
{
    value = warp_or(value);
    if (lane() == 0)
        parts[warp()] = value;
    __syncthreads();
    return warp_or(lane() < blockDim.x / WARP ? parts[lane()] : T(0));
}

// The sum of `warp_total`, as the last lanes hold it, over earlier warps. Contains one barrier;
// `totals` is free again after the next.
template <class T>
PP_DEVICE T sum_of_earlier_warps(T warp_total, T (&totals)[WARP])
{
    if (lane() == WARP - 1)
        totals[warp()] = warp_total;
    __syncthreads();
    return from_lane(warp_inclusive_sum(lane() < warp() ? totals[lane()] : T(0)), WARP - 1);
}

template <class T>
PP_DEVICE T block_exclusive_sum(T value, T (&totals)[WARP])
{
    const T inclusive = warp_inclusive_sum(value);
    return sum_of_earlier_warps(inclusive, totals) + inclusive - value;
}

struct BlockSums {
    u32 earlier, total;
};

// The sum over earlier threads, and over all. Contains one barrier; `totals` is free again after
// the next.
PP_DEVICE BlockSums block_sums(u32 value, u32 (&totals)[WARP])
{
    const u32 inclusive = warp_inclusive_sum(value);
    if (lane() == WARP - 1)
        totals[warp()] = inclusive;
    __syncthreads();
    const u32 of_warp = lane() < blockDim.x / WARP ? totals[lane()] : 0;
    return {warp_sum(lane() < warp() ? of_warp : 0) + inclusive - value, warp_sum(of_warp)};
}

} // namespace pp
