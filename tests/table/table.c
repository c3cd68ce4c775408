/* Maps and sets against a model. */
#include "tests/support/allocator.h"
#include "tests/support/rig.h"
#include "tests/table/model.h"

#include <stdlib.h>

static const parprim_type key_types[] = {PARPRIM_U32, PARPRIM_U64, PARPRIM_I32, PARPRIM_I64};
static const parprim_type value_types[] = {PARPRIM_U32, PARPRIM_U64, PARPRIM_I32,
                                           PARPRIM_I64, PARPRIM_F32, PARPRIM_F64};
static const parprim_op ops[] = {PARPRIM_SUM, PARPRIM_MIN, PARPRIM_MAX};

/* Variants 0 to 3 have each key width with each value width; 4 to 7 are the same, dense. The last
 * two are sets. */
enum { MAP_VARIANTS = 8, VARIANTS = 10 };

static struct table_shape variant(size_t number, size_t capacity)
{
    return (struct table_shape){key_types[number % 2],
                                value_types[number / 2 % 2],
                                capacity,
                                number / 4 % 2 || number == VARIANTS - 1 ? PARPRIM_TABLE_DENSE : 0,
                                (enum key_pattern)((number + capacity) % KEY_PATTERN_COUNT),
                                .is_set = number >= MAP_VARIANTS};
}

static struct table_shape map_of(parprim_type value, size_t number, size_t capacity)
{
    struct table_shape shape = variant(number % MAP_VARIANTS, capacity);
    shape.value = value;
    return shape;
}

/* Fills the batch with random keys, which repeat. If they are to be stored, they all fit. */
static void draw_batch(struct model *model, bool to_store)
{
    const size_t limit = model->room >> random_below(&model->random, 6);
    size_t vacancies =
        model->shape.flags & PARPRIM_TABLE_GROW ? SIZE_MAX : model->shape.capacity - model->size;
    memcpy(model->marked, model->present, model->universe);
    for (size_t draws = random_below(&model->random, limit + 1); draws > 0; draws--) {
        const size_t index = random_below(&model->random, model->universe);
        if (to_store && !model->marked[index]) {
            if (vacancies == 0)
                continue;
            vacancies--;
            model->marked[index] = true;
        }
        model_add_random(model, index);
    }
}

static void random_step(struct model *model)
{
    const uint64_t choice = random_below(&model->random, 25);
    if (model->shape.has_ids && (choice < 15 || (choice > 18 && choice < 23))) {
        draw_batch(model, true);
        model_number(model);
    } else if (choice < 6) {
        draw_batch(model, true);
        model_insert(model);
    } else if (choice < 11) {
        draw_batch(model, true);
        model_accumulate(model, ops[random_below(&model->random, LENGTH(ops))]);
    } else if (choice < 15) {
        draw_batch(model, false);
        model_erase(model);
    } else if (choice < 18) {
        draw_batch(model, false);
        model_find(model, choice != 15, choice != 16);
    } else if (choice == 18) {
        model_check(model);
    } else if (choice < 22) {
        draw_batch(model, true);
        model_insert_absent(model);
    } else if (choice == 22 && !model->shape.is_set && !is_float(model->value)) {
        draw_batch(model, true);
        model_tally(model);
    } else if (choice == 23) {
        model_rehash(model,
                     model->size + random_below(&model->random, model->universe - model->size));
    } else {
        model_clear(model);
    }
}

static void run_sequences(const struct backend *backend, size_t capacity, size_t shapes,
                          size_t steps)
{
    struct model model = model_create(backend, 3 * capacity + 100);
    for (size_t i = 0; i < shapes && !tap_failures(); i++) {
        struct table_shape shape = variant(i % VARIANTS, capacity);
        shape.key = key_types[i % 2 + i / VARIANTS % 2 * 2];
        if (!shape.is_set)
            shape.value = value_types[i / 2 % 2 + i / VARIANTS * 2];
        model_open(&model, shape, 2 * capacity + 6);
        for (size_t step = 0; step < steps && !tap_failures(); step++)
            random_step(&model);
        model_check(&model);
    }
    model_close(&model);
}

