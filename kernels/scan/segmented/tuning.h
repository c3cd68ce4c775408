/* The segmented scan's tuning. None of it changes a result. */
#ifndef PP_KERNELS_SCAN_SEGMENTED_TUNING_H
#define PP_KERNELS_SCAN_SEGMENTED_TUNING_H

enum {
    PP_SEGMENTED_BLOCKS_PER_SM = 4, /* the register budget */
    PP_SEGMENTED_SUM_UNROLL = 2,    /* packs in a turn of a sum's loops */
    PP_MARK_THREADS = 256,
    PP_MARK_LOADS = 8 /* keys in flight for each thread */
};

/* Given no budget, sums leave registers for a fifth block, but only here without spills. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900 && __CUDACC_VER_MAJOR__ >= 13
enum { PP_SEGMENTED_SUM_BLOCKS_PER_SM = 0 };
#else
enum { PP_SEGMENTED_SUM_BLOCKS_PER_SM = PP_SEGMENTED_BLOCKS_PER_SM };
#endif

#endif
