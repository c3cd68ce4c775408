// Two ways for a block to count in shared memory before it adds to the output.
#pragma once

#include "kernels/block/thread.cuh"
#include "kernels/histogram/histogram.h"
#include "lib/items/hashes.h"

namespace pp::histogram
{

constexpr int THREADS = PP_HISTOGRAM_THREADS;

PP_DEVICE void add_to_output(uint64_t *counts, u32 bin, u32 count)
{
    atomicAdd(reinterpret_cast<u64 *>(counts) + bin, u64(count));
}

// A counter for every bin. Lanes use different copies, so they seldom meet at a bank or an address.
struct Counters {
    u32 *words;
    u32 length, copies;

    PP_DEVICE void clear() const
    {
#pragma unroll 1
        for (u32 i = threadIdx.x; i < length * copies; i += THREADS)
            words[i] = 0;
    }

    PP_DEVICE void count(u32 counter) const
    {
        if (counter < length)
            atomicAdd(words + counter * copies + (threadIdx.x & (copies - 1)), 1u);
    }

    // Calls take(counter, total) for those that are not 0.
    template <class Take>
    PP_DEVICE void drain(Take take) const
    {
#pragma unroll 1
        for (u32 counter = threadIdx.x; counter < length; counter += THREADS) {
            u32 total = 0;
#pragma unroll 1
            for (u32 copy = 0; copy < copies; copy++)
                total += words[counter * copies + ((counter + copy) & (copies - 1))];
            if (total)
                take(counter, total);
        }
    }
};

// For more bins than fit. A slot counts for the first bin that claims it, and other bins go
// straight to the output. A crowded bin tends to come first, which spares the output a queue of
// atomics.
struct Cache {
    static constexpr u32 SLOTS = 1u << PP_HISTOGRAM_CACHE_BITS;

    u32 *words; // the slots' bins, then their counts
    uint64_t *counts_out;
    u32 run_bin = PP_NO_BIN, run_length = 0; // this thread's latest items, not yet counted

    PP_DEVICE void clear() const
    {
#pragma unroll 1
        for (u32 slot = threadIdx.x; slot < SLOTS; slot += THREADS) {
            words[slot] = PP_NO_BIN;
            words[SLOTS + slot] = 0;
        }
    }

    PP_DEVICE void count(u32 bin)
    {
        if (bin != run_bin) {
            end_run();
            run_bin = bin;
        }
        run_length++;
    }

    PP_DEVICE void end_run()
    {
        if (run_bin != PP_NO_BIN) {
            const u32 slot = run_bin * PP_GOLDEN_PRIME_32 >> (32 - PP_HISTOGRAM_CACHE_BITS);
            const u32 owner = atomicCAS(words + slot, PP_NO_BIN, run_bin);
            if (owner == PP_NO_BIN || owner == run_bin)
                atomicAdd(words + SLOTS + slot, run_length);
            else
                add_to_output(counts_out, run_bin, run_length);
        }
        run_bin = PP_NO_BIN;
        run_length = 0;
    }

    // Frees the slots for the bins that crowd the next tile. Contains barriers.
    PP_DEVICE void flush()
    {
        end_run();
        __syncthreads();
#pragma unroll 1
        for (u32 slot = threadIdx.x; slot < SLOTS; slot += THREADS)
            if (words[slot] != PP_NO_BIN)
                add_to_output(counts_out, words[slot], words[SLOTS + slot]);
        clear();
        __syncthreads();
    }
};

} // namespace pp::histogram
