/* Permute's tuning. None of it changes a result. */
#ifndef PP_KERNELS_PERMUTE_TUNING_H
#define PP_KERNELS_PERMUTE_TUNING_H

enum {
    PP_PERMUTE_THREADS = 256,
    /* Loads in flight. Each holds two addresses and up to 16 bytes in registers. */
    PP_PERMUTE_THREAD_UNITS = 4
};

#endif
