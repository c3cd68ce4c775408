/* Histograms, against exact division and a textbook binary search. */
#include "tests/elementwise/reference.h"
#include "tests/sort/reference.h"
#include "tests/support/rig.h"

#include <inttypes.h>

/* Round the sizes at which counters lose copies, leave the chip, or are shared by threads. */
static const size_t bin_counts[] = {1, 7, 256, 385, 4095, 8193, 12288, 12289, 40000};

struct histogram_trial {
    struct array counts, in, edges;
    const struct type *type;
    size_t bins;
    bool is_even, is_wrong;
    wide low, high; /* whole for floats too, so that the reference is exact */
    uint64_t random;
};

static uint64_t item_of(const struct type *type, wide value)
{
    return is_float(type) ? nearest_float(type, (double)value) : (uint64_t)value;
}

/* Half of the items are on an edge or next to one. Even floats are whole or far from the edges. */
static void make_items(struct histogram_trial *trial, size_t count)
{
    const struct type *type = trial->type;
    void *items = array_resize(&trial->in, type->bytes, count);
    for (size_t i = 0; i < count; i++) {
        const uint64_t edge =
            i % 16 == 1 ? trial->bins : random_below(&trial->random, trial->bins + 1);
        const int nudge = (int)random_below(&trial->random, 3) - 1;
        uint64_t item = 0;
        if (i % 2 && trial->is_even)
            item = item_of(type, trial->low +
                                     (trial->high - trial->low) * edge / (wide)trial->bins + nudge);
        else if (i % 2)
            item = get_item(trial->edges.items, type->bytes, edge) + (uint64_t)nudge;
        else if (trial->is_even && is_float(type))
            item = special_item(type, &trial->random);
        else
            item = awkward_item(type, &trial->random);
        set_item(items, type->bytes, i, item);
    }
}

static void choose_edges(struct histogram_trial *trial, size_t type, size_t bins,
                         enum distribution distribution)
{
    trial->type = &types[type];
    trial->bins = bins;
    trial->is_even = false;
    void *edges = array_resize(&trial->edges, trial->type->bytes, bins + 1);
    fill_keys(trial->type, distribution, edges, bins + 1, random_next(&trial->random));
    for (size_t i = 0; is_float(trial->type) && i <= bins; i++)
        if ((get_item(edges, trial->type->bytes, i) & ~trial->type->sign) > trial->type->infinity)
            set_item(edges, trial->type->bytes, i, trial->type->infinity);
    if (!trial->is_wrong)
        reference_order_keys(&(struct order){.key = trial->type}, edges, bins + 1);
}

static void choose_range(struct histogram_trial *trial, size_t type, size_t bins, wide low,
                         wide high)
{
    trial->type = &types[type];
    trial->bins = bins;
    trial->is_even = true;
    trial->low = low;
    trial->high = high;
}

static bool is_on_last_edge(const struct histogram_trial *trial, size_t i)
{
    const struct type *type = trial->type;
    const uint64_t item = get_item(trial->in.items, type->bytes, i);
    if (!trial->is_even)
        return reference_compare(&(struct order){.key = type},
                                 array_item(&trial->edges, trial->bins), &item) == 0;
    return is_float(type) ? float_value(type, item) == (double)trial->high
                          : integer_value(type, item) == trial->high;
}

static size_t bin_of(const struct histogram_trial *trial, size_t i)
{
    const struct type *type = trial->type;
    const uint64_t item = get_item(trial->in.items, type->bytes, i);
    if (!trial->is_even) {
        const struct order order = {.key = type};
        size_t reached = 0;
        for (size_t end = trial->bins + 1; reached < end;) {
            const size_t middle = (reached + end) / 2;
            if (reference_compare(&order, array_item(&trial->edges, middle), &item) > 0)
                end = middle;
            else
                reached = middle + 1;
        }
        return reached - 1;
    }
    const double number = is_float(type) ? float_value(type, item) : 0;
    if (is_float(type) && !(number >= (double)trial->low && number < (double)trial->high))
        return SIZE_MAX;
    const wide value = is_float(type) ? (wide)number : integer_value(type, item);
    return value < trial->low || value >= trial->high
               ? SIZE_MAX
               : (size_t)((value - trial->low) * (wide)trial->bins / (trial->high - trial->low));
}

