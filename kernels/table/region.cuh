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
    Bucket<Key, Value> *const home; // in the table
    Bucket<Key, Value> *const buckets = dynamic_shared<Bucket<Key, Value>>();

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
            dynamic_shared<uint4>()[i] = __ldcs(reinterpret_cast<uint4 *>(home) + i);
        });
    }

    PP_DEVICE void store() const
    {
        each_vector(
            [&](u32 i) { reinterpret_cast<uint4 *>(home)[i] = dynamic_shared<uint4>()[i]; });
    }

    // Moves the walk to the key's bucket, if it has one. False if that cannot be told.
    PP_DEVICE bool search(Walk<Key> &walk, u32 most_steps) const
    {
        for (Walk<Key> ahead = walk; ahead.steps < most_steps; ahead.step(view)) {
            const auto keys = buckets[ahead.bucket].keys;
            const bool found = keys.equal_to(walk.stored);
            if (found)
                walk = ahead;
            if (found || keys.equal_to(EMPTY<Key>))
                return true;
        }
        return false;
    }

    // Walks to the key or the first free slot. True if it took one.
    PP_DEVICE bool claim(Walk<Key> &walk, u32 most_steps) const
    {
        bool took = false;
        while (walk.steps < most_steps &&
               (walk.slot = buckets[walk.bucket].claim(walk.stored, took)) < 0)
            walk.step(view);
        return took;
    }

    PP_DEVICE Value &value_at(const Walk<Key> &walk) const
    {
        return buckets[walk.bucket].values[walk.slot];
    }

  private:
    template <class Body>
    PP_DEVICE void each_vector(Body body) const
    {
#pragma unroll 4
        for (u32 i = threadIdx.x; i < size() * sizeof *buckets / sizeof(uint4); i += blockDim.x)
            body(i);
    }
};

// Writes the hashes of the keys, for the sort.
template <class Key>
__global__ void __launch_bounds__(PP_TABLE_THREADS) begin_build(const Arguments arguments)
{
    constexpr int COUNT = 32 / sizeof(Key);
    pp_table_state &state = *arguments.table.state;
    if (grid_thread() == 0) {
        state.was_empty = state.size == 0 && state.tombstones == 0;
        state.any_left = false;
    }
    const u64 tile = blockDim.x * COUNT;
    for (u64 begin = blockIdx.x * tile; begin < arguments.count; begin += gridDim.x * tile) {
        const WarpStriped<COUNT> layout(min(arguments.count - begin, tile));
        Key keys[COUNT] = {};
        layout.each([&](int i, size_t at) {
            keys[i] = __ldcs(static_cast<const Key *>(arguments.keys) + begin + at);
        });
        layout.each([&](int i, size_t at) {
            static_cast<Key *>(arguments.keys_out)[begin + at] = Hash<Key>::of(keys[i]);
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
    const bool has_tombstones = arguments.table.state->tombstones;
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
        const auto each = [&](auto body) {
            unrolled<COUNT>([&](int i) {
                if (first + i * blockDim.x < end)
                    body(i, first + i * blockDim.x);
            });
        };
        Key hashes[COUNT] = {};
        Value values[COUNT] = {};
        each([&](int i, u32 at) {
            hashes[i] = __ldcs(static_cast<const Key *>(arguments.keys) + at);
            values[i] = __ldcs(static_cast<const Value *>(arguments.values) + at);
            failed |= is_mark(hashes[i]);
        });
        each([&](int i, u32) { add_item(hashes[i], values[i]); });
    }

    PP_DEVICE void add_item(Key hash, Value value)
    {
        Walk<Key> walk(arguments.table, hash);
        if (has_tombstones)
            failed |= !region.search(walk, most_steps);
        added += region.claim(walk, most_steps);
        longest_walk = max(longest_walk, walk.steps);
        if (!walk.arrived())
            failed = true;
        else if (is_sum(arguments.update))
            add(region.value_at(walk), value, arguments.update);
        else
            atomicExch(&region.value_at(walk), value);
    }

    // Only the direct way knows how to overfill a table.
    PP_DEVICE bool reserve_room() const
    {
        __shared__ u32 warp_totals[WARP];
        const u64 total = block_exclusive_sum(added, warp_totals) + added;
        bool fits = true;
        if (threadIdx.x == blockDim.x - 1 && total > 0) {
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
        const Key hash = region.home[slot / SLOTS].keys.slot[slot % SLOTS];
        const Value value = region.home[slot / SLOTS].values[slot % SLOTS];
        if (is_mark(hash))
            continue;
        Walk<Key> walk(table.view, hash);
        region.claim(walk, region.size());
        region.value_at(walk) = value;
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
