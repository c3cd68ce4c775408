// The direct update. An item is read once. Unless its key is in the cache, it mostly costs a read
// of one bucket, a compare-and-swap if it is new, and a write of its value.
#pragma once

#include "kernels/table/cached_values.cuh"
#include "kernels/table/insert.cuh"

namespace pp::table
{

// An item whose key still needs a slot.
template <class Key>
struct Unplaced {
    static constexpr u16 UNCACHED = 0xFFFF;
    Key hash;
    u32 index;
    u16 entry; // of the cache, if this item made one
    bool is_beyond_home;
};

// A warp's unplaced items, in shared memory. Placing takes several trips to memory, so it waits
// until every lane has an item. Each call is from the whole warp.
template <class Item>
struct WarpQueue {
    Item (&items)[2 * WARP];
    u32 size = 0;

    PP_DEVICE void push(bool has_item, Item item)
    {
        const u32 pushers = __ballot_sync(ALL_LANES, has_item);
        if (has_item)
            items[size + __popc(pushers & lanes_below())] = item;
        size += __popc(pushers);
        __syncwarp();
    }

    template <class Body>
    PP_DEVICE void pop(Body body)
    {
        const u32 count = min(size, WARP);
        size -= count;
        if (lane() < count)
            body(items[size + lane()]);
        __syncwarp();
    }
};

// Of a key in the cache, only the item that put it there goes on to the table.
template <class Key, class Value, bool COMBINES>
struct Updater {
    const Arguments &arguments;
    const Remainder remainder;
    const Inserter<Key, Value> inserter;
    const Cache<Key> cache{arguments.cache_entries};
    const CachedValues<Key, Value> cached{arguments, cache};
    const bool assigns = !COMBINES && arguments.update != PP_TABLE_ADD_KEY;
    const bool overwrites =
        table::overwrites(arguments, arguments.regions.fills ? arguments.table.state->began_empty
                                                             : inserter.old_size == 0);

    PP_DEVICE void update_one_by_one() const
    {
        each_round<Key, Value, 1>(arguments, remainder.count(), COMBINES, [&](const auto &items) {
            u32 uncached = 0;
            const auto lookups = absorb(items, uncached);
            if (uncached | lookups.added)
                place(unplaced(items, 0, lookups, 0),
                      arguments.count.limit <= PP_TABLE_HURRIED_ITEMS);
        });
    }

    // A thread looks in the home buckets of all its keys at once, unless most of the last round's
    // were new.
    template <int COUNT>
    PP_DEVICE void update_in_rounds() const
    {
        __shared__ Unplaced<Key> queues[PP_TABLE_MOST_THREADS / WARP][2 * WARP];
        WarpQueue<Unplaced<Key>> queue{queues[warp()]};
        bool expects_new_keys = inserter.old_size == 0;
        each_round<Key, Value, COUNT>(arguments, remainder.count(), COMBINES, [&](auto &items) {
            u32 left = 0, beyond_home = 0, added = 0;
            const auto lookups = absorb(items, left);
            if (!__any_sync(ALL_LANES, left | lookups.added))
                return;
            if (!expects_new_keys)
                left = update_at_home(items, left, beyond_home);
            for (left |= lookups.added; __any_sync(ALL_LANES, left); left &= left - 1) {
                queue.push(left, unplaced(items, __ffs(left) - 1, lookups, beyond_home));
                if (queue.size >= WARP)
                    queue.pop([&](Unplaced<Key> item) { added += place(item, false); });
            }
            expects_new_keys = 2 * warp_sum(added) > COUNT * WARP;
        });
        queue.pop([&](Unplaced<Key> item) { place(item, false); });
    }

  private:
    template <int COUNT>
    PP_DEVICE Lookups<COUNT> absorb(const Items<Key, Value, COUNT> &items, u32 &uncached) const
    {
        const u32 own = remainder.among(items);
        const auto lookups = cache.find_or_add(items.hashes, own);
        uncached = own ^ lookups.cached;
        if constexpr (COMBINES)
            cached.absorb(items, lookups);
        else if (arguments.flags_out)
            items.each(own, [&](int i) { arguments.flags_out[items.first + i * WARP] = false; });
        return lookups;
    }

