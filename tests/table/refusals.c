/* What tables refuse: bad arguments, and calls on the wrong kind of table. */
#include "tests/table/common.h"

enum { COUNT = 8, MAP = 0, SET, IDS, MULTIMAP, KINDS };

struct arrays {
    const char *in;
    char *out;
    uint64_t *words;
};

static void refuse_kind(parprim_table *table, int kind, const struct arrays *a, void *stream)
{
    static const char *const names[KINDS] = {"a map", "a set", "an id table", "a multimap"};
    const char *name = names[kind];
    if (kind != MAP) {
        REFUSED(parprim_table_accumulate(table, PARPRIM_SUM, a->in, a->in, COUNT, stream), name);
        REFUSED(parprim_table_tally(table, a->in, COUNT, stream), name);
    }
    if (kind != MAP && kind != SET) {
        REFUSED(parprim_table_insert_absent(table, (uint8_t *)a->out, a->in, a->in, COUNT, stream),
                name);
        REFUSED(parprim_table_erase(table, a->in, COUNT, stream), name);
    }
    if (kind == IDS) {
        REFUSED(parprim_table_insert(table, a->in, a->in, COUNT, stream), name);
    } else {
        REFUSED(parprim_table_number(table, a->out, a->in, COUNT, stream), name);
        REFUSED(parprim_table_keys_of(table, a->out, a->in, COUNT, stream), name);
    }
    if (kind == MULTIMAP) {
        REFUSED(parprim_table_find(table, a->out, NULL, a->in, COUNT, stream), name);
    } else {
        REFUSED(parprim_table_count_matches(table, NULL, a->words, a->in, COUNT, stream), name);
        REFUSED(parprim_table_outer_matches(table, NULL, NULL, NULL, a->words, a->in, 1, 0, stream),
                name);
        REFUSED(parprim_table_matches(table, NULL, a->out, a->words, a->in, COUNT, COUNT, stream),
                name);
    }
}

static void refuse_arguments(parprim_table *const *tables, const struct arrays *a, void *stream)
{
    char *over_in = (char *)a->in;
    UNSUPPORTED(parprim_table_tally(tables[MAP], a->in, COUNT, stream), "F32");
    REFUSED(parprim_table_insert_absent(tables[MAP], NULL, a->in, NULL, COUNT, stream), "values");
    REFUSED(
        parprim_table_insert_absent(tables[SET], (uint8_t *)over_in, a->in, NULL, COUNT, stream),
        "new_out");
    REFUSED(parprim_table_number(tables[IDS], over_in, a->in, COUNT, stream), "ids_out");
    REFUSED(parprim_table_number(tables[IDS], a->out, a->in + 1, COUNT, stream), "keys");
    REFUSED(parprim_table_keys_of(tables[IDS], NULL, a->in, COUNT, stream), "keys_out");
    REFUSED(parprim_table_keys_of(tables[IDS], a->out, NULL, COUNT, stream), "ids");
    REFUSED(
        parprim_table_count_matches(tables[MULTIMAP], a->words, a->words + 1, a->in, COUNT, stream),
        "count_out");
    REFUSED(parprim_table_matches(tables[MULTIMAP], a->words, a->out + 2, NULL, a->in, COUNT, COUNT,
                                  stream),
            "values_out");
    REFUSED(parprim_table_matches(tables[MULTIMAP], NULL, NULL, a->words, a->in, COUNT, SIZE_MAX,
                                  stream),
            "out_capacity");
    REFUSED(parprim_table_matches(tables[MULTIMAP], a->words, NULL, NULL, a->in, (size_t)1 << 32, 1,
                                  stream),
            "PARPRIM_INDEX_64");
    REFUSED(parprim_table_reserve(tables[SET], SIZE_MAX, stream), "capacity");
    REFUSED(parprim_table_reserve(tables[IDS], (size_t)1 << 32, stream), "U64 ids");
    REFUSED(parprim_table_rehash(NULL, 1, 0, stream), "table");
    REFUSED(parprim_table_capacity(tables[SET], NULL), "capacity");
    REFUSED(parprim_table_set_count_source(NULL, a->words), "table");
    MUST(parprim_table_set_count_source(tables[IDS], a->words));
    REFUSED(parprim_table_number(tables[IDS], a->words, a->in, COUNT, stream), "count source");
}

