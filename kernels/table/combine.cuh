// What each kind of update does to a key's value, in device memory or in a region on chip.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/block/order.cuh"
#include "kernels/table/buckets.cuh"

namespace pp::table
{

// An id table's value is an id from an earlier chunk, or else a mark, which is greater, or the 0 of
// a slot that was only just taken.
template <class Key, class Value>
PP_DEVICE bool is_old_id(const parprim_table_state &state, Key hash, Value value)
{
    return value < state.old_ids && (value != 0 || hash == state.hash_of_id_0);
}

template <class Value>
PP_DEVICE void keep_greatest(Value &stored, Value value, const pp_order &order)
{
    const Value code = encode<Value>(order, value);
    for (Value seen = stored; encode<Value>(order, seen) < code;) {
        const Value before = atomicCAS(&stored, seen, value);
        seen = before == seen ? value : before;
    }
}

// Whether an insert must store the value of a key that is not new. If the batch began with an empty
// table, that key has its value from the batch. Any may win, so a store would only contend for it.
PP_DEVICE bool overwrites(const Arguments &arguments, bool began_empty)
{
    return arguments.update == PP_TABLE_ASSIGN && !began_empty;
}

// For sums of integers, marks and greatest values.
template <class Key, class Value>
PP_DEVICE void combine(Value &stored, Key hash, Value value, bool is_new,
                       const Arguments &arguments)
{
    if (arguments.update == PP_TABLE_ADD_INTEGER) {
        atomicAdd(&stored, value);
    } else if (arguments.update == PP_TABLE_MARK_FIRST) {
        const Value seen = is_new ? 0 : stored;
        if (seen < value && !is_old_id(*arguments.table.state, hash, seen))
            atomicMax(&stored, value);
    } else {
        keep_greatest(stored, value, arguments.order);
    }
}

// No probe sequence has passed a bucket with an empty slot, so erasing from one needs no tombstone.
struct Erasures {
    u32 keys = 0, tombstones = 0;

    template <class Key, class Value>
    PP_DEVICE void erase(const Layout &table, Bucket<Key, Value> &bucket, const Probe<Key> &probe)
    {
        const Key sentinel = bucket.keys.has(EMPTY<Key>) ? EMPTY<Key> : TOMBSTONE<Key>;
        if (atomicCAS(&bucket.keys.slot[probe.slot], probe.stored, sentinel) != probe.stored)
            return;
        if (has_values<Key>(table))
            bucket.values[probe.slot] = 0;
        keys++;
        tombstones += sentinel == TOMBSTONE<Key>;
    }

    // From the whole block. Contains barriers.
    PP_DEVICE void report(parprim_table_state &state) const
    {
        __shared__ u32 warp_totals[2][WARP];
        const u64 all_keys = block_sums(keys, warp_totals[0]).total;
        const u64 all_tombstones = block_sums(tombstones, warp_totals[1]).total;
        if (threadIdx.x == 0 && all_keys) {
            atomicAdd(&state.size, -all_keys);
            atomicAdd(&state.tombstones, all_tombstones);
        }
    }
};

} // namespace pp::table
