/* Id tables: batches that overlap, with a rehash between them. */
#include "tests/table/common.h"

enum { ROUNDS = 4 };

struct numbering {
    const struct type *key, *id;
    parprim_table *table;
    size_t size;
    size_t *id_after_of_number; /* 1 more, so that 0 means none */
    uint64_t random;
};

/* A key keeps its id, and new keys get the next ones as they appear. */
static void learn_ids(struct numbering *ids, const size_t *numbers, const void *given, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!ids->id_after_of_number[numbers[i]])
            ids->id_after_of_number[numbers[i]] = ++ids->size;
        REQUIRE(get_item(given, ids->id->bytes, i) + 1 == ids->id_after_of_number[numbers[i]]);
    }
    check_size(case_backend(), ids->table, ids->size, PARPRIM_OK);
}

static void number_batch(struct numbering *ids, size_t universe, size_t count)
{
    const struct backend *backend = case_backend();
    const size_t key_bytes = ids->key->bytes, id_bytes = ids->id->bytes;
    size_t *numbers = case_alloc(count * sizeof *numbers);
    void *keys = case_alloc(count * key_bytes);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = random_below(&ids->random, i % 3 ? universe : 2);
        set_item(keys, key_bytes, i, numbered_key(ids->key, numbers[i]));
    }
    struct array in = array_from(backend, keys, key_bytes, count);
    struct array out = array_from(backend, NULL, id_bytes, count);
    struct array found = array_from(backend, NULL, id_bytes, count);
    struct array back = array_from(backend, NULL, key_bytes, count);
    MUST(parprim_table_number(ids->table, NULL, in.data, count / 4, backend->stream));
    MUST(parprim_table_number(ids->table, out.data, in.data, count, backend->stream));
    const void *given = FETCH(&out);
    learn_ids(ids, numbers, given, count);

    MUST(parprim_table_find(ids->table, found.data, NULL, in.data, count, backend->stream));
    MUST(parprim_table_keys_of(ids->table, back.data, out.data, count, backend->stream));
    EXPECT_ITEMS(&found, given, id_bytes, count, NULL);
    EXPECT_ITEMS(&back, keys, key_bytes, count, NULL);
}

TEST("dense ids, and the way back", ON_BOTH)
{
    for (size_t i = 0; i < 8 && !tap_failures(); i++) {
        const size_t step = i < 4 ? 2 : scaled(60000, 6000), most = ROUNDS * step;
        struct numbering ids = {&types[i % 2 ? PARPRIM_I64 : PARPRIM_U32],
                                &types[i / 2 % 2 ? PARPRIM_U64 : PARPRIM_U32],
                                .id_after_of_number = case_alloc(most * sizeof(size_t)),
                                .random = i};
        tap_label("%s keys, %s ids, %zu more a round", ids.key->name, ids.id->name, step);
        MUST(parprim_table_create_ids(backend->context, &ids.table, ids.key->id, ids.id->id, step,
                                      i % 3 ? 0 : PARPRIM_TABLE_DENSE));
        for (size_t universe = step; universe <= most; universe += step) {
            if (universe == most)
                MUST(parprim_table_rehash(ids.table, universe, i + 1, backend->stream));
            else
                MUST(parprim_table_reserve(ids.table, universe, backend->stream));
            number_batch(&ids, universe, 2 * step + 50);
        }
        MUST(parprim_table_destroy(ids.table));
    }
}
