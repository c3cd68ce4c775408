/* Every kind of update on every kind of input, at the sizes where a back end changes its method.
 *
 * A GPU partitions a batch of mostly distinct keys by region, from 3 x 2^18 items on, or 2^15 under
 * the portable tuning. There it takes two passes once the slots have about 20 MB. Other batches go
 * through a cache on chip. The CPU condenses batches of 2^16 items or more, as far as their keys
 * are few, and stages the rest. */
#include "tests/table/common.h"
#include "tests/table/model.h"

enum update {
    INSERT,
    INSERT_ABSENT,
    INTEGER_SUM,
    FLOAT_SUM,
    LEAST,
    GREATEST,
    TALLY,
    NUMBER,
    ERASE,
    UPDATES
};

enum input {
    DISTINCT,
    ONE_KEY,
    SIX_KEYS,
    ONE_HOT_KEY,
    THOUSAND_KEYS,
    RUNS,
    MANY_KEYS,
    ZIPF_KEYS,
    FEW_THEN_DISTINCT,
    INPUTS
};

static const size_t keys_of_input[INPUTS] = {
    [ONE_KEY] = 1, [SIX_KEYS] = 6, [THOUSAND_KEYS] = 1000, [MANY_KEYS] = 100000};

struct trial {
    enum update update;
    enum input input;
    size_t count, capacity;
};

static size_t universe_for(const struct trial *trial)
{
    const size_t keys = keys_of_input[trial->input];
    const size_t most = lesser(trial->capacity, trial->count + trial->count / 2);
    return keys ? lesser(2 * keys + 6, most) : most;
}

/* The keys lie round the ends of the universe, where 0 and MAX are. Each round has some of the keys
 * of the one before, and some others. */
static void draw(struct model *model, const struct trial *trial, size_t round)
{
    const enum input input = trial->input;
    const size_t keys =
        lesser(keys_of_input[input] ? keys_of_input[input] : trial->count, model->universe);
    const size_t first = model->universe - (keys + 1) / 2 + round * (keys / 2);
    size_t number = 0;
    for (size_t i = 0; i < trial->count; i++) {
        if (input == DISTINCT)
            number = i;
        else if (input == ONE_HOT_KEY)
            number = random_below(&model->random, 50) ? i : keys / 2;
        else if (input == RUNS)
            number += random_below(&model->random, i / 4096 % 2 ? 150 : 3) == 0;
        else if (input == ZIPF_KEYS)
            number = random_zipf(&model->random, keys);
        else if (input == FEW_THEN_DISTINCT)
            number = i < trial->count / 3 * 2 ? i % 50 : i;
        else
            number = random_below(&model->random, keys);
        model_add_random(model, (first + number) % model->universe);
    }
}

/* Any four turns in a row have each width of key with each width of value. */
static struct table_shape shape_for(const struct trial *trial, size_t turn)
{
    static const parprim_type values[][2] = {
        {PARPRIM_U32, PARPRIM_U64}, {PARPRIM_I32, PARPRIM_I64}, {PARPRIM_F32, PARPRIM_F64}};
    uint64_t random = turn * UPDATES + trial->update + trial->capacity;
    const enum update update = trial->update;
    const bool takes_set = update == INSERT || update == INSERT_ABSENT || update == ERASE;
    const bool is_set = takes_set && turn % 3 == 2;
    size_t class = random_below(&random, update == LEAST || update == GREATEST ? 3 : 2);
    if (update == FLOAT_SUM || update == NUMBER)
        class = update == FLOAT_SUM ? 2 : 0;

    struct table_shape shape = {turn % 2 ? PARPRIM_U64 : PARPRIM_U32, values[class][turn / 2 % 2],
                                trial->capacity, .is_set = is_set, update == NUMBER};
    shape.pattern = (enum key_pattern)random_below(&random, KEY_PATTERN_COUNT);
    shape.has_count_source = random_below(&random, 3) == 0;
    shape.flags |= random_below(&random, 3) ? 0 : PARPRIM_TABLE_DENSE;
    shape.flags |= random_below(&random, 6) ? 0 : PARPRIM_TABLE_LEAN;
    /* A large workspace takes long to fill with garbage. */
    if (random_below(&random, 3) == 0 && trial->capacity < MIB)
        shape.flags |= PARPRIM_EXTERNAL_WORKSPACE;
    return shape;
}

static void update(struct model *model, const struct trial *trial, enum update kind, size_t round)
{
    draw(model, trial, round);
    if (kind == INSERT)
        model_insert(model);
    else if (kind == INSERT_ABSENT)
        model_insert_absent(model);
    else if (kind == TALLY)
        model_tally(model);
    else if (kind == NUMBER)
        model_number(model);
    else if (kind == ERASE)
        model_erase(model);
    else
        model_accumulate(model, kind == LEAST      ? PARPRIM_MIN
                                : kind == GREATEST ? PARPRIM_MAX
                                                   : PARPRIM_SUM);
}

/* Updates an empty table, and then one that has some of the keys. */
static void run_trial(struct model *model, const struct trial *trial, size_t turn)
{
    model->floats = turn % 3 ? NEAR_FLOATS : WIDE_FLOATS;
    model_open(model, shape_for(trial, turn), universe_for(trial));
    update(model, trial, trial->update, 0);
    if (trial->update == ERASE)
        update(model, trial, INSERT, 0);
    model_check_size(model);
    update(model, trial, trial->update, 1);
    model_check(model);
    if (trial->update == ERASE) {
        update(model, trial, INSERT_ABSENT, 1);
        model_check_size(model);
    }
    if (tap_failures())
        tap_note("update %d of input %d, count %zu", trial->update, trial->input, trial->count);
}

