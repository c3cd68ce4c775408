/* The kernels of segmented and widening scans and of reduce by key, as the CUDA back end launches
 * them. */
#ifndef PP_KERNELS_SCAN_SEGMENTED_SEGMENTED_H
#define PP_KERNELS_SCAN_SEGMENTED_SEGMENTED_H

#include "kernels/reduce/reduce.h"
#include "kernels/scan/segmented/heads.h"
#include "kernels/scan/segmented/tuning.h"
#include "lib/items/fault.h"

enum { PP_SEGMENTED_THREADS = PP_SEGMENTED_TILE_GROUPS, PP_MARK_BLOCK_KEYS = 32 * PP_MARK_THREADS };

/* A block for each tile. */
struct pp_segmented_scan_arguments {
    struct pp_reduce_output out;
    struct pp_reduce_input in;
    struct pp_reduce_input initial;    /* may have no items */
    struct pp_reduce_output total_out; /* likewise */
    void *keys_out;
    uint64_t *count_out; /* if not NULL, `out` gets only the last value of each run of keys */
    struct pp_heads heads;
    const uint32_t *bitmap; /* of the heads; NULL for flags of one byte and for rows */
    struct pp_count count;
    struct pp_scan_board board;
    struct pp_reduce_instance operation;
    uint32_t prefetch_tiles; /* how far ahead of the running tiles to fetch into L2 */
    bool exclusive, backward;
};

/* For keys and flags, a block for each PP_MARK_BLOCK_KEYS. For offsets, a thread for each segment,
 * which also checks it, and the bitmap must be clear. With no items it may be NULL. */
struct pp_mark_arguments {
    uint32_t *bitmap;
    struct pp_heads heads;
    struct pp_count count;
    struct pp_order order; /* of the keys */
    struct pp_fault_sink faults;
};

PP_EXTERN_C const void *pp_segmented_scan_kernel(struct pp_reduce_instance operation);
PP_EXTERN_C const void *pp_mark_kernel(enum pp_head_source source, unsigned bytes);

#endif
