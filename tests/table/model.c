/* A table beside a model of it. */
#include "tests/table/model.h"

#include "tests/support/refusal.h"

#include "tests/support/inputs.h"
#include "tests/support/operators.h"
#include "tests/support/random.h"

#include <inttypes.h>

struct model model_create(const struct backend *backend, size_t room)
{
    return (struct model){
        .backend = backend,
        .context = backend->context,
        .room = room,
        .sums = case_alloc(room * sizeof(struct float_sum)),
        .keys = case_alloc(8 * room),
        .values = case_alloc(8 * room),
        .present = case_alloc(room),
        .marked = case_alloc(room),
        .batch_indices = case_alloc(sizeof(size_t) * room),
        .batch_keys = case_alloc(8 * room),
        .batch_values = case_alloc(8 * room),
        .expected_values = case_alloc(8 * room),
        .expected_found = case_alloc(room),
        .keys_array = array_create(backend, 8 * room),
        .values_array = array_create(backend, 8 * room),
        .found_array = array_create(backend, room + 8),
    };
}

static void label(const struct model *model, const char *call)
{
    tap_label("%s to %s, capacity %zu, flags 0x%x, seed %" PRIu64 ", %s, batch %zu, size %zu",
              model->key->name, model->shape.is_set ? "nothing" : model->value->name,
              model->shape.capacity, model->shape.flags, model->seed, call, model->batch,
              model->size);
}

/* The lower half of the universe climbs from 0 to the greatest signed key; the upper mirrors it. */
static void make_universe(struct model *model)
{
    const size_t half = (model->universe + 1) / 2;
    const uint64_t top = model->key->sign - 1;
    uint64_t gap = model->shape.pattern == CONSECUTIVE_KEYS ? 1 : top / half;
    while (model->shape.pattern == HIGH_BIT_KEYS && gap & (gap - 1))
        gap &= gap - 1;
    model->gap = gap;
    for (size_t i = 0; i < half; i++) {
        const bool scatter = model->shape.pattern == SCATTERED_KEYS;
        const uint64_t inner = i * gap + (scatter ? random_next(&model->random) % gap : 0);
        const uint64_t key = i + 1 == half ? top : inner;
        model->keys[model->universe - 1 - i] = model->key->ones - (i < 2 ? i : key);
        model->keys[i] = i < 2 ? i : key;
    }
}

static void forget_all(struct model *model)
{
    memset(model->present, 0, model->universe);
    model->size = 0;
}

void model_close(struct model *model)
{
    EXPECT_GUARDS(&model->workspace);
    MUST(parprim_table_destroy(model->table));
    model->table = NULL;
}

static void lend(struct model *model)
{
    size_t bytes = 0;
    struct array *workspace = &model->workspace;
    EXPECT_GUARDS(workspace);
    MUST(parprim_table_workspace_bytes(model->table, &bytes));
    void *garbage = array_put_garbage(workspace, bytes, 16, random_next(&model->random));
    MUST(parprim_table_set_workspace(model->table, garbage, bytes));
}

void model_open(struct model *model, struct table_shape shape, size_t universe)
{
    REQUIRE(universe >= 6 && universe <= model->room);
    model_close(model);
    model->shape = shape;
    model->key = &types[shape.key];
    model->value = &types[shape.value];
    model->random = ++model->seed;
    model->universe = universe;
    model->batch = 0;
    make_universe(model);
    forget_all(model);
    label(model, "create");
    parprim_context *context = model->context;
    if (shape.has_ids)
        MUST(parprim_table_create_ids(context, &model->table, shape.key, shape.value,
                                      shape.capacity, shape.flags));
    else if (shape.is_set)
        MUST(parprim_table_create_set(context, &model->table, shape.key, shape.capacity,
                                      shape.flags));
    else
        MUST(parprim_table_create(context, &model->table, shape.key, shape.value, shape.capacity,
                                  shape.flags));
    if (shape.flags & PARPRIM_EXTERNAL_WORKSPACE)
        lend(model);
    if (shape.has_count_source)
        MUST(parprim_table_set_count_source(model->table,
                                            array_put(&model->count_source, NULL, 8, 0)));
}

