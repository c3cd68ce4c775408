// A whole region in shared memory, so that device memory is only streamed.
#pragma once

#include "kernels/table/buckets.cuh"

namespace pp::table
{

// A copy of a region, in dynamic shared memory. A walk that is too long for it does not arrive.
template <class Key, class Value>
struct Region {
    const pp_table_view &view;
    Bucket<Key, Value> &home; // the first bucket, in the table

    PP_DEVICE Bucket<Key, Value> &at(const Walk<Key> &walk) const
    {
        return *reinterpret_cast<Bucket<Key, Value> *>(dynamic_shared<char>() +
                                                       walk.bucket * view.bucket_bytes);
    }

    PP_DEVICE u32 size() const
    {
        return 2 * view.region_pairs;
    }

    // These three are from the whole block, and contain no barrier.
    PP_DEVICE void clear() const
    {
        each_vector([&](u32 i) { dynamic_shared<uint4>()[i] = uint4(); });
    }

    PP_DEVICE void load() const
    {
        each_vector([&](u32 i) {
            dynamic_shared<uint4>()[i] = __ldcs(reinterpret_cast<uint4 *>(&home) + i);
        });
    }

    PP_DEVICE void store() const
    {
        each_vector(
            [&](u32 i) { reinterpret_cast<uint4 *>(&home)[i] = dynamic_shared<uint4>()[i]; });
    }

    // Moves the walk to the key, if it is there. False if that cannot be told.
    PP_DEVICE bool search(Walk<Key> &walk, u32 most_steps) const
    {
        for (Walk<Key> ahead = walk; ahead.steps < most_steps; ahead.step(view)) {
            const auto keys = at(ahead).keys;
            ahead.slot = __ffs(keys.equal_to(walk.stored)) - 1;
            if (ahead.arrived())
                walk = ahead;
            if (ahead.arrived() || keys.equal_to(EMPTY<Key>))
                return true;
        }
        return false;
    }

    // Walks to the first empty slot, or to the key if it came during this launch. True if it took a
    // slot. On chip a swap costs less than a look, and keys begin at different slots to spread
    // them.
    PP_DEVICE bool claim(Walk<Key> &walk, u32 most_steps) const
    {
        bool took = false;
        while (!walk.arrived() && walk.steps < most_steps) {
            Key *slots = at(walk).keys.slot;
            unrolled<SLOTS>([&](int i) {
                const int slot = (u32(walk.stored) + i) % SLOTS;
                if (!walk.arrived()) {
                    const Key before = atomicCAS(slots + slot, EMPTY<Key>, walk.stored);
                    took = before == EMPTY<Key>;
                    walk.slot = took || before == walk.stored ? slot : -1;
                }
            });
            if (!walk.arrived())
                pass_full_buckets(walk, most_steps);
        }
        return took;
    }

    PP_DEVICE Value &value_of(const Walk<Key> &walk) const
    {
        return at(walk).values[walk.slot];
    }

  private:
    // Once one bucket was full, the next ones probably are too, and one look tells.
    PP_DEVICE void pass_full_buckets(Walk<Key> &walk, u32 most_steps) const
    {
        for (walk.step(view); walk.steps < most_steps; walk.step(view)) {
            const auto keys = at(walk).keys;
            bool stops = false;
            unrolled<SLOTS>(
                [&](int i) { stops |= keys.slot[i] == EMPTY<Key> || keys.slot[i] == walk.stored; });
            if (stops)
                return;
        }
    }

    template <class Body>
    PP_DEVICE void each_vector(Body body) const
    {
#pragma unroll 4
        for (u32 i = threadIdx.x; i < size() * view.bucket_bytes / sizeof(uint4); i += blockDim.x)
            body(i);
    }
};

} // namespace pp::table