static void refuse_planners(parprim_context *context, const struct arrays *a, void *stream)
{
    parprim_table *table = NULL;
    parprim_plan *plan = NULL;
    uint32_t *out = (void *)a->out;
    UNSUPPORTED(parprim_table_create_set(context, &table, PARPRIM_U16, 1, 0), "key");
    REFUSED(parprim_table_create_set(context, &table, PARPRIM_U32, 1, PARPRIM_INDEX_64), "flags");
    UNSUPPORTED(parprim_table_create_ids(context, &table, PARPRIM_U32, PARPRIM_I32, 1, 0), "id");
    UNSUPPORTED(parprim_plan_hash(context, &plan, PARPRIM_F32, 1, 0), "key");
    PLAN(&plan, parprim_plan_hash, PARPRIM_U32, COUNT, 0);
    REFUSED(parprim_hash(plan, out, a->in, 0, COUNT, 0, stream), "buckets");
    REFUSED(parprim_hash(plan, out, a->in, 0, COUNT, ((size_t)1 << 32) + 1, stream), "buckets");
    REFUSED(parprim_hash(plan, out, a->in, 0, COUNT + 1, 2, stream), "count");
    REFUSED(parprim_hash(plan, out, out, 0, COUNT, 2, stream), "overlaps");
    drop_plan(&plan);
}

TEST("each kind of table", ON_BOTH)
{
    parprim_context *context = backend->context;
    struct array out = array_from(backend, NULL, 8, COUNT),
                 words = array_from(backend, NULL, 8, COUNT);
    const struct arrays arrays = {array_from(backend, NULL, 8, COUNT).data, out.data, words.data};
    parprim_table *tables[KINDS] = {0};
    MUST(parprim_table_create(context, &tables[MAP], PARPRIM_U32, PARPRIM_F32, COUNT, 0));
    MUST(parprim_table_create_set(context, &tables[SET], PARPRIM_U32, COUNT, 0));
    MUST(parprim_table_create_ids(context, &tables[IDS], PARPRIM_U32, PARPRIM_U32, COUNT, 0));
    MUST(parprim_table_create_multimap(context, &tables[MULTIMAP], PARPRIM_U32, PARPRIM_U32, COUNT,
                                       0));
    refuse_planners(context, &arrays, backend->stream);
    refuse_arguments(tables, &arrays, backend->stream);
    for (int kind = 0; kind < KINDS; kind++) {
        refuse_kind(tables[kind], kind, &arrays, backend->stream);
        check_size(backend, tables[kind], 0, PARPRIM_OK);
        MUST(parprim_table_destroy(tables[kind]));
    }
    EXPECT_UNTOUCHED(&out, NULL);
    EXPECT_UNTOUCHED(&words, NULL);
}

enum { BATCH = 100 };

TEST("creating a table", ON_BOTH)
{
    const parprim_type u32 = PARPRIM_U32;
    parprim_context *context = backend->context;
    parprim_table *table = stale_handle();
    REFUSED(parprim_table_create(NULL, &table, u32, u32, 1, 0), "context");
    CHECK(table == NULL);
    REFUSED(parprim_table_create(context, NULL, u32, u32, 1, 0), "table");
    REFUSED(parprim_table_create(context, &table, (parprim_type)13, u32, 1, 0), "key");
    REFUSED(parprim_table_create(context, &table, u32, (parprim_type)-1, 1, 0), "value");
    REFUSED(parprim_table_create(context, &table, u32, u32, SIZE_MAX / 2 + 1, 0), "capacity");
    for (unsigned flag = 1; flag; flag *= 2)
        if (!(flag & (PARPRIM_TABLE_DENSE | PARPRIM_TABLE_LEAN | PARPRIM_TABLE_GROW |
                      PARPRIM_EXTERNAL_WORKSPACE)))
            REFUSED(parprim_table_create(context, &table, u32, u32, 1, flag), "flags");
    for (int type = 0; type <= PARPRIM_U128; type++) {
        if (type >= PARPRIM_I32 && type <= PARPRIM_U64)
            continue;
        table = stale_handle();
        UNSUPPORTED(parprim_table_create(context, &table, type, u32, 1, 0), "key");
        if (type != PARPRIM_F32 && type != PARPRIM_F64)
            UNSUPPORTED(parprim_table_create(context, &table, u32, type, 1, 0), "value");
        CHECK(table == NULL);
    }
}

