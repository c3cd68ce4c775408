/* The entry points of libcudpp_hash. */
#include "lib/cudpp/table.h"

#define MAX_QUERIES ((size_t)1 << 38) /* parprim's limit on a GPU; a fill has no workspace */
#define DENSE_BELOW 1.5F              /* between the 1.11 and 2 slots a key of parprim's tables */

const unsigned int CUDPP_HASH_KEY_NOT_FOUND = UINT32_MAX;

static bool is_multivalue(const struct table *table)
{
    return table->type == CUDPP_MULTIVALUE_HASH_TABLE;
}

static size_t result_bytes(const struct table *table)
{
    return is_multivalue(table) ? sizeof(uint64_t) : sizeof(uint32_t);
}

static void destroy(struct table *table)
{
    (void)parprim_plan_destroy(table->fill);
    (void)parprim_table_destroy(table->lookup);
    (void)parprim_context_destroy(table->context);
    free(table);
}

static CUDPPResult create(struct table *table, const CUDPPHashTableConfig *config)
{
    const unsigned flags = config->space_usage < DENSE_BELOW ? PARPRIM_TABLE_DENSE : 0;
    table->type = config->type;
    CALL(parprim_context_create(&table->context, PARPRIM_DEVICE_AUTO));
    parprim_context *context = table->context;
    if (table->type == CUDPP_COMPACTING_HASH_TABLE)
        CALL(parprim_table_create_ids(context, &table->lookup, PARPRIM_U32, PARPRIM_U32,
                                      config->kInputSize, flags));
    else
        CALL(parprim_table_create(context, &table->lookup, PARPRIM_U32,
                                  is_multivalue(table) ? PARPRIM_U64 : PARPRIM_U32,
                                  config->kInputSize, flags));
    CALL(parprim_plan_fill(context, &table->fill, result_bytes(table), MAX_QUERIES, 0));

    void *cells = NULL;
    CALL(parprim_alloc(context, &cells, sizeof *table->cells, PARPRIM_MEMORY_DEVICE));
    table->cells = cells;
    CALL(parprim_copy(context, &table->cells->reserved_key, &CUDPP_HASH_KEY_NOT_FOUND,
                      sizeof(uint32_t), LEGACY_STREAM));
    return handle_open(&table->handle, TABLE) ? CUDPP_SUCCESS : CUDPP_ERROR_INSUFFICIENT_RESOURCES;
}

CUDPPResult cudppHashTable(CUDPPHandle library, CUDPPHandle *h_table,
                           const CUDPPHashTableConfig *h_config)
{
    (void)library;
    REQUIRE(h_table && h_config && (unsigned)h_config->type < CUDPP_INVALID_HASH_TABLE);
    *h_table = CUDPP_INVALID_HANDLE;
    struct table *table = calloc(1, sizeof *table);
    if (!table)
        return CUDPP_ERROR_INSUFFICIENT_RESOURCES;
    const CUDPPResult result = create(table, h_config);
    if (result == CUDPP_SUCCESS)
        *h_table = table->handle;
    else
        destroy(table);
    return result;
}

CUDPPResult cudppDestroyHashTable(CUDPPHandle library, CUDPPHandle table)
{
    (void)library;
    struct table *closed = handle_close(table, TABLE);
    if (!closed)
        return CUDPP_ERROR_INVALID_HANDLE;
    destroy(closed);
    return CUDPP_SUCCESS;
}

static CUDPPResult find(struct table **table, CUDPPHandle handle)
{
    *table = handle_find(handle, TABLE);
    return *table ? CUDPP_SUCCESS : CUDPP_ERROR_INVALID_HANDLE;
}

CUDPPResult cudppHashInsert(CUDPPHandle table, const void *keys, const void *values, size_t n)
{
    struct table *found = NULL;
    TRY(find(&found, table));
    REQUIRE(n == 0 || (keys && (values || found->type == CUDPP_COMPACTING_HASH_TABLE)));
    REQUIRE(n <= UINT32_MAX);
    return table_rebuild(found, keys, values, n);
}

