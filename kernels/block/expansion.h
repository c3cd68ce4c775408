/* Where the two kernels of an expansion (expansion.cuh) put its outputs, as lib/cuda/expansion.c
 * sets them up. */
#ifndef PP_KERNELS_BLOCK_EXPANSION_H
#define PP_KERNELS_BLOCK_EXPANSION_H

#include "kernels/block/look_back.h"
#include "lib/items/fault.h"

/* Tuning. */
enum {
    PP_EXPANSION_WINDOW_ROWS = 8, /* of outputs that a warp writes between barriers */
    PP_EXPANSION_WAVES = 16       /* the most blocks for pieces, over those that run at once */
};

struct pp_expansion {
    struct pp_tile_states states;
    uint64_t *tile_starts;   /* and the last tile's end; NULL if there can be no whole piece */
    const uint64_t *earlier; /* where the outputs start; NULL for 0 */
    uint64_t *count_out;     /* where they end; may be NULL */
    uint64_t capacity;
    uint32_t skew;               /* the outputs by which their array is past a line of the cache */
    uint32_t prefetch_tiles;     /* how far ahead of the running tiles to fetch into L2 */
    struct pp_fault_sink faults; /* for PP_TOO_MANY_OUTPUTS */
};

#endif
