/* The CPU back end's tuning numbers. None of them changes a result. */
#ifndef PP_HOST_TUNING_H
#define PP_HOST_TUNING_H

enum {
    PP_LINE_BYTES = 64,
    PP_PAGE_BYTES = 4 << 10,
    PP_HUGE_PAGE_BYTES = 2 << 20,
    PP_HUGE_BLOCK_BYTES = 8 << 20, /* blocks this big ask for huge pages */

    PP_MAX_THREADS = 1024,
    PP_ALWAYS_GRANTED_THREADS = 4,   /* so that a small machine can test work cut for several */
    PP_WORKER_STACK_BYTES = 1 << 20, /* mostly for the application's thread-local data */
    PP_SPINS = 512,                  /* before sleeping: about as long as a wake-up takes */
    PP_THREAD_BYTES = 512 << 10,     /* the least streaming work that pays for a thread */
    PP_CHUNK_BYTES = 128 << 10,      /* stays in the level-2 cache between two passes */
    PP_TASKS_PER_THREAD = 8,         /* lets threads even out unequal tasks */
    PP_PREFETCH_BYTES = 2048,        /* how far a streaming pass reads ahead */

    PP_REDUCE_SEGMENT_COST = 64, /* in bytes of streaming */

    PP_SCAN_OFFSET_BYTES = 32 << 10, /* of stack, for the group offsets of a chunk of floats */
    PP_SCAN_STREAM_BYTES = 16 << 20, /* a bigger output is written round the cache */
    PP_SCAN_WEAVE_PAGES = 4,         /* that are prefetched side by side */
    PP_SCAN_WEAVE_BYTES = PP_SCAN_WEAVE_PAGES * PP_PAGE_BYTES,

    PP_SELECT_CHUNK_ITEMS = 8192, /* each takes 3 bytes of stack */
    PP_STRIP_ITEMS = 128, /* element-wise loops have this constant length, so they vectorise */
    PP_HISTOGRAM_THREAD_ITEMS = 64 << 10, /* the fewest that pay for a thread */
    PP_HISTOGRAM_OWN_BINS = 32 << 10,     /* up to here, each thread has counters of its own */

    PP_SORT_THREAD_BYTES = 256 << 10,   /* the least data that pays for a thread */
    PP_SORT_SPARE_BYTES = 4000 << 10,   /* for all threads' buffers, besides a tenth of the data */
    PP_SORT_MIN_LEAF_BYTES = 128 << 10, /* fewer threads are used before a buffer gets smaller */
    PP_SORT_MAX_LEAF_BYTES = 768 << 10,
    PP_SORT_BUCKET_BYTES = 64 << 10, /* what a split aims for */
    PP_SORT_MIN_SPLIT_BITS = 8,
    PP_SORT_MAX_SPLIT_BITS = 11,
    PP_SORT_LEAF_BITS = 11,   /* the widest digit of a pass within the cache */
    PP_SORT_TIE_BITS = 6,     /* a leaf sorts on this many bits more than its count has */
    PP_SORT_BLOCK_ITEMS = 64, /* whose digits are computed together */
    PP_SORT_LINES_AHEAD = 8,  /* a split prefetches the gathering lines of so many items */
    PP_SORT_INSERTION_ITEMS = 24,
    PP_SORT_FEW_ITEMS = 40,      /* so many are sorted by comparing all pairs; a multiple of 4 */
    PP_SORT_FEW_WIDE_ITEMS = 20, /* the same for 64-bit keys */
    PP_SORT_SAMPLES = 12,
    PP_SORT_SHARES = 4, /* threads split a run that is more than this fraction of one's share */

    PP_PERMUTE_BATCH = 32,               /* items that are prefetched together */
    PP_PERMUTE_CACHED_BYTES = 512 << 10, /* a smaller array is not worth prefetching */
    PP_PERMUTE_EVEN_PIECES = 32,         /* so many stores cost less than finding the widest ones */
    PP_SCATTER_MAX_OWNERS = 16,          /* threads that each read all the indices */
    PP_SCATTER_STRIPE_BYTES = 4 << 10,   /* the least stretch of the output that has one owner */
    PP_PERMUTE_ITEM_COST = 16,           /* in bytes of streaming, besides the item's own */

    PP_CSR_THREAD_STEPS = 32 << 10,       /* the fewest entries and rows that pay for a thread */
    PP_TRIDIAGONAL_THREAD_RUNS = 1 << 10, /* the same for runs of equations */

    PP_SEARCH_QUERIES_IN_FLIGHT = 32,
    PP_SEARCH_THREAD_QUERIES = 4 << 10, /* the fewest that pay for a thread */

    PP_TEXT_THREAD_ITEMS = 16 << 10, /* the fewest strings or suffixes that pay for a thread */

    PP_MERGE_THREAD_BYTES = 256 << 10, /* also the output of one task */
    PP_MERGE_TILE_ITEMS = 2048,
    PP_MERGE_CHAINS = 4, /* stretches of a tile that are merged side by side */

    PP_CODING_THREAD_BYTES = 64 << 10, /* the fewest that pay for a thread, as are the next two */
    PP_RANDOM_THREAD_WORDS = 16 << 10,
    PP_LIST_THREAD_NODES = 32 << 10,
    PP_LIST_SUBLIST_NODES = 1024, /* on average */
    PP_LIST_WALKS_IN_FLIGHT = 32,
    PP_HUFFMAN_COUNTER_COPIES = 4,

    PP_TOP_K_THREAD_KEYS = 64 << 10, /* the fewest that pay for a thread */
    PP_TOP_K_BLOCK = 16,             /* keys that are tested against the threshold at once */
    PP_TOP_K_DIGIT_BITS = 6,         /* of a pass that narrows the threshold */
    PP_TOP_K_KEYS_PER_K = 8,   /* a shorter row is sorted, and a shorter part gets no thread */
    PP_TOP_K_LARGE = 64 << 10, /* a greater k, which one thread would have to sort, ... */
    PP_TOP_K_KEYS_PER_LARGE_K = 256, /* ... needs this much longer a row */

    PP_HASH_THREAD_ITEMS = 16 << 10, /* the fewest that pay for a thread */

    PP_TABLE_STORAGE_PERCENT = 115, /* of the promised slots' bytes, as the contract allows */
    PP_TABLE_STAGE_PERCENT = 8,     /* the most of that which goes to staging */
    PP_TABLE_MIN_STAGE_BYTES = 48 << 10,
    PP_TABLE_STAGE_BYTES_PER_THREAD = 256 << 10,
    PP_TABLE_THREADED_SLOTS = 16 << 10, /* a smaller table starts no threads */
    PP_TABLE_THREAD_KEYS = 4 << 10,     /* the fewest keys that pay for a thread */
    PP_TABLE_MAX_REGIONS = 64,
    PP_TABLE_STRIDE_QUOTIENT = 8, /* about the most neighbouring buckets that are listed together */
    PP_TABLE_KEYS_IN_FLIGHT = 32  /* a power of two */
};

#endif
