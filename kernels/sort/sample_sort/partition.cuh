// Partitions each tile stably by the splitters, into the same tile of the scratch arrays. Reads and
// writes each item once, and all stores coalesce.
#pragma once

#include "kernels/block/prefetch.cuh"
#include "kernels/sort/sample_sort/permute.cuh"
#include "kernels/sort/sample_sort/row.cuh"
#include "kernels/sort/sample_sort/words.cuh"

namespace pp::sample_sort
{

// The keys are warp-striped. Those that a short tile lacks go to the last leaf, and so stay at its
// end.
template <class Key>
struct Partition {
    using C = Code<Key>;
    static constexpr int ITEMS = PP_PARTITION_THREAD_KEYS, BATCH = PP_PARTITION_BATCH;

    const Arguments &arguments;
    const Row<Key> &row;
    const u32 begin = row.block * arguments.tile_keys;
    const u32 count = min(row.count - begin, arguments.tile_keys);
    const u32 items = arguments.tile_keys >> (pp_bit_length(blockDim.x) - 1); // a multiple of BATCH
    const u32 first = warp() * WARP * items + lane();
    const u32 leaves = 1u << arguments.levels;

    // See pp_partition_shared_bytes().
    u16 *const places = dynamic_shared<u16>();
    u64 *const staged = reinterpret_cast<u64 *>(places + arguments.tile_keys);
    const Tree<C> tree{{staged, leaves}, arguments.levels};
    u16 *const histograms = tree.nodes.template end<u16>();

    C keys[ITEMS];
    // The item's counter, by its offset in bytes, and above that its count of the warp's earlier
    // keys.
    u32 ranks[ITEMS];

    PP_DEVICE void load_keys()
    {
        const Key *own = row.keys(arguments.in) + begin + first;
        each([&](int i) { keys[i] = has(i) ? own[i * WARP] : 0; });
        if (const u8 *values = row.values(arguments.in, begin))
            prefetch(values, count * arguments.value_bytes);
    }

    // Contains a barrier.
    PP_DEVICE void build_tree()
    {
        if (threadIdx.x < leaves / 2) {
            C codes[2] = {};
            u32 positions[2] = {};
            const auto exists = [&](int i) {
                return 2 * threadIdx.x + i - 1 < arguments.buckets - 1;
            };
            unrolled<2>([&](int i) {
                if (exists(i)) {
                    codes[i] = row.splitter_key(2 * threadIdx.x + i);
                    positions[i] = row.splitter_number(2 * threadIdx.x + i);
                }
            });
            row.encode(codes);
            unrolled<2>([&](int i) {
                tree.set(2 * threadIdx.x + i,
                         exists(i) ? Word<C>{codes[i], row.sample_position(positions[i])}
                                   : Word<C>::greatest());
            });
        }
#pragma unroll 1
        for (u32 i = lane(); i < leaves * sizeof(u16) / sizeof(uint4); i += WARP)
            reinterpret_cast<uint4 *>(own_histogram())[i] = uint4();
        __syncthreads();
    }

    // Each step of the search gives a bit of the bucket, so a ballot of it narrows down the lanes
    // that have the same bucket.
    PP_DEVICE void rank_in_warp()
    {
        each_batch([&](int batch) {
            C codes[BATCH];
            Word<C> words[BATCH];
            u32 buckets[BATCH], peers[BATCH];
            unrolled<BATCH>([&](int i) { codes[i] = keys[batch + i]; });
            row.encode(codes);
            unrolled<BATCH>([&](int i) {
                words[i] = has(batch + i) ? Word<C>{codes[i], begin + first + (batch + i) * WARP}
                                          : Word<C>::greatest();
                peers[i] = ALL_LANES;
            });
            tree.search(buckets, words, [&](int i, bool goes_right, u32 all_if_right) {
                peers[i] &= ~(__ballot_sync(ALL_LANES, goes_right) ^ all_if_right);
            });
            unrolled<BATCH>([&](int i) {
                const u32 offset = buckets[i] * sizeof(u16), below = peers[i] & lanes_below();
                const u32 earlier = counter(offset);
                __syncwarp();
                if (!below)
                    counter(offset) = u16(earlier + __popc(peers[i]));
                __syncwarp();
                ranks[batch + i] = (earlier + __popc(below)) << 16 | offset;
            });
        });
    }