CUDPPResult cudppHashRetrieve(CUDPPHandle table, const void *keys, void *results, size_t n)
{
    struct table *found = NULL;
    TRY(find(&found, table));
    if (n == 0)
        return CUDPP_SUCCESS;
    REQUIRE(keys && results && n <= MAX_QUERIES);

    /* CUDPP can answer in place, and without CUDA a pair of words may be aligned as one word. */
    const size_t bytes = n * result_bytes(found);
    void *answers = results;
    if (overlap(keys, n * sizeof(uint32_t), results, bytes) ||
        (uintptr_t)results % result_bytes(found) != 0) {
        TRY(block_reserve(found->context, &found->scratch, bytes));
        answers = found->scratch.data;
    }
    const uint64_t missing = is_multivalue(found) ? 0 : UINT64_MAX;
    CALL(parprim_fill(found->fill, answers, &missing, n, LEGACY_STREAM));
    CALL(parprim_table_find(found->lookup, answers, NULL, keys, n, LEGACY_STREAM));
    return result_of(parprim_copy(found->context, results, answers, bytes, LEGACY_STREAM));
}

CUDPPResult cudppCompactingHashGetSize(CUDPPHandle table, unsigned int *h_size)
{
    struct table *found = NULL;
    TRY(find(&found, table));
    REQUIRE(found->type == CUDPP_COMPACTING_HASH_TABLE && h_size);
    *h_size = (unsigned)found->key_count;
    return CUDPP_SUCCESS;
}

CUDPPResult cudppMultivalueHashGetValuesSize(CUDPPHandle table, unsigned int *h_size)
{
    struct table *found = NULL;
    TRY(find(&found, table));
    REQUIRE(is_multivalue(found) && h_size);
    *h_size = (unsigned)found->value_count;
    return CUDPP_SUCCESS;
}

CUDPPResult cudppMultivalueHashGetAllValues(CUDPPHandle table, unsigned int **h_values)
{
    struct table *found = NULL;
    TRY(find(&found, table));
    REQUIRE(is_multivalue(found) && h_values);
    *h_values = found->values.data;
    return CUDPP_SUCCESS;
}

CUDPPResult cudppMultivalueHashGetIndexCounts(CUDPPHandle table, struct uint2 **h_ranges,
                                              unsigned int *h_size)
{
    struct table *found = NULL;
    TRY(find(&found, table));
    REQUIRE(is_multivalue(found) && h_ranges && h_size);
    *h_ranges = found->ranges.data;
    *h_size = (unsigned)found->key_count;
    return CUDPP_SUCCESS;
}

/* CUDPP gave these functions C++ linkage, so programs built with its header import these names. */
#define ALSO_NAMED(function, symbol)                                                               \
    extern __typeof__(function) function##_mangled __asm__(symbol)                                 \
        __attribute__((alias(#function), visibility("default")))

ALSO_NAMED(cudppHashTable, "_Z14cudppHashTablemPmPK20CUDPPHashTableConfig");
ALSO_NAMED(cudppDestroyHashTable, "_Z21cudppDestroyHashTablemm");
ALSO_NAMED(cudppHashInsert, "_Z15cudppHashInsertmPKvS0_m");
ALSO_NAMED(cudppHashRetrieve, "_Z17cudppHashRetrievemPKvPvm");
ALSO_NAMED(cudppCompactingHashGetSize, "_Z26cudppCompactingHashGetSizemPj");
ALSO_NAMED(cudppMultivalueHashGetValuesSize, "_Z32cudppMultivalueHashGetValuesSizemPj");
ALSO_NAMED(cudppMultivalueHashGetAllValues, "_Z31cudppMultivalueHashGetAllValuesmPPj");
ALSO_NAMED(cudppMultivalueHashGetIndexCounts, "_Z33cudppMultivalueHashGetIndexCountsmPP5uint2Pj");
