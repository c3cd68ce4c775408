/* The sort of an array of 16-bit keys alone, which are never moved: it counts each of the 65,536
 * keys, scans the counts, and writes each key as often as it was counted. */
#ifndef PP_KERNELS_SORT_COUNTING_SORT_H
#define PP_KERNELS_SORT_COUNTING_SORT_H

#include "lib/items/codes.h"
#include "lib/items/interface.h"

enum {
    PP_COUNTING_CODES = 1 << 16,
    PP_COUNTING_THREADS = 1024,
    PP_COUNTING_LOADS = 4, /* vectors in flight for each thread */
    PP_COUNTING_SCAN_LOADS = 21,
    PP_COUNTING_FILL_THREADS = 256,
    PP_COUNTING_FILL_VECTORS = 16 /* the most for each thread */
};

struct pp_counting_sort_arguments {
    const uint16_t *in;
    uint16_t *out;
    struct pp_count count;
    struct pp_order order;
    pp_u64 *counts; /* by code; zeros at first */
    /* For each run of equal keys in the output, its end above its key. Their number follows the
     * room for PP_COUNTING_CODES. */
    pp_u64 *runs;
    uint32_t thread_vectors; /* of the fill */
    uint32_t
        part_bits; /* a block has counters only for the keys with some value of these low bits */
};

struct pp_counting_sort_kernels {
    const void *count;     /* a multiple of 2^part_bits blocks, with 4 bytes for each counter */
    const void *list_runs; /* a thread for each code */
    const void *fill;
};

PP_EXTERN_C struct pp_counting_sort_kernels pp_counting_sort_16(void);

#endif
