// Works on whole regions in shared memory, so that device memory is only streamed: the build of a
// large batch, and the purge of tombstones.
#pragma once

#include "kernels/table/update.cuh"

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

// Writes the hashes of the keys, for the sort.
template <class Key>
__global__ void __launch_bounds__(PP_TABLE_THREADS) begin_build(const Arguments arguments)
{
    constexpr int COUNT = 32 / sizeof(Key);
    pp_table_state &state = *arguments.table.state;
    const u64 count = batch_count(arguments);
    if (grid_thread() == 0) {
        state.chunk_count = count;
        state.was_empty = state.size == 0 && state.tombstones == 0;
        state.surely_fits = state.size + count <= arguments.table.capacity;
        state.any_left = false;
    }
    const u64 tile = blockDim.x * COUNT;
    for (u64 begin = blockIdx.x * tile; begin < count; begin += gridDim.x * tile) {
        const WarpStriped<COUNT> layout(min(count - begin, tile));
        Key keys[COUNT] = {};
        layout.each([&](int i, size_t at) { keys[i] = key_at<Key>(arguments, begin + at); });
        layout.each([&](int i, size_t at) {
            static_cast<Key *>(arguments.keys_out)[begin + at] = hash_of(arguments.table, keys[i]);
        });
    }
}

// Adds one region's items to it, all or none.
template <class Key, class Value>
struct Builder {
    static constexpr int COUNT = PP_TABLE_BUILD_ITEMS;
    const Arguments &arguments;
    const Buckets<Key, Value> table{arguments.table};
    const Region<Key, Value> region{arguments.table, table.region(blockIdx.x)};
    const bool was_empty = arguments.table.state->was_empty;
    const bool surely_fits = arguments.table.state->surely_fits;
    const u32 most_steps = min(region.size(), u32(PP_TABLE_BUILD_WALK));
    u32 added = 0, longest_walk = 0;
    bool failed = false;

    // From the whole block. False if the items are left undone.
    PP_DEVICE bool build(u32 begin, u32 end)
    {
        if (end - begin > PP_TABLE_BUILD_ITEMS_PER_SLOT * SLOTS * region.size())
            return false;
        if (was_empty)
            region.clear();
        else
            region.load();
        __syncthreads();
        for (u32 first = begin; first < end; first += COUNT * blockDim.x)
            add_items(first + threadIdx.x, end);
        if (__syncthreads_or(failed) || !reserve_room())
            return false;
        table.note_walk(longest_walk);
        region.store();
        return true;
    }

  private:
    PP_DEVICE void add_items(u32 first, u32 end)
    {
        Key hashes[COUNT] = {};
        Value values[COUNT] = {};
        unrolled<COUNT>([&](int i) {
            if (const u32 at = first + i * blockDim.x; at < end) {
                hashes[i] = key_at<Key>(arguments, at);
                values[i] = value_at<Value>(arguments, at);
            }
        });
        unrolled<COUNT>([&](int i) {
            if (first + i * blockDim.x < end)
                add_item(hashes[i], values[i]);
            __syncwarp(); // or the lanes drift apart, and most instructions serve only a few
        });
    }

    PP_DEVICE void add_item(Key hash, Value value)
    {
        Walk<Key> walk(arguments.table, hash);
        failed |= is_mark(hash);
        if (!was_empty)
            failed |= !region.search(walk, most_steps);
        added += region.claim(walk, most_steps);
        longest_walk = max(longest_walk, walk.steps);
        if (!walk.arrived())
            failed = true;
        else if (is_sum(arguments.update))
            add(region.value_of(walk), value, arguments.update);
        else if (has_values<Key>(arguments.table))
            atomicExch(&region.value_of(walk), value);
    }

    // Only the direct way knows how to overfill a table.
    PP_DEVICE bool reserve_room() const
    {
        __shared__ u32 warp_totals[WARP];
        const u64 total = block_exclusive_sum(added, warp_totals) + added;
        const bool reports = threadIdx.x == blockDim.x - 1 && total > 0;
        if (surely_fits) { // then nobody waits for the answer
            if (reports)
                atomicAdd(&arguments.table.state->size, total);
            return true;
        }
        bool fits = true;
        if (reports) {
            fits =
                atomicAdd(&arguments.table.state->size, total) + total <= arguments.table.capacity;
            if (!fits)
                atomicAdd(&arguments.table.state->size, -total);
        }
        return __syncthreads_and(fits);
    }
};

// A block for each region. It leaves the unusual to the direct way: a hot key, one of the two keys
// of the side buckets, a crowded region, or too many keys for the table.
template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_REGION_THREADS) build_regions(const Arguments arguments)
{
    const u32 begin = arguments.region_starts[blockIdx.x],
              end = arguments.region_starts[blockIdx.x + 1];
    const bool left = begin < end && !Builder<Key, Value>{arguments}.build(begin, end);
    if (threadIdx.x == 0) {
        arguments.regions_left[blockIdx.x] = left;
        if (left)
            arguments.table.state->any_left = true;
    }
}

template <class Key, class Value>
PP_DEVICE void purge(const Buckets<Key, Value> &table, u32 index)
{
    const Region<Key, Value> region{table.view, table.region(index)};
    region.clear();
    __syncthreads();
    u32 longest_walk = 0;
    for (u32 slot = threadIdx.x; slot < SLOTS * region.size(); slot += blockDim.x) {
        const Bucket<Key, Value> &old = region.home.ahead(table.view, slot / SLOTS);
        const Key hash = old.keys.slot[slot % SLOTS];
        if (is_mark(hash))
            continue;
        Walk<Key> walk(table.view, hash);
        region.claim(walk, region.size());
        if (has_values<Key>(table.view))
            region.value_of(walk) = old.values[slot % SLOTS];
        longest_walk = max(longest_walk, walk.steps);
    }
    table.note_walk(longest_walk);
    __syncthreads();
    region.store();
}

// Follows every erase, and mostly ends at once. A key that has left its region needs the tombstones
// there, so from then on they stay.
template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_REGION_THREADS) purge_regions(const Arguments arguments)
{
    const Buckets<Key, Value> table{arguments.table};
    pp_table_state &state = *arguments.table.state;
    const bool keys_strayed =
        table.view.region_bits > 0 && table.longest_walk >= 2 * table.view.region_pairs;
    if (state.tombstones <= table.view.spare_slots / PP_TABLE_TOMBSTONE_SHARE || keys_strayed)
        return;
    for (u32 index = blockIdx.x; index < 1u << table.view.region_bits; index += gridDim.x)
        purge(table, index);
    if (threadIdx.x == 0 && atomicInc(&state.purgers_done, gridDim.x - 1) == gridDim.x - 1)
        state.tombstones = 0;
}

} // namespace pp::table
