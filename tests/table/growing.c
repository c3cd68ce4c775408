/* Tables made with PARPRIM_TABLE_GROW: how far and how often they grow. */
#include "tests/table/common.h"
#include "tests/table/model.h"

/* The longest batch that a small table makes room for without counting its keys. */
enum { UNCOUNTED = 1 << 16 };

static size_t capacity_of(const parprim_table *table)
{
    size_t capacity = 0;
    MUST(parprim_table_capacity(table, &capacity));
    return capacity;
}

static void check_memory(const struct model *model)
{
    size_t bytes = 0;
    MUST(parprim_table_bytes(model->table, &bytes));
    CHECK_EQUAL(bytes, model->ledger->live_bytes);
    CHECK(capacity_of(model->table) <= 8 * model->size + (1 << 17));
}

/* The first `repeats` items have one of 1000 keys. The others are distinct, in runs of `run`. */
static void add_batch(struct model *model, size_t count, size_t repeats, size_t run)
{
    for (size_t i = 0; i < count; i++)
        model_add_random(model,
                         i < repeats ? random_below(&model->random, 1000) : (i - repeats) / run);
    if (model->shape.has_ids)
        model_number(model);
    else
        model_accumulate(model, PARPRIM_SUM);
    check_memory(model);
}

/* Each allocation fails once first, so a batch that was partly summed would count twice. */
TEST("long batches, which a table grows for by their distinct keys", ON_BOTH)
{
    const size_t count = sized(backend, 3000000, 560000, UNCOUNTED + 1000);
    const struct {
        size_t repeats, run;
    } batches[] = {{count, 1}, {0, 1}, {count - count / 7, 1}, {0, 9}};
    struct ledger ledger;
    struct model model = model_create(backend, count);
    model.context = ledger_open(&ledger, backend);
    model.ledger = &ledger;
    for (size_t i = 0; i < scaled(LENGTH(batches), 2) && !tap_failures(); i++) {
        const size_t repeats = batches[i].repeats, run = batches[i].run;
        const struct table_shape shape = {i % 2 ? PARPRIM_U32 : PARPRIM_U64,
                                          i == 3 ? PARPRIM_F64 : PARPRIM_U32,
                                          .flags = PARPRIM_TABLE_GROW, .has_ids = i == 2};
        model_open(&model, shape, lesser((count - repeats) / run + 1000, count));
        add_batch(&model, 500, 500, 1);
        add_batch(&model, count, repeats, run);
        model_check(&model);
    }
    model_close(&model);
    MUST(parprim_context_destroy(model.context));
}

TEST("long batches of the same few keys soon stop allocating", ON_BOTH)
{
    const size_t count = sized(backend, 5000000, 600000, UNCOUNTED + 1000), batches = 5;
    struct array keys = {0}, total = array_from(backend, NULL, 8, 1);
    struct ledger ledger;
    parprim_context *context = ledger_open(&ledger, backend);
    parprim_table *table = NULL;
    array_resize(&keys, 4, count);
    for (size_t i = 0; i < count; i++)
        set_item(keys.items, 4, i, i % 1000);
    array_send(&keys, 0);
    MUST(parprim_table_create(context, &table, PARPRIM_U32, PARPRIM_U64, 0, PARPRIM_TABLE_GROW));
    for (size_t i = 0; i < batches; i++) {
        ledger.refuse = i > 2;
        MUST(parprim_table_tally(table, keys.data, count, backend->stream));
    }
    MUST(parprim_table_find(table, total.data, NULL, keys.data, 1, backend->stream));
    EXPECT_LIST(&total, uint64_t, batches * ((count + 999) / 1000));
    CHECK(capacity_of(table) <= 8000);
    MUST(parprim_table_destroy(table));
    MUST(parprim_context_destroy(context));
    CHECK_EQUAL(ledger.live_blocks, 0);
}

