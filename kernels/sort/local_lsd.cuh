// The local sort's fallback: an LSD radix sort in shared memory, over the bits that vary.
#pragma once

#include "kernels/sort/bucket_space.cuh"
#include "kernels/sort/radix_rank.cuh"

namespace pp::sort
{

PP_DEVICE Digit lowest_digit(u64 varying)
{
    return Digit(__ffsll(varying) - 1, PP_SORT_DIGIT_BITS);
}

PP_DEVICE u64 without_lowest_digit(u64 varying)
{
    return varying & ~(u64(DIGITS - 1) << lowest_digit(varying).shift);
}

PP_DEVICE u32 passes_for(u64 varying)
{
    u32 passes = 0;
    for (; varying; varying = without_lowest_digit(varying))
        passes++;
    return passes;
}

// The codes are in shared memory: in input order, or else as an earlier call left them. For pairs,
// the permutation ends in sources(0).
template <class I>
PP_DEVICE void sort_by_lsd(u32 count, u64 varying, bool in_input_order, u32 (&warp_totals)[WARP])
{
    using Space = BucketSpace<I>;
    using Layout = WarpStriped<Space::COUNT>;
    forget_derived(count);
    const Layout layout(count);
    const RadixRank<Layout> rank{Space::histogram(), layout};
    u32 list = passes_for(varying) % 2;
    if (I::PAIRS)
        layout.each([&](int, size_t position) {
            Space::sources(list)[position] =
                in_input_order ? position : Space::sources(0)[position];
        });
    __syncthreads();

#pragma unroll 1
    for (; varying; varying = without_lowest_digit(varying), list ^= 1) {
        typename I::C codes[Space::COUNT] = {};
        layout.each([&](int i, size_t position) { codes[i] = Space::codes()[position]; });
        const Digit digit = lowest_digit(varying);
        const auto digit_of = [&](int i) { return digit(codes[i]); };
        rank.count(digit_of);
        rank.scan(warp_totals);
        __syncthreads();
        forget_derived(codes);
        rank.place(digit_of, [&](int i, u32 position) {
            Space::codes()[position] = codes[i];
            if (I::PAIRS)
                Space::sources(list ^ 1)[position] = Space::sources(list)[layout.first + i * WARP];
        });
        __syncthreads();
    }
}

} // namespace pp::sort
