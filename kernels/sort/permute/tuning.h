/* Permute's tuning. None of it changes a result. */
#ifndef PP_KERNELS_SORT_PERMUTE_TUNING_H
#define PP_KERNELS_SORT_PERMUTE_TUNING_H

enum {
    PP_PERMUTE_THREADS = 256,
    /* Loads in flight. Each holds two addresses and up to 16 bytes in registers. */
    PP_PERMUTE_THREAD_UNITS = 4,
    /* A locked scatter's block holds locks on at most one item a thread, or about so many units. */
    PP_SCATTER_BATCH_UNITS = 4096,
    /* About one lock for each thread that a large GPU runs at once. */
    PP_SCATTER_LOCK_BITS = 18
};

#endif
