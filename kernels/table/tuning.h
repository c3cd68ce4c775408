/* The table's tuning, measured on an H100; lib/table/cuda_tuning.c has what varies with the GPU. */
#ifndef PP_KERNELS_TABLE_TUNING_H
#define PP_KERNELS_TABLE_TUNING_H

enum {
    PP_TABLE_THREADS = 256,
    PP_TABLE_REGION_THREADS = 384,
    PP_TABLE_UPDATE_BLOCKS = 4,      /* on a multiprocessor: the direct insert's register budget */
    PP_TABLE_ROUND_BUCKETS = 8,      /* that an insert probes between looks at the size */
    PP_TABLE_UNREPORTED_DIVISOR = 4, /* the size may lag by 1 / this of the spare slots */
    PP_TABLE_HASH_THREAD_BYTES = 32, /* of keys that a thread hashes at a time */
    PP_TABLE_REGION_LOADS = 4,       /* in flight, as a thread copies a region */

    /* Blocks of a find on a multiprocessor, for buckets of one sector and of more. With more loads
     * in flight, the caches evict a bucket's neighbour before the probe gets to it. */
    PP_TABLE_NARROW_FIND_BLOCKS = 5,
    PP_TABLE_WIDE_FIND_BLOCKS = 4,
    /* With more hits in a warp, values are read along with the next keys. */
    PP_TABLE_EXPECTING_LANES = 8,

    /* Small regions let more blocks share a multiprocessor. But the sort by region takes a third
     * pass beyond this many bits, so from there on the regions grow instead. */
    PP_TABLE_SMALL_REGION_BYTES = 40 * 1024,
    PP_TABLE_QUICK_REGION_BITS = 16,

    /* A bulk build streams the whole table, so it needs a key for every so many bytes of it. */
    PP_TABLE_BUILD_BYTES_PER_KEY = 192,
    /* Items that a thread of a build holds at a time. */
    PP_TABLE_BUILD_ITEMS = 3,
    /* A region with more items per slot, or longer probe sequences, is too slow for one block. */
    PP_TABLE_BUILD_ITEMS_PER_SLOT = 4,
    PP_TABLE_BUILD_PROBES = 128,
    /* The direct insert looks for deferred regions in spans of so many items. */
    PP_TABLE_DEFERRED_SPAN = 512,

    /* Sums that a block keeps on chip, once each thread has so many items. */
    PP_TABLE_CACHED_SUMS = 512,
    PP_TABLE_CACHE_FROM_ITEMS = 4,

    /* Tombstones are purged once they may fill 1 / this of the spare slots. */
    PP_TABLE_TOMBSTONE_DIVISOR = 4
};

#endif
