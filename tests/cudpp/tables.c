/* The three kinds of hash table. */
#include "tests/cudpp/instance.h"

#define MISSING 0xFFFFFFFF

static CUDPPHandle create(CUDPPHashTableType type, unsigned size, float space)
{
    CUDPPHandle table = 0;
    OK(cudppHashTable(library, &table, &(CUDPPHashTableConfig){type, size, space}));
    return table;
}

/* Two words a query suffice for every kind. */
static void *retrieved(CUDPPHandle table, const void *queries, size_t bytes)
{
    void *results = device_put(NULL, 2 * bytes);
    OK(cudppHashRetrieve(table, device_put(queries, bytes), results, bytes / 4));
    return results;
}

#define QUERY(table, ...) retrieved(table, ITEMS_OF(unsigned, __VA_ARGS__))

CUDPP_TEST("hash table examples", ON_BOTH)
{
    unsigned size = 0, *values = NULL;
    CUDPPHandle table = create(CUDPP_BASIC_HASH_TABLE, 2, 1.05F);
    OK(cudppHashInsert(table, PUT(unsigned, 7, 3), PUT(unsigned, 70, 30), 2));
    EXPECT_AT(QUERY(table, 3, 5, 7), unsigned, 30, MISSING, 70, BLANK);
    void *in_place = PUT(unsigned, 7, 8);
    OK(cudppHashRetrieve(table, in_place, in_place, 2));
    EXPECT_AT(in_place, unsigned, 70, MISSING);
    OK(cudppDestroyHashTable(0, table));

    table = create(CUDPP_COMPACTING_HASH_TABLE, 3, 2);
    OK(cudppHashInsert(table, PUT(unsigned, 7, 3, 7), NULL, 3));
    const unsigned *ids = device_get(QUERY(table, 3, 5, 7), 12);
    CHECK(ids[0] < 2 && ids[1] == MISSING && ids[2] == 1 - ids[0]);
    OK(cudppCompactingHashGetSize(table, &size));
    CHECK_EQUAL(size, 2);
    OK(cudppDestroyHashTable(library, table));

    struct uint2 *ranges = NULL;
    table = create(CUDPP_MULTIVALUE_HASH_TABLE, 3, 1.25F);
    OK(cudppHashInsert(table, PUT(unsigned, 7, 3, 7), PUT(unsigned, 71, 30, 70), 3));
    EXPECT_AT(QUERY(table, 3, 5, 7), unsigned, 0, 1, 0, 0, 1, 2);
    OK(cudppMultivalueHashGetValuesSize(table, &size));
    CHECK_EQUAL(size, 3);
    OK(cudppMultivalueHashGetAllValues(table, &values));
    EXPECT_AT(values, unsigned, 30, 71, 70);
    OK(cudppMultivalueHashGetIndexCounts(table, &ranges, &size));
    CHECK_EQUAL(size, 2);
    EXPECT_AT(ranges, unsigned, 0, 1, 1, 2);
    unsigned *shifted = device_put(NULL, 12);
    OK(cudppHashRetrieve(table, PUT(unsigned, 7), shifted + 1, 1));
    EXPECT_AT(shifted, unsigned, BLANK, 1, 2);
    OK(cudppDestroyHashTable(library, table));
}

static void check_getters_refuse(CUDPPHandle table, CUDPPHashTableType type, CUDPPResult error)
{
    unsigned size = 5, *values = &size;
    struct uint2 *ranges = NULL;
    if (type != CUDPP_COMPACTING_HASH_TABLE)
        CHECK_EQUAL(cudppCompactingHashGetSize(table, &size), error);
    if (type != CUDPP_MULTIVALUE_HASH_TABLE) {
        CHECK_EQUAL(cudppMultivalueHashGetValuesSize(table, &size), error);
        CHECK_EQUAL(cudppMultivalueHashGetAllValues(table, &values), error);
        CHECK_EQUAL(cudppMultivalueHashGetIndexCounts(table, &ranges, &size), error);
    }
    CHECK(size == 5 && values == &size && !ranges);
}

