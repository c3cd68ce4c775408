/* Radix sort, merge sort and multisplit. */
#include "tests/cudpp/callers.h"
#include "tests/cudpp/instance.h"
#include "tests/sort/reference.h"

/* Returns the values. */
static void *sorted(CUDPPAlgorithm algorithm, unsigned options, const void *expected, size_t bytes)
{
    const CUDPPHandle plan = small_plan(algorithm, CUDPP_UINT, options);
    CUDPPResult (*sort)(CUDPPHandle, void *, void *, size_t) =
        algorithm == CUDPP_SORT_RADIX ? cudppRadixSort : cudppMergeSort;
    void *alone = PUT(unsigned, 2, 1, 2, 0), *keys = PUT(unsigned, 2, 1, 2, 0);
    void *values = PUT(unsigned, 'a', 'b', 'c', 'd');
    OK(sort(plan, alone, NULL, 4));
    OK(sort(plan, keys, values, 4));
    CHECK(device_holds(alone, expected, bytes) && device_holds(keys, expected, bytes));
    return values;
}

#define UP ITEMS_OF(unsigned, 0, 1, 2, 2)
#define DOWN ITEMS_OF(unsigned, 2, 2, 1, 0)

CUDPP_TEST("sort examples", ON_BOTH)
{
    EXPECT_AT(sorted(CUDPP_SORT_RADIX, 0, UP), unsigned, 'd', 'b', 'a', 'c');
    EXPECT_AT(sorted(CUDPP_SORT_RADIX, BACKWARD, DOWN), unsigned, 'c', 'a', 'b', 'd');
    EXPECT_AT(sorted(CUDPP_SORT_RADIX, KEYS_ONLY | PAIRS, UP), unsigned, 'a', 'b', 'c', 'd');
    EXPECT_AT(sorted(CUDPP_SORT_RADIX, KEYS_ONLY | BACKWARD, DOWN), unsigned, 'a', 'b', 'c', 'd');
    EXPECT_AT(sorted(CUDPP_SORT_MERGE, KEYS_ONLY | BACKWARD | EXCLUSIVE, UP), unsigned, 'd', 'b',
              'a', 'c');
}

/* Checks that the keys and their positions come in this order, or in its mirror. */
static void check_order(const void *keys_out, const void *values_out, const void *keys,
                        size_t width, const size_t *order, size_t n, bool mirrored)
{
    void *expected_keys = case_alloc(n * width);
    uint32_t *expected_values = case_alloc(4 * n);
    for (size_t i = 0; i < n; i++) {
        expected_values[i] = (uint32_t)order[mirrored ? n - 1 - i : i];
        copy_item(expected_keys, i, keys, expected_values[i], width);
    }
    CHECK(device_holds(keys_out, expected_keys, n * width));
    CHECK(device_holds(values_out, expected_values, 4 * n));
}

static void check_sort(CUDPPAlgorithm algorithm, CUDPPDatatype datatype, unsigned options)
{
    const size_t n = scaled(10007, 211);
    const struct type *type = type_of(datatype);
    void *keys = case_alloc(n * type->bytes);
    size_t *order = case_alloc(n * sizeof *order);
    tap_label("%s, options %u", type->name, options);
    fill_keys(type, options & BACKWARD ? FEW_DISTINCT : UNIFORM, keys, n, datatype);
    reference_argsort(&(struct order){.key = type}, order, keys, 0, n);
    void *keys_out = device_put(keys, n * type->bytes),
         *values_out = device_put(positions(n), 4 * n);
    OK((algorithm == CUDPP_SORT_RADIX ? cudppRadixSort : cudppMergeSort)(
        small_plan(algorithm, datatype, options), keys_out, values_out, n));
    check_order(keys_out, values_out, keys, type->bytes, order, n, options & BACKWARD);
}

CUDPP_TEST("random sorts", ON_BOTH)
{
    for (CUDPPDatatype datatype = 0; datatype < CUDPP_DATATYPE_INVALID; datatype++) {
        check_sort(CUDPP_SORT_RADIX, datatype, PAIRS);
        check_sort(CUDPP_SORT_RADIX, datatype, BACKWARD);
        if (datatype >= CUDPP_INT && datatype <= CUDPP_FLOAT)
            check_sort(CUDPP_SORT_MERGE, datatype, 0);
    }
}

static CUDPPHandle split_plan(CUDPPBucketMapper mapper, unsigned options)
{
    CUDPPConfiguration config = configure(CUDPP_MULTISPLIT, (CUDPPDatatype)JUNK, options);
    config.bucket_mapper = mapper;
    return plan_with(config, 6, 3, 0);
}

static unsigned parity(unsigned key)
{
    return key % 2;
}

