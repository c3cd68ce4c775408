/* Top-k's tuning. None of it changes a result. */
#ifndef PP_KERNELS_SORT_TOP_K_TUNING_H
#define PP_KERNELS_SORT_TOP_K_TUNING_H

enum {
    /* Outside these limits, sorting the rows is used instead. */
    PP_TOP_K_MAX_K = 2048,
    PP_TOP_K_MIN_LENGTH = 512,
    PP_TOP_K_MIN_LENGTH_PER_K = 8,

    /* The register budget: 64 a thread. */
    PP_TOP_K_THREADS_PER_SM = 1024,
    /* A block has a thread for each of the k, or for each KEYS_PER_THREAD up to USUAL_THREADS. */
    PP_TOP_K_MIN_THREADS = 64,
    PP_TOP_K_USUAL_THREADS = 256,
    PP_TOP_K_MAX_THREADS = 512,
    PP_TOP_K_KEYS_PER_THREAD = 64,
    /* The codes that a thread holds at a time. */
    PP_TOP_K_THREAD_BYTES = 64,

    /* With room for n times k, each prune lasts for n times as many keys as the one before. */
    PP_TOP_K_CAPACITY_PER_K = 6,
    PP_TOP_K_CAPACITY_PER_THREAD = 4,
    PP_TOP_K_BUFFER_BYTES = 48 * 1024,
    /* A prune may keep k / this extra entries, which usually saves its radix select a pass. */
    PP_TOP_K_SLACK_DIVISOR = 8,
    PP_TOP_K_SELECT_UNROLL = 2,

    /* Cutting a row into chunks costs a launch, and each chunk its own selections. */
    PP_TOP_K_MAX_UNCUT_TILES = 8,
    PP_TOP_K_MIN_CHUNK_TILES = 2
};

#endif
