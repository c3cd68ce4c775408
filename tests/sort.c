/* Sort against a serial stable sort. On a GPU every input goes through two plans: the one tuned
 * for that GPU, and the one for GPUs with little shared memory. */
#include "tests/support/array.h"
#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/reference.h"

#include <inttypes.h>
#include <stdlib.h>

enum { NATIVE, PORTABLE, TUNINGS };

struct kind {
    parprim_type key;
    size_t value_bytes;
};

/* One of each key width alone, and pairs of each value width. */
static const struct kind kinds[] = {
    {PARPRIM_U32, 0}, {PARPRIM_U64, 0}, {PARPRIM_F32, 4}, {PARPRIM_I64, 8},
    {PARPRIM_I16, 0}, {PARPRIM_U8, 0},  {PARPRIM_I8, 8},  {PARPRIM_F16, 4},
};

/* The keys or the values of a sort. */
struct column {
    const char *in_name, *out_name;
    struct array in, out;
    void *input, *expected;
    size_t bytes;
};

struct rig {
    const struct backend *backend;
    struct column keys, values;
    parprim_plan *plans[TUNINGS];
    const struct type *type;
    unsigned flags;
    size_t max_count, count;
    const char *distribution;
    uint64_t seed;
};

struct placement {
    size_t in_shift, out_shift; /* in keys, or in 4-byte words of values */
    bool in_place;
};

struct layout {
    struct placement keys, values;
    size_t excess; /* items that the call names but the count source leaves out */
};

static const struct layout apart = {0};
static const struct layout in_place = {.keys.in_place = true, .values.in_place = true};

static struct column make_column(const struct backend *backend, const char *in_name,
                                 const char *out_name, size_t bytes)
{
    return (struct column){.in_name = in_name,
                           .out_name = out_name,
                           .in = array_create(backend, bytes),
                           .out = array_create(backend, bytes),
                           .input = case_alloc(bytes),
                           .expected = case_alloc(bytes)};
}

static struct rig make_rig(const struct backend *backend, size_t count)
{
    return (struct rig){.backend = backend,
                        .keys = make_column(backend, "keys_in", "keys_out", 8 * count),
                        .values = make_column(backend, "values_in", "values_out", 8 * count)};
}

static int tunings(const struct rig *rig)
{
    return rig->backend->is_gpu ? TUNINGS : 1;
}

static void drop_plans(struct rig *rig)
{
    for (int tuning = 0; tuning < TUNINGS; tuning++) {
        MUST(parprim_plan_destroy(rig->plans[tuning]));
        rig->plans[tuning] = NULL;
    }
}

static void plan(struct rig *rig, struct kind kind, unsigned flags, size_t max_count)
{
    drop_plans(rig);
    rig->type = &types[kind.key];
    rig->keys.bytes = rig->type->bytes;
    rig->values.bytes = kind.value_bytes;
    rig->flags = flags;
    rig->max_count = max_count;
    tap_label("%s+%zu, flags 0x%x, max_count %zu", rig->type->name, kind.value_bytes, flags,
              max_count);
    for (int tuning = 0; tuning < tunings(rig); tuning++) {
        if (tuning == PORTABLE)
            setenv("PARPRIM_TUNING", "portable", 1);
        const parprim_status status =
            parprim_plan_sort(rig->backend->context, &rig->plans[tuning], kind.key,
                              kind.value_bytes, max_count, flags);
        unsetenv("PARPRIM_TUNING");
        MUST(status);
    }
}

static unsigned direction(size_t turn)
{
    return turn % 2 ? PARPRIM_DESCENDING : 0;
}

static void new_input(struct rig *rig, enum distribution distribution, size_t count)
{
    rig->count = count;
    rig->distribution = distribution_names[distribution];
    fill_keys(rig->type, distribution, rig->keys.input, count, ++rig->seed);
    fill_values(rig->values.bytes, rig->values.input, count);
    reference_sort(rig->type, rig->values.bytes, rig->flags, rig->keys.expected,
                   rig->values.expected, rig->keys.input, rig->values.input, count);
}

/* Returns the output's address. */
static void *place(struct column *column, struct placement placement, size_t unit, size_t count)
{
    const size_t bytes = count * column->bytes;
    if (column->bytes == 0)
        return NULL;
    void *in = array_put(&column->in, column->input, bytes, placement.in_shift * unit);
    return placement.in_place ? in
                              : array_put(&column->out, NULL, bytes, placement.out_shift * unit);
}

static void expect(struct column *column, struct placement placement, size_t count)
{
    if (column->bytes == 0)
        return;
    if (placement.in_place) {
        array_expect(&column->in, column->in_name, column->expected, column->bytes, count,
                     column->input);
    } else {
        array_expect(&column->out, column->out_name, column->expected, column->bytes, count, NULL);
        array_expect_untouched(&column->in, column->in_name, column->input);
    }
}

