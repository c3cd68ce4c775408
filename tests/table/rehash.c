/* What a table keeps through a reserve or rehash: its overflow, its count source, and on failure
 * everything. */
#include "tests/support/allocator.h"
#include "tests/table/common.h"

#include <stdlib.h>

/* On the device, and in `keys`. They serve as their own values. */
static const uint32_t *distinct_keys(const struct backend *backend, uint32_t *keys, size_t count)
{
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint32_t)numbered_key(&types[PARPRIM_U32], i);
    return array_from(backend, keys, 4, count).data;
}

/* Of `count` keys, exactly the first `found` have a value written. */
static void check_found(const struct backend *backend, parprim_table *table,
                        const uint32_t *on_device, const uint32_t *keys, size_t count, size_t found)
{
    struct array out = array_from(backend, NULL, 4, count);
    MUST(parprim_table_find(table, out.data, NULL, on_device, count, backend->stream));
    EXPECT_ITEMS(&out, keys, 4, found, NULL);
}

static void cap_a_map(const struct backend *backend, const uint32_t *in, const uint32_t *keys,
                      size_t count, struct array *source, uint64_t cap)
{
    const size_t taken = lesser(cap, count);
    parprim_table *table = NULL;
    MUST(parprim_table_create(backend->context, &table, PARPRIM_U32, PARPRIM_U32, 1, 0));
    MUST(parprim_table_set_count_source(table, array_put(source, &cap, 8, 0)));
    MUST(parprim_table_reserve(table, taken, backend->stream));
    MUST(parprim_table_insert(table, in, in, count, backend->stream));
    check_size(backend, table, taken, PARPRIM_OK);

    array_put(source, &(uint64_t){taken / 2}, 8, 0);
    MUST(parprim_table_rehash(table, count, 5, backend->stream));
    check_found(backend, table, in, keys, count, taken / 2);
    MUST(parprim_table_erase(table, in + taken - taken / 2, count - taken + taken / 2,
                             backend->stream));
    MUST(parprim_table_set_count_source(table, NULL));
    check_found(backend, table, in, keys, count, taken - taken / 2);
    MUST(parprim_table_destroy(table));
}

static void cap_a_multimap(const struct backend *backend, const uint32_t *in, const uint32_t *keys,
                           size_t count, struct array *source, uint64_t cap)
{
    const uint64_t taken = lesser(cap, count), asked = taken / 2;
    struct array out = array_from(backend, NULL, 4, count), total = array_from(backend, NULL, 8, 1);
    parprim_table *table = NULL;
    MUST(parprim_table_create_multimap(backend->context, &table, PARPRIM_U32, PARPRIM_U32, taken,
                                       0));
    MUST(parprim_table_set_count_source(table, array_put(source, &cap, 8, 0)));
    MUST(parprim_table_insert(table, in, in, count, backend->stream));
    check_size(backend, table, taken, PARPRIM_OK);
    array_put(source, &asked, 8, 0);
    MUST(parprim_table_matches(table, NULL, out.data, total.data, in, count, count,
                               backend->stream));
    EXPECT_ITEMS(&out, keys, 4, asked, NULL);
    EXPECT_ITEMS(&total, &asked, 8, 1, NULL);
    MUST(parprim_table_destroy(table));
}

/* Under the portable tuning, a GPU builds the second cap in, from a batch of several chunks. */
TEST("count sources", ON_BOTH)
{
    const size_t count = backend->is_gpu ? 200000 : scaled(200000, 20000);
    const uint64_t caps[] = {0, count / 3, 777, UINT64_MAX};
    uint32_t *keys = case_alloc(4 * count);
    const uint32_t *in = distinct_keys(backend, keys, count);
    struct array source = {0};
    setenv("PARPRIM_TUNING", "portable", 1);
    for (size_t i = 0; i < LENGTH(caps); i++) {
        tap_label("cap %zu", (size_t)caps[i]);
        cap_a_map(backend, in, keys, count, &source, caps[i]);
        cap_a_multimap(backend, in, keys, count, &source, caps[i]);
    }
    unsetenv("PARPRIM_TUNING");
}

/* The recipe for a batch that did not fit: reserve, and repeat it. */
TEST("growing after an overflow", ON_BOTH)
{
    enum { CAPACITY = 100, COUNT = 5000 };
    uint32_t keys[COUNT];
    const uint32_t *in = distinct_keys(backend, keys, COUNT);
    struct array ids = array_from(backend, NULL, 4, COUNT),
                 back = array_from(backend, NULL, 4, COUNT);
    parprim_table *table = NULL;
    size_t capacity = 0;
    MUST(parprim_table_create_ids(backend->context, &table, PARPRIM_U32, PARPRIM_U32, CAPACITY, 0));
    MUST(parprim_table_number(table, NULL, in, COUNT, backend->stream));
    REFUSED(parprim_table_rehash(table, CAPACITY - 1, 0, backend->stream), "capacity");
    MUST(parprim_table_rehash(table, CAPACITY + 1, 1, backend->stream));
    MUST(parprim_table_reserve(table, COUNT, backend->stream));
    MUST(parprim_table_reserve(table, 1, backend->stream));
    MUST(parprim_table_capacity(table, &capacity));
    CHECK_EQUAL(capacity, COUNT);

    MUST(parprim_table_number(table, ids.data, in, COUNT, backend->stream));
    check_size(backend, table, COUNT, PARPRIM_ERROR_FULL);
    MUST(parprim_table_keys_of(table, back.data, ids.data, COUNT, backend->stream));
    EXPECT_ITEMS(&back, keys, 4, COUNT, NULL);
    check_size(backend, table, COUNT, PARPRIM_OK);
    REFUSED(parprim_table_rehash(table, COUNT - 1, 0, backend->stream), "capacity");
    MUST(parprim_table_destroy(table));
}

TEST("growing without memory", ON_BOTH)
{
    enum { COUNT = 3000, ALLOCATIONS = 2 };
    uint32_t keys[COUNT];
    const uint32_t *in = distinct_keys(backend, keys, COUNT);
    struct ledger ledger;
    parprim_context *context = ledger_open(&ledger, backend);
    parprim_table *table = NULL;
    MUST(parprim_table_create(context, &table, PARPRIM_U32, PARPRIM_U32, COUNT, 0));
    MUST(parprim_table_insert(table, in, in, COUNT, backend->stream));
    const size_t bytes = ledger.live_bytes;
    for (size_t granted = 0; granted < ALLOCATIONS; granted++) {
        ledger.refused_one = ledger.allocations + granted + 1;
        FAILS(parprim_table_reserve(table, (size_t)2 * COUNT, backend->stream),
              PARPRIM_ERROR_MEMORY, NULL);
        CHECK_EQUAL(ledger.live_bytes, bytes);
        check_found(backend, table, in, keys, COUNT, COUNT);
    }
    MUST(parprim_table_destroy(table));
    MUST(parprim_context_destroy(context));
}
