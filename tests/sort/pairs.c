/* Runs a primitive that rearranges keys and values beside its reference. */
#include "tests/sort/pairs.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const struct layout apart = {0};
const struct layout in_place = {.keys.in_place = true, .values.in_place = true};

static const struct {
    const char *label, *tuning, *test_sort;
} settings[TUNINGS] = {
    [NATIVE] = {"", "", ""},
    [PORTABLE] = {", portable", "portable", ""},
    [MISLED] = {", misled", "", "misled"},
    [RADIX] = {", portable radix sort", "portable", "radix"},
};

/* The last two differ from the first two only for rows that the sample sort takes. */
int tuning_count(const struct pairs *pairs)
{
    const bool samples = pairs->limits.length <= 4 * MIB + 1;
    return !case_backend()->is_gpu ? 1 : samples ? TUNINGS : MISLED;
}

static bool gives_indices(const struct pairs *pairs)
{
    return pairs->kind.flags & PARPRIM_INDICES;
}

/* A failure's report. */

struct text {
    char characters[512];
    size_t length;
};

static TAP_PRINTF(2) void append(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text->characters + text->length, sizeof text->characters - text->length, format,
                    arguments);
    va_end(arguments);
    text->length = strlen(text->characters);
}

static void append_shape(struct text *text, const char *title, const struct shape *shape)
{
    append(text, "; %s length %zu", title, shape->length);
    if (shape->length_b)
        append(text, " and %zu", shape->length_b);
    if (shape->rows != 1)
        append(text, ", %zu rows at pitch %zu", shape->rows, shape->pitch);
    if (shape->k)
        append(text, ", k %zu", shape->k);
    if (shape->parts)
        append(text, ", %zu parts", shape->parts);
}

static void append_placement(struct text *text, const char *title, struct placement placement)
{
    append(text, "; %s at shift %zu", title, placement.in_shift);
    if (placement.in_place)
        append(text, " in place");
    else
        append(text, " to %zu", placement.out_shift);
}

static struct text describe_plan(const struct pairs *pairs, int tuning)
{
    struct text text = {0};
    append(&text, "%s %s+%zu, flags 0x%x%s", pairs->primitive->name, pairs->order.key->name,
           pairs->kind.value_bytes, pairs->kind.flags, settings[tuning].label);
    if (pairs->kind.end_bit)
        append(&text, ", bits %u to %u", pairs->kind.begin_bit, pairs->kind.end_bit);
    append_shape(&text, "planned for", &pairs->limits);
    return text;
}

static void label_call(const struct pairs *pairs, int tuning, const struct layout *layout)
{
    struct text text = describe_plan(pairs, tuning);
    append_shape(&text, "called with", &pairs->shape);
    if (pairs->has_count_source)
        append(&text, ", count source %" PRIu64, pairs->count_source);
    append(&text, "; %s, seed %" PRIu64 "%s%s", pairs->distribution, pairs->seed,
           pairs->remark[0] ? ", " : "", pairs->remark);
    append_placement(&text, "keys", layout->keys);
    if (pairs->kind.value_bytes)
        append_placement(&text, "values", layout->values);
    tap_label("%s%s%s", text.characters, layout->no_keys_out ? "; no keys_out" : "",
              layout->no_offsets_out ? "; no offsets_out" : "");
}

void pairs_remark(struct pairs *pairs, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(pairs->remark, sizeof pairs->remark, format, arguments);
    va_end(arguments);
}

/* Plans and inputs. */

void pairs_plan(struct pairs *pairs, struct kind kind, struct shape limits)
{
    for (int tuning = 0; tuning < TUNINGS; tuning++)
        drop_plan(&pairs->plans[tuning]);
    pairs->kind = kind;
    pairs->limits = limits;
    pairs->order = (struct order){&types[kind.key], kind.flags & PARPRIM_DESCENDING,
                                  kind.value_bytes == 0, kind.begin_bit, kind.end_bit};
    pairs->has_count_source = false;
    for (int tuning = 0; tuning < tuning_count(pairs); tuning++) {
        tap_label("%s", describe_plan(pairs, tuning).characters);
        setenv("PARPRIM_TUNING", settings[tuning].tuning, 1);
        setenv("PARPRIM_TEST_SORT", settings[tuning].test_sort, 1);
        const parprim_status status = pairs->primitive->plan(pairs, &pairs->plans[tuning]);
        unsetenv("PARPRIM_TUNING");
        unsetenv("PARPRIM_TEST_SORT");
        MUST(status);
        own_plan(pairs->plans[tuning]);
    }
}

static size_t span_of(const struct shape *shape)
{
    if (shape->length_b)
        return shape->pitch + shape->length_b;
    return shape->rows ? (shape->rows - 1) * shape->pitch + shape->length : 0;
}