TEST("random sequences of calls", ON_BOTH)
{
    run_sequences(backend, 1, VARIANTS, scaled(40, 5));
    run_sequences(backend, 29, VARIANTS, scaled(100, 10));
    run_sequences(backend, 3000, (size_t)3 * VARIANTS, scaled(60, 8));
    run_sequences(backend, 100003, scaled(VARIANTS, 1), scaled(25, 8));
}

/* Each width of map, set and id table, of floats too. */
static void run_sequences_with(struct model *model, unsigned flags, size_t universe, size_t shapes,
                               size_t steps)
{
    for (size_t i = 0; i < shapes && !tap_failures(); i++) {
        const size_t turn = (i + model->seed / shapes) % 12;
        const size_t capacity = flags & PARPRIM_TABLE_GROW ? i % 3 * 5 : universe / 2;
        struct table_shape shape =
            variant(turn % 6 == 5 ? MAP_VARIANTS + turn / 6 : turn / 3, capacity);
        shape.flags |= flags | (i % 4 == 3 ? PARPRIM_TABLE_LEAN : 0);
        shape.has_ids = turn % 3 == 0;
        shape.has_count_source = i % 5 < 2;
        if (turn % 3 == 1)
            shape.value = shape.value == PARPRIM_U32 ? PARPRIM_F32 : PARPRIM_F64;
        model_open(model, shape, universe);
        for (size_t step = 0; step < steps && !tap_failures(); step++)
            random_step(model);
        model_check(model);
    }
    model_close(model);
}

TEST("random sequences of calls with growth and failed allocations", ON_BOTH)
{
    struct ledger ledger;
    struct model model = model_create(backend, 3000);
    model.context = ledger_open(&ledger, backend);
    model.ledger = &ledger;
    run_sequences_with(&model, PARPRIM_TABLE_GROW, 2000, 12, scaled(40, 4));
    MUST(parprim_context_destroy(model.context));
    CHECK_EQUAL(ledger.live_blocks, 0);
}

TEST("random sequences of calls with lent workspaces", ON_BOTH)
{
    struct model model = model_create(backend, 3000);
    run_sequences_with(&model, PARPRIM_EXTERNAL_WORKSPACE, 2000, 12, scaled(30, 4));
}

/* Batches of millions, beyond any fixed workspace or cache. */
TEST("large batches", ON_BOTH)
{
    static const size_t chosen[] = {0, MAP_VARIANTS - 1, MAP_VARIANTS};
    const size_t capacity = scaled(1500000, 100000);
    struct model model = model_create(backend, 2 * capacity);
    for (size_t i = 0; i < LENGTH(chosen); i++) {
        model_open(&model, variant(chosen[i], capacity), capacity + capacity / 4);
        model_add_range(&model, 0, capacity / 2);
        model_insert(&model);
        model_add_range(&model, 0, capacity);
        model_add_range(&model, 0, capacity);
        model_accumulate(&model, PARPRIM_SUM);
        model_add_range(&model, capacity / 4, capacity / 4);
        model_erase(&model);
        model_add_range(&model, capacity / 2, capacity * 3 / 4);
        model_add_range(&model, capacity, capacity / 4);
        model_insert_absent(&model);
        model_rehash(&model, capacity + 1);
        model_check(&model);
    }
    model_close(&model);
}

/* A universe of six holds just 0, 1 and the ends of the signed and unsigned ranges. */
TEST("no key or value is reserved", ON_BOTH)
{
    struct model model = model_create(backend, 16);
    for (size_t i = 0; i < VARIANTS; i++) {
        model_open(&model, variant(i, 6), 6);
        model_check(&model);
        for (size_t round = 0; round < scaled(6, 1); round++) {
            for (size_t index = 0; index < 6; index++)
                model_add(&model, index, (index + round) % 3 - 2);
            model_insert(&model);
            model_check(&model);
            model_add_range(&model, round + 5, 2);
            model_add_range(&model, round + 5, 2);
            model_erase(&model);
            model_check(&model);
            model_add_range(&model, 0, 12);
            model_accumulate(&model, ops[round % LENGTH(ops)]);
            model_check(&model);
        }
        model_clear(&model);
        model_check(&model);
    }
    model_close(&model);
}

