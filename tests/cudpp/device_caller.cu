// A CUDA program for CUDPP, with a bucket mapper and a kernel of its own.
#include "tests/cudpp/callers.h"

#include <cudpp_hash.h>

static __device__ unsigned parity(unsigned key)
{
    return key % 2;
}

static __device__ BucketMappingFunc parity_address = parity;

int split_by_device_function(size_t plan, unsigned *keys, unsigned *values, size_t n)
{
    BucketMappingFunc mapper = nullptr;
    if (cudaMemcpyFromSymbol(&mapper, parity_address, sizeof mapper) != cudaSuccess)
        return CUDPP_ERROR_UNKNOWN;
    return cudppMultiSplitCustomBucketMapper(plan, keys, values, n, 2, mapper);
}

static __global__ void write_late(unsigned *items, unsigned value)
{
#if defined __CUDA_ARCH__ && __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
    constexpr long long CYCLES = 2'000'000;
    for (const long long start = clock64(); clock64() - start < CYCLES;)
        ;
    items[threadIdx.x] = value;
}

bool fill_late(unsigned *items, unsigned n, unsigned value)
{
    write_late<<<1, n>>>(items, value);
    return cudaGetLastError() == cudaSuccess;
}

bool reset_device()
{
    return cudaFree(nullptr) == cudaSuccess && cudaDeviceReset() == cudaSuccess;
}
