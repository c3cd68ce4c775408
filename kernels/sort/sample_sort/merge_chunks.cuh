// A bucket too large for shared memory is sorted in chunks, which its block then merges in pairs.
// Each item finds its place by a binary search of the other run, and moves there by way of the
// scratch arrays. That is slow, and the sample is large enough that hardly any call needs it.
#pragma once

#include "kernels/sort/sample_sort/pieces.cuh"

namespace pp::sample_sort
{

// Where the item at `position` goes when sorted runs of `width`, a power of two, are merged in
// pairs.
template <class Key>
PP_DEVICE u32 merged_position(const Row<Key> &row, const Key *keys, u32 count, u32 width,
                              u32 position)
{
    const bool is_second = position & width;
    const u32 other_begin = (position ^ width) & -width;
    const Code<Key> code = row.code_of(keys[position]);
    u32 preceding = 0;
#pragma unroll 1
    for (u32 step = width; step > 0; step /= 2) {
        const u32 tried = preceding + step;
        if (tried > width || other_begin + tried > count)
            continue;
        const Code<Key> other = row.code_of(keys[other_begin + tried - 1]);
        preceding = other < code || (is_second && other == code) ? tried : preceding;
    }
    return (position & ~width) + preceding;
}

// `pieces` were found for the last chunk. Contains barriers.
template <class Key>
PP_DEVICE void merge_chunks(const Arguments &arguments, const Row<Key> &row, const Pieces &pieces,
                            u32 chunk_room)
{
    const u32 begin = pieces.bucket_begin, count = pieces.bucket_count,
              last_chunk = (count - 1) & -chunk_room;
#pragma unroll 1
    for (u32 pass = 0; chunk_room << pass / 2 < count; pass++) {
        const bool merges = pass % 2 == 0; // the passes in between copy back
        const pp_sort_rows &to = merges ? arguments.scratch : arguments.out;
        const pp_sort_rows &from = merges ? arguments.out : arguments.scratch;
        __syncthreads();
#pragma unroll 1
        for (u32 i = threadIdx.x; i < count; i += blockDim.x) {
            const u32 position = merges ? merged_position(row, row.keys(from) + begin, count,
                                                          chunk_room << pass / 2, i)
                                        : i;
            const u32 in_scratch = pieces.source(position, last_chunk);
            const u32 target = merges ? in_scratch : begin + i,
                      source = merges ? begin + i : in_scratch;
            row.keys(to)[target] = row.keys(from)[source];
            if (arguments.value_bytes)
                row.copy_value(row.values(to, target), row.values(from, source), 0);
        }
    }
}

} // namespace pp::sample_sort
