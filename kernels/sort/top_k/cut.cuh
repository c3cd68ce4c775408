// The cut: the range of codes that holds the k-th key.
#pragma once

#include "kernels/block/range.cuh"
#include "kernels/sort/top_k/codes.cuh"

namespace pp::top_k
{

template <class Count>
struct Bin {
    Count below, inside;
    u32 number;
};

// Which of the keys inside a cut are taken, by their number in the order of the input.
struct Quota {
    u32 first, end;

    // Of the first `count`.
    PP_DEVICE u32 taken_of(u32 count) const
    {
        return min(max(count, first), end) - first;
    }

    // For the keys that follow `before` others.
    PP_DEVICE Quota after(u32 before) const
    {
        return {first - min(first, before), end - min(end, before)};
    }

    // Keeps the bits of those that are taken, where `before` others precede them.
    PP_DEVICE u32 taken_among(u32 inside, u32 before) const
    {
        const u32 count = taken_of(before + __popc(inside)) - taken_of(before);
        if (count == 0 || count == u32(__popc(inside)))
            return count ? inside : 0;
        const auto without_lowest = [](u32 bits, u32 dropped) {
#pragma unroll 1
            for (; dropped > 0; dropped--)
                bits &= bits - 1;
            return bits;
        };
        inside = without_lowest(inside, max(first, before) - before);
        return inside ^ without_lowest(inside, count);
    }
};

// The codes from `low` to `high` are those of `inside` keys, of which the k-th key is number
// `wanted`, from 1.
template <class C, class Count = u32>
struct Cut {
    C low, high;
    Count wanted, inside;

    // Then the order of the input says which keys to take.
    PP_DEVICE bool is_settled(bool kth_only) const
    {
        return low == high || inside == (kth_only ? 1 : wanted);
    }

    // A key's bin is its code's distance from `low`, shifted right by this.
    PP_DEVICE u32 shift_for(u32 digit_bits) const
    {
        return max(bit_length(high - low), digit_bits) - digit_bits;
    }

    PP_DEVICE bool contains(C code) const
    {
        return code - low <= high - low;
    }

    PP_DEVICE u32 bin_of(C code, u32 shift) const
    {
        return u32((code - low) >> shift);
    }

    PP_DEVICE void narrow_to(Bin<Count> bin, u32 shift)
    {
        const C span = (C(1) << shift) - 1;
        low += C(bin.number) << shift;
        high = high - low > span ? low + span : high;
        wanted -= bin.below;
        inside = bin.inside;
    }

    PP_DEVICE Quota quota(bool kth_only) const
    {
        return {kth_only ? wanted - 1 : 0, wanted};
    }
};

// block_sums(), which may follow itself with no barrier between.
class RepeatedSums
{
    u32 turn = 0;

  public:
    PP_DEVICE BlockSums operator()(u32 value)
    {
        __shared__ u32 totals[2][WARP];
        return block_sums(value, totals[turn ^= 1]);
    }
};

} // namespace pp::top_k
