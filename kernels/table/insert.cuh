// Gives keys their slots in device memory, and refuses new keys once the size passes the capacity.
#pragma once

#include "kernels/table/buckets.cuh"

namespace pp::table
{

// Atomics on the table's state would serialise the grid, so a block reports its new keys only at
// its end, and during long probe sequences. An overfilled table thus closes before those get very
// long.
template <class Key, class Value>
struct Inserter {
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

    // Returns where the key's value is, or null if the key is refused. `is_beyond_home` says that
    // its home bucket was seen to be full of others.
    PP_DEVICE Value *place(Key hash, bool is_beyond_home, bool hurries, bool &is_new) const
    {
        Probe<Key> probe(buckets.table, hash);
        if (!has_tombstones && !is_sentinel(hash)) {
            if (is_beyond_home)
                probe.step(buckets.table);
            else if (hurries && !is_closed())
                is_new = claim_in_a_hurry(probe);
        }
        return place_from(probe, hash, is_new);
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

    // Buckets::claim() for the home pair, in as few trips to memory as can be, since those are all
    // that a short batch costs. Each CAS is followed at once by the reads that its failure would
    // need. An empty table is not read before the first.
    PP_DEVICE bool claim_in_a_hurry(Probe<Key> &probe) const
    {
        Probe<Key> second = probe;
        second.step(buckets.table);
        BucketKeys<Key> &at_home = buckets.at(probe).keys, &beside = buckets.at(second).keys;
        BucketKeys<Key> seen = {}, seen_beside = {};
        if (old_size > 0)
            seen = at_home.reload(), seen_beside = beside.reload();
        for (;;) {
            const bool is_beside = !seen.has(probe.stored) && !seen.has(EMPTY<Key>);
            const BucketKeys<Key> keys = is_beside ? seen_beside : seen;
            int slot = keys.slot_of(probe.stored);
            Key before = probe.stored;
            if (slot < 0 && keys.has(EMPTY<Key>)) {
                slot = first_free(keys.equal_to(EMPTY<Key>), probe.stored);
                before =
                    atomicCAS(&(is_beside ? beside : at_home).slot[slot], EMPTY<Key>, probe.stored);
                seen = at_home.reload(), seen_beside = beside.reload();
            }
            if (before != EMPTY<Key> && before != probe.stored)
                continue;
            if (is_beside)
                probe = second;
            probe.slot = slot;
            if (slot < 0)
                probe.step(buckets.table);
            return before == EMPTY<Key>;
        }
    }

    PP_DEVICE Value *place_from(Probe<Key> probe, Key hash, bool &is_new) const
    {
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
