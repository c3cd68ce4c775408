// Partitions a chunk by region, as a radix join does: straight into the regions' bins, or first
// into coarse ones. A pass reads and writes each item once. Order does not matter, so shared
// atomics rank a tile's items, and one global atomic for each bin reserves their room.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/block/striped_tile.cuh"
#include "kernels/table/batch.cuh"

namespace pp::table
{

constexpr u32 DEFERRED_FILL = ~0u;

// Items of the batch or of a coarse bin, and the bins that they may go to.
template <class Key, class Value>
struct Tile {
    const Key *keys;
    const Value *values;  // NULL: marks, if the bins take values
    const u32 *positions; // NULL: from `begin` on
    u32 begin, count;
    u32 first_bin, bins; // other bins' items are left out
};

// Each call is from the whole block, and contains barriers.
template <class Key, class Value>
struct Partitioner {
    static constexpr int COUNT = PP_TABLE_TILE_ITEMS(sizeof(Key), sizeof(Value));
    static constexpr u32 THREAD_BINS = PP_TABLE_THREAD_BINS;
    static constexpr u32 MOST_BINS = THREAD_BINS * PP_TABLE_MOST_PARTITION_THREADS;

    struct Shared {
        u32 starts[MOST_BINS];  // counts, then positions within the tile
        u32 targets[MOST_BINS]; // of the tile's position 0, plus a tile; 0 if the bin is too full
        u32 warp_totals[WARP];
    };

    const Arguments &arguments;
    Shared &shared;
    const pp_table_bins &to;
    const u32 tile_items = COUNT * blockDim.x;
    Key *const staged = dynamic_shared<Key>();

    PP_DEVICE Tile<Key, Value> tile_of_batch(u32 tile, u32 batch_count) const
    {
        const u32 begin = tile * tile_items;
        return {static_cast<const Key *>(arguments.keys),
                static_cast<const Value *>(arguments.values),
                nullptr,
                begin,
                min(batch_count - begin, tile_items),
                to.first,
                to.end - to.first};
    }

    // A bin that is too full has no tiles, and all its regions are deferred.
    PP_DEVICE Tile<Key, Value> tile_of_bin(u32 bin, u32 tile) const
    {
        const pp_table_bins &from = arguments.coarse;
        const u32 fill = from.fills[bin], regions = 1u << (to.bits - from.bits);
        if (fill > from.room && tile == 0)
            for (u32 i = threadIdx.x; i < regions; i += blockDim.x)
                to.fills[bin * regions + i] = DEFERRED_FILL;
        const u32 left = fill > from.room ? 0 : fill - min(fill, tile * tile_items);
        return {static_cast<const Key *>(from.hashes),
                static_cast<const Value *>(from.values),
                from.positions,
                (bin - from.first) * from.room + tile * tile_items,
                min(left, tile_items),
                bin * regions,
                regions};
    }

    PP_DEVICE void move(const Tile<Key, Value> tile) const
    {
        constexpr u32 LEFT_OUT = ~0u;
        const WarpStriped<COUNT> layout(tile.count);
        const auto bin_of = [&](Key hash) { return leading_bits(hash, to.bits) - tile.first_bin; };
        const u32 own = tile.begin + layout.first;
        Key hashes[COUNT];
        load(hashes, tile, layout);

        unrolled<THREAD_BINS>([&](int i) { shared.starts[THREAD_BINS * threadIdx.x + i] = 0; });
        __syncthreads();
        u32 places[COUNT];
        unrolled<COUNT>([&](int i) {
            const u32 bin = bin_of(hashes[i]);
            places[i] =
                layout.has(i) && bin < tile.bins ? atomicAdd(&shared.starts[bin], 1) : LEFT_OUT;
        });
        __syncthreads();
        const u32 kept = reserve(tile.first_bin, [&] {
            unrolled<COUNT>([&](int i) {
                if (places[i] != LEFT_OUT)
                    staged[places[i] += shared.starts[bin_of(hashes[i])]] = hashes[i];
            });
        });

        const auto stage = [&](auto *column, const auto *from, auto first, int step) {
            decltype(first) items[COUNT];
            if (from)
                layout.load(items, from + tile.begin);
            else
                unrolled<COUNT>([&](int i) { items[i] = first + i * int(WARP) * step; });
            unrolled<COUNT>([&](int i) {
                if (places[i] != LEFT_OUT)
                    column[places[i]] = items[i];
            });
        };
        const auto each_target = [&](auto body) {
            __syncthreads();
#pragma unroll 4
            for (u32 at = threadIdx.x; at < kept; at += blockDim.x)
                if (const u32 target = shared.targets[bin_of(staged[at])])
                    body(target - tile_items + at, at);
        };

        Value *const values = reinterpret_cast<Value *>(staged + tile_items);
        if (to.values)
            stage(values, tile.values, ~Value(arguments.first_position + own), -1);
        each_target([&](u32 target, u32 at) {
            static_cast<Key *>(to.hashes)[target] = staged[at];
            if (to.values)
                static_cast<Value *>(to.values)[target] = values[at];
        });
        if (to.positions) {
            u32 *const positions = reinterpret_cast<u32 *>(values);
            __syncthreads();
            stage(positions, tile.positions, own, 1);
            each_target([&](u32 target, u32 at) { to.positions[target] = positions[at]; });
        }
    }

