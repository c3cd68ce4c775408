// Samples of a segment, and the splitters that cut skewed keys into even pieces. A misleading
// sample costs time, never correctness.
#pragma once

#include "kernels/sort/classify.cuh"
#include "lib/items/hashes.h"

namespace pp::sort
{

// Golden-ratio steps spread the samples evenly, and do not resonate with periodic keys.
PP_DEVICE u64 sample_index(u32 number, u64 count)
{
    return __umul64hi(number * PP_GOLDEN_64, count);
}

template <class I>
PP_DEVICE typename I::C sample_code(const Arguments &arguments, const Segment &segment, u32 number)
{
    return I::load_code(arguments, segment.array,
                        segment.begin + sample_index(number, segment.count));
}

// From the whole block, with a key for each thread. Contains barriers. The count finds the bits
// that this misses, which costs a level.
template <class I>
PP_DEVICE u64 guess_varying(const Arguments &arguments, const Segment &segment)
{
    const u64 own =
        sample_code<I>(arguments, segment, threadIdx.x) ^ sample_code<I>(arguments, segment, 0);
    __syncthreads();
    return block_or(own, warp_varying());
}

// Sorting a sample takes long, so one has only as many keys for each splitter as it needs. Pieces
// that will be far smaller than a bucket can be uneven, and so can those that are split again.
PP_DEVICE u32 keys_per_splitter(u64 count, u32 levels_left)
{
    const u32 bits = pp_bit_length(
        (count - 1) >> (levels_left > 1 ? PP_SORT_UNEVEN_ROOT_BITS : PP_SORT_UNEVEN_PIECE_BITS));
    return min(2 * levels_left << min(bits, 8u), u32(PP_SORT_SAMPLE_KEYS / DIGITS));
}

// Lives in dynamic shared memory. Every call is from the whole block.
template <class I>
struct Sample {
    using C = typename I::C;
    static constexpr u32 BATCH = PP_SORT_SAMPLE_LOADS;
    const u32 size;
    C *const codes = dynamic_shared<C>();

    PP_DEVICE Sample(const Arguments &arguments, const Segment &segment, u32 count) : size(count)
    {
        __syncthreads();
        const auto *keys = I::keys(arguments, segment.array, segment.begin);
#pragma unroll 1
        for (u32 first = threadIdx.x; first < size; first += BATCH * blockDim.x) {
            C held[BATCH];
            const auto number = [&](int i) { return min(first + i * blockDim.x, size - 1); };
            unrolled<BATCH>([&](int i) { held[i] = keys[sample_index(number(i), segment.count)]; });
            I::to_codes(held, arguments, segment.array);
            unrolled<BATCH>([&](int i) {
                if (first + i * blockDim.x < size)
                    codes[number(i)] = held[i];
            });
        }
        __syncthreads();
    }

    // Calls body(code) for this thread's part.
    template <class Body>
    PP_DEVICE void each(Body body) const
    {
#pragma unroll 1
        for (u32 i = threadIdx.x; i < size; i += blockDim.x)
            body(codes[i]);
    }

    // Takes the first `step` keys for each splitter. A key that is two splitters in a row is
    // frequent. Adding one to the repeats gives it an equality bucket: a digit of its own, which
    // needs no more sorting. Returns how many repeat.
    PP_DEVICE u32 write_splitters(const Arguments &arguments, const Segment &segment,
                                  u32 step) const
    {
        sort(step * DIGITS);
        const u32 digit = owns_digit() ? threadIdx.x : 0;
        const C code = codes[digit * step];
        const bool repeats = digit > 1 && codes[(digit - 1) * step] == code && code != C(~C(0));
        if (owns_digit())
            splitters_of(arguments, segment)[digit] = digit ? code + repeats : segment.least_code;
        return __syncthreads_count(repeats);
    }

  private:
    // A bitonic network whose every exchange puts the lesser code first.
    PP_DEVICE void sort(u32 count) const
    {
        for (u32 run = 1; run < count; run *= 2) {
            for (u32 distance = run; distance > 0; distance /= 2) {
                const u32 partner = distance == run ? 2 * run - 1 : distance;
#pragma unroll PP_SORT_EXCHANGE_UNROLL
                for (u32 exchange = threadIdx.x; exchange < count / 2; exchange += blockDim.x) {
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
