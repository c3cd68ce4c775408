/* Constants, configurations, handles and lifetimes. */
#include "tests/cudpp/instance.h"

#include <float.h>

#define COUNT_UP(...) check_counts_up((const int[]){__VA_ARGS__}, LENGTH(((int[]){__VA_ARGS__})))

static void check_counts_up(const int *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        CHECK_EQUAL(values[i], i);
}

CUDPP_TEST("constants and layouts", ON_HOST)
{
    COUNT_UP(CUDPP_SUCCESS, CUDPP_ERROR_INVALID_HANDLE, CUDPP_ERROR_ILLEGAL_CONFIGURATION,
             CUDPP_ERROR_INVALID_PLAN, CUDPP_ERROR_INSUFFICIENT_RESOURCES);
    COUNT_UP(CUDPP_CHAR, CUDPP_UCHAR, CUDPP_SHORT, CUDPP_USHORT, CUDPP_INT, CUDPP_UINT, CUDPP_FLOAT,
             CUDPP_DOUBLE, CUDPP_LONGLONG, CUDPP_ULONGLONG, CUDPP_DATATYPE_INVALID);
    COUNT_UP(CUDPP_ADD, CUDPP_MULTIPLY, CUDPP_MIN, CUDPP_MAX, CUDPP_OPERATOR_INVALID);
    COUNT_UP(CUDPP_SCAN, CUDPP_SEGMENTED_SCAN, CUDPP_COMPACT, CUDPP_REDUCE, CUDPP_SORT_RADIX,
             CUDPP_SORT_MERGE, CUDPP_SORT_STRING, CUDPP_SPMVMULT, CUDPP_RAND_MD5, CUDPP_TRIDIAGONAL,
             CUDPP_COMPRESS, CUDPP_LISTRANK, CUDPP_BWT, CUDPP_MTF, CUDPP_SA, CUDPP_MULTISPLIT,
             CUDPP_ALGORITHM_INVALID);
    COUNT_UP(CUDPP_LSB_BUCKET_MAPPER, CUDPP_MSB_BUCKET_MAPPER, CUDPP_DEFAULT_BUCKET_MAPPER,
             CUDPP_CUSTOM_BUCKET_MAPPER);
    COUNT_UP(CUDPP_BASIC_HASH_TABLE, CUDPP_COMPACTING_HASH_TABLE, CUDPP_MULTIVALUE_HASH_TABLE,
             CUDPP_INVALID_HASH_TABLE);
    const unsigned options[] = {FORWARD,   BACKWARD, EXCLUSIVE, INCLUSIVE, CUDPP_OPTION_CTA_LOCAL,
                                KEYS_ONLY, PAIRS};
    for (size_t i = 0; i < LENGTH(options); i++)
        CHECK_EQUAL(options[i], 1U << i);
    CHECK_EQUAL(CUDPP_ERROR_UNKNOWN, 9999);
    CHECK_EQUAL(CUDPP_INVALID_HANDLE, 0xC0DABAD1);
    CHECK_EQUAL(CUDPP_HASH_KEY_NOT_FOUND, 0xFFFFFFFF);

    COUNT_UP(offsetof(CUDPPConfiguration, algorithm), offsetof(CUDPPConfiguration, op) / 4,
             offsetof(CUDPPConfiguration, datatype) / 4, offsetof(CUDPPConfiguration, options) / 4,
             offsetof(CUDPPConfiguration, bucket_mapper) / 4, sizeof(CUDPPConfiguration) / 4);
    COUNT_UP(offsetof(CUDPPHashTableConfig, type), offsetof(CUDPPHashTableConfig, kInputSize) / 4,
             offsetof(CUDPPHashTableConfig, space_usage) / 4, sizeof(CUDPPHashTableConfig) / 4);
}

/* Every function that takes a plan, with its algorithm. */
static const CUDPPAlgorithm calls[] = {
    CUDPP_SCAN,       CUDPP_SCAN,       CUDPP_SEGMENTED_SCAN, CUDPP_COMPACT,     CUDPP_REDUCE,
    CUDPP_SORT_RADIX, CUDPP_SORT_MERGE, CUDPP_SORT_STRING,    CUDPP_SORT_STRING, CUDPP_MULTISPLIT,
    CUDPP_MULTISPLIT, CUDPP_RAND_MD5,   CUDPP_LISTRANK,       CUDPP_TRIDIAGONAL, CUDPP_SA,
    CUDPP_BWT,        CUDPP_MTF,        CUDPP_COMPRESS,       CUDPP_SPMVMULT,    CUDPP_RAND_MD5};