/* Half of the batch goes to three keys, two of which are 0 and MAX. */
static void draw_hot_batch(struct model *model, size_t count)
{
    const size_t hot[] = {0, model->universe / 3, model->universe - 1};
    for (size_t i = 0; i < count; i++) {
        const uint64_t choice = random_below(&model->random, 2 * LENGTH(hot));
        model_add_random(model, choice < LENGTH(hot)
                                    ? hot[choice]
                                    : random_below(&model->random, model->universe));
    }
}

/* Runs of one key, shorter and longer than a warp. */
static void draw_runs(struct model *model, size_t count)
{
    while (count > 0) {
        const size_t index = random_below(&model->random, model->universe);
        for (size_t left = 1 + random_below(&model->random, 150); left > 0 && count > 0; left--) {
            model_add_random(model, index);
            count--;
        }
    }
}

TEST("accumulate every type and operator, with hot keys and runs", ON_BOTH)
{
    const size_t count = scaled(100000, 3000);
    struct model model = model_create(backend, count);
    for (size_t i = 0; i < 2 * LENGTH(value_types); i++) {
        model_open(&model, map_of(value_types[i / 2], i, 2000), 2000);
        for (size_t op = 0; op < LENGTH(ops); op++) {
            model_clear(&model);
            draw_hot_batch(&model, 1500);
            model_accumulate(&model, ops[op]);
            model_check(&model);
            draw_hot_batch(&model, count);
            model_accumulate(&model, ops[op]);
            model_check(&model);
            draw_runs(&model, 3000);
            model_accumulate(&model, ops[op]);
            model_check(&model);
        }
    }
    model_close(&model);
}

TEST("MIN and MAX of special values", ON_BOTH)
{
    enum { KEYS = 2000 };
    struct model model = model_create(backend, (size_t)2 * KEYS);
    for (size_t i = 0; i < 2 * LENGTH(value_types); i++) {
        model_open(&model, map_of(value_types[i / 2], i, KEYS), KEYS);
        for (int op = PARPRIM_MIN; op <= PARPRIM_MAX; op++) {
            model_clear(&model);
            for (size_t index = 0; index < KEYS / 2; index++)
                model_add(&model, index, special_item(model.value, &model.random));
            model_insert(&model);
            for (size_t j = 0; j < KEYS + KEYS / 2; j++)
                model_add(&model, j % KEYS, special_item(model.value, &model.random));
            model_accumulate(&model, (parprim_op)op);
            model_check(&model);
        }
    }
    model_close(&model);
}

/* Many threads bring the same new key at once, and it takes one of the last vacancies. */
TEST("duplicates in a batch", ON_BOTH)
{
    const size_t count = scaled(200000, 5000);
    struct model model = model_create(backend, count);
    for (size_t i = 0; i < VARIANTS; i++) {
        for (size_t capacity = 1; capacity <= 1000; capacity *= scaled(10, 1000)) {
            model_open(&model, variant(i, capacity), capacity + 6);
            for (size_t j = 0; j < count; j++)
                model_add_random(&model, 2 + j % capacity);
            model_insert(&model);
            model_check(&model);
            for (size_t j = 0; j < count; j++)
                model_add_random(&model, 2 + j % (capacity / 2 + 1));
            model_erase(&model);
            model_check(&model);
        }
    }
    model_close(&model);
}

/* A window of `capacity` keys slides through the universe, so erased slots must be reused. */
static void churn(struct model *model, size_t stride, size_t rounds)
{
    const size_t capacity = model->shape.capacity;
    model_add_range(model, 0, capacity);
    model_insert(model);
    for (size_t round = 0; round < rounds && !tap_failures(); round++) {
        model_add_range(model, round * stride, stride);
        model_erase(model);
        model_add_range(model, round * stride + capacity, stride);
        if (round % 3)
            model_insert(model);
        else
            model_accumulate(model, PARPRIM_SUM);
        if (round % 16 == 15)
            model_check(model);
    }
    model_check(model);
}

