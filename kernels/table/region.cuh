// A whole region in shared memory, so that device memory is only streamed.
#pragma once

#include "kernels/table/buckets.cuh"

namespace pp::table
{

// A copy of a region, in dynamic shared memory. A probe that passes `most_steps` gets no slot.
template <class Key, class Value>
struct Region {
    const pp_table_view &view;
    Bucket<Key, Value> &in_table; // the first bucket, in the table

    PP_DEVICE Bucket<Key, Value> &at(const Probe<Key> &probe) const
    {
        return *reinterpret_cast<Bucket<Key, Value> *>(dynamic_shared<char>() +
                                                       probe.bucket * view.bucket_bytes);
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
            dynamic_shared<uint4>()[i] = __ldcs(reinterpret_cast<uint4 *>(&in_table) + i);
        });
    }

    PP_DEVICE void store() const
    {
        each_vector(
            [&](u32 i) { reinterpret_cast<uint4 *>(&in_table)[i] = dynamic_shared<uint4>()[i]; });
    }

    // Moves the probe to the key, if it is there. False if `most_steps` were too few to tell.
    PP_DEVICE bool search(Probe<Key> &probe, u32 most_steps) const
    {
        for (Probe<Key> ahead = probe; ahead.steps < most_steps; ahead.step(view)) {
            const auto keys = at(ahead).keys;
            ahead.slot = __ffs(keys.equal_to(probe.stored)) - 1;
            if (ahead.has_slot())
                probe = ahead;
            if (ahead.has_slot() || keys.equal_to(EMPTY<Key>))
                return true;
        }
        return false;
    }

    // Probes to the first empty slot, or to the key if this launch inserted it. True if it took a
    // slot. In shared memory a blind CAS is cheaper than a load first, and keys start at different
    // slots of the bucket, so that fewer of them collide.
    PP_DEVICE bool claim(Probe<Key> &probe, u32 most_steps) const
    {
        bool took = false;
        while (!probe.has_slot() && probe.steps < most_steps) {
            Key *slots = at(probe).keys.slot;
            unrolled<SLOTS>([&](int i) {
                const int slot = (u32(probe.stored) + i) % SLOTS;
                if (!probe.has_slot()) {
                    const Key before = atomicCAS(slots + slot, EMPTY<Key>, probe.stored);
                    took = before == EMPTY<Key>;
                    probe.slot = took || before == probe.stored ? slot : -1;
                }
            });
            if (!probe.has_slot())
                pass_full_buckets(probe, most_steps);
        }
        return took;
    }

    PP_DEVICE Value &value_of(const Probe<Key> &probe) const
    {
        return at(probe).values[probe.slot];
    }

  private:
    // After one full bucket the next are probably full too, and one load costs less than 4 CAS.
    PP_DEVICE void pass_full_buckets(Probe<Key> &probe, u32 most_steps) const
    {
        for (probe.step(view); probe.steps < most_steps; probe.step(view)) {
            const auto keys = at(probe).keys;
            bool stops = false;
            unrolled<SLOTS>([&](int i) {
                stops |= keys.slot[i] == EMPTY<Key> || keys.slot[i] == probe.stored;
            });
            if (stops)
                return;
        }
    }

    template <class Body>
    PP_DEVICE void each_vector(Body body) const
    {
#pragma unroll PP_TABLE_REGION_LOADS
        for (u32 i = threadIdx.x; i < size() * view.bucket_bytes / sizeof(uint4); i += blockDim.x)
            body(i);
    }
};

} // namespace pp::table
