/* The segmented scan's tuning. None of it changes a result. */
#ifndef PP_KERNELS_SEGMENTED_SCAN_TUNING_H
#define PP_KERNELS_SEGMENTED_SCAN_TUNING_H

enum {
    /* The register budgets, in blocks a multiprocessor. Given none, sums take few enough for 5 on
     * sm_90, while the others spill. */
    PP_SEGMENTED_SUM_BLOCKS = 0,
    PP_SEGMENTED_OTHERS_BLOCKS = 4,
    PP_SEGMENTED_SUM_UNROLL = 2, /* packs in a turn of a sum's loops */
    PP_MARK_THREADS = 256,
    PP_MARK_LOADS = 8 /* keys in flight for each thread */
};

#endif
