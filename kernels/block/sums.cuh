// The totals of lib/items/sums.h in shared or device memory, as 32-bit limbs, lowest first. Shared
// memory has no 64-bit atomic add, and most terms change only one or two limbs.
#pragma once

#include "kernels/block/thread.cuh"
#include "lib/items/sums.h"

namespace pp
{

template <class Bits>
constexpr int SUM_LIMBS = sizeof(Bits) == 4 ? 3 : 4;

// Each thread passes on the carries of its own adds, so the limbs are right once all have ended.
// They lie `stride` words apart.
template <class Bits>
PP_DEVICE void add_to_limbs(u32 *limbs, u32 stride, pp_sum term)
{
    u32 carry = 0;
    unrolled<SUM_LIMBS<Bits>>([&](int i) {
        const u32 addend = u32((i < 2 ? term.low : term.high) >> i % 2 * PP_SUM_LIMB_BITS) + carry;
        if (addend)
            carry = atomicAdd(limbs + i * stride, addend) + addend < addend;
    });
}

template <class Bits>
PP_DEVICE pp_sum sum_of_limbs(const u32 *limbs, u32 stride)
{
    const u64 top = SUM_LIMBS<Bits> == 4 ? limbs[3 * stride] : 0;
    return {u64(limbs[stride]) << PP_SUM_LIMB_BITS | limbs[0],
            top << PP_SUM_LIMB_BITS | limbs[2 * stride]};
}

} // namespace pp