/* The plan's mapper overrides the function. */
static void *split(CUDPPBucketMapper mapper, size_t buckets)
{
    void *keys = PUT(unsigned, 5, 2, 7, 0, 3, 6), *values = PUT(unsigned, 0, 1, 2, 3, 4, 5);
    OK(cudppMultiSplitCustomBucketMapper(split_plan(mapper, 0), keys, values, 6, buckets, parity));
    EXPECT_AT(values, unsigned, 0, 1, 2, 3, 4, 5);
    return keys;
}

static uint32_t bucket_of(CUDPPBucketMapper mapper, uint64_t key, size_t n, size_t buckets)
{
    unsigned bits = 0;
    while (buckets > 1ULL << bits)
        bits++;
    if (mapper == CUDPP_LSB_BUCKET_MAPPER)
        return (uint32_t)(key % (1ULL << bits) % buckets);
    if (mapper == CUDPP_MSB_BUCKET_MAPPER)
        return (uint32_t)((key >> (32 - bits)) % buckets);
    if (mapper == CUDPP_DEFAULT_BUCKET_MAPPER)
        return (uint32_t)(key % n / ((n - 1) / buckets + 1));
    return parity((unsigned)key);
}

static int split_by_parity(CUDPPHandle plan, unsigned *keys, unsigned *values, size_t n)
{
#if HAVE_CUDA
    if (case_backend()->is_gpu)
        return split_by_device_function(plan, keys, values, n);
#endif
    return cudppMultiSplitCustomBucketMapper(plan, keys, values, n, 2, parity);
}

static void check_split(CUDPPHandle plan, CUDPPBucketMapper mapper, size_t buckets)
{
    const size_t n = scaled(10007, 211);
    uint32_t *keys = random_words(n, 1ULL << 32, buckets), *numbers = case_alloc(4 * n);
    size_t *order = case_alloc(n * sizeof *order);
    tap_label("mapper %d, %zu buckets", mapper, buckets);
    for (size_t i = 0; i < n; i++)
        numbers[i] = bucket_of(mapper, keys[i], n, buckets);
    reference_argsort(&(struct order){.key = &types[PARPRIM_U32]}, order, numbers, 0, n);
    void *keys_out = device_put(keys, 4 * n), *values_out = device_put(positions(n), 4 * n);
    if (mapper == CUDPP_CUSTOM_BUCKET_MAPPER)
        OK(split_by_parity(plan, keys_out, values_out, n));
    else
        OK(cudppMultiSplit(plan, keys_out, values_out, n, buckets));
    check_order(keys_out, values_out, keys, 4, order, n, false);
}

CUDPP_TEST("multisplit", ON_BOTH)
{
    EXPECT_AT(split(CUDPP_LSB_BUCKET_MAPPER, 3), unsigned, 7, 0, 3, 5, 2, 6);
    EXPECT_AT(split(CUDPP_MSB_BUCKET_MAPPER, 3), unsigned, 5, 2, 7, 0, 3, 6);
    EXPECT_AT(split(CUDPP_DEFAULT_BUCKET_MAPPER, 3), unsigned, 7, 0, 6, 2, 3, 5);
    EXPECT_AT(split((CUDPPBucketMapper)JUNK, 3), unsigned, 7, 0, 6, 2, 3, 5);

    static const size_t buckets[] = {1, 2, 33, 256, 7, 100003, 1ULL << 32};
    for (CUDPPBucketMapper mapper = 0; mapper < CUDPP_CUSTOM_BUCKET_MAPPER; mapper++) {
        const CUDPPHandle plan = split_plan(mapper, PAIRS);
        for (size_t i = 0; i < LENGTH(buckets); i++)
            check_split(plan, mapper, buckets[i]);
        ILLEGAL(cudppMultiSplit(plan, PUT(unsigned, 1), PUT(unsigned, 1), 1, 0));
        ILLEGAL(cudppMultiSplit(plan, PUT(unsigned, 1), PUT(unsigned, 1), 1, SIZE_MAX));
    }
}

CUDPP_TEST("multisplit with a custom mapper", ON_BOTH)
{
    const CUDPPHandle plan = split_plan(CUDPP_CUSTOM_BUCKET_MAPPER, 0);
    unsigned *keys = PUT(unsigned, 5, 2, 7, 0, 3, 6);
    ILLEGAL(cudppMultiSplit(plan, keys, NULL, 6, 3));
    if (case_backend()->is_gpu)
        ILLEGAL(cudppMultiSplitCustomBucketMapper(plan, keys, NULL, 6, 3, parity));
    OK(split_by_parity(plan, keys, NULL, 6));
    EXPECT_AT(keys, unsigned, 2, 0, 6, 5, 7, 3);
    OK(split_by_parity(split_plan(CUDPP_MSB_BUCKET_MAPPER, 0), keys = PUT(unsigned, 1, 2), NULL,
                       2));
    EXPECT_AT(keys, unsigned, 1, 2);
    check_split(split_plan(CUDPP_CUSTOM_BUCKET_MAPPER, PAIRS), CUDPP_CUSTOM_BUCKET_MAPPER, 2);
}
