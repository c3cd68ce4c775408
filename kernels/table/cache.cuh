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
        u32 with_room = 0;
        const auto look = [&](int i, u32 first) {
            const Set seen = *reinterpret_cast<const Set *>(tags + first);
            lookups.entries[i] = first + (seen.tags[1] == hashes[i]);
            if ((seen.tags[0] == hashes[i] || seen.tags[1] == hashes[i]) && hashes[i] != EMPTY<Key>)
                lookups.cached |= 1 << i;
            with_room |= (seen.tags[1] == EMPTY<Key>) << i;
        };
        unrolled<Count>([&](int i) { look(i, set_of(hashes[i], 0)); });
        lookups.cached &= wanted;
        if (!__any_sync(ALL_LANES, wanted != lookups.cached))
            return lookups;

        unrolled<Count>([&](int i) {
            if ((wanted ^ lookups.cached) >> i & 1)
                look(i, set_of(hashes[i], 1));
        });
        with_room &= wanted ^ lookups.cached;
        for (; __any_sync(ALL_LANES, with_room); with_room &= with_room - 1)
            if (with_room)
                add(pick(hashes, __ffs(with_room) - 1), __ffs(with_room) - 1, lookups);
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
    };

    // Its first entry.
    PP_DEVICE u32 set_of(Key hash, u32 choice) const
    {
        return u32(hash) >> 14 * choice & (entries - 2);
    }

    template <int Count>
    PP_DEVICE void add(Key hash, int item, Lookups<Count> &lookups) const
    {
#pragma unroll 1
        for (u32 way = 0; way < 4 && hash != EMPTY<Key>; way++) {
            const u32 entry = set_of(hash, way / 2) + way % 2;
            Key before = *static_cast<volatile Key *>(tags + entry);
            if (before == EMPTY<Key>)
                before = atomicCAS(tags + entry, EMPTY<Key>, hash);
            if (before != EMPTY<Key> && before != hash)
                continue;
            lookups.cached |= 1 << item;
            lookups.added |= (before == EMPTY<Key>) << item;
            unrolled<Count>(
                [&](int i) { lookups.entries[i] = i == item ? entry : lookups.entries[i]; });
            return;
        }
    }
};

} // namespace pp::table
