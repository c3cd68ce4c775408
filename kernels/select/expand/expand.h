/* The kernels of expand, as lib/cuda/expansion.c launches them. */
#ifndef PP_KERNELS_SELECT_EXPAND_H
#define PP_KERNELS_SELECT_EXPAND_H

#include "kernels/block/expansion.h"
#include "kernels/select/expand/tuning.h"

struct pp_expand_arguments {
    void *owners_out, *ranks_out; /* may be NULL */
    const void *in;               /* counts or offsets */
    const void *first_ranks;      /* may be NULL */
    struct pp_count count;
    struct pp_expansion expansion;
    bool from_offsets;
};

struct pp_expand_kernels {
    const void *tiles, *pieces;
};

PP_EXTERN_C struct pp_expand_kernels pp_expand_kernels_for(unsigned index_bytes);

#endif