enum { SEED_CALL = LENGTH(calls) - 1, OUT_WORDS = 260 };

/* All arrays are NULL, but for the results that no elements still have. */
static CUDPPResult call(size_t which, CUDPPHandle plan, unsigned *out, size_t n)
{
    switch (which) {
    case 0:
        return cudppScan(plan, NULL, NULL, n);
    case 1:
        return cudppMultiScan(plan, NULL, NULL, n, 2);
    case 2:
        return cudppSegmentedScan(plan, NULL, NULL, NULL, n);
    case 3:
        return cudppCompact(plan, NULL, (size_t *)out, NULL, NULL, n);
    case 4:
        return cudppReduce(plan, out, NULL, n);
    case 5:
        return cudppRadixSort(plan, NULL, NULL, n);
    case 6:
        return cudppMergeSort(plan, NULL, NULL, n);
    case 7:
        return cudppStringSort(plan, NULL, NULL, 0, n, n);
    case 8:
        return cudppStringSortAligned(plan, NULL, NULL, NULL, n, n);
    case 9:
        return cudppMultiSplit(plan, NULL, NULL, n, 2);
    case 10:
        return cudppMultiSplitCustomBucketMapper(plan, NULL, NULL, n, 2, NULL);
    case 11:
        return cudppRand(plan, NULL, n);
    case 12:
        return cudppListRank(plan, NULL, NULL, NULL, 0, n);
    case 13:
        return cudppTridiagonal(plan, NULL, NULL, NULL, NULL, NULL, (int)n, 1);
    case 14:
        return cudppSuffixArray(plan, NULL, out, n);
    case 15:
        return cudppBurrowsWheelerTransform(plan, NULL, NULL, (int *)out, n);
    case 16:
        return cudppMoveToFrontTransform(plan, NULL, NULL, n);
    case 17:
        return cudppCompress(plan, NULL, (int *)out, NULL, out + 2, NULL, out + 1, NULL, n);
    case 18:
        return cudppSparseMatrixVectorMultiply(plan, NULL, NULL);
    default:
        return cudppRandSeed(plan, 1);
    }
}

static bool is_for_bytes(CUDPPAlgorithm algorithm)
{
    return algorithm == CUDPP_COMPRESS || algorithm == CUDPP_BWT || algorithm == CUDPP_MTF ||
           algorithm == CUDPP_SA;
}

static void check_refused(CUDPPConfiguration config, size_t rows, CUDPPHandle expected)
{
    CUDPPHandle plan = 5;
    ILLEGAL(cudppPlan(library, &plan, config, 4, rows, 0));
    CHECK_EQUAL(plan, expected);
}

