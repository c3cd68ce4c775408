// Gives each key its digit: a bit field, or in a sample sort its rank among the splitters, found by
// the branchless tree search of Sanders and Winkel ("Super Scalar Sample Sort", 2004).
#pragma once

#include "kernels/sort/segment.cuh"

namespace pp::sort
{

// Splitter d is the least code of digit d. Entry 0 is never compared; it only bounds the segment.
PP_DEVICE u64 *splitters_of(const Arguments &arguments, const Segment &segment)
{
    return arguments.splitters + size_t(segment.counter_row) * DIGITS;
}

// A thread's 8-bit digits, four to a register.
template <int Count>
struct PackedDigits {
    u32 words[Count / 4] = {};
    static_assert(Count % 4 == 0);

    PP_DEVICE void set(int i, u32 digit)
    {
        words[i / 4] = with_byte(words[i / 4], i % 4, digit);
    }

    PP_DEVICE u32 operator()(int i) const
    {
        return byte_of(words[i / 4], i % 4);
    }
};

template <class I>
struct Classifier {
    using C = typename I::C;
    const Digit bits;
    const bool searches;

    // From the whole block. May contain barriers.
    PP_DEVICE Classifier(const Arguments &arguments, const Segment &segment, Digit digit)
        : bits(digit), searches(I::MAY_SAMPLE && segment.sampled)
    {
        if (searches) {
            __syncthreads();
            if (threadIdx.x > 0 && owns_digit())
                tree(threadIdx.x) = splitters_of(arguments, segment)[splitter_at(threadIdx.x)];
            __syncthreads();
        }
    }

    // For digits of up to 8 bits.
    template <int Count>
    PP_DEVICE PackedDigits<Count> operator()(const C (&codes)[Count]) const
    {
        PackedDigits<Count> digits;
        if (searches)
            unrolled<Count / 4>([&](int word) { digits.words[word] = search(&codes[4 * word]); });
        else
            unrolled<Count>([&](int i) { digits.set(i, bits(codes[i])); });
        return digits;
    }

  private:
    // Eytzinger order (node n has children 2n and 2n + 1), so the upper levels share no bank.
    PP_DEVICE static C &tree(u32 node)
    {
        __shared__ C nodes[DIGITS];
        return nodes[node];
    }

    PP_DEVICE static u32 splitter_at(u32 node)
    {
        return ((2 * node + 1) << (PP_SORT_DIGIT_BITS - pp_bit_length(node))) % DIGITS;
    }

    PP_DEVICE static u32 search(const C *four_codes)
    {
        u32 nodes[] = {1, 1, 1, 1};
        unrolled<PP_SORT_DIGIT_BITS>([&](int) {
            unrolled<4>(
                [&](int i) { nodes[i] = 2 * nodes[i] + (tree(nodes[i]) <= four_codes[i]); });
        });
        u32 word = 0;
        unrolled<4>([&](int i) { word = with_byte(word, i, nodes[i]); });
        return word;
    }
};

} // namespace pp::sort
