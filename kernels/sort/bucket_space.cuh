// The dynamic shared memory in which a block sorts a bucket.
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// The histogram has a margin before it for bin -1. The codes and each list of sources have one
// after them, because ranking reads a fixed window that may pass the bucket's end.
template <class I>
struct BucketSpace {
    using Slot = std::conditional_t<I::PAIRS, typename I::C, typename I::Key>;
    static constexpr int COUNT = PP_SORT_BUCKET_KEYS;
    static constexpr u32 MARGIN = PP_SORT_RANK_WINDOW;

    PP_DEVICE static u32 *histogram()
    {
        return dynamic_shared<u32>() + 4;
    }

    PP_DEVICE static Slot *codes()
    {
        return reinterpret_cast<Slot *>(histogram() + blockDim.x / WARP * DIGITS);
    }

    // For pairs, two lists of where in the bucket items came from. List 0 gets the final order.
    PP_DEVICE static u16 *sources(u32 list)
    {
        const u32 slots = blockDim.x * COUNT + MARGIN;
        return reinterpret_cast<u16 *>(codes() + slots) + list * slots;
    }
};

} // namespace pp::sort
