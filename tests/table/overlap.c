/* Queries of one table from several threads and streams at once. */
#include "tests/table/common.h"
#include "tests/table/model.h"

enum { THREADS = 3, COPIES = 2, KEYS = 30000, PAIRS = COPIES * KEYS };

static parprim_table *multimap, *map;
static const uint32_t *keys; /* on the device: 0 to KEYS - 1, COPIES times over */

/* Made beforehand, so that the threads spend their time in the queries. */
static struct asker {
    struct backend backend;
    struct array values, matches, entries;
    uint32_t *expected;
} askers[THREADS];

static size_t count_of(unsigned thread)
{
    return KEYS - 1000 * (size_t)thread;
}

/* The entries' order is not fixed, but each of the keys must come once. */
static void check_entries(struct array *array)
{
    const uint32_t *entries = FETCH(array);
    uint64_t difference = 0;
    for (uint32_t i = 0; i < KEYS; i++)
        difference += scramble(entries[i]) - scramble(i);
    CHECK_EQUAL(difference, 0);
}

/* A pair's value is its key. */
static void ask(const struct backend *unused, unsigned thread)
{
    struct asker *asker = &askers[thread];
    void *stream = asker->backend.stream;
    const uint64_t matches = COPIES * count_of(thread);
    (void)unused;
    for (size_t round = 0; round < scaled(20, 2) && !tap_failures(); round++) {
        MUST(parprim_table_matches(multimap, NULL, asker->values.data, asker->matches.data,
                                   keys + thread, count_of(thread), PAIRS, stream));
        MUST(parprim_table_entries(map, asker->entries.data, NULL, NULL, KEYS, stream));
        EXPECT_ITEMS(&asker->matches, &matches, 8, 1, NULL);
        EXPECT_ITEMS(&asker->values, asker->expected, 4, matches, NULL);
        check_entries(&asker->entries);
    }
}

TEST("queries from several threads at once", ON_BOTH)
{
    uint32_t *items = case_alloc(PAIRS * sizeof *items);
    for (uint32_t i = 0; i < PAIRS; i++)
        items[i] = i % KEYS;
    keys = array_from(backend, items, 4, PAIRS).data;
    for (unsigned thread = 0; thread < THREADS; thread++) {
        struct asker *asker = &askers[thread];
        asker->backend = with_new_stream(backend);
        asker->values = array_from(&asker->backend, NULL, 4, PAIRS);
        asker->matches = array_from(&asker->backend, NULL, 8, 1);
        asker->entries = array_from(&asker->backend, NULL, 4, KEYS);
        asker->expected = case_alloc(PAIRS * sizeof(uint32_t));
        for (uint32_t i = 0; i < PAIRS; i++)
            asker->expected[i] = thread + i / COPIES;
    }
    parprim_context *context = backend->context;
    MUST(parprim_table_create_multimap(context, &multimap, PARPRIM_U32, PARPRIM_U32, PAIRS, 0));
    MUST(parprim_table_create(context, &map, PARPRIM_U32, PARPRIM_U32, KEYS, 0));
    MUST(parprim_table_insert(multimap, keys, keys, PAIRS, backend->stream));
    MUST(parprim_table_insert(map, keys, keys, KEYS, backend->stream));
    MUST(parprim_synchronize(context, backend->stream));
    run_threads(backend, THREADS, ask);
    MUST(parprim_table_destroy(multimap));
    MUST(parprim_table_destroy(map));
}

static const struct model *shared_model;

static void find_often(const struct backend *backend, unsigned index)
{
    const struct backend own = with_new_stream(backend);
    struct model view = model_view(shared_model, &own);
    for (size_t i = 0; i < scaled(20, 2); i++) {
        model_add_range(&view, 1000 * (index + i), view.universe);
        model_find(&view, true, true);
    }
}

TEST("concurrent finds", ON_BOTH)
{
    enum { SIZE = 40000 };
    struct model model = model_create(backend, 2 * SIZE);
    model_open(&model,
               (struct table_shape){PARPRIM_U64, PARPRIM_U32, SIZE, .pattern = SCATTERED_KEYS},
               2 * SIZE);
    model_add_range(&model, 0, SIZE);
    model_insert(&model);
    model_add_range(&model, SIZE / 2, SIZE / 4);
    model_erase(&model);
    shared_model = &model;
    run_threads(backend, 4, find_often);
    shared_model = NULL;
    model_close(&model);
}
