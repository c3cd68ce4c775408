// Cooperation within a warp and a block. Blocks are one-dimensional and made of whole warps.
#pragma once

#include "lib/items/interface.h"

namespace pp
{

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = pp_u64;

constexpr u32 WARP = 32;
constexpr u32 ALL_LANES = ~0u;

#define PP_DEVICE __device__ __forceinline__

PP_DEVICE u32 lane()
{
    return threadIdx.x % WARP;
}

PP_DEVICE u32 warp()
{
    return threadIdx.x / WARP;
}

PP_DEVICE u32 lanes_below()
{
    return (1u << lane()) - 1;
}

PP_DEVICE u64 grid_thread()
{
    return u64(blockIdx.x) * blockDim.x + threadIdx.x;
}

PP_DEVICE u64 grid_threads()
{
    return u64(gridDim.x) * blockDim.x;
}

// Returns once the stream's earlier work has ended and its writes are visible. A kernel that is
// launched early must touch no memory before this.
PP_DEVICE void await_stream()
{
#if defined __CUDA_ARCH__ && __CUDA_ARCH__ >= 10 * PP_AWAIT_SM
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

PP_DEVICE u64 resolve(pp_count count)
{
    return count.source ? min(count.limit, u64(*count.source)) : count.limit;
}

template <class T>
PP_DEVICE T *dynamic_shared()
{
    extern __shared__ uint4 shared_words[];
    return reinterpret_cast<T *>(shared_words);
}

// For a pointer that was read from memory. Stores through it then leave shared loads free to move.
template <class T>
PP_DEVICE T *known_global(T *pointer)
{
    __builtin_assume(__isGlobal(pointer));
    return pointer;
}

template <int Count, class Body>
PP_DEVICE void unrolled(Body body)
{
#pragma unroll
    for (int i = 0; i < Count; i++)
        body(i);
}

// Lane i gets the combination of lanes 0..i. Float scans depend on this exact bracketing.
template <class T, class Combine>
PP_DEVICE T warp_scan(T value, Combine combine)
{
#pragma unroll
    for (u32 distance = 1; distance < WARP; distance *= 2) {
        const T earlier = __shfl_up_sync(ALL_LANES, value, distance);
        if (lane() >= distance)
            value = combine(earlier, value);
    }
    return value;
}

template <class T>
PP_DEVICE T warp_inclusive_sum(T value)
{
    return warp_scan(value, [](T a, T b) { return a + b; });
}

template <class T>
PP_DEVICE T warp_or(T value)
{
#pragma unroll
    for (u32 distance = 1; distance < WARP; distance *= 2)
        value |= __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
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
    const T earlier = warp_inclusive_sum(lane() < warp() ? totals[lane()] : T(0));
    return __shfl_sync(ALL_LANES, earlier, WARP - 1);
}

template <class T>
PP_DEVICE T block_exclusive_sum(T value, T (&totals)[WARP])
{
    const T inclusive = warp_inclusive_sum(value);
    return sum_of_earlier_warps(inclusive, totals) + inclusive - value;
}

// A block's items, with each warp on a run of 32 x Items and its lanes side by side. Accesses
// coalesce, and offsets are constants whatever the block's size.
template <int Items>
struct WarpStriped {
    u32 first; // this thread's first position
    int left;  // positions from there to the end; may be negative

    PP_DEVICE explicit WarpStriped(u32 count)
        : first(warp() * WARP * Items + lane()), left(int(count) - int(first))
    {
    }

    PP_DEVICE bool has(int item) const
    {
        return item * int(WARP) < left;
    }

    // Calls body(item, position) for each item that exists. Full threads skip the checks.
    template <class Body>
    PP_DEVICE void each(Body body) const
    {
        if (has(Items - 1))
            unrolled<Items>([&](int i) { body(i, size_t(first) + i * WARP); });
        else
            in_batches(left, [&](int i) {
                if (has(i))
                    body(i, size_t(first) + i * WARP);
            });
    }

    // Calls body(item, whether it exists) in all lanes or in none.
    template <class Body>
    PP_DEVICE void each_in_all_lanes(Body body) const
    {
        in_batches(left + int(lane()), [&](int i) { body(i, has(i)); });
    }

  private:
    // Skips the batches that begin at or past `end`, so that a short run is quick.
    template <class Body>
    PP_DEVICE static void in_batches(int end, Body body)
    {
        constexpr int BATCH = Items % 6 ? Items : 6;
        unrolled<Items / BATCH>([&](int batch) {
            if (batch * BATCH * int(WARP) < end)
                unrolled<BATCH>([&](int i) { body(batch * BATCH + i); });
        });
    }
};

} // namespace pp
