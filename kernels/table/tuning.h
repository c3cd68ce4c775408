/* The table's tuning, measured on an H100; lib/table/cuda_tuning.c has what varies with the GPU. */
#ifndef PP_KERNELS_TABLE_TUNING_H
#define PP_KERNELS_TABLE_TUNING_H

enum {
    PP_TABLE_THREADS = 256,
    PP_TABLE_LEAST_THREADS = 128, /* of a direct update */
    PP_TABLE_MOST_THREADS = 1024,
    PP_TABLE_REGION_THREADS = 384,
    PP_TABLE_BUILD_BLOCKS = 4, /* on a multiprocessor, as the register budget */
    PP_TABLE_MOST_PARTITION_THREADS = 512,

    PP_TABLE_THREAD_KEY_BYTES = 16, /* that a thread of a find or a direct update has at a time */
    PP_TABLE_ROUND_BUCKETS = 8,     /* that an insert probes between looks at the size */
    PP_TABLE_REGION_LOADS = 4,      /* in flight, as a thread copies a region */

    /* Up to so many rounds, a thread takes one item at a time. */
    PP_TABLE_ONE_ITEM_ROUNDS = 2,
    /* Up to so many items, an update spends reads to save trips to memory. */
    PP_TABLE_HURRIED_ITEMS = 1 << 15,

    /* With so many items for each key that a table holds, the blocks of an update contend for its
     * few lines. They are then made larger, as long as there are so many of them. */
    PP_TABLE_CROWDING_ITEMS = 4,
    PP_TABLE_CROWDED_BLOCKS = 32,

    /* A block's cache has so many entries for each of its items, or each key that the table holds.
     */
    PP_TABLE_CACHE_PER_ITEM = 2,
    PP_TABLE_CACHE_PER_KEY = 16,
    PP_TABLE_CACHED_KEYS_ALONE = 8192, /* at most, as L1 also holds hot keys that are only read */

    PP_TABLE_CACHED_FIND_ITEMS = 4, /* of any width, in a table that stays in L2 */
    /* L1 holds the buckets of so many 64-bit keys, so a second load for the value costs little. */
    PP_TABLE_FEW_WIDE_KEYS = 2048,
    PP_TABLE_LEAST_RUN = 2, /* mean length, from which a find looks each run of a key up once */
    /* With more hits in a warp, values are read along with the next keys. */
    PP_TABLE_EXPECTING_LANES = 8,

    /* Small regions let more blocks share a multiprocessor. But beyond this many bits, a partition
     * writes runs that are too short, so from there on the regions grow instead. */
    PP_TABLE_SMALL_REGION_BYTES = 40 * 1024,
    PP_TABLE_QUICK_REGION_BITS = 16,

    /* A survey samples so many items for each thread, in runs. It finds the batch fit for a build
     * if few keys repeat, as with over half a million distinct ones, and no hot keys have more than
     * 1 / PP_TABLE_HOT_DIVISOR of the items. */
    PP_TABLE_THREAD_SAMPLES = 4,
    PP_TABLE_SAMPLE_RUN = 8,
    PP_TABLE_REPEATED_SAMPLES = 13,
    PP_TABLE_HOT_DIVISOR = 4,

    /* A bulk build streams the whole table, so it needs a key for every so many bytes of it. */
    PP_TABLE_BUILD_BYTES_PER_KEY = 192,
    PP_TABLE_BUILD_ITEMS = 3,    /* that a thread of a build holds at a time */
    PP_TABLE_BUILD_PROBES = 128, /* a longer probe sequence defers its region */
    PP_TABLE_WAVES = 4,          /* of blocks that loop over tiles or regions */

    /* A bin's room above the mean, in percent. A deferral costs float sums several passes. */
    PP_TABLE_COARSE_SLACK = 6,
    PP_TABLE_REGION_SLACK = 13,
    PP_TABLE_FLOAT_REGION_SLACK = 25,
    PP_TABLE_MOST_ROUNDS = 64, /* of a float sum's build, each of which reads the whole batch */

    /* New keys are looked for in the slots, not by the items, up to so many slots for each item. */
    PP_TABLE_SLOTS_PER_NUMBERED = 8,

    /* Tombstones are purged once they may fill 1 / this of the spare slots. */
    PP_TABLE_TOMBSTONE_DIVISOR = 4
};

#endif