struct model model_view(const struct model *model, const struct backend *backend)
{
    struct model view = model_create(backend, model->room);
    view.table = model->table;
    view.shape = model->shape;
    view.key = model->key;
    view.value = model->value;
    view.universe = model->universe;
    view.keys = model->keys;
    view.values = model->values;
    view.present = model->present;
    return view;
}

void model_add(struct model *model, size_t index, uint64_t value)
{
    REQUIRE(index < model->universe && model->batch < model->room);
    set_item(model->batch_keys, model->key->bytes, model->batch, model->keys[index]);
    if (model->shape.is_set)
        memset(&value, POISON, sizeof value);
    set_item(model->batch_values, model->value->bytes, model->batch, value);
    model->batch_indices[model->batch++] = index;
}

void model_add_random(struct model *model, size_t index)
{
    const struct type *type = model->value;
    const uint64_t noise = random_next(&model->random);
    if (is_float(type))
        model_add(model, index, random_float(type, model->floats, &model->random));
    else
        model_add(model, index, noise % 7 ? noise : special_item(type, &model->random));
}

void model_add_range(struct model *model, size_t first, size_t count)
{
    for (size_t i = 0; i < count; i++)
        model_add_random(model, (first + i) % model->universe);
}

static uint64_t batch_value(const struct model *model, size_t i)
{
    return get_item(model->batch_values, model->value->bytes, i);
}

/* Every array gets no more than its element's alignment, some of the time. */
static void *put(struct model *model, struct array *array, const void *items, size_t item_bytes,
                 size_t count)
{
    return array_put(array, items, count * item_bytes,
                     random_below(&model->random, 4) * item_bytes);
}

/* Pads the batch with other keys of the universe, which the count source then hides. With no
 * padding, the source is above the count. */
static void hide_keys(struct model *model)
{
    const size_t most = lesser(model->room - model->batch, 2 * model->batch + 1);
    model->sent += random_below(&model->random, 4) ? random_size(&model->random, most) : most;
    for (size_t i = model->batch; i < model->sent; i++)
        set_item(model->batch_keys, model->key->bytes, i, model->keys[i % model->universe]);
    const uint64_t source = model->sent > model->batch ? model->batch : UINT64_MAX;
    array_put(&model->count_source, &source, sizeof source, 0);
}

/* Comes before the call's other arrays. */
static void *put_keys(struct model *model)
{
    model->sent = model->batch;
    if (model->shape.has_count_source)
        hide_keys(model);
    return put(model, &model->keys_array, model->batch_keys, model->key->bytes, model->sent);
}

static void *put_values(struct model *model, const void *values)
{
    return put(model, &model->values_array, values, model->value->bytes, model->sent);
}

/* Before each try of a batch that adds keys. `tries` is the number of those that failed. */
static void refuse_allocation(const struct model *model, size_t tries)
{
    if (model->ledger)
        model->ledger->refused_one = model->ledger->allocations + tries + 1;
}

/* Returns whether the batch is done. One that ran out of memory must have changed nothing. */
static bool ends_tries(struct model *model, parprim_status status)
{
    const size_t before = model->shape.capacity;
    if (model->ledger)
        model->ledger->refused_one = 0;
    MUST(parprim_table_capacity(model->table, &model->shape.capacity));
    if (status != PARPRIM_ERROR_MEMORY || !model->ledger) {
        MUST(status);
        return true;
    }
    CHECK_EQUAL(model->shape.capacity, before);
    model_check_size(model);
    return false;
}

#define MUST_ADD(model, call)                                                                      \
    for (size_t tries = 0; refuse_allocation(model, tries), !ends_tries(model, call);)             \
    tries++