TEST("churn at full capacity", ON_BOTH)
{
    struct model model = model_create(backend, 200000);
    for (size_t i = 0; i < VARIANTS; i++) {
        model_open(&model, variant(i, 10), 1000);
        churn(&model, 3, scaled(100, 8));
        model_open(&model, variant(i, 1000), 30000);
        churn(&model, i % 2 ? 1000 : 250, scaled(60, 8));
        if (scaled(true, i == VARIANTS - 1)) {
            model_open(&model, variant(i, 30000), 200000);
            churn(&model, 14000, scaled(12, 4));
        }
    }
    model_close(&model);
}

static void overfill(struct model *model, size_t excess, bool accumulate)
{
    const size_t capacity = model->shape.capacity;
    model_add_range(model, 0, capacity / 2);
    model_insert(model);
    model_add_range(model, capacity / 2, capacity - capacity / 2 + excess);
    model_overfill(model, accumulate);
    /* FULL comes once, misses return, and stored keys can still change. */
    model_check(model);
    model_add_range(model, 0, capacity / 2);
    model_accumulate(model, PARPRIM_MAX);
    model_check(model);

    model_add_range(model, 0, model->universe);
    model_erase(model);
    model_add_range(model, model->universe - capacity, capacity);
    model_insert(model);
    model_check(model);

    model_add_range(model, 0, excess);
    model_overfill(model, accumulate);
    model_clear(model);
    model_check(model);
}

TEST("overfill", ON_BOTH)
{
    const size_t capacities[] = {1, scaled(40000, 3000), 0, 100};
    struct model model = model_create(backend, 5 * capacities[1] + 300);
    for (size_t i = 0; i < VARIANTS; i += scaled(1, 3)) {
        for (size_t j = 0; j < scaled(LENGTH(capacities), 2); j++) {
            const size_t capacity = capacities[j];
            const bool has_floats = i < MAP_VARIANTS && (i + j) % 3 == 1;
            model_open(&model,
                       has_floats ? map_of(i / 2 % 2 ? PARPRIM_F64 : PARPRIM_F32, i, capacity)
                                  : variant(i, capacity),
                       5 * capacity + 300);
            overfill(&model, 1, (i + j) % 2);
            overfill(&model, 3 * capacity + 200, (i + j + 1) % 2);
        }
    }
    model_close(&model);
}

/* Under the portable tuning a GPU builds batches of 65,536 items and more into the table by
 * regions. Each step here is that large: into no keys, present ones and tombstones, in several
 * chunks, with hot keys and the keys 0 and MAX, and past the capacity. */
TEST("building by regions", ON_GPU)
{
    enum { CAPACITY = 140000, UNIVERSE = 3 * CAPACITY };
    struct model model = model_create(backend, UNIVERSE);
    setenv("PARPRIM_TUNING", "portable", 1);
    for (size_t i = 0; i < VARIANTS + 2 && !tap_failures(); i += scaled(1, 9)) {
        const struct table_shape shape =
            i < VARIANTS ? variant(i, CAPACITY)
                         : map_of(i % 2 ? PARPRIM_F32 : PARPRIM_F64, i, CAPACITY);
        model_open(&model, shape, CAPACITY);
        model_add_range(&model, CAPACITY * 3 / 4, CAPACITY / 2);
        model_insert(&model);
        model_check(&model);
        draw_hot_batch(&model, 2 * CAPACITY + 1000);
        model_accumulate(&model, PARPRIM_SUM);
        model_check(&model);
        if (i < MAP_VARIANTS) {
            draw_hot_batch(&model, CAPACITY);
            model_tally(&model);
        }
        model_rehash(&model, CAPACITY);
        model_check(&model);

        model_open(&model, shape, UNIVERSE);
        churn(&model, CAPACITY / 2, scaled(4, 2));
        model_add_range(&model, CAPACITY + CAPACITY / 2, CAPACITY / 50);
        model_erase(&model);
        model_check(&model);
        model_clear(&model);
        overfill(&model, i % 2 ? 1 : CAPACITY, i / 2 % 2);
    }
    unsetenv("PARPRIM_TUNING");
    model_close(&model);
}

