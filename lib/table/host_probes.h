/* The inner loops of the CPU's hash table: linear probing over buckets of one cache line each.
 *
 * A bucket holds its keys, packed at the front, and then their values. Key 0 offsets a free slot,
 * so the entry with that key is kept aside. An entry lies in its home bucket or beyond full buckets
 * only, and backward-shift deletion keeps it so: there are no tombstones. */
#ifndef PP_TABLE_HOST_PROBES_H
#define PP_TABLE_HOST_PROBES_H

#include "lib/host/host.h"

/* Tuning. */
enum {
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

struct pp_buckets {
    char *lines;
    size_t count;  /* a multiple of the number of regions */
    size_t stride; /* between the buckets in the order of listing */
    uint64_t seed;
    struct pp_zero_entry {
        uint64_t value; /* its leading bytes */
        bool present;
    } * zero;
};

enum pp_change_kind {
    PP_ASSIGN,
    PP_ADD,
    PP_ADD_FLOAT,
    PP_GREATEST,
    PP_GREATEST_FLOAT,
    PP_KEEP,
    PP_NUMBER,
    PP_ERASE
};

/* What a batch does to each of its keys. */
struct pp_change {
    enum pp_change_kind kind;
    struct pp_order order; /* for MIN and MAX */

    /* For PP_KEEP, which inserts only absent keys. Its batch carries no values; once staged, it
     * carries each key's position in these arrays. */
    const char *values;
    uint8_t *new_flags; /* may be NULL */

    /* For PP_NUMBER, which gives each absent key the next id. */
    atomic_size_t *next_id;
    char *keys_by_id;
};

struct pp_batch {
    char *keys;
    char *values; /* NULL: each is 1, unless the change is PP_KEEP */
    size_t count;
};

/* A staged value has room for a position, even in a set. */
PP_GENERIC size_t pp_staged_bytes(size_t value_bytes)
{
    return pp_max(value_bytes, sizeof(uint32_t));
}

/* The region in which one thread may work, and its share of the free capacity. */
struct pp_quota {
    size_t end;      /* of its region; 0 for the whole table */
    size_t room;     /* how many more keys it may add; erasing adds to it */
    bool table_full; /* there is no more room to be had elsewhere */
    bool overflowed;
};

struct pp_table_probes {
    /* Applies the change to each key. If the quota names a region, the keys that would cross its
     * end or exceed its room are moved to the front of the batch, and their number is returned.
     * Otherwise the batch is only read. */
    size_t (*apply)(const struct pp_buckets *buckets, const struct pp_change *change,
                    const struct pp_batch *batch, struct pp_quota *quota);

    /* The batch's values are the output. */
    void (*find)(const struct pp_buckets *buckets, const struct pp_batch *batch, uint8_t *found);

    /* Copies a batch in order of region, and gives the `regions` + 1 bounds. Without values, each
     * key gets its position, counted from `first`. */
    void (*stage)(const struct pp_buckets *buckets, const struct pp_batch *batch, size_t first,
                  size_t regions, const struct pp_batch *to, uint32_t *bounds);

    /* Counts the entries of `count` buckets, a stride apart, and writes as many as fit. Here the
     * keys may be NULL too. */
    size_t (*list)(const struct pp_buckets *buckets, size_t first, size_t count,
                   const struct pp_batch *to);
};

const struct pp_table_probes *pp_table_probes_for(size_t key_bytes, size_t value_bytes);

#endif