/* Counts the trial's items, with a count source unless `source` is their number. */
static void check(struct histogram_trial *trial, uint64_t source)
{
    const struct type *type = trial->type;
    const size_t count = trial->in.count, bins = trial->bins;
    const uint64_t choice = random_next(&trial->random);
    const bool accumulates = choice % 3 == 0, is_closed = choice >> 63;
    tap_label("%s, %s, %zu bins, %zu items, source %" PRIu64 ", choice %" PRIu64, type->name,
              trial->is_even ? "even" : "edges", bins, count, source, choice);
    parprim_plan *plan = NULL;
    PLAN(&plan, (trial->is_even ? parprim_plan_histogram_even : parprim_plan_histogram), type->id,
         count, bins,
         PARPRIM_EXTERNAL_WORKSPACE | (accumulates ? PARPRIM_ACCUMULATE : 0) |
             (is_closed ? PARPRIM_CLOSED_LAST_BIN : 0));
    lend_workspace(plan, choice);
    if (source != count)
        set_count_source(plan, source);

    uint64_t *counts = array_resize(&trial->counts, sizeof *counts, bins);
    for (size_t bin = 0; bin < bins; bin++)
        counts[bin] = accumulates ? UINT32_MAX - bin : 0;
    uint64_t *out = (accumulates ? array_send : array_poison)(&trial->counts, choice & 8);
    const void *in = array_send(&trial->in, choice & 16 ? 0 : choice / 32 % 16 * type->bytes);
    const struct type *bound = &types[is_float(type) ? PARPRIM_F64 : PARPRIM_U64];
    const uint64_t low = item_of(bound, trial->low), high = item_of(bound, trial->high);
    if (trial->is_even)
        MUST(parprim_histogram_even(plan, out, in, &low, &high, count, bins, case_stream()));
    else if (trial->is_wrong)
        DATA_FAULT(case_backend(),
                   parprim_histogram(plan, out, in, array_send(&trial->edges, 0), count, bins,
                                     case_stream()),
                   "edges");
    else
        MUST(parprim_histogram(plan, out, in, array_send(&trial->edges, type->bytes), count, bins,
                               case_stream()));

    for (size_t i = 0; i < count && i < source; i++) {
        const size_t bin = is_closed && is_on_last_edge(trial, i) ? bins - 1 : bin_of(trial, i);
        if (bin < bins)
            counts[bin]++;
    }
    if (trial->is_wrong)
        EXPECT_GUARDS(&trial->counts);
    else
        EXPECT_HOST_COPY(&trial->counts);
    EXPECT_HOST_COPY(&trial->in);
    drop_plan(&plan);
}

static void check_new(struct histogram_trial *trial, size_t count)
{
    make_items(trial, count);
    check(trial, count);
}

TEST("floats on and beside edges", ON_BOTH)
{
    /* 49 x (2 / 98) is below 1 in F64, and the item before 98 is within the upward error. */
    static const double items[] = {-0.0, 48.99999999, 49, 49, 0x1.87fffffffffffp6, 98, -1e-300};
    static const double edges[] = {0, 49, 98};
    static const uint64_t counts[] = {2, 3};
    struct histogram_trial trial = {0};
    memcpy(array_resize(&trial.in, 8, LENGTH(items)), items, sizeof items);
    memcpy(array_resize(&trial.edges, 8, LENGTH(edges)), edges, sizeof edges);
    memcpy(array_resize(&trial.counts, 8, LENGTH(counts)), counts, sizeof counts);
    const void *in = array_send(&trial.in, 0);
    parprim_plan *even = NULL, *given = NULL;
    PLAN(&even, parprim_plan_histogram_even, PARPRIM_F64, 100, 100, 0);
    PLAN(&given, parprim_plan_histogram, PARPRIM_F64, 100, 100, 0);
    MUST(parprim_histogram_even(even, array_poison(&trial.counts, 0), in, &edges[0], &edges[2],
                                LENGTH(items), 2, backend->stream));
    EXPECT_HOST_COPY(&trial.counts);
    MUST(parprim_histogram(given, array_poison(&trial.counts, 0), in, array_send(&trial.edges, 0),
                           LENGTH(items), 2, backend->stream));
    EXPECT_HOST_COPY(&trial.counts);
}