CUDPP_TEST("bad configurations", ON_BOTH)
{
    for (CUDPPAlgorithm algorithm = 0; algorithm <= CUDPP_ALGORITHM_INVALID; algorithm++) {
        check_refused(configure(algorithm, CUDPP_FLOAT, FORWARD | BACKWARD), 1, 0xC0DABAD1);
        check_refused(configure(algorithm, CUDPP_FLOAT, EXCLUSIVE | INCLUSIVE), 1, 0xC0DABAD1);
    }
    check_refused(configure(CUDPP_COMPACT, CUDPP_INT, 0), 2, 0xC0DABAD1);
    check_refused(configure(CUDPP_TRIDIAGONAL, CUDPP_INT, 0), 0, 0xC0DABAD1);
    check_refused(configure(CUDPP_SPMVMULT, CUDPP_INT, 0), 1, 5);
    check_refused(configure(CUDPP_ALGORITHM_INVALID, CUDPP_INT, 0), 1, 5);
    check_refused(configure((CUDPPAlgorithm)JUNK, CUDPP_INT, 0), 1, 5);
    ILLEGAL(cudppPlan(library, NULL, configure(CUDPP_SCAN, CUDPP_INT, 0), 4, 1, 0));
    ILLEGAL(cudppCreate(NULL));

    unsigned *out = device_put(NULL, 4 * OUT_WORDS);
    for (size_t i = 0; i < LENGTH(calls); i++)
        if (is_for_bytes(calls[i]))
            ILLEGAL(call(i, small_plan(calls[i], CUDPP_CHAR, 0), out, 0));
    GIVES(cudppMergeSort(small_plan(CUDPP_SORT_MERGE, CUDPP_DOUBLE, 0), out, NULL, 1),
          INVALID_PLAN);
    ILLEGAL(cudppListRank(small_plan(CUDPP_LISTRANK, CUDPP_DATATYPE_INVALID, 0), NULL, NULL, NULL,
                          0, 0));
    ILLEGAL(cudppScan(small_plan(CUDPP_SCAN, (CUDPPDatatype)JUNK, 0), out, out, 1));
    const CUDPPConfiguration no_op = {CUDPP_REDUCE, CUDPP_OPERATOR_INVALID, .datatype = CUDPP_INT};
    ILLEGAL(cudppReduce(plan_with(no_op, 1, 1, 0), out, NULL, 0));

    const CUDPPHandle sort = small_plan(CUDPP_SORT_RADIX, CUDPP_UINT, KEYS_ONLY);
    unsigned *keys = PUT(unsigned, 2, 1);
    ILLEGAL(cudppRadixSort(sort, keys, NULL, SIZE_MAX));
    OK(cudppRadixSort(sort, keys, NULL, 2)); /* a plan survives a failure to grow */
    EXPECT_AT(keys, unsigned, 1, 2);
    EXPECT_AT(out, unsigned, BLANK, BLANK, BLANK);
}

CUDPP_TEST("bad handles, and plans of other algorithms", ON_BOTH)
{
    const CUDPPHashTableConfig basic = {CUDPP_BASIC_HASH_TABLE, 1, 2};
    const unsigned zero = 0;
    CUDPPHandle stale = 0, matrix = 0, table = 0;
    OK(cudppPlan(library, &stale, configure(CUDPP_SCAN, CUDPP_INT, 0), 2, 1, 0));
    OK(cudppDestroyPlan(stale));
    const CUDPPHandle scan = small_plan(CUDPP_SCAN, CUDPP_INT, 0); /* the same plan, cached */
    const CUDPPHandle reduce = small_plan(CUDPP_REDUCE, CUDPP_INT, 0);
    OK(cudppSparseMatrix(library, &matrix, configure(CUDPP_SPMVMULT, CUDPP_UINT, 0), 1, 1, &zero,
                         &zero, &zero));
    OK(cudppHashTable(library, &table, &basic));

    const CUDPPHandle bad[] = {0, CUDPP_INVALID_HANDLE, stale, library, table, SIZE_MAX};
    for (size_t i = 0; i < LENGTH(calls); i++) {
        tap_label("call %zu", i);
        for (size_t j = 0; j < LENGTH(bad); j++)
            GIVES(call(i, bad[j], NULL, 0), INVALID_HANDLE);
        GIVES(call(i, calls[i] == CUDPP_SCAN ? reduce : scan, NULL, 0), INVALID_PLAN);
        if (calls[i] != CUDPP_SPMVMULT)
            GIVES(call(i, matrix, NULL, 0), INVALID_PLAN);
    }
    for (size_t j = 0; j < LENGTH(bad); j++) {
        GIVES(cudppDestroyPlan(bad[j]), INVALID_HANDLE);
        CHECK_EQUAL(cudppDestroySparseMatrix(bad[j]), bad[j] ? CUDPP_ERROR_INVALID_HANDLE : 0);
    }
    ILLEGAL(cudppDestroyPlan(matrix));
    GIVES(cudppDestroySparseMatrix(scan), INVALID_HANDLE);
    OK(cudppDestroySparseMatrix(matrix));
    GIVES(cudppSparseMatrixVectorMultiply(matrix, NULL, NULL), INVALID_HANDLE);
    OK(cudppDestroyHashTable(library, table));
}

