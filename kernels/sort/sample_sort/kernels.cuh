// The sort of the buckets, and the kernels for one width of key. Each width is a module of its own,
// so a plan loads no other.
#pragma once

#include "kernels/sort/sample_sort/bucket.cuh"
#include "kernels/sort/sample_sort/merge_chunks.cuh"
#include "kernels/sort/sample_sort/partition.cuh"
#include "kernels/sort/sample_sort/rank.cuh"

namespace pp::sample_sort
{

template <class Key>
__global__ void __launch_bounds__(ChunkSorter<Key>::MAX_THREADS,
                                  PP_SAMPLE_SORT_THREADS_PER_SM / ChunkSorter<Key>::MAX_THREADS)
    sort_buckets(const __grid_constant__ Arguments arguments)
{
    await_stream();
#pragma unroll 1
    for (u32 chunk_begin = 0;;) {
        const Row<Key> row{arguments};
        if (row.count == 0)
            return;

        // Gather the keys. The first and the last bucket lack a splitter, and take the code at that
        // end.
        Code<Key> bounds[2];
        unrolled<2>([&](int i) {
            bounds[i] = row.block + i - 1 < arguments.buckets - 1 ? row.splitter_key(row.block + i)
                                                                  : row.extreme_key(i);
        });
        ChunkSorter<Key> chunk{arguments, row, chunk_begin};
        chunk.find_pieces();
        if (chunk.count == 0)
            return;
        const bool has_lossy_key = chunk.load_codes(bounds[1]);

        // Sort them into bins.
        row.encode(bounds);
        chunk.choose_even_bins(bounds[0], bounds[1]);
        if (chunk.count_bins()) {
            chunk.choose_sampled_bins(bounds[0], bounds[1]);
            chunk.count_bins();
        }
        chunk.stage_in_bins();
        const bool is_lossy = __syncthreads_or(has_lossy_key);

        // Rank them within the bins, and store.
        chunk.rank_and_store_keys(is_lossy);
        chunk.store_by_ranks(is_lossy);
        chunk_begin += chunk.room;
        if (chunk_begin >= chunk.pieces.bucket_count)
            return merge_chunks(arguments, row, chunk.pieces, chunk.room);
        __syncthreads();
    }
}

template <class Key>
pp_sample_sort_kernels kernels()
{
    return {address_of(rank_keys<Key>), address_of(draw_sample<Key>),
            address_of(partition_tiles<Key>), address_of(sort_buckets<Key>)};
}

} // namespace pp::sample_sort
