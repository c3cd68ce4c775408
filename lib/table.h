/* A table, as the back ends see it. */
#ifndef PP_TABLE_H
#define PP_TABLE_H

#include "lib/memory.h"

/* `count` is never 0. The outputs of `find` and `entries` may be NULL. */
struct pp_table_ops {
    parprim_status (*insert)(parprim_table *table, const void *keys, const void *values,
                             size_t count, void *stream);
    parprim_status (*accumulate)(parprim_table *table, parprim_op op, const void *keys,
                                 const void *values, size_t count, void *stream);
    parprim_status (*find)(const parprim_table *table, void *values_out, uint8_t *found_out,
                           const void *keys, size_t count, void *stream);
    parprim_status (*erase)(parprim_table *table, const void *keys, size_t count, void *stream);
    /* Also makes the first empty table out of uninitialised storage. */
    parprim_status (*clear)(parprim_table *table, void *stream);
    parprim_status (*entries)(parprim_table *table, void *keys_out, void *values_out,
                              uint64_t *count_out, size_t out_capacity, void *stream);
    /* Reports and forgets whether a new key was stored or left out past the capacity. */
    parprim_status (*size)(parprim_table *table, size_t *size, bool *overflowed, void *stream);
};

struct parprim_table {
    parprim_context *context;
    parprim_type key;
    parprim_type value;
    size_t capacity;
    unsigned flags;
    size_t slots; /* the fewest that keep the load, given by the flags, at full capacity */
    struct pp_block storage;

    /* Set by the back end's planner. */
    const struct pp_table_ops *ops;
    size_t storage_bytes;
    void *strategy;      /* optional, from malloc(); freed with the table */
    parprim_plan *inner; /* likewise, from pp_plan_create() */
};

#endif
