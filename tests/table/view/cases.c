/* <parprim/table.cuh> beside the batch calls. A view also shows a table's salt, which lets these
 * cases choose keys by their hashes: the two sentinels, and keys that all collide. */
#include "lib/items/bits.h"
#include "lib/items/hashes.h"
#include "tests/table/common.h"
#include "tests/table/view/kernels.h"

#include <parprim/detail/table_layout.h>

static const parprim_type types_of[VIEW_KINDS][2] = {
    {PARPRIM_U32, PARPRIM_U32}, {PARPRIM_U64, PARPRIM_F64}, {PARPRIM_I32, PARPRIM_U32}};

static const unsigned blocks[][3] = {{256, 1, 1}, {1, 1, 1}, {7, 3, 2}, {33, 1, 5}};

enum hashes { SPREAD, IN_ONE_REGION };

/* A table, and a universe of keys in which each has a tally. */
struct trial {
    enum view_kind kind;
    parprim_table *table;
    size_t bytes, universe;
    uint64_t *keys;
    uint32_t *tallies; /* 0 for an absent key */
    uint64_t random;
    bool has_no_hot_key;
    struct array batch, values, answers;
};

static parprim_table *make_table(enum view_kind kind, size_t capacity, unsigned flags)
{
    parprim_table *table = NULL;
    const parprim_type *own = types_of[kind];
    MUST(kind == NARROW_SET
             ? parprim_table_create_set(case_context(), &table, own[0], capacity, flags)
             : parprim_table_create(case_context(), &table, own[0], own[1], capacity, flags));
    return table;
}

/* The first two keys have the sentinels as their hashes. */
static struct trial open_trial(enum view_kind kind, size_t capacity, size_t universe,
                               enum hashes hashes)
{
    struct trial trial = {kind,
                          make_table(kind, capacity, 0),
                          kind == WIDE_MAP ? 8 : 4,
                          universe,
                          case_alloc(universe * sizeof *trial.keys),
                          case_alloc(universe * sizeof *trial.tallies),
                          .random = capacity + kind};
    struct parprim_table_view view;
    MUST(parprim_table_fill_view(trial.table, &view, PARPRIM_TABLE_LAYOUT_VERSION, types_of[kind],
                                 kind == NARROW_SET ? 1 : 2, 0));
    const unsigned bytes = (unsigned)trial.bytes;
    const uint64_t ones = types[types_of[kind][0]].ones;
    const uint64_t hash_mask = hashes == SPREAD ? ones : ones >> view.layout.region_bits;
    for (size_t i = 0; i < universe; i++) {
        const uint64_t hash = i == 1 ? pp_mix(ones, bytes) : i * PP_GOLDEN_64 & hash_mask;
        trial.keys[i] = (pp_unmix(hash, bytes) ^ view.layout.salt) & ones;
    }
    return trial;
}

static uint64_t tally_bits(const struct trial *trial, uint32_t tally)
{
    return trial->kind == WIDE_MAP ? pp_bits_of_double(tally) : tally;
}

/* Sends `count` of the first `among` keys, by default a quarter of them key 2, and returns their
 * numbers. */
static size_t *draw(struct trial *trial, size_t count, size_t among)
{
    size_t *numbers = case_alloc(count * sizeof *numbers);
    void *keys = array_resize(&trial->batch, trial->bytes, count);
    for (size_t i = 0; i < count; i++) {
        numbers[i] = i < 2                                  ? i
                     : i % 4 == 0 && !trial->has_no_hot_key ? 2
                                                            : random_below(&trial->random, among);
        set_item(keys, trial->bytes, i, trial->keys[numbers[i]]);
    }
    array_send(&trial->batch, 0);
    return numbers;
}

static const uint8_t *run_job(struct trial *trial, size_t count, size_t shape, bool inserts)
{
    const unsigned *block = blocks[shape % LENGTH(blocks)];
    array_resize(&trial->values, trial->bytes, count);
    array_resize(&trial->answers, 1, count);
    const struct view_job job = {trial->batch.data,
                                 array_poison(&trial->values, 0),
                                 array_poison(&trial->answers, 0),
                                 count,
                                 {block[0], block[1], block[2]},
                                 inserts};
    MUST(run_view_job(trial->kind, trial->table, job, case_backend()->stream));
    return FETCH(&trial->answers);
}

