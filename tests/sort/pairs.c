/* The harness of the primitives that rearrange keys and values. */
#include "tests/sort/pairs.h"

#include "tests/support/random.h"
#include "tests/support/refusal.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const struct layout apart = {0};
const struct layout in_place = {.keys.in_place = true, .values.in_place = true};

struct rig rig_create(const struct backend *backend, const struct primitive *primitive)
{
    return (struct rig){
        .backend = backend,
        .primitive = primitive,
        .count_source = buffer_create(backend, "the count source"),
        .keys = {buffer_create(backend, "keys_in"), buffer_create(backend, "keys_out")},
        .values = {buffer_create(backend, "values_in"), buffer_create(backend, "values_out")},
        .guide = buffer_create(backend, "the offsets or bucket numbers"),
        .offsets_out = buffer_create(backend, "offsets_out"),
    };
}

void rig_finish(struct rig *rig)
{
    for (int tuning = 0; tuning < TUNINGS; tuning++) {
        MUST(parprim_plan_destroy(rig->plans[tuning]));
        MUST(parprim_free(rig->backend->context, rig->workspaces[tuning].block));
        rig->plans[tuning] = NULL;
        rig->workspaces[tuning].block = NULL;
    }
}

int rig_tunings(const struct rig *rig)
{
    return rig->backend->is_gpu ? TUNINGS : 1;
}

