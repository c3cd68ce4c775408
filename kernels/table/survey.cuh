// Chooses between the bulk build and the direct update, from a sample. Repeated keys make the
// direct update quick, as their buckets stay in the caches, and would fill the build's bins
// unevenly. Once a chunk is not built, its direct update takes the rest of the batch too.
#pragma once

#include "kernels/table/batch.cuh"
#include "kernels/table/combine.cuh"

namespace pp::table
{

// Golden-ratio steps spread the sample's runs evenly, and the runs show neighbours that are equal.
template <class Key>
PP_DEVICE Key sample(const Arguments &arguments, u64 count, u32 number)
{
    constexpr u32 RUN = PP_TABLE_SAMPLE_RUN;
    return key_at<Key>(arguments,
                       scale_down(number / RUN * PP_GOLDEN_64, count / RUN) * RUN + number % RUN);
}

// From the whole block. A key whose entry another has taken goes uncounted, as one in five do.
template <class Key>
PP_DEVICE bool is_mostly_distinct(const Arguments &arguments, u64 count)
{
    constexpr u32 COUNT = PP_TABLE_THREAD_SAMPLES;
    constexpr u32 SAMPLES = COUNT * PP_TABLE_MOST_THREADS;
    constexpr u32 ENTRIES = 2 * SAMPLES, ONCE = 1, TWICE = 2; // below a fingerprint of the key
    __shared__ u32 seen[ENTRIES], warp_totals[WARP];

    Key keys[COUNT];
    unrolled<COUNT>(
        [&](int i) { keys[i] = sample<Key>(arguments, count, i * blockDim.x + threadIdx.x); });
    for (u32 i = threadIdx.x; i < ENTRIES; i += blockDim.x)
        seen[i] = 0;
    __syncthreads();

    u32 repeated = 0, further = 0;
    unrolled<COUNT>([&](int i) {
        const u32 hash = hash_of(arguments.table, keys[i]), own = (hash | ONCE) & ~TWICE;
        u32 *const entry = &seen[hash % ENTRIES];
        u32 before = *static_cast<volatile u32 *>(entry);
        if (before == 0)
            before = atomicCAS(entry, 0, own);
        if ((before & ~TWICE) == own)
            (before & TWICE || atomicOr(entry, TWICE) & TWICE ? further : repeated)++;
    });
    const u32 all = block_sums(further << 16 | repeated, warp_totals).total;
    return u16(all) <= PP_TABLE_REPEATED_SAMPLES && all >> 16 <= SAMPLES / PP_TABLE_HOT_DIVISOR;
}

// From the whole block. Looks a key up for each thread.
template <class Key, class Value>
PP_DEVICE bool is_mostly_new(const Arguments &arguments, u64 count)
{
    const Key key = sample<Key>(arguments, count, threadIdx.x);
    const Buckets<Key, Value> buckets{arguments.table};
    const bool is_new =
        !buckets.search({arguments.table, hash_of(arguments.table, key)}).has_slot();
    return 2 * __syncthreads_count(is_new) > blockDim.x;
}

// All blocks also empty the bins.
template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_MOST_THREADS)
    survey_batch(const __grid_constant__ Arguments arguments)
{
    await_stream();
    const auto empty = [](const pp_table_bins &bins) {
        for (u32 i = grid_thread(); bins.fills && i < 1u << bins.bits; i += grid_threads())
            bins.fills[i] = 0;
    };
    empty(arguments.coarse);
    empty(arguments.regions);
    if (blockIdx.x > 0)
        return;

    parprim_table_state &state = *arguments.table.state;
    const bool is_done = arguments.is_later_chunk && !state.builds;
    const u64 count = is_done ? 0 : batch_count(arguments), size = state.size,
              tombstones = state.tombstones;
    if (arguments.chunk_at == 0 && threadIdx.x == 0)
        state.began_empty = size == 0;
    bool builds = count >= arguments.least_build_count && is_mostly_distinct<Key>(arguments, count);

    // If present keys need only be read, that is faster than moving wide items twice.
    const bool is_wide = sizeof(Key) + (arguments.values ? sizeof(Value) : 0) +
                             (arguments.flags_out ? sizeof(u32) : 0) >
                         8;
    const bool only_adds =
        arguments.update <= PP_TABLE_ASSIGN_IF_NEW &&
        !overwrites(arguments, arguments.chunk_at ? state.began_empty : size == 0);
    const bool mostly_new =
        builds && (size == 0 || (only_adds && is_mostly_new<Key, Value>(arguments, count)));
    builds &= mostly_new || !only_adds || !is_wide;
    __syncthreads();
    if (threadIdx.x == 0) {
        state.mostly_new = mostly_new;
        state.builds = builds;
        state.is_done = is_done;
        state.was_empty = size == 0 && tombstones == 0;
        state.surely_fits = size + count <= arguments.table.capacity;
        state.any_deferred = false;
    }
}

} // namespace pp::table