/* Returns how many items were refused. Exactly one item of each new key must be told so. */
static size_t insert_by_view(struct trial *trial, size_t count, size_t among, size_t shape)
{
    const size_t *numbers = draw(trial, count, among);
    const uint8_t *answers = run_job(trial, count, shape, true);
    int *owed = case_alloc(trial->universe * sizeof *owed);
    size_t refused = 0;
    for (size_t i = 0; i < count; i++) {
        REQUIRE(!(answers[i] & DISAGREES));
        refused += !(answers[i] & IS_THERE);
        owed[numbers[i]] += answers[i] & IS_THERE && trial->tallies[numbers[i]]++ == 0;
        owed[numbers[i]] -= (answers[i] & IS_NEW) != 0;
    }
    for (size_t key = 0; key < trial->universe; key++)
        REQUIRE(owed[key] == 0);
    return refused;
}

static void add_by_batch(struct trial *trial, size_t count, size_t among)
{
    const size_t *numbers = draw(trial, count, among);
    void *ones = array_resize(&trial->values, trial->bytes, count),
         *stream = case_backend()->stream;
    for (size_t i = 0; i < count; i++) {
        set_item(ones, trial->bytes, i, tally_bits(trial, 1));
        trial->tallies[numbers[i]]++;
    }
    MUST(trial->kind == NARROW_SET
             ? parprim_table_insert(trial->table, trial->batch.data, NULL, count, stream)
             : parprim_table_accumulate(trial->table, PARPRIM_SUM, trial->batch.data,
                                        array_send(&trial->values, 0), count, stream));
}

static void erase_by_batch(struct trial *trial, size_t count)
{
    const size_t *numbers = draw(trial, count, trial->universe);
    for (size_t i = 0; i < count; i++)
        trial->tallies[numbers[i]] = 0;
    MUST(parprim_table_erase(trial->table, trial->batch.data, count, case_backend()->stream));
}

static void check_answers(struct trial *trial, const uint8_t *found)
{
    const void *values = FETCH(&trial->values);
    for (size_t i = 0; i < trial->universe; i++) {
        REQUIRE(found[i] == (trial->tallies[i] > 0));
        if (found[i] && trial->kind != NARROW_SET)
            REQUIRE(get_item(values, trial->bytes, i) == tally_bits(trial, trial->tallies[i]));
    }
}

/* The size, and the whole universe by a view and by a batch. */
static void check_trial(struct trial *trial, size_t shape, parprim_status status)
{
    const size_t count = trial->universe;
    void *keys = array_resize(&trial->batch, trial->bytes, count);
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        set_item(keys, trial->bytes, i, trial->keys[i]);
        size += trial->tallies[i] > 0;
    }
    check_size(case_backend(), trial->table, size, status);
    array_send(&trial->batch, 0);
    check_answers(trial, run_job(trial, count, shape, false));
    MUST(parprim_table_find(trial->table, array_poison(&trial->values, 0),
                            array_poison(&trial->answers, 0), trial->batch.data, count,
                            case_backend()->stream));
    check_answers(trial, FETCH(&trial->answers));
}

TEST("views take turns with batches, in blocks of any shape", ON_GPU)
{
    const size_t capacities[] = {3, 500, scaled(30000, 3000)};
    for (size_t i = 0; i < scaled(3 * VIEW_KINDS, VIEW_KINDS); i++) {
        const size_t capacity = capacities[(i + i / VIEW_KINDS) % 3];
        tap_label("kind %zu, capacity %zu", i % VIEW_KINDS, capacity);
        struct trial trial = open_trial(i % VIEW_KINDS, capacity, capacity, SPREAD);
        for (size_t shape = 0; shape < LENGTH(blocks); shape++) {
            CHECK_EQUAL(insert_by_view(&trial, 2 * capacity + 999, capacity, shape), 0);
            check_trial(&trial, shape + 1, PARPRIM_OK);
            add_by_batch(&trial, capacity, capacity);
            erase_by_batch(&trial, capacity);
            check_trial(&trial, shape, PARPRIM_OK);
        }
        MUST(parprim_table_destroy(trial.table));
    }
}

/* They fill their region and spill into the next, so a build defers them, and a float sum cannot
 * tell their part of the table from their hashes. */
TEST("views and batches of keys that all collide", ON_GPU | NOT_QUICK)
{
    enum { CAPACITY = 100000, KEYS = 9000 };
    tune_portably();
    for (size_t kind = 0; kind < VIEW_KINDS; kind++) {
        tap_label("kind %zu", kind);
        struct trial trial = open_trial(kind, CAPACITY, 2 * KEYS, IN_ONE_REGION);
        add_by_batch(&trial, CAPACITY, KEYS);
        check_trial(&trial, 0, PARPRIM_OK);
        erase_by_batch(&trial, KEYS);
        CHECK_EQUAL(insert_by_view(&trial, KEYS, 2 * KEYS, 0), 0);
        add_by_batch(&trial, CAPACITY, 2 * KEYS);
        check_trial(&trial, 0, PARPRIM_OK);
        MUST(parprim_table_destroy(trial.table));
    }
}

