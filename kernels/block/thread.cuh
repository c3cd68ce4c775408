// What every kernel starts from: a thread's place, its count, and its shared memory. Blocks are
// one-dimensional and made of whole warps.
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

// The CUDA version that compiles this: 1206 for 12.6.
#define PP_TOOLKIT (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__)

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

// Lets a kernel that was launched early begin now, as far as its await_stream().
PP_DEVICE void start_next_kernel()
{
#if defined __CUDA_ARCH__ && __CUDA_ARCH__ >= 10 * PP_AWAIT_SM
    asm volatile("griddepcontrol.launch_dependents;");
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

// On the host: what a module hands to C, for cudaLaunchKernel().
template <class Arguments>
const void *address_of(void (*kernel)(Arguments))
{
    return reinterpret_cast<const void *>(kernel);
}

} // namespace pp
