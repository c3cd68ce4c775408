/* The scatter that keeps items whole, as the CUDA back end launches it: any grid. */
#ifndef PP_KERNELS_SORT_PERMUTE_LOCKED_SCATTER_H
#define PP_KERNELS_SORT_PERMUTE_LOCKED_SCATTER_H

#include "kernels/block/units.h"
#include "kernels/sort/permute/tuning.h"

struct pp_locked_scatter_arguments {
    char *out;
    const char *in;
    const void *indices;
    struct pp_count count;
    pp_u64 out_count;
    uint32_t item_bytes, index_bytes;
    uint32_t batch_items; /* from 1 to PP_PERMUTE_THREADS */
    struct pp_units units;
};

PP_EXTERN_C const void *pp_locked_scatter_kernel(void);

#endif
