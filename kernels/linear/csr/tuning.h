/* The CSR product's tuning. None of it changes a result. */
#ifndef PP_KERNELS_LINEAR_CSR_TUNING_H
#define PP_KERNELS_LINEAR_CSR_TUNING_H

enum {
    PP_CSR_THREADS = 256,      /* divides 2048 */
    PP_CSR_OFFSET_LOADS = 2,   /* in flight a thread: one round serves rows of 3 entries and more */
    PP_CSR_TERM_LOADS = 4,     /* in flight a thread, from shared memory */
    PP_CSR_CARRY_LOADS = 16,   /* in flight a thread, in the fix-up */
    PP_CSR_SPLIT_THREADS = 128 /* small blocks spread the searches over all multiprocessors */
};

/* The register budget, by the bytes of an entry and its column. Without one, ptxas saves registers
 * by serialising the loads. */
#define PP_CSR_MIN_BLOCKS(bytes) ((bytes) == 8 ? 5 : 4)

#endif
