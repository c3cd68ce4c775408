/* The tuning numbers of group-by on a GPU. None of them changes a result. */
#ifndef PP_KERNELS_GROUP_TUNING_H
#define PP_KERNELS_GROUP_TUNING_H

enum {
    PP_GROUP_STRIP_DEPTH = 8,             /* rows that a thread has in flight */
    PP_GROUP_PORTABLE_BYTES = 64 << 10,   /* of shared memory */
    PP_GROUP_BESIDE_L1_BYTES = 195 << 10, /* of it, leaves an H100 60 KiB for scattered accesses */
    PP_GROUP_COPIES_BYTES = 40 << 10,     /* of it for copies of totals */
    PP_GROUP_CLEAR_BYTES = 32 << 10,      /* the least that a block clears */

    /* The survey. */
    PP_GROUP_SAMPLE_DEPTH = 16,    /* samples a thread, which find all of 1000 even groups */
    PP_GROUP_ROWS_PER_SAMPLE = 64, /* at least, unless a thread has only one sample */
    PP_GROUP_CROWDED_ROWS_PER_SAMPLE = 256, /* once not all keys can be hot */
    PP_GROUP_SAMPLE_RUN = 4,                /* neighbouring rows, which share a sector */
    PP_GROUP_SAMPLE_PROBES = 8,             /* then a sample is dropped */
    PP_GROUP_CROWDED_PROBES = 2,
    PP_GROUP_HOT_SAMPLES = 6,        /* make a key hot, if not all keys can be */
    PP_GROUP_MOST_HOT = 2048,        /* keys */
    PP_GROUP_SLOTS_PER_HOT = 4,      /* at least; cuckoo hashing needs over 2 */
    PP_GROUP_LEAST_HOT_SLOTS = 1024, /* so that a few hot keys all but surely find slots */

    /* Cold rows go straight to the table in a short call, or if they are sure to be few. */
    PP_GROUP_DIRECT_ROWS = 1 << 16,
    PP_GROUP_DIRECT_GROUPS = PP_GROUP_MOST_HOT,

    /* Partitioning. */
    PP_GROUP_TILE_WORD_BYTES = 64,  /* that a thread holds */
    PP_GROUP_CHUNK_WORD_BYTES = 32, /* the same, while it looks for their groups */
    PP_GROUP_BUCKET_ROWS = 7000,    /* pay for a bucket's fixed costs */
    PP_GROUP_BUCKET_FILL = 85,      /* the expected groups, in percent of those that fit */
    PP_GROUP_BUCKET_PROBES = 64,    /* then a record waits for the next round */
    PP_GROUP_SPREAD_BITS = 8        /* give all multiprocessors buckets; more shorten the runs */
};

#endif
