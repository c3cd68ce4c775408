/* The cases of the program `kinds`, and what they share. */
#ifndef TESTS_HASH_CASES_H
#define TESTS_HASH_CASES_H

#include "tests/support/array.h"
#include "tests/support/random.h"

void test_ids(const struct backend *backend);
void test_joins(const struct backend *backend);
void test_million_values(const struct backend *backend);
void test_match_count(const struct backend *backend);
void test_count_sources(const struct backend *backend);
void test_growth_after_overflow(const struct backend *backend);
void test_growth_without_memory(const struct backend *backend);
void test_overflow_reports(const struct backend *backend);
void test_overflow_recovery(const struct backend *backend);
void test_overflow_streams(const struct backend *backend);
void test_overflow_before_clear(const struct backend *backend);
void test_wrong_ids(const struct backend *backend);
void test_overlapping_queries(const struct backend *backend);
void test_buckets(const struct backend *backend);
void test_refusals(const struct backend *backend);
void test_huge_batches(const struct backend *backend);
void test_huge_set(const struct backend *backend);

/* The first two are 0 and MAX, and the first hundred million are distinct. */
static inline uint64_t numbered_key(const struct type *type, uint64_t number)
{
    return (number * 0xd1342543de82ef95 - (number ? 0xd1342543de82ef96 : 0)) & type->ones;
}

/* `count` items on the device: those given, or POISON. */
static inline struct array array_of(const struct backend *backend, const void *items,
                                    size_t item_bytes, size_t count)
{
    struct array array = array_create(backend, item_bytes * (count + 1));
    array_put(&array, items, item_bytes * count, item_bytes);
    return array;
}

static inline void check_size(const struct backend *backend, parprim_table *table, size_t expected,
                              parprim_status status)
{
    size_t size = SIZE_MAX;
    CHECK_EQUAL(parprim_table_size(table, &size, backend->stream), status);
    CHECK_EQUAL(size, expected);
}

#endif