/* The counts are NumPy's. Of equal edges at the end, the last bin takes their items. */
TEST("a closed last bin", ON_BOTH)
{
    const double *in = PUT(double, -2, -1, -0x1p-1074, -0.0, 0, 0x1p-1074, 2, 0x1.0000000000001p1);
    uint64_t *counts = device_put(NULL, 2 * sizeof *counts);
    void *stream = backend->stream;
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_histogram, PARPRIM_F64, 8, 2, PARPRIM_CLOSED_LAST_BIN);
    MUST(parprim_histogram(plan, counts, in, PUT(double, -1, 0, 2), 8, 2, stream));
    EXPECT_AT(counts, uint64_t, 2, 4);
    MUST(parprim_histogram(plan, counts, in, PUT(double, -2, 0, -0.0), 8, 2, stream));
    EXPECT_AT(counts, uint64_t, 3, 2);

    static const struct {
        double low, high;
        uint64_t counts[2];
    } ranges[] = {{0, 2, {3, 1}}, {-2, 0, {1, 4}}, {-2, -0.0, {1, 4}}, {-3, -1, {0, 2}}};
    PLAN(&plan, parprim_plan_histogram_even, PARPRIM_F64, 8, 2, PARPRIM_CLOSED_LAST_BIN);
    for (size_t i = 0; i < LENGTH(ranges); i++) {
        MUST(parprim_histogram_even(plan, counts, in, &ranges[i].low, &ranges[i].high, 8, 2,
                                    stream));
        EXPECT_AT(counts, uint64_t, ranges[i].counts[0], ranges[i].counts[1]);
    }

    PLAN(&plan, parprim_plan_histogram_even, PARPRIM_U64, 2, 2, PARPRIM_CLOSED_LAST_BIN);
    MUST(parprim_histogram_even(plan, counts, PUT(uint64_t, 0, UINT64_MAX), &(uint64_t){0},
                                &(uint64_t){UINT64_MAX}, 2, 2, stream));
    EXPECT_AT(counts, uint64_t, 1, 1);
}

TEST("even bins of every type, up to the whole 64-bit range", ON_BOTH)
{
    struct histogram_trial trial = {0};
    for (size_t type = 0; type < TYPE_COUNT; type++)
        for (size_t i = 0; i < LENGTH(bin_counts); i += scaled(1, 7)) {
            const size_t bins = bin_counts[i], count = scaled(3001, 301);
            const wide least = types[type].is_signed ? INT64_MIN : 0;
            const wide low = types[type].is_signed ? -77 : 0;
            const wide ranges[][2] = {
                {low, low + 49 * (wide)bins},
                {3, 256},
                {low, low + UINT32_MAX},
                {low, low + UINT32_MAX + 1},
                {least, least + UINT64_MAX},
                {low, low + 1 + (random_next(&trial.random) >> (2 + 3 * i))},
            };
            for (size_t j = 0; j < (is_float(&types[type]) ? 2 : LENGTH(ranges)); j++) {
                choose_range(&trial, type, bins, ranges[j][0], ranges[j][1]);
                check_new(&trial, count);
            }
        }
}

