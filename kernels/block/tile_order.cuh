// How a single-pass kernel cuts its array into tiles and hands them out, one to each block.
//
// CUDA does not promise to start blocks in the order of their indices, so each claims its tile from
// a counter. A block then waits only for running ones, which is safe on a GPU that is shared.
#pragma once

#include "kernels/block/look_back.h"
#include "kernels/block/prefetch.cuh"

namespace pp
{

// Tiles are cut from the first item, which keeps them aligned, and are numbered in the order of the
// scan. No items make one empty tile, which writes the total.
struct Tiling {
    u64 count;
    u32 tile_items, tiles;
    bool backward;

    PP_DEVICE Tiling(u64 count, u32 tile_items, bool backward)
        : count(count), tile_items(tile_items), backward(backward)
    {
        // A power of two that is known only at run time would otherwise cost a 64-bit division.
        const u64 padded = count + tile_items - 1;
        const bool shifts = __popc(tile_items) == 1;
        tiles = max(u32(shifts ? padded >> (31 - __clz(tile_items)) : padded / tile_items), 1u);
    }

    // In the array.
    PP_DEVICE u64 first(u32 tile) const
    {
        return u64(backward ? tiles - 1 - tile : tile) * tile_items;
    }

    PP_DEVICE u32 size(u32 tile) const
    {
        return u32(min(count - first(tile), u64(tile_items)));
    }

    // From the whole block: asks L2 for the tile that a block `distance` later is likely to claim.
    PP_DEVICE void prefetch_ahead(const void *array, u32 item_bytes, u32 distance) const
    {
        const u32 tile = blockIdx.x + distance;
        if (tile < tiles)
            prefetch(static_cast<const u8 *>(array) + first(tile) * item_bytes,
                     size(tile) * item_bytes);
    }
};

struct ClaimedTile {
    u32 index; // may be past the last tile, if a count source has lowered the count
    u32 epoch; // the number of earlier launches, which a replayed graph cannot pass as an argument
};

// A slot has a 32-byte sector for each channel, so that a kernel can look back for two things at
// once.
constexpr u32 SECTOR_WORDS = 4, CHANNELS = 2;
static_assert(CHANNELS * SECTOR_WORDS * sizeof(u64) <= PP_SLOT_BYTES);

PP_DEVICE u64 *slot_at(char *slots, u32 index, u32 channel)
{
    return reinterpret_cast<u64 *>(slots + size_t(index) * PP_SLOT_BYTES) + channel * SECTOR_WORDS;
}

// A descriptor holds 30 bits of its epoch, so one left for 2^30 launches would look fresh. Each
// launch therefore clears one slot, in rotation, unless it is going to write it.
PP_DEVICE void clear_idle_slot(const pp_tile_states &states, u32 epoch, u32 tiles, u32 channels)
{
    const u32 tile = epoch % states.tile_slots, span = tile / PP_SPAN_TILES;
#pragma unroll 1
    for (u32 word = 0; word < CHANNELS * SECTOR_WORDS; word++) {
        const u32 written = word / SECTOR_WORDS < channels ? tiles : 0;
        if (tile >= written)
            slot_at(states.tiles, tile, 0)[word] = 0;
        if (span >= written / PP_SPAN_TILES)
            slot_at(states.spans, span, 0)[word] = 0;
    }
}

// From the whole block, which runs meanwhile() to hide the atomic's latency. Contains one barrier.
// `channels` is how many look-backs the kernel does for a tile: 1 or 2. A grid of one block has no
// tile states.
template <class Meanwhile>
PP_DEVICE const ClaimedTile &claim_tile(const pp_tile_states &states, const Tiling &tiling,
                                        u32 channels, Meanwhile meanwhile)
{
    __shared__ ClaimedTile claimed;
    if (threadIdx.x == 0) {
        const u64 ticket = gridDim.x > 1 ? atomicAdd(states.counter, 1) : 0;
        const u32 index = u32(ticket), epoch = ticket >> 32;
        claimed = {index, epoch};
        if (gridDim.x > 1 && index == gridDim.x - 1) {
            atomicExch(states.counter, u64(epoch + 1) << 32);
            clear_idle_slot(states, epoch, tiling.tiles, channels);
        }
    }
    meanwhile();
    __syncthreads();
    return claimed;
}

} // namespace pp