/* Indices are expected to move as these values would, which the library never sees. */
static void fill_positions(struct array *values, const struct shape *shape)
{
    for (size_t i = 0; i < values->count; i++) {
        const bool in_b = shape->length_b && i >= shape->pitch;
        set_item(values->items, values->item_bytes, i,
                 in_b ? shape->length + (i - shape->pitch) : i % shape->pitch);
    }
}

void pairs_fill(struct pairs *pairs, enum distribution distribution, struct shape shape)
{
    const struct type *key = pairs->order.key;
    const size_t span = span_of(&shape);
    pairs->shape = shape;
    pairs->distribution = distribution_names[distribution];
    pairs->remark[0] = '\0';
    fill_keys(key, distribution, array_resize(&pairs->keys.in, key->bytes, span), span,
              ++pairs->seed);
    array_resize(&pairs->values.in, pairs->kind.value_bytes, span);
    if (gives_indices(pairs))
        fill_positions(&pairs->values.in, &shape);
    else
        fill_values(pairs->kind.value_bytes, pairs->values.in.items, span);
}

void pairs_make_equal(struct pairs *pairs, size_t first, size_t count)
{
    for (size_t i = 1; i < count; i++)
        copy_item(pairs->keys.in.items, first + i, pairs->keys.in.items, first,
                  pairs->order.key->bytes);
}

void pairs_set_count_source(struct pairs *pairs, const uint64_t *count)
{
    pairs->has_count_source = count != NULL;
    pairs->count_source = count ? *count : 0;
    for (int tuning = 0; tuning < tuning_count(pairs); tuning++)
        if (count)
            set_count_source(pairs->plans[tuning], *count);
        else
            MUST(parprim_plan_set_count_source(pairs->plans[tuning], NULL));
}

size_t pairs_live_count(const struct pairs *pairs)
{
    return lesser(pairs->shape.length, pairs->has_count_source ? pairs->count_source : SIZE_MAX);
}

/* Calls. */

static void solve(struct pairs *pairs)
{
    const size_t places = pairs->shape.k * pairs->shape.parts; /* of a top-k of segments */
    const size_t span = places > pairs->keys.in.count ? places : pairs->keys.in.count;
    if (span >= pairs->source_capacity) {
        pairs->source_capacity += span + 1;
        pairs->sources = case_alloc(pairs->source_capacity * sizeof *pairs->sources);
    }
    for (size_t i = 0; i < span; i++)
        pairs->sources[i] = UNTOUCHED;
    pairs->out_count = pairs->primitive->solve(pairs);
}

static void predict(const struct pairs *pairs, struct column *column, bool is_in_place)
{
    const size_t bytes = column->in.item_bytes;
    const unsigned char *in = column->in.items;
    unsigned char *out = array_resize(&column->out, bytes, pairs->out_count);
    const size_t *sources = pairs->sources;
    for (size_t i = 0, count = bytes ? pairs->out_count : 0; i < count; i++) {
        if (sources[i] != UNTOUCHED)
            copy_item(out, i, in, sources[i], bytes);
        else if (is_in_place)
            copy_item(out, i, in, i, bytes);
        else
            memset(out + i * bytes, POISON, bytes);
    }
}

static struct layout allowed(const struct pairs *pairs, struct layout layout)
{
    const bool may_alias = pairs->primitive->works_in_place;
    layout.no_keys_out = layout.no_keys_out && gives_indices(pairs);
    layout.no_offsets_out = layout.no_offsets_out && pairs->offsets_out.count;
    layout.keys.in_place = layout.keys.in_place && may_alias && !layout.no_keys_out;
    layout.values.in_place = layout.values.in_place && may_alias && !gives_indices(pairs);
    return layout;
}

/* Returns the output's address. */
static void *place(struct column *column, struct placement placement, size_t unit,
                   const unsigned char **in)
{
    unsigned char *sent = in ? array_send(&column->in, placement.in_shift * unit) : NULL;
    if (in)
        *in = sent;
    return placement.in_place ? sent : array_poison(&column->out, placement.out_shift * unit);
}

static struct pointers place_arrays(struct pairs *pairs, const struct layout *layout)
{
    struct pointers at = {0};
    void *keys_out = place(&pairs->keys, layout->keys, word_bytes(pairs->order.key), &at.keys_in);
    at.keys_out = layout->no_keys_out ? NULL : keys_out;
    if (gives_indices(pairs))
        at.values_out = place(&pairs->values, layout->values, pairs->kind.value_bytes, NULL);
    else if (pairs->kind.value_bytes)
        at.values_out = place(&pairs->values, layout->values, 1, &at.values_in);
    if (pairs->guide.count)
        at.guide = array_send(&pairs->guide, layout->keys.out_shift * pairs->guide.item_bytes);
    if (pairs->offsets_out.count && !layout->no_offsets_out)
        at.offsets_out = array_poison(&pairs->offsets_out,
                                      layout->keys.in_shift * pairs->offsets_out.item_bytes);
    return at;
}

