/* Calls on the wrong kind of table, and bad arguments of the calls that maps lack. */
#include "tests/table/cases.h"
#include "tests/support/refusal.h"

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
    MUST(parprim_plan_hash(context, &plan, PARPRIM_U32, COUNT, 0));
    REFUSED(parprim_hash(plan, out, a->in, 0, COUNT, 0, stream), "buckets");
    REFUSED(parprim_hash(plan, out, a->in, 0, COUNT, ((size_t)1 << 32) + 1, stream), "buckets");
    REFUSED(parprim_hash(plan, out, a->in, 0, COUNT + 1, 2, stream), "count");
    REFUSED(parprim_hash(plan, out, out, 0, COUNT, 2, stream), "overlaps");
    MUST(parprim_plan_destroy(plan));
}

void test_refusals(const struct backend *backend)
{
    parprim_context *context = backend->context;
    struct array out = array_of(backend, NULL, 8, COUNT), words = array_of(backend, NULL, 8, COUNT);
    const struct arrays arrays = {array_of(backend, NULL, 8, COUNT).data, out.data, words.data};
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
    array_expect_untouched(&out, "the output", NULL);
    array_expect_untouched(&words, "the counts", NULL);
}