#define INPUT(name) (1U << (name))
#define ALL_INPUTS (INPUT(INPUTS) - 1)

/* Runs one in `stride` of the pairs of an update and one of the `inputs`. */
static void run_trials(const struct backend *backend, size_t count, size_t capacity,
                       unsigned inputs, size_t stride)
{
    struct model model = model_create(backend, count + count / 2);
    size_t pair = capacity;
    for (enum update kind = 0; kind < UPDATES; kind++) {
        size_t turn = kind + capacity;
        for (enum input input = 0; input < INPUTS && !tap_failures(); input++)
            if (inputs & INPUT(input) && pair++ % stride == 0)
                run_trial(&model, &(struct trial){kind, input, count, capacity}, turn++);
    }
    model_close(&model);
}

/* Capacities differ by 1 to give a pair another shape. */
TEST("every update of every input", ON_BOTH)
{
    enum { COUNT = 70001 };
    tune_portably();
    for (size_t i = 0; i < sized(backend, 3, 1, 1); i++)
        run_trials(backend, COUNT, COUNT + COUNT / 2 + i, ALL_INPUTS,
                   backend->is_gpu ? scaled(1, 4) : scaled(2, 20));
}

TEST("batches several times the capacity", ON_BOTH)
{
    const size_t capacity = backend->is_gpu ? 70000 : 20000;
    tune_portably();
    run_trials(backend, capacity * 7 / 2, capacity, INPUT(DISTINCT) | INPUT(ZIPF_KEYS),
               backend->is_gpu ? scaled(1, 7) : scaled(3, 17));
}

TEST("tables 100 times larger than the batch", ON_BOTH)
{
    const size_t count = sized(backend, 70000, 3000, 1000);
    tune_portably();
    run_trials(backend, count, 100 * count, INPUT(DISTINCT) | INPUT(THOUSAND_KEYS),
               backend->is_gpu ? scaled(1, 5) : scaled(3, 17));
}

TEST("every update by a partition of two passes", ON_GPU)
{
    tune_portably();
    run_trials(backend, 500001, 2400000, INPUT(DISTINCT), scaled(1, 5));
    run_trials(backend, 500001, 2400001, INPUT(ONE_HOT_KEY), scaled(1, 9));
}

TEST("updates under the GPU's own tuning", ON_GPU | NOT_QUICK)
{
    run_trials(backend, 300001, 450000, ALL_INPUTS, 2);
    run_trials(backend, 4200001, 4300000, INPUT(DISTINCT) | INPUT(ONE_HOT_KEY), 5);
}

/* Enough items for each of a GPU's blocks that its cache on chip fills, and is used for long. */
TEST("long batches of few keys", ON_GPU | NOT_QUICK)
{
    run_trials(backend, 3000000, 5000, INPUT(SIX_KEYS) | INPUT(THOUSAND_KEYS) | INPUT(ZIPF_KEYS),
               4);
}

/* A GPU looks each run up once, if the batch is longer than its threads take in two rounds. */
TEST("finds of keys in runs, present and absent", ON_GPU)
{
    enum { COUNT = 700001, KEYS = 50000 };
    static const size_t mean_lengths[] = {4, 1, 2, 300, 3};
    struct model model = model_create(backend, COUNT);
    for (size_t turn = 0; turn < scaled(12, 2); turn++) {
        const size_t capacity = turn / 4 == 1 ? 40 * KEYS : KEYS;
        model_open(&model, shape_for(&(struct trial){INSERT, RUNS, COUNT, capacity}, turn),
                   (size_t)2 * KEYS);
        model_add_range(&model, turn % 2 * KEYS, KEYS);
        model_insert(&model);
        for (size_t i = 0, index = 0; i < COUNT; i++) {
            if (random_below(&model.random, mean_lengths[i / 1000 % LENGTH(mean_lengths)]) == 0)
                index = random_below(&model.random, model.universe);
            model_add_random(&model, index);
        }
        model_find(&model, turn % 5 != 3, turn % 5 != 4);
    }
    model_close(&model);
}

/* With 64-bit keys, a GPU chooses how it loads values by the capacity, the size and the batch. */
TEST("finds in tables of about 2048 wide keys", ON_GPU)
{
    enum { COUNT = 700001, FEW = 2048 };
    struct model model = model_create(backend, COUNT);
    for (size_t turn = 0; turn < scaled(12, 3); turn++) {
        const size_t capacity = FEW + (turn % 3 > 0), size = FEW + (turn % 3 > 1);
        const parprim_type value = turn / 3 % 2 ? PARPRIM_U32 : PARPRIM_U64;
        model_open(&model, (struct table_shape){PARPRIM_U64, value, .capacity = capacity},
                   (size_t)2 * FEW);
        model_add_range(&model, 0, size);
        model_insert(&model);
        for (size_t i = 0; i < (turn < 6 ? COUNT : COUNT / 100); i++)
            model_add_random(&model, random_below(&model.random, model.universe));
        model_find(&model, true, true);
    }
    model_close(&model);
}
