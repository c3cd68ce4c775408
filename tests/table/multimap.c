/* Multimaps against a model: for each key a list of its pairs, in order of insertion. */
#include "tests/table/common.h"

struct join {
    const struct type *key, *value;
    parprim_table *table;
    size_t capacity, universe, size, room, index_bytes;
    uint64_t random;
    /* Pairs count from 1, and pair p has the value scramble(p). */
    size_t *first, *last, *next;

    size_t *numbers; /* of the batch's keys */
    void *keys, *values;
    uint64_t *words;
    struct array keys_array, values_array, words_array, count_array;
};

static void forget_pairs(struct join *join)
{
    memset(join->first, 0, join->room * sizeof *join->first);
    join->size = 0;
}

/* Low numbers are the commonest. */
static const void *draw_keys(struct join *join, size_t count, size_t universe)
{
    for (size_t i = 0; i < count; i++) {
        join->numbers[i] = random_below(&join->random, 1 + random_below(&join->random, universe));
        set_item(join->keys, join->key->bytes, i, numbered_key(join->key, join->numbers[i]));
    }
    return array_put(&join->keys_array, join->keys, count * join->key->bytes, join->key->bytes);
}

static void insert_pairs(struct join *join, size_t count)
{
    const size_t bytes = join->value->bytes;
    const void *keys = draw_keys(join, count, join->universe);
    const bool overflows = count > join->capacity - join->size;
    for (size_t i = 0; i < count && join->size < join->capacity; i++) {
        const size_t number = join->numbers[i], pair = ++join->size;
        *(join->first[number] ? &join->next[join->last[number]] : &join->first[number]) = pair;
        join->last[number] = pair;
        join->next[pair] = 0;
        set_item(join->values, bytes, i, scramble(pair));
    }
    MUST(parprim_table_insert(join->table, keys,
                              array_put(&join->values_array, join->values, count * bytes, bytes),
                              count, case_stream()));
    if (overflows)
        check_size(case_backend(), join->table, join->size, PARPRIM_ERROR_FULL);
}

static void count_matches(struct join *join, size_t count)
{
    const void *keys = draw_keys(join, count, 2 * join->universe);
    uint64_t total = 0;
    for (size_t i = 0; i < count; total += join->words[i++]) {
        join->words[i] = 0;
        for (size_t pair = join->first[join->numbers[i]]; pair; pair = join->next[pair])
            join->words[i]++;
    }
    MUST(parprim_table_count_matches(join->table, array_put(&join->words_array, NULL, 8 * count, 8),
                                     array_put(&join->count_array, NULL, 8, 0), keys, count,
                                     case_stream()));
    EXPECT_ITEMS(&join->words_array, join->words, 8, count, NULL);
    EXPECT_ITEMS(&join->count_array, &total, 8, 1, NULL);
}

static void retrieve_matches(struct join *join, size_t count, size_t out_capacity)
{
    const size_t bytes = join->value->bytes;
    const void *keys = draw_keys(join, count, 2 * join->universe);
    uint64_t total = 0;
    size_t written = 0;
    for (size_t i = 0; i < count; i++)
        for (size_t pair = join->first[join->numbers[i]]; pair; pair = join->next[pair])
            if (total++ < out_capacity) {
                set_item(join->words, join->index_bytes, written, i);
                set_item(join->values, bytes, written++, scramble(pair));
            }
    const uint64_t omitted = random_below(&join->random, 8);
    void *indices =
        array_put(&join->words_array, NULL, join->index_bytes * out_capacity, join->index_bytes);
    void *values = array_put(&join->values_array, NULL, bytes * out_capacity, bytes);
    MUST(parprim_table_matches(
        join->table, omitted == 0 ? NULL : indices, omitted == 1 ? NULL : values,
        array_put(&join->count_array, NULL, 8, 0), keys, count, out_capacity, case_stream()));
    EXPECT_ITEMS(&join->words_array, join->words, join->index_bytes, omitted == 0 ? 0 : written,
                 NULL);
    EXPECT_ITEMS(&join->values_array, join->values, bytes, omitted == 1 ? 0 : written, NULL);
    EXPECT_ITEMS(&join->count_array, &total, 8, 1, NULL);
}

/* The order is not fixed, so the pairs are compared as a whole. */
static void check_pairs(struct join *join)
{
    const struct type *key = join->key, *value = join->value;
    MUST(parprim_table_entries(
        join->table, array_put(&join->keys_array, NULL, join->size * key->bytes, 0),
        array_put(&join->values_array, NULL, join->size * value->bytes, 0),
        array_put(&join->count_array, NULL, 8, 0), join->size, case_stream()));
    const void *keys = FETCH(&join->keys_array);
    const void *values = FETCH(&join->values_array);
    uint64_t difference = 0;
    for (size_t i = 0; i < join->size; i++)
        difference +=
            scramble(scramble(get_item(keys, key->bytes, i)) + get_item(values, value->bytes, i));
    for (size_t number = 0; number < join->universe; number++)
        for (size_t pair = join->first[number]; pair; pair = join->next[pair])
            difference -=
                scramble(scramble(numbered_key(key, number)) + (scramble(pair) & value->ones));
    CHECK_EQUAL(difference, 0);
    EXPECT_ITEMS(&join->count_array, &(uint64_t){join->size}, 8, 1, NULL);
    check_size(case_backend(), join->table, join->size, PARPRIM_OK);
}