static void check_tuning(struct rig *rig, int tuning, struct layout layout)
{
    const size_t named = rig->count + layout.excess;
    tap_label("%s+%zu, flags 0x%x, %s, count %zu of %zu, seed %" PRIu64 ", shifts %zu and %zu%s%s",
              rig->type->name, rig->values.bytes, rig->flags, rig->distribution, rig->count,
              rig->max_count, rig->seed, layout.keys.in_shift, layout.keys.out_shift,
              layout.keys.in_place ? ", in place" : "", tuning == PORTABLE ? ", portable" : "");
    void *keys_out = place(&rig->keys, layout.keys, rig->keys.bytes, named);
    void *values_out = place(&rig->values, layout.values, 4, named);
    MUST(parprim_sort(rig->plans[tuning], keys_out, values_out, rig->keys.in.data,
                      values_out ? rig->values.in.data : NULL, named, rig->backend->stream));
    expect(&rig->keys, layout.keys, rig->count);
    expect(&rig->values, layout.values, rig->count);
}

static void check(struct rig *rig, struct layout layout)
{
    for (int tuning = 0; tuning < tunings(rig); tuning++)
        check_tuning(rig, tuning, layout);
}

/* Sorts a new input, in place or not by chance. */
static void check_new(struct rig *rig, enum distribution distribution, size_t count)
{
    new_input(rig, distribution, count);
    check(rig, scramble(rig->seed) % 2 ? in_place : apart);
}

/* Orders written out by hand, so that they check the reference as well. */
static void test_float_order(const struct backend *backend)
{
    enum { COUNT = 10 };
    static const uint32_t keys[COUNT] = {
        0x00000000, 0x80000000, 0x00000000, 0x80000000, /* +0 -0 +0 -0 */
        0xffc00000, 0x7fc00001, 0x7f800000, 0xff800000, /* -NaN +NaN +infinity -infinity */
        0x7f800001, 0x80000001,                         /* +NaN, a negative subnormal */
    };
    static const size_t orders[][COUNT] = {
        {7, 9, 1, 3, 0, 2, 6, 8, 5, 4}, /* keys alone */
        {4, 5, 8, 6, 0, 2, 1, 3, 9, 7}, /* keys alone, descending */
        {7, 9, 0, 1, 2, 3, 6, 4, 5, 8}, /* pairs */
        {4, 5, 8, 6, 0, 1, 2, 3, 9, 7}, /* pairs, descending */
    };
    struct rig rig = make_rig(backend, COUNT);
    for (size_t i = 0; i < LENGTH(orders); i++) {
        plan(&rig, (struct kind){PARPRIM_F32, i / 2 * 4}, direction(i), COUNT);
        new_input(&rig, SPECIALS, COUNT);
        memcpy(rig.keys.input, keys, sizeof keys);
        for (size_t j = 0; j < COUNT; j++) {
            set_item(rig.keys.expected, 4, j, keys[orders[i][j]]);
            set_item(rig.values.expected, 4, j, get_item(rig.values.input, 4, orders[i][j]));
        }
        check(&rig, apart);
    }
    drop_plans(&rig);
}

static void test_matrix(const struct backend *backend)
{
    static const size_t counts[] = {700, 40009, 0, 1, 2, 5, 33, 6001};
    struct rig rig = make_rig(backend, 40009);
    for (int key = 0; key < TYPE_COUNT; key++) {
        for (size_t variant = 0; variant < 6; variant++) {
            /* A quick run has each type in both directions, but each value width in one. */
            if (scaled(false, (variant + variant / 2 + (size_t)key) % 2))
                continue;
            plan(&rig, (struct kind){(parprim_type)key, variant / 2 * 4}, direction(variant),
                 40009);
            for (size_t i = 0; i < scaled(LENGTH(counts), 2); i++) {
                check_new(&rig, SPECIALS, counts[i]);
                if (scaled(true, i == 1))
                    check_new(&rig, UNIFORM, counts[i]);
            }
        }
    }
    drop_plans(&rig);
}

static void test_small_sizes(const struct backend *backend)
{
    struct rig rig = make_rig(backend, 20000);
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        const size_t step = scaled(i == 0 ? 1 : 23, 997);
        plan(&rig, kinds[i], direction(i), 20000);
        for (size_t count = 0; count <= 20000; count += count < 2100 ? step : scaled(311, 5003))
            check_new(&rig, count % 3 ? UNIFORM : AND_OF_WORDS, count);
        /* Whatever the tuning, tiles and buckets are multiples of a block of threads. */
        for (size_t edge = 512; i < scaled(3, 0) && edge < 20000; edge += 512)
            for (size_t count = edge - 1; count <= edge + 1; count++)
                check_new(&rig, UNIFORM, count);
    }
    drop_plans(&rig);
}