TEST("given edges of every type", ON_BOTH)
{
    struct histogram_trial trial = {0};
    for (size_t type = 0; type < TYPE_COUNT; type++)
        for (size_t i = type % scaled(1, 3); i < scaled(LENGTH(bin_counts), 6); i += scaled(1, 3)) {
            choose_edges(&trial, type, bin_counts[i],
                         i == 1           ? SPECIALS
                         : (type + i) % 3 ? UNIFORM
                                          : NORMAL);
            check_new(&trial, scaled(5003, 301));
        }
}

/* The second half of the items is one value, two in turn, or like the first half. */
TEST("many items, and crowded bins", ON_BOTH)
{
    static const parprim_type some[] = {PARPRIM_U32, PARPRIM_U8, PARPRIM_I16, PARPRIM_F64};
    const size_t count = scaled(150001, 17001);
    struct histogram_trial trial = {0};
    for (size_t i = 0; i < scaled(12, 2); i++) {
        const size_t bins = i % 5 % 2 ? 200 : 40000;
        choose_range(&trial, some[i % 4], bins, 0, 3 * (wide)bins);
        make_items(&trial, count);
        for (size_t j = count / 2; i % 3 < 2 && j < count; j++)
            set_item(trial.in.items, trial.type->bytes, j,
                     item_of(trial.type, 5 + j % (1 + i % 3) * 90));
        check(&trial, count);
    }
}

TEST("no items, sizes round a tile, and count sources", ON_BOTH)
{
    static const size_t counts[] = {0, 1, 16383, 16384, 16385};
    static const uint64_t sources[] = {0, 1, 777, ((uint64_t)1 << 32) + 1};
    struct histogram_trial trial = {0};
    for (size_t i = 0; i < scaled(4, 2); i++) {
        if (i % 2)
            choose_edges(&trial, PARPRIM_F32, i < 2 ? 100 : 20000, UNIFORM);
        else
            choose_range(&trial, PARPRIM_I32, i < 2 ? 100 : 20000, -5, 1000000);
        for (size_t j = 0; j < scaled(LENGTH(counts), 2); j++)
            check_new(&trial, counts[j]);
        make_items(&trial, scaled(17001, 1001));
        for (size_t j = 0; j < LENGTH(sources); j++)
            check(&trial, sources[j]);
    }
}

TEST("edges out of order", ON_BOTH)
{
    struct histogram_trial trial = {0};
    trial.is_wrong = true;
    for (size_t type = 0; type < TYPE_COUNT; type += scaled(1, 3)) {
        choose_edges(&trial, type, 9 + bin_counts[type % LENGTH(bin_counts)],
                     type % 2 ? REVERSED : UNIFORM);
        check_new(&trial, 1001);
    }
}

static void check_one_edge(struct histogram_trial *trial, size_t at, uint64_t edge, bool is_wrong)
{
    const size_t bytes = trial->type->bytes;
    const uint64_t before = get_item(trial->edges.items, bytes, at);
    set_item(trial->edges.items, bytes, at, edge);
    trial->is_wrong = is_wrong;
    check_new(trial, 0);
    check_new(trial, 33);
    check(trial, 0);
    set_item(trial->edges.items, bytes, at, before);
}

/* The other edges are all +0, which equals -0. */
TEST("one edge out of order, or NaN", ON_BOTH)
{
    struct histogram_trial trial = {0};
    for (size_t i = 0; i < TYPE_COUNT; i++) {
        const struct type *type = &types[i];
        const size_t bins = bin_counts[(i + 1) % scaled(LENGTH(bin_counts), 5)];
        choose_edges(&trial, i, bins, UNIFORM);
        memset(trial.edges.items, 0, (bins + 1) * type->bytes);
        for (size_t half = 0; half <= 2; half++) {
            const size_t at = bins * half / 2;
            check_one_edge(&trial, at, 1, at < bins);
            if (is_float(type)) {
                check_one_edge(&trial, at, type->sign, false);
                check_one_edge(&trial, at, type->infinity + 1, true);
                check_one_edge(&trial, at, type->ones, true);
            }
        }
    }
}
