/* The segmented scan's tuning. None of it changes a result. */
#ifndef PP_KERNELS_SCAN_SEGMENTED_TUNING_H
#define PP_KERNELS_SCAN_SEGMENTED_TUNING_H

enum {
    PP_SEGMENTED_BLOCKS_PER_SM = 4, /* the register budget */
    PP_SEGMENTED_SUM_UNROLL = 2,    /* vectors in a turn of a sum's loops over a thread's items */
    PP_SEGMENTED_WARPS_UNROLL = 4,  /* warps' totals in a turn of its loop over those */
    PP_SEGMENTED_FLAG_UNROLL = 2,   /* of the loop over misaligned flags */
    PP_MARK_THREADS = 256,
    PP_MARK_LOADS = 8 /* keys in flight for each thread */
};

/* Without a register budget, sums take few enough for a fifth block. Only on this target and
 * compiler do they manage that without spills. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900 && __CUDACC_VER_MAJOR__ >= 13
enum { PP_SEGMENTED_SUM_BLOCKS_PER_SM = 0 };
#else
enum { PP_SEGMENTED_SUM_BLOCKS_PER_SM = PP_SEGMENTED_BLOCKS_PER_SM };
#endif

#endif
