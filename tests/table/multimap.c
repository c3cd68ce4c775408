/* Multimaps against a model: for each key a list of its pairs, in order of insertion. */
#include "tests/table/common.h"

struct join {
    const struct type *key, *value;
    parprim_table *table;
    size_t capacity, universe, size, room, index_bytes;
    bool borrows;
    uint64_t random;
    /* Pairs count from 1, and pair p has the value scramble(p). */
    size_t *first, *last, *next;

    size_t *numbers; /* of the batch's keys */
    void *keys, *values;
    uint64_t *words;
    uint8_t *found;
    struct array keys_array, values_array, words_array, found_array, count_array, workspace;
};

static void forget_pairs(struct join *join)
{
    memset(join->first, 0, join->room * sizeof *join->first);
    join->size = 0;
}

/* A U128 key shares each of its halves with others. */
static void set_key(const struct type *key, void *keys, size_t i, size_t number)
{
    if (key->id != PARPRIM_U128)
        set_item(keys, key->bytes, i, numbered_key(key, number));
    for (size_t half = 0; key->id == PARPRIM_U128 && half < 2; half++)
        set_item(keys, 8, 2 * i + half, numbered_key(key, half ? number % 16 : number / 16));
}

static uint64_t digest_key(const struct type *key, const void *keys, size_t i)
{
    return key->id == PARPRIM_U128
               ? scramble(scramble(get_item(keys, 8, 2 * i)) + get_item(keys, 8, 2 * i + 1))
               : scramble(get_item(keys, key->bytes, i));
}

/* Low numbers are the commonest. */
static const void *draw_keys(struct join *join, size_t count, size_t universe)
{
    for (size_t i = 0; i < count; i++) {
        join->numbers[i] = random_below(&join->random, 1 + random_below(&join->random, universe));
        set_key(join->key, join->keys, i, join->numbers[i]);
    }
    return array_put(&join->keys_array, join->keys, count * join->key->bytes,
                     word_bytes(join->key));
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

/* Pair 0 stands for none. */
static void expect_match(struct join *join, size_t place, size_t query, size_t pair)
{
    const size_t bytes = join->value->bytes;
    set_item(join->words, join->index_bytes, place, query);
    set_item(join->values, bytes, place, scramble(pair));
    if (!pair)
        memset((char *)join->values + place * bytes, POISON, bytes);
    join->found[place] = pair != 0;
}

static void retrieve_matches(struct join *join, size_t count, size_t out_capacity, bool is_outer)
{
    const size_t bytes = join->value->bytes;
    const void *keys = draw_keys(join, count, 2 * join->universe);
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_outer && !join->first[join->numbers[i]] && total++ < out_capacity)
            expect_match(join, total - 1, i, 0);
        for (size_t pair = join->first[join->numbers[i]]; pair; pair = join->next[pair])
            if (total++ < out_capacity)
                expect_match(join, total - 1, i, pair);
    }
    const size_t written = lesser(total, out_capacity);
    void *indices =
        array_put(&join->words_array, NULL, join->index_bytes * out_capacity, join->index_bytes);
    void *values = array_put(&join->values_array, NULL, bytes * out_capacity, bytes);
    uint8_t *found = array_put(&join->found_array, NULL, out_capacity, 1);
    uint64_t *count_out = array_put(&join->count_array, NULL, 8, 0);
    indices = random_below(&join->random, 4) ? indices : NULL;
    values = random_below(&join->random, 4) ? values : NULL;
    found = is_outer && random_below(&join->random, 4) ? found : NULL;
    if (is_outer)
        MUST(parprim_table_outer_matches(join->table, indices, values, found, count_out, keys,
                                         count, out_capacity, case_stream()));
    else
        MUST(parprim_table_matches(join->table, indices, values, count_out, keys, count,
                                   out_capacity, case_stream()));
    EXPECT_ITEMS(&join->words_array, join->words, join->index_bytes, indices ? written : 0, NULL);
    EXPECT_ITEMS(&join->values_array, join->values, bytes, values ? written : 0, NULL);
    EXPECT_ITEMS(&join->found_array, join->found, 1, found ? written : 0, NULL);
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
        difference += scramble(digest_key(key, keys, i) + get_item(values, value->bytes, i));
    for (size_t number = 0; number < join->universe; number++) {
        set_key(key, join->keys, 0, number);
        for (size_t pair = join->first[number]; pair; pair = join->next[pair])
            difference -= scramble(digest_key(key, join->keys, 0) + (scramble(pair) & value->ones));
    }
    CHECK_EQUAL(difference, 0);
    EXPECT_ITEMS(&join->count_array, &(uint64_t){join->size}, 8, 1, NULL);
    check_size(case_backend(), join->table, join->size, PARPRIM_OK);
}

