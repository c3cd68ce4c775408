/* The sample sort's compile-time tuning, measured on an H100. lib/sort/cuda_sample_layout.c chooses
 * the numbers of tiles, buckets and samples. */
#ifndef PP_KERNELS_SORT_SAMPLE_SORT_TUNING_H
#define PP_KERNELS_SORT_SAMPLE_SORT_TUNING_H

/* What a thread can hold of a bucket in 64 registers. */
#define PP_BUCKET_THREAD_KEYS(key_bytes) ((key_bytes) == 8 ? 8 : 16)

enum {
    PP_RANK_THREADS = 1024,
    PP_RANK_LOADS = 4, /* in flight for each thread */
    PP_DRAW_THREADS = 256,

    /* The register budget of the partition and the bucket sort: 64 a thread. */
    PP_SAMPLE_SORT_THREADS_PER_SM = 1024,
    PP_PERMUTE_BATCH = 4,

    PP_PARTITION_MAX_THREADS = 512,
    PP_PARTITION_THREAD_KEYS = 16,
    /* A thread works on this many keys at once, and skips the batches that its block lacks. */
    PP_PARTITION_BATCH = 4,
    PP_BUCKET_BATCH = 2,
    PP_HISTOGRAM_WARPS_UNROLL = 8,

    PP_BUCKET_MAX_KEYS = 8192,
    /* Evenly spaced bins fail if they hold more pairs of keys than this many for each key. */
    PP_BUCKET_PAIRS_PER_KEY = 6,
    PP_BUCKET_KEYS_PER_SPLITTER = 24,
    PP_BUCKET_RANK_WINDOW = 4 /* a key is compared with this many of its bin at once */
};

#endif
