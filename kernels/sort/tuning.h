/* The sort's compile-time tuning, measured on an H100. What varies with the GPU, such as block
 * sizes, is in lib/sort/cuda_tuning.c. */
#ifndef PP_KERNELS_SORT_TUNING_H
#define PP_KERNELS_SORT_TUNING_H

enum { PP_SORT_DIGIT_BITS = 8, PP_SORT_DIGITS = 1 << PP_SORT_DIGIT_BITS };

/* Keys a thread holds. Longer tiles write longer runs, until the registers spill. A spill is costly
 * here, as shared memory leaves L1 too small to hold it. */
#define PP_SORT_COUNT_KEYS(key_bytes) ((key_bytes) == 8 ? 12 : 16)
#define PP_SORT_TILE_KEYS(key_bytes, pairs)                                                        \
    ((key_bytes) == 8 ? 16 : (pairs) && (key_bytes) == 4 ? 28 : 32)
#define PP_SORT_BUCKET_KEYS 18

/* The register budget of a level's phases: 80 a thread for pairs, and 64 for keys alone. */
#define PP_SORT_SPLIT_MAX_THREADS(pairs) ((pairs) ? 768 : 1024)

/* The local sort's register budget: as many of its largest blocks as shared memory lets a
 * multiprocessor run, which on sm_75 is one. Binning narrow pairs has a budget too, as ptxas would
 * otherwise lose a fifth of its occupancy; 0 leaves the choice to ptxas. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
#define PP_SORT_LOCAL_BLOCKS(key_bytes, pairs) 1
#define PP_SORT_BIN_BLOCKS(key_bytes, pairs) 0
#else
#define PP_SORT_LOCAL_BLOCKS(key_bytes, pairs) (3 - ((key_bytes) == 8) - (pairs))
#define PP_SORT_BIN_BLOCKS(key_bytes, pairs) ((pairs) && (key_bytes) < 8 ? 5 : 0)
#endif

enum {
    PP_SORT_LOCAL_MAX_THREADS = 512,
    PP_SORT_BIN_THREADS = 256,
    PP_SORT_SHORT_KEYS = 128, /* the longest run that a warp sorts in registers */
    /* Where blocks loop over a queue: enough to balance the load, yet quick if it is empty. */
    PP_SORT_WAVES = 4,
    PP_SORT_BUCKET_WAVES = 32,
    /* The first digits aim at buckets this fraction short of full, as their sizes vary. */
    PP_SORT_BUCKET_SLACK_DIVISOR = 16,

    /* 16 for each splitter leave nearly all pieces under twice the mean. 4 are enough on the first
     * level, and 2 on the second, up to 2 to these powers of keys. */
    PP_SORT_SAMPLE_KEYS = 16 * PP_SORT_DIGITS,
    PP_SORT_UNEVEN_ROOT_BITS = 25,
    PP_SORT_UNEVEN_PIECE_BITS = 17,
    /* With this many repeated splitters, most keys are frequent ones, which need one move. */
    PP_SORT_FREQUENT_SPLITTERS = PP_SORT_DIGITS / 2,
    PP_SORT_FREQUENT_SAMPLES = PP_SORT_SAMPLE_KEYS * 7 / 8, /* with fewer it is not worth a look */

    /* The most unevenness that a survey accepts: over 3 standard deviations above chance. */
    PP_SORT_EVEN_PERCENT = 122,
    PP_SORT_BITS_DOUBLES = 180,
    PP_SORT_MODEL_DOUBLES = 220,
    PP_SORT_FURTHER_SAMPLES = 16,
    PP_SORT_FURTHER_SHIFT = 21, /* and one more for every 2^this keys */

    PP_SORT_MODEL_CELL_BITS = 10,
    PP_SORT_KEYS_PER_MODEL_SAMPLE = 1024,
    PP_SORT_MOST_MODEL_SAMPLES = 1 << 17,
    /* The share of a bucket at which a model aims a piece, by its cautious counts. */
    PP_SORT_HALF_BUCKET_PERCENT = 47,
    PP_SORT_WHOLE_BUCKET_PERCENT = 87,

    PP_SORT_WRITE_STEPS = 4,      /* a warp writes this many times 32 keys of a run at once */
    PP_SORT_RUN_COST = 64,        /* starting a run costs a warp as much as writing so many keys */
    PP_SORT_VALUE_BATCH = 8,      /* a thread fetches so many values at once */
    PP_SORT_SHORT_TILE_KEYS = 16, /* a thread's, where a pass has one wave and waits on latency */
    PP_SORT_LEAST_TILE_KEYS = 2048,
    PP_SORT_LOOK_BACK_TILES = 8, /* whose states a look-back loads at once */
    PP_SORT_LAP_TILES = 256,
    PP_SORT_POLL_NANOSECONDS = 100,

    /* A key is compared with this many of its bin at once; few bins hold more. */
    PP_SORT_RANK_WINDOW = 3,
    /* An LSD pass on chip costs about as much as this many comparisons for each key. */
    PP_SORT_COMPARISONS_PER_PASS = 16,
    /* Crowded 64-bit keys are sorted by at least so many leading bits, and by so many more than
     * were seen to decide between two of them. */
    PP_SORT_LEADING_BITS = 16,
    PP_SORT_UNSEEN_BITS = 7,

    /* Loads that a thread has in flight, and the unrolling of other loops. */
    PP_SORT_COPY_LOADS = 16,
    PP_SORT_NUMBER_LOADS = 8,
    PP_SORT_OFFSET_LOADS = 4,
    PP_SORT_SAMPLE_LOADS = 6,
    PP_SORT_MODEL_LOADS = 16,
    PP_SORT_EXCHANGE_UNROLL = 2,
    PP_SORT_KEY_WRITE_UNROLL = 8,
    PP_SORT_RANK_UNROLL = 2,
    PP_SORT_WARP_SCAN_UNROLL = 8
};

#endif
