// For updates that combine values, the cache has a word for each key: a partial sum, or the
// greatest code so far. 0 changes nothing. It also has the key's cell in the table.
#pragma once

#include "kernels/table/cache.cuh"
#include "kernels/table/combine.cuh"

namespace pp::table
{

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

} // namespace pp::table
