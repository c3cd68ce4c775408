// The direct update of float sums, by the steps of lib/items/sums.h, with a launch for each. The
// keys are present already. The first two steps read each item, and its bucket unless the cache has
// it. A look at the values alone comes before them, and for most data shows the first to be
// needless.
//
// A slot has no room for a scale and a total, so they go to an *accumulator*, whose tag holds the
// slot's number and the scale. If the batch has few enough keys, the accumulators are a hash table
// of slot numbers. Otherwise each stands for one slot, and the table is done in several *parts*.
#pragma once

#include "kernels/block/sums.cuh"
#include "kernels/table/cache.cuh"

namespace pp::table
{

struct Accumulator {
    u64 index;
    u64 tag; // 0 if the key has none in this part

    PP_DEVICE u32 scale() const
    {
        return tag % (1 << PP_SUM_SCALE_BITS);
    }
};

template <class Key, class Value>
struct Accumulators {
    static constexpr int WORDS = PP_TABLE_TOTAL_WORDS(sizeof(Value));

    const Buckets<Key, Value> buckets;
    const pp_table_accumulators &all;
    bool is_hashed, is_filtered;
    u64 size; // how many are in use
    u64 first_slot;
    u32 first_region, regions;

    PP_DEVICE explicit Accumulators(const Arguments &arguments)
        : buckets{arguments.table}, all(arguments.accumulators)
    {
        const u64 slots = SLOTS * all_buckets(arguments.table);
        const u64 wanted = 2 * min(batch_count(arguments), arguments.table.state->size);
        is_hashed = wanted <= all.count && (slots > all.count || 8 * wanted < slots);
        first_slot = arguments.part * all.count;
        if (is_hashed)
            size = arguments.part == 0 ? min(2 * wanted, all.count) : 0;
        else
            size = min(all.count, slots - first_slot);
        is_filtered = !is_hashed && size < slots && !has_spilled(arguments.table);
        if (is_filtered) {
            const u32 region_slots = SLOTS * 2 * arguments.table.region_pairs;
            first_region = first_slot / region_slots;
            regions = (first_slot + size) / region_slots - first_region + 1;
        }
    }

    // From the whole grid.
    PP_DEVICE void clear() const
    {
        for (u64 word = grid_thread(); word < size * (1 + WORDS); word += grid_threads())
            all.words[word] = 0;
    }

    PP_DEVICE u64 *tag_at(u64 index) const
    {
        return all.words + index * (1 + WORDS);
    }

    // Leaves out items of other parts, as far as their hashes tell.
    template <int Count>
    PP_DEVICE u32 filter(const Items<Key, Value, Count> &items, u32 mask) const
    {
        if (is_filtered)
            unrolled<Count>([&](int i) {
                if (region_of(buckets.table, items.hashes[i]) - first_region >= regions &&
                    !is_sentinel(items.hashes[i]))
                    mask &= ~(1 << i);
            });
        return mask;
    }

    // For the keys whose values are in these cells. Takes a free accumulator for one that has none.
    template <int Count>
    PP_DEVICE void find(Value *const (&cells)[Count], Accumulator (&found)[Count]) const
    {
        u32 left = 0;
        unrolled<Count>([&](int i) {
            const u64 slot = slot_at(cells[i]);
            const u64 index = is_hashed ? scale_down(slot * PP_GOLDEN_64, size) : slot - first_slot;
            found[i] = {index, cells[i] && index < size ? (slot + 1) << PP_SUM_SCALE_BITS : 0};
            left |= (found[i].tag != 0) << i;
        });
        while (left) {
            u64 seen[Count];
            Items<Key, Value, Count>::each(
                left, [&](int i) { seen[i] = __ldcg(tag_at(found[i].index)); });
            Items<Key, Value, Count>::each(left, [&](int i) {
                Accumulator &own = found[i];
                if (is_hashed && seen[i] == 0)
                    seen[i] = atomicCAS(tag_at(own.index), 0, own.tag);
                if (seen[i] != 0 && (seen[i] ^ own.tag) >> PP_SUM_SCALE_BITS) {
                    own.index = own.index + 1 < size ? own.index + 1 : 0;
                } else {
                    own.tag = max(own.tag, seen[i]);
                    left ^= 1 << i;
                }
            });
        }
    }

