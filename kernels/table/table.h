/* The table kernels, as the CUDA back end launches them: any grid, blocks of PP_TABLE_THREADS. */
#ifndef PP_KERNELS_TABLE_H
#define PP_KERNELS_TABLE_H

#include "kernels/common/interface.h"

enum { PP_TABLE_BUCKET_SLOTS = 4, PP_TABLE_THREADS = 256 };

struct pp_table_state {
    pp_u64 size;
    pp_u64 entries_written; /* zeroed before each read-out */
    uint32_t overflowed;
    uint32_t unused[27]; /* the rest is mostly read, so it gets a cache line of its own */
    pp_u64 longest_walk; /* no key is more buckets than this from its home */
    uint32_t has_holes;  /* a key was erased, so an empty slot no longer ends a search */
};

/* All zeros is an empty table. */
struct pp_table_view {
    struct pp_table_state *state;
    void *buckets;       /* the slots' keys, then their values; one more at the end, for key 0 */
    uint32_t *passed;    /* for each bucket, how many stored keys walked past it */
    pp_u64 bucket_count; /* a prime */
    pp_u64 capacity;
};

enum pp_table_update {
    PP_TABLE_ASSIGN,
    PP_TABLE_ASSIGN_IF_NEW,
    PP_TABLE_ADD_INTEGER,
    PP_TABLE_ADD_FLOAT,
    PP_TABLE_KEEP_GREATEST /* by `order`; adds no key */
};

struct pp_table_arguments {
    struct pp_table_view table;
    const void *keys;
    const void *values;
    void *keys_out;
    void *values_out;
    uint8_t *found_out;
    uint64_t *count_out;
    pp_u64 count; /* for a read-out, the room in the outputs */
    struct pp_order order;
    enum pp_table_update update;
};

struct pp_table_kernels {
    const void *update;
    const void *find;
    const void *erase;
    const void *entries;
};

PP_EXTERN_C struct pp_table_kernels pp_table_kernels_for(unsigned key_bytes, unsigned value_bytes);

#endif