/* Each size has a plan of its own, with no room to spare. */
static void test_powers_of_two(const struct backend *backend)
{
    const size_t top = (size_t)1 << scaled(20, 14);
    struct rig rig = make_rig(backend, top + 1);
    for (size_t i = 0; i < 3; i++) {
        for (size_t power = 1; power <= top >> i; power *= scaled(2, 64)) {
            for (size_t count = power - 1; count <= power + 1; count++) {
                plan(&rig, kinds[i], direction(count), count);
                check_new(&rig, UNIFORM, count);
            }
        }
        MUST(parprim_sort(rig.plans[NATIVE], NULL, NULL, NULL, NULL, 0, backend->stream));
    }
    drop_plans(&rig);
}

static void test_distributions(const struct backend *backend)
{
    static const struct kind more[] = {{PARPRIM_F32, 0}, {PARPRIM_F64, 0}, {PARPRIM_BF16, 0}};
    struct rig rig = make_rig(backend, 300007);
    for (size_t i = 0; i < scaled(LENGTH(kinds) + LENGTH(more), 6); i++) {
        plan(&rig, i < LENGTH(kinds) ? kinds[i] : more[i - LENGTH(kinds)], direction(i), 300007);
        for (size_t d = 0; d < DISTRIBUTION_COUNT; d++) {
            if (scaled(true, i < 2 || d == GIANT_BUCKET))
                check_new(&rig, (enum distribution)d, rig.max_count - d);
            if (scaled(true, false))
                check_new(&rig, (enum distribution)d, 3000 + 2000 * d);
        }
    }
    drop_plans(&rig);
}

static void test_millions(const struct backend *backend)
{
    static const struct {
        struct kind kind;
        enum distribution distribution;
        size_t count;
    } runs[] = {
        {{PARPRIM_U32, 0}, UNIFORM, 6000011},      {{PARPRIM_U64, 0}, UNIFORM, 3000017},
        {{PARPRIM_I32, 0}, GIANT_BUCKET, 2000000}, {{PARPRIM_I64, 0}, GIANT_BUCKET, 2000000},
        {{PARPRIM_U32, 0}, AND_OF_WORDS, 2000000}, {{PARPRIM_U64, 0}, AND_OF_WORDS, 2000000},
        {{PARPRIM_U32, 0}, FEW_DISTINCT, 2000000}, {{PARPRIM_U64, 0}, OUTLIERS, 2000000},
        {{PARPRIM_F32, 0}, NORMAL, 3000000},       {{PARPRIM_F64, 0}, NORMAL, 2000000},
        {{PARPRIM_U16, 0}, UNIFORM, 2000000},      {{PARPRIM_I8, 0}, UNIFORM, 2000000},
        {{PARPRIM_U32, 4}, NARROW_RANGE, 2000000}, {{PARPRIM_F64, 8}, SPECIALS, 2000000},
    };
    struct rig rig = make_rig(backend, scaled(runs[0].count, 1300003));
    for (size_t i = 0; i < scaled(LENGTH(runs), 2); i++) {
        const size_t count = scaled(runs[i].count, 1300003);
        plan(&rig, runs[i].kind, direction(i / 2), count);
        new_input(&rig, runs[i].distribution, count);
        check_tuning(&rig, NATIVE, apart);
        if (scaled(true, false))
            check(&rig, in_place);
    }
    drop_plans(&rig);
}

/* Odd word shifts leave 8-byte values at 4-byte alignment. */
static void test_layouts(const struct backend *backend)
{
    static const struct layout layouts[] = {
        {{1, 3, false}, {1, 3, false}, 0}, {{3, 0, true}, {1, 0, true}, 0},
        {{0, 0, true}, {0, 1, false}, 0},  {{0, 1, false}, {0, 0, true}, 0},
        {{1, 1, false}, {1, 1, false}, 0}, {{1, 0, false}, {3, 0, false}, 0},
        {{0, 0, true}, {0, 0, true}, 0},   {{2, 7, false}, {2, 2, false}, 0},
    };
    static const size_t counts[] = {5, 30011, 2500, 200003};
    struct rig rig = make_rig(backend, 200003);
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        plan(&rig, kinds[i], direction(i + 1), 200003);
        for (size_t j = 0; j < scaled(LENGTH(counts), 2); j++) {
            new_input(&rig, (i + j / 2) % 2 ? UNIFORM : GIANT_BUCKET, counts[j]);
            for (size_t k = 0; k < scaled(LENGTH(layouts), 4); k++)
                check(&rig, layouts[k]);
        }
    }
    drop_plans(&rig);
}

