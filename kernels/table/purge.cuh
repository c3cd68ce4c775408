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
    u32 longest_probe = 0;
    for (u32 slot = threadIdx.x; slot < SLOTS * region.size(); slot += blockDim.x) {
        const Bucket<Key, Value> &old = region.in_table.ahead(table.view, slot / SLOTS);
        const Key hash = old.keys.slot[slot % SLOTS];
        if (is_sentinel(hash))
            continue;
        Probe<Key> probe(table.view, hash);
        region.claim(probe, region.size());
        if (has_values<Key>(table.view))
            region.value_of(probe) = old.values[slot % SLOTS];
        longest_probe = max(longest_probe, probe.steps);
    }
    table.note_probe(longest_probe);
    __syncthreads();
    region.store();
}

// Runs after every erase, and exits at once unless there are many tombstones. Once a key has
// spilled into another region it always exits: an empty slot would end that key's search too soon.
template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_REGION_THREADS) purge_regions(const Arguments arguments)
{
    const Buckets<Key, Value> table{arguments.table};
    pp_table_state &state = *arguments.table.state;
    const bool keys_spilled =
        table.view.region_bits > 0 && table.longest_probe >= 2 * table.view.region_pairs;
    if (state.tombstones <= table.view.spare_slots / PP_TABLE_TOMBSTONE_DIVISOR || keys_spilled)
        return;
    for (u32 index = blockIdx.x; index < 1u << table.view.region_bits; index += gridDim.x)
        purge(table, index);
    if (threadIdx.x == 0 && atomicInc(&state.purgers_done, gridDim.x - 1) == gridDim.x - 1)
        state.tombstones = 0;
}

} // namespace pp::table