static void send_pairs(struct model *model, bool accumulate, parprim_op op, bool overflows)
{
    label(model, accumulate ? op_names[op] : "insert");
    const void *keys = put_keys(model);
    const void *values = put_values(model, model->batch_values);
    void *stream = model->backend->stream;
    if (accumulate)
        MUST_ADD(model,
                 parprim_table_accumulate(model->table, op, keys, values, model->sent, stream));
    else
        MUST_ADD(model, parprim_table_insert(model->table, keys, values, model->sent, stream));
    size_t size = 0;
    if (overflows)
        FAILS(parprim_table_size(model->table, &size, stream), PARPRIM_ERROR_FULL, "capacity");
    EXPECT_UNTOUCHED(&model->keys_array, model->batch_keys);
    EXPECT_UNTOUCHED(&model->values_array, model->batch_values);
}

/* Looks up the keys that were last sent. */
static void send_find(struct model *model, bool want_values, bool want_found)
{
    void *values = put_values(model, NULL);
    void *found = put(model, &model->found_array, NULL, 1, model->sent);
    MUST(parprim_table_find(model->table, want_values ? values : NULL, want_found ? found : NULL,
                            model->keys_array.data, model->sent, model->backend->stream));
}

static void store(struct model *model, size_t index, uint64_t value)
{
    model->size += !model->present[index];
    model->present[index] = true;
    model->values[index] = value;
}

/* Any of a key's values in the batch may win, so the table is asked which did. */
void model_insert(struct model *model)
{
    send_pairs(model, false, PARPRIM_SUM, false);
    send_find(model, true, false);
    const void *winners = FETCH(&model->values_array);
    for (size_t i = 0; i < model->batch; i++) {
        store(model, model->batch_indices[i], batch_value(model, i));
        model->marked[model->batch_indices[i]] = false;
    }
    for (size_t i = 0; i < model->batch; i++) {
        if (get_item(winners, model->value->bytes, i) == batch_value(model, i)) {
            store(model, model->batch_indices[i], batch_value(model, i));
            model->marked[model->batch_indices[i]] = true;
        }
    }
    for (size_t i = 0; i < model->batch; i++) {
        const size_t index = model->batch_indices[i];
        if (!model->marked[index]) {
            tap_fail("keys[%zu], 0x%" PRIx64 ", has 0x%" PRIx64 ", which the batch did not give it",
                     i, model->keys[index], get_item(winners, model->value->bytes, i));
            break;
        }
    }
    model->batch = 0;
}

/* Exactly one item of each absent key is told that it is new, and its value is the one kept. */
void model_insert_absent(struct model *model)
{
    label(model, "insert_absent");
    const void *keys = put_keys(model), *values = put_values(model, model->batch_values);
    uint8_t *new_out = put(model, &model->found_array, NULL, 1, model->sent);
    MUST_ADD(model, parprim_table_insert_absent(model->table, new_out, keys, values, model->sent,
                                                model->backend->stream));
    const uint8_t *is_new = FETCH(&model->found_array);
    for (size_t i = model->batch; i < model->sent; i++)
        REQUIRE(is_new[i] == POISON);
    for (size_t i = 0; i < model->batch; i++) {
        REQUIRE(is_new[i] <= !model->present[model->batch_indices[i]]);
        if (is_new[i])
            store(model, model->batch_indices[i], batch_value(model, i));
    }
    for (size_t i = 0; i < model->batch; i++)
        REQUIRE(model->present[model->batch_indices[i]]);
    model_find(model, true, true);
}

static void combine_batch(struct model *model, parprim_op op)
{
    for (size_t i = 0; i < model->batch; i++) {
        const size_t index = model->batch_indices[i];
        const uint64_t before =
            model->present[index] ? model->values[index] : reference_identity(model->value, op);
        store(model, index, reference_combine(model->value, op, before, batch_value(model, i)));
    }
    model->batch = 0;
}

