/* Which calls report a table's overflow, and for how long; and a table's one data fault. */
#include "tests/table/common.h"

enum { CAPACITY = 1000, COUNT = 1500 };
enum kind { MAP, SET, IDS, MULTIMAP, KINDS };

#define FULL(call) FAILS(call, PARPRIM_ERROR_FULL, "capacity")

/* The numbers from 0 up, which serve as keys, values and ids. */
static const uint32_t *numbers(const struct backend *backend)
{
    uint32_t items[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        items[i] = i;
    return array_from(backend, items, sizeof *items, COUNT).data;
}

static parprim_table *make_table(const struct backend *backend, enum kind kind)
{
    const parprim_type type = PARPRIM_U32;
    parprim_context *context = backend->context;
    parprim_table *table = NULL;
    tap_label("kind %d", (int)kind);
    MUST(kind == MAP   ? parprim_table_create(context, &table, type, type, CAPACITY, 0)
         : kind == SET ? parprim_table_create_set(context, &table, type, CAPACITY, 0)
         : kind == IDS ? parprim_table_create_ids(context, &table, type, type, CAPACITY, 0)
                       : parprim_table_create_multimap(context, &table, type, type, CAPACITY, 0));
    return table;
}

static void add(parprim_table *table, enum kind kind, const uint32_t *keys, size_t count,
                void *stream)
{
    MUST(kind == MAP   ? parprim_table_tally(table, keys, count, stream)
         : kind == IDS ? parprim_table_number(table, NULL, keys, count, stream)
                       : parprim_table_insert(table, keys, keys, count, stream));
}

static void expect_full_size(const struct backend *backend, parprim_table *table, size_t *size)
{
    FULL(parprim_table_size(table, size, backend->stream));
    CHECK(*size >= CAPACITY && *size <= COUNT);
}

/* Each still does its work, on keys that an earlier batch stored. */
static void expect_full_queries(const struct backend *backend, parprim_table *table, enum kind kind,
                                const uint32_t *keys)
{
    void *stream = backend->stream;
    struct array out = array_from(backend, NULL, 8, 1), size_out = array_from(backend, NULL, 8, 1);
    const uint64_t one = 1;
    size_t size = 0;
    add(table, kind, keys + 1, 1, stream);
    add(table, kind, keys + 2, COUNT - 2, stream);
    FULL(parprim_synchronize(backend->context, stream));
    if (kind == MULTIMAP) {
        FULL(parprim_table_count_matches(table, NULL, size_out.data, keys + 1, 1, stream));
        FULL(parprim_table_matches(table, NULL, NULL, out.data, keys + 1, 1, 0, stream));
    } else if (kind == IDS) {
        FULL(parprim_table_keys_of(table, out.data, keys, 1, stream));
    } else {
        FULL(parprim_table_find(table, NULL, out.data, keys + 1, 1, stream));
    }
    FULL(parprim_table_entries(table, NULL, NULL, size_out.data, 0, stream));
    FULL(parprim_synchronize(backend->context, stream));

    expect_full_size(backend, table, &size);
    EXPECT_ITEMS(&size_out, &(uint64_t){size}, 8, 1, NULL);
    EXPECT_ITEMS(&out, &one, kind == MULTIMAP ? 8 : kind == IDS ? 4 : 1, 1, NULL);
    MUST(parprim_table_entries(table, NULL, NULL, size_out.data, 0, stream));
}

TEST("an overflow is reported until the size is asked for", ON_BOTH)
{
    const uint32_t *keys = numbers(backend);
    for (enum kind kind = 0; kind < KINDS; kind++) {
        parprim_table *table = make_table(backend, kind);
        expect_full_queries(backend, table, kind, keys);
        MUST(parprim_table_destroy(table));

        table = make_table(backend, kind);
        add(table, kind, keys, CAPACITY + 1, backend->stream);
        FULL(parprim_table_destroy(table));

        table = make_table(backend, kind);
        add(table, kind, keys, CAPACITY, backend->stream);
        MUST(parprim_synchronize(backend->context, backend->stream));
        MUST(parprim_table_destroy(table));
    }
}

TEST("changing a table reports no overflow", ON_BOTH)
{
    const uint32_t *keys = numbers(backend);
    void *stream = backend->stream;
    size_t size = 0;
    for (enum kind kind = 0; kind < KINDS; kind++) {
        parprim_table *table = make_table(backend, kind);
        add(table, kind, keys, COUNT, stream);
        MUST(parprim_table_clear(table, stream));
        MUST(parprim_table_entries(table, NULL, NULL, NULL, 0, stream));
        check_size(backend, table, 0, PARPRIM_OK);

        add(table, kind, keys, COUNT, stream);
        FULL(parprim_synchronize(backend->context, stream));
        add(table, kind, keys, COUNT, stream);
        MUST(parprim_table_rehash(table, COUNT, 1, stream));
        MUST(parprim_table_reserve(table, (size_t)2 * COUNT, stream));
        FULL(parprim_synchronize(backend->context, stream));
        expect_full_size(backend, table, &size);
        add(table, kind, keys, COUNT, stream);
        check_size(backend, table, kind == MULTIMAP ? size + COUNT : COUNT, PARPRIM_OK);
        MUST(parprim_table_destroy(table));
    }
}

/* Or a thread's recovery would fail the waits of others in its context. */
TEST("an overflow concerns the table's own streams", ON_BOTH)
{
    void *other = with_new_stream(backend).stream;
    parprim_table *table = make_table(backend, SET);
    add(table, SET, numbers(backend), COUNT, backend->stream);
    FULL(parprim_synchronize(backend->context, backend->stream));
    MUST(parprim_synchronize(backend->context, other));
    FULL(parprim_table_entries(table, NULL, NULL, NULL, 0, other));
    FULL(parprim_synchronize(backend->context, other));
    for (int more = 0; more < 20; more++)
        FULL(parprim_table_entries(table, NULL, NULL, NULL, 0, with_new_stream(backend).stream));
    FULL(parprim_synchronize(backend->context, backend->stream));
    FULL(parprim_table_destroy(table));
    MUST(parprim_synchronize(backend->context, backend->stream));
}

/* Only the first chunk overflows, and on a GPU no call waits for it. */
TEST("a clear hides no overflow that a query saw", ON_BOTH)
{
    const uint32_t *keys = numbers(backend);
    void *out = array_from(backend, NULL, 4, COUNT).data, *stream = backend->stream;
    parprim_table *table = make_table(backend, MAP);
    bool noticed = false;
    for (size_t chunk = 0; chunk < 3; chunk++) {
        MUST(parprim_table_clear(table, stream));
        add(table, MAP, keys, chunk ? CAPACITY : COUNT, stream);
        noticed |=
            parprim_table_entries(table, out, NULL, NULL, COUNT, stream) == PARPRIM_ERROR_FULL;
    }
    noticed |= parprim_table_destroy(table) == PARPRIM_ERROR_FULL;
    CHECK(noticed);
}

TEST("ids that no key has", ON_BOTH)
{
    enum { SIZE = 10 };
    const uint32_t *ids = numbers(backend);
    void *out = array_from(backend, NULL, 4, COUNT).data, *stream = backend->stream;
    parprim_table *table = make_table(backend, IDS);
    add(table, IDS, ids, SIZE, stream);
    DATA_FAULT(backend, parprim_table_keys_of(table, out, ids, SIZE + 1, stream), "ids[10]");
    DATA_FAULT(backend, parprim_table_keys_of(table, out, ids + CAPACITY, 1, stream), "ids[0]");
    MUST(parprim_table_keys_of(table, out, ids, SIZE, stream));
    MUST(parprim_table_destroy(table));
}