TEST("entries", ON_BOTH)
{
    enum { SIZE = 5000 };
    static const size_t out_capacities[] = {0, 33, SIZE, 1, SIZE - 1, SIZE + 1};
    struct model model = model_create(backend, (size_t)2 * SIZE);
    for (size_t i = 0; i < scaled(VARIANTS, 4); i++) {
        model_open(&model, variant(i, SIZE), (size_t)2 * SIZE);
        model_check_entries(&model, 0, false, false);
        model_add_range(&model, model.universe - 10, SIZE);
        model_insert(&model);
        for (size_t j = 0; j < scaled(LENGTH(out_capacities), 3); j++)
            for (int wanted = 0; wanted < 4; wanted++)
                model_check_entries(&model, out_capacities[j], wanted & 1, wanted & 2);

        void *keys = array_put(&model.keys_array, NULL, SIZE * model.key->bytes, 0);
        MUST(parprim_table_entries(model.table, keys, NULL, NULL, SIZE, backend->stream));
        MUST(parprim_table_erase(model.table, keys, SIZE, backend->stream));
        model.size = 0;
        model_check_size(&model);
    }
    model_close(&model);
}

TEST("empty batches", ON_BOTH)
{
    struct model model = model_create(backend, 20);
    model_open(&model, variant(0, 10), 20);
    model_add_range(&model, 0, 10);
    model_insert(&model);
    MUST(parprim_table_insert(model.table, NULL, NULL, 0, backend->stream));
    MUST(parprim_table_accumulate(model.table, PARPRIM_SUM, NULL, NULL, 0, backend->stream));
    MUST(parprim_table_find(model.table, NULL, NULL, NULL, 0, backend->stream));
    MUST(parprim_table_erase(model.table, NULL, 0, backend->stream));
    MUST(parprim_table_entries(model.table, NULL, NULL, NULL, 0, backend->stream));
    model_add_range(&model, 0, 20);
    model_find(&model, false, false);
    model_check(&model);
    model_close(&model);
}

/* Slots take 1.15 x capacity x entry bytes / load, and a build 2.2 x capacity x entry bytes. */
static void check_storage(parprim_context *context, const struct ledger *ledger,
                          struct table_shape shape, bool is_multimap)
{
    const size_t payload =
        shape.capacity * (types[shape.key].bytes + (shape.is_set ? 0 : types[shape.value].bytes));
    const size_t slots = payload * 115 / (shape.flags & PARPRIM_TABLE_DENSE ? 90 : 50);
    const size_t build = shape.flags & PARPRIM_TABLE_LEAN ? 0 : payload * 22 / 10;
    parprim_table *table = NULL;
    size_t bytes = 0;
    if (is_multimap)
        MUST(parprim_table_create_multimap(context, &table, shape.key, shape.value, shape.capacity,
                                           0));
    else if (shape.is_set)
        MUST(parprim_table_create_set(context, &table, shape.key, shape.capacity, shape.flags));
    else
        MUST(parprim_table_create(context, &table, shape.key, shape.value, shape.capacity,
                                  shape.flags));
    MUST(parprim_table_bytes(table, &bytes));
    tap_label("flags 0x%x, capacity %zu, %zu bytes", shape.flags, shape.capacity, bytes);
    CHECK(bytes == ledger->live_bytes);
    CHECK(bytes >= payload);
    CHECK(bytes <= slots + build + 4 * MIB);
    MUST(parprim_table_destroy(table));
}

TEST("storage bound", ON_BOTH)
{
    const size_t capacities[] = {1, 1000, 65537, scaled(5000000, 300000)};
    struct ledger ledger;
    parprim_context *context = ledger_open(&ledger, backend);
    for (size_t i = 0; i < VARIANTS; i++) {
        for (size_t j = 0; j < LENGTH(capacities); j++) {
            struct table_shape shape = variant(i, capacities[j]);
            if (backend->is_gpu)
                check_storage(context, &ledger, shape, false);
            shape.flags |= PARPRIM_TABLE_LEAN;
            check_storage(context, &ledger, shape, false);
            if (i < 4)
                check_storage(context, &ledger, variant(i, capacities[j]), true);
        }
    }
    MUST(parprim_context_destroy(context));
}
