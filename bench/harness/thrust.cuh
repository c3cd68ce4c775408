// Runs Thrust on the stream under test, without waiting where it can.
#ifndef BENCH_THRUST_CUH
#define BENCH_THRUST_CUH

#include "bench/harness/device.cuh"

#include <thrust/system/cuda/execution_policy.h>
#include <thrust/version.h>

namespace bench
{

inline auto on_stream(const Device &device)
{
#if THRUST_VERSION >= 101600
    return thrust::cuda::par_nosync.on(device.stream());
#else
    return thrust::cuda::par.on(device.stream());
#endif
}

// The same with scratch memory from `allocator`.
template <class Allocator>
auto on_stream(const Device &device, Allocator &allocator)
{
#if THRUST_VERSION >= 101600
    return thrust::cuda::par_nosync(allocator).on(device.stream());
#else
    return thrust::cuda::par(allocator).on(device.stream());
#endif
}

} // namespace bench

#endif