/* With elements, the same calls lack their arrays. */
CUDPP_TEST("no elements", ON_BOTH)
{
    for (size_t i = 0; i < SEED_CALL; i++) {
        if (calls[i] == CUDPP_SPMVMULT)
            continue;
        tap_label("call %zu", i);
        const CUDPPDatatype datatype = is_for_bytes(calls[i]) ? CUDPP_UCHAR : CUDPP_FLOAT;
        const CUDPPHandle plan =
            plan_with(configure(calls[i], datatype, BACKWARD | INCLUSIVE), 0, 0, 0);
        unsigned *out = device_put(NULL, 4 * OUT_WORDS);
        ILLEGAL(call(i, plan, out, 3));
        EXPECT_AT(out, unsigned, BLANK, BLANK, BLANK);
        OK(call(i, plan, out, 0));
        if (calls[i] == CUDPP_COMPACT || calls[i] == CUDPP_COMPRESS)
            EXPECT_AT(out, unsigned, 0, 0);
    }
    const CUDPPConfiguration least = {CUDPP_REDUCE, CUDPP_MIN, .datatype = CUDPP_DOUBLE};
    double *out = device_put(NULL, sizeof *out);
    OK(cudppReduce(plan_with(least, 0, 1, 0), out, NULL, 0));
    EXPECT_AT(out, double, DBL_MAX);
}

CUDPP_TEST("instances, reused plans and the choice of device", ON_BOTH)
{
    const CUDPPConfiguration config = configure(CUDPP_RAND_MD5, CUDPP_UINT, 0);
    CUDPPHandle other = 0, plan = 0, next = 0;
    unsigned *out = device_put(NULL, 16);
    OK(cudppCreate(&other));
    CHECK(other != library);
    OK(cudppPlan(other, &plan, config, 4, 1, 0));
    OK(cudppDestroy(other));
    OK(cudppDestroy(other));
    OK(cudppDestroy(0));
    OK(cudppRandSeed(plan, 9999));
    OK(cudppRand(plan, out, 4));
    OK(cudppDestroyPlan(plan));

    OK(cudppPlan(other, &next, config, 4, 1, 0));
    CHECK(next != plan);
    OK(cudppRand(next, out, 4));
    EXPECT_AT(out, unsigned, 0x024CB1BC); /* of seed 0 */
    OK(cudppDestroyPlan(next));

    /* The plan that is cached now belongs to another device. */
    int device = 0;
    MUST(parprim_auto_device(&device));
    CHECK(device == (case_backend()->is_gpu ? 0 : PARPRIM_DEVICE_HOST));
    CHECK_EQUAL(parprim_auto_device(NULL), PARPRIM_ERROR_ARGUMENT);
    CHECK_EQUAL(parprim_context_check(NULL), PARPRIM_ERROR_ARGUMENT);
    if (case_backend()->is_gpu) {
        unsigned words[4] = {0};
        REQUIRE(setenv("PARPRIM_DEVICE", "host", 1) == 0);
        OK(cudppRand(plan_with(config, 4, 1, 0), words, 4));
        CHECK_EQUAL(words[0], 0x024CB1BC);
    }
    REQUIRE(setenv("PARPRIM_DEVICE", case_backend()->is_gpu ? "999" : "none", 1) == 0);
    OK(cudppCreate(&other));
    CHECK(cudppPlan(other, &plan, config, 4, 1, 0) != CUDPP_SUCCESS);
    CHECK_EQUAL(plan, CUDPP_INVALID_HANDLE);
    OK(cudppDestroy(other));
}

enum { THREADS = 4, CYCLES = 50 };
static unsigned *counters[THREADS];

static void cycle_plans(const struct backend *backend, unsigned thread)
{
    (void)backend;
    for (size_t i = 0; i < CYCLES; i++) {
        CUDPPHandle own = 0, plan = 0;
        OK(cudppCreate(&own));
        OK(cudppPlan(own, &plan, configure(CUDPP_SCAN, CUDPP_UINT, 0), 2 + i, 1, 0));
        OK(cudppScan(plan, counters[thread], counters[thread], 2));
        OK(cudppDestroyPlan(plan));
        OK(cudppDestroy(own));
    }
}

CUDPP_TEST("threads share the registry and the cache", ON_BOTH)
{
    for (unsigned i = 0; i < THREADS; i++)
        counters[i] = PUT(unsigned, i + 1, 0);
    run_threads(NULL, THREADS, cycle_plans);
    for (unsigned i = 0; i < THREADS; i++)
        EXPECT_AT(counters[i], unsigned, i + 1, (i + 1) * CYCLES);
}
