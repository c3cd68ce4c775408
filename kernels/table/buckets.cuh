// A table's slots: buckets of four. A key walks them from its home in strides of its own, so that
// a crowded region does not feed its neighbours; their number is prime, so it can reach them all.
//
// An empty slot has key 0 and value 0; the real key 0 lives, as 1, in a bucket of its own. Erasing
// leaves no tombstone: each bucket counts the keys that walked past it, and a search goes on only
// while there are any. Within one launch slots only fill or only empty, so threads that bring the
// same key meet in the same slot.
#pragma once

#include "kernels/common/block.cuh"
#include "kernels/table/table.h"

namespace pp::table
{

constexpr int SLOTS = PP_TABLE_BUCKET_SLOTS;

// Two rounds of multiply and shift; every input bit reaches the high bits that pick the bucket.
PP_DEVICE u64 mix(u64 key)
{
    key = (key ^ key >> 32) * 0x9E3779B97F4A7C15;
    return (key ^ key >> 29) * 0xBF58476D1CE4E5B9;
}

template <class Key, class Value>
struct Buckets {
    struct alignas(16) Keys {
        Key slot[SLOTS];
    };

    struct Bucket {
        Keys keys;
        Value values[SLOTS];
    };

    // A key's progress through the buckets.
    struct Walk {
        Key stored;
        u64 bucket;
        u64 steps = 0;
        int slot = -1; // in `bucket`, once the key is found or placed

        PP_DEVICE bool arrived() const
        {
            return slot >= 0;
        }
    };

    const pp_table_view &view;

    PP_DEVICE Bucket &operator[](u64 index) const
    {
        return static_cast<Bucket *>(view.buckets)[index];
    }

    PP_DEVICE Value &value_at(const Walk &walk) const
    {
        return (*this)[walk.bucket].values[walk.slot];
    }

    PP_DEVICE Walk start(Key key) const
    {
        return key ? Walk{key, __umul64hi(mix(key), view.bucket_count)}
                   : Walk{1, view.bucket_count};
    }

    PP_DEVICE void step(Walk &walk) const
    {
        walk.bucket += 1 + __umul64hi(mix(~u64(walk.stored)), view.bucket_count - 1);
        walk.bucket -= walk.bucket < view.bucket_count ? 0 : view.bucket_count;
        walk.steps++;
    }

    // Finds any key that was stored before this launch, and its value, which comes in the same
    // read. Without holes a first full bucket is just left: the next costs no more to read than
    // `passed`.
    PP_DEVICE Walk search(Key key, bool has_holes, Value *value = nullptr) const
    {
        for (Walk walk = start(key);; step(walk)) {
            const Bucket bucket = (*this)[walk.bucket];
            bool has_room = false;
            unrolled<SLOTS>([&](int i) {
                const bool match = bucket.keys.slot[i] == walk.stored;
                walk.slot = match ? i : walk.slot;
                if (value)
                    *value = match ? bucket.values[i] : *value;
                has_room |= bucket.keys.slot[i] == 0;
            });
            if (walk.arrived() || (has_room && !has_holes))
                return walk;
            if ((has_holes || walk.steps > 0) &&
                (!view.passed[walk.bucket] || walk.steps >= view.state->longest_walk))
                return walk;
        }
    }

    // Walks at most `buckets` further, to the key or the first empty slot. True if it took one.
    // A stale view of a bucket is harmless: it can only show a slot as empty, and the swap knows.
    PP_DEVICE bool claim(Walk &walk, u32 buckets) const
    {
        for (; buckets > 0; buckets--, step(walk)) {
            Keys &slots = (*this)[walk.bucket].keys;
            const Keys seen = slots;
            u32 candidates = 0, matches = 0;
            unrolled<SLOTS>([&](int i) {
                candidates |= (seen.slot[i] == 0) << i;
                matches |= (seen.slot[i] == walk.stored) << i;
            });
            walk.slot = __ffs(matches) - 1;
            if (matches)
                return false;
            for (; candidates; candidates &= candidates - 1) {
                const int slot = __ffs(candidates) - 1;
                const Key before = atomicCAS(&slots.slot[slot], Key(0), walk.stored);
                if (before == 0 || before == walk.stored) {
                    walk.slot = slot;
                    return before == 0;
                }
            }
        }
        return false;
    }

    PP_DEVICE void mark_passed(Key key, u64 steps, int change) const
    {
        for (Walk walk = start(key); walk.steps < steps; step(walk))
            atomicAdd(&view.passed[walk.bucket], u32(change));
    }
};

} // namespace pp::table
