/* The kernel of scans that do not round, as the CUDA back end launches it: a block per tile. */
#ifndef PP_KERNELS_SCAN_H
#define PP_KERNELS_SCAN_H

#include "kernels/block/look_back.h"
#include "kernels/block/units.h"
#include "kernels/scan/tuning.h"
#include "lib/items/operators.h"

#include <parprim/base.h>

enum {
    PP_SCAN_THREADS = 32 * PP_SCAN_TILE_WARPS,
    PP_SCAN_TILE_BYTES = PP_SCAN_THREADS * PP_SCAN_WARP_ROWS * PP_VECTOR_BYTES
};

/* What a plain sum needs comes first: each further cache line of these delays a short scan. */
struct pp_scan_arguments {
    void *out;
    const void *in;
    struct pp_count count;
    struct pp_tile_states states;
    pp_u64 neutral;          /* the bits of an item that changes no sum */
    uint32_t prefetch_tiles; /* how far ahead of the running tiles to fetch into L2 */
    bool exclusive;
    bool backward;
    const void *initial;   /* may be NULL */
    void *total_out;       /* likewise */
    pp_u64 identity;       /* the bits of an exclusive scan's first output */
    struct pp_order order; /* for PP_OP_GREATEST and PP_OP_OR */
};

/* Each is a module of its own, so a plan loads no other width. */
PP_EXTERN_C const void *pp_scan_integer_8(enum pp_operator op);
PP_EXTERN_C const void *pp_scan_integer_16(enum pp_operator op);
PP_EXTERN_C const void *pp_scan_integer_32(enum pp_operator op);
PP_EXTERN_C const void *pp_scan_integer_64(enum pp_operator op);

#endif
