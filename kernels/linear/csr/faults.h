/* The data faults of a CSR product, in C that both back ends compile. The fast path only flags a
 * tile in which it loaded a descending offset or a large column. These functions then check it
 * exactly, since a column outside all rows may be anything. */
#ifndef PP_KERNELS_LINEAR_CSR_FAULTS_H
#define PP_KERNELS_LINEAR_CSR_FAULTS_H

#include "kernels/linear/csr/merge_path.h"

/* Once for a product, for what no tile can see: an offset past the count, or entries without x. */
PP_GENERIC void pp_csr_check_ends(const struct pp_csr_product *product)
{
    const uint64_t begin = pp_index_at(product->offsets, product->index_bytes, 0);
    const uint64_t end = pp_index_at(product->offsets, product->index_bytes, product->rows);
    if (end > product->given_count)
        pp_note_fault(product->faults, PP_FAULT_OFFSET_PAST_COUNT, product->rows);
    else if (product->x_count == 0 && begin < end)
        pp_note_fault(product->faults, PP_FAULT_COLUMN, begin);
}

/* Only wrong offsets give a tile more rows than it has steps. */
PP_GENERIC bool pp_csr_skips_rows(const struct pp_csr_product *product, uint64_t index,
                                  const struct pp_csr_tile *tile)
{
    return tile->first_row + tile->ended_rows != product->first_rows[index + 1];
}

/* Checks every `stride`th row and entry of a tile, from the `first` on. */
PP_GENERIC void pp_csr_check_tile(const struct pp_csr_product *product, uint64_t index,
                                  uint32_t first, uint32_t stride)
{
    const struct pp_csr_tile tile = pp_csr_tile_at(product, index);
    if (!pp_check_segments(product->faults, product->offsets, product->index_bytes,
                           tile.first_row + first, product->first_rows[index + 1], stride,
                           product->given_count))
        return;
    const uint32_t end = pp_csr_place(&tile, pp_csr_offset(product, product->rows));
    PP_RARE_LOOP
    for (uint32_t at = pp_csr_place(&tile, pp_csr_offset(product, 0)) + first; at < end;
         at += stride) {
        const uint64_t entry = tile.first_entry + at;
        if (pp_index_at(product->columns, product->index_bytes, entry) >= product->x_count) {
            pp_note_fault(product->faults, PP_FAULT_COLUMN, entry);
            return;
        }
    }
}

#endif
