/* The kernels of float scans and recurrences, as the CUDA back end launches them: a block for each
 * tile. An array is one row. */
#ifndef PP_KERNELS_SCAN_ROWS_ROWS_H
#define PP_KERNELS_SCAN_ROWS_ROWS_H

#include "kernels/block/look_back.h"
#include "kernels/scan/rows/bracketing.h"
#include "kernels/scan/rows/tuning.h"
#include "lib/items/operators.h"

#include <parprim/base.h>

enum {
    PP_FLOAT_SCAN_THREADS = PP_SCAN_SPAN_BYTES / PP_SPAN_TILES / PP_SCAN_LEAF_BYTES,
    PP_RECURRENCE_THREADS = PP_RECURRENCE_SPAN_BYTES / PP_SPAN_TILES / PP_SCAN_LEAF_BYTES
};

/* A row of more than half a tile has tiles of its own. Shorter rows share a tile, in which each has
 * a *slot*: its length, rounded up to a power of two. */
struct pp_row_tiles {
    struct pp_count length;
    pp_u64 rows, pitch;
    struct pp_tile_states states; /* all 0 if no row has two tiles */
    uint32_t prefetch_tiles;      /* how far ahead of the running tiles to fetch into L2 */
    bool backward;
};

struct pp_float_scan_arguments {
    void *out;
    const void *in;
    struct pp_row_tiles tiles;
    const void *initial; /* may be NULL, and is if there are several rows */
    void *total_out;     /* likewise */
    bool exclusive;
};

/* Dynamic shared memory holds a tile of `b`, and one of `a` unless that is one factor. */
struct pp_recurrence_arguments {
    void *out;
    const void *a, *b;
    struct pp_row_tiles tiles;
    const void *initial; /* may be NULL */
    void *final_out;     /* likewise */
    bool one_factor;
};

/* Each is a module of its own, so a plan loads no other width. */
PP_EXTERN_C const void *pp_scan_float_16(parprim_type type, enum pp_operator op);
PP_EXTERN_C const void *pp_scan_float_32(enum pp_operator op);
PP_EXTERN_C const void *pp_scan_float_64(enum pp_operator op);
PP_EXTERN_C const void *pp_array_sum_kernel(bool backward); /* in the module of F32 */
PP_EXTERN_C const void *pp_recurrence_kernel(parprim_type type);

#endif
