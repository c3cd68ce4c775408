/* The table's tuning, measured on an H100; lib/cuda/tuning.c has what varies with the GPU. */
#ifndef PP_KERNELS_TABLE_TUNING_H
#define PP_KERNELS_TABLE_TUNING_H

enum {
    PP_TABLE_THREADS = 256,
    PP_TABLE_REGION_THREADS = 384,

    /* Blocks of a find on a multiprocessor, for buckets of one sector and of more. Further ones
       only lengthen the queues, until the caches drop a bucket before its neighbour is read. */
    PP_TABLE_NARROW_FIND_BLOCKS = 5,
    PP_TABLE_WIDE_FIND_BLOCKS = 4,
    /* With more hits in a warp, values are read along with the next keys. */
    PP_TABLE_EXPECTING_LANES = 8,

    /* Small regions let more blocks share a multiprocessor, but only so many are sorted in two
       moves. */
    PP_TABLE_SMALL_REGION_BYTES = 40 * 1024,
    PP_TABLE_QUICK_REGION_BITS = 16,

    /* A build reads and writes the whole table, which pays from one key for so many of its bytes.
     */
    PP_TABLE_BUILD_BYTES_PER_KEY = 192,
    /* Items that a thread of a build holds at a time. */
    PP_TABLE_BUILD_ITEMS = 3,
    /* One block would be slow on more items for each slot, or on longer walks. */
    PP_TABLE_BUILD_ITEMS_PER_SLOT = 4,
    PP_TABLE_BUILD_WALK = 128,
    /* What a build leaves is looked for in spans of so many items. */
    PP_TABLE_LEFT_SPAN = 512,

    /* Sums that a block keeps on chip, once each thread has so many items. */
    PP_TABLE_CACHED_SUMS = 512,
    PP_TABLE_CACHE_FROM_ITEMS = 4,

    /* Tombstones are purged when they may take this share of the spare slots. */
    PP_TABLE_TOMBSTONE_SHARE = 4
};

#endif
