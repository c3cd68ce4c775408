// Streaming through an array in groups: neighbouring items that a thread moves in one access.
#pragma once

#include "kernels/block/order.cuh"
#include "kernels/block/units.h"

namespace pp
{

template <class Bits>
constexpr int GROUP_ITEMS = PP_WIDEST_UNIT / sizeof(Bits);

// Narrow items stay packed, which saves registers.
template <class Bits, int Items = GROUP_ITEMS<Bits>>
struct alignas(Items * sizeof(Bits)) Group {
    using Word = std::conditional_t<Items * sizeof(Bits) == 2, u16, Code<Bits>>;
    static constexpr int WORD_ITEMS = sizeof(Word) / sizeof(Bits);

    Word words[Items / WORD_ITEMS];

    PP_DEVICE Bits operator[](int i) const
    {
        return Bits(words[i / WORD_ITEMS] >> i % WORD_ITEMS * 8 * sizeof(Bits));
    }

    template <class ItemAt>
    PP_DEVICE static Group of(ItemAt item_at)
    {
        Group group = {};
        unrolled<Items>([&](int i) {
            group.words[i / WORD_ITEMS] |= Word(Bits(item_at(i)))
                                           << i % WORD_ITEMS * 8 * sizeof(Bits);
        });
        return group;
    }

    // The compiler would split a plain store, to share a part with the item-by-item path.
    PP_DEVICE void store(Bits *to) const
    {
        if constexpr (sizeof words == sizeof(Word))
            __stwb(reinterpret_cast<Word *>(to), words[0]);
        else if constexpr (sizeof words == 8)
            __stwb(reinterpret_cast<u64 *>(to), u64(words[1]) << 32 | words[0]);
        else if constexpr (sizeof(Word) == 8)
            __stwb(reinterpret_cast<uint4 *>(to),
                   uint4{u32(words[0]), u32(words[0] >> 32), u32(words[1]), u32(words[1] >> 32)});
        else
            __stwb(reinterpret_cast<uint4 *>(to), uint4{words[0], words[1], words[2], words[3]});
    }
};

// Gives the first value and moves the others up, so that a rolled loop can keep them in registers.
template <class T, int Count>
PP_DEVICE T take_first(T (&values)[Count])
{
    const T first = values[0];
    unrolled<Count - 1>([&](int i) { values[i] = values[i + 1]; });
    return first;
}

// A thread's groups in one tile. The first tile begins `skew` items before the array, so that the
// groups are aligned in memory. Items outside the array read as 0 and are not written.
template <int Threads, int Groups, int Items>
struct GroupTile {
    static constexpr int ITEMS = Threads * Groups * Items;

    int64_t first, stride, count;
    bool is_whole;

    PP_DEVICE static GroupTile at(u64 tile, u32 skew, u64 count)
    {
        const int64_t begin = int64_t(tile * ITEMS) - skew;
        return {begin + threadIdx.x * Items, Threads * Items, int64_t(count),
                begin >= 0 && begin + ITEMS <= int64_t(count)};
    }

    // The groups that are as far from the array's end.
    PP_DEVICE GroupTile mirrored() const
    {
        return {count - Items - first, -stride, count, is_whole};
    }

    PP_DEVICE int64_t position(int group) const
    {
        return first + group * stride;
    }

    PP_DEVICE bool has(int64_t position) const
    {
        return u64(position) < u64(count);
    }

    template <class Bits>
    PP_DEVICE bool moves_at_once(const Bits *array) const
    {
        return is_whole && reinterpret_cast<uintptr_t>(array + first) % (Items * sizeof(Bits)) == 0;
    }

    template <class Bits>
    PP_DEVICE void load(Group<Bits, Items> (&groups)[Groups], const Bits *in) const
    {
        using G = Group<Bits, Items>;
        if (moves_at_once(in)) {
            unrolled<Groups>(
                [&](int g) { groups[g] = *reinterpret_cast<const G *>(in + position(g)); });
            return;
        }
        unrolled<Groups>([&](int g) { groups[g] = {}; });
#pragma unroll 1
        for (int g = 0; g < Groups; g++) {
            const int64_t at = position(g);
            take_first(groups);
            groups[Groups - 1] = G::of([&](int i) { return has(at + i) ? in[at + i] : Bits(0); });
        }
    }

    // Stores make(position) for each group in turn. The loop is rolled to keep the code small.
    template <class Bits, class Make>
    PP_DEVICE void store(Bits *out, Make make) const
    {
        const bool at_once = moves_at_once(out);
#pragma unroll 1
        for (int g = 0; g < Groups; g++) {
            const int64_t at = position(g);
            const Group<Bits, Items> group = make(at);
            if (at_once)
                group.store(out + at);
            else
                unrolled<Items>([&](int i) {
                    if (has(at + i))
                        out[at + i] = group[i];
                });
        }
    }
};

} // namespace pp
