// Probing a table, for <parprim/table.cuh> and the library's own kernels. It may change in any
// release.
//
// Slots come in buckets of four, in pairs. A key probes both buckets of its home pair, which the
// memory fetches together, and then its region's other pairs by double hashing. Their number is
// prime, so the probe sequence reaches them all before it goes on to the next region.
//
// A slot stores a one-to-one hash in place of the key. A search ends at a bucket with an empty
// slot, so erasing from a full one leaves a tombstone, and no bucket has both. Their values are 0.
// Their sentinels are also the hashes of two real keys, which live in side buckets instead. Within
// one launch slots only fill or only empty, so threads that bring the same key meet in the same
// slot.
#ifndef PARPRIM_DETAIL_TABLE_PROBES_CUH
#define PARPRIM_DETAIL_TABLE_PROBES_CUH

#include <parprim/detail/table_layout.h>

#define PARPRIM_DEVICE __device__ __forceinline__

namespace parprim
{
namespace detail
{

using Layout = parprim_table_layout;
using Word32 = unsigned;
using Word64 = unsigned long long;

constexpr int SLOTS = PARPRIM_TABLE_BUCKET_SLOTS;

template <class Key>
__host__ __device__ constexpr Key fold(Key bits)
{
    return bits ^ bits >> 4 * sizeof(Key);
}

__host__ __device__ constexpr Word32 mix(Word32 key)
{
    return fold(fold(fold(key) * 0x9E3779B9U) * 0xBF58476DU);
}

__host__ __device__ constexpr Word64 mix(Word64 key)
{
    return fold(fold(fold(key) * 0x9E3779B97F4A7C15U) * 0xBF58476D1CE4E5B9U);
}

template <class Key>
constexpr Key EMPTY = 0;
template <class Key>
constexpr Key TOMBSTONE = mix(Key(~Key(0)));

template <class Key>
PARPRIM_DEVICE Key hash_of(const Layout &table, Key key)
{
    return mix(Key(key ^ table.salt));
}

template <class Key>
PARPRIM_DEVICE bool is_sentinel(Key hash)
{
    return hash == EMPTY<Key> || hash == TOMBSTONE<Key>;
}

template <class Key>
PARPRIM_DEVICE Word32 leading_bits(Key hash, Word32 bits)
{
    return __funnelshift_lc(Word32(hash >> (8 * sizeof(Key) - 32)), 0, bits);
}

// Maps all hashes evenly and in order onto the numbers below `count`.
template <class Key>
PARPRIM_DEVICE Word64 scale_down(Key hash, Word64 count)
{
    return __umul64hi(Word64(hash) << (64 - 8 * sizeof(Key)), count);
}

// Copies 16 bytes at a time, each by load(part, its address).
template <class T, class Load>
PARPRIM_DEVICE T load_in_parts(const T &stored, Load load)
{
    T copy;
#pragma unroll
    for (unsigned i = 0; i < sizeof copy / sizeof(uint4); i++)
        load(reinterpret_cast<uint4 *>(&copy)[i], reinterpret_cast<const uint4 *>(&stored) + i);
    return copy;
}

template <class Key>
struct alignas(16) BucketKeys {
    Key slot[SLOTS];

    // A bit for each slot.
    PARPRIM_DEVICE Word32 equal_to(Key stored) const
    {
        Word32 slots = 0;
#pragma unroll
        for (int i = 0; i < SLOTS; i++)
            slots |= Word32(slot[i] == stored) << i;
        return slots;
    }

    PARPRIM_DEVICE bool has(Key stored) const
    {
        return (slot[0] == stored) | (slot[1] == stored) | (slot[2] == stored) |
               (slot[3] == stored);
    }

    // -1 if there is none.
    PARPRIM_DEVICE int slot_of(Key stored) const
    {
        int found = -1;
#pragma unroll
        for (int i = 0; i < SLOTS; i++)
            found = slot[i] == stored ? i : found;
        return found;
    }

    // Asks the multiprocessor's cache to keep the bucket, whose value is about to be read. Lookups
    // in a large table would otherwise push each other's out first.
    PARPRIM_DEVICE BucketKeys load_and_keep() const
    {
        return load_in_parts(*this, [](uint4 &part, const uint4 *from) {
            asm volatile("ld.relaxed.cta.global.L1::evict_last.v4.u32 {%0, %1, %2, %3}, [%4];"
                         : "=r"(part.x), "=r"(part.y), "=r"(part.z), "=r"(part.w)
                         : "l"(from));
        });
    }

    // Past the multiprocessor's own cache, which does not see what others store.
    PARPRIM_DEVICE BucketKeys reload() const
    {
        return load_in_parts(*this, [](uint4 &part, const uint4 *from) {
            asm volatile("ld.volatile.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                         : "=r"(part.x), "=r"(part.y), "=r"(part.z), "=r"(part.w)
                         : "l"(from));
        });
    }
};

// Which of some free slots a key tries first. Keys begin at different ones, so that fewer collide.
template <class Key>
PARPRIM_DEVICE int first_free(Word32 free_slots, Key stored)
{
    const Word32 start = Word32(stored) % SLOTS;
    return int((start + __ffs((free_slots | free_slots << SLOTS) >> start) - 1) % SLOTS);
}

template <class Key, class Value>
struct Bucket {
    BucketKeys<Key> keys;
    Value values[SLOTS]; // not in a set

    // The compiler would put off plain loads of the values until a key matches. In a large table
    // that second access costs a quarter of a lookup's time.
    PARPRIM_DEVICE Bucket load_whole() const
    {
        return load_in_parts(*this, [](uint4 &part, const uint4 *from) {
            asm volatile("ld.relaxed.cta.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                         : "=r"(part.x), "=r"(part.y), "=r"(part.z), "=r"(part.w)
                         : "l"(from)
                         : "memory");
        });
    }