static bool gives_indices(const struct rig *rig)
{
    return rig->kind.flags & PARPRIM_INDICES;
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

static struct text describe_plan(const struct rig *rig, int tuning)
{
    struct text text = {0};
    append(&text, "%s %s+%zu, flags 0x%x%s", rig->primitive->name, rig->order.key->name,
           rig->kind.value_bytes, rig->kind.flags, tuning == PORTABLE ? ", portable" : "");
    if (rig->kind.end_bit)
        append(&text, ", bits %u to %u", rig->kind.begin_bit, rig->kind.end_bit);
    append_shape(&text, "planned for", &rig->limits);
    return text;
}

static void label_call(const struct rig *rig, int tuning, const struct layout *layout)
{
    struct text text = describe_plan(rig, tuning);
    append_shape(&text, "called with", &rig->shape);
    if (rig->count_source.count)
        append(&text, ", count source %" PRIu64, get_item(rig->count_source.items, 8, 0));
    append(&text, "; %s, seed %" PRIu64 "%s%s", rig->distribution, rig->seed,
           rig->remark[0] ? ", " : "", rig->remark);
    append_placement(&text, "keys", layout->keys);
    if (rig->kind.value_bytes)
        append_placement(&text, "values", layout->values);
    tap_label("%s%s%s", text.characters, layout->no_keys_out ? "; no keys_out" : "",
              layout->no_offsets_out ? "; no offsets_out" : "");
}

void rig_remark(struct rig *rig, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(rig->remark, sizeof rig->remark, format, arguments);
    va_end(arguments);
}

/* Plans and inputs. */

void rig_plan(struct rig *rig, struct kind kind, struct shape limits)
{
    rig_finish(rig);
    rig->kind = kind;
    rig->limits = limits;
    rig->order = (struct order){&types[kind.key], kind.flags & PARPRIM_DESCENDING,
                                kind.value_bytes == 0, kind.begin_bit, kind.end_bit};
    rig->count_source.count = 0;
    for (int tuning = 0; tuning < rig_tunings(rig); tuning++) {
        tap_label("%s", describe_plan(rig, tuning).characters);
        if (tuning == PORTABLE)
            setenv("PARPRIM_TUNING", "portable", 1);
        const parprim_status status = rig->primitive->plan(rig, &rig->plans[tuning]);
        unsetenv("PARPRIM_TUNING");
        MUST(status);
    }
}

static size_t span_of(const struct shape *shape)
{
    if (shape->length_b)
        return shape->pitch + shape->length_b;
    return shape->rows ? (shape->rows - 1) * shape->pitch + shape->length : 0;
}

/* Indices are expected to move as these values would, which the library never sees. */
static void fill_positions(struct buffer *values, const struct shape *shape)
{
    for (size_t i = 0; i < values->count; i++) {
        const bool in_b = shape->length_b && i >= shape->pitch;
        set_item(values->items, values->item_bytes, i,
                 in_b ? shape->length + (i - shape->pitch) : i % shape->pitch);
    }
}

void rig_fill(struct rig *rig, enum distribution distribution, struct shape shape)
{
    const struct type *key = rig->order.key;
    const size_t span = span_of(&shape);
    rig->shape = shape;
    rig->distribution = distribution_names[distribution];
    rig->remark[0] = '\0';
    fill_keys(key, distribution, buffer_resize(&rig->keys.in, key->bytes, span), span, ++rig->seed);
    buffer_resize(&rig->values.in, rig->kind.value_bytes, span);
    if (gives_indices(rig))
        fill_positions(&rig->values.in, &shape);
    else
        fill_values(rig->kind.value_bytes, rig->values.in.items, span);
}

void rig_make_equal(struct rig *rig, size_t first, size_t count)
{
    for (size_t i = 1; i < count; i++)
        copy_item(rig->keys.in.items, first + i, rig->keys.in.items, first, rig->order.key->bytes);
}

void rig_set_count_source(struct rig *rig, const uint64_t *count)
{
    rig->count_source.count = 0;
    const uint64_t *source = count ? buffer_send_count(&rig->count_source, *count) : NULL;
    for (int tuning = 0; tuning < rig_tunings(rig); tuning++)
        MUST(parprim_plan_set_count_source(rig->plans[tuning], source));
}

size_t rig_live_count(const struct rig *rig)
{
    const size_t most =
        rig->count_source.count ? get_item(rig->count_source.items, 8, 0) : SIZE_MAX;
    return lesser(rig->shape.length, most);
}

/* Calls. */

static void solve(struct rig *rig)
{
    const size_t span = rig->keys.in.count;
    if (span >= rig->source_capacity) {
        rig->source_capacity += span + 1;
        rig->sources = case_alloc(rig->source_capacity * sizeof *rig->sources);
    }
    for (size_t i = 0; i < span; i++)
        rig->sources[i] = UNTOUCHED;
    rig->out_count = rig->primitive->solve(rig);
}

static void predict(const struct rig *rig, struct column *column, bool is_in_place)
{
    const size_t bytes = column->in.item_bytes;
    const unsigned char *in = column->in.items;
    unsigned char *out = buffer_resize(&column->out, bytes, rig->out_count);
    const size_t *sources = rig->sources;
    for (size_t i = 0, count = bytes ? rig->out_count : 0; i < count; i++) {
        if (sources[i] != UNTOUCHED)
            copy_item(out, i, in, sources[i], bytes);
        else if (is_in_place)
            copy_item(out, i, in, i, bytes);
        else
            memset(out + i * bytes, POISON, bytes);
    }
}

static struct layout allowed(const struct rig *rig, struct layout layout)
{
    const bool may_alias = rig->primitive->works_in_place;
    layout.no_keys_out = layout.no_keys_out && gives_indices(rig);
    layout.no_offsets_out = layout.no_offsets_out && rig->offsets_out.count;
    layout.keys.in_place = layout.keys.in_place && may_alias && !layout.no_keys_out;
    layout.values.in_place = layout.values.in_place && may_alias && !gives_indices(rig);
    return layout;
}

/* Returns the output's address. */
static void *place(struct column *column, struct placement placement, size_t unit,
                   const unsigned char **in)
{
    unsigned char *sent = in ? buffer_send(&column->in, placement.in_shift * unit) : NULL;
    if (in)
        *in = sent;
    return placement.in_place ? sent : buffer_poison(&column->out, placement.out_shift * unit);
}

static struct pointers place_arrays(struct rig *rig, const struct layout *layout)
{
    struct pointers at = {0};
    void *keys_out = place(&rig->keys, layout->keys, word_bytes(rig->order.key), &at.keys_in);
    at.keys_out = layout->no_keys_out ? NULL : keys_out;
    if (gives_indices(rig))
        at.values_out = place(&rig->values, layout->values, rig->kind.value_bytes, NULL);
    else if (rig->kind.value_bytes)
        at.values_out = place(&rig->values, layout->values, 1, &at.values_in);
    if (rig->guide.count)
        at.guide = buffer_send(&rig->guide, layout->keys.out_shift * rig->guide.item_bytes);
    if (rig->offsets_out.count && !layout->no_offsets_out)
        at.offsets_out =
            buffer_poison(&rig->offsets_out, layout->keys.in_shift * rig->offsets_out.item_bytes);
    return at;
}

static void lend_workspace(struct rig *rig, int tuning)
{
    struct array *workspace = &rig->workspaces[tuning];
    size_t bytes = 0;
    MUST(parprim_plan_workspace_bytes(rig->plans[tuning], &bytes));
    if (!workspace->block)
        *workspace = array_create(rig->backend, bytes);
    array_put_garbage(workspace, bytes, 16 + rig->seed % 3 * 16, rig->seed);
    MUST(parprim_plan_set_workspace(rig->plans[tuning], workspace->data, bytes));
}

static void expect_output(struct array *array, const struct buffer *expected, bool specified)
{
    if (specified)
        array_expect(array, expected->name, expected->items, expected->item_bytes, expected->count,
                     NULL);
    else
        array_get(array, expected->name);
}

static void expect_arrays(struct rig *rig, const struct layout *layout, bool specified)
{
    struct column *keys = &rig->keys;
    struct column *values = &rig->values;
    if (!layout->no_keys_out)
        expect_output(layout->keys.in_place ? &keys->in.array : &keys->out.array, &keys->out,
                      specified);
    if (rig->kind.value_bytes)
        expect_output(layout->values.in_place ? &values->in.array : &values->out.array,
                      &values->out, specified);
    if (rig->offsets_out.count && !layout->no_offsets_out)
        expect_output(&rig->offsets_out.array, &rig->offsets_out, specified);

    if (!layout->keys.in_place)
        buffer_expect(&keys->in);
    if (rig->kind.value_bytes && !layout->values.in_place && !gives_indices(rig))
        buffer_expect(&values->in);
    if (rig->guide.count)
        buffer_expect(&rig->guide);
    if (rig->count_source.count)
        buffer_expect(&rig->count_source);
}

/* `fault` is NULL for right input. */
static void call(struct rig *rig, struct layout wanted, const struct fault *fault)
{
    const struct layout layout = allowed(rig, wanted);
    const bool lends = rig->kind.flags & PARPRIM_EXTERNAL_WORKSPACE;
    predict(rig, &rig->keys, layout.keys.in_place);
    predict(rig, &rig->values, layout.values.in_place);
    for (int tuning = 0; tuning < rig_tunings(rig); tuning++) {
        label_call(rig, tuning, &layout);
        const struct pointers at = place_arrays(rig, &layout);
        if (lends)
            lend_workspace(rig, tuning);
        const parprim_status status = rig->primitive->run(rig, rig->plans[tuning], &at);
        if (fault)
            check_data_fault(rig->backend, status, fault->call, fault->cause, __FILE__, __LINE__);
        else
            MUST(status);
        expect_arrays(rig, &layout, !fault);
        if (lends)
            array_get(&rig->workspaces[tuning], "the workspace");
    }
}

void rig_check_layouts(struct rig *rig, const struct layout *layouts, size_t count)
{
    solve(rig);
    for (size_t i = 0; i < count; i++)
        call(rig, layouts[i], NULL);
}

void rig_check(struct rig *rig, struct layout layout)
{
    rig_check_layouts(rig, &layout, 1);
}

void rig_check_new(struct rig *rig, enum distribution distribution, struct shape shape)
{
    rig_fill(rig, distribution, shape);
    rig_check(rig, rig_layout(rig));
}

void rig_check_spoiled(struct rig *rig, void (*spoil)(struct rig *rig, size_t way), size_t way,
                       struct fault fault)
{
    solve(rig);
    spoil(rig, way);
    rig_remark(rig, "spoiled in way %zu", way);
    call(rig, rig_layout(rig), &fault);
}

void rig_check_count_sources(struct rig *rig, void (*check_new)(struct rig *rig, size_t count))
{
    const size_t most = rig->limits.length;
    const uint64_t sources[] = {0, 777, most / 2, 1, most - 1};
    for (size_t i = 0; i < scaled(LENGTH(sources), 3); i++) {
        rig_set_count_source(rig, &sources[i]);
        check_new(rig, most);
    }
    /* The count caps the source, whose upper half matters. */
    rig_set_count_source(rig, &(uint64_t){((uint64_t)1 << 32) + 1});
    check_new(rig, most / 3);
    rig_set_count_source(rig, &(uint64_t){1});
    rig_set_count_source(rig, NULL);
    check_new(rig, 100);
}

/* Seeded choices. */

size_t rig_below(struct rig *rig, size_t limit)
{
    return random_below(&rig->random, limit);
}

size_t rig_size(struct rig *rig, size_t most)
{
    return random_zipf(&rig->random, most + 1) - 1;
}

enum distribution rig_distribution(struct rig *rig)
{
    return (enum distribution)rig_below(rig, DISTRIBUTION_COUNT);
}

/* Aligned arrays have paths of their own, so they are as likely as all others together. */
static struct placement random_placement(struct rig *rig, bool aligned, size_t step)
{
    struct placement placement = {.in_place = rig_below(rig, 2)};
    if (!aligned) {
        placement.in_shift = step * rig_below(rig, 8);
        placement.out_shift = step * rig_below(rig, 8);
    }
    return placement;
}

struct layout rig_layout(struct rig *rig)
{
    const bool aligned = rig_below(rig, 2);
    struct layout layout = {.keys = random_placement(rig, aligned, 1)};
    layout.values = random_placement(rig, aligned, rig_below(rig, 2) ? 1 : 4);
    layout.no_keys_out = rig_below(rig, 2);
    layout.no_offsets_out = rig_below(rig, 4) == 0;
    return layout;
}
