/* A CUDPP hash table: one of parprim's, from a key to what a query gives. */
#ifndef CUDPP_TABLE_H
#define CUDPP_TABLE_H

#include "lib/cudpp/common.h"

#include <cudpp_hash.h>

struct cells {
    uint64_t count;        /* that a step of a build writes */
    uint32_t reserved_key; /* to erase after an insert */
};

struct table {
    CUDPPHandle handle;
    CUDPPHashTableType type;
    parprim_context *context;
    parprim_table *lookup;
    parprim_plan *fill;
    struct cells *cells; /* on the device */
    struct block scratch;
    struct block values, ranges; /* of a multivalue table */
    size_t value_count, key_count;
};

/* Empties the table, fills it and waits. */
CUDPPResult table_rebuild(struct table *table, const void *keys, const void *values, size_t n);

#endif
