/* The kernels of segmented and widening scans and of reduce by key, as the CUDA back end launches
 * them. */
#ifndef PP_KERNELS_SCAN_SEGMENTED_SEGMENTED_H
#define PP_KERNELS_SCAN_SEGMENTED_SEGMENTED_H

#include "kernels/block/formats.h"
#include "kernels/block/look_back.h"
#include "kernels/scan/segmented/heads.h"
#include "kernels/scan/segmented/tuning.h"
#include "lib/items/fault.h"

enum { PP_MARK_BLOCK_KEYS = 32 * PP_MARK_THREADS };

/* A block for each tile. */
struct pp_segmented_scan_arguments {
    struct pp_typed_output out;
    struct pp_typed_input in;
    struct pp_typed_input initial;    /* may have no items */
    struct pp_typed_output total_out; /* likewise */
    void *keys_out;
    uint64_t *count_out; /* if not NULL, `out` gets only the last value of each run of keys */
    struct pp_heads heads;
    const uint32_t *bitmap; /* of the heads; NULL for flags of one byte and for rows */
    struct pp_count count;
    struct pp_tile_states states;
    struct pp_monoid operation;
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

PP_EXTERN_C const void *pp_segmented_scan_kernel(struct pp_monoid operation);
PP_EXTERN_C const void *pp_mark_kernel(enum pp_head_source source, unsigned bytes);

#endif
