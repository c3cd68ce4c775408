/* Batches and tables past 2^32 keys. The library's own calls make and sum up the data. */
#include "tests/table/cases.h"
#include "tests/support/device.h"

/* The keys 0, 1, 2 and so on, which wrap, or NULL. */
static uint32_t *counting_keys(const struct backend *backend, size_t count)
{
    void *keys = device_alloc(backend, 4 * count);
    parprim_plan *plan = NULL;
    if (!keys)
        return NULL;
    MUST(parprim_plan_sequence(backend->context, &plan, PARPRIM_U32, count, 0));
    MUST(parprim_sequence(plan, keys, &(uint32_t){0}, &(uint32_t){1}, count, backend->stream));
    MUST(parprim_plan_destroy(plan));
    return keys;
}

void test_huge_batches(const struct backend *backend)
{
    const size_t count = TWO_TO_32 + 42;
    const uint64_t places[] = {7, TWO_TO_32 + 7};
    void *stream = backend->stream;
    uint32_t *keys = counting_keys(backend, count);
    struct array out = array_of(backend, NULL, 8, 2), total = array_of(backend, NULL, 8, 1);
    parprim_table *table = NULL;
    parprim_plan *plan = NULL;
    if (!keys)
        return;
    MUST(parprim_table_create_multimap(backend->context, &table, PARPRIM_U32, PARPRIM_U32, 1 << 22,
                                       PARPRIM_INDEX_64));
    MUST(parprim_table_insert(table, keys + 7, keys, 1, stream));
    MUST(parprim_table_matches(table, out.data, NULL, total.data, keys, count, 2, stream));
    array_expect(&out, "query_indices_out", places, 8, 2, NULL);
    array_expect(&total, "count_out", &(uint64_t){2}, 8, 1, NULL);
    MUST(parprim_table_destroy(table));

    MUST(parprim_plan_fill(backend->context, &plan, 4, count, 0));
    MUST(parprim_fill(plan, keys, &(uint32_t){5}, count, stream));
    MUST(parprim_table_create(backend->context, &table, PARPRIM_U32, PARPRIM_U64, 1, 0));
    MUST(parprim_table_tally(table, keys, count, stream));
    MUST(parprim_table_find(table, total.data, NULL, keys, 1, stream));
    array_expect(&total, "values_out", &(uint64_t){count}, 8, 1, NULL);
    MUST(parprim_table_destroy(table));
    MUST(parprim_plan_destroy(plan));
}

static void check_sum(const struct backend *backend, parprim_plan *sum, const void *flags,
                      size_t count, uint64_t expected)
{
    struct array total = array_of(backend, NULL, 8, 1);
    MUST(parprim_reduce(sum, total.data, flags, count, backend->stream));
    array_expect(&total, "the number of flags", &expected, 8, 1, NULL);
}

void test_huge_set(const struct backend *backend)
{
    const size_t count = TWO_TO_32 + 42;
    const uint32_t *keys = counting_keys(backend, count);
    void *flags = device_alloc(backend, count);
    parprim_table *table = NULL;
    parprim_plan *sum = NULL;
    if (!keys || !flags ||
        !fits(parprim_table_create_set(backend->context, &table, PARPRIM_U32, TWO_TO_32,
                                       PARPRIM_TABLE_DENSE | PARPRIM_TABLE_LEAN)))
        return;
    MUST(parprim_plan_reduce(backend->context, &sum, PARPRIM_U64, PARPRIM_U8, PARPRIM_SUM, count,
                             0));
    MUST(parprim_table_insert_absent(table, flags, keys, NULL, count, backend->stream));
    check_sum(backend, sum, flags, count, TWO_TO_32);
    check_size(backend, table, TWO_TO_32, PARPRIM_OK);
    MUST(parprim_table_erase(table, keys + TWO_TO_32, 10, backend->stream));
    MUST(parprim_table_find(table, NULL, flags, keys, count, backend->stream));
    check_sum(backend, sum, flags, count, count - 20);
    MUST(parprim_plan_destroy(sum));
    MUST(parprim_table_destroy(table));
}
