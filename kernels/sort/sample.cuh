// Samples of a segment. They show whether its keys are skewed, and give splitters that cut skewed
// keys into even pieces. A misleading sample costs time, never correctness.
#pragma once

#include "kernels/sort/classify.cuh"
#include "lib/items/hashes.h"

namespace pp::sort
{

// Golden-ratio steps spread the samples evenly, and do not resonate with periodic keys.
template <class I>
PP_DEVICE typename I::C sample_code(const Arguments &arguments, const Segment &segment, u32 number)
{
    const u64 index = __umul64hi(number * PP_GOLDEN_64, segment.count);
    return I::load_code(arguments, segment.array, segment.begin + index);
}

// Lives in dynamic shared memory. Every call is from the whole block.
template <class I>
struct Sample {
    using C = typename I::C;
    static constexpr u32 SIZE = PP_SORT_SAMPLE_KEYS;
    C *const codes = dynamic_shared<C>();

    PP_DEVICE Sample(const Arguments &arguments, const Segment &segment)
    {
        __syncthreads();
#pragma unroll PP_SORT_SAMPLE_LOADS
        for (u32 i = threadIdx.x; i < SIZE; i += blockDim.x)
            codes[i] = sample_code<I>(arguments, segment, i);
        __syncthreads();
    }

    // Whether one value of the digit has more than `percent` of the sample.
    PP_DEVICE bool is_skewed(Digit digit, u32 percent) const
    {
        __shared__ u32 histogram[DIGITS];
        if (owns_digit())
            histogram[threadIdx.x] = 0;
        __syncthreads();
        for (u32 i = threadIdx.x; i < SIZE; i += blockDim.x)
            atomicAdd(&histogram[digit(codes[i])], 1);
        __syncthreads();
        return __syncthreads_or(owns_digit() && histogram[threadIdx.x] * 100 > percent * SIZE);
    }

    // A key that is two splitters in a row is frequent. Adding one to the repeats gives it an
    // equality bucket: a digit of its own, which needs no more sorting. Returns how many repeat.
    PP_DEVICE u32 write_splitters(const Arguments &arguments, const Segment &segment) const
    {
        constexpr u32 STEP = SIZE / DIGITS;
        sort();
        const u32 digit = owns_digit() ? threadIdx.x : 0;
        const C code = codes[digit * STEP];
        const bool repeats = digit > 1 && codes[(digit - 1) * STEP] == code && code != C(~C(0));
        if (owns_digit())
            splitters_of(arguments, segment)[digit] = digit ? code + repeats : segment.least_code;
        return __syncthreads_count(repeats);
    }

  private:
    // A bitonic network whose every exchange puts the lesser code first.
    PP_DEVICE void sort() const
    {
        for (u32 run = 1; run < SIZE; run *= 2) {
            for (u32 distance = run; distance > 0; distance /= 2) {
                const u32 partner = distance == run ? 2 * run - 1 : distance;
#pragma unroll PP_SORT_EXCHANGE_UNROLL
                for (u32 exchange = threadIdx.x; exchange < SIZE / 2; exchange += blockDim.x) {
                    const u32 low = exchange + (exchange & -distance), high = low ^ partner;
                    const C a = codes[low], b = codes[high];
                    codes[low] = min(a, b);
                    codes[high] = max(a, b);
                }
                __syncthreads();
            }
        }
    }
};

} // namespace pp::sort
