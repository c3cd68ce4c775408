// How rows are cut into tiles (rows.h). Every row begins at a node of the tile's binary tree, so it
// gets the bits that it would get alone.
#pragma once

#include "kernels/block/look_back.cuh"
#include "kernels/scan/rows/rows.h"

namespace pp::scan
{

// A place in the rows. Both count in the order of the scan, so from the end if it runs backward.
struct Place {
    u64 row, column;
};

template <class Bits, u32 THREADS, u32 BAND_ROWS = 1>
struct RowTiling {
    static constexpr u32 THREAD_ITEMS = PP_SCAN_LEAF_BYTES / sizeof(Bits);
    static constexpr u32 ITEMS = THREADS * THREAD_ITEMS, SHIFT = log2_of(ITEMS);

    const pp_row_tiles &shape;
    u64 length;
    u32 slot_shift = SHIFT;
    u32 row_tiles, tiles;

    // A count source can only lower the number of tiles. Rows of no items still get theirs.
    PP_DEVICE explicit RowTiling(const pp_row_tiles &shape)
        : shape(shape), length(resolve(shape.length))
    {
        if (shape.rows > 1 && length < ITEMS)
            slot_shift = pp_bit_length(max(u32(length), 1u) - 1);
        row_tiles = max(u32((length + ITEMS - 1) / ITEMS), 1u);
        tiles = (u32((shape.rows - 1) >> (SHIFT - slot_shift)) + 1) * row_tiles;
    }

    PP_DEVICE u32 slot_mask() const
    {
        return (1u << slot_shift) - 1;
    }

    // Of a tile's item.
    PP_DEVICE Place place(u32 tile, u32 item) const
    {
        if (shape.rows == 1)
            return {0, u64(tile) * ITEMS + item};
        const u32 row = row_of(tile);
        return {(u64(row) << (SHIFT - slot_shift)) + (item >> slot_shift),
                u64(tile - row * row_tiles) * ITEMS + (item & slot_mask())};
    }

    // The lowest index in the arrays of so many rows and columns from `first` on.
    PP_DEVICE u64 lowest_index(Place first, u32 rows, u32 columns) const
    {
        const u64 column = shape.backward ? length - columns - first.column : first.column;
        if (shape.rows == 1)
            return column;
        return (shape.backward ? shape.rows - rows - first.row : first.row) * shape.pitch + column;
    }

    // From the whole block. The tile may be past the last. Tiles that need no others take no turns.
    template <class Meanwhile>
    PP_DEVICE ClaimedTile claim(Meanwhile meanwhile) const
    {
        if (!looks_back())
            return {blockIdx.x, 0};
        ClaimedTile tile = claim_tile(shape.states, Tiling(tiles, 1, false), 1, meanwhile);
        tile.index = tile_at_turn(tile.index);
        // claim_tile() counts on a span being written for each 32 tiles, but rows can have fewer.
        if (threadIdx.x == 0 && tile.index < tiles / PP_SPAN_TILES &&
            tile.index >= u32(shape.rows) * (row_tiles / PP_SPAN_TILES))
            *slot_at(shape.states.spans, tile.index, 0) = 0;
        return tile;
    }

    // From the whole block: asks L2 for the tile that a later block is likely to claim.
    PP_DEVICE void prefetch_ahead(const void *array) const
    {
        const u32 tile = tile_at_turn(blockIdx.x + shape.prefetch_tiles);
        if (tile >= tiles)
            return;
        const Place first = place(tile, 0);
        const u32 items = u32(min(length - first.column, u64(ITEMS)));
        prefetch(static_cast<const Bits *>(array) + lowest_index(first, 1, items), items);
    }

    PP_DEVICE bool looks_back() const
    {
        return shape.states.counter;
    }

    // From one whole warp: LookBack's calls, within the tile's row.
    template <class Op>
    PP_DEVICE void publish(ClaimedTile tile, typename Op::Sum aggregate) const
    {
        if (looks_back())
            LookBack<Op>{shape.states, tile}.publish(aggregate);
    }

    template <class Op>
    PP_DEVICE u32 list_nodes(ClaimedTile tile, typename Op::Sum aggregate,
                             typename Op::Sum *list) const
    {
        if (!looks_back())
            return 0;
        LookBack<Op> look_back{shape.states, tile};
        const u32 row = row_of(tile.index);
        look_back.first_tile = row * row_tiles;
        look_back.first_span = row * (row_tiles / PP_SPAN_TILES);
        return look_back.list_nodes(list, aggregate);
    }

    template <class Op>
    PP_DEVICE u32 look_back(ClaimedTile tile, typename Op::Sum aggregate,
                            typename Op::Sum *list) const
    {
        publish<Op>(tile, aggregate);
        return list_nodes<Op>(tile, aggregate, list);
    }

    // The set bits of this thread's place in its slot.
    PP_DEVICE u32 thread_halves() const
    {
        return threadIdx.x & slot_mask() / THREAD_ITEMS;
    }

    PP_DEVICE bool crosses_warps() const
    {
        return slot_mask() >= WARP * THREAD_ITEMS || looks_back();
    }

  private:
    // Rows go in bands, and a band column by column. So a tile's predecessors have had a head
    // start, and it seldom holds its shared memory idle while it waits for them.
    PP_DEVICE u32 tile_at_turn(u32 turn) const
    {
        if (BAND_ROWS == 1 || shape.rows == 1 || turn >= tiles)
            return turn;
        const u32 first_row = turn / row_tiles / BAND_ROWS * BAND_ROWS;
        const u32 rows = min(u32(shape.rows) - first_row, BAND_ROWS);
        const u32 in_band = turn - first_row * row_tiles;
        return (first_row + in_band % rows) * row_tiles + in_band / rows;
    }

    // Or the group of short rows.
    PP_DEVICE u32 row_of(u32 tile) const
    {
        return shape.rows == 1 ? 0 : tile / row_tiles;
    }
};

} // namespace pp::scan
