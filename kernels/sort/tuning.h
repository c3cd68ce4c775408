/* The sort kernels' work per thread, measured on an H100. Block sizes vary with the GPU, and are
 * chosen at run time in lib/cuda/tuning.c. */
#ifndef PP_KERNELS_SORT_TUNING_H
#define PP_KERNELS_SORT_TUNING_H

enum { PP_SORT_DIGIT_BITS = 8, PP_SORT_DIGITS = 1 << PP_SORT_DIGIT_BITS };

/* Keys a thread holds. Longer tiles write longer runs, until the registers spill. */
#define PP_SORT_COUNT_KEYS(key_bytes) ((key_bytes) == 8 ? 12 : 16)
#define PP_SORT_TILE_KEYS(key_bytes) ((key_bytes) == 8 ? 16 : 32)
#define PP_SORT_BUCKET_KEYS 18

/* The finishing kernel's register budget: the blocks of 512 threads that shared memory lets a
 * multiprocessor run. On sm_75 that is always one. Dealing narrow pairs has a budget too, as ptxas
 * would give up a fifth of its blocks; 0 leaves the choice to ptxas. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
#define PP_SORT_FINISH_BLOCKS(key_bytes, pairs) 1
#define PP_SORT_DEAL_BLOCKS(key_bytes, pairs) 0
#else
#define PP_SORT_FINISH_BLOCKS(key_bytes, pairs) (3 - ((key_bytes) == 8) - (pairs))
#define PP_SORT_DEAL_BLOCKS(key_bytes, pairs) ((pairs) && (key_bytes) < 8 ? 5 : 0)
#endif

/* 16 for each splitter leave nearly all pieces under twice the mean. */
#define PP_SORT_SAMPLE_KEYS (16 * PP_SORT_DIGITS)

/* With this many splitters that repeat, most of the keys are common ones, and need one move. */
#define PP_SORT_COMMON_SPLITTERS (PP_SORT_DIGITS / 2)

/* A warp writes this many times 32 keys of a run at once. */
#define PP_SORT_WRITE_STEPS 4

/* Starting on a run costs a warp as much as writing this many of its keys. */
#define PP_SORT_RUN_COST 128

/* A tile of pairs is padded to a multiple of this many keys a thread. */
#define PP_SORT_PADDED_KEYS 4

/* How many earlier tiles a look-back asks about at once. */
#define PP_SORT_LOOK_BACK_TILES 4

/* A key is compared with this many of its bin at once; few bins hold more. */
#define PP_SORT_RANK_WINDOW 3

/* A radix pass on chip costs about as much as ranking each key among this many. */
#define PP_SORT_RIVALS_PER_PASS 16

#endif
