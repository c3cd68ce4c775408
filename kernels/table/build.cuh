// The bulk build: a block applies each region's bin to a copy of the region on chip. An item is
// read once, or for minima, maxima and float sums a second time from L2. A slot is written once,
// and read once unless the table is empty.
#pragma once

#include "kernels/block/occupancy.cuh"
#include "kernels/block/sums.cuh"
#include "kernels/table/combine.cuh"
#include "kernels/table/partition.cuh"
#include "kernels/table/region.cuh"

namespace pp::table
{

// Changes one region, wholly or not at all. Each call is from the whole block, and may contain
// barriers. It gives up on a key whose hash is a sentinel, a long probe sequence, or more keys than
// the table has room for.
template <class Key, class Value>
struct Builder {
    const Arguments &arguments;
    const u32 index, fill;
    const pp_table_bins &bins = arguments.regions;
    parprim_table_state &state = *arguments.table.state;
    const Region<Key, Value> region{arguments.table, index};
    const bool was_empty = state.was_empty;
    const bool overwrites = table::overwrites(arguments, state.began_empty);
    u32 added = 0, longest_probe = 0;
    bool failed = false;

    PP_DEVICE bool update()
    {
        if (arguments.update == PP_TABLE_ERASE)
            return erase();
        const bool mostly_new = state.mostly_new;
        load();
        each_item([&](u32 at, Key hash, Value value) {
            bool is_new = false;
            const Probe<Key> probe = place(hash, is_new);
            if (probe.has_slot())
                apply(region.value_of(probe), hash, value, is_new);
            if (bins.positions && is_new != mostly_new)
                arguments.flags_out[bins.positions[at]] = is_new;
        });
        if (!admit_keys())
            return false;
        if (arguments.update == PP_TABLE_KEEP_GREATEST) {
            each_item([&](u32, Key hash, Value value) {
                keep_greatest(region.value_of(locate(hash)), value, arguments.order);
            });
            __syncthreads();
        }
        if (overwrites || arguments.update >= PP_TABLE_ADD_INTEGER || __syncthreads_or(added))
            region.store();
        return true;
    }

    // The steps of lib/items/sums.h, with a scale and limbs for each slot after the region.
    PP_DEVICE bool sum_floats()
    {
        constexpr size_t BYTES = sizeof(Value);
        const u32 slots = SLOTS * region.size();
        u32 *const scales = region.end(), *const limbs = scales + slots;
        const auto slot_of = [](const Probe<Key> &probe) {
            return SLOTS * probe.bucket + probe.slot;
        };
        for (u32 i = threadIdx.x; i < (1 + SUM_LIMBS<Value>)*region.size(); i += blockDim.x)
            reinterpret_cast<uint4 *>(scales)[i] = uint4();
        load();

        each_item([&](u32, Key hash, Value value) {
            bool is_new = false;
            if (const Probe<Key> probe = place(hash, is_new); probe.has_slot())
                atomicMax(&scales[slot_of(probe)], pp_sum_scale(BYTES, value));
        });
        if (!admit_keys())
            return false;
        each_item([&](u32, Key hash, Value value) {
            const u32 slot = slot_of(locate(hash));
            add_to_limbs<Value>(limbs + slot, slots, pp_sum_term(BYTES, value, scales[slot]));
        });
        __syncthreads();
        for (u32 slot = threadIdx.x; slot < slots; slot += blockDim.x) {
            Value &value = region.at(slot / SLOTS).values[slot % SLOTS];
            if (const u32 scale = scales[slot])
                value = pp_sum_onto(
                    BYTES, value,
                    pp_sum_round(BYTES, sum_of_limbs<Value>(limbs + slot, slots), scale));
        }
        __syncthreads();
        region.store();
        return true;
    }

  private:
    PP_DEVICE bool erase()
    {
        Erasures erasures;
        load();
        each_item([&](u32, Key hash, Value) {
            Probe<Key> probe(arguments.table, hash);
            failed |= is_sentinel(hash) || !region.search(probe, most_steps());
            if (probe.has_slot())
                erasures.erase(arguments.table, region.at(probe.bucket), probe);
        });
        if (__syncthreads_or(failed))
            return false;
        region.store();
        erasures.report(state);
        return true;
    }

    PP_DEVICE u32 first_item() const
    {
        return (index - bins.first) * bins.room;
    }

    PP_DEVICE u32 most_steps() const
    {
        return min(region.size(), u32(PP_TABLE_BUILD_PROBES));
    }

