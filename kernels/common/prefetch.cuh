// Asks for memory to be in L2 by the time that it is read, without holding registers meanwhile.
#pragma once

#include "kernels/common/block.cuh"

namespace pp
{

template <class T>
PP_DEVICE void prefetch_lines(const T *items, u32 count, u32 thread, u32 threads)
{
    constexpr u32 LINE_ITEMS = 128 / sizeof(T);
#pragma unroll 1
    for (u32 i = thread * LINE_ITEMS; i < count; i += threads * LINE_ITEMS)
        asm volatile("prefetch.global.L2 [%0];" ::"l"(items + i));
}

// From the whole block.
template <class T>
PP_DEVICE void prefetch(const T *items, u32 count)
{
    prefetch_lines(items, count, threadIdx.x, blockDim.x);
}

template <class T>
PP_DEVICE void prefetch_by_warp(const T *items, u32 count)
{
    prefetch_lines(items, count, lane(), WARP);
}

} // namespace pp
