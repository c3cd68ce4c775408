/* Results that depend on the input alone, and the order of entries, which must tell nothing. */
#include "tests/table/common.h"
#include "tests/table/model.h"

#include <math.h>

static struct table_shape float_map(size_t number, size_t capacity)
{
    return (struct table_shape){number % 2 ? PARPRIM_U64 : PARPRIM_I32,
                                number / 2 % 2 ? PARPRIM_F64 : PARPRIM_F32, capacity,
                                number % 3 ? 0 : PARPRIM_TABLE_DENSE, .pattern = SCATTERED_KEYS};
}

/* By Zipf's law, so that keys have from one item to thousands. */
static void sum_batch(struct model *model, size_t count)
{
    for (size_t i = 0; i < count; i++)
        model_add_random(model, random_zipf(&model->random, model->universe) - 1);
    model_accumulate(model, PARPRIM_SUM);
}

TEST("float sums of every range, over several calls", ON_BOTH)
{
    const size_t count = sized(backend, 70000, 10000, 1000), keys = count / 10;
    struct model model = model_create(backend, count);
    for (size_t i = 0; i < (size_t)4 * FLOAT_RANGE_COUNT && !tap_failures(); i++) {
        model.floats = (enum float_range)(i / 4);
        model_open(&model, float_map(i, keys), keys);
        model_add_range(&model, 0, keys / 3);
        model_insert(&model);
        for (size_t part = 1; part <= 100; part *= 10) {
            sum_batch(&model, count / part);
            model_check(&model);
        }
    }
    model_close(&model);
}

/* Such a table is summed in parts. When dense and full, it often has a key that lies in another
 * part than its home. */
TEST("float sums in a large full table", ON_BOTH | NOT_QUICK)
{
    const size_t keys = backend->is_gpu ? 1100000 : 340000;
    struct model model = model_create(backend, keys);
    for (size_t i = 0; i < 4 && !tap_failures(); i++) {
        model_open(&model,
                   (struct table_shape){PARPRIM_U64, i ? PARPRIM_F64 : PARPRIM_F32, keys,
                                        .flags = PARPRIM_TABLE_DENSE | PARPRIM_TABLE_LEAN},
                   keys);
        model_add_range(&model, 0, keys);
        model_accumulate(&model, PARPRIM_SUM);
        model_add_range(&model, 0, keys);
        model_find(&model, true, true);
    }
    model_close(&model);
}

/* The sum of one key's items, in a new table. */
static double sum_of(const struct type *type, const double *items, size_t count)
{
    const struct backend *backend = case_backend();
    struct array values = {0}, out = array_from(backend, NULL, type->bytes, 1);
    const void *keys = array_from(backend, NULL, 4, count).data;
    parprim_table *table = NULL;
    array_resize(&values, type->bytes, count);
    for (size_t i = 0; i < count; i++)
        set_item(values.items, type->bytes, i, float_bits(type, items[i]));
    MUST(parprim_table_create(backend->context, &table, PARPRIM_U32, type->id, 1, 0));
    MUST(parprim_table_accumulate(table, PARPRIM_SUM, keys, array_send(&values, 0), count,
                                  backend->stream));
    MUST(parprim_table_find(table, out.data, NULL, keys, 1, backend->stream));
    MUST(parprim_table_destroy(table));
    return float_value(type, get_item(FETCH(&out), type->bytes, 0));
}

#define SUM_OF(type, ...)                                                                          \
    sum_of(type, (const double[]){__VA_ARGS__}, LENGTH(((const double[]){__VA_ARGS__})))

TEST("worked examples of float sums", ON_BOTH)
{
    const struct type *f32 = &types[PARPRIM_F32], *f64 = &types[PARPRIM_F64];
    CHECK(SUM_OF(f32, 1e-39, 1e-39) == 2 * (double)1e-39F);
    CHECK(SUM_OF(f64, 5e-324, 5e-324, 5e-324) == 15e-324);
    CHECK(SUM_OF(f32, 0x1p24, 1, 1, 1, 1) == 0x1p24 + 4);
    CHECK(SUM_OF(f32, 0x1p24, 1) == 0x1p24);
    CHECK(SUM_OF(f32, 0x1p24, 1, 0x1p-30) == 0x1p24 + 2);
    CHECK(SUM_OF(f64, 1e20, 3, -1e20) == 3);
    CHECK(SUM_OF(f32, 0x1p127, 0x1p127, -0x1p127) == 0x1p127);
    CHECK(SUM_OF(f32, -0x1p127, -0x1p127) == -INFINITY);
    CHECK(SUM_OF(f64, 1, INFINITY, -1e308, INFINITY) == INFINITY);
    CHECK(isnan(SUM_OF(f64, INFINITY, -INFINITY)) && isnan(SUM_OF(f32, 1, NAN)));
    CHECK(!signbit(SUM_OF(f32, -0.0)) && !signbit(SUM_OF(f64, -1, 1)));
}

/* The first item is where a running F32 sum of such items stops. Doubles add these exactly. */
TEST("a long float sum is rounded once", ON_BOTH)
{
    const size_t count = sized(backend, 5000000, 300000, 70000);
    double *items = case_alloc(count * sizeof *items), exact = items[0] = 0x1p24;
    uint64_t random = 1;
    for (size_t i = 1; i < count; i++)
        exact += items[i] = (double)random_below(&random, 1 << 24) * 0x1p-24;
    CHECK(sum_of(&types[PARPRIM_F32], items, count) == (float)exact);
    CHECK(sum_of(&types[PARPRIM_F64], items, count) == exact);
}

