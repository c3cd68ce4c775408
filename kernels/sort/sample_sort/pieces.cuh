// Where a bucket's items lie in the scratch arrays: in a piece of each tile. Positions in the
// bucket run through the pieces in order, which is the order of the input.
#pragma once

#include "kernels/block/collectives.cuh"
#include "kernels/sort/sample_sort/row.cuh"

namespace pp::sample_sort
{

// A *chunk* is as much of the bucket as is sorted at once: nearly always all of it.
struct Pieces {
    // For 32 positions of the chunk: the piece of the first, and a bit for each other that begins
    // one.
    struct alignas(8) Run {
        u32 first_piece, heads;
    };

    // In shared memory. Empty pieces are left out.
    u32 *const shifts;                       // from a position in the bucket to the scratch row
    u32 *const begins = shifts + blockDim.x; // as positions in the bucket
    Run *const runs = reinterpret_cast<Run *>(begins + blockDim.x);

    u32 bucket_begin = 0, bucket_count = 0; // in the output row

    // From the whole block, with a thread for each tile. Contains barriers.
    template <class Key>
    PP_DEVICE void find(const Arguments &arguments, const Row<Key> &row, u32 chunk_begin,
                        u32 chunk_room)
    {
        __shared__ uint4 of_warps[WARP];
        u32 start = 0, count = 0;
        if (threadIdx.x * arguments.tile_keys < row.count) {
            const u64 tile = u64(row.number) * arguments.tiles + threadIdx.x;
            const u16 *starts =
                arguments.starts + tile * ((1u << arguments.levels) + 2) + row.block;
            start = starts[0];
            count = starts[1] - start;
        }
        begins[threadIdx.x] = ~0u;
        if (threadIdx.x < chunk_room / WARP)
            runs[threadIdx.x] = {};

        // Add up the items, the items of earlier buckets, and the pieces that are not empty.
        const u32 through = warp_inclusive_sum(count), before = warp_sum(start);
        const u32 filled = __ballot_sync(ALL_LANES, count);
        if (lane() == WARP - 1)
            of_warps[warp()] = {through, before, u32(__popc(filled)), 0};
        __syncthreads();
        const uint4 sums = lane() < blockDim.x / WARP ? of_warps[lane()] : uint4();
        bucket_count = warp_sum(sums.x);
        bucket_begin = warp_sum(sums.y);
        const u32 begin = warp_sum(lane() < warp() ? sums.x : 0) + through - count;
        const u32 piece = warp_sum(lane() < warp() ? sums.z : 0) + __popc(filled & lanes_below());
        if (count > 0) {
            begins[piece] = begin;
            shifts[piece] = threadIdx.x * arguments.tile_keys + start - begin + chunk_begin;
            mark(piece, begin - chunk_begin, count, chunk_room);
        }
        __syncthreads();
    }

    // The index in the scratch row of the chunk's item `position` + 32 `rows`.
    PP_DEVICE u32 source_in_chunk(u32 position, int rows) const
    {
        const Run run = (runs + position / WARP)[rows];
        return position + rows * WARP +
               shifts[run.first_piece + __popc(run.heads << (WARP - 1 - lane()))];
    }

    // The same for any of the bucket's items, by a search. `chunk_begin` is the one that find()
    // had.
    PP_DEVICE u32 source(u32 position, u32 chunk_begin) const
    {
        u32 piece = 0;
#pragma unroll 1
        for (u32 step = blockDim.x / 2; step > 0; step /= 2)
            piece += begins[piece + step] <= position ? step : 0;
        return position + shifts[piece] - chunk_begin;
    }

  private:
    // `begin` is relative to the chunk, and may lie outside it.
    PP_DEVICE void mark(u32 piece, int begin, int count, int chunk_room) const
    {
        if (u32(begin) < u32(chunk_room) && u32(begin) % WARP)
            atomicOr(&runs[u32(begin) / WARP].heads, 1u << u32(begin) % WARP);
        const int end = min(begin + count, chunk_room);
#pragma unroll 1
        for (int run = (max(begin, 0) + WARP - 1) / WARP; run * int(WARP) < end; run++)
            runs[run].first_piece = piece;
    }
};

} // namespace pp::sample_sort
