// Rebuilds every region without its tombstones. Each slot is read once and written once.
#pragma once

#include "kernels/table/region.cuh"

namespace pp::table
{

template <class Key, class Value>
PP_DEVICE void purge(const Layout &table, u32 index)
{
    const Region<Key, Value> region{table, index};
    region.clear();
    __syncthreads();
    u32 longest_probe = 0;
    for (u32 slot = threadIdx.x; slot < SLOTS * region.size(); slot += blockDim.x) {
        const Bucket<Key, Value> &old = region.in_table(slot / SLOTS);
        const Key hash = old.keys.slot[slot % SLOTS];
        if (is_sentinel(hash))
            continue;
        Probe<Key> probe(table, hash);
        region.claim(probe, region.size());
        if (has_values<Key>(table))
            region.value_of(probe) = old.values[slot % SLOTS];
        longest_probe = max(longest_probe, probe.steps);
    }
    note_probe(table, longest_probe);
    __syncthreads();
    region.store();
}

// Runs after every erase, and exits at once unless there are many tombstones. Once a key has
// spilled into another region it always exits: an empty slot would end that key's search too soon.
template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_REGION_THREADS) purge_regions(const Arguments arguments)
{
    await_stream();
    const Layout &table = arguments.table;
    parprim_table_state &state = *arguments.table.state;
    if (state.tombstones <= arguments.most_tombstones || has_spilled(table))
        return;
    for (u32 index = blockIdx.x; index < 1u << table.region_bits; index += gridDim.x)
        purge<Key, Value>(table, index);
    if (threadIdx.x == 0 && atomicInc(&state.purgers_done, gridDim.x - 1) == gridDim.x - 1)
        state.tombstones = 0;
}

} // namespace pp::table
