/* The sort kernels' work per thread, measured on an H100. Block sizes vary with the GPU, and are
 * chosen at run time in lib/cuda/tuning.c. */
#ifndef PP_KERNELS_SORT_TUNING_H
#define PP_KERNELS_SORT_TUNING_H

enum { PP_SORT_DIGIT_BITS = 8, PP_SORT_DIGITS = 1 << PP_SORT_DIGIT_BITS };

#ifndef MK4
#define MK4 22
#endif
#ifndef MK8
#define MK8 12
#endif
#ifndef MREG
#define MREG 2
#endif
#ifndef FREG4
#define FREG4 3
#endif
#ifndef FBINS
#define FBINS 16
#endif
#ifndef TWO_ATOMICS
#define TWO_ATOMICS 0
#endif
#ifndef FPREFETCH
#define FPREFETCH 1
#endif

#define PP_SORT_COUNT_KEYS(key_bytes) ((key_bytes) == 8 ? 8 : 16)
#define PP_SORT_MOVE_KEYS(key_bytes) ((key_bytes) == 8 ? MK8 : MK4)
#define PP_SORT_BUCKET_KEYS 18
#define PP_SORT_BUCKET_BINS FBINS
#define PP_SORT_STABLE_KEYS(key_bytes) ((key_bytes) == 8 ? 12 : 16)

/* Register budgets, as blocks of PP_SORT_THREADS on a multiprocessor. */
#define PP_SORT_THREADS 512
#define PP_SORT_MOVE_BLOCKS MREG
#define PP_SORT_FINISH_BLOCKS(key_bytes) ((key_bytes) == 8 ? 2 : FREG4)

#endif
