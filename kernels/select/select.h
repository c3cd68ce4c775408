/* The select kernels, as the CUDA back end launches them: one block per tile. */
#ifndef PP_KERNELS_SELECT_H
#define PP_KERNELS_SELECT_H

#include "kernels/block/look_back.h"
#include "kernels/block/units.h"
#include "kernels/select/tuning.h"

/* A warp tests this many rows of 32 items: at most one for each lane. */
#define PP_SELECT_ROWS(bytes)                                                                      \
    ((bytes)*32 > PP_SELECT_TESTED_BYTES ? PP_SELECT_TESTED_BYTES / (bytes) : 32)

enum pp_select_pass {
    PP_SELECT_KEEP,
    PP_SELECT_COUNT,    /* writes only `count_out` */
    PP_SELECT_PARTITION /* reads it */
};

struct pp_select_arguments {
    void *out;
    void *run_lengths_out; /* may be NULL */
    uint64_t *count_out;
    const void *in;
    const void *tested;
    struct pp_count count;
    struct pp_tile_states states;
    struct pp_units units; /* of an item of `out` */
    struct pp_order order;
    pp_u64 value[2];
    uint32_t tile_items;     /* at most PP_SELECT_THREADS times the rows */
    uint32_t prefetch_tiles; /* how far ahead of the running tiles to fetch into L2 */
    uint32_t tested_bytes, index_bytes;
    enum pp_select_pass pass;
    bool keeps_less, keeps_equal, keeps_greater, keeps_nan;
    bool keeps_run_heads; /* instead of comparing with `value` */
    bool indices, backward;
};

PP_EXTERN_C const void *pp_select_flagged_kernel(void);
PP_EXTERN_C const void *pp_select_typed_kernel(unsigned bytes);

#endif
