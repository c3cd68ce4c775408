// The histogram with which the candidates of a block, or of a cluster, narrow a cut.
#pragma once

#include "kernels/block/cluster.cuh"
#include "kernels/sort/top_k/cut.cuh"

namespace pp::top_k
{

// A whole block takes so long over a scan that one warp, with few bins, is faster.
class CandidateBins
{
    static constexpr u32 BINS = 1 << PP_TOP_K_FILTER_BITS, LANE_BINS = BINS / WARP;

    // All 0 between uses.
    struct alignas(16) Shared {
        u32 counts[BINS];
        Bin<u32> found;
    };

    PP_DEVICE static Shared &shared()
    {
        __shared__ Shared bins;
        return bins;
    }

    // The blocks of a cluster count into two of these by turns, as others may still be reading the
    // last. That leaves one of them used, so a cluster finds only one cut.
    PP_DEVICE static u32 *share(u32 round)
    {
        __shared__ alignas(16) u32 shares[2][BINS];
        return shares[round % 2];
    }

    // From one warp.
    PP_DEVICE static void find_bin(u32 rank)
    {
        uint4 *const vectors = reinterpret_cast<uint4 *>(shared().counts);
        u32 counts[LANE_BINS], own = 0;
        unrolled<LANE_BINS / 4>([&](int i) {
            const uint4 four = vectors[lane() * (LANE_BINS / 4) + i];
            memcpy(counts + 4 * i, &four, sizeof four);
        });
        unrolled<LANE_BINS>([&](int i) { own += counts[i]; });
        u32 below = warp_inclusive_sum(own) - own;
        if (rank - 1 - below < own) {
            u32 number = lane() * LANE_BINS, through = below;
            unrolled<LANE_BINS - 1>([&](int i) {
                through += counts[i];
                if (through < rank)
                    below = through, number++;
            });
            shared().found = {below, shared().counts[number], number};
        }
        __syncwarp();
        unrolled<LANE_BINS / 4>([&](int i) { vectors[i * WARP + lane()] = uint4(); });
    }

  public:
    // A barrier must follow.
    PP_DEVICE static void clear(Cluster cluster)
    {
#pragma unroll 1
        for (u32 bin = threadIdx.x; bin < BINS / 4; bin += blockDim.x) {
            reinterpret_cast<uint4 *>(shared().counts)[bin] = uint4();
            if (cluster.size > 1)
                reinterpret_cast<uint4 *>(share(0))[bin] = uint4();
        }
    }

    // each_code(body) calls body(code) for this thread's candidates. Contains barriers, and ends
    // with one.
    template <class C, class EachCode>
    PP_DEVICE static void narrow(Cut<C> &cut, Cluster cluster, u32 round, EachCode each_code)
    {
        const u32 shift = cut.shift_for(PP_TOP_K_FILTER_BITS);
        u32 *const own = cluster.size > 1 ? share(round) : shared().counts;
        each_code([&](C code) {
            if (cut.contains(code))
                atomicAdd(own + cut.bin_of(code, shift), 1);
        });
        if (cluster.size > 1) {
            cluster.sync();
#pragma unroll 1
            for (u32 bin = threadIdx.x; bin < BINS; bin += blockDim.x) {
                shared().counts[bin] = cluster.sum(own[bin]);
                share(round + 1)[bin] = 0;
            }
        }
        __syncthreads();
        if (warp() == 0)
            find_bin(cut.wanted);
        __syncthreads();
        cut.narrow_to(shared().found, shift);
    }
};

} // namespace pp::top_k
