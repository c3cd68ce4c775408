// The bulk build, with a block for each region. Besides their sort, keys are read twice and written
// once, and values read once. A slot is written once, and read once unless the table is empty.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/block/striped_tile.cuh"
#include "kernels/table/region.cuh"
#include "kernels/table/update.cuh"

namespace pp::table
{

// Writes the hashes of the keys, for the sort. `Value` gives each module an instance of its own.
template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_THREADS) begin_build(const Arguments arguments)
{
    constexpr int COUNT = PP_TABLE_HASH_THREAD_BYTES / sizeof(Key);
    pp_table_state &state = *arguments.table.state;
    const u64 count = batch_count(arguments);
    if (grid_thread() == 0) {
        state.chunk_count = count;
        state.was_empty = state.size == 0 && state.tombstones == 0;
        state.surely_fits = state.size + count <= arguments.table.capacity;
        state.any_deferred = false;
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
    const u32 most_steps = min(region.size(), u32(PP_TABLE_BUILD_PROBES));
    u32 added = 0, longest_probe = 0;
    bool failed = false;

    // From the whole block. False if the region is deferred, and then the table is unchanged.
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
        table.note_probe(longest_probe);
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
            __syncwarp(); // reconverges, or most instructions would serve only a few lanes
        });
    }

    PP_DEVICE void add_item(Key hash, Value value)
    {
        Probe<Key> probe(arguments.table, hash);
        failed |= is_sentinel(hash);
        if (!was_empty)
            failed |= !region.search(probe, most_steps);
        added += region.claim(probe, most_steps);
        longest_probe = max(longest_probe, probe.steps);
        if (!probe.has_slot())
            failed = true;
        else if (is_sum(arguments.update))
            add(region.value_of(probe), value, arguments.update);
        else if (has_values<Key>(arguments.table))
            atomicExch(&region.value_of(probe), value);
    }

    // Adds the new keys to the size. False if they do not fit: the direct insert handles overflow.
    PP_DEVICE bool reserve_room() const
    {
        __shared__ u32 warp_totals[WARP];
        const u64 total = block_exclusive_sum(added, warp_totals) + added;
        const bool reports = threadIdx.x == blockDim.x - 1 && total > 0;
        if (surely_fits) { // the atomic's result is not needed, so no thread waits for it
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

// A block for each region. It defers unusual regions to update_keys(): those with a hot key, a key
// whose hash is a sentinel, a long probe sequence, or more keys than the table has room for.
template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_REGION_THREADS) build_regions(const Arguments arguments)
{
    const u32 begin = arguments.region_starts[blockIdx.x],
              end = arguments.region_starts[blockIdx.x + 1];
    const bool deferred = begin < end && !Builder<Key, Value>{arguments}.build(begin, end);
    if (threadIdx.x == 0) {
        arguments.deferred_regions[blockIdx.x] = deferred;
        if (deferred)
            arguments.table.state->any_deferred = true;
    }
}

} // namespace pp::table