    PP_DEVICE void load() const
    {
        if (was_empty)
            region.clear();
        else
            region.load();
        __syncthreads();
    }

    // Calls body(place in the bins, hash, value).
    template <class Body>
    PP_DEVICE void each_item(Body body) const
    {
        constexpr int COUNT = PP_TABLE_BUILD_ITEMS;
        const u32 end = first_item() + fill;
        for (u32 first = first_item() + threadIdx.x; first - lane() < end;
             first += COUNT * blockDim.x) {
            Key hashes[COUNT] = {};
            Value values[COUNT] = {};
            unrolled<COUNT>([&](int i) {
                if (const u32 at = first + i * blockDim.x; at < end) {
                    hashes[i] = static_cast<const Key *>(bins.hashes)[at];
                    values[i] = bins.values ? static_cast<const Value *>(bins.values)[at] : 1;
                }
            });
            unrolled<COUNT>([&](int i) {
                if (const u32 at = first + i * blockDim.x; at < end)
                    body(at, hashes[i], values[i]);
                __syncwarp(); // reconverges, or most instructions would serve only a few lanes
            });
        }
    }

    PP_DEVICE Probe<Key> place(Key hash, bool &is_new)
    {
        Probe<Key> probe(arguments.table, hash);
        failed |= is_sentinel(hash);
        if (!was_empty)
            failed |= !region.search(probe, most_steps());
        added += is_new = region.claim(probe, most_steps());
        longest_probe = max(longest_probe, probe.steps);
        failed |= !probe.has_slot();
        return probe;
    }

    // The greatest values start from those of the new keys, in a second pass.
    PP_DEVICE void apply(Value &stored, Key hash, Value value, bool is_new) const
    {
        const pp_table_update update = arguments.update;
        if (update == PP_TABLE_ADD_INTEGER || update == PP_TABLE_MARK_FIRST)
            combine(stored, hash, value, is_new, arguments);
        else if (update != PP_TABLE_ADD_KEY && (is_new || overwrites))
            atomicExch(&stored, value);
    }

    // Of a key that has been placed.
    PP_DEVICE Probe<Key> locate(Key hash) const
    {
        Probe<Key> probe(arguments.table, hash);
        region.search(probe, most_steps());
        return probe;
    }

    // Adds the new keys to the size, unless one had no slot or they do not fit.
    PP_DEVICE bool admit_keys() const
    {
        __shared__ u32 warp_totals[WARP];
        if (__syncthreads_or(failed))
            return false;
        note_probe(arguments.table, longest_probe);
        const u64 total = block_exclusive_sum(added, warp_totals) + added;
        const bool reports = threadIdx.x == blockDim.x - 1 && total > 0;
        if (state.surely_fits) { // the atomic's result is not needed, so no thread waits for it
            if (reports)
                atomicAdd(&state.size, total);
            return true;
        }
        const bool fits =
            !reports || atomicAdd(&state.size, total) + total <= arguments.table.capacity;
        if (!fits)
            atomicAdd(&state.size, -total);
        return __syncthreads_and(fits);
    }
};

// Calls change(builder) for each region that has items, and defers those that it fails for.
template <class Key, class Value, class Change>
PP_DEVICE void each_region(const Arguments &arguments, Change change)
{
    const pp_table_bins &bins = arguments.regions;
    await_stream();
    if (!arguments.table.state->builds)
        return;
    for (u32 index = bins.first + blockIdx.x; index < bins.end; index += gridDim.x) {
        const u32 fill = bins.fills[index];
        __syncthreads(); // the last region is stored, and all have read the fill
        Builder<Key, Value> builder{arguments, index, fill};
        if ((fill > bins.room || (fill > 0 && !change(builder))) && threadIdx.x == 0) {
            bins.fills[index] = DEFERRED_FILL;
            arguments.table.state->any_deferred = true;
        }
    }
}

template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_REGION_THREADS,
                                  blocks_that_fit(PP_TABLE_REGION_THREADS, PP_TABLE_BUILD_BLOCKS))
    build_regions(const __grid_constant__ Arguments arguments)
{
    each_region<Key, Value>(arguments, [](auto &builder) { return builder.update(); });
}

template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_REGION_THREADS)
    build_float_sums(const __grid_constant__ Arguments arguments)
{
    each_region<Key, Value>(arguments, [](auto &builder) { return builder.sum_floats(); });
}

} // namespace pp::table