/* Few of the keys repeat, so that the batch is built, but for the regions of the sentinels. */
TEST("a built batch with the sentinels' keys", ON_GPU | NOT_QUICK)
{
    enum { KEYS = 2000000, COUNT = 1 << 19 };
    tune_portably();
    for (size_t kind = 0; kind < VIEW_KINDS; kind++) {
        tap_label("kind %zu", kind);
        struct trial trial = open_trial(kind, COUNT, KEYS, SPREAD);
        trial.has_no_hot_key = true;
        add_by_batch(&trial, COUNT, KEYS);
        check_trial(&trial, 0, PARPRIM_OK);
        erase_by_batch(&trial, COUNT);
        check_trial(&trial, 0, PARPRIM_OK);
        MUST(parprim_table_destroy(trial.table));
    }
}

TEST("a kernel's overflow is reported", ON_GPU)
{
    for (size_t kind = 0; kind < VIEW_KINDS; kind++) {
        struct trial trial = open_trial(kind, 100, 5000, SPREAD);
        CHECK_EQUAL(insert_by_view(&trial, 500, 100, kind), 0);
        const size_t *numbers = draw(&trial, 5000, 5000);
        array_resize(&trial.answers, 1, 5000);
        const struct view_job job = {trial.batch.data, NULL, array_poison(&trial.answers, 0), 5000,
                                     {64, 1, 1},       true};
        MUST(run_view_job(kind, trial.table, job, backend->stream));
        CHECK_EQUAL(parprim_synchronize(backend->context, backend->stream), PARPRIM_ERROR_FULL);
        size_t size = 0, refused = 0;
        CHECK_EQUAL(parprim_table_size(trial.table, &size, backend->stream), PARPRIM_ERROR_FULL);
        const uint8_t *answers = FETCH(&trial.answers);
        for (size_t i = 0; i < 5000; i++) {
            trial.tallies[numbers[i]] += answers[i] & IS_THERE;
            refused += !(answers[i] & IS_THERE);
        }
        CHECK(refused > 0);
        check_trial(&trial, 0, PARPRIM_OK);
        MUST(parprim_table_destroy(trial.table));
    }
}

#define REFUSED_VIEW(kind, table, job, status, words)                                              \
    check_failure(run_view_job(kind, table, job, NULL), status, "parprim_table_fill_view()",       \
                  words, __FILE__, __LINE__)

TEST("wrong views", ON_BOTH)
{
    const struct view_job find = {.block = {1, 1, 1}}, insert = {.block = {1, 1, 1}, .inserts = 1};
    parprim_table *map = make_table(NARROW_MAP, 10, PARPRIM_TABLE_GROW), *other = NULL;
    void *stream = backend->stream;
    struct parprim_table_view view;
    REFUSED_VIEW(NARROW_MAP, NULL, find, PARPRIM_ERROR_ARGUMENT, "table");
    REFUSED_VIEW(WIDE_MAP, map, find, PARPRIM_ERROR_ARGUMENT, "U32 keys");
    REFUSED_VIEW(NARROW_SET, map, find, PARPRIM_ERROR_ARGUMENT, "a Key and a Value");
    REFUSED_VIEW(NARROW_MAP, map, insert, PARPRIM_ERROR_ARGUMENT, "PARPRIM_TABLE_GROW");
    UNSUPPORTED(parprim_table_fill_view(map, &view, PARPRIM_TABLE_LAYOUT_VERSION + 1,
                                        types_of[NARROW_MAP], 2, 0),
                "recompile");
    if (backend->is_gpu)
        MUST(run_view_job(NARROW_MAP, map, find, stream));
    else
        REFUSED_VIEW(NARROW_MAP, map, find, PARPRIM_ERROR_UNSUPPORTED, "CPU");
    MUST(parprim_table_destroy(map));

    MUST(parprim_table_create(backend->context, &other, PARPRIM_U32, PARPRIM_I32, 1, 0));
    REFUSED_VIEW(NARROW_MAP, other, find, PARPRIM_ERROR_ARGUMENT, "I32 values");
    MUST(parprim_table_destroy(other));
    MUST(parprim_table_create_ids(backend->context, &other, PARPRIM_U32, PARPRIM_U32, 1, 0));
    REFUSED_VIEW(NARROW_MAP, other, find, PARPRIM_ERROR_ARGUMENT, "id table");
    MUST(parprim_table_destroy(other));
}
