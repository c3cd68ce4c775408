/* The segmented scan's tuning. None of it changes a result. */
#ifndef PP_KERNELS_SCAN_SEGMENTED_TUNING_H
#define PP_KERNELS_SCAN_SEGMENTED_TUNING_H

enum {
    PP_SEGMENTED_BLOCKS_PER_SM = 4, /* the register budget */
    PP_SEGMENTED_SUM_UNROLL = 2,    /* vectors in a turn of a sum's loops over a thread's items */
    PP_SEGMENTED_WARPS_UNROLL = 4,  /* warps' totals in a turn of its loop over those */
    PP_SEGMENTED_FLOAT_VECTORS = 2, /* that take the nodes before a thread together */
    PP_SEGMENTED_FLAG_UNROLL = 2,   /* of the loop over misaligned flags */
    PP_MARK_THREADS = 256,
    PP_MARK_LOADS = 8 /* keys in flight for each thread */
};

/* On an H100, sums run best with five blocks: four lose up to 9% on long rows, and six up to 4% on
 * short segments. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
enum { PP_SEGMENTED_SUM_BLOCKS_PER_SM = 5 };
#else
enum { PP_SEGMENTED_SUM_BLOCKS_PER_SM = PP_SEGMENTED_BLOCKS_PER_SM };
#endif

#endif
