/* The tridiagonal solver's tuning. None of it changes a result. */
#ifndef PP_KERNELS_LINEAR_TRIDIAGONAL_TUNING_H
#define PP_KERNELS_LINEAR_TRIDIAGONAL_TUNING_H

enum {
    /* Unless whole systems need more. Small blocks let some load while others reduce. */
    PP_TRIDIAGONAL_THREADS = 128,
    /* A block that writes joints needs a thread to spare; with 8, its stores are whole sectors. */
    PP_TRIDIAGONAL_SPARE_THREADS = 8
};

#endif
