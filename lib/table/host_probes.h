/* The inner loops of the CPU's hash table: linear probing over buckets of one cache line each.
 *
 * A bucket holds its keys, packed at the front, and then their values. Key 0 marks a free slot,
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
    PP_TABLE_THREAD_KEYS = 4 << 10, /* the fewest keys that pay for a thread */
    PP_TABLE_MAX_REGIONS = 64,
    PP_TABLE_CHUNK_ITEMS = 32 << 10, /* that a thread condenses, or sums, at a time */
    PP_TABLE_HOT_KEYS = 2 << 10,     /* that it then keeps on its stack; a power of two */
    PP_TABLE_SUM_BYTES_PER_KEY = 16, /* for float sums, as the contract allows */
    PP_TABLE_MIN_SUM_BYTES = 4 << 20,
    PP_TABLE_KEYS_IN_FLIGHT = 32 /* a power of two */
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

    /* For PP_KEEP, which inserts only absent keys. */
    const char *values; /* NULL: each is 0 */
    uint8_t *new_flags; /* may be NULL */

    /* For PP_NUMBER. One thread alone gives each absent key the next id. Several only note where
     * its id belongs, in `new_cells`, which is otherwise NULL. */
    size_t *next_id;
    char *keys_by_id;
    void **new_cells;
};

/* The batch of such a change carries no values. Once staged or condensed, it carries each key's
 * position in the change's arrays. */
PP_GENERIC bool pp_goes_by_position(enum pp_change_kind kind)
{
    return kind == PP_KEEP || kind == PP_NUMBER;
}

struct pp_batch {
    char *keys;
    char *values; /* NULL: each is 1, unless the change goes by position */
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

/* The buckets from `begin` up to `end`. Slots are numbered through the buckets, and key 0 has the
 * first slot of an extra one, past the last. */
struct pp_bucket_range {
    size_t begin, end;
};

struct pp_table_probes {
    size_t bucket_slots;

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

    /* Copies each distinct key to `to` as it first appears, with its values combined or its first
     * position. `to` has room for PP_TABLE_HOT_KEYS, and gets their count. Returns how many items
     * it took: all, unless it ran out of room. */
    size_t (*condense)(const struct pp_buckets *buckets, const struct pp_change *change,
                       const struct pp_batch *batch, struct pp_batch *to);

    /* Lists the items whose keys lie in the range: their slots, and their positions in the batch.
     * Returns their number. */
    size_t (*locate)(const struct pp_buckets *buckets, const struct pp_batch *batch,
                     struct pp_bucket_range range, size_t *slots, uint32_t *positions);

    /* Where a slot's value is. */
    void *(*cell)(const struct pp_buckets *buckets, size_t slot);

    /* Counts the entries of `count` buckets, a stride apart, and writes as many as fit. Here the
     * keys may be NULL too. */
    size_t (*list)(const struct pp_buckets *buckets, size_t first, size_t count,
                   const struct pp_batch *to);
};

const struct pp_table_probes *pp_table_probes_for(size_t key_bytes, size_t value_bytes);

#endif
