/* The merge kernels, as the CUDA back end launches them. */
#ifndef PP_KERNELS_SORT_MERGE_MERGE_H
#define PP_KERNELS_SORT_MERGE_MERGE_H

#include "kernels/block/units.h"
#include "kernels/sort/merge/tuning.h"
#include "lib/items/fault.h"

struct pp_merge_side {
    const void *keys;
    const char *values;
    pp_u64 count;
};

struct pp_merge_arguments {
    void *keys_out; /* may be NULL */
    char *values_out;
    struct pp_merge_side a, b;
    pp_u64 *splits; /* for each tile but the last, how many keys of a come before its end */
    struct pp_order order;
    uint32_t tiles, tile_items;
    uint32_t value_bytes;
    struct pp_units units; /* of the values, unless they are indices */
    bool indices;
    struct pp_fault_sink faults;
};

struct pp_merge_kernels {
    const void *split; /* a thread for each split */
    const void *merge; /* a block for each tile */
    uint32_t max_tile_items;
};

PP_EXTERN_C struct pp_merge_kernels pp_merge_kernels_for(unsigned key_bytes);

#endif
