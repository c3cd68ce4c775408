// Gives each key its digit: a bit field of its code, or of its rank in a model; or its rank among
// splitters, found by the branchless tree search of Sanders and Winkel ("Super Scalar Sample Sort",
// 2004).
#pragma once

#include "kernels/sort/model.cuh"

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
    const bool searches, is_modelled;

    PP_DEVICE Classifier(const Segment &segment, Digit digit)
        : bits(digit), searches(I::MAY_SURVEY && segment.method == PP_SORT_BY_SPLITTERS),
          is_modelled(I::MAY_SURVEY && segment.method == PP_SORT_BY_MODEL)
    {
    }

    PP_DEVICE explicit Classifier(const Segment &segment)
        : Classifier(segment, Digit(segment.shift, segment.bits))
    {
    }

    // Loads what the segment's method needs. From the whole block; may contain barriers.
    PP_DEVICE void load(const Arguments &arguments, const Segment &segment) const
    {
        load_tree(arguments, segment);
        if (is_modelled) {
            __syncthreads();
            load_model(arguments);
            __syncthreads();
        }
    }

    // These two are its parts, for a block that keeps the model from tile to tile.
    PP_DEVICE void load_tree(const Arguments &arguments, const Segment &segment) const
    {
        if (searches) {
            __syncthreads();
            if (threadIdx.x > 0 && owns_digit())
                tree(threadIdx.x) = splitters_of(arguments, segment)[splitter_at(threadIdx.x)];
            __syncthreads();
        }
    }

    PP_DEVICE static void load_model(const Arguments &arguments)
    {
        Model::copy(model(), *arguments.model);
    }

    // For digits of up to 8 bits.
    template <int Count>
    PP_DEVICE PackedDigits<Count> operator()(const C (&codes)[Count]) const
    {
        PackedDigits<Count> digits;
        if (searches)
            unrolled<Count / 4>([&](int word) { digits.words[word] = search(&codes[4 * word]); });
        else
            digits = without_search<Count>([&](int i) { return codes[i]; });
        return digits;
    }

    // The same for the keys of pairs, which are not codes.
    template <int Count>
    PP_DEVICE PackedDigits<Count> of_pairs(const C (&keys)[Count], const Arguments &arguments) const
    {
        PackedDigits<Count> digits;
        if (searches)
            unrolled<Count / 4>([&](int word) {
                C codes[4];
                unrolled<4>([&](int i) { codes[i] = keys[4 * word + i]; });
                I::to_codes(codes, arguments, PP_SORT_INPUT);
                digits.words[word] = search(codes);
            });
        else
            with_codec<typename I::Key>(arguments.order, [&](auto codec) {
                digits = without_search<Count>(
                    [&](int i) { return codec.encode_value(keys[i]) & C(arguments.mask); });
            });
        return digits;
    }

    PP_DEVICE static Model &model()
    {
        __shared__ __align__(16) Model held;
        return held;
    }

  private:
    template <int Count, class CodeAt>
    PP_DEVICE PackedDigits<Count> without_search(CodeAt code_at) const
    {
        PackedDigits<Count> digits;
        if (is_modelled)
            unrolled<Count>([&](int i) { digits.set(i, bits(model().rank_of(code_at(i)))); });
        else
            unrolled<Count>([&](int i) { digits.set(i, bits(code_at(i))); });
        return digits;
    }

    // Eytzinger order (node n has children 2n and 2n + 1), so the upper levels share no bank. The
    // tree takes the model's memory.
    PP_DEVICE static C &tree(u32 node)
    {
        static_assert(DIGITS * sizeof(C) <= sizeof(Model::cells));
        return reinterpret_cast<C *>(model().cells)[node];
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