static size_t any_count(struct join *join, size_t most)
{
    return random_below(&join->random, (most >> 2 * random_below(&join->random, 3)) + 1);
}

static void random_step(struct join *join)
{
    const uint64_t choice = random_below(&join->random, 16);
    void *stream = case_stream();
    if (choice < 6) {
        insert_pairs(join, any_count(join, join->capacity + 1));
    } else if (choice < 8) {
        count_matches(join, any_count(join, join->room));
    } else if (choice < 13) {
        retrieve_matches(join, any_count(join, join->room), any_count(join, join->room));
    } else if (choice == 13) {
        check_pairs(join);
    } else if (choice == 14) {
        MUST(parprim_table_rehash(join->table, join->capacity, random_next(&join->random), stream));
    } else {
        MUST(parprim_table_clear(join->table, stream));
        forget_pairs(join);
    }
}

/* The largest room takes several chunks of queries. */
TEST("random sequences of calls on multimaps", ON_BOTH)
{
    const size_t capacities[] = {0, 1, 40, 3000, scaled(50000, 8000)};
    const size_t room = scaled(200000, 70000);
    struct join join = {.first = case_alloc(room * sizeof(size_t)),
                        .last = case_alloc(room * sizeof(size_t)),
                        .next = case_alloc(room * sizeof(size_t)),
                        .numbers = case_alloc(room * sizeof(size_t)),
                        .keys = case_alloc(8 * room),
                        .values = case_alloc(8 * room),
                        .words = case_alloc(8 * room)};
    for (size_t i = 0; i < scaled(4, 1) * LENGTH(capacities) && !tap_failures(); i++) {
        join.key = &types[i % 2 ? PARPRIM_I64 : PARPRIM_U32];
        join.value = &types[i / 2 % 2 ? PARPRIM_F64 : PARPRIM_I32];
        join.capacity = capacities[i % LENGTH(capacities)];
        join.room = join.capacity > 3000 ? room : 4 * join.capacity + 10;
        join.universe = join.capacity / (1 + i % 3) + 2;
        join.index_bytes = i % 3 ? 4 : 8;
        join.random = i;
        forget_pairs(&join);
        MUST(parprim_table_create_multimap(backend->context, &join.table, join.key->id,
                                           join.value->id, join.capacity,
                                           join.index_bytes == 8 ? PARPRIM_INDEX_64 : 0));
        for (size_t step = 0; step < scaled(40, 8) && !tap_failures(); step++) {
            tap_label("seed %zu, capacity %zu, step %zu", i, join.capacity, step);
            random_step(&join);
        }
        insert_pairs(&join, join.capacity / 2);
        retrieve_matches(&join, join.room, join.room);
        check_pairs(&join);
        MUST(parprim_table_destroy(join.table));
    }
}

/* The key 0, with the values 0 to `count` - 1, which go in by a thousand. */
static parprim_table *with_one_key(const struct backend *backend, const void *zeros,
                                   uint32_t *values, size_t count)
{
    enum { BATCH = 1000 };
    parprim_table *table = NULL;
    for (size_t i = 0; i < count; i++)
        values[i] = (uint32_t)i;
    const uint32_t *on_device = array_from(backend, values, 4, count).data;
    MUST(parprim_table_create_multimap(backend->context, &table, PARPRIM_U32, PARPRIM_U32, count,
                                       0));
    for (size_t i = 0; i < count; i += BATCH)
        MUST(parprim_table_insert(table, zeros, on_device + i,
                                  count - i < BATCH ? count - i : BATCH, backend->stream));
    return table;
}

TEST("one key with a million values", ON_BOTH)
{
    const size_t count = scaled(1000000, 20000);
    uint32_t *values = case_alloc(4 * count);
    const void *zeros = array_from(backend, values, 4, count).data;
    parprim_table *table = with_one_key(backend, zeros, values, count);
    struct array out = array_from(backend, NULL, 4, count), total = array_from(backend, NULL, 8, 1);
    MUST(parprim_table_matches(table, NULL, out.data, total.data, zeros, count, count,
                               backend->stream));
    EXPECT_ITEMS(&out, values, 4, count, NULL);
    EXPECT_ITEMS(&total, &(uint64_t){count * count}, 8, 1, NULL);
    MUST(parprim_table_destroy(table));
}

/* 65,536 copies of a key, asked for 65,537 times, overflow a count of 32 bits. */
TEST("a count of matches past 2^32", ON_BOTH)
{
    enum { COPIES = 65536 };
    uint32_t *values = case_alloc((size_t)4 * (COPIES + 1));
    const void *zeros = array_from(backend, values, 4, COPIES + 1).data;
    parprim_table *table = with_one_key(backend, zeros, values, COPIES);
    struct array total = array_from(backend, NULL, 8, 1);
    MUST(parprim_table_count_matches(table, NULL, total.data, zeros, COPIES + 1, backend->stream));
    EXPECT_ITEMS(&total, &(uint64_t){4295032832}, 8, 1, NULL);
    MUST(parprim_table_count_matches(table, NULL, total.data, NULL, 0, backend->stream));
    EXPECT_ITEMS(&total, &(uint64_t){0}, 8, 1, NULL);
    MUST(parprim_table_destroy(table));
}
