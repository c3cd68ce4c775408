// Find, erase and read-out, with a thread for each key or bucket; and the list of all kernels. A
// key is read once and mostly costs one bucket, of 16 to 64 bytes. A read-out reads each slot once.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/table/build.cuh"
#include "kernels/table/purge.cuh"

namespace pp::table
{

template <class Key>
PP_DEVICE Probe<Key> start_probe(const Arguments &arguments, u64 index)
{
    return {arguments.table, hash_of(arguments.table, key_at<Key>(arguments, index))};
}

// words[slot], by selects, so that the array stays in registers.
PP_DEVICE u64 pick(const u64 (&words)[SLOTS], int slot)
{
    u64 word = words[0];
    unrolled<SLOTS - 1>([&](int i) { word = slot == i + 1 ? words[i + 1] : word; });
    return word;
}

// From the whole warp, for buckets of two 32-byte sectors. Two sectors load nearly as fast as one
// if the same instruction asks for both, so a lane loads its own keys and its neighbour's values.
PP_DEVICE Probe<u64> search_in_pairs(const Buckets<u64, u64> &buckets, Probe<u64> probe, u64 &value)
{
    using Half = Bucket<u64, u64>::Keys;
    const auto from_neighbour = [](auto own) { return __shfl_xor_sync(ALL_LANES, own, 1); };
    const Half *keys = &buckets.at(probe).keys;
    const Half *values = reinterpret_cast<const Half *>(from_neighbour(uintptr_t(keys + 1)));
    const bool odd = lane() % 2;
    const Half of_even = *known_global(odd ? values : keys),
               of_odd = *known_global(odd ? keys : values);
    Half own, other;
    unrolled<SLOTS>([&](int i) {
        own.slot[i] = odd ? of_odd.slot[i] : of_even.slot[i];
        other.slot[i] = odd ? of_even.slot[i] : of_odd.slot[i];
    });
    const bool ends = buckets.ends_at(own, probe);
    value = from_neighbour(pick(other.slot, from_neighbour(probe.slot)));
    if (ends)
        return probe;
    probe.step(buckets.view);
    return buckets.search(probe, value);
}

// Loading values along with the keys wastes bandwidth on misses, so a warp does that only while its
// last round had many hits.
template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_THREADS) find_keys(const Arguments arguments)
{
    const Buckets<Key, Value> buckets{arguments.table};
    const u64 count = batch_count(arguments);
    bool expects_values = arguments.values_out;
    for (u64 i = grid_thread(); i - lane() < count; i += grid_threads()) {
        Probe<Key> probe = start_probe<Key>(arguments, min(i, count - 1));
        Value value = 0;
        if (!expects_values)
            probe = buckets.search(probe);
        else if constexpr (sizeof(Key) == 8 && sizeof(Value) == 8)
            probe = search_in_pairs(buckets, probe, value);
        else
            probe = buckets.search(probe, value);

        const bool gives_value = i < count && arguments.values_out && probe.has_slot();
        if (gives_value)
            static_cast<Value *>(arguments.values_out)[i] =
                expects_values ? value : buckets.at(probe).values[probe.slot];
        if (i < count && arguments.flags_out)
            arguments.flags_out[i] = probe.has_slot();
        expects_values = __popc(__ballot_sync(ALL_LANES, gives_value)) > PP_TABLE_EXPECTING_LANES;
    }
}

// No probe sequence has passed a bucket with an empty slot, so erasing from one needs no tombstone.
template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_THREADS) erase_keys(const Arguments arguments)
{
    const Buckets<Key, Value> buckets{arguments.table};
    const u64 count = batch_count(arguments);
    u64 erased = 0, tombstones = 0;
    for (u64 i = grid_thread(); i < count; i += grid_threads()) {
        const auto probe = buckets.search(start_probe<Key>(arguments, i));
        if (!probe.has_slot())
            continue;
        Bucket<Key, Value> &bucket = buckets.at(probe);
        const Key sentinel = bucket.keys.equal_to(EMPTY<Key>) ? EMPTY<Key> : TOMBSTONE<Key>;
        if (atomicCAS(&bucket.keys.slot[probe.slot], probe.stored, sentinel) == probe.stored) {
            if (has_values<Key>(arguments.table))
                bucket.values[probe.slot] = 0;
            erased++;
            tombstones += sentinel == TOMBSTONE<Key>;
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
    if (arguments.count.limit == 0)
        return;

    for (u64 index = grid_thread(); index - threadIdx.x < end; index += grid_threads()) {
        Bucket<Key, Value> bucket = {};
        if (index < end)
            bucket.keys = buckets.at(index).keys;
        if (index < end && arguments.values_out)
            bucket = buckets.at(index);
        u32 count = 0;
        unrolled<SLOTS>([&](int i) { count += !is_sentinel(bucket.keys.slot[i]); });

        u64 at = reserve_entries(count, *arguments.table.state);
        const Key side_hash = index == first_side ? EMPTY<Key> : TOMBSTONE<Key>;
        unrolled<SLOTS>([&](int i) {
            if (is_sentinel(bucket.keys.slot[i]) || at >= arguments.count.limit)
                return;
            if (arguments.keys_out)
                static_cast<Key *>(arguments.keys_out)[at] =
                    key_of(arguments.table, index < first_side ? bucket.keys.slot[i] : side_hash);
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
            address_of(begin_build<Key, Value>),  address_of(build_regions<Key, Value>),
            address_of(purge_regions<Key, Value>)};
}

} // namespace pp::table
