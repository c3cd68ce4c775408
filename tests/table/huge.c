/* Batches and tables past 2^32 keys. The library's own calls make and sum up the data. */
#include "tests/table/common.h"

/* The keys 0, 1, 2 and so on, which wrap, or NULL. */
static uint32_t *counting_keys(const struct backend *backend, size_t count)
{
    struct huge_array keys;
    parprim_plan *plan = NULL;
    if (!huge_create(&keys, 4 * count))
        return NULL;
    PLAN(&plan, parprim_plan_sequence, PARPRIM_U32, count, 0);
    MUST(
        parprim_sequence(plan, keys.items, &(uint32_t){0}, &(uint32_t){1}, count, backend->stream));
    drop_plan(&plan);
    return (void *)keys.items;
}

TEST("batches past 2^32 keys", HUGE_CASE)
{
    const size_t count = TWO_TO_32 + 42;
    const uint64_t places[] = {7, TWO_TO_32 + 7};
    void *stream = backend->stream;
    uint32_t *keys = counting_keys(backend, count);
    struct array out = array_from(backend, NULL, 8, 2), total = array_from(backend, NULL, 8, 1);
    parprim_table *table = NULL;
    parprim_plan *plan = NULL;
    if (!keys)
        return;
    MUST(parprim_table_create_multimap(backend->context, &table, PARPRIM_U32, PARPRIM_U32, 1 << 22,
                                       PARPRIM_INDEX_64));
    MUST(parprim_table_insert(table, keys + 7, keys, 1, stream));
    MUST(parprim_table_matches(table, out.data, NULL, total.data, keys, count, 2, stream));
    EXPECT_ITEMS(&out, places, 8, 2, NULL);
    EXPECT_ITEMS(&total, &(uint64_t){2}, 8, 1, NULL);
    MUST(parprim_table_destroy(table));

    PLAN(&plan, parprim_plan_fill, 4, count, 0);
    MUST(parprim_fill(plan, keys, &(uint32_t){5}, count, stream));
    MUST(parprim_table_create(backend->context, &table, PARPRIM_U32, PARPRIM_U64, 1, 0));
    MUST(parprim_table_tally(table, keys, count, stream));
    MUST(parprim_table_find(table, total.data, NULL, keys, 1, stream));
    EXPECT_ITEMS(&total, &(uint64_t){count}, 8, 1, NULL);
    MUST(parprim_table_destroy(table));
}

/* All the items are the greatest float below 2, which fills a sum's fixed point to the top. As keys
 * they are one key, but for three whose positions would change order if cut to 32 bits. */
TEST("float sums and ids of more than 2^32 items", HUGE_CASE)
{
    const size_t count = TWO_TO_32 + 42, places[] = {10, TWO_TO_32 + 3, TWO_TO_32 + 7};
    const float item = 0x1.fffffep0F;
    const uint32_t common = 0x3fffffff, others[] = {9, 8, 7};
    void *stream = backend->stream;
    struct array sum = array_from(backend, NULL, 4, 1), keys = array_from(backend, NULL, 4, 4);
    struct huge_array items;
    parprim_table *table = NULL;
    parprim_plan *plan = NULL;
    if (!huge_create(&items, 4 * count))
        return;
    PLAN(&plan, parprim_plan_fill, 4, count, 0);
    MUST(parprim_fill(plan, items.items, &item, count, stream));
    MUST(parprim_table_create(backend->context, &table, PARPRIM_U32, PARPRIM_F32, 0,
                              PARPRIM_TABLE_GROW));
    MUST(parprim_table_accumulate(table, PARPRIM_SUM, items.items, items.items, count, stream));
    MUST(parprim_table_find(table, sum.data, NULL, items.items, 1, stream));
    EXPECT_LIST(&sum, float, item * 0x1p32F);
    MUST(parprim_table_destroy(table));

    for (size_t i = 0; i < LENGTH(places); i++)
        device_copy(backend, items.items + 4 * places[i], &others[i], 4);
    MUST(parprim_table_create_ids(backend->context, &table, PARPRIM_U32, PARPRIM_U32, 4, 0));
    MUST(parprim_table_number(table, NULL, items.items, count, stream));
    MUST(parprim_table_keys_of(table, keys.data, PUT(uint32_t, 0, 1, 2, 3), 4, stream));
    EXPECT_LIST(&keys, uint32_t, common, 9, 8, 7);
    MUST(parprim_table_destroy(table));
}

static void check_sum(const struct backend *backend, parprim_plan *sum, const void *flags,
                      size_t count, uint64_t expected)
{
    struct array total = array_from(backend, NULL, 8, 1);
    MUST(parprim_reduce(sum, total.data, flags, count, backend->stream));
    EXPECT_ITEMS(&total, &expected, 8, 1, NULL);
}

TEST("a set of all 32-bit keys", HUGE_CASE)
{
    const size_t count = TWO_TO_32 + 42;
    const uint32_t *keys = counting_keys(backend, count);
    struct huge_array found;
    parprim_table *table = NULL;
    parprim_plan *sum = NULL;
    if (!keys || !huge_create(&found, count) ||
        !fits(parprim_table_create_set(backend->context, &table, PARPRIM_U32, TWO_TO_32,
                                       PARPRIM_TABLE_DENSE | PARPRIM_TABLE_LEAN)))
        return;
    uint8_t *flags = found.items;
    PLAN(&sum, parprim_plan_reduce, PARPRIM_U64, PARPRIM_U8, PARPRIM_SUM, count, 0);
    MUST(parprim_table_insert_absent(table, flags, keys, NULL, count, backend->stream));
    check_sum(backend, sum, flags, count, TWO_TO_32);
    check_size(backend, table, TWO_TO_32, PARPRIM_OK);
    MUST(parprim_table_erase(table, keys + TWO_TO_32, 10, backend->stream));
    MUST(parprim_table_find(table, NULL, flags, keys, count, backend->stream));
    check_sum(backend, sum, flags, count, count - 20);
    huge_expect_guard(&found);
    MUST(parprim_table_destroy(table));
}