    PP_DEVICE Accumulator find(Key hash) const
    {
        Value *const cells[] = {buckets.cell(buckets.search({buckets.table, hash}))};
        Accumulator found[1];
        find(cells, found);
        return found[0];
    }

    PP_DEVICE void raise_scale(Accumulator own, u32 scale) const
    {
        if (own.tag && own.scale() < scale)
            atomicMax(tag_at(own.index), own.tag - own.scale() + scale);
    }

    PP_DEVICE void add(Accumulator own, u32 common_scale, pp_sum term) const
    {
        raise_scale(own, common_scale);
        const u64 middle = WORDS == 2 ? term.high << 32 | term.low >> 32 : term.low >> 32;
        const u64 words[] = {u32(term.low), middle, term.high};
        unrolled<WORDS>([&](int i) {
            if (own.tag && words[i])
                atomicAdd(tag_at(own.index) + 1 + i, words[i]);
        });
    }

    // Adds the total to its key's value, and frees the accumulator.
    PP_DEVICE void round(Accumulator own) const
    {
        u64 *const words = tag_at(own.index) + 1;
        const pp_sum total = pp_sum_add({words[0], WORDS == 3 ? words[WORDS - 1] : 0},
                                        {words[1] << 32, words[1] >> 32});
        const u64 slot = (own.tag >> PP_SUM_SCALE_BITS) - 1;
        Value &value = buckets.at(slot / SLOTS).values[slot % SLOTS];
        value = pp_sum_onto(sizeof value, value, pp_sum_round(sizeof value, total, own.scale()));
        *tag_at(own.index) = 0;
        unrolled<WORDS>([&](int i) { words[i] = 0; });
    }

  private:
    PP_DEVICE u64 slot_at(const Value *cell) const
    {
        constexpr u32 BUCKET_BYTES = sizeof(Bucket<Key, Value>);
        const u64 offset = uintptr_t(cell) - uintptr_t(buckets.at(0).values);
        return offset / BUCKET_BYTES * SLOTS + offset % BUCKET_BYTES / sizeof(Value);
    }
};

// Each call is from the whole block, and may contain barriers.
template <class Key, class Value>
struct FloatSums {
    using Own = Items<Key, Value, MANY_ITEMS<Key>>;
    static constexpr size_t BYTES = sizeof(Value);
    const Arguments &arguments;
    parprim_table_state &state = *arguments.table.state;
    const Remainder remainder{arguments};
    const Accumulators<Key, Value> accumulators{arguments};
    const Cache<Key> cache{arguments.cache_entries};
    u32 *const scales = cache.template payload<u32>();

    // Zeros lose nothing at any scale.
    PP_DEVICE void find_extremes() const
    {
        u32 greatest = 0, least = 0;
        each_round<Key, Value, Own::COUNT>(
            arguments, remainder.count(), true, [&](const Own &items) {
                unrolled<Own::COUNT>([&](int i) {
                    const u32 scale = pp_sum_scale(BYTES, items.values[i]);
                    greatest = max(greatest, scale);
                    least = max(least, Value(items.values[i] << 1) ? ~scale : 0);
                });
            });
        const auto raise = [](u32 &extreme, u32 own) {
            own = warp_reduce(own, [](u32 a, u32 b) { return max(a, b); });
            if (lane() == 0 && own > *static_cast<volatile u32 *>(&extreme))
                atomicMax(&extreme, own);
        };
        raise(state.greatest_scale, greatest);
        raise(state.least_scale, least);
    }

    // 0, unless the greatest scale drops no bit of any item. Every total is then exact, as it would
    // be at its own scale, so that one can serve all keys.
    PP_DEVICE u32 common_scale() const
    {
        const u32 greatest = state.greatest_scale, least = min(~state.least_scale, greatest);
        return greatest < pp_sum_top_scale(BYTES) && greatest - least <= pp_sum_guard_bits(BYTES)
                   ? greatest
                   : 0;
    }

