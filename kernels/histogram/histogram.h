/* The histogram kernel, as the CUDA back end launches it: any grid that leaves each block fewer
 * than 2^32 items. It adds to the counts, and checks any edges. */
#ifndef PP_KERNELS_HISTOGRAM_H
#define PP_KERNELS_HISTOGRAM_H

#include "kernels/histogram/even_bins.h"
#include "kernels/histogram/tuning.h"
#include "lib/items/fault.h"

/* Items of one byte have a counter for each value rather than each bin. */
enum { PP_HISTOGRAM_BYTE_VALUES = 256 };

/* Shared memory holds the tree of edges, and then the counters or the cache. */
struct pp_histogram_arguments {
    uint64_t *counts_out;
    const void *in;
    const void *edges; /* NULL for even bins */
    struct pp_count count;
    struct pp_even_bins even;
    struct pp_order order;
    struct pp_number type;
    uint32_t bins;
    uint32_t skew; /* the items by which `in` is past a multiple of 16 bytes */
    uint32_t tree_levels, tree_bytes;
    uint32_t copies;      /* of each counter: a power of two, or 0 for the cache */
    bool closes_last_bin; /* of given edges */
    struct pp_fault_sink faults;
};

PP_EXTERN_C const void *pp_histogram_kernel(unsigned item_bytes);

#endif
