// Launch bounds that every target can meet, as ptxas ignores or refuses any others.
#pragma once

namespace pp
{

// Some GPUs take 2,048, but no register budget here is so tight as to allow those.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
constexpr int MULTIPROCESSOR_THREADS = 1024;
#else
constexpr int MULTIPROCESSOR_THREADS = 1536;
#endif

// The wanted blocks on a multiprocessor, or as many as it has threads for.
__host__ __device__ constexpr int blocks_that_fit(int threads, int wanted)
{
    return wanted * threads <= MULTIPROCESSOR_THREADS ? wanted : MULTIPROCESSOR_THREADS / threads;
}

} // namespace pp