static void expect_output(const char *name, struct array *array, const struct array *expected,
                          bool specified)
{
    if (specified)
        array_expect_items(name, array, expected->items, expected->item_bytes, expected->count,
                           NULL);
    else
        array_expect_guards(name, array);
}

static void expect_arrays(struct pairs *pairs, const struct layout *layout, bool specified)
{
    struct column *keys = &pairs->keys;
    struct column *values = &pairs->values;
    if (!layout->no_keys_out)
        expect_output("keys_out", layout->keys.in_place ? &keys->in : &keys->out, &keys->out,
                      specified);
    if (pairs->kind.value_bytes)
        expect_output("values_out", layout->values.in_place ? &values->in : &values->out,
                      &values->out, specified);
    if (pairs->offsets_out.count && !layout->no_offsets_out)
        expect_output("offsets_out", &pairs->offsets_out, &pairs->offsets_out, specified);

    if (!layout->keys.in_place)
        EXPECT_HOST_COPY(&keys->in);
    if (pairs->kind.value_bytes && !layout->values.in_place && !gives_indices(pairs))
        EXPECT_HOST_COPY(&values->in);
    if (pairs->guide.count)
        EXPECT_HOST_COPY(&pairs->guide);
}

/* `fault` is NULL for right input. */
static void call(struct pairs *pairs, struct layout wanted, const struct fault *fault)
{
    const struct layout layout = allowed(pairs, wanted);
    const bool lends = pairs->kind.flags & PARPRIM_EXTERNAL_WORKSPACE;
    predict(pairs, &pairs->keys, layout.keys.in_place);
    predict(pairs, &pairs->values, layout.values.in_place);
    for (int tuning = 0; tuning < tuning_count(pairs); tuning++) {
        label_call(pairs, tuning, &layout);
        const struct pointers at = place_arrays(pairs, &layout);
        if (lends)
            lend_workspace(pairs->plans[tuning], pairs->seed);
        const parprim_status status = pairs->primitive->run(pairs, pairs->plans[tuning], &at);
        if (fault)
            check_data_fault(case_backend(), status, fault->call, fault->cause, __FILE__, __LINE__);
        else
            MUST(status);
        expect_arrays(pairs, &layout, !fault);
        check_borrowed(pairs->plans[tuning]);
    }
}

void pairs_check_layouts(struct pairs *pairs, const struct layout *layouts, size_t count)
{
    solve(pairs);
    for (size_t i = 0; i < count; i++)
        call(pairs, layouts[i], NULL);
}

void pairs_check(struct pairs *pairs, struct layout layout)
{
    pairs_check_layouts(pairs, &layout, 1);
}

void pairs_check_new(struct pairs *pairs, enum distribution distribution, struct shape shape)
{
    pairs_fill(pairs, distribution, shape);
    pairs_check(pairs, pairs_layout(pairs));
}

void pairs_check_spoiled(struct pairs *pairs, void (*spoil)(struct pairs *pairs, size_t way),
                         size_t way, struct fault fault)
{
    solve(pairs);
    spoil(pairs, way);
    pairs_remark(pairs, "spoiled in way %zu", way);
    call(pairs, pairs_layout(pairs), &fault);
}

void pairs_check_count_sources(struct pairs *pairs,
                               void (*check_new)(struct pairs *pairs, size_t count))
{
    const size_t most = pairs->limits.length;
    const uint64_t sources[] = {0, 777, most / 2, 1, most - 1};
    for (size_t i = 0; i < scaled(LENGTH(sources), 3); i++) {
        pairs_set_count_source(pairs, &sources[i]);
        check_new(pairs, most);
    }
    /* The count caps the source, whose upper half matters. */
    pairs_set_count_source(pairs, &(uint64_t){((uint64_t)1 << 32) + 1});
    check_new(pairs, most / 3);
    pairs_set_count_source(pairs, &(uint64_t){1});
    pairs_set_count_source(pairs, NULL);
    check_new(pairs, 100);
}

/* Seeded choices. */

/* Aligned arrays have paths of their own, so they are as likely as all others together. */
static struct placement random_placement(struct pairs *pairs, bool aligned, size_t step)
{
    struct placement placement = {.in_place = random_below(&pairs->random, 2)};
    if (!aligned) {
        placement.in_shift = step * random_below(&pairs->random, 8);
        placement.out_shift = step * random_below(&pairs->random, 8);
    }
    return placement;
}

struct layout pairs_layout(struct pairs *pairs)
{
    const bool aligned = random_below(&pairs->random, 2);
    struct layout layout = {.keys = random_placement(pairs, aligned, 1)};
    layout.values = random_placement(pairs, aligned, random_below(&pairs->random, 2) ? 1 : 4);
    layout.no_keys_out = random_below(&pairs->random, 2);
    layout.no_offsets_out = random_below(&pairs->random, 4) == 0;
    return layout;
}
