// The direct insert and accumulate, with a thread for each key. An item is read once, and mostly
// costs a read of one bucket, a compare-and-swap and a write of its value.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/block/operators.cuh"
#include "kernels/table/buckets.cuh"

namespace pp::table
{

template <class Key>
PP_DEVICE bool any_region_deferred(const Arguments &arguments, u64 begin, u64 end)
{
    const Key *hashes = static_cast<const Key *>(arguments.keys);
    const u32 last = region_of(arguments.table, hashes[end - 1]);
    bool deferred = false;
    for (u32 region = region_of(arguments.table, hashes[begin]) + lane(); region <= last;
         region += WARP)
        deferred |= arguments.deferred_regions[region];
    return __any_sync(ALL_LANES, deferred);
}

// Calls body(index, hash, value, whether they exist) with every lane of the warp present, for the
// whole batch, or after a bulk build for the items of the regions that it deferred.
template <class Key, class Value, class Body>
PP_DEVICE void each_item(const Arguments &arguments, Body body)
{
    const bool after_build = arguments.deferred_regions;
    const u64 count = batch_count(arguments);
    const u64 span = after_build ? PP_TABLE_DEFERRED_SPAN : WARP;
    for (u64 begin = grid_thread() / WARP * span; begin < count;
         begin += grid_threads() / WARP * span) {
        const u64 end = min(begin + span, count);
        if (after_build && !any_region_deferred<Key>(arguments, begin, end))
            continue;
        for (u64 i = begin + lane(); i - lane() < end; i += WARP) {
            const Key key = i < end ? key_at<Key>(arguments, i) : 0;
            const Value value = i < end ? value_at<Value>(arguments, i) : 0;
            const Key hash = after_build ? key : hash_of(arguments.table, key);
            body(i, hash, value,
                 i < end && (!after_build ||
                             arguments.deferred_regions[region_of(arguments.table, hash)]));
        }
    }
}

PP_DEVICE bool is_sum(pp_table_update update)
{
    return update == PP_TABLE_ADD_INTEGER || update == PP_TABLE_ADD_FLOAT;
}

template <class Value>
using FloatSum = FloatOperator<sizeof(Value) == 8 ? PARPRIM_F64 : PARPRIM_F32, PP_OP_SUM>;

template <class Value>
PP_DEVICE void add(Value &sum, Value value, pp_table_update update)
{
    if (update == PP_TABLE_ADD_FLOAT)
        atomicAdd(reinterpret_cast<typename FloatSum<Value>::Sum *>(&sum),
                  FloatSum<Value>::widen(value));
    else
        atomicAdd(&sum, value);
}

// Warp aggregation. A bulk build's sort lines up a hot key's items, whose atomics would serialise.
// So if the whole warp has one key, its last lane takes the sum. True if this lane keeps an item.
template <class Key, class Value>
PP_DEVICE bool aggregate_in_warp(Key hash, Value &value, bool exists, pp_table_update update)
{
    const Key first_hash = __shfl_sync(ALL_LANES, hash, 0);
    if (!__all_sync(ALL_LANES, exists && hash == first_hash))
        return exists;
    value = update == PP_TABLE_ADD_FLOAT
                ? FloatSum<Value>::narrow(warp_inclusive_sum(FloatSum<Value>::widen(value)))
                : warp_inclusive_sum(value);
    return lane() == WARP - 1;
}

template <class Value>
PP_DEVICE void combine(Value &stored, Value value, bool is_new, const Arguments &arguments)
{
    if (is_sum(arguments.update)) {
        add(stored, value, arguments.update);
    } else if (arguments.update == PP_TABLE_KEEP_GREATEST) {
        const Value code = encode<Value>(arguments.order, value);
        for (Value seen = stored; encode<Value>(arguments.order, seen) < code;)
            seen = atomicCAS(&stored, seen, value);
    } else if (is_new || arguments.update == PP_TABLE_ASSIGN) {
        stored = value;
    }
}

// Gives keys their slots, for one warp, and refuses new keys once the size passes the capacity. To
// spare atomics, a warp adds its new keys to the size only after `allowance` of them. It also does
// so during every long probe sequence, so an overfilled table closes before those get very long.
template <class Key, class Value>
struct Inserter {
    static constexpr u32 ROUND_BUCKETS = PP_TABLE_ROUND_BUCKETS;

    Buckets<Key, Value> buckets;
    bool has_tombstones;
    bool closed;             // to new keys
    bool overflowed = false; // a new key was stored past the capacity, or left out
    u64 allowance;
    u32 unreported = 0;
    u64 id = 0; // of this lane's new key, if there is no allowance

    PP_DEVICE explicit Inserter(const Arguments &arguments)
        : buckets{arguments.table}, has_tombstones(arguments.table.state->tombstones),
          closed(arguments.update == PP_TABLE_KEEP_GREATEST),
          allowance(arguments.update == PP_TABLE_NUMBER
                        ? 0
                        : arguments.table.spare_slots / PP_TABLE_UNREPORTED_DIVISOR /
                              (grid_threads() / WARP))
    {
        report();
    }