    PP_DEVICE void find_scales() const
    {
        if (common_scale())
            return;
        cache.clear(sizeof(u32));
        each_round<Key, Value, Own::COUNT>(
            arguments, remainder.count(), true, [&](const Own &items) {
                const auto scale_of = [&](int i) { return pp_sum_scale(BYTES, items.values[i]); };
                const u32 own = accumulators.filter(items, remainder.among(items));
                const auto lookups = cache.find_or_add(items.hashes, own);
                items.each(lookups.cached, [&](int i) {
                    if (scales[lookups.entries[i]] < scale_of(i))
                        atomicMax(&scales[lookups.entries[i]], scale_of(i));
                });
                with_accumulators(items, own ^ lookups.cached, [&](int i, Accumulator found) {
                    accumulators.raise_scale(found, scale_of(i));
                });
            });
        __syncthreads();
        cache.each([&](u32 entry, Key hash) {
            accumulators.raise_scale(accumulators.find(hash), scales[entry]);
        });
    }

    // An item whose key is cached fetches the scale, unless the cache has that already.
    PP_DEVICE void add_terms() const
    {
        u32 *const limbs = scales + cache.entries;
        const u32 common = common_scale();
        cache.clear((1 + SUM_LIMBS<Value>)*sizeof(u32));
        each_round<Key, Value, Own::COUNT>(
            arguments, remainder.count(), true, [&](const Own &items) {
                const u32 own = accumulators.filter(items, remainder.among(items));
                const auto lookups = cache.find_or_add(items.hashes, own);
                u32 known[Own::COUNT] = {}, unknown = own;
                items.each(lookups.cached, [&](int i) {
                    known[i] = common ? common : scales[lookups.entries[i]];
                    unknown ^= (known[i] != 0) << i;
                });
                with_accumulators(items, unknown, [&](int i, Accumulator found) {
                    if (lookups.cached >> i & 1)
                        atomicExch(&scales[lookups.entries[i]], known[i] = found.scale());
                    else
                        accumulators.add(
                            found, common,
                            pp_sum_term(BYTES, items.values[i], max(common, found.scale())));
                });
                items.each(lookups.cached, [&](int i) {
                    if (known[i])
                        add_to_limbs<Value>(limbs + lookups.entries[i], cache.entries,
                                            pp_sum_term(BYTES, items.values[i], known[i]));
                });
            });
        __syncthreads();
        cache.each([&](u32 entry, Key hash) {
            accumulators.add(accumulators.find(hash), common,
                             sum_of_limbs<Value>(limbs + entry, cache.entries));
        });
    }

    PP_DEVICE void round_sums() const
    {
        const u64 slots = SLOTS * all_buckets(arguments.table);
        if (grid_thread() == 0 &&
            (accumulators.is_hashed || accumulators.first_slot + accumulators.size == slots))
            state.greatest_scale = state.least_scale = 0;
        for (u64 index = grid_thread(); index < accumulators.size; index += grid_threads())
            if (const u64 tag = *accumulators.tag_at(index))
                accumulators.round({index, tag});
    }

  private:
    // Calls body(item, its accumulator) for those of the wanted items that have one in this part.
    template <class Body>
    PP_DEVICE void with_accumulators(const Own &items, u32 wanted, Body body) const
    {
        if (!__any_sync(ALL_LANES, wanted))
            return;
        const auto &buckets = accumulators.buckets;
        typename Own::Cells cells = {};
        BucketKeys<Key> seen[Own::COUNT];
        Accumulator found[Own::COUNT];
        u32 left = items.find_at_home(buckets, wanted, cells, seen);
        for (; __any_sync(ALL_LANES, left); left &= left - 1)
            if (const int item = __ffs(left) - 1; left) {
                Value *const cell = buckets.find_beyond_home(pick(items.hashes, item));
                unrolled<Own::COUNT>([&](int i) { cells[i] = i == item ? cell : cells[i]; });
            }
        accumulators.find(cells, found);
        unrolled<Own::COUNT>([&](int i) {
            if (found[i].tag)
                body(i, found[i]);
        });
    }
};

template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_MOST_THREADS, 1)
    sum_floats(const __grid_constant__ Arguments arguments)
{
    await_stream();
    const FloatSums<Key, Value> sums{arguments};
    if (sums.remainder.is_empty() || sums.accumulators.size == 0)
        return;
    if (arguments.phase == PP_TABLE_FIND_EXTREMES) {
        sums.accumulators.clear();
        sums.find_extremes();
    } else if (arguments.phase == PP_TABLE_FIND_SCALES) {
        sums.find_scales();
    } else if (arguments.phase == PP_TABLE_ADD_TERMS) {
        sums.add_terms();
    } else {
        sums.round_sums();
    }
}

} // namespace pp::table
