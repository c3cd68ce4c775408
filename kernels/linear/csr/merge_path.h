/* The merge path that cuts a CSR product into tiles, in C that both back ends compile. It visits
 * each row's entries and then its end, so entry e of row r is step e + r. See doc/linear.md. */
#ifndef PP_KERNELS_LINEAR_CSR_MERGE_PATH_H
#define PP_KERNELS_LINEAR_CSR_MERGE_PATH_H

#include "lib/items/offsets.h"

#include <stdbool.h>

/* These fix the bracketing of float sums, so they are not tuning. */
enum {
    PP_CSR_TILE_STEPS = 2016,
    PP_CSR_SERIAL_ITEMS = 64, /* the longest sum that is one serial fold */
    PP_CSR_LANES = 32         /* the interleaved folds of a longer one */
};

struct pp_csr_product {
    void *y;
    const void *entries, *offsets, *columns, *x;
    uint64_t count, rows;
    uint64_t x_count; /* not 0 if there are entries; a wrong column reads the last item */
    uint64_t tiles;
    uint64_t *first_rows; /* workspace: pp_csr_rows_before() each tile, and the end */
    void *carries;        /* workspace: each tile's sum for the row that it leaves open */
    uint32_t index_bytes;
    bool accumulate;
    uint64_t given_count; /* the caller's; `count` is set to 0 if x is empty */
    struct pp_fault_sink faults;
};

/* `ended_rows` + `entries` is at most PP_CSR_TILE_STEPS. */
struct pp_csr_tile {
    uint64_t first_row, first_entry;
    uint32_t ended_rows, entries;
};

PP_GENERIC uint64_t pp_csr_offset(const struct pp_csr_product *product, uint64_t row)
{
    return pp_lesser(pp_index_at(product->offsets, product->index_bytes, row), product->count);
}

PP_GENERIC uint64_t pp_csr_first_step(const struct pp_csr_product *product, uint64_t tile)
{
    return pp_lesser(tile * PP_CSR_TILE_STEPS, product->count + product->rows);
}

/* The merge path search: how many rows end before the tile. Every search starts from the same
 * range, so even with wrong offsets the answers ascend, and no tile gets entries past `count`. */
PP_GENERIC uint64_t pp_csr_rows_before(const struct pp_csr_product *product, uint64_t tile)
{
    const uint64_t step = pp_csr_first_step(product, tile);
    uint64_t low = 0;
    for (uint64_t high = product->rows; low < high;) {
        const uint64_t row = (low + high) / 2;
        if (pp_csr_offset(product, row + 1) + row < step)
            low = row + 1;
        else
            high = row;
    }
    return low;
}

PP_GENERIC struct pp_csr_tile pp_csr_tile_at(const struct pp_csr_product *product, uint64_t index)
{
    const uint64_t step = pp_csr_first_step(product, index);
    const uint64_t steps = pp_csr_first_step(product, index + 1) - step;
    const uint64_t row = product->first_rows[index];
    const uint64_t ended = pp_lesser(product->first_rows[index + 1] - row, steps);
    const struct pp_csr_tile tile = {row, step - row, (uint32_t)ended, (uint32_t)(steps - ended)};
    return tile;
}

/* The place of an offset among the tile's entries, or the nearer end of them. */
PP_GENERIC uint32_t pp_csr_place(const struct pp_csr_tile *tile, uint64_t offset)
{
    return offset < tile->first_entry
               ? 0
               : (uint32_t)pp_lesser(offset - tile->first_entry, tile->entries);
}

/* The first tile whose carry-out belongs to the first row that ends in `tile`; else `tile`. */
PP_GENERIC uint64_t pp_csr_first_carry(const struct pp_csr_product *product, uint64_t tile)
{
    const uint64_t row = product->first_rows[tile];
    if (row == product->first_rows[tile + 1])
        return tile;
    return pp_lesser((pp_csr_offset(product, row) + row) / PP_CSR_TILE_STEPS, tile);
}

#endif
