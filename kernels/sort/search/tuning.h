/* Search's tuning. None of it changes a result. */
#ifndef PP_KERNELS_SORT_SEARCH_TUNING_H
#define PP_KERNELS_SORT_SEARCH_TUNING_H

enum {
    /* One block a multiprocessor, so that one tree serves it and most of its L1 stays a cache. */
    PP_SEARCH_MAX_THREADS = 1024,
    PP_SEARCH_MIN_THREADS = 128,
    /* A search's last steps reread one cache line, which more searches in flight would evict. */
    PP_SEARCH_THREAD_QUERIES = 1,
    PP_SEARCH_TREE_BYTES = 32 * 1024
};

#endif