static void sum_floats(struct model *model)
{
    const struct type *type = model->value;
    const size_t *indices = model->batch_indices;
    for (size_t i = 0; i < model->batch; i++)
        float_sum_survey(type, &model->sums[indices[i]], batch_value(model, i));
    for (size_t i = 0; i < model->batch; i++)
        float_sum_add(type, &model->sums[indices[i]], batch_value(model, i));
    for (size_t i = 0; i < model->batch; i++) {
        const size_t index = indices[i];
        if (!model->sums[index].has_items)
            continue;
        const uint64_t before = model->present[index] ? model->values[index] : 0;
        store(model, index, float_sum_onto(type, &model->sums[index], before));
        model->sums[index] = (struct float_sum){0};
    }
    model->batch = 0;
}

/* A set inserts instead. */
void model_accumulate(struct model *model, parprim_op op)
{
    send_pairs(model, !model->shape.is_set, op, false);
    if (op == PARPRIM_SUM && is_float(model->value))
        sum_floats(model);
    else
        combine_batch(model, model->shape.is_set ? PARPRIM_MAX : op);
}

void model_tally(struct model *model)
{
    label(model, "tally");
    const void *keys = put_keys(model);
    MUST_ADD(model, parprim_table_tally(model->table, keys, model->sent, model->backend->stream));
    for (size_t i = 0; i < model->batch; i++)
        set_item(model->batch_values, model->value->bytes, i, 1);
    combine_batch(model, PARPRIM_SUM);
}

void model_number(struct model *model)
{
    label(model, "number");
    void *stream = model->backend->stream;
    void *keys = put_keys(model), *ids = put_values(model, NULL);
    MUST_ADD(model, parprim_table_number(model->table, ids, keys, model->sent, stream));
    for (size_t i = 0; i < model->batch; i++) {
        const size_t index = model->batch_indices[i];
        if (!model->present[index])
            store(model, index, model->size);
        set_item(model->expected_values, model->value->bytes, i, model->values[index]);
    }
    EXPECT_ITEMS(&model->values_array, model->expected_values, model->value->bytes, model->batch,
                 NULL);

    keys = put(model, &model->keys_array, NULL, model->key->bytes, model->sent);
    MUST(parprim_table_keys_of(model->table, keys, ids, model->sent, stream));
    EXPECT_ITEMS(&model->keys_array, model->batch_keys, model->key->bytes, model->batch, NULL);
    model->batch = 0;
}

void model_overfill(struct model *model, bool accumulate)
{
    send_pairs(model, accumulate && !model->shape.is_set, PARPRIM_SUM, true);
    send_find(model, true, true);
    const void *values = FETCH(&model->values_array);
    const uint8_t *found = FETCH(&model->found_array);
    for (size_t i = 0; i < model->batch; i++) {
        /* An overflowing batch may lose what it accumulates, which leaves the identity. */
        const bool lost = accumulate && get_item(values, model->value->bytes, i) == 0;
        if (found[i])
            store(model, model->batch_indices[i], lost ? 0 : batch_value(model, i));
    }
    model->batch = 0;
}

void model_erase(struct model *model)
{
    label(model, "erase");
    const void *keys = put_keys(model);
    MUST(parprim_table_erase(model->table, keys, model->sent, model->backend->stream));
    EXPECT_UNTOUCHED(&model->keys_array, model->batch_keys);
    for (size_t i = 0; i < model->batch; i++) {
        model->size -= model->present[model->batch_indices[i]];
        model->present[model->batch_indices[i]] = false;
    }
    model->batch = 0;
}

void model_find(struct model *model, bool want_values, bool want_found)
{
    const size_t bytes = model->value->bytes;
    label(model, "find");
    put_keys(model);
    send_find(model, want_values, want_found);
    memset(model->expected_values, POISON, model->batch * bytes);
    for (size_t i = 0; i < model->batch; i++) {
        const size_t index = model->batch_indices[i];
        model->expected_found[i] = model->present[index];
        if (model->present[index])
            set_item(model->expected_values, bytes, i, model->values[index]);
    }
    EXPECT_ITEMS(&model->found_array, model->expected_found, 1, want_found ? model->batch : 0,
                 NULL);
    EXPECT_VALUES(&model->values_array, model->expected_values, model->value,
                  want_values ? model->batch : 0, NULL);
    model->batch = 0;
}

