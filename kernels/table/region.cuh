// A whole region in shared memory, so that device memory is only streamed.
#pragma once

#include "kernels/table/buckets.cuh"

namespace pp::table
{

// A copy of a region, in dynamic shared memory. A probe that passes `most_steps` gets no slot.
template <class Key, class Value>
struct Region {
    const Layout &table;
    const u32 index;

    PP_DEVICE Bucket<Key, Value> &in_table(u32 bucket) const
    {
        char *const first =
            static_cast<char *>(table.buckets) + u64(index) * (size() * table.bucket_bytes);
        return *reinterpret_cast<Bucket<Key, Value> *>(first + bucket * table.bucket_bytes);
    }

    PP_DEVICE Bucket<Key, Value> &at(u32 bucket) const
    {
        return *reinterpret_cast<Bucket<Key, Value> *>(dynamic_shared<char>() +
                                                       bucket * table.bucket_bytes);
    }

    PP_DEVICE u32 size() const
    {
        return 2 * table.region_pairs;
    }

    PP_DEVICE u32 *end() const
    {
        return reinterpret_cast<u32 *>(&at(size()));
    }

    // These three are from the whole block, and contain no barrier.
    PP_DEVICE void clear() const
    {
        each_vector([&](u32 i) { dynamic_shared<uint4>()[i] = uint4(); });
    }

    PP_DEVICE void load() const
    {
        each_vector([&](u32 i) {
            dynamic_shared<uint4>()[i] = __ldcs(reinterpret_cast<uint4 *>(&in_table(0)) + i);
        });
    }

    PP_DEVICE void store() const
    {
        each_vector([&](u32 i) {
            reinterpret_cast<uint4 *>(&in_table(0))[i] = dynamic_shared<uint4>()[i];
        });
    }

    // Moves the probe to the key, if it is there. False if `most_steps` were too few to tell.
    PP_DEVICE bool search(Probe<Key> &probe, u32 most_steps) const
    {
        for (Probe<Key> ahead = probe; ahead.steps < most_steps; ahead.step(table)) {
            const auto keys = at(ahead.bucket).keys;
            ahead.slot = keys.slot_of(probe.stored);
            if (ahead.has_slot())
                probe = ahead;
            if (ahead.has_slot() || keys.has(EMPTY<Key>))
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
            Key *slots = at(probe.bucket).keys.slot;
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
        return at(probe.bucket).values[probe.slot];
    }

  private:
    // After one full bucket the next are probably full too, and one load costs less than 4 CAS.
    PP_DEVICE void pass_full_buckets(Probe<Key> &probe, u32 most_steps) const
    {
        for (probe.step(table); probe.steps < most_steps; probe.step(table)) {
            const auto keys = at(probe.bucket).keys;
            if (keys.has(EMPTY<Key>) || keys.has(probe.stored))
                return;
        }
    }

    template <class Body>
    PP_DEVICE void each_vector(Body body) const
    {
#pragma unroll PP_TABLE_REGION_LOADS
        for (u32 i = threadIdx.x; i < size() * table.bucket_bytes / sizeof(uint4); i += blockDim.x)
            body(i);
    }
};

} // namespace pp::table
