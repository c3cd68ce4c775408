/* How a map or set lies in a GPU's memory. It is for <parprim/table.cuh> and the library alone, and
 * may change in any release. */
#ifndef PARPRIM_DETAIL_TABLE_LAYOUT_H
#define PARPRIM_DETAIL_TABLE_LAYOUT_H

#include <stdint.h>

/* Rises with every change to this folder's files that compiled kernels would notice. */
#define PARPRIM_TABLE_LAYOUT_VERSION 1

enum { PARPRIM_TABLE_BUCKET_SLOTS = 4, PARPRIM_TABLE_SIDE_BUCKETS = 2 };

struct parprim_table_state {
    unsigned long long size;
    unsigned long long entries_written; /* zeroed before each read-out */
    uint32_t purgers_done;
    uint32_t padding[27];          /* gives the rest, which is mostly read, its own cache line */
    unsigned long long tombstones; /* made since the last purge; some may be in use again */
    uint32_t longest_probe;        /* no key is more probes than this from its home bucket */

    /* As the survey of a chunk of a batch found them. */
    uint32_t builds;
    uint32_t is_done; /* by an earlier chunk's direct update */
    uint32_t was_empty;
    uint32_t began_empty; /* before the batch's first chunk */
    uint32_t surely_fits; /* even if all its keys are new */
    uint32_t mostly_new;
    uint32_t any_deferred;

    /* The extremes among the items of a float sum, 0 between sums. The least is complemented. */
    uint32_t greatest_scale, least_scale;

    /* As the numbering of a chunk began. */
    unsigned long long old_ids;
    unsigned long long hash_of_id_0;
};

/* A state and buckets of all zeros are an empty table. */
struct parprim_table_layout {
    struct parprim_table_state *state;
    void *buckets; /* the regions, then the side buckets; each has its keys, then their values */
    unsigned long long capacity;
    unsigned long long home_buckets; /* those of all regions */
    unsigned long long salt;         /* XORed into each key */
    uint32_t region_bits;
    uint32_t region_pairs; /* of buckets; a prime */
    uint32_t bucket_bytes; /* in a set, only the keys' */
};

/* A kernel reports an overflow by storing `overflow_note` in `*overflow_word`, in host memory. */
struct parprim_table_view {
    struct parprim_table_layout layout;
    unsigned long long *overflow_word;
    unsigned long long overflow_note;
};

#endif