static void refuse_updates(parprim_table *table, const struct regions *r, void *stream)
{
    REFUSED(parprim_table_insert(table, NULL, r->b, BATCH, stream), "keys");
    REFUSED(parprim_table_insert(table, r->a, NULL, BATCH, stream), "values");
    REFUSED(parprim_table_insert(table, r->a + 4, r->b, BATCH, stream), "keys");
    REFUSED(parprim_table_insert(table, r->a, r->b + 2, BATCH, stream), "values");
    REFUSED(parprim_table_insert(table, r->a, r->b, SIZE_MAX, stream), "count");
    REFUSED(parprim_table_accumulate(table, PARPRIM_SUM, NULL, r->b, BATCH, stream), "keys");
    REFUSED(parprim_table_accumulate(table, PARPRIM_SUM, r->a, r->b + 1, BATCH, stream), "values");
    REFUSED(parprim_table_accumulate(table, (parprim_op)7, r->a, r->b, BATCH, stream), "op");
    for (int op = PARPRIM_PRODUCT; op <= PARPRIM_XOR; op++)
        if (op != PARPRIM_MIN && op != PARPRIM_MAX)
            UNSUPPORTED(parprim_table_accumulate(table, op, r->a, r->b, BATCH, stream), "op");
    REFUSED(parprim_table_erase(table, NULL, BATCH, stream), "keys");
    REFUSED(parprim_table_erase(table, r->a + 4, BATCH, stream), "keys");
}

static void refuse_queries(parprim_table *table, const struct regions *r, void *stream)
{
    uint8_t *found = (uint8_t *)r->b;
    uint64_t *count = (void *)r->c;
    REFUSED(parprim_table_find(table, r->a, found, NULL, BATCH, stream), "keys");
    REFUSED(parprim_table_find(table, r->a, found, r->c + 4, BATCH, stream), "keys");
    REFUSED(parprim_table_find(table, r->a + 2, found, r->c, BATCH, stream), "values_out");
    REFUSED(parprim_table_find(table, r->c, found, r->c, BATCH, stream), "values_out");
    REFUSED(parprim_table_find(table, r->b, found, r->c, BATCH, stream), "found_out");
    REFUSED(parprim_table_find(table, NULL, found + 7, r->b, BATCH, stream), "found_out");
    REFUSED(parprim_table_entries(table, r->a + 4, r->b, count, BATCH, stream), "keys_out");
    REFUSED(parprim_table_entries(table, r->a, r->b + 2, count, BATCH, stream), "values_out");
    REFUSED(parprim_table_entries(table, r->a, r->b, (void *)(r->c + 4), 0, stream), "count_out");
    REFUSED(parprim_table_entries(table, r->a, r->a + 8, count, BATCH, stream), "values_out");
    REFUSED(parprim_table_entries(table, r->c, NULL, count + 1, BATCH, stream), "count_out");
    REFUSED(parprim_table_entries(table, r->a, NULL, NULL, SIZE_MAX, stream), "out_capacity");
    REFUSED(parprim_table_size(table, NULL, stream), "size");
}

TEST("a table's arrays", ON_BOTH)
{
    struct regions r = make_regions();
    parprim_table *table = NULL;
    size_t size = 1;
    MUST(parprim_table_create(backend->context, &table, PARPRIM_U64, PARPRIM_U32, BATCH, 0));
    refuse_updates(table, &r, backend->stream);
    MUST(parprim_table_size(table, &size, backend->stream));
    CHECK_EQUAL(size, 0);
    MUST(parprim_table_insert(table, r.a, r.b, BATCH, backend->stream));
    refuse_queries(table, &r, backend->stream);
    EXPECT_UNTOUCHED(&r.memory, NULL);
    MUST(parprim_table_destroy(table));
}
