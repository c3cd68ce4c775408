// Reading a batch, and the loop of the kernels that work on a table directly.
#pragma once

#include "kernels/block/prefetch.cuh"
#include "kernels/table/buckets.cuh"

namespace pp::table
{

PP_DEVICE u64 batch_count(const Arguments &arguments)
{
    const pp_count &count = arguments.count;
    const u64 at = arguments.chunk_at;
    return count.source ? min(count.limit, max(u64(*count.source), at) - at) : count.limit;
}

template <class Key>
PP_DEVICE Key key_at(const Arguments &arguments, u64 index)
{
    return __ldcs(static_cast<const Key *>(arguments.keys) + index);
}

// words[index], by selects, so that the array stays in registers.
template <class Word, int Count>
PP_DEVICE Word pick(const Word (&words)[Count], int index)
{
    Word word = words[0];
    unrolled<Count - 1>([&](int i) { word = index == i + 1 ? words[i + 1] : word; });
    return word;
}

template <class Key>
constexpr int MANY_ITEMS = PP_TABLE_THREAD_KEY_BYTES / sizeof(Key);

// The items that a thread works on at once, so that their loads overlap. They are WARP apart. A set
// of them is a mask, with a bit for each.
template <class Key, class Value, int Count>
struct Items {
    static constexpr int COUNT = Count;
    using Cells = Value *[COUNT];

    u64 first;
    u32 present;
    Key hashes[COUNT] = {};
    Value values[COUNT] = {};

    template <class Body>
    PP_DEVICE static void each(u32 mask, Body body)
    {
        unrolled<COUNT>([&](int i) {
            if (mask >> i & 1)
                body(i);
        });
    }

    // Sets the cells of the wanted keys that are in their home buckets, and returns the others.
    PP_DEVICE u32 find_at_home(const Buckets<Key, Value> &buckets, u32 wanted, Cells &cells,
                               BucketKeys<Key> (&seen)[COUNT]) const
    {
        u32 left = 0;
        each(wanted, [&](int i) { seen[i] = buckets.home(hashes[i]).keys; });
        each(wanted, [&](int i) {
            const int slot = seen[i].slot_of(hashes[i]);
            cells[i] = buckets.home(hashes[i]).values + slot;
            left |= (slot < 0 || is_sentinel(hashes[i])) << i;
        });
        return left;
    }

    // A numbering's value is the complement of the item's position, so the first is the greatest.
    PP_DEVICE void load_values(const Arguments &arguments, u32 mask)
    {
        const Value *const own = static_cast<const Value *>(arguments.values) + first;
        const Value mark = ~Value(arguments.first_position + first);
        if (arguments.values)
            each(mask, [&](int i) { values[i] = __ldcs(own + i * WARP); });
        else
            unrolled<COUNT>([&](int i) {
                values[i] = arguments.update == PP_TABLE_MARK_FIRST ? mark - i * WARP : 1;
            });
    }
};

// Calls body(items) for `count` items, with all lanes of the warp. Unless it `reads_values`, the
// body must load those that it needs.
template <class Key, class Value, int COUNT, bool PREFETCHES = (COUNT > 1), class Body>
PP_DEVICE void each_round(const Arguments &arguments, u64 count, bool reads_values, Body body)
{
    const Key *const keys = static_cast<const Key *>(arguments.keys);
    const u32 stride = gridDim.x * blockDim.x * COUNT;
    for (u64 begin = (blockIdx.x * blockDim.x + warp() * WARP) * COUNT; begin < count;
         begin += stride) {
        const u32 left = min(count - begin, u64(2 * stride));
        const u32 own = (min(left, WARP * COUNT) + WARP - 1 - lane()) / WARP;
        Items<Key, Value, COUNT> items{begin + lane(), (1u << own) - 1};
        items.each(items.present,
                   [&](int i) { items.hashes[i] = __ldcs(keys + items.first + i * WARP); });
        if (reads_values)
            items.load_values(arguments, items.present);
        if (const u32 ahead = stride + COUNT * lane();
            PREFETCHES && ahead < left && lane() % 4 == 0) {
            prefetch_line(keys + begin + ahead);
            if (reads_values && arguments.values)
                prefetch_line(static_cast<const Value *>(arguments.values) + begin + ahead);
        }
        unrolled<COUNT>(
            [&](int i) { items.hashes[i] = hash_of(arguments.table, items.hashes[i]); });
        body(items);
    }
}

// The keys that are left to a direct update: all, or after a bulk build those that it deferred.
struct Remainder {
    const Arguments &arguments;
    const bool follows_build = arguments.regions.fills && arguments.table.state->builds;

    PP_DEVICE bool is_empty() const
    {
        const parprim_table_state &state = *arguments.table.state;
        return follows_build ? !state.any_deferred : arguments.regions.fills && state.is_done;
    }

    // The items that they are among.
    PP_DEVICE u64 count() const
    {
        return min(batch_count(arguments), follows_build ? arguments.built_count : ~u64(0));
    }

    template <class Own>
    PP_DEVICE u32 among(const Own &items) const
    {
        const pp_table_bins &bins = arguments.regions;
        u32 mask = items.present;
        if (follows_build)
            items.each(mask, [&](int i) {
                mask ^= (bins.fills[region_of(arguments.table, items.hashes[i])] <= bins.room) << i;
            });
        return mask;
    }
};

} // namespace pp::table
