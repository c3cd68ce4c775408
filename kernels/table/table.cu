// Finding, erasing and reading out, a thread to a key or a bucket; and the table's module.
#include "kernels/common/dispatch.cuh"
#include "kernels/table/region.cuh"

namespace pp::table
{

template <class Key>
PP_DEVICE Key hash_at(const Arguments &arguments, u64 index)
{
    return Hash<Key>::of(__ldcs(static_cast<const Key *>(arguments.keys) + index));
}

template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_THREADS) find_keys(const Arguments arguments)
{
    const Buckets<Key, Value> buckets{arguments.table};
    for (u64 i = grid_thread(); i < arguments.count; i += grid_threads()) {
        Value value = 0;
        const auto walk = buckets.search(hash_at<Key>(arguments, i), buckets.longest_walk, &value);
        if (arguments.found_out)
            arguments.found_out[i] = walk.arrived();
        if (arguments.values_out && walk.arrived())
            static_cast<Value *>(arguments.values_out)[i] = value;
    }
}

// No walk has passed a bucket that has an empty slot, so that one needs no tombstone.
template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_THREADS) erase_keys(const Arguments arguments)
{
    const Buckets<Key, Value> buckets{arguments.table};
    u64 erased = 0, tombstones = 0;
    for (u64 i = grid_thread(); i < arguments.count; i += grid_threads()) {
        const auto walk = buckets.search(hash_at<Key>(arguments, i), buckets.longest_walk);
        if (!walk.arrived())
            continue;
        Bucket<Key, Value> &bucket = buckets.at(walk);
        const Key mark = bucket.keys.equal_to(EMPTY<Key>) ? EMPTY<Key> : TOMBSTONE<Key>;
        if (atomicCAS(&bucket.keys.slot[walk.slot], walk.stored, mark) == walk.stored) {
            bucket.values[walk.slot] = 0;
            erased++;
            tombstones += mark == TOMBSTONE<Key>;
        }
    }
    erased = warp_inclusive_sum(erased);
    tombstones = warp_inclusive_sum(tombstones);
    if (lane() == WARP - 1 && erased) {
        atomicAdd(&arguments.table.state->size, -erased);
        atomicAdd(&arguments.table.state->tombstones, tombstones);
    }
}

// Where this thread's entries go: a block reserves room for all of its threads at once.
PP_DEVICE u64 reserve_entries(u32 count, pp_table_state &state)
{
    __shared__ u32 warp_totals[WARP];
    __shared__ u64 block_start;
    const u32 earlier = block_exclusive_sum(count, warp_totals);
    if (threadIdx.x == blockDim.x - 1)
        block_start = atomicAdd(&state.entries_written, earlier + count);
    __syncthreads();
    return block_start + earlier;
}

template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_THREADS) read_entries(const Arguments arguments)
{
    const Buckets<Key, Value> buckets{arguments.table};
    const u64 first_side = u64(2 * arguments.table.region_pairs) << arguments.table.region_bits;
    const u64 end = first_side + PP_TABLE_SIDE_BUCKETS;
    if (grid_thread() == 0 && arguments.count_out)
        *arguments.count_out = arguments.table.state->size;
    if (arguments.count == 0)
        return;

    for (u64 index = grid_thread(); index - threadIdx.x < end; index += grid_threads()) {
        Bucket<Key, Value> bucket = {};
        if (index < end)
            bucket = buckets.region(0)[index];
        u32 count = 0;
        unrolled<SLOTS>([&](int i) { count += !is_mark(bucket.keys.slot[i]); });

        u64 at = reserve_entries(count, *arguments.table.state);
        const Key side_hash = index == first_side ? EMPTY<Key> : TOMBSTONE<Key>;
        unrolled<SLOTS>([&](int i) {
            if (is_mark(bucket.keys.slot[i]) || at >= arguments.count)
                return;
            if (arguments.keys_out)
                static_cast<Key *>(arguments.keys_out)[at] =
                    Hash<Key>::key_of(index < first_side ? bucket.keys.slot[i] : side_hash);
            if (arguments.values_out)
                static_cast<Value *>(arguments.values_out)[at] = bucket.values[i];
            at++;
        });
    }
}

template <class Key, class Value>
pp_table_kernels kernels()
{
    return {address_of(update_keys<Key, Value>),  address_of(find_keys<Key, Value>),
            address_of(erase_keys<Key, Value>),   address_of(read_entries<Key, Value>),
            address_of(begin_build<Key>),         address_of(build_regions<Key, Value>),
            address_of(purge_regions<Key, Value>)};
}

} // namespace pp::table

pp_table_kernels pp_table_kernels_for(unsigned key_bytes, unsigned value_bytes)
{
    using namespace pp;
    if (key_bytes == 4)
        return value_bytes == 4 ? table::kernels<u32, u32>() : table::kernels<u32, u64>();
    return value_bytes == 4 ? table::kernels<u64, u32>() : table::kernels<u64, u64>();
}