    // Returns the items whose keys are not in their home buckets, and notes which of those are
    // full.
    template <int COUNT>
    PP_DEVICE u32 update_at_home(Items<Key, Value, COUNT> &items, u32 wanted, u32 &are_full) const
    {
        Value *cells[COUNT];
        BucketKeys<Key> seen[COUNT];
        if (!COMBINES && overwrites)
            items.load_values(arguments, wanted);
        const u32 left = items.find_at_home(inserter.buckets, wanted, cells, seen);
        items.each(left, [&](int i) { are_full |= !seen[i].has(EMPTY<Key>) << i; });
        if (COMBINES || overwrites)
            items.each(wanted ^ left,
                       [&](int i) { apply(*cells[i], items.hashes[i], items.values[i], false); });
        return left;
    }

    template <int COUNT>
    PP_DEVICE static Unplaced<Key> unplaced(const Items<Key, Value, COUNT> &items, u32 i,
                                            const Lookups<COUNT> &lookups, u32 beyond_home)
    {
        const bool has_entry = COMBINES && lookups.added >> i % WARP & 1;
        return {pick(items.hashes, i), u32(items.first) + i * WARP,
                u16(has_entry ? pick(lookups.entries, i) : Unplaced<Key>::UNCACHED),
                bool(beyond_home >> i % WARP & 1)};
    }

    // True if the key is new.
    PP_DEVICE bool place(Unplaced<Key> item, bool hurries) const
    {
        Items<Key, Value, 1> own{item.index, 1};
        if (COMBINES || assigns)
            own.load_values(arguments, 1);
        bool is_new = false;
        Value *const cell = inserter.place(item.hash, item.is_beyond_home, hurries, is_new);
        if (COMBINES && item.entry != item.UNCACHED)
            cached.cells[item.entry] = cell;
        else if (cell && (COMBINES || overwrites || (assigns && is_new)))
            apply(*cell, item.hash, own.values[0], is_new);
        if (!COMBINES && is_new && arguments.flags_out)
            arguments.flags_out[item.index] = true;
        return is_new;
    }

    PP_DEVICE void apply(Value &stored, Key hash, Value value, bool is_new) const
    {
        if constexpr (COMBINES)
            combine(stored, hash, value, is_new, arguments);
        else
            stored = value;
    }
};

template <class Key, class Value, bool COMBINES, int COUNT>
__global__ void __launch_bounds__(PP_TABLE_MOST_THREADS, 1)
    update_keys(const __grid_constant__ Arguments arguments)
{
    __shared__ typename Inserter<Key, Value>::Shared shared;
    await_stream();
    const Remainder remainder{arguments};
    if (remainder.is_empty())
        return;
    const Updater<Key, Value, COMBINES> updater{arguments, remainder, {arguments, shared}};
    updater.cache.clear(COMBINES ? sizeof(Value) : 0);
    if constexpr (COUNT == 1)
        updater.update_one_by_one();
    else
        updater.template update_in_rounds<COUNT>();

    __syncthreads();
    if (threadIdx.x == blockDim.x - 1)
        updater.inserter.finish();
    if constexpr (COMBINES)
        updater.cached.flush();
}

template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_MOST_THREADS, 1)
    erase_keys(const __grid_constant__ Arguments arguments)
{
    await_stream();
    const Remainder remainder{arguments};
    if (remainder.is_empty())
        return;
    const Buckets<Key, Value> buckets{arguments.table};
    Erasures erasures;
    each_round<Key, Value, 1>(arguments, remainder.count(), false, [&](const auto &items) {
        if (!remainder.among(items))
            return;
        if (const auto probe = buckets.search({arguments.table, items.hashes[0]}); probe.has_slot())
            erasures.erase(arguments.table, buckets.at(probe), probe);
    });
    erasures.report(*arguments.table.state);
}

} // namespace pp::table
