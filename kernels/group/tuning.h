/* The tuning numbers of group-by on a GPU. None of them changes a result. */
#ifndef PP_KERNELS_GROUP_TUNING_H
#define PP_KERNELS_GROUP_TUNING_H

enum {
    PP_GROUP_STRIP_DEPTH = 8,           /* rows that a thread has in flight */
    PP_GROUP_PORTABLE_BYTES = 64 << 10, /* of shared memory */
    PP_GROUP_COMBINE_BYTES = 160 << 10, /* of it, unless one copy of the totals takes more */
    PP_GROUP_CLEAR_BYTES = 32 << 10,    /* the least that a block clears */

    /* The survey. */
    PP_GROUP_SAMPLE_DEPTH = 16,      /* samples a thread, which find all of 1000 even groups */
    PP_GROUP_ROWS_PER_SAMPLE = 8,    /* at least, unless a thread has only one sample */
    PP_GROUP_SAMPLE_RUN = 4,         /* neighbouring rows, which share a sector */
    PP_GROUP_SAMPLE_PROBES = 8,      /* then a sample is dropped */
    PP_GROUP_HOT_SAMPLES = 6,        /* make a key hot, if not all keys can be */
    PP_GROUP_MOST_HOT = 2048,        /* keys */
    PP_GROUP_SLOTS_PER_HOT = 4,      /* at least; cuckoo hashing needs over 2 */
    PP_GROUP_LEAST_HOT_SLOTS = 1024, /* so that a few hot keys all but surely find slots */

    /* Cold rows go straight to the table in a short call, or if it is sure to be small. A float sum
     * takes three times the accesses to it. */
    PP_GROUP_DIRECT_ROWS = 1 << 18,
    PP_GROUP_DIRECT_GROUPS = 1 << 17,
    PP_GROUP_DIRECT_FLOAT_GROUPS = 1 << 12,

    /* Partitioning. */
    PP_GROUP_TILE_WORD_BYTES = 64, /* that a thread holds */
    PP_GROUP_BUCKET_ROWS = 7000,   /* pay for a bucket's fixed costs */
    PP_GROUP_BUCKET_FILL = 85,     /* the expected groups, in percent of those that fit */
    PP_GROUP_BUCKET_PROBES = 64,   /* then a record waits for the next round */
    PP_GROUP_FIRST_OF_TWO_BITS = 9 /* the first level's, if a second follows */
};

#endif
