// A thread block cluster: blocks that run at once, and read each other's shared memory. A launch
// without clusters, and any before sm_90, has clusters of one block.
#pragma once

#include "kernels/block/thread.cuh"

namespace pp
{

struct Cluster {
    u32 size = 1; // a power of two
    u32 rank = 0;

    PP_DEVICE static Cluster of_launch()
    {
#if __CUDA_ARCH__ >= 10 * PP_AWAIT_SM
        return {__clusterSizeInBlocks(), __clusterRelativeBlockRank()};
#else
        return {};
#endif
    }

    // Makes each block's writes to its own shared memory visible to the others. A block must not
    // end while they may be reading it. The full release, all that toolkits before 12.8 have, waits
    // for global memory too.
    PP_DEVICE void sync() const
    {
#if __CUDA_ARCH__ >= 10 * PP_AWAIT_SM
        if (size > 1) {
#if PP_TOOLKIT >= 1208
            asm volatile("fence.release.sync_restrict::shared::cta.cluster;\n"
                         "barrier.cluster.arrive.relaxed.aligned;\n"
                         "barrier.cluster.wait.aligned;" ::
                             : "memory");
#else
            asm volatile("barrier.cluster.arrive.aligned; barrier.cluster.wait.aligned;" ::
                             : "memory");
#endif
            return;
        }
#endif
        __syncthreads();
    }

    // That block's instance of a shared variable.
    template <class T>
    PP_DEVICE T in_block(const T &own, [[maybe_unused]] u32 block) const
    {
#if __CUDA_ARCH__ >= 10 * PP_AWAIT_SM
        return *static_cast<T *>(__cluster_map_shared_rank(&own, block));
#else
        return own;
#endif
    }

    // The sum of a shared variable's instances.
    template <class T>
    PP_DEVICE T sum(const T &own) const
    {
        T sum = 0;
        unrolled<PP_MAX_CLUSTER_BLOCKS>([&](u32 block) {
            if (block < size)
                sum += in_block(own, block);
        });
        return sum;
    }

    // Each block gives a value, the same in all its threads, and lane i gets that of block i, or
    // else of the last. Contains a sync(); `slot` is free again after the next.
    template <class T>
    PP_DEVICE T all_gather(T own, T &slot) const
    {
        if (threadIdx.x == 0)
            slot = own;
        sync();
        return in_block(slot, min(lane(), size - 1));
    }
};

} // namespace pp
