// A CUDA program for CUDPP, with a bucket mapper of its own.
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

bool reset_device()
{
    return cudaFree(nullptr) == cudaSuccess && cudaDeviceReset() == cudaSuccess;
}