static void set_count_source(struct rig *rig, const uint64_t *source)
{
    for (int tuning = 0; tuning < tunings(rig); tuning++)
        MUST(parprim_plan_set_count_source(rig->plans[tuning], source));
}

static void check_count_source(struct rig *rig, struct array *source)
{
    const uint64_t counts[] = {0, 777, rig->max_count / 2, 1, rig->max_count - 1};
    set_count_source(rig, array_put(source, NULL, 8, 0));
    for (size_t i = 0; i < scaled(LENGTH(counts), 3); i++) {
        struct layout layout = (rig->seed + i / 2) % 2 ? in_place : apart;
        layout.excess = rig->max_count - counts[i];
        new_input(rig, i % 4 ? GIANT_BUCKET : UNIFORM, counts[i]);
        array_put(source, &counts[i], 8, 0);
        check(rig, layout);
        array_expect_untouched(source, "the count source", &counts[i]);
    }
    /* The count caps the source, whose upper half matters. */
    array_put(source, &(uint64_t){((uint64_t)1 << 32) + 1}, 8, 0);
    check_new(rig, UNIFORM, rig->max_count / 3);
    array_put(source, &(uint64_t){1}, 8, 0);
    set_count_source(rig, NULL);
    check_new(rig, UNIFORM, 100);
}

static void test_count_source(const struct backend *backend)
{
    const size_t most = scaled(200003, 50021);
    struct rig rig = make_rig(backend, most);
    struct array source = array_create(backend, sizeof(uint64_t));
    /* The excess items are unsorted, so sorting them by mistake shows. */
    fill_keys(&types[PARPRIM_U64], UNIFORM, rig.keys.input, most, 0);
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        plan(&rig, kinds[i], direction(i), most);
        check_count_source(&rig, &source);
        plan(&rig, kinds[i], direction(i + 1), 2000);
        check_count_source(&rig, &source);
    }
    drop_plans(&rig);
}

static void test_external_workspace(const struct backend *backend)
{
    const size_t most = scaled(300007, 70001);
    struct rig rig = make_rig(backend, most);
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        plan(&rig, kinds[i], direction(i) | PARPRIM_EXTERNAL_WORKSPACE, most);
        for (int tuning = 0; tuning < tunings(&rig); tuning++) {
            size_t bytes = 0;
            MUST(parprim_plan_workspace_bytes(rig.plans[tuning], &bytes));
            struct array workspace = array_create(backend, bytes);
            for (size_t round = 0; round < scaled(2, 1); round++) {
                array_put_garbage(&workspace, 16 + 32 * round, i + round);
                MUST(parprim_plan_set_workspace(rig.plans[tuning], workspace.data, bytes));
                new_input(&rig, round ? UNIFORM : GIANT_BUCKET, most);
                check_tuning(&rig, tuning, round ? apart : in_place);
                array_get(&workspace, "the workspace");
            }
        }
    }
    drop_plans(&rig);
}

/* One copy of the keys and values plus 10% and 4 MiB; pairs may add two arrays of indices. */
static void test_workspace_bound(const struct backend *backend)
{
    static const size_t counts[] = {0, 1000, 1000000, (size_t)1 << 28, ((size_t)1 << 32) + 42};
    struct rig rig = {.backend = backend};
    for (size_t i = 0; i < LENGTH(kinds) * LENGTH(counts); i++) {
        const size_t count = counts[i % LENGTH(counts)];
        plan(&rig, kinds[i / LENGTH(counts)], PARPRIM_EXTERNAL_WORKSPACE, count);
        const size_t copy = count * (rig.keys.bytes + rig.values.bytes);
        const size_t indices = rig.values.bytes ? 2 * count * (count > UINT32_MAX ? 8 : 4) : 0;
        const size_t bound = copy + copy / 10 + 4 * MIB + indices;
        for (int tuning = 0; tuning < tunings(&rig); tuning++) {
            size_t bytes = 0;
            MUST(parprim_plan_workspace_bytes(rig.plans[tuning], &bytes));
            if (bytes > bound)
                tap_fail("the workspace has %zu bytes, above the bound of %zu", bytes, bound);
        }
    }
    drop_plans(&rig);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"zeros, infinities and NaNs", test_float_order, ON_BOTH},
        {"every key type, value width and direction", test_matrix, ON_BOTH},
        {"sizes up to 20,000", test_small_sizes, ON_BOTH},
        {"round every power of two", test_powers_of_two, ON_BOTH},
        {"distributions", test_distributions, ON_BOTH},
        {"millions of keys", test_millions, ON_BOTH},
        {"misaligned and in place", test_layouts, ON_BOTH},
        {"count source", test_count_source, ON_BOTH},
        {"external workspace", test_external_workspace, ON_BOTH},
        {"workspace bound", test_workspace_bound, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
