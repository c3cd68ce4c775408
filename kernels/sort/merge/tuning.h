/* Merge's tuning. None of it changes a result. */
#ifndef PP_KERNELS_SORT_MERGE_TUNING_H
#define PP_KERNELS_SORT_MERGE_TUNING_H

enum {
    PP_MERGE_THREADS = 256,
    /* Keys a thread, by their bytes. Odd numbers spread the threads over the banks. */
    PP_MERGE_ITEMS_UP_TO_4 = 21,
    PP_MERGE_ITEMS_8 = 11,
    PP_MERGE_ITEMS_16 = 7,
    /* Loads of values that a thread has in flight. */
    PP_MERGE_THREAD_UNITS = 4,
    PP_MERGE_INDEX_UNROLL = 2,
    /* Wide values shorten the tiles, so that few items still fill the GPU. */
    PP_MERGE_TILE_VALUE_BYTES = 256 * 1024,
    /* Small, since finding the splits waits on scattered loads. */
    PP_MERGE_SPLIT_THREADS = 64
};

/* The register budget: on sm_90, the six blocks that shared memory holds. 8-byte keys
 * would spill, and 0 leaves the choice to ptxas. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
#define PP_MERGE_MIN_BLOCKS(key_bytes) ((key_bytes) == 8 ? 0 : 6)
#else
#define PP_MERGE_MIN_BLOCKS(key_bytes) 0
#endif

#endif
