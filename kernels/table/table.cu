// Table operations, a thread to a key. Each costs about one random access to memory a key.
#include "kernels/common/dispatch.cuh"
#include "kernels/common/order.cuh"
#include "kernels/table/buckets.cuh"

namespace pp::table
{

using Arguments = pp_table_arguments;

// Calls body(index, exists) with every lane of the warp present.
template <class Body>
PP_DEVICE void each_in_warps(u64 count, Body body)
{
    for (u64 i = grid_thread(); i - lane() < count; i += grid_threads())
        body(i, i < count);
}

template <class Value>
PP_DEVICE void combine(Value &stored, Value value, bool is_new, const Arguments &arguments)
{
    using Float = std::conditional_t<sizeof(Value) == 8, double, float>;
    switch (arguments.update) {
    case PP_TABLE_ASSIGN:
    case PP_TABLE_ASSIGN_IF_NEW:
        if (is_new || arguments.update == PP_TABLE_ASSIGN)
            stored = value;
        break;
    case PP_TABLE_ADD_INTEGER:
        atomicAdd(&stored, value);
        break;
    case PP_TABLE_ADD_FLOAT: {
        Float addend;
        memcpy(&addend, &value, sizeof addend);
        atomicAdd(reinterpret_cast<Float *>(&stored), addend);
        break;
    }
    case PP_TABLE_KEEP_GREATEST:
        const Value code = encode<Value>(arguments.order, value);
        for (Value seen = stored; encode<Value>(arguments.order, seen) < code;)
            seen = atomicCAS(&stored, seen, value);
        break;
    }
}

// Gives keys their slots, for one warp. The size closes the table to new keys once it passes the
// capacity. A warp reports to it seldom where there are slots to spare, but always during a long
// walk, so even an overfilled table has no very long ones.
template <class Key, class Value>
struct Placer {
    using Walk = typename Buckets<Key, Value>::Walk;
    static constexpr u32 ROUND_BUCKETS = 8;

    Buckets<Key, Value> buckets;
    bool has_holes;
    bool closed; // to new keys
    u64 allowance;
    u32 unreported = 0;

    PP_DEVICE explicit Placer(const Arguments &arguments)
        : buckets{arguments.table}, has_holes(arguments.table.state->has_holes),
          closed(arguments.update == PP_TABLE_KEEP_GREATEST),
          allowance((arguments.table.bucket_count * SLOTS - arguments.table.capacity) / 4 /
                    (grid_threads() / WARP))
    {
        report();
    }

    PP_DEVICE void report()
    {
        u64 size = 0;
        if (lane() == 0)
            size = atomicAdd(&buckets.view.state->size, unreported) + unreported;
        const bool over = __any_sync(ALL_LANES, size > buckets.view.capacity);
        if (over && unreported)
            buckets.view.state->overflowed = true;
        closed |= over;
        unreported = 0;
    }

    // The walk has not arrived if the key is left out.
    PP_DEVICE Walk place(Key key, bool exists, bool &is_new)
    {
        // The first empty slot proves a key absent only in a table without holes.
        Walk walk = exists && has_holes ? buckets.search(key, true) : buckets.start(key);
        if (!walk.arrived())
            walk = buckets.start(key);

        while (!closed && __any_sync(ALL_LANES, exists && !walk.arrived())) {
            const bool took = exists && !walk.arrived() && buckets.claim(walk, ROUND_BUCKETS);
            is_new |= took;
            unreported += __popc(__ballot_sync(ALL_LANES, took));
            if (unreported > allowance || __any_sync(ALL_LANES, exists && !walk.arrived()))
                report();
        }
        if (is_new)
            record_walk(key, walk.steps);
        if (exists && !walk.arrived())
            walk = buckets.search(key, has_holes);
        return walk;
    }

