// Rebuilds every region without its tombstones. Each slot is read once and written once.
#pragma once

#include "kernels/table/region.cuh"

namespace pp::table
{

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
