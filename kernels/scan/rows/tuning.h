/* The tuning of float scans and recurrences, measured on an H100. None of it changes a result. */
#ifndef PP_KERNELS_SCAN_ROWS_TUNING_H
#define PP_KERNELS_SCAN_ROWS_TUNING_H

enum {
    PP_ARRAY_SUM_BLOCKS_PER_SM = 4,   /* the register budget */
    PP_ARRAY_SUM_LEAST_ROW = 1 << 20, /* shorter rows keep their tiles waiting less */
    PP_RECURRENCE_BLOCKS_PER_SM = 6,  /* likewise: as many as shared memory holds */
    PP_FLOAT_SCAN_CHUNK_BYTES = 64,   /* of the sums that a thread has in registers */
    PP_ROW_TILE_BATCH = 8,            /* single items that a lane moves in a turn of its loop */
    PP_ROW_TILE_VECTOR_BATCH = 4,     /* likewise, vectors */
    PP_RECURRENCE_BAND_ROWS = 128,    /* see row_tiling.cuh; float scans lose by bands */
    /* An array's prefetches run a tile ahead for so many multiprocessors. Rows are fastest if a
     * block asks for the tile that it is likely to claim itself. */
    PP_SMS_PER_PREFETCHED_TILE = 2
};

/* Five blocks lose up to 7% on F32 sums. Other GPUs hold fewer threads or tiles. */
#if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ == 900 || __CUDA_ARCH__ / 100 == 10)
enum { PP_FLOAT_SUM_BLOCKS_PER_SM = 6, PP_FLOAT_PRODUCT_BLOCKS_PER_SM = 5 };
#else
enum { PP_FLOAT_SUM_BLOCKS_PER_SM = 4, PP_FLOAT_PRODUCT_BLOCKS_PER_SM = 4 };
#endif

#endif
