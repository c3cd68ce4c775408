// A word is a key's code and a tag that breaks ties, so no two items compare equal.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/block/registers.cuh"
#include "kernels/sort/sample_sort/sample_sort.h"

namespace pp::sample_sort
{

template <class C>
struct Word {
    C code;
    u32 tag;

    PP_DEVICE static Word greatest()
    {
        return {~C(0), ~0u};
    }

    PP_DEVICE void count_if_less(Word other, u32 &count) const
    {
        if constexpr (sizeof(C) == 4)
            asm("{ .reg .pred less; setp.lt.u64 less, %1, %2; @less add.u32 %0, %0, 1; }"
                : "+r"(count)
                : "l"(u64(code) << 32 | tag), "l"(u64(other.code) << 32 | other.tag));
        else
            count += *this < other;
    }

    PP_DEVICE bool operator<(Word other) const
    {
        if constexpr (sizeof(C) == 4)
            return (u64(code) << 32 | tag) < (u64(other.code) << 32 | other.tag);
        else
            return ((unsigned __int128)code << 32 | tag) <
                   ((unsigned __int128)other.code << 32 | other.tag);
    }
};

// An array of them in shared memory: one of 64-bit words, or else one of codes and one of tags.
template <class C>
struct Words {
    u64 *words;
    u32 capacity;

    // `offset` is the index times 8.
    PP_DEVICE Word<C> at_offset(u32 offset) const
    {
        const u64 word =
            *reinterpret_cast<const u64 *>(reinterpret_cast<const u8 *>(words) + offset);
        if constexpr (sizeof(C) == 4)
            return {u32(word >> 32), u32(word)};
        else
            return {word, *reinterpret_cast<const u32 *>(reinterpret_cast<const u8 *>(tags()) +
                                                         offset / 2)};
    }

    PP_DEVICE Word<C> operator[](u32 i) const
    {
        return at_offset(i * sizeof(u64));
    }

    PP_DEVICE void set(u32 i, Word<C> word) const
    {
        if constexpr (sizeof(C) == 4) {
            words[i] = u64(word.code) << 32 | word.tag;
        } else {
            words[i] = word.code;
            tags()[i] = word.tag;
        }
    }

    // The memory after the array.
    template <class T>
    PP_DEVICE T *end() const
    {
        return reinterpret_cast<T *>(tags() + (sizeof(C) == 4 ? 0 : capacity));
    }

  private:
    PP_DEVICE u32 *tags() const
    {
        return reinterpret_cast<u32 *>(words + capacity);
    }
};

// A binary search tree of splitters, level by level from node 1 on. Within a level, the nodes are
// in the bit-reversed order of their paths. That spreads them over the banks, and makes a step
// right one add.
template <class C>
struct Tree {
    Words<C> nodes;
    u32 levels;

    // Splitter 1, 2 and so on is the least word of the leaf with its number.
    PP_DEVICE void set(u32 splitter, Word<C> word) const
    {
        nodes.set(reversed(splitter), word);
    }

    // Finds each word's leaf. Calls on_step(item, whether it goes right, the same in all 32 bits)
    // for each step.
    template <int Count, class OnStep>
    PP_DEVICE void search(u32 *leaves, const Word<C> (&words)[Count], OnStep on_step) const
    {
        u32 paths[Count] = {}; // in bytes, which spares a shift for each step
#pragma unroll
        for (u32 level = 0; level < PP_TREE_MAX_LEVELS; level++) {
            if (level >= PP_TREE_MIN_LEVELS && level >= levels)
                break;
            unrolled<Count>([&](int i) {
                const bool goes_right =
                    !(words[i] < nodes.at_offset(paths[i] + (sizeof(u64) << level)));
                u32 all_if_right = goes_right ? ~0u : 0;
                forget_derived(all_if_right); // keeps the step a multiply-add, off the busy ALU
                paths[i] += all_if_right * -u32(sizeof(u64) << level);
                on_step(i, goes_right, all_if_right);
            });
        }
        unrolled<Count>([&](int i) { leaves[i] = reversed(paths[i] / sizeof(u64)); });
    }

  private:
    PP_DEVICE u32 reversed(u32 path) const
    {
        return __brev(path) >> (32 - levels);
    }
};

} // namespace pp::sample_sort
