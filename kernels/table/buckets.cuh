// A table's slots: buckets of four, in pairs. A key tries both buckets of its home pair, which the
// memory fetches together, and then walks its region's pairs in strides of its own. Their number is
// prime, so it reaches them all, and only then does it go on to the next region.
//
// A search ends at a bucket with an empty slot, so erasing from a full one leaves a tombstone. Both
// have the value 0. Their marks are the hashes of two real keys, which live in side buckets
// instead. Within one launch slots only fill or only empty, so threads that bring the same key meet
// in the same slot.
#pragma once

#include "kernels/table/hash.cuh"
#include "kernels/table/table.h"

namespace pp::table
{

using Arguments = pp_table_arguments;

constexpr int SLOTS = PP_TABLE_BUCKET_SLOTS;

template <class Key>
constexpr Key EMPTY = 0;
template <class Key>
constexpr Key TOMBSTONE = Hash<Key>::of(~Key(0));

template <class Key>
PP_DEVICE bool is_mark(Key hash)
{
    return hash == EMPTY<Key> || hash == TOMBSTONE<Key>;
}

template <class Key>
PP_DEVICE u32 region_of(const pp_table_view &view, Key hash)
{
    return u32(hash >> (8 * sizeof(Key) - 32)) >> 1 >> (31 - view.region_bits);
}

template <class Key, class Value>
struct Bucket {
    struct alignas(16) Keys {
        Key slot[SLOTS];

        // A bit for each slot.
        PP_DEVICE u32 equal_to(Key hash) const
        {
            u32 slots = 0;
            unrolled<SLOTS>([&](int i) { slots |= (slot[i] == hash) << i; });
            return slots;
        }
    };

    Keys keys;
    Value values[SLOTS];

    // The slot that has the key or that it took, or -1 if the bucket is full. A stale view of the
    // bucket is harmless: it can only show a slot as free, and the swap knows.
    PP_DEVICE int claim(Key stored, bool &took)
    {
        const Keys seen = keys;
        if (const u32 matches = seen.equal_to(stored))
            return __ffs(matches) - 1;
        const u32 tombstones = seen.equal_to(TOMBSTONE<Key>);
        for (u32 free = seen.equal_to(EMPTY<Key>) | tombstones; free; free &= free - 1) {
            const int slot = __ffs(free) - 1;
            const Key mark = tombstones >> slot & 1 ? TOMBSTONE<Key> : EMPTY<Key>;
            const Key before = atomicCAS(&keys.slot[slot], mark, stored);
            took = before == mark;
            if (took || before == stored)
                return slot;
        }
        return -1;
    }
};

// A key's progress through the buckets.
template <class Key>
struct Walk {
    Key stored;
    u32 region;
    u32 bucket; // in the region
    u32 steps = 0;
    int slot = -1; // in the bucket, once the key is found or placed

    PP_DEVICE Walk(const pp_table_view &view, Key hash)
        : stored(hash), region(region_of(view, hash)), bucket(home(view))
    {
        if (is_mark(hash)) {
            stored = 1;
            region = 1u << view.region_bits;
            bucket = hash != EMPTY<Key>;
        }
    }

    PP_DEVICE bool arrived() const
    {
        return slot >= 0;
    }

    PP_DEVICE void step(const pp_table_view &view)
    {
        bucket ^= 1;
        if (++steps % 2)
            return;
        bucket += 2 * (1 + __umulhi(u32(stored) * Hash<u32>::FIRST, view.region_pairs - 1));
        bucket -= bucket < 2 * view.region_pairs ? 0 : 2 * view.region_pairs;
        if (bucket == home(view))
            region = (region + 1) & ((1u << view.region_bits) - 1);
    }

  private:
    PP_DEVICE u32 home(const pp_table_view &view) const
    {
        return __umulhi(stored << view.region_bits >> (8 * sizeof(Key) - 32),
                        2 * view.region_pairs);
    }
};

// The whole table, in device memory.
template <class Key, class Value>
struct Buckets {
    const pp_table_view &view;
    const u32 longest_walk = view.state->longest_walk;

    PP_DEVICE Bucket<Key, Value> *region(u32 index) const
    {
        return static_cast<Bucket<Key, Value> *>(view.buckets) +
               u64(index) * (2 * view.region_pairs);
    }

    PP_DEVICE Bucket<Key, Value> &at(const Walk<Key> &walk) const
    {
        return region(walk.region)[walk.bucket];
    }

    // Finds any key that was stored before this launch, and its value, which comes in the same
    // read.
    PP_DEVICE Walk<Key> search(Key hash, u32 most_steps, Value *value = nullptr) const
    {
        for (Walk<Key> walk(view, hash);; walk.step(view)) {
            const Bucket<Key, Value> bucket = at(walk);
            bool has_room = false;
            unrolled<SLOTS>([&](int i) {
                const bool match = bucket.keys.slot[i] == walk.stored;
                walk.slot = match ? i : walk.slot;
                if (value)
                    *value = match ? bucket.values[i] : *value;
                has_room |= bucket.keys.slot[i] == EMPTY<Key>;
            });
            if (walk.arrived() || has_room || walk.steps >= most_steps)
                return walk;
        }
    }

    // Walks at most `buckets` further, to the key or the first free slot. True if it took one.
    PP_DEVICE bool claim(Walk<Key> &walk, u32 buckets) const
    {
        bool took = false;
        for (; buckets > 0 && (walk.slot = at(walk).claim(walk.stored, took)) < 0; buckets--)
            walk.step(view);
        return took;
    }

    PP_DEVICE void note_walk(u32 steps) const
    {
        if (steps > longest_walk && steps > *static_cast<volatile u32 *>(&view.state->longest_walk))
            atomicMax(&view.state->longest_walk, steps);
    }
};

} // namespace pp::table
