/* CUDPP 2.3's hash tables of 32-bit keys, served by parprim. See cudpp.h for common rules. */
#ifndef __CUDPP_HASH_H__
#define __CUDPP_HASH_H__

#include "cudpp.h"

struct uint2; /* CUDA's */

#ifdef __cplusplus
extern "C" {
#endif

/* What a query gives for a key that is present, and for one that is not. */
typedef enum CUDPPHashTableType {
    CUDPP_BASIC_HASH_TABLE,      /* its value; CUDPP_HASH_KEY_NOT_FOUND */
    CUDPP_COMPACTING_HASH_TABLE, /* an id below the number of distinct keys; the same */
    CUDPP_MULTIVALUE_HASH_TABLE, /* a uint2, its values' first index and count; (0, 0) */
    CUDPP_INVALID_HASH_TABLE
} CUDPPHashTableType;

typedef struct CUDPPHashTableConfig {
    CUDPPHashTableType type;
    unsigned int kInputSize; /* the items of one insert; more make the table grow */
    float space_usage;       /* below 1.5, the table is smaller and slower */
} CUDPPHashTableConfig;

#pragma GCC visibility push(default)

/* 0xFFFFFFFF. As a key, it is never found. */
extern const unsigned int CUDPP_HASH_KEY_NOT_FOUND;

CUDPPResult cudppHashTable(CUDPPHandle library, CUDPPHandle *h_table,
                           const CUDPPHashTableConfig *h_config);
CUDPPResult cudppDestroyHashTable(CUDPPHandle library, CUDPPHandle table);

/* Replaces the table's contents, and waits. A compacting table ignores `values`. */
CUDPPResult cudppHashInsert(CUDPPHandle table, const void *keys, const void *values, size_t n);
CUDPPResult cudppHashRetrieve(CUDPPHandle table, const void *keys, void *results, size_t n);

/* The number of distinct keys. */
CUDPPResult cudppCompactingHashGetSize(CUDPPHandle table, unsigned int *h_size);

/* All values, by key and then in input order; and each distinct key's first index and count. These
 * device arrays are the table's, and last until it is destroyed or a larger insert comes. */
CUDPPResult cudppMultivalueHashGetValuesSize(CUDPPHandle table, unsigned int *h_size);
CUDPPResult cudppMultivalueHashGetAllValues(CUDPPHandle table, unsigned int **h_values);
CUDPPResult cudppMultivalueHashGetIndexCounts(CUDPPHandle table, struct uint2 **h_ranges,
                                              unsigned int *h_size);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