  private:
    // The first pass also guesses the flags, so that the build writes only those that differ.
    PP_DEVICE void load(Key (&hashes)[COUNT], const Tile<Key, Value> &tile,
                        WarpStriped<COUNT> layout) const
    {
        layout.load(hashes, tile.keys + tile.begin);
        if (tile.values)
            prefetch(tile.values + tile.begin, tile.count);
        if (arguments.phase != PP_TABLE_FROM_BATCH)
            return;
        unrolled<COUNT>([&](int i) { hashes[i] = hash_of(arguments.table, hashes[i]); });
        if (arguments.flags_out) {
            const bool guess = arguments.table.state->mostly_new;
            for (u32 at = threadIdx.x; at < tile.count; at += blockDim.x)
                arguments.flags_out[tile.begin + at] = guess;
        }
    }

    // Turns the counts into starts and targets, and returns their sum. meanwhile() may use the
    // starts, and hides the latency of the global atomics.
    template <class Meanwhile>
    PP_DEVICE u32 reserve(u32 first_bin, Meanwhile meanwhile) const
    {
        const u32 own = THREAD_BINS * threadIdx.x;
        u32 counts[THREAD_BINS], fills[THREAD_BINS], sum = 0;
        unrolled<THREAD_BINS>([&](int i) {
            sum += counts[i] = shared.starts[own + i];
            fills[i] = counts[i] ? atomicAdd(&to.fills[first_bin + own + i], counts[i]) : 0;
        });
        const BlockSums sums = block_sums(sum, shared.warp_totals);
        sum = sums.earlier;
        unrolled<THREAD_BINS>([&](int i) {
            shared.starts[own + i] = sum;
            sum += counts[i];
        });
        __syncthreads();
        meanwhile();
        unrolled<THREAD_BINS>([&](int i) {
            const u32 target = (first_bin + own + i - to.first) * to.room + fills[i];
            shared.targets[own + i] =
                fills[i] + counts[i] <= to.room ? target + tile_items - shared.starts[own + i] : 0;
        });
        return sums.total;
    }
};

template <class Key, class Value>
__global__ void __launch_bounds__(PP_TABLE_MOST_PARTITION_THREADS, 2)
    partition_items(const __grid_constant__ Arguments arguments)
{
    __shared__ typename Partitioner<Key, Value>::Shared shared;
    await_stream();
    if (!arguments.table.state->builds)
        return;
    const pp_table_bins &coarse = arguments.coarse;
    const bool from_batch = arguments.phase == PP_TABLE_FROM_BATCH;
    const Partitioner<Key, Value> partitioner{
        arguments, shared, from_batch && coarse.fills ? coarse : arguments.regions};

    const u32 count = from_batch ? batch_count(arguments) : coarse.room;
    const u32 tiles = (count + partitioner.tile_items - 1) / partitioner.tile_items;
    const u32 all_tiles = from_batch ? tiles : tiles * (coarse.end - coarse.first);
    for (u32 i = blockIdx.x; i < all_tiles; i += gridDim.x) {
        const auto tile = from_batch ? partitioner.tile_of_batch(i, count)
                                     : partitioner.tile_of_bin(coarse.first + i / tiles, i % tiles);
        if (tile.count > 0)
            partitioner.move(tile);
    }
}

} // namespace pp::table
