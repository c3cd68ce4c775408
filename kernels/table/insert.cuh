// Gives keys their slots in device memory, and refuses new keys once the size passes the capacity.
#pragma once

#include "kernels/table/batch.cuh"

namespace pp::table
{

// Atomics on the table's state would serialise the grid, so a block reports its new keys only at
// its end, and during long probe sequences. An overfilled table thus closes before those get very
// long.
template <class Key, class Value>
struct Inserter {
    using Own = Items<Key, Value>;

    struct Shared {
        u32 unreported, longest_probe;
        u32 is_closed;  // to new keys
        u32 overflowed; // a new key was stored past the capacity, or left out
    };

    const Arguments &arguments;
    Shared &shared;
    const Buckets<Key, Value> buckets{arguments.table};
    const bool has_tombstones = arguments.table.state->tombstones;
    const u64 old_size = arguments.table.state->size;

    // From the whole block, and a barrier must follow.
    PP_DEVICE Inserter(const Arguments &of_launch, Shared &of_block)
        : arguments(of_launch), shared(of_block)
    {
        if (threadIdx.x == 0)
            shared = {};
    }

    // Sets the cells of the wanted items, to null if they are refused, and returns the new ones.
    // All try their home buckets at once. From the whole warp.
    PP_DEVICE u32 place(const Own &items, u32 wanted, typename Own::Cells &cells) const
    {
        // In the one round of a short batch, an empty table's buckets would all be read as empty.
        const bool skips_reads = arguments.thread_items == 1 && old_size == 0 && !has_tombstones;
        BucketKeys<Key> seen[Own::COUNT] = {};
        u32 left = 0, absent = 0, beyond_home = 0, are_new = 0;
        items.each(wanted, [&](int i) {
            if (is_sentinel(items.hashes[i]))
                left |= 1 << i;
            else if (!skips_reads)
                seen[i] = buckets.home(items.hashes[i]).keys;
        });
        items.each(wanted ^ left, [&](int i) {
            const int slot = seen[i].slot_of(items.hashes[i]);
            cells[i] = buckets.home(items.hashes[i]).values + slot;
            absent |= (slot < 0) << i;
        });

        Key before[Own::COUNT];
        if (absent && is_closed())
            left |= absent, absent = 0;
        items.each(absent, [&](int i) {
            const Key hash = items.hashes[i];
            if (!seen[i].has(EMPTY<Key>)) {
                beyond_home |= 1 << i;
                return;
            }
            const int slot = first_free(seen[i].equal_to(EMPTY<Key>), hash);
            before[i] = atomicCAS(&buckets.home(hash).keys.slot[slot], EMPTY<Key>, hash);
            cells[i] += slot + 1;
        });
        items.each(absent ^ beyond_home, [&](int i) {
            are_new |= (before[i] == EMPTY<Key>) << i;
            left |= (before[i] != EMPTY<Key> && before[i] != items.hashes[i]) << i;
        });
        if (are_new)
            atomicAdd(&shared.unreported, __popc(are_new));

        items.find_singly(left | beyond_home, cells, [&](int i, Key hash) {
            bool is_new = false;
            Value *const cell = place_singly(hash, beyond_home >> i & 1, is_new);
            are_new |= is_new << i;
            return cell;
        });
        return are_new;
    }

    // From one thread, after a barrier. It waits for the size only if that may pass the capacity.
    PP_DEVICE void finish() const
    {
        const Layout &table = arguments.table;
        note_probe(table, shared.longest_probe);
        if (shared.unreported && old_size + arguments.count.limit <= table.capacity)
            atomicAdd(&table.state->size, shared.unreported);
        else if (shared.unreported)
            report();
        if (shared.overflowed)
            pp_note_fault(arguments.overflow, PP_FAULT_OVERFLOW, table.capacity);
    }

  private:
    // An id table keeps the key of id 0, so it must have room for that one.
    PP_DEVICE bool is_closed() const
    {
        const u64 capacity = arguments.table.capacity;
        return *static_cast<volatile u32 *>(&shared.is_closed) || old_size > capacity ||
               capacity == 0;
    }

    PP_DEVICE Value *place_singly(Key hash, bool is_beyond_home, bool &is_new) const
    {
        Probe<Key> probe(buckets.table, hash);
        if (is_beyond_home && !has_tombstones)
            probe.step(buckets.table);

        // A key may lie beyond a tombstone, so search for it before reusing one.
        for (bool searches = has_tombstones; !probe.has_slot(); searches = false) {
            const bool closed = is_closed();
            if (searches || closed)
                if (Value *const cell = buckets.cell(buckets.search({buckets.table, hash})))
                    return cell;
            if (closed) {
                atomicOr(&shared.overflowed, true);
                return nullptr;
            }
            is_new = buckets.claim(probe, PP_TABLE_ROUND_BUCKETS);
            if (!probe.has_slot())
                report();
        }
        if (is_new) {
            atomicAdd(&shared.unreported, 1);
            atomicMax(&shared.longest_probe, probe.steps);
        }
        return buckets.cell(probe);
    }

    PP_DEVICE void report() const
    {
        const u64 added = atomicExch(&shared.unreported, 0);
        if (atomicAdd(&buckets.table.state->size, added) + added <= buckets.table.capacity)
            return;
        atomicOr(&shared.is_closed, true);
        atomicOr(&shared.overflowed, added > 0);
    }
};

} // namespace pp::table
