// A table's slots: buckets of four, in pairs. A key probes both buckets of its home pair, which the
// memory fetches together, and then its region's other pairs by double hashing. Their number is
// prime, so the probe sequence reaches them all before it goes on to the next region.
//
// A search ends at a bucket with an empty slot, so erasing from a full one leaves a tombstone.
// Empty slots and tombstones have the value 0. Their sentinels are also the hashes of two real
// keys, which live in side buckets instead. Within one launch slots only fill or only empty, so
// threads that bring the same key meet in the same slot.
#pragma once

#include "kernels/block/thread.cuh"
#include "kernels/table/table.h"
#include "lib/items/hashes.h"

namespace pp::table
{

using Arguments = pp_table_arguments;

constexpr int SLOTS = PP_TABLE_BUCKET_SLOTS;

template <class Key>
constexpr Key EMPTY = 0;
template <class Key>
constexpr Key TOMBSTONE = pp_mix(~Key(0), sizeof(Key));

PP_DEVICE u64 batch_count(const Arguments &arguments)
{
    const pp_count &count = arguments.count;
    const u64 at = arguments.chunk_at;
    return count.source ? min(count.limit, max(u64(*count.source), at) - at) : count.limit;
}

template <class Key>
PP_DEVICE Key key_at(const Arguments &arguments, u64 index)
{
    return __ldcs(static_cast<const Key *>(arguments.keys) + index);
}

template <class Value>
PP_DEVICE Value value_at(const Arguments &arguments, u64 index)
{
    return arguments.values ? __ldcs(static_cast<const Value *>(arguments.values) + index) : 1;
}

template <class Key>
PP_DEVICE Key hash_of(const pp_table_view &view, Key key)
{
    return pp_mix(key ^ view.salt, sizeof key);
}

template <class Key>
PP_DEVICE Key key_of(const pp_table_view &view, Key hash)
{
    return pp_unmix(hash, sizeof hash) ^ view.salt;
}

template <class Key>
PP_DEVICE bool has_values(const pp_table_view &view)
{
    return view.bucket_bytes > SLOTS * sizeof(Key);
}

template <class Key>
PP_DEVICE bool is_sentinel(Key hash)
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
    Value values[SLOTS]; // not in a set

    PP_DEVICE Bucket &ahead(const pp_table_view &view, u64 buckets)
    {
        return *reinterpret_cast<Bucket *>(reinterpret_cast<char *>(this) +
                                           buckets * view.bucket_bytes);
    }

    // Returns the slot that has the key or that this call took for it, or -1 if the bucket is full.
    // A stale load is harmless: it can only show a taken slot as free, and then the CAS fails.
    PP_DEVICE int claim(Key stored, bool &took)
    {
        const Keys seen = keys;
        if (const u32 matches = seen.equal_to(stored))
            return __ffs(matches) - 1;
        const u32 tombstones = seen.equal_to(TOMBSTONE<Key>);
        for (u32 free = seen.equal_to(EMPTY<Key>) | tombstones; free; free &= free - 1) {
            const int slot = __ffs(free) - 1;
            const Key sentinel = tombstones >> slot & 1 ? TOMBSTONE<Key> : EMPTY<Key>;
            const Key before = atomicCAS(&keys.slot[slot], sentinel, stored);
            took = before == sentinel;
            if (took || before == stored)
                return slot;
        }
        return -1;
    }
};

// A position in a key's probe sequence.
template <class Key>
struct Probe {
    Key stored;
    u32 region;
    u32 bucket; // in the region
    u32 steps = 0;
    int slot = -1; // in the bucket, once the key is found or placed

    PP_DEVICE Probe(const pp_table_view &view, Key hash)
        : stored(hash), region(region_of(view, hash)), bucket(home(view))
    {
        if (is_sentinel(hash)) {
            stored = 1;
            region = 1u << view.region_bits;
            bucket = hash != EMPTY<Key>;
        }
    }

    PP_DEVICE bool has_slot() const
    {
        return slot >= 0;
    }

    PP_DEVICE void step(const pp_table_view &view)
    {
        bucket ^= 1;
        if (++steps % 2)
            return;
        bucket += 2 * (1 + __umulhi(u32(stored) * PP_GOLDEN_32, view.region_pairs - 1));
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
    const u32 longest_probe = view.state->longest_probe;

    PP_DEVICE Bucket<Key, Value> &at(u64 index) const
    {
        return static_cast<Bucket<Key, Value> *>(view.buckets)->ahead(view, index);
    }

    PP_DEVICE Bucket<Key, Value> &region(u32 index) const
    {
        return at(u64(index) * (2 * view.region_pairs));
    }

    PP_DEVICE Bucket<Key, Value> &at(const Probe<Key> &probe) const
    {
        return at(u64(probe.region) * (2 * view.region_pairs) + probe.bucket);
    }

    // Finds any key that was stored before this launch.
    PP_DEVICE Probe<Key> search(Probe<Key> probe) const
    {
        while (!ends_at(at(probe).keys, probe))
            probe.step(view);
        return probe;
    }

    // The values come in the same read as the keys, since a second one might miss the caches.
    PP_DEVICE Probe<Key> search(Probe<Key> probe, Value &value) const
    {
        for (;; probe.step(view)) {
            const Bucket<Key, Value> bucket = at(probe);
            unrolled<SLOTS>([&](int i) {
                value = bucket.keys.slot[i] == probe.stored ? bucket.values[i] : value;
            });
            if (ends_at(bucket.keys, probe))
                return probe;
        }
    }

    // Whether the search ends at this bucket. Sets the probe's slot if the key is in it.
    PP_DEVICE bool ends_at(typename Bucket<Key, Value>::Keys keys, Probe<Key> &probe) const
    {
        bool has_room = false;
        unrolled<SLOTS>([&](int i) {
            probe.slot = keys.slot[i] == probe.stored ? i : probe.slot;
            has_room |= keys.slot[i] == EMPTY<Key>;
        });
        return probe.has_slot() || has_room || probe.steps >= longest_probe;
    }

    // Probes at most `buckets` further, to the key or the first free slot. True if it took a slot.
    PP_DEVICE bool claim(Probe<Key> &probe, u32 buckets) const
    {
        bool took = false;
        for (; buckets > 0 && (probe.slot = at(probe).claim(probe.stored, took)) < 0; buckets--)
            probe.step(view);
        return took;
    }

    PP_DEVICE void note_probe(u32 steps) const
    {
        if (steps > longest_probe &&
            steps > *static_cast<volatile u32 *>(&view.state->longest_probe))
            atomicMax(&view.state->longest_probe, steps);
    }
};

} // namespace pp::table
