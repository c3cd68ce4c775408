// The direct update. An item is read once. Unless its key is in the cache, it mostly costs a read
// of one bucket, a compare-and-swap if it is new, and a write of its value.
#pragma once

#include "kernels/table/cache.cuh"
#include "kernels/table/combine.cuh"
#include "kernels/table/insert.cuh"

namespace pp::table
{

// For updates that combine values, the cache has a word for each key: a partial sum, or the
// greatest code so far. 0 changes nothing. It also has the key's cell in the table.
template <class Key, class Value>
struct CachedValues {
    const Arguments &arguments;
    const Cache<Key> cache;
    Value *const words = cache.template payload<Value>();
    Value **const cells = reinterpret_cast<Value **>(words + cache.entries);

    template <int Count>
    PP_DEVICE void absorb(const Items<Key, Value, Count> &items,
                          const Lookups<Count> &lookups) const
    {
        if (arguments.update == PP_TABLE_ADD_INTEGER)
            return add(items, lookups);
        with_codec<Value>(arguments.order, [&](auto codec) {
            items.each(lookups.cached, [&](int i) {
                if (const Value code = codec.encode(items.values[i]);
                    words[lookups.entries[i]] < code)
                    atomicMax(&words[lookups.entries[i]], code);
            });
        });
    }

    // From the whole block, after a barrier.
    PP_DEVICE void flush() const
    {
        cache.each([&](u32 entry, Key hash) {
            Value value = words[entry];
            if (value == 0 || !cells[entry])
                return;
            with_codec<Value>(arguments.order, [&](auto codec) { value = codec.decode(value); });
            combine(*known_global(cells[entry]), hash, value, false, arguments);
        });
    }

  private:
    // Shared memory has no 64-bit atomic add.
    template <int Count>
    PP_DEVICE void add(const Items<Key, Value, Count> &items, const Lookups<Count> &lookups) const
    {
        const auto halves = [&](int i) {
            return reinterpret_cast<u32 *>(words + lookups.entries[i]);
        };
        u32 before[Count];
        items.each(lookups.cached,
                   [&](int i) { before[i] = atomicAdd(halves(i), u32(items.values[i])); });
        if constexpr (sizeof(Value) == 8)
            items.each(lookups.cached, [&](int i) {
                if (const u32 high = (items.values[i] + before[i]) >> 32)
                    atomicAdd(halves(i) + 1, high);
            });
    }
};

// Of a key in the cache, only the item that put it there goes on to the table.
template <class Key, class Value, bool COMBINES, int COUNT>
__global__ void __launch_bounds__(PP_TABLE_MOST_THREADS, 1)
    update_keys(const __grid_constant__ Arguments arguments)
{
    __shared__ typename Inserter<Key, Value>::Shared shared;
    await_stream();
    const Remainder remainder{arguments};
    if (remainder.is_empty())
        return;
    Inserter<Key, Value> inserter(arguments, shared);
    const Cache<Key> cache{arguments.cache_entries};
    const CachedValues<Key, Value> cached{arguments, cache};
    const bool began_empty =
        arguments.regions.fills ? arguments.table.state->began_empty : inserter.old_size == 0;
    cache.clear(COMBINES ? sizeof(Value) : 0);

    each_round<Key, Value, COUNT>(arguments, COMBINES, [&](auto &items) {
        const u32 own = remainder.among(items);
        const auto lookups = cache.find_or_add(items.hashes, own);
        const u32 placed = (own ^ lookups.cached) | lookups.added;
        u32 are_new = 0;
        if constexpr (COMBINES)
            cached.absorb(items, lookups);

        if (__any_sync(ALL_LANES, placed)) {
            const bool assigns = !COMBINES && arguments.update != PP_TABLE_ADD_KEY;
            Value *cells[COUNT] = {};
            if (assigns)
                items.load_values(arguments, placed);
            are_new = inserter.place(items, placed, cells);
            if constexpr (COMBINES) {
                items.each(lookups.added,
                           [&](int i) { cached.cells[lookups.entries[i]] = cells[i]; });
                items.each(own ^ lookups.cached, [&](int i) {
                    if (cells[i])
                        combine(*cells[i], items.hashes[i], items.values[i], are_new >> i & 1,
                                arguments);
                });
            } else if (assigns) {
                items.each(overwrites(arguments, began_empty) ? placed : are_new, [&](int i) {
                    if (cells[i])
                        *cells[i] = items.values[i];
                });
            }
        }
        if (!COMBINES && arguments.flags_out)
            items.each(own, [&](int i) {
                arguments.flags_out[items.first + i * WARP] = are_new >> i & 1;
            });
    });

    __syncthreads();
    if (threadIdx.x == blockDim.x - 1)
        inserter.finish();
    if constexpr (COMBINES)
        cached.flush();
}

template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_MOST_THREADS, 1)
    erase_keys(const __grid_constant__ Arguments arguments)
{
    await_stream();
    const Remainder remainder{arguments};
    if (remainder.is_empty())
        return;
    const Buckets<Key, Value> buckets{arguments.table};
    Erasures erasures;
    each_round<Key, Value, 1>(arguments, false, [&](const auto &items) {
        if (!remainder.among(items))
            return;
        if (const auto probe = buckets.search({arguments.table, items.hashes[0]}); probe.has_slot())
            erasures.erase(arguments.table, buckets.at(probe), probe);
    });
    erasures.report(*arguments.table.state);
}

} // namespace pp::table
