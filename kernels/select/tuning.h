/* Select's tuning. None of it changes a result. */
#ifndef PP_KERNELS_SELECT_TUNING_H
#define PP_KERNELS_SELECT_TUNING_H

enum {
    PP_SELECT_THREADS = 256,
    PP_SELECT_TESTED_BYTES = 128,    /* the most that a thread holds of what it tests */
    PP_SELECT_FLAG_ROWS = 16,        /* of 4-byte or misaligned flags, loaded at once */
    PP_SELECT_LIST_UNROLL = 8,       /* rows in a turn of the loop that lists positions */
    PP_SELECT_MOVE_WORDS = 18,       /* a thread's loads in flight: half a tile, and some slack */
    PP_SELECT_MOVE_UNITS = 4,        /* the same for items of several units */
    PP_SELECT_TILE_BYTES = 256 << 10 /* wide items get shorter tiles, to occupy more blocks */
};

/* The register budget for typed items: 64 a thread, except where that spills. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 1000
enum { PP_SELECT_BLOCKS_PER_SM = 2 };
#else
enum { PP_SELECT_BLOCKS_PER_SM = 4 };
#endif

#endif
