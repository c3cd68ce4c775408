/* The permute kernels, as the CUDA back end launches them: a block for each tile of units. */
#ifndef PP_KERNELS_SORT_PERMUTE_PERMUTE_H
#define PP_KERNELS_SORT_PERMUTE_PERMUTE_H

#include "kernels/block/units.h"
#include "kernels/sort/permute/tuning.h"

enum { PP_PERMUTE_TILE_UNITS = PP_PERMUTE_THREADS * PP_PERMUTE_THREAD_UNITS };

struct pp_permute_arguments {
    char *out;
    const char *in;
    const void *indices; /* may be NULL */
    const void *offsets; /* may be NULL */
    struct pp_count length;
    pp_u64 rows, segments, indexed_length;
    pp_u64 out_row_bytes, in_row_bytes, index_pitch;
    uint32_t out_item_bytes, in_item_bytes, index_bytes, offset_bytes;
    struct pp_units units; /* a copy uses only `bytes`, which need not divide an item */
    bool scatters;
};

struct pp_permute_kernels {
    const void *single_units; /* one row, with indices, and items of one unit */
    const void *one_row;      /* with indices */
    const void *rows;         /* anything */
    const void *copy;         /* one row of whole items, without indices */
};

PP_EXTERN_C struct pp_permute_kernels pp_all_permute_kernels(void);

#endif
