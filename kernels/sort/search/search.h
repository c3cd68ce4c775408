/* The search kernel, as the CUDA back end launches it: any grid. */
#ifndef PP_KERNELS_SORT_SEARCH_SEARCH_H
#define PP_KERNELS_SORT_SEARCH_SEARCH_H

#include "kernels/sort/search/tuning.h"
#include "lib/items/interface.h"

struct pp_search_arguments {
    void *indices_out;
    const void *queries;
    const void *sorted;
    struct pp_count count, sorted_count;
    struct pp_order order;
    uint32_t tree_levels; /* shared memory holds 2^this codes, of at least 4 bytes */
    uint32_t index_bytes;
    uint32_t bucket_shift, bucket_bits; /* see struct pp_search_plan */
    bool upper_bound;
};

PP_EXTERN_C const void *pp_search_kernel(unsigned key_bytes);

#endif