CUDPP_TEST("hash tables' bad cases", ON_BOTH)
{
    CUDPPHandle table = 5;
    ILLEGAL(
        cudppHashTable(library, &table, &(CUDPPHashTableConfig){CUDPP_INVALID_HASH_TABLE, 1, 2}));
    ILLEGAL(cudppHashTable(library, &table, NULL));
    CHECK_EQUAL(table, 5);

    for (CUDPPHashTableType type = 0; type < CUDPP_INVALID_HASH_TABLE; type++) {
        const unsigned missing = type == CUDPP_MULTIVALUE_HASH_TABLE ? 0 : MISSING;
        tap_label("type %d", type);
        table = create(type, 0, 0.5F);
        check_getters_refuse(table, type, CUDPP_ERROR_ILLEGAL_CONFIGURATION);
        EXPECT_AT(QUERY(table, 0, MISSING), unsigned, missing, missing);
        OK(cudppHashInsert(table, PUT(unsigned, MISSING, 1), PUT(unsigned, 8, 0), 2));
        EXPECT_AT(QUERY(table, MISSING, MISSING), unsigned, missing, missing);
        ILLEGAL(cudppHashInsert(table, NULL, NULL, 1));
        ILLEGAL(cudppHashRetrieve(table, NULL, NULL, 1));
        EXPECT_AT(QUERY(table, 1, 2), unsigned, 0, missing ? missing : 1);
        OK(cudppHashInsert(table, NULL, NULL, 0));
        OK(cudppHashRetrieve(table, NULL, NULL, 0));
        EXPECT_AT(QUERY(table, 1, 1), unsigned, missing, missing);
        OK(cudppDestroyHashTable(library, table));
    }
    const CUDPPHandle bad[] = {0, CUDPP_INVALID_HANDLE, table, library,
                               small_plan(CUDPP_SCAN, CUDPP_INT, 0)};
    for (size_t i = 0; i < LENGTH(bad); i++) {
        GIVES(cudppHashInsert(bad[i], NULL, NULL, 0), INVALID_HANDLE);
        GIVES(cudppHashRetrieve(bad[i], NULL, NULL, 0), INVALID_HANDLE);
        GIVES(cudppDestroyHashTable(library, bad[i]), INVALID_HANDLE);
        check_getters_refuse(bad[i], CUDPP_INVALID_HASH_TABLE, CUDPP_ERROR_INVALID_HANDLE);
    }
}

/* Inserts n keys below n, with their positions as values, and queries all up to `queries`. */
static void check_rebuild(CUDPPHandle table, CUDPPHashTableType type, size_t n, size_t queries)
{
    const uint32_t *keys = random_words(n, n, n);
    uint32_t *counts = case_alloc(4 * queries), distinct = 0, first = 0;
    for (size_t i = 0; i < n; i++)
        distinct += counts[keys[i]]++ == 0;
    OK(cudppHashInsert(table, device_put(keys, 4 * n), device_put(positions(n), 4 * n), n));
    const uint32_t *found =
        device_get(retrieved(table, positions(queries), 4 * queries), 8 * queries);

    unsigned *values = NULL;
    if (type == CUDPP_MULTIVALUE_HASH_TABLE) {
        OK(cudppMultivalueHashGetAllValues(table, &values));
        values = device_get(values, 4 * n);
    }
    uint8_t *is_taken = case_alloc(n);
    for (size_t key = 0; key < queries; first += counts[key++]) {
        if (values) {
            REQUIRE(found[2 * key] == (counts[key] ? first : 0) &&
                    found[2 * key + 1] == counts[key]);
            for (size_t i = first; i < first + counts[key]; i++)
                REQUIRE(values[i] < n && keys[values[i]] == key &&
                        (i == first || values[i - 1] < values[i]));
        } else if (counts[key] == 0) {
            REQUIRE(found[key] == MISSING);
        } else if (type == CUDPP_BASIC_HASH_TABLE) {
            REQUIRE(found[key] < n && keys[found[key]] == key);
        } else {
            REQUIRE(found[key] < distinct && is_taken[found[key]]++ == 0);
        }
    }
}

CUDPP_TEST("random hash tables", ON_BOTH)
{
    const size_t n = scaled(30011, 307);
    for (CUDPPHashTableType type = 0; type < CUDPP_INVALID_HASH_TABLE; type++) {
        tap_label("type %d", type);
        const CUDPPHandle table = create(type, (unsigned)n / 3, type % 2 ? 2 : 1.05F);
        check_rebuild(table, type, n / 3, n);
        check_rebuild(table, type, n, n);
        check_rebuild(table, type, n / 7, n);
        OK(cudppDestroyHashTable(library, table));
    }
}
