/* The table kernels, as the CUDA back end launches them.
 *
 * A table stores hashed keys, whose highest bits choose a *region* that fits in shared memory. A
 * small batch goes to its slots directly, a thread to a key. A large one is hashed, sorted by
 * region, and then built in, a block to a region. */
#ifndef PP_KERNELS_TABLE_H
#define PP_KERNELS_TABLE_H

#include "kernels/table/tuning.h"
#include "lib/items/fault.h"

enum { PP_TABLE_BUCKET_SLOTS = 4, PP_TABLE_SIDE_BUCKETS = 2 };

struct pp_table_state {
    pp_u64 size;
    pp_u64 entries_written; /* zeroed before each read-out */
    uint32_t purgers_done;
    uint32_t padding[27];  /* the rest is mostly read, so it gets a cache line of its own */
    pp_u64 tombstones;     /* made since the last purge; some may be in use again */
    uint64_t chunk_count;  /* of a build, as the count source has it */
    uint32_t longest_walk; /* no key is more buckets than this from its home */
    uint32_t was_empty;    /* when the build began */
    uint32_t surely_fits;  /* the chunk, even if all its keys are new */
    uint32_t any_left;     /* of the regions, by the build */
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
    PP_TABLE_NUMBER, /* a new key gets the size as its value, and that place in `keys_out` */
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
    uint8_t *regions_left; /* for `update` to do directly */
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
