// Asks for memory to be in L2 by the time that it is read, without holding registers meanwhile.
#pragma once

#include "kernels/block/thread.cuh"

namespace pp
{

PP_DEVICE void prefetch_line(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// From the whole block.
template <class T>
PP_DEVICE void prefetch(const T *items, u32 count)
{
    constexpr u32 LINE_ITEMS = 128 / sizeof(T);
#pragma unroll 1
    for (u32 i = threadIdx.x * LINE_ITEMS; i < count; i += blockDim.x * LINE_ITEMS)
        prefetch_line(items + i);
}

} // namespace pp
