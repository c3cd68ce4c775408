/* The CSR product's tuning. None of it changes a result. */
#ifndef PP_KERNELS_CSR_TUNING_H
#define PP_KERNELS_CSR_TUNING_H

enum {
    PP_CSR_THREADS = 256,      /* divides 2048 */
    PP_CSR_MIN_BLOCKS = 4,     /* without it, ptxas saves registers by serialising the loads */
    PP_CSR_OFFSET_LOADS = 2,   /* in flight a thread: one round serves rows of 3 entries and more */
    PP_CSR_SPLIT_THREADS = 128 /* small blocks spread the searches over all multiprocessors */
};

#endif