    PP_DEVICE void record_walk(Key key, u64 steps) const
    {
        buckets.mark_passed(key, steps, 1);
        if (steps > 0 && steps > buckets.view.state->longest_walk)
            atomicMax(&buckets.view.state->longest_walk, steps);
    }
};

template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_THREADS) update_keys(const Arguments arguments)
{
    Placer<Key, Value> placer(arguments);
    bool left_out = false;
    each_in_warps(arguments.count, [&](u64 i, bool exists) {
        const Key key = exists ? __ldcs(static_cast<const Key *>(arguments.keys) + i) : 0;
        const Value value = exists ? __ldcs(static_cast<const Value *>(arguments.values) + i) : 0;
        bool is_new = false;
        const auto walk = placer.place(key, exists, is_new);
        if (walk.arrived())
            combine(placer.buckets.value_at(walk), value, is_new, arguments);
        else
            left_out |= exists;
    });
    if (placer.unreported)
        placer.report();
    if (left_out)
        arguments.table.state->overflowed = true;
}

template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_THREADS) find_keys(const Arguments arguments)
{
    const Buckets<Key, Value> buckets{arguments.table};
    const bool has_holes = arguments.table.state->has_holes;
    for (u64 i = grid_thread(); i < arguments.count; i += grid_threads()) {
        const Key key = __ldcs(static_cast<const Key *>(arguments.keys) + i);
        Value value = 0;
        const auto walk = buckets.search(key, has_holes, &value);
        if (arguments.found_out)
            arguments.found_out[i] = walk.arrived();
        if (arguments.values_out && walk.arrived())
            static_cast<Value *>(arguments.values_out)[i] = value;
    }
}

template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_THREADS) erase_keys(const Arguments arguments)
{
    const Buckets<Key, Value> buckets{arguments.table};
    u64 erased = 0;
    for (u64 i = grid_thread(); i < arguments.count; i += grid_threads()) {
        const Key key = __ldcs(static_cast<const Key *>(arguments.keys) + i);
        const auto walk = buckets.search(key, true);
        if (walk.arrived() && atomicExch(&buckets[walk.bucket].keys.slot[walk.slot], Key(0))) {
            buckets.value_at(walk) = 0;
            buckets.mark_passed(key, walk.steps, -1);
            erased++;
        }
    }
    erased = warp_inclusive_sum(erased);
    if (lane() == WARP - 1 && erased) {
        atomicAdd(&arguments.table.state->size, -erased);
        arguments.table.state->has_holes = true;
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
    const u64 last = arguments.table.bucket_count;
    if (grid_thread() == 0 && arguments.count_out)
        *arguments.count_out = arguments.table.state->size;
    if (arguments.count == 0)
        return;

    for (u64 index = grid_thread(); index - threadIdx.x <= last; index += grid_threads()) {
        typename Buckets<Key, Value>::Bucket bucket = {};
        if (index <= last)
            bucket = buckets[index];
        u32 count = 0;
        unrolled<SLOTS>([&](int i) { count += bucket.keys.slot[i] != 0; });

        u64 at = reserve_entries(count, *arguments.table.state);
        unrolled<SLOTS>([&](int i) {
            if (!bucket.keys.slot[i] || at >= arguments.count)
                return;
            if (arguments.keys_out)
                static_cast<Key *>(arguments.keys_out)[at] = index < last ? bucket.keys.slot[i] : 0;
            if (arguments.values_out)
                static_cast<Value *>(arguments.values_out)[at] = bucket.values[i];
            at++;
        });
    }
}

template <class Key, class Value>
pp_table_kernels kernels()
{
    return {address_of(update_keys<Key, Value>), address_of(find_keys<Key, Value>),
            address_of(erase_keys<Key, Value>), address_of(read_entries<Key, Value>)};
}

} // namespace pp::table

pp_table_kernels pp_table_kernels_for(unsigned key_bytes, unsigned value_bytes)
{
    using namespace pp;
    if (key_bytes == 4)
        return value_bytes == 4 ? table::kernels<u32, u32>() : table::kernels<u32, u64>();
    return value_bytes == 4 ? table::kernels<u64, u32>() : table::kernels<u64, u64>();
}
