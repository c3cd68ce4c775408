/* The tuning numbers of the CPU's radix sort. None of them changes a result. */
#ifndef PP_SORT_HOST_RADIX_TUNING_H
#define PP_SORT_HOST_RADIX_TUNING_H

enum {
    PP_SORT_THREAD_BYTES = 256 << 10,   /* the least data that pays for a thread */
    PP_SORT_SPARE_BYTES = 4000 << 10,   /* for all threads' buffers, besides a tenth of the data */
    PP_SORT_MIN_LEAF_BYTES = 128 << 10, /* fewer threads are used before a buffer gets smaller */
    PP_SORT_MAX_LEAF_BYTES = 768 << 10,
    PP_SORT_BUCKET_BYTES = 64 << 10, /* what a split aims for */
    PP_SORT_MIN_SPLIT_BITS = 8,
    PP_SORT_MAX_SPLIT_BITS = 11,
    PP_SORT_MIN_SPLITTER_BITS = 4, /* of a split by splitters; its most is the others' least */
    PP_SORT_SPLITTER_DEPTH = 2,    /* deeper splits go by bits, whatever a sample says */
    PP_SORT_OVERSAMPLING = 4,      /* sampled keys for each splitter; a power of two */
    PP_SORT_LEVELS_PER_MOVE = 6,   /* a search of so many levels costs as much as a split by bits */
    PP_SORT_LEAF_BITS = 11,        /* the widest digit of a pass within the cache */
    PP_SORT_TIE_BITS = 6,          /* a leaf sorts on this many bits more than its count has */
    PP_SORT_SAMPLED_LEAF_ITEMS = 128, /* from this size on it takes more passes, */
    PP_SORT_SAMPLED_TIES = 1,         /* while its sample has more ties than this */
    PP_SORT_LEAF_PASSES = 6,          /* at most */
    PP_SORT_FREQUENT_SHARE = 128,     /* a digit is frequent if about one key in so many has it */
    PP_SORT_BLOCK_ITEMS = 64,         /* whose digits are computed together */
    PP_SORT_SEARCHES = 8,             /* of splitters, side by side; divides a block */
    PP_SORT_LINES_AHEAD = 8, /* a split prefetches the write-combining lines of so many items */
    PP_SORT_INSERTION_ITEMS = 24, /* the most ties that get an insertion sort */
    PP_SORT_FEW_ITEMS = 40,       /* the most that get a rank sort; a multiple of 4 */
    PP_SORT_FEW_WIDE_ITEMS = 20,  /* the same for 64-bit keys */
    PP_SORT_SAMPLES = 12,         /* keys that estimate a run's range */
    PP_SORT_MORE_SAMPLES = 80, /* for a second look, as skewed keys seldom come near their bounds */
    PP_SORT_LEAF_SPARE_BITS = 2, /* how many bits too wide a leaf's range may stay */
    PP_SORT_SHARES = 4 /* threads share no bucket of less than 1 / this of one thread's work */
};

/* Unused bins between two passes' counts. Skewed keys hit the same few digits in every pass, and
 * counts that lay a multiple of 4 KiB apart would wait for each other's stores (4K aliasing). */
enum { PP_SORT_BIN_PADDING = 80 };

#endif
