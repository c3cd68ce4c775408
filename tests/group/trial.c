/* One group-by of seeded columns, checked against the reference. */
#include "tests/group/trial.h"

#include "tests/support/inputs.h"

#include <inttypes.h>
#include <stdlib.h>

static size_t draw_key(const struct trial *trial, size_t row, uint64_t *random)
{
    const size_t keys = trial->keys, any = random_below(random, keys);
    switch (trial->pattern) {
    case BY_ZIPF:
        return random_zipf(random, keys) - 1;
    case IN_TURN:
        return row % keys;
    case IN_ORDER:
        return row * keys / (trial->count + trial->spare_rows);
    case IN_CLUSTERS:
        return scramble(trial->seed + row / 100) % keys;
    case HALF_ONE_KEY:
        return row < trial->count / 2 ? any : keys - 1;
    case RARELY_OTHER:
        return random_below(random, 1000) ? any % 6 : any;
    default:
        return any;
    }
}

/* A float's digits 0 and 1 are zeros and NaNs, each with several bit patterns. Integer keys differ
 * only in their low bits, or only in their high ones, or everywhere. */
static uint64_t key_item(const struct type *type, uint64_t digit, uint64_t style, uint64_t *random)
{
    if (is_float(type) && digit < 2)
        return (random_next(random) & type->sign) |
               (digit ? type->infinity | (1 + random_below(random, 3)) : 0);
    if (style % 3 == 0)
        return digit == 2 ? type->ones : digit;
    return style % 3 == 1 && type->bytes >= 8 ? digit << 32 : scramble(digit + style);
}

/* The words of a row are the digits of its key's number, so that no column alone tells groups
 * apart. All but the first are small, as keys that differ only in the last are the ones made to
 * collide. */
static void make_keys(struct trial_arrays *arrays, const struct trial *trial, size_t rows)
{
    enum { RADIX = 7 };
    uint64_t random = trial->seed;
    for (size_t c = 0; c < trial->key_columns; c++)
        array_resize(&arrays->keys[c], types[trial->key_types[c]].bytes, rows);
    for (size_t row = 0; row < rows; row++) {
        size_t key = draw_key(trial, row, &random);
        for (size_t c = trial->key_columns; c-- > 0;) {
            const struct type *type = &types[trial->key_types[c]];
            const size_t halves = type->bytes / word_bytes(type);
            for (size_t half = halves; half-- > 0; key /= RADIX)
                set_item(arrays->keys[c].items, word_bytes(type), row * halves + half,
                         key_item(type, c || half ? key % RADIX : key, trial->seed + c, &random));
        }
    }
}

/* Floats span more than a sum keeps, and bits are rare enough that large groups still differ. */
static uint64_t value_item(const struct trial *trial, parprim_aggregate aggregate, uint64_t *random)
{
    const struct type *type = &types[aggregate.in_type];
    const uint64_t bits = random_next(random), choice = random_next(random);
    if (is_float(type)) {
        const uint64_t top = type->infinity >> type->fraction, spread = top < 100 ? 12 : 70;
        const uint64_t exponent = trial->seed % 4 == 0 ? choice % 3 : top / 2 + 3 - choice % spread;
        if (trial->has_specials && choice >> 56 == 0)
            return special_item(type, random);
        return (bits & ~type->infinity) | exponent << type->fraction;
    }
    const uint64_t rare_bit = (uint64_t)(choice % 4 == 0) << bits % 64;
    return aggregate.op == PARPRIM_PRODUCT ? bits | 1
           : aggregate.op == PARPRIM_OR    ? rare_bit
           : aggregate.op == PARPRIM_AND   ? ~rare_bit
                                           : bits;
}

static void make_values(struct trial_arrays *arrays, const struct trial *trial, size_t rows)
{
    uint64_t random = ~trial->seed;
    for (size_t c = 0; c < trial->value_columns; c++) {
        const size_t bytes = types[trial->aggregates[c].in_type].bytes;
        void *items = array_resize(&arrays->values[c], bytes, rows);
        for (size_t row = 0; row < rows; row++)
            set_item(items, bytes, row, value_item(trial, trial->aggregates[c], &random));
    }
}