    // The counts become starts, bucket by bucket and within each warp by warp. A thread takes the
    // two buckets of one word. Contains barriers.
    PP_DEVICE void scan_histograms()
    {
        __shared__ u32 totals[WARP];
        const auto each_counter_pair = [&](auto body) {
            u32 *pair = reinterpret_cast<u32 *>(histograms) + threadIdx.x;
            constexpr u32 UNROLL = PP_HISTOGRAM_WARPS_UNROLL;
#pragma unroll 1
            for (u32 warps = threadIdx.x < leaves / 2 ? blockDim.x / WARP : 0; warps > 0;
                 warps -= UNROLL) {
                u32 counts[UNROLL];
                unrolled<UNROLL>([&](int w) { counts[w] = pair[w * (leaves / 2)]; });
                unrolled<UNROLL>([&](int w) { body(pair[w * (leaves / 2)], counts[w]); });
                pair += UNROLL * (leaves / 2);
            }
        };
        __syncthreads();
        u32 counts = 0;
        each_counter_pair([&](u32 &, u32 of_warp) { counts += of_warp; });
        u32 starts = block_sums(counts * 0x10001 >> 16, totals).earlier * 0x10001 + (counts << 16);

        u16 *const published = arguments.starts + u64(blockIdx.x) * (leaves + 2);
        if (threadIdx.x == 0)
            published[leaves] = u16(count);
        if (threadIdx.x < leaves / 2)
            reinterpret_cast<u32 *>(published)[threadIdx.x] = starts;
        each_counter_pair([&](u32 &pair, u32 of_warp) {
            pair = starts;
            starts += of_warp;
        });
        __syncthreads();
    }

    PP_DEVICE void store_keys()
    {
        each([&](int i) { ranks[i] = counter(ranks[i] & 0xFFFF) + (ranks[i] >> 16); });
        __syncthreads();
        Key *const partitioned = reinterpret_cast<Key *>(staged);
        each([&](int i) {
            partitioned[ranks[i]] = Key(keys[i]);
            places[first + i * WARP] = u16(ranks[i]);
        });
        Permutation{places, staged, count}.store(row.keys(arguments.scratch) + begin);
        if (sizeof(Key) == 4 && arguments.faults.word)
#pragma unroll 1
            for (u32 i = threadIdx.x; i < count; i += blockDim.x)
                row.check_number(partitioned[places[i]], begin + i);
    }

    PP_DEVICE void store_values() const
    {
        Permutation{places, staged, count}.move(
            row.values(arguments.scratch, begin), row.values(arguments.in), arguments.value_bytes,
            arguments.value_unit == arguments.value_bytes,
            [&](u32 i, int rows) { return begin + i + rows * WARP; });
    }

  private:
    PP_DEVICE u16 *own_histogram() const
    {
        return histograms + warp() * leaves;
    }

    PP_DEVICE u16 &counter(u32 offset) const
    {
        return *reinterpret_cast<u16 *>(reinterpret_cast<u8 *>(own_histogram()) + offset);
    }

    PP_DEVICE bool has(int item) const
    {
        return item * int(WARP) < int(count - first);
    }

    template <class Body>
    PP_DEVICE void each_batch(Body body) const
    {
#pragma unroll
        for (int batch = 0; batch < ITEMS; batch += BATCH) {
            if (batch > 0 && u32(batch) >= items)
                break;
            body(batch);
        }
    }

    template <class Body>
    PP_DEVICE void each(Body body) const
    {
        each_batch([&](int batch) { unrolled<BATCH>([&](int i) { body(batch + i); }); });
    }
};

template <class Key>
__global__ void __launch_bounds__(PP_PARTITION_MAX_THREADS,
                                  PP_SAMPLE_SORT_THREADS_PER_SM / PP_PARTITION_MAX_THREADS)
    partition_tiles(const __grid_constant__ Arguments arguments)
{
    await_stream();
    const Row<Key> row{arguments};
    if (row.block * arguments.tile_keys >= row.count)
        return;
    Partition<Key> tile{arguments, row};
    tile.load_keys();
    tile.build_tree();
    tile.rank_in_warp();
    tile.scan_histograms();
    tile.store_keys();
    if (arguments.value_bytes)
        tile.store_values();
}

} // namespace pp::sample_sort
