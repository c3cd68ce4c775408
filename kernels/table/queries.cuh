// Find and read-out, with a thread for each key or bucket. A key is read once and mostly costs one
// bucket, of 16 to 64 bytes. A read-out reads each slot once.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/table/batch.cuh"

namespace pp::table
{

// From the whole warp, for buckets of two 32-byte sectors. Two sectors load nearly as fast as one
// if the same instruction asks for both, so a lane loads its own keys and its neighbour's values.
PP_DEVICE BucketKeys<u64> load_in_pairs(const Bucket<u64, u64> &bucket, u64 hash, u64 &value)
{
    using Half = BucketKeys<u64>;
    const auto from_neighbour = [](auto own) { return __shfl_xor_sync(ALL_LANES, own, 1); };
    const Half *keys = &bucket.keys;
    const Half *values = reinterpret_cast<const Half *>(from_neighbour(uintptr_t(keys + 1)));
    const bool odd = lane() % 2;
    const Half of_even = *known_global(odd ? values : keys),
               of_odd = *known_global(odd ? keys : values);
    Half own, other;
    unrolled<SLOTS>([&](int i) {
        own.slot[i] = odd ? of_odd.slot[i] : of_even.slot[i];
        other.slot[i] = odd ? of_even.slot[i] : of_odd.slot[i];
    });
    value = from_neighbour(pick(other.slot, from_neighbour(own.slot_of(hash))));
    return own;
}

// From the whole warp. Unless `value` is null, it is read along with the keys, since a second read
// might miss the caches.
template <class Key, class Value>
PP_DEVICE BucketKeys<Key> load_home(const Bucket<Key, Value> &home, Key hash, Value *value)
{
    if (!value)
        return home.keys;
    if constexpr (sizeof(Key) == 8 && sizeof(Value) == 8)
        return load_in_pairs(home, hash, *value);
    const Bucket<Key, Value> bucket = home.load_whole();
    *value = bucket.value_of(hash);
    return bucket.keys;
}

// From the whole warp.
template <bool EXPECTS_VALUE, class Key, class Value>
PP_DEVICE bool look_up(const Arguments &arguments, const Buckets<Key, Value> &buckets, Key hash,
                       Value &value)
{
    const Bucket<Key, Value> &home = buckets.home(hash);
    const BucketKeys<Key> keys = load_home(home, hash, EXPECTS_VALUE ? &value : nullptr);
    bool is_found = keys.has(hash) && !is_sentinel(hash);
    if (is_found) {
        if (!EXPECTS_VALUE && arguments.values_out)
            value = home.values[keys.slot_of(hash)];
    } else if (is_sentinel(hash) || !keys.has(EMPTY<Key>)) {
        if (arguments.values_out)
            is_found = buckets.get_beyond_home(hash, value);
        else
            is_found = buckets.find_beyond_home(hash);
    }
    __syncwarp();
    return is_found;
}

// By streaming stores, which leave more of L2 to the table.
template <class Value>
PP_DEVICE void answer(const Arguments &arguments, u64 index, bool is_found, Value value)
{
    if (is_found && arguments.values_out)
        __stcs(static_cast<Value *>(arguments.values_out) + index, value);
    if (arguments.flags_out)
        __stcs(arguments.flags_out + index, u8(is_found));
}

// A thread has one bucket in flight at a time, which is enough to keep the memory busy.
template <class Key, class Value, bool EXPECTS_VALUES, int COUNT>
PP_DEVICE u32 find_items(const Arguments &arguments, const Buckets<Key, Value> &buckets,
                         const Items<Key, Value, COUNT> &items)
{
    u32 hits = 0;
    unrolled<COUNT>([&](int i) {
        Value value;
        const bool is_found = look_up<EXPECTS_VALUES>(arguments, buckets, items.hashes[i], value);
        if (items.present >> i & 1) {
            hits += is_found;
            answer(arguments, items.first + i * WARP, is_found, value);
        }
    });
    return hits;
}

// Keys that come in runs, as the foreign keys of a join often do, leave most lanes waiting for the
// same few buckets. The warp then looks each run up once, with a lane for each. Returns false, and
// does nothing, unless its first items are in runs and all runs fit.
template <class Key, class Value, int COUNT>
PP_DEVICE bool find_runs(const Arguments &arguments, const Buckets<Key, Value> &buckets,
                         const Items<Key, Value, COUNT> &items)
{
    constexpr u32 MOST_RUNS = COUNT * WARP / PP_TABLE_LEAST_RUN;
    __shared__ Key all_hashes[PP_TABLE_THREADS / WARP][MOST_RUNS];
    Key *const hashes = all_hashes[warp()];
    const auto heads_of = [&](int i) {
        const Key hash = items.hashes[i];
        return __ballot_sync(ALL_LANES, hash != from_lane_below(hash)) | 1;
    };
    if (__popc(heads_of(0)) > WARP / PP_TABLE_LEAST_RUN)
        return false;

    u32 runs = 0, run_of = 0; // a byte for each item
    unrolled<COUNT>([&](int i) {
        const u32 heads = heads_of(i), run = runs + __popc(heads << (WARP - 1 - lane())) - 1;
        if (heads >> lane() & 1 && run < MOST_RUNS)
            hashes[run] = items.hashes[i];
        run_of |= run << 8 * i;
        runs += __popc(heads);
    });
    __syncwarp();
    if (runs > MOST_RUNS)
        return false;

#pragma unroll 1
    for (u32 first = 0; first < runs; first += WARP) {
        Value value = 0;
        const Key hash = hashes[min(first + lane(), runs - 1)];
        const u32 found = __ballot_sync(ALL_LANES, look_up<false>(arguments, buckets, hash, value));
        unrolled<COUNT>([&](int i) {
            const u32 source = u8(run_of >> 8 * i) - first;
            const Value own = from_lane(value, source);
            if (source < WARP && items.present >> i & 1)
                answer(arguments, items.first + i * WARP, found >> source & 1, own);
        });
    }
    __syncwarp();
    return true;
}

// Loading values along with the keys wastes bandwidth on misses, so a warp does that only while its
// last round had many hits. Where it may not, the table is in a cache, and the keys are the stream
// to keep ahead of.
template <class Key, class Value, int COUNT, bool MAY_EXPECT>
PP_DEVICE void find_in_rounds(const Arguments &arguments)
{
    const Buckets<Key, Value> buckets{arguments.table};
    const bool may_expect = MAY_EXPECT && arguments.values_out;
    bool expects_values = may_expect;
    each_round<Key, Value, COUNT, !MAY_EXPECT && COUNT != 1>(
        arguments, batch_count(arguments), false, [&](const auto &items) {
            if constexpr (COUNT > 1)
                if (find_runs(arguments, buckets, items))
                    return;
            const u32 hits = MAY_EXPECT && expects_values
                                 ? find_items<Key, Value, true>(arguments, buckets, items)
                                 : find_items<Key, Value, false>(arguments, buckets, items);
            expects_values = may_expect && warp_sum(hits) > PP_TABLE_EXPECTING_LANES * COUNT;
        });
}

template <class Key, class Value, int COUNT, bool MAY_EXPECT>
__global__ void __launch_bounds__(PP_TABLE_THREADS)
    find_keys(const __grid_constant__ Arguments arguments)
{
    await_stream();
    // A large table may hold few keys, which only the device knows.
    if constexpr (sizeof(Key) == 8 && MAY_EXPECT && COUNT > 1)
        if (arguments.table.state->size <= PP_TABLE_FEW_WIDE_KEYS)
            return find_in_rounds<Key, Value, PP_TABLE_CACHED_FIND_ITEMS, false>(arguments);
    find_in_rounds<Key, Value, COUNT, MAY_EXPECT>(arguments);
}

// Where this thread's entries go: a block reserves room for all of its threads at once.
PP_DEVICE u64 reserve_entries(u32 count, parprim_table_state &state)
{
    __shared__ u32 warp_totals[WARP];
    __shared__ u64 block_start;
    const u32 earlier = block_exclusive_sum(count, warp_totals);
    if (threadIdx.x == blockDim.x - 1)
        block_start = atomicAdd(&state.entries_written, earlier + count);
    __syncthreads();
    return block_start + earlier;
}

// Warps take groups of buckets a stride apart, from a start that changes with each call. In the
// order of the buckets, a caller who kept or erased the first entries would crowd a part of the
// table.
template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_THREADS) read_entries(const Arguments arguments)
{
    await_stream();
    const Buckets<Key, Value> buckets{arguments.table};
    const u64 end = all_buckets(arguments.table), first_side = arguments.table.home_buckets;
    const u64 groups = (end + WARP - 1) / WARP;
    if (grid_thread() == 0 && arguments.count_out)
        *arguments.count_out = arguments.table.state->size;
    if (arguments.count.limit == 0)
        return;

    for (u64 turn = grid_thread() / WARP; turn - warp() < groups; turn += grid_threads() / WARP) {
        const u64 group = (arguments.listing_start + turn * arguments.listing_stride) % groups;
        const u64 index = turn < groups ? group * WARP + lane() : end;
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

} // namespace pp::table