/* Leaves the expected outputs as the arrays' host copies. */
static size_t expect_outputs(struct trial_arrays *arrays, const struct trial *trial)
{
    const size_t count = trial->count, bytes = index_bytes(trial->flags);
    size_t *group_of = array_resize(&arrays->group_of, sizeof(size_t), count);
    size_t *first_of = array_resize(&arrays->first_of, sizeof(size_t), count);
    struct key_column keys[PARPRIM_GROUP_MAX_KEY_COLUMNS];
    for (size_t c = 0; c < trial->key_columns; c++)
        keys[c] = (struct key_column){&types[trial->key_types[c]], arrays->keys[c].items};
    const size_t groups = reference_groups(group_of, first_of, keys, trial->key_columns, count);

    for (size_t c = 0; c < trial->key_columns; c++) {
        void *out = array_resize(&arrays->keys_out[c], keys[c].type->bytes, groups);
        for (size_t g = 0; g < groups; g++)
            copy_item(out, g, keys[c].items, first_of[g], keys[c].type->bytes);
    }
    for (size_t c = 0; c < trial->value_columns; c++) {
        const parprim_aggregate aggregate = trial->aggregates[c];
        const struct reduction reduction = {&types[aggregate.out_type], &types[aggregate.in_type],
                                            aggregate.op};
        reference_aggregate(reduction,
                            array_resize(&arrays->values_out[c], reduction.out->bytes, groups),
                            arrays->values[c].items, group_of, count, groups);
    }
    void *sizes = array_resize(&arrays->sizes, bytes, groups);
    void *firsts = array_resize(&arrays->firsts, bytes, groups);
    void *inverse = array_resize(&arrays->inverse, bytes, count);
    for (size_t g = 0; g < groups; g++) {
        set_item(sizes, bytes, g, 0);
        set_item(firsts, bytes, g, first_of[g]);
    }
    for (size_t row = 0; row < count; row++) {
        set_item(sizes, bytes, group_of[row], get_item(sizes, bytes, group_of[row]) + 1);
        set_item(inverse, bytes, row, group_of[row]);
    }
    return groups;
}

static void make_plan(struct trial_arrays *arrays, const struct trial *trial, size_t max_groups)
{
    const size_t rows = trial->count + trial->spare_rows;
    if (trial->setting)
        setenv("PARPRIM_TEST_GROUP", trial->setting, 1);
    if (trial->is_portable)
        setenv("PARPRIM_TUNING", "portable", 1);
    PLAN(&arrays->plan, parprim_plan_group, trial->key_types, trial->key_columns, trial->aggregates,
         trial->value_columns, rows + trial->seed % 2 * rows, max_groups, trial->flags);
    unsetenv("PARPRIM_TEST_GROUP");
    if (trial->is_portable)
        unsetenv("PARPRIM_TUNING");
    if (trial->flags & PARPRIM_EXTERNAL_WORKSPACE)
        lend_workspace(arrays->plan, trial->seed);
    if (trial->spare_rows)
        set_count_source(arrays->plan, trial->count);
}

/* Aligned to one item, or one half of a U128. */
static size_t shift_of(const struct array *array, const struct trial *trial)
{
    return trial->seed % 3 * lesser(array->item_bytes, 8);
}

/* With room for one item more, which must stay untouched. */
static void *place_output(struct array *array, const struct trial *trial, size_t spare)
{
    return array_put(array, NULL, (array->count + spare + 1) * array->item_bytes,
                     shift_of(array, trial));
}

static void check_output(struct array *array, const struct type *type, bool is_written)
{
    if (!is_written)
        EXPECT_UNTOUCHED(array, NULL);
    else if (type)
        EXPECT_VALUES(array, array->items, type, array->count, NULL);
    else
        EXPECT_HOST_COPY(array);
}

