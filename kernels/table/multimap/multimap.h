/* The kernels of a multimap, as the CUDA back end launches them. */
#ifndef PP_KERNELS_TABLE_MULTIMAP_H
#define PP_KERNELS_TABLE_MULTIMAP_H

#include "kernels/block/expansion.h"
#include "kernels/table/multimap/steps.h"

/* A join of one chunk of the batch's keys. */
struct pp_join_arguments {
    struct pp_multimap_arguments call;
    uint64_t chunk_at, chunk_count;
    struct pp_expansion expansion;
};

struct pp_multimap_kernels {
    const void *step, *count;             /* take pp_multimap_arguments, on any grid */
    const void *join_tiles, *join_pieces; /* for lib/cuda/expansion.h */
};

PP_EXTERN_C struct pp_multimap_kernels pp_multimap_kernels_for(unsigned key_bytes);

#endif
