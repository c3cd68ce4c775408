/* Expand's tuning, measured on an H100. None of it changes a result. */
#ifndef PP_KERNELS_SELECT_EXPAND_TUNING_H
#define PP_KERNELS_SELECT_EXPAND_TUNING_H

enum {
    PP_EXPAND_THREADS = 128,
    /* Of counts. Twice as many are 20% faster for counts that are mostly 0, and slower for others.
     */
    PP_EXPAND_THREAD_BYTES = 32,
    PP_EXPAND_PIECE = 8192,            /* outputs */
    PP_EXPAND_TILE_BLOCKS_PER_SM = 12, /* the first kernel's register budget */
    PP_EXPAND_PIECE_BLOCKS_PER_SM = 8  /* the second's */
};

#endif