static void check_outputs(struct trial_arrays *arrays, const struct trial *trial, bool fit)
{
    const unsigned omitted = fit ? trial->omissions : ~0U;
    for (size_t c = 0; c < trial->key_columns; c++)
        check_output(&arrays->keys_out[c], NULL,
                     !(omitted & (c ? NO_KEYS : NO_KEYS | NO_FIRST_KEY)));
    for (size_t c = 0; c < trial->value_columns; c++)
        check_output(&arrays->values_out[c], &types[trial->aggregates[c].out_type], fit);
    check_output(&arrays->sizes, NULL, !(omitted & NO_SIZES));
    check_output(&arrays->firsts, NULL, !(omitted & NO_FIRSTS));
    if (fit)
        check_output(&arrays->inverse, NULL, !(omitted & NO_INVERSE));
    else
        EXPECT_GUARDS(&arrays->inverse);
    check_borrowed(arrays->plan);
}

size_t run_trial(struct trial_arrays *arrays, const struct trial *trial)
{
    const size_t rows = trial->count + trial->spare_rows;
    tap_label("%zu rows, %zu keys, pattern %d, %zu key columns from %s, %zu of values, limit %d, "
              "flags %#x, %s%s, seed %" PRIu64,
              trial->count, trial->keys, (int)trial->pattern, trial->key_columns,
              types[trial->key_types[0]].name, trial->value_columns, (int)trial->limit,
              trial->flags, trial->setting ? trial->setting : "as usual",
              trial->is_portable ? ", portable" : "", trial->seed);
    make_keys(arrays, trial, rows);
    make_values(arrays, trial, rows);
    const size_t groups = expect_outputs(arrays, trial);
    const size_t limits[] = {SIZE_MAX, groups, groups - (groups > 0), groups / 50};
    const size_t max_groups = limits[trial->limit];
    make_plan(arrays, trial, max_groups);

    const void *keys[PARPRIM_GROUP_MAX_KEY_COLUMNS], *values[PARPRIM_GROUP_MAX_VALUE_COLUMNS];
    void *keys_out[PARPRIM_GROUP_MAX_KEY_COLUMNS] = {0},
         *values_out[PARPRIM_GROUP_MAX_VALUE_COLUMNS];
    for (size_t c = 0; c < trial->key_columns; c++) {
        keys[c] = array_send(&arrays->keys[c], shift_of(&arrays->keys[c], trial));
        keys_out[c] = place_output(&arrays->keys_out[c], trial, 0);
    }
    for (size_t c = 0; c < trial->value_columns; c++) {
        values[c] = array_send(&arrays->values[c], shift_of(&arrays->values[c], trial));
        values_out[c] = place_output(&arrays->values_out[c], trial, 0);
    }
    const unsigned omitted = trial->omissions;
    void *sizes = place_output(&arrays->sizes, trial, 0);
    void *firsts = place_output(&arrays->firsts, trial, 0);
    void *inverse = place_output(&arrays->inverse, trial, trial->spare_rows);
    uint64_t *count_out = array_put(&arrays->count_out, NULL, sizeof *count_out, 0);
    keys_out[0] = omitted & NO_FIRST_KEY ? NULL : keys_out[0];

    const parprim_status status = parprim_group(
        arrays->plan, omitted & NO_KEYS ? NULL : keys_out, values_out,
        omitted & NO_SIZES ? NULL : sizes, omitted & NO_FIRSTS ? NULL : firsts,
        omitted & NO_INVERSE ? NULL : inverse, count_out, keys, values, rows, case_stream());
    if (groups <= max_groups)
        MUST(status);
    else
        check_data_fault(case_backend(), status, "parprim_group(", "max_groups", __FILE__,
                         __LINE__);
    EXPECT_LIST(&arrays->count_out, uint64_t, groups <= max_groups ? groups : 0);
    check_outputs(arrays, trial, groups <= max_groups);
    return groups;
}
