/* The multimap's tuning, measured on an H100. None of it changes a result. */
#ifndef PP_KERNELS_TABLE_MULTIMAP_TUNING_H
#define PP_KERNELS_TABLE_MULTIMAP_TUNING_H

#include "lib/items/generic.h"

enum {
    /* The most pairs in a bucket on average: few while the directory is small, and then more. */
    PP_MULTIMAP_SMALL_BUCKET_PAIRS = 2,
    PP_MULTIMAP_SMALL_DIRECTORY_BITS = 16,
    PP_MULTIMAP_BUCKET_PAIRS = 8,

    /* Lookups that a thread makes in step, so that their loads overlap. With more, a GPU's cache
     * evicts a bucket between two steps. */
    PP_MULTIMAP_LOOKUPS = PP_ON_GPU ? 2 : 8,

    PP_MULTIMAP_THREADS = 256,
    PP_MULTIMAP_BLOCKS_PER_SM = 4, /* the register budget of a join */
    PP_MULTIMAP_THREAD_KEYS = 4,   /* of a join's tile */
    PP_MULTIMAP_VALUE_LOADS = 4,   /* in flight, as a thread writes matches */
    PP_MULTIMAP_PIECE = 65536      /* matches that pay for looking their tile up again */
};

#endif
