/* Top-k's compile-time tuning, measured on an H100. lib/sort/top_k/cuda_layout.c chooses the sizes
 * of blocks and chunks. None of it changes a result. */
#ifndef PP_KERNELS_SORT_TOP_K_TUNING_H
#define PP_KERNELS_SORT_TOP_K_TUNING_H

enum {
    PP_TOP_K_WARP_KEYS = 512,    /* the longest row that a warp takes */
    PP_TOP_K_WARP_THREADS = 128, /* of a block of such warps */
    PP_TOP_K_SORTED_K = 128,     /* up to this k, ranking the items costs less than a launch */

    /* The register budget: 64 a thread. */
    PP_TOP_K_THREADS_PER_SM = 1024,
    PP_TOP_K_THREAD_VECTORS = 4, /* of a tile */
    PP_TOP_K_LOADS = 4,          /* in flight for each thread, where it reads single keys */

    PP_TOP_K_PREFETCHED_TILES = 3, /* of a plain row, which arrive while it is sampled */

    /* The filter's guess lies this many standard deviations past the k-th key, and a margin. */
    PP_TOP_K_GUESS_DEVIATIONS = 4,
    PP_TOP_K_FILTER_BITS = 9,         /* of a digit, as it prunes */
    PP_TOP_K_GUESS_SLACK_DIVISOR = 4, /* a guess this much too high saves a digit */

    PP_TOP_K_RADIX_THREADS = 512,
    PP_TOP_K_RADIX_BITS = 11,
    PP_TOP_K_LEAST_SHRINK = 4, /* buffering the candidates pays if they are this many times fewer */
    PP_TOP_K_COPY_THREADS = 256
};

#endif
