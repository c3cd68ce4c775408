// The histogram with which a pass of the radix select narrows a cut.
#pragma once

#include "kernels/sort/top_k/cut.cuh"

namespace pp::top_k
{

static_assert(PP_TOP_K_RADIX_BINS == PP_TOP_K_RADIX_THREADS * PP_TOP_K_THREAD_BINS);

// Finds the bin that holds key number `rank`, from 1, given each thread's bins. Contains two
// barriers.
template <class Count>
PP_DEVICE Bin<Count> find_bin(const Count (&counts)[PP_TOP_K_THREAD_BINS], Count rank)
{
    __shared__ Count totals[WARP];
    __shared__ Bin<Count> found;
    Count below = 0;
    unrolled<PP_TOP_K_THREAD_BINS>([&](int i) { below += counts[i]; });
    if constexpr (sizeof(Count) == 4)
        below = block_sums(below, totals).earlier;
    else
        below = block_exclusive_sum(below, totals);
    unrolled<PP_TOP_K_THREAD_BINS>([&](int i) {
        if (rank - 1 - below < counts[i])
            found = {below, counts[i], threadIdx.x * PP_TOP_K_THREAD_BINS + i};
        below += counts[i];
    });
    __syncthreads();
    return found;
}

// In dynamic shared memory.
struct Histogram {
    static_assert(PP_TOP_K_THREAD_BINS * sizeof(u32) == sizeof(uint4));

    PP_DEVICE static void clear()
    {
        dynamic_shared<uint4>()[threadIdx.x] = uint4();
    }

    template <class C, class Count>
    PP_DEVICE static void add(const Cut<C, Count> &cut, u32 shift, C code, u32 keys = 1)
    {
        if (cut.contains(code))
            atomicAdd(dynamic_shared<u32>() + cut.bin_of(code, shift), keys);
    }

    // Takes this thread's bins, and clears them. Begins with a barrier.
    PP_DEVICE static void take(u32 (&counts)[PP_TOP_K_THREAD_BINS])
    {
        __syncthreads();
        const uint4 own = dynamic_shared<uint4>()[threadIdx.x];
        memcpy(counts, &own, sizeof own);
        clear();
    }

    // Begins and ends with a barrier.
    template <class C>
    PP_DEVICE static void narrow(Cut<C> &cut, u32 shift)
    {
        u32 counts[PP_TOP_K_THREAD_BINS];
        take(counts);
        cut.narrow_to(find_bin(counts, cut.wanted), shift);
    }
};

} // namespace pp::top_k
