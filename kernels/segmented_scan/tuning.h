/* The segmented scan's tuning. None of it changes a result. */
#ifndef PP_KERNELS_SEGMENTED_SCAN_TUNING_H
#define PP_KERNELS_SEGMENTED_SCAN_TUNING_H

enum {
    PP_SEGMENTED_BLOCKS_PER_SM = 4, /* the register budget; shared memory has room for 6 on sm_90 */
    PP_SEGMENTED_SUM_UNROLL = 2,    /* packs in a turn of a sum's loops */
    PP_MARK_THREADS = 256,
    PP_MARK_LOADS = 8 /* keys in flight for each thread */
};

#endif
