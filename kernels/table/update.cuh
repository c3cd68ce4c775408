// Inserts and accumulates directly, a thread to a key. An item is read once, and mostly costs a
// read of one bucket, a swap and a write of its value.
#pragma once

#include "kernels/block/bits.cuh"
#include "kernels/block/order.cuh"
#include "kernels/table/buckets.cuh"

namespace pp::table
{

template <class Key>
PP_DEVICE bool any_region_left(const Arguments &arguments, u64 begin, u64 end)
{
    const Key *hashes = static_cast<const Key *>(arguments.keys);
    const u32 last = region_of(arguments.table, hashes[end - 1]);
    bool left = false;
    for (u32 region = region_of(arguments.table, hashes[begin]) + lane(); region <= last;
         region += WARP)
        left |= arguments.regions_left[region];
    return __any_sync(ALL_LANES, left);
}

// Calls body(index, hash, value, whether they exist) with every lane of the warp present, for the
// batch or for what a build has left of it.
template <class Key, class Value, class Body>
PP_DEVICE void each_item(const Arguments &arguments, Body body)
{
    const bool after_build = arguments.regions_left;
    const u64 count = batch_count(arguments);
    const u64 span = after_build ? PP_TABLE_LEFT_SPAN : WARP;
    for (u64 begin = grid_thread() / WARP * span; begin < count;
         begin += grid_threads() / WARP * span) {
        const u64 end = min(begin + span, count);
        if (after_build && !any_region_left<Key>(arguments, begin, end))
            continue;
        for (u64 i = begin + lane(); i - lane() < end; i += WARP) {
            const Key key = i < end ? key_at<Key>(arguments, i) : 0;
            const Value value = i < end ? value_at<Value>(arguments, i) : 0;
            const Key hash = after_build ? key : hash_of(arguments.table, key);
            body(i, hash, value,
                 i < end &&
                     (!after_build || arguments.regions_left[region_of(arguments.table, hash)]));
        }
    }
}

PP_DEVICE bool is_sum(pp_table_update update)
{
    return update == PP_TABLE_ADD_INTEGER || update == PP_TABLE_ADD_FLOAT;
}

template <class Value>
using FloatOf = std::conditional_t<sizeof(Value) == 8, double, float>;

template <class Value>
PP_DEVICE void add(Value &sum, Value value, pp_table_update update)
{
    if (update == PP_TABLE_ADD_FLOAT)
        atomicAdd(reinterpret_cast<FloatOf<Value> *>(&sum), bit_cast<FloatOf<Value>>(value));
    else
        atomicAdd(&sum, value);
}

// A build's sort lines up a hot key's items, which would then queue even for a word on chip. So if
// the whole warp has one key, its last lane takes the sum. Returns whether this lane has an item.
template <class Key, class Value>
PP_DEVICE bool pool_in_warp(Key hash, Value &value, bool exists, pp_table_update update)
{
    const Key first_hash = __shfl_sync(ALL_LANES, hash, 0);
    if (!__all_sync(ALL_LANES, exists && hash == first_hash))
        return exists;
    value = update == PP_TABLE_ADD_FLOAT
                ? bit_cast<Value>(warp_inclusive_sum(bit_cast<FloatOf<Value>>(value)))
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

// Gives keys their slots, for one warp. The size closes the table to new keys once it passes the
// capacity. A warp reports to it seldom where there are slots to spare, but always during a long
// walk, so even an overfilled table has no very long ones.
template <class Key, class Value>
struct Placer {
    static constexpr u32 ROUND_BUCKETS = 8;

    Buckets<Key, Value> buckets;
    bool has_tombstones;
    bool closed;             // to new keys
    bool overflowed = false; // a new key was stored past the capacity, or left out
    u64 allowance;
    u32 unreported = 0;
    u64 id = 0; // of this lane's new key, if there is no allowance

    PP_DEVICE explicit Placer(const Arguments &arguments)
        : buckets{arguments.table}, has_tombstones(arguments.table.state->tombstones),
          closed(arguments.update == PP_TABLE_KEEP_GREATEST),
          allowance(arguments.update == PP_TABLE_NUMBER
                        ? 0
                        : arguments.table.spare_slots / 4 / (grid_threads() / WARP))
    {
        report();
    }

    // Returns the size before.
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

    // The walk has not arrived if the key is left out.
    PP_DEVICE Walk<Key> place(Key hash, bool exists, bool &is_new)
    {
        // A free slot proves a key absent only if it is no tombstone.
        Walk<Key> walk(buckets.view, hash);
        if (exists && has_tombstones)
            if (const auto found = buckets.search(walk); found.arrived())
                walk = found;

        while (!closed && __any_sync(ALL_LANES, exists && !walk.arrived())) {
            const bool took = exists && !walk.arrived() && buckets.claim(walk, ROUND_BUCKETS);
            is_new |= took;
            const u32 takers = __ballot_sync(ALL_LANES, took);
            unreported += __popc(takers);
            if (unreported > allowance || __any_sync(ALL_LANES, exists && !walk.arrived()))
                if (const u64 size = report(); took)
                    id = size + __popc(takers & lanes_below());
        }
        if (is_new)
            buckets.note_walk(walk.steps);
        if (exists && !walk.arrived())
            walk = buckets.search({buckets.view, hash});
        return walk;
    }
};

// A block's sums for the first keys that it meets. Hot keys are among those, and so do not all
// queue for one word of the table. Lives in shared memory.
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

    // The key 0 has the hash that means empty, so it has entry 0 to itself.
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
__global__ void __launch_bounds__(PP_TABLE_THREADS, 4) update_keys(const Arguments arguments)
{
    __shared__ SumCache<Key, Value> cache;
    if (arguments.regions_left && !arguments.table.state->any_left)
        return;
    const bool caches = is_sum(arguments.update) &&
                        arguments.count.limit >= PP_TABLE_CACHE_FROM_ITEMS * grid_threads();
    if (caches)
        cache.clear();

    Placer<Key, Value> placer(arguments);
    const auto update = [&](Key hash, Value value, bool exists) {
        bool is_new = false;
        const auto walk = placer.place(hash, exists, is_new);
        if (arguments.update == PP_TABLE_NUMBER)
            value = placer.id;
        if (arguments.update == PP_TABLE_NUMBER && is_new && placer.id < arguments.table.capacity)
            static_cast<Key *>(arguments.keys_out)[placer.id] = key_of(arguments.table, hash);
        if (walk.arrived() && has_values<Key>(arguments.table))
            combine(placer.buckets.at(walk).values[walk.slot], value, is_new, arguments);
        placer.overflowed |= exists && !walk.arrived();
        return is_new;
    };
    each_item<Key, Value>(arguments, [&](u64 i, Key hash, Value value, bool exists) {
        bool remains = exists;
        if (is_sum(arguments.update))
            remains = pool_in_warp(hash, value, exists, arguments.update);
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
    if (placer.unreported)
        placer.report();
    if (placer.overflowed)
        pp_note_fault(arguments.overflow, PP_FAULT_OVERFLOW, arguments.table.capacity);
}

} // namespace pp::table
