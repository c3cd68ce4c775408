// A thread's group of items in its warp's strip.
#pragma once

#include "kernels/block/staged_tile.cuh"
#include "kernels/scan/segmented/operator.cuh"

namespace pp::segmented
{

template <class Bits>
PP_DEVICE scan::Group<Bits> unpack(uint4 pack)
{
    return {{pack.x, pack.y, pack.z, pack.w}};
}

template <class Bits>
PP_DEVICE uint4 pack_of(scan::Group<Bits> items)
{
    return {items.words[0], items.words[1], items.words[2], items.words[3]};
}

template <class Op>
struct OwnGroup {
    using Word = typename Op::Sum;
    using Words = scan::Group<Word>;
    static constexpr u32 PACK_ITEMS = Strip<Word>::PACK_ITEMS, ITEMS = Strip<Word>::GROUP_ITEMS;
    static constexpr u32 ALL_ITEMS = ~0u >> (32 - ITEMS);
    static constexpr int UNROLL = Op::IS_SUM ? PP_SEGMENTED_SUM_UNROLL : 1;

    Op op;
    const Strip<Word> &strip;
    bool backward;

    PP_DEVICE u32 number() const
    {
        return backward ? WARP - 1 - lane() : lane();
    }

    PP_DEVICE u64 first() const
    {
        return strip.first + number() * ITEMS;
    }

    PP_DEVICE u32 in_scan_order(u32 items) const
    {
        return backward ? __brev(items) >> (32 - ITEMS) : items;
    }

    // Turns the live items into words, and the others into neutral ones.
    PP_DEVICE void read_items(const pp_reduce_input &in, u32 live) const
    {
        if (holds_words(in.format) && live == ALL_ITEMS)
            return;
        const Word neutral = op.neutral();
        op.with_coder([&](auto coder) {
            reduce::with_reader<decltype(coder)>(in, [&](auto read, auto) {
                replace_packs([&](uint4 pack) {
                    const auto items = unpack<typename decltype(read)::Bits>(pack);
                    Words words;
                    unrolled<PACK_ITEMS>([&](int i) {
                        words.set(i, live >> i & 1 ? coder.narrow(read(items.get(i))) : neutral);
                    });
                    live >>= PACK_ITEMS;
                    return pack_of(words);
                });
            });
        });
    }

    PP_DEVICE void write_items(const pp_reduce_format &format) const
    {
        if (holds_words(format))
            return;
        op.with_coder([&](auto coder) {
            replace_packs([&](uint4 pack) {
                Words items = unpack<Word>(pack);
                unrolled<PACK_ITEMS>([&](int i) {
                    items.set(i, reduce::bits_of_total<decltype(coder)>(format,
                                                                        coder.widen(items.get(i))));
                });
                return sizeof(Word) == 8 ? pack_of(items) : squeeze(pack_of(items), format.bytes);
            });
        });
    }

    // From the last of the `restarts` on. Here and below they are in scan order.
    PP_DEVICE Word total(u32 restarts) const
    {
        Word running = op.neutral();
        op.with_constant([&](auto constant) {
#pragma unroll(UNROLL)
            for (u32 step = 0; step < GROUP_PACKS; step++, restarts >>= PACK_ITEMS) {
                const Words words = load(step);
                unrolled<PACK_ITEMS>([&](int i) {
                    const Word word = words.get(i);
                    running = restarts >> i & 1 ? word : apply(constant, running, word);
                });
            }
        });
        return running;
    }

    // Replaces the words with the outputs, and returns the running value after the last.
    PP_DEVICE Word run(Word running, u32 restarts, bool exclusive, Word nothing) const
    {
        op.with_constant([&](auto constant) {
#pragma unroll(UNROLL)
            for (u32 step = 0; step < GROUP_PACKS; step++, restarts >>= PACK_ITEMS) {
                Words words = load(step);
                unrolled<PACK_ITEMS>([&](int i) {
                    const Word word = words.get(i), before = restarts >> i & 1 ? nothing : running;
                    running = restarts >> i & 1 ? word : apply(constant, running, word);
                    words.set(i, exclusive ? before : running);
                });
                words.reverse_if(backward);
                pack(step) = pack_of(words);
            }
        });
        return running;
    }

  private:
    PP_DEVICE static bool holds_words(const pp_reduce_format &format)
    {
        return format.bytes == sizeof(Word) &&
               (Op::IS_SUM || (format.order.flip | format.order.infinity) == 0);
    }

    // Moves the low `bytes` of each of four words together.
    PP_DEVICE static uint4 squeeze(uint4 words, u32 bytes)
    {
        const u32 low = __byte_perm(words.x, words.y, 0x5410);
        const u32 high = __byte_perm(words.z, words.w, 0x5410);
        return bytes == 4 ? words
                          : uint4{bytes == 2 ? low : __byte_perm(low, high, 0x6420), high, 0, 0};
    }

    template <class Map>
    PP_DEVICE void replace_packs(Map map) const
    {
#pragma unroll 1
        for (u32 i = 0; i < GROUP_PACKS; i++) {
            uint4 &own = strip.pack(number() * GROUP_PACKS + i);
            own = map(own);
        }
    }

    PP_DEVICE uint4 &pack(u32 step) const
    {
        const u32 own = lane() * GROUP_PACKS ^ (backward ? STRIP_PACKS - 1 : 0);
        return strip.packs[Strip<Word>::slot_of(own) ^ step];
    }

    PP_DEVICE Words load(u32 step) const
    {
        Words words = unpack<Word>(pack(step));
        words.reverse_if(backward);
        return words;
    }
};

} // namespace pp::segmented