/* The first keys nearly fill the set that counts them, so another set counts the rest. */
TEST("a long batch whose keys change on the way", ON_BOTH | NOT_QUICK)
{
    enum { TURN = 8 * UNCOUNTED, COUNT = 2 * TURN, EARLY = UNCOUNTED - 1000, LATE = 3000 };
    struct array keys = {0};
    parprim_table *set = NULL;
    array_resize(&keys, 4, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        set_item(keys.items, 4, i, i < TURN ? i % EARLY : EARLY + i % LATE);
    MUST(parprim_table_create_set(backend->context, &set, PARPRIM_U32, 0, PARPRIM_TABLE_GROW));
    MUST(parprim_table_insert(set, array_send(&keys, 0), NULL, COUNT, backend->stream));
    check_size(backend, set, EARLY + LATE, PARPRIM_OK);
    MUST(parprim_table_destroy(set));
}

TEST("a table grows by its count source, not by the count", ON_BOTH)
{
    enum { COUNT = 2 * UNCOUNTED };
    uint32_t *keys = array_from(backend, NULL, 4, COUNT).data;
    device_copy(backend, keys, ITEMS_OF(uint32_t, 5, 6, 7));
    parprim_table *tables[2] = {0};
    MUST(
        parprim_table_create_set(backend->context, &tables[0], PARPRIM_U32, 0, PARPRIM_TABLE_GROW));
    MUST(parprim_table_create_multimap(backend->context, &tables[1], PARPRIM_U32, PARPRIM_U32, 0,
                                       PARPRIM_TABLE_GROW));
    for (size_t i = 0; i < 2; i++) {
        for (uint64_t taken = 0; taken <= 3; taken += 3) {
            MUST(parprim_table_set_count_source(tables[i], PUT(uint64_t, taken)));
            MUST(parprim_table_insert(tables[i], keys, keys, COUNT, backend->stream));
            check_size(backend, tables[i], taken, PARPRIM_OK);
            CHECK(capacity_of(tables[i]) <= 8 * taken);
        }
        MUST(parprim_table_destroy(tables[i]));
    }
}

/* A multimap's values keep their order through the moves. */
TEST("short batches move each entry a few times", ON_BOTH)
{
    const size_t step = 10, count = scaled(5000, 300);
    struct array numbers = {0};
    const void *same_keys = array_from(backend, NULL, 4, step).data;
    array_resize(&numbers, 4, count);
    for (size_t i = 0; i < count; i++)
        set_item(numbers.items, 4, i, i);
    const uint32_t *in = array_send(&numbers, 0);
    for (int is_multimap = 0; is_multimap < 2; is_multimap++) {
        struct array out = array_from(backend, NULL, 4, count);
        parprim_table *table = NULL;
        size_t moved = 0;
        MUST((is_multimap ? parprim_table_create_multimap : parprim_table_create)(
            backend->context, &table, PARPRIM_U32, PARPRIM_U32, 1, PARPRIM_TABLE_GROW));
        for (size_t size = 0; size < count; size += step) {
            const size_t before = capacity_of(table);
            MUST(parprim_table_insert(table, is_multimap ? same_keys : in + size, in + size, step,
                                      backend->stream));
            moved += capacity_of(table) != before ? size : 0;
        }
        CHECK(moved <= 2 * count && capacity_of(table) <= 2 * count);
        check_size(backend, table, count, PARPRIM_OK);
        if (is_multimap)
            MUST(parprim_table_matches(table, NULL, out.data, NULL, same_keys, 1, count,
                                       backend->stream));
        else
            MUST(parprim_table_find(table, out.data, NULL, in, count, backend->stream));
        EXPECT_ITEMS(&out, numbers.items, 4, count, NULL);
        MUST(parprim_table_destroy(table));
    }
}

TEST("a batch without memory leaves its outputs untouched", ON_BOTH)
{
    const uint32_t *keys = PUT(uint32_t, 9, 8, 9, 7);
    struct array ids = array_from(backend, NULL, 4, 4);
    struct ledger ledger;
    parprim_context *context = ledger_open(&ledger, backend);
    parprim_table *table = NULL;
    MUST(
        parprim_table_create_ids(context, &table, PARPRIM_U32, PARPRIM_U32, 2, PARPRIM_TABLE_GROW));
    ledger.refuse = true;
    MUST(parprim_table_number(table, NULL, keys + 3, 1, backend->stream));
    FAILS(parprim_table_number(table, ids.data, keys, 4, backend->stream), PARPRIM_ERROR_MEMORY,
          "memory");
    EXPECT_UNTOUCHED(&ids, NULL);
    ledger.refuse = false;
    MUST(parprim_table_number(table, ids.data, keys, 4, backend->stream));
    EXPECT_LIST(&ids, uint32_t, 1, 2, 1, 0);
    MUST(parprim_table_destroy(table));
    MUST(parprim_context_destroy(context));
}
