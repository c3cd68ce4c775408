// A tile of keys in registers, which tests them against a threshold.
#pragma once

#include "kernels/sort/top_k/codes.cuh"

namespace pp::top_k
{

// Each warp loads a contiguous part, as in VectorTile. That would load a whole warp's last part
// item by item, a vector at a time, and the latency of those loads counts here. The keys are never
// rearranged: only the bits of a test's result change lanes.
template <class Key>
class Tile
{
    using C = CodeOf<Key>;
    static constexpr int VECTOR_KEYS = PP_TOP_K_VECTOR_BYTES / sizeof(Key);

  public:
    static constexpr int ITEMS = PP_TOP_K_THREAD_KEYS(sizeof(Key)), VECTORS = ITEMS / VECTOR_KEYS;

    PP_DEVICE Tile(const Key *keys, u64 length) : keys(keys), length(int(length)) {}

    PP_DEVICE static int size()
    {
        return int(blockDim.x) * ITEMS;
    }

    // The first tile begins at a vector, and so perhaps before the keys.
    PP_DEVICE int first_start() const
    {
        return -int(reinterpret_cast<size_t>(keys) % PP_TOP_K_VECTOR_BYTES / sizeof(Key));
    }

    // Keys that do not exist are 0.
    PP_DEVICE void load(int start)
    {
        const int warp_start = start + int(warp()) * int(WARP) * ITEMS;
        const auto first_of = [&](int v) {
            return warp_start + int(v * WARP + lane()) * VECTOR_KEYS;
        };
        if (warp_start >= 0 && warp_start + int(WARP) * ITEMS <= length)
            return unrolled<VECTORS>([&](int v) { vectors[v] = load_vector(first_of(v)); });

        const auto is_whole = [&](int first) {
            return first >= 0 && first + VECTOR_KEYS <= length;
        };
        unrolled<VECTORS>([&](int v) {
            vectors[v] = is_whole(first_of(v)) ? load_vector(first_of(v)) : uint4();
        });
        if constexpr (VECTOR_KEYS > 1) {
            if ((start | length) % VECTOR_KEYS == 0 || warp_start >= length)
                return;
#pragma unroll 1
            for (int v = 0; v < VECTORS; v++) {
                if (is_whole(first_of(v)))
                    continue;
                const uint4 part = load_part(first_of(v));
                unrolled<VECTORS>([&](int i) { vectors[i] = i == v ? part : vectors[i]; });
            }
        }
    }

    // Calls body(bits) for this thread's keys, in no useful order.
    template <class Body>
    PP_DEVICE void each(Body body) const
    {
        unrolled<ITEMS>([&](int i) { body(top_aligned(i) >> Coding<Key>::SPARE_BITS); });
    }

    // The keys within the threshold, from place `from` on. Bit i is for place first_place(start) +
    // i.
    PP_DEVICE u32 test(const Threshold<Key> &threshold, int start, int from = 0) const
    {
        u32 striped = 0;
        unrolled<ITEMS>([&](int i) {
            if (threshold.is_in_ranges(top_aligned(i)))
                striped |= 1u << i;
        });
        striped ^= threshold.is_inverted ? bits_below(ITEMS) : 0;
        if (!__any_sync(ALL_LANES, striped))
            return 0;

        u32 blocked = 0;
        unrolled<VECTORS>([&](int v) {
            const u32 of_lane = __shfl_sync(ALL_LANES, striped, lane() * VECTORS + v);
            blocked |=
                (of_lane >> lane() * VECTORS / WARP * VECTOR_KEYS & ((1u << VECTOR_KEYS) - 1))
                << v * VECTOR_KEYS;
        });
        return blocked & bits_below(length - first_place(start)) &
               ~bits_below(from - first_place(start));
    }

    PP_DEVICE static int first_place(int start)
    {
        return start + int(threadIdx.x) * ITEMS;
    }

  private:
    const Key *const keys;
    const int length;
    uint4 vectors[VECTORS];

    PP_DEVICE static u32 bits_below(int count)
    {
        return __funnelshift_lc(~0u, 0, max(count, 0));
    }

    PP_DEVICE static uint4 vector_of(u64 low, u64 high)
    {
        return {u32(low), u32(low >> 32), u32(high), u32(high >> 32)};
    }

    PP_DEVICE uint4 load_vector(int first) const
    {
        if constexpr (sizeof(Key) == 16) // which is aligned to 8 only
            return vector_of(keys[first].low, keys[first].high);
        else
            return *reinterpret_cast<const uint4 *>(keys + first);
    }

    PP_DEVICE uint4 load_part(int first) const
    {
        u64 low = 0, high = 0;
#pragma unroll 1
        for (int place = max(first, 0); place < min(first + VECTOR_KEYS, length); place++) {
            const u32 bit = (place - first) * 8 * sizeof(Key);
            const u64 shifted = u64(keys[place]) << bit % 64;
            low |= bit < 64 ? shifted : 0;
            high |= bit < 64 ? 0 : shifted;
        }
        return vector_of(low, high);
    }

    // A narrow key comes with its neighbours below it.
    PP_DEVICE C top_aligned(int item) const
    {
        constexpr int WORD_KEYS = sizeof(C) / sizeof(Key);
        C words[sizeof(uint4) / sizeof(C)];
        memcpy(words, &vectors[item / VECTOR_KEYS], sizeof words);
        return words[item % VECTOR_KEYS / WORD_KEYS]
               << (WORD_KEYS - 1 - item % WORD_KEYS) * 8 * sizeof(Key);
    }
};

} // namespace pp::top_k
