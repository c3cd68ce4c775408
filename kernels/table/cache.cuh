// A block's cache of keys, in dynamic shared memory, in which it combines the items of repeated
// keys. It keeps the first keys that it meets, among which any hot ones are likely to be, for the
// block's whole life. A key may be in one of two sets of two entries, so a lookup has no loop.
#pragma once

#include "kernels/table/batch.cuh"

namespace pp::table
{

template <int Count>
struct Lookups {
    u32 cached = 0; // the items whose keys have entries
    u32 added = 0;  // and those of them that made the entry
    u32 entries[Count];
};

template <class Key>
struct Cache {
    const u32 entries;
    Key *const tags = dynamic_shared<Key>();

    // What the user keeps for each entry follows the tags, in arrays.
    template <class T>
    PP_DEVICE T *payload() const
    {
        return reinterpret_cast<T *>(tags + entries);
    }

    // From the whole block. Contains a barrier.
    PP_DEVICE void clear(u32 payload_bytes) const
    {
        const u32 bytes = entries * (sizeof(Key) + payload_bytes);
#pragma unroll 1
        for (u32 i = threadIdx.x; i < bytes / sizeof(uint4); i += blockDim.x)
            dynamic_shared<uint4>()[i] = uint4();
        __syncthreads();
    }

    // From the whole warp. The hash that marks an empty entry is never cached.
    template <int Count>
    PP_DEVICE Lookups<Count> find_or_add(const Key (&hashes)[Count], u32 wanted) const
    {
        Lookups<Count> lookups;
        unrolled<Count>([&](int i) {
            const u32 first = set_of(hashes[i], 0);
            const Set seen = load(first);
            lookups.entries[i] = first + (seen.tags[1] == hashes[i]);
            lookups.cached |= (seen.has(hashes[i]) && hashes[i] != EMPTY<Key>) << i;
        });
        lookups.cached &= wanted;
        if (!__any_sync(ALL_LANES, wanted != lookups.cached))
            return lookups;
        unrolled<Count>([&](int i) {
            if ((wanted ^ lookups.cached) >> i & 1 && hashes[i] != EMPTY<Key>)
                try_both_sets(hashes[i], i, lookups);
            __syncwarp();
        });
        return lookups;
    }

    // From the whole block, after a barrier: calls body(entry, hash) for those in use.
    template <class Body>
    PP_DEVICE void each(Body body) const
    {
        for (u32 entry = threadIdx.x; entry < entries; entry += blockDim.x) {
            if (tags[entry] != EMPTY<Key>)
                body(entry, tags[entry]);
            __syncwarp();
        }
    }

  private:
    struct alignas(2 * sizeof(Key)) Set {
        Key tags[2];

        PP_DEVICE bool has(Key hash) const
        {
            return tags[0] == hash || tags[1] == hash;
        }
    };

    // Its first entry.
    PP_DEVICE u32 set_of(Key hash, u32 choice) const
    {
        return u32(hash) >> 14 * choice & (entries - 2);
    }

    PP_DEVICE Set load(u32 first) const
    {
        return *reinterpret_cast<const Set *>(tags + first);
    }

    // Entries fill in order. A key that loses the race for one stays uncached, until its next item.
    template <int Count>
    PP_DEVICE void try_both_sets(Key hash, int item, Lookups<Count> &lookups) const
    {
        const Set first = load(set_of(hash, 0));
        const u32 set = set_of(hash, !first.has(hash) && first.tags[1] != EMPTY<Key>);
        const Set seen = load(set);
        const bool is_second = seen.tags[0] != hash && seen.tags[0] != EMPTY<Key>;
        Key before = is_second ? seen.tags[1] : seen.tags[0];
        if (before == EMPTY<Key>)
            before = atomicCAS(tags + set + is_second, EMPTY<Key>, hash);
        lookups.entries[item] = set + is_second;
        lookups.cached |= (before == hash || before == EMPTY<Key>) << item;
        lookups.added |= (before == EMPTY<Key>) << item;
    }
};

} // namespace pp::table
