// A thread's 128 bytes of neighbouring items, in its warp's staged tile. A backward scan takes the
// threads' tiles, and the items in each, from the end.
#pragma once

#include "kernels/block/staged_tile.cuh"
#include "kernels/scan/nodes.cuh"
#include "kernels/scan/segmented/operator.cuh"
#include "kernels/scan/segmented/segmented.h"

namespace pp::segmented
{

template <class Op>
struct ThreadTile {
    using Word = typename Op::Sum;
    using Words = Vector<Word>;
    using Staged = StagedTile<Word>;
    static constexpr u32 VECTORS = Staged::THREAD_VECTORS, ITEMS = Staged::THREAD_ITEMS;
    static constexpr u32 ALL_ITEMS = ~0u >> (32 - ITEMS);
    static constexpr int UNROLL = Op::IS_SUM ? PP_SEGMENTED_SUM_UNROLL : 1;
    static_assert(ITEMS * sizeof(Word) == PP_SEGMENTED_THREAD_BYTES);

    Op op;
    const Staged &staged;
    bool backward;

    // The index of its lowest item.
    PP_DEVICE u64 first() const
    {
        return staged.first + number() * ITEMS;
    }

    // Of a mask with a bit for each item.
    PP_DEVICE u32 in_scan_order(u32 items) const
    {
        return backward ? __brev(items) >> (32 - ITEMS) : items;
    }

    // Items that are not `live` become neutral words.
    PP_DEVICE void items_to_words(const pp_typed_input &in, u32 live) const
    {
        if (holds_words(in.format) && live == ALL_ITEMS)
            return;
        const Word neutral = op.neutral();
        op.with_coder([&](auto coder) {
            with_reader<decltype(coder)>(in, [&](auto read, auto) {
                replace_vectors([&](uint4 vector) {
                    const auto items = Vector<typename decltype(read)::Bits>::unpack(vector);
                    const Words words = Words::of([&](int i) {
                        return live >> i & 1 ? coder.narrow(read(items[i])) : neutral;
                    });
                    live >>= Words::ITEMS;
                    return words.pack();
                });
            });
        });
    }

    PP_DEVICE void words_to_items(const pp_item_format &format) const
    {
        if (holds_words(format))
            return;
        op.with_coder([&](auto coder) {
            replace_vectors([&](uint4 vector) {
                const Words words = Words::unpack(vector);
                const Words items = Words::of([&](int i) {
                    return bits_of_total<decltype(coder)>(format, coder.widen(words[i]));
                });
                return sizeof(Word) == 8 ? items.pack() : squeeze(items.pack(), format.bytes);
            });
        });
    }

    // The total from the last of the `restarts` on. Here and below they are in scan order.
    PP_DEVICE Word reduce(u32 restarts) const
    {
        Word running = op.neutral();
        op.with_constant([&](auto constant) {
#pragma unroll(UNROLL)
            for (u32 step = 0; step < VECTORS; step++, restarts >>= Words::ITEMS) {
                const Words words = load(step);
                unrolled<Words::ITEMS>([&](int i) {
                    running = restarts >> i & 1 ? words[i] : apply(constant, running, words[i]);
                });
            }
        });
        return running;
    }

    // Replaces the words with the outputs, and returns the running value after the last.
    PP_DEVICE Word scan(Word running, u32 restarts, bool exclusive, Word identity) const
    {
        op.with_constant([&](auto constant) {
#pragma unroll(UNROLL)
            for (u32 step = 0; step < VECTORS; step++, restarts >>= Words::ITEMS) {
                Words words = load(step);
                unrolled<Words::ITEMS>([&](int i) {
                    const Word word = words[i], before = restarts >> i & 1 ? identity : running;
                    running = restarts >> i & 1 ? word : apply(constant, running, word);
                    words.set(i, exclusive ? before : running);
                });
                words.reverse_if(backward);
                vector_at(step) = words.pack();
            }
        });
        return running;
    }

    // The same for floats, which are folded from the neutral element. The whole warp then calls
    // finish(results) to apply the nodes before the thread, to those before its first restart.
    template <class Finish>
    PP_DEVICE Word scan_floats(u32 restarts, bool exclusive, bool finishes_last,
                               Finish finish) const
    {
        using Float = typename Op::Rounding;
        using Sum = typename Float::Sum;
        constexpr int STEPS = PP_SEGMENTED_FLOAT_VECTORS, COUNT = STEPS * Words::ITEMS;
        u32 open = (restarts & -restarts) - 1;
        Sum running = Float::neutral();
#pragma unroll 1
        for (u32 step = 0; step < VECTORS; step += STEPS, restarts >>= COUNT, open >>= COUNT) {
            Sum own[COUNT], finished[COUNT];
            unrolled<STEPS>([&](int v) {
                const Words words = load(step + v);
                unrolled<Words::ITEMS>([&](int i) {
                    const int at = v * Words::ITEMS + i;
                    const bool is_restart = restarts >> at & 1;
                    const Sum item = Float::widen(words[i]);
                    const Sum before = is_restart ? Float::neutral() + 0 : running;
                    running = is_restart ? item : Float()(running, item);
                    finished[at] = own[at] = exclusive ? before : running;
                });
            });
            if (__any_sync(ALL_LANES, open & 1)) {
                finish(finished);
                unrolled<COUNT>([&](int i) { own[i] = open >> i & 1 ? finished[i] : own[i]; });
            }
            unrolled<STEPS>([&](int v) {
                Words words =
                    Words::of([&](int i) { return Float::narrow(own[v * Words::ITEMS + i]); });
                words.reverse_if(backward);
                vector_at(step + v) = words.pack();
            });
        }
        Sum last[] = {running};
        if (__any_sync(ALL_LANES, finishes_last))
            finish(last);
        return Float::narrow(finishes_last ? last[0] : running);
    }

  private:
    PP_DEVICE u32 number() const
    {
        return backward ? WARP - 1 - lane() : lane();
    }

    PP_DEVICE static bool holds_words(const pp_item_format &format)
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
    PP_DEVICE void replace_vectors(Map map) const
    {
#pragma unroll 1
        for (u32 i = 0; i < VECTORS; i++) {
            uint4 &own = staged.vector(number() * VECTORS + i);
            own = map(own);
        }
    }

    // In scan order. The swizzle is an XOR, and so is mirroring, so a step costs one instruction.
    PP_DEVICE uint4 &vector_at(u32 step) const
    {
        const u32 own = lane() * VECTORS ^ (backward ? Staged::VECTORS - 1 : 0);
        return staged.vectors[Staged::slot_of(own) ^ step];
    }

    PP_DEVICE Words load(u32 step) const
    {
        Words words = Words::unpack(vector_at(step));
        words.reverse_if(backward);
        return words;
    }
};

} // namespace pp::segmented