    // Adds the warp's new keys to the size, and returns the size before that.
    PP_DEVICE u64 report()
    {
        const u64 before = __shfl_sync(
            ALL_LANES, lane() ? 0 : atomicAdd(&buckets.view.state->size, unreported), 0);
        const bool over = before + unreported > buckets.view.capacity;
        overflowed |= over && unreported;
        closed |= over;
        unreported = 0;
        return before;
    }

    // The probe has no slot if the key is refused.
    PP_DEVICE Probe<Key> place(Key hash, bool exists, bool &is_new)
    {
        // A key may lie beyond a tombstone, so search for it before reusing one.
        Probe<Key> probe(buckets.view, hash);
        if (exists && has_tombstones)
            if (const auto found = buckets.search(probe); found.has_slot())
                probe = found;

        while (!closed && __any_sync(ALL_LANES, exists && !probe.has_slot())) {
            const bool took = exists && !probe.has_slot() && buckets.claim(probe, ROUND_BUCKETS);
            is_new |= took;
            const u32 takers = __ballot_sync(ALL_LANES, took);
            unreported += __popc(takers);
            if (unreported > allowance || __any_sync(ALL_LANES, exists && !probe.has_slot()))
                if (const u64 size = report(); took)
                    id = size + __popc(takers & lanes_below());
        }
        if (is_new)
            buckets.note_probe(probe.steps);
        if (exists && !probe.has_slot())
            probe = buckets.search({buckets.view, hash});
        return probe;
    }
};

// A block's partial sums, in shared memory, for the first keys that it meets. Hot keys are likely
// among those, so their atomics do not all contend for one word of the table.
template <class Key, class Value>
struct SumCache {
    static constexpr u32 SIZE = PP_TABLE_CACHED_SUMS;
    Key hashes[SIZE];
    Value sums[SIZE];

    PP_DEVICE void clear()
    {
        for (u32 i = threadIdx.x; i < SIZE; i += blockDim.x) {
            hashes[i] = EMPTY<Key>;
            sums[i] = 0;
        }
        __syncthreads();
    }

    // The hash that equals the empty sentinel cannot be a tag, so it has entry 0 to itself.
    PP_DEVICE bool absorb(Key hash, Value value, pp_table_update update)
    {
        const u32 entry = hash == EMPTY<Key> ? 0 : 1 + u32(hash) % (SIZE - 1);
        const Key tag = hash == EMPTY<Key> ? 1 : hash;
        const Key before = atomicCAS(&hashes[entry], EMPTY<Key>, tag);
        if (before != EMPTY<Key> && before != tag)
            return false;
        add(sums[entry], value, update);
        return true;
    }
};

template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_THREADS, PP_TABLE_UPDATE_BLOCKS)
    update_keys(const Arguments arguments)
{
    __shared__ SumCache<Key, Value> cache;
    if (arguments.deferred_regions && !arguments.table.state->any_deferred)
        return;
    const bool caches = is_sum(arguments.update) &&
                        arguments.count.limit >= PP_TABLE_CACHE_FROM_ITEMS * grid_threads();
    if (caches)
        cache.clear();

    Inserter<Key, Value> inserter(arguments);
    const auto update = [&](Key hash, Value value, bool exists) {
        bool is_new = false;
        const auto probe = inserter.place(hash, exists, is_new);
        if (arguments.update == PP_TABLE_NUMBER)
            value = inserter.id;
        if (arguments.update == PP_TABLE_NUMBER && is_new && inserter.id < arguments.table.capacity)
            static_cast<Key *>(arguments.keys_out)[inserter.id] = key_of(arguments.table, hash);
        if (probe.has_slot() && has_values<Key>(arguments.table))
            combine(inserter.buckets.at(probe).values[probe.slot], value, is_new, arguments);
        inserter.overflowed |= exists && !probe.has_slot();
        return is_new;
    };
    each_item<Key, Value>(arguments, [&](u64 i, Key hash, Value value, bool exists) {
        bool remains = exists;
        if (is_sum(arguments.update))
            remains = aggregate_in_warp(hash, value, exists, arguments.update);
        if (remains && caches)
            remains = !cache.absorb(hash, value, arguments.update);
        const bool is_new = update(hash, value, remains);
        if (exists && arguments.flags_out)
            arguments.flags_out[i] = is_new;
    });
    if (caches) {
        __syncthreads();
        for (u32 i = threadIdx.x; i < cache.SIZE; i += blockDim.x)
            update(i ? cache.hashes[i] : EMPTY<Key>, cache.sums[i], cache.hashes[i] != EMPTY<Key>);
    }
    if (inserter.unreported)
        inserter.report();
    if (inserter.overflowed)
        pp_note_fault(arguments.overflow, PP_FAULT_OVERFLOW, arguments.table.capacity);
}

} // namespace pp::table
