/* The tridiagonal solver's tuning. None of it changes a result. */
#ifndef PP_KERNELS_LINEAR_TRIDIAGONAL_TUNING_H
#define PP_KERNELS_LINEAR_TRIDIAGONAL_TUNING_H

enum {
    /* Unless whole systems need more. Small blocks let some load while others reduce. */
    PP_TRIDIAGONAL_THREADS = 128,
    /* A block that writes interfaces needs a spare thread; with 8, it stores whole sectors. */
    PP_TRIDIAGONAL_SPARE_THREADS = 8
};

/* The register budget: a run of floats fits in 64 registers, and one of doubles in 128. */
#define PP_TRIDIAGONAL_MIN_BLOCKS(item_bytes) (16 / (item_bytes))

#endif