    // Of a key that is in it. Selects keep a copy of the bucket in registers.
    PARPRIM_DEVICE Value value_of(Key stored) const
    {
        Value value = values[0];
#pragma unroll
        for (int i = 1; i < SLOTS; i++)
            value = keys.slot[i] == stored ? values[i] : value;
        return value;
    }

    // Returns the slot that has the key or that this call took for it, or -1 if the bucket is full.
    // A stale view is harmless: it can only show a taken slot as free, and then the CAS fails.
    PARPRIM_DEVICE int claim(Key stored, bool &took)
    {
        const BucketKeys<Key> seen = keys.reload();
        if (seen.has(stored))
            return seen.slot_of(stored);
        const Key sentinel = seen.has(EMPTY<Key>) ? EMPTY<Key> : TOMBSTONE<Key>;
        for (Word32 free_slots = seen.equal_to(sentinel); free_slots;) {
            const int slot = first_free(free_slots, stored);
            const Key before = atomicCAS(&keys.slot[slot], sentinel, stored);
            took = before == sentinel;
            if (took || before == stored)
                return slot;
            free_slots ^= 1U << slot;
        }
        return -1;
    }
};

// A position in a key's probe sequence.
template <class Key>
struct Probe {
    Key stored;
    Word32 region;
    Word32 bucket; // in the region
    Word32 steps = 0;
    int slot = -1; // in the bucket, once the key is found or placed

    PARPRIM_DEVICE Probe(const Layout &table, Key hash)
        : stored(hash), region(leading_bits(hash, table.region_bits)), bucket(home(table))
    {
        if (is_sentinel(hash)) {
            stored = 1;
            region = 1U << table.region_bits;
            bucket = hash != EMPTY<Key>;
        }
    }

    PARPRIM_DEVICE bool has_slot() const
    {
        return slot >= 0;
    }

    PARPRIM_DEVICE void step(const Layout &table)
    {
        bucket ^= 1;
        if (++steps % 2)
            return;
        bucket += 2 * (1 + __umulhi(Word32(stored) * 0x9E3779B9U, table.region_pairs - 1));
        bucket -= bucket < 2 * table.region_pairs ? 0 : 2 * table.region_pairs;
        if (bucket == home(table))
            region = (region + 1) & ((1U << table.region_bits) - 1);
    }

  private:
    PARPRIM_DEVICE Word32 home(const Layout &table) const
    {
        return Word32(scale_down(Key(stored << table.region_bits), 2 * table.region_pairs));
    }
};

// The whole table, in device memory.
template <class Key, class Value>
struct Buckets {
    const Layout &table;
    const Word32 longest_probe = table.state->longest_probe;

    PARPRIM_DEVICE Bucket<Key, Value> &at(Word64 index) const
    {
        return *reinterpret_cast<Bucket<Key, Value> *>(static_cast<char *>(table.buckets) +
                                                       index * table.bucket_bytes);
    }

    PARPRIM_DEVICE Bucket<Key, Value> &at(const Probe<Key> &probe) const
    {
        return at(Word64(probe.region) * (2 * table.region_pairs) + probe.bucket);
    }

    // The first bucket of its probe sequence, unless the hash is a sentinel. Nearly all keys are
    // there, and this takes far fewer instructions than a Probe.
    PARPRIM_DEVICE Bucket<Key, Value> &home(Key hash) const
    {
        return at(scale_down(hash, table.home_buckets));
    }

    // Null if the probe has no slot.
    PARPRIM_DEVICE Value *cell(const Probe<Key> &probe) const
    {
        return probe.has_slot() ? at(probe).values + probe.slot : nullptr;
    }

    // Whether the search ends at this bucket. Sets the probe's slot if the key is in it.
    PARPRIM_DEVICE bool ends_at(BucketKeys<Key> keys, Probe<Key> &probe) const
    {
        probe.slot = keys.slot_of(probe.stored);
        return probe.has_slot() || keys.has(EMPTY<Key>) || probe.steps >= longest_probe;
    }

    // Finds any key that was stored before this launch.
    PARPRIM_DEVICE Probe<Key> search(Probe<Key> probe) const
    {
        while (!ends_at(at(probe).keys, probe))
            probe.step(table);
        return probe;
    }

    // These two are for a key that its home bucket has been seen not to hold.
    PARPRIM_DEVICE Value *find_beyond_home(Key hash) const
    {
        return cell(search(beyond_home(hash)));
    }

    PARPRIM_DEVICE bool get_beyond_home(Key hash, Value &value) const
    {
        for (Probe<Key> probe = beyond_home(hash);; probe.step(table)) {
            const Bucket<Key, Value> bucket = at(probe).load_whole();
            value = bucket.value_of(probe.stored);
            if (ends_at(bucket.keys, probe))
                return probe.has_slot();
        }
    }

    // Probes at most `buckets` further, to the key or the first free slot. True if it took a slot.
    PARPRIM_DEVICE bool claim(Probe<Key> &probe, Word32 buckets) const
    {
        bool took = false;
        for (; buckets > 0 && (probe.slot = at(probe).claim(probe.stored, took)) < 0; buckets--)
            probe.step(table);
        return took;
    }

    PARPRIM_DEVICE Probe<Key> beyond_home(Key hash) const
    {
        Probe<Key> probe(table, hash);
        if (!is_sentinel(hash))
            probe.step(table);
        return probe;
    }
};

} // namespace detail
} // namespace parprim

#endif