/* If the table borrows its workspace: lends it one that others have used. */
static void lend_garbage(struct join *join)
{
    size_t bytes = 0;
    if (!join->borrows)
        return;
    EXPECT_GUARDS(&join->workspace);
    MUST(parprim_table_workspace_bytes(join->table, &bytes));
    MUST(parprim_table_set_workspace(
        join->table, array_put_garbage(&join->workspace, bytes, 16, join->random), bytes));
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
        retrieve_matches(join, any_count(join, join->room), any_count(join, join->room),
                         choice % 2);
    } else if (choice == 13) {
        check_pairs(join);
    } else if (choice == 14) {
        MUST(parprim_table_rehash(join->table, join->capacity, random_next(&join->random), stream));
    } else {
        MUST(parprim_table_clear(join->table, stream));
        forget_pairs(join);
    }
}

/* The largest room takes several of the CPU's chunks of queries. */
TEST("random sequences of calls on multimaps", ON_BOTH)
{
    static const parprim_type keys[] = {PARPRIM_U128, PARPRIM_U32, PARPRIM_I64};
    const size_t capacities[] = {0, 1, 40, 3000, scaled(50000, 8000)};
    const size_t room = scaled(200000, 70000);
    struct join join = {.first = case_alloc(room * sizeof(size_t)),
                        .last = case_alloc(room * sizeof(size_t)),
                        .next = case_alloc(room * sizeof(size_t)),
                        .numbers = case_alloc(room * sizeof(size_t)),
                        .keys = case_alloc(16 * room),
                        .found = case_alloc(room),
                        .values = case_alloc(8 * room),
                        .words = case_alloc(8 * room)};
    for (size_t i = 0; i < scaled(3, 1) * LENGTH(capacities) && !tap_failures(); i++) {
        join.key = &types[keys[i % LENGTH(keys)]];
        join.value = &types[i / 2 % 2 ? PARPRIM_F64 : PARPRIM_I32];
        join.capacity = capacities[i % LENGTH(capacities)];
        join.room = join.capacity > 3000 ? room : 4 * join.capacity + 10;
        join.universe = join.capacity / (1 + i % 4) + 2;
        join.index_bytes = i / 3 % 2 ? 4 : 8;
        join.borrows = i % 4 == 3;
        join.random = i;
        forget_pairs(&join);
        MUST(parprim_table_create_multimap(backend->context, &join.table, join.key->id,
                                           join.value->id, join.capacity,
                                           (join.index_bytes == 8 ? PARPRIM_INDEX_64 : 0) |
                                               (join.borrows ? PARPRIM_EXTERNAL_WORKSPACE : 0)));
        for (size_t step = 0; step < scaled(40, 8) && !tap_failures(); step++) {
            tap_label("seed %zu, capacity %zu, step %zu", i, join.capacity, step);
            if (step % 4 == 0)
                lend_garbage(&join);
            random_step(&join);
        }
        insert_pairs(&join, join.capacity / 2);
        retrieve_matches(&join, join.room, join.room, false);
        retrieve_matches(&join, join.room, join.room, true);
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

TEST("a multimap's lent workspace is not its own, and its queries need it", ON_BOTH)
{
    parprim_table *owner = NULL, *borrower = NULL;
    size_t all = 0, own = 0, lent = 0;
    MUST(parprim_table_create_multimap(backend->context, &owner, PARPRIM_U32, PARPRIM_U32, 99, 0));
    MUST(parprim_table_create_multimap(backend->context, &borrower, PARPRIM_U32, PARPRIM_U32, 99,
                                       PARPRIM_EXTERNAL_WORKSPACE));
    MUST(parprim_table_bytes(owner, &all));
    MUST(parprim_table_bytes(borrower, &own));
    MUST(parprim_table_workspace_bytes(borrower, &lent));
    CHECK(own < 4 * KIB);
    CHECK(own + lent <= all && all < own + lent + KIB); /* parts are padded */
    REFUSED(parprim_table_count_matches(borrower, NULL, NULL, NULL, 0, backend->stream),
            "workspace");
    MUST(parprim_table_destroy(borrower));
    MUST(parprim_table_destroy(owner));
}

TEST("a left outer join", ON_BOTH)
{
    uint32_t *indices = device_put(NULL, 5 * sizeof *indices);
    int32_t *values = PUT(int32_t, -1, -1, -1, -1, -1);
    uint8_t *found = device_put(NULL, 5);
    uint64_t *total = device_put(NULL, sizeof *total);
    const uint32_t *keys = PUT(uint32_t, 9, 7, 0, 8);
    void *stream = backend->stream;
    parprim_table *table = NULL;
    MUST(parprim_table_create_multimap(backend->context, &table, PARPRIM_U32, PARPRIM_I32, 3, 0));
    MUST(parprim_table_outer_matches(table, NULL, NULL, NULL, total, keys, 4, 0, stream));
    EXPECT_AT(total, uint64_t, 4);
    MUST(parprim_table_insert(table, PUT(uint32_t, 7, 8, 7), PUT(int32_t, 70, 80, 71), 3, stream));
    MUST(parprim_table_outer_matches(table, indices, values, found, total, keys, 4, 5, stream));
    EXPECT_AT(indices, uint32_t, 0, 1, 1, 2, 3);
    EXPECT_AT(values, int32_t, -1, 70, 71, -1, 80);
    EXPECT_AT(found, uint8_t, 0, 1, 1, 0, 1);
    EXPECT_AT(total, uint64_t, 5);
    REFUSED(parprim_table_outer_matches(table, indices, NULL, (uint8_t *)indices, NULL, keys, 4, 5,
                                        stream),
            "found_out");
    MUST(parprim_table_destroy(table));
}

/* Several chunks of keys on either back end. Most have no pair, and a few have very many, also at
 * the ends of a GPU's chunks. The count source ends the batch within a chunk before the last. */
TEST("many keys for a small multimap", ON_BOTH)
{
    enum { COPIES = 140000, GPU_CHUNK = 7168 * 1024 };
    const size_t count = sized(backend, 3 * GPU_CHUNK + 5, 270000, 5000),
                 live = count / 3 + count / 4;
    const size_t hot[] = {3, count / 3 - 2, count / 3 - 1, live - 1, live};
    const size_t matches = live + (LENGTH(hot) - 1) * (COPIES - 1);
    uint32_t *keys = case_alloc(4 * (count + COPIES)), *values = case_alloc(4 * matches);
    uint32_t *indices = case_alloc(4 * matches);
    parprim_table *table =
        with_one_key(backend, array_from(backend, keys, 4, COPIES).data, values, COPIES);
    memset(keys, 1, 4 * count);
    for (size_t i = 0; i < LENGTH(hot); i++)
        keys[hot[i]] = 0;
    memset(values, POISON, 4 * matches);
    for (size_t i = 0, place = 0; i < live; i++)
        for (uint32_t rank = 0; rank < (keys[i] ? 1 : COPIES); rank++, place++) {
            indices[place] = (uint32_t)i;
            values[place] = keys[i] ? values[place] : rank;
        }

    struct array indices_out = array_from(backend, NULL, 4, matches + 1);
    struct array values_out = array_from(backend, NULL, 4, matches + 1);
    uint64_t *total = device_put(NULL, sizeof *total);
    MUST(parprim_table_set_count_source(table, PUT(uint64_t, live)));
    MUST(parprim_table_outer_matches(table, indices_out.data, values_out.data, NULL, total,
                                     array_from(backend, keys, 4, count).data, count, matches + 1,
                                     backend->stream));
    EXPECT_ITEMS(&indices_out, indices, 4, matches, NULL);
    EXPECT_ITEMS(&values_out, values, 4, matches, NULL);
    EXPECT_AT(total, uint64_t, matches);
    MUST(parprim_table_destroy(table));
}

enum { SPREAD_PAIRS = 8192, EIGHTH = SPREAD_PAIRS / 8 };

/* Refills the table with the keys, and lists them again in its own order. If those of the first
 * eighth stayed together, then they alone would crowd an eighth of the buckets. */
static void check_spread(parprim_table *table, void *keys, const uint32_t *positions)
{
    uint32_t *values = device_put(NULL, sizeof *values * SPREAD_PAIRS);
    void *stream = case_stream();
    MUST(parprim_table_clear(table, stream));
    MUST(parprim_table_insert(table, keys, positions, SPREAD_PAIRS, stream));
    MUST(parprim_table_count_matches(table, NULL, NULL, NULL, 0, stream));
    MUST(parprim_table_entries(table, keys, values, NULL, SPREAD_PAIRS, stream));
    const uint32_t *listed = device_get(values, sizeof *values * SPREAD_PAIRS);
    for (size_t part = 0; part < 8; part++) {
        size_t from_first = 0;
        for (size_t i = part * EIGHTH; i < (part + 1) * EIGHTH; i++)
            from_first += listed[i] < EIGHTH;
        CHECK(from_first < EIGHTH / 4);
    }
}

TEST("the order of a multimap's entries is unrelated to their next places", ON_BOTH)
{
    static const parprim_type kinds[] = {PARPRIM_U32, PARPRIM_U64, PARPRIM_U128};
    uint32_t *numbers = case_alloc(sizeof *numbers * SPREAD_PAIRS);
    void *host_keys = case_alloc((size_t)16 * SPREAD_PAIRS);
    for (size_t kind = 0; kind < LENGTH(kinds); kind++) {
        const struct type *key = &types[kinds[kind]];
        for (uint32_t i = 0; i < SPREAD_PAIRS; i++)
            set_key(key, host_keys, i, numbers[i] = i);
        void *keys = device_put(host_keys, key->bytes * SPREAD_PAIRS);
        const uint32_t *positions = device_put(numbers, sizeof *numbers * SPREAD_PAIRS);
        for (int tables = 0; tables < 2; tables++) {
            parprim_table *table = NULL;
            MUST(parprim_table_create_multimap(backend->context, &table, key->id, PARPRIM_U32,
                                               SPREAD_PAIRS, 0));
            check_spread(table, keys, positions);
            check_spread(table, keys, positions);
            MUST(parprim_table_destroy(table));
        }
    }
}
