// The least and the greatest of some unsigned codes.
#pragma once

#include "kernels/block/collectives.cuh"

namespace pp
{

// Before 12.6, ptxas may put a warp reduction that is bound for the high half of a 64-bit word in
// the low half.
[[maybe_unused]] constexpr bool REDUCES_BY_HALVES = PP_TOOLKIT >= 1206;

template <class C>
struct Range {
    C low, high;

    PP_DEVICE static Range empty()
    {
        return {~C(0), 0};
    }

    PP_DEVICE void add(Range other)
    {
        low = other.low < low ? other.low : low;
        high = other.high > high ? other.high : high;
    }

    PP_DEVICE bool has(C code) const
    {
        return low <= code && code <= high;
    }

    PP_DEVICE Range of_warp() const
    {
#if __CUDA_ARCH__ >= 800
        if constexpr (sizeof(C) == 4) {
            return {__reduce_min_sync(ALL_LANES, low), __reduce_max_sync(ALL_LANES, high)};
        } else if constexpr (sizeof(C) == 8 && REDUCES_BY_HALVES) {
            // The high halves, and then the low halves of the lanes that tie in those.
            const Range<u32> own = {u32(low >> 32), u32(high >> 32)}, top = own.of_warp();
            const Range<u32> rest = Range<u32>{own.low == top.low ? u32(low) : ~0u,
                                               own.high == top.high ? u32(high) : 0}
                                        .of_warp();
            return {C(top.low) << 32 | rest.low, C(top.high) << 32 | rest.high};
        } else
#endif
            return warp_reduce(*this, [](Range a, Range b) { return a.add(b), a; });
    }

    // Contains one barrier; `parts` is free again after the next.
    PP_DEVICE Range of_block(Range (&parts)[WARP]) const
    {
        const Range own = of_warp();
        if (lane() == 0)
            parts[warp()] = own;
        __syncthreads();
        return (lane() < blockDim.x / WARP ? parts[lane()] : empty()).of_warp();
    }
};

} // namespace pp
