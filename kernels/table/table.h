/* The hash table: bucketed open addressing with double hashing, as in WarpCore (Juenger et al.,
 * "WarpCore: A Library for fast Hash Tables on GPUs", 2020). Ours probes with one thread per key,
 * not a cooperative group, and stores an invertible hash in place of the key.
 *
 * The hash's highest bits choose a *region* of slots that fits in shared memory. A small batch is
 * inserted directly, by compare-and-swap. A large one takes a *bulk build*: it is hashed and sorted
 * by region, and a block then updates each region on chip, so that memory is only streamed. */
#ifndef PP_KERNELS_TABLE_H
#define PP_KERNELS_TABLE_H

#include "kernels/table/tuning.h"
#include "lib/items/fault.h"

enum { PP_TABLE_BUCKET_SLOTS = 4, PP_TABLE_SIDE_BUCKETS = 2 };

struct pp_table_state {
    pp_u64 size;
    pp_u64 entries_written; /* zeroed before each read-out */
    uint32_t purgers_done;
    uint32_t padding[27];   /* gives the rest, which is mostly read, its own cache line */
    pp_u64 tombstones;      /* made since the last purge; some may be in use again */
    uint64_t chunk_count;   /* of a bulk build, once capped by the count source */
    uint32_t longest_probe; /* no key is more probes than this from its home bucket */
    uint32_t was_empty;     /* when the build began */
    uint32_t surely_fits;   /* the chunk, even if all its keys are new */
    uint32_t any_deferred;  /* the bulk build deferred a region to the direct insert */
};

/* All zeros is an empty table. */
struct pp_table_view {
    struct pp_table_state *state;
    void *buckets; /* the regions, then the side buckets; each has its keys, then their values */
    pp_u64 capacity;
    pp_u64 spare_slots; /* beyond the capacity */
    pp_u64 salt;        /* XORed into each key */
    uint32_t region_bits;
    uint32_t region_pairs; /* of buckets; a prime */
    uint32_t bucket_bytes; /* in a set, only the keys' */
};

enum pp_table_update {
    PP_TABLE_ASSIGN,
    PP_TABLE_ASSIGN_IF_NEW,
    PP_TABLE_NUMBER, /* a new key's id is the size so far, and it goes to keys_out[id] */
    PP_TABLE_ADD_INTEGER,
    PP_TABLE_ADD_FLOAT,
    PP_TABLE_KEEP_GREATEST /* by `order`; adds no key */
};

struct pp_table_arguments {
    struct pp_table_view table;
    const void *keys;
    const void *values; /* NULL: each is 1 */
    void *keys_out;
    void *values_out;
    uint8_t *flags_out; /* whether each key was found, or new */
    uint64_t *count_out;
    struct pp_count count; /* for a read-out, the room in the outputs */
    pp_u64 chunk_at;       /* the items of the count source that earlier launches took */
    struct pp_order order;
    enum pp_table_update update;
    struct pp_fault_sink overflow;

    /* In a build, whose `keys` are hashed and sorted; otherwise NULL. */
    const uint32_t *region_starts;
    uint8_t *deferred_regions; /* flags of the regions that the build deferred to `update` */
};

/* The last two take a region of shared memory, and PP_TABLE_REGION_THREADS. The others take
 * PP_TABLE_THREADS. All but `build` take any grid. */
struct pp_table_kernels {
    const void *update;
    const void *find;
    const void *erase;
    const void *entries;
    const void *hash;
    const void *build;
    const void *purge;
};

/* By the bits of a key and of a value. Each is a module of its own, so a table loads no other. */
PP_EXTERN_C struct pp_table_kernels pp_table_pairs_32_32(void);
PP_EXTERN_C struct pp_table_kernels pp_table_pairs_32_64(void);
PP_EXTERN_C struct pp_table_kernels pp_table_pairs_64_32(void);
PP_EXTERN_C struct pp_table_kernels pp_table_pairs_64_64(void);

#endif