void model_rehash(struct model *model, size_t capacity)
{
    label(model, "rehash");
    MUST(parprim_table_rehash(model->table, capacity, random_next(&model->random),
                              model->backend->stream));
    MUST(parprim_table_capacity(model->table, &model->shape.capacity));
    CHECK_EQUAL(model->shape.capacity, capacity);
    if (model->shape.flags & PARPRIM_EXTERNAL_WORKSPACE)
        lend(model);
}

void model_clear(struct model *model)
{
    label(model, "clear");
    MUST(parprim_table_clear(model->table, model->backend->stream));
    forget_all(model);
}

void model_check_size(struct model *model)
{
    size_t size = SIZE_MAX;
    label(model, "size");
    CHECK_EQUAL(parprim_table_size(model->table, &size, model->backend->stream), PARPRIM_OK);
    CHECK_EQUAL(size, model->size);
}

/* Inverts make_universe(). A key from outside the universe gets the index of another. */
static size_t locate(const struct model *model, uint64_t key)
{
    const bool upper = key & model->key->sign;
    const uint64_t mirrored = upper ? model->key->ones - key : key;
    const size_t last = (model->universe - 1) / 2;
    const size_t step = mirrored < 2 ? mirrored : mirrored / model->gap;
    const size_t index = lesser(step, last);
    return upper ? model->universe - 1 - index : index;
}

/* Checks that the keys are distinct and present, and notes the values that belong with them. */
static void match_entries(struct model *model, size_t count)
{
    const void *keys = FETCH(&model->keys_array);
    memset(model->marked, 0, model->universe);
    for (size_t i = 0; i < count; i++) {
        const uint64_t key = get_item(keys, model->key->bytes, i);
        const size_t index = locate(model, key);
        if (model->keys[index] != key || !model->present[index] || model->marked[index]) {
            tap_fail("keys_out[%zu], 0x%" PRIx64 ", is absent or repeated", i, key);
            return;
        }
        model->marked[index] = true;
        set_item(model->batch_keys, model->key->bytes, i, key);
        set_item(model->expected_values, model->value->bytes, i, model->values[index]);
    }
    EXPECT_ITEMS(&model->keys_array, model->batch_keys, model->key->bytes, count, NULL);
}

/* Without their keys, the values can only be compared as a whole. */
static void match_values(struct model *model)
{
    const void *values = FETCH(&model->values_array);
    uint64_t difference = 0;
    for (size_t i = 0; i < model->size; i++)
        difference += scramble(get_item(values, model->value->bytes, i));
    for (size_t index = 0; index < model->universe; index++)
        difference -= model->present[index] ? scramble(model->values[index]) : 0;
    CHECK_EQUAL(difference, 0);
}

void model_check_entries(struct model *model, size_t out_capacity, bool want_keys, bool want_values)
{
    const size_t written = model->size < out_capacity ? model->size : out_capacity;
    label(model, "entries");
    void *keys = put(model, &model->keys_array, NULL, model->key->bytes, out_capacity);
    void *values = put(model, &model->values_array, NULL, model->value->bytes, out_capacity);
    uint64_t *count = put(model, &model->found_array, NULL, 8, 1);
    MUST(parprim_table_entries(model->table, want_keys ? keys : NULL, want_values ? values : NULL,
                               count, out_capacity, model->backend->stream));
    EXPECT_ITEMS(&model->found_array, &(uint64_t){model->size}, 8, 1, NULL);
    if (want_keys) {
        match_entries(model, written);
        EXPECT_VALUES(&model->values_array, model->expected_values, model->value,
                      want_values ? written : 0, NULL);
    } else if (want_values && written == model->size) {
        match_values(model);
    } else {
        EXPECT_GUARDS(&model->values_array);
    }
}

void model_check(struct model *model)
{
    model_check_size(model);
    model_check_entries(model, model->universe, true, true);
    model_add_range(model, 0, model->universe);
    model_find(model, true, true);
}