/* Folds in the values that the table gives for its whole universe. NaNs count by their bits. */
static uint64_t add_values(uint64_t checksum, struct model *model)
{
    model_add_range(model, 0, model->universe);
    model_find(model, true, false);
    return add_to_checksum(checksum, &types[model->value->bytes == 4 ? PARPRIM_U32 : PARPRIM_U64],
                           FETCH(&model->values_array), model->universe);
}

TEST("checksums of float sums and ids", ON_BOTH)
{
    enum { COUNT = 6000, KEYS = 1500 };
    struct model model = model_create(backend, COUNT);
    uint64_t of_sums = 0, of_ids = 0;
    for (size_t i = 0; i < (size_t)2 * FLOAT_RANGE_COUNT; i++) {
        model.floats = (enum float_range)(i % FLOAT_RANGE_COUNT);
        model_open(&model, float_map(i % 2 + i / FLOAT_RANGE_COUNT * 2, KEYS), KEYS);
        sum_batch(&model, COUNT);
        sum_batch(&model, KEYS);
        of_sums = add_values(of_sums, &model);
    }
    for (size_t i = 0; i < 4; i++) {
        model_open(&model,
                   (struct table_shape){i % 2 ? PARPRIM_U64 : PARPRIM_U32,
                                        i / 2 ? PARPRIM_U64 : PARPRIM_U32, KEYS, .has_ids = true},
                   KEYS);
        for (size_t j = 0; j < COUNT; j++)
            model_add(&model, random_zipf(&model.random, KEYS) - 1, 0);
        model_number(&model);
        of_ids = add_values(of_ids, &model);
    }
    CHECK_EQUAL(of_sums, 0xbd117c14aac7d33e);
    CHECK_EQUAL(of_ids, 0x87c66e820e39f139);
    model_close(&model);
}

enum { LISTED_KEYS = 1 << 14, EIGHTH = LISTED_KEYS / 8 };

/* The keys of a set of the numbers below LISTED_KEYS. */
static const uint32_t *list_keys(const struct backend *backend, parprim_table *set,
                                 struct array *out)
{
    *out = array_from(backend, NULL, 4, LISTED_KEYS);
    MUST(parprim_table_entries(set, out->data, NULL, NULL, LISTED_KEYS, backend->stream));
    const uint32_t *keys = FETCH(out);
    for (size_t i = 0; i < LISTED_KEYS; i++)
        REQUIRE(keys[i] < LISTED_KEYS);
    return keys;
}

/* 256 keys are due in each pair of an eighth of one list and an eighth of the other, with a
 * deviation of 14. */
static void check_unrelated(const uint32_t *one, const uint32_t *other)
{
    uint8_t eighth_of_key[LISTED_KEYS] = {0};
    size_t shared[8][8] = {0};
    for (size_t i = 0; i < LISTED_KEYS; i++)
        eighth_of_key[one[i]] = (uint8_t)(i / EIGHTH);
    for (size_t i = 0; i < LISTED_KEYS; i++)
        shared[eighth_of_key[other[i]]][i / EIGHTH]++;
    for (size_t i = 0; i < 64; i++)
        CHECK(shared[i / 8][i % 8] > 128 && shared[i / 8][i % 8] < 384);
}

/* If two tables placed keys alike, a part of one's entries would crowd a part of the other. */
TEST("a table's entries are spread evenly over another, and over itself once it has grown", ON_BOTH)
{
    struct array numbers = {0}, first_list, second_list, later_list;
    parprim_table *first = NULL, *second = NULL;
    uint32_t *keys = array_resize(&numbers, 4, LISTED_KEYS);
    for (uint32_t i = 0; i < LISTED_KEYS; i++)
        keys[i] = i;
    MUST(parprim_table_create_set(backend->context, &first, PARPRIM_U32, LISTED_KEYS, 0));
    MUST(parprim_table_create_set(backend->context, &second, PARPRIM_U32, LISTED_KEYS, 0));
    MUST(parprim_table_insert(first, array_send(&numbers, 0), NULL, LISTED_KEYS, backend->stream));
    const uint32_t *in_first = list_keys(backend, first, &first_list);
    MUST(parprim_table_insert(second, first_list.data, NULL, LISTED_KEYS, backend->stream));
    check_unrelated(in_first, list_keys(backend, second, &second_list));
    MUST(parprim_table_reserve(first, LISTED_KEYS + 1, backend->stream));
    check_unrelated(in_first, list_keys(backend, first, &later_list));
    MUST(parprim_table_destroy(first));
    MUST(parprim_table_destroy(second));
}

/* Were the first entries those of the first slots, this would empty one end and jam the other. */
TEST("a full table that trades its first entries for new keys", ON_BOTH)
{
    const size_t capacity = sized(backend, 200000, 16000, 4000), step = capacity / 8, rounds = 20;
    struct array keys = {0}, listed = array_from(backend, NULL, 8, step);
    parprim_table *set = NULL;
    array_resize(&keys, 8, capacity + rounds * step);
    for (size_t i = 0; i < keys.count; i++)
        set_item(keys.items, 8, i, numbered_key(&types[PARPRIM_U64], i));
    const uint64_t *next = array_send(&keys, 0);
    MUST(parprim_table_create_set(backend->context, &set, PARPRIM_U64, capacity,
                                  PARPRIM_TABLE_DENSE));
    MUST(parprim_table_insert(set, next, NULL, capacity, backend->stream));
    for (size_t round = 0; round < rounds; round++) {
        MUST(parprim_table_entries(set, listed.data, NULL, NULL, step, backend->stream));
        MUST(parprim_table_erase(set, listed.data, step, backend->stream));
        MUST(
            parprim_table_insert(set, next + capacity + round * step, NULL, step, backend->stream));
        check_size(backend, set, capacity, PARPRIM_OK);
    }
    MUST(parprim_table_destroy(set));
}
