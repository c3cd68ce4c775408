/* Histograms, against exact division and a textbook binary search. */
#include "tests/elementwise/reference.h"
#include "tests/support/buffer.h"
#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/reference.h"
#include "tests/support/refusal.h"

#include <inttypes.h>

/* Round the sizes at which counters lose copies, leave the chip, or are shared by threads. */
static const size_t bin_counts[] = {1, 7, 256, 385, 4095, 8193, 12288, 12289, 40000};

struct rig {
    const struct backend *backend;
    struct buffer counts, in, edges, source, workspace;
    const struct type *type;
    size_t bins;
    bool is_even, is_wrong;
    wide low, high; /* whole for floats too, so that the reference is exact */
    uint64_t random;
};

static struct rig rig_create(const struct backend *backend)
{
    return (struct rig){backend,
                        buffer_create(backend, "counts_out"),
                        buffer_create(backend, "in"),
                        buffer_create(backend, "edges"),
                        buffer_create(backend, "the count source"),
                        .workspace = buffer_create(backend, "the workspace")};
}

static uint64_t item_of(const struct type *type, wide value)
{
    return is_float(type) ? nearest_float(type, (double)value) : (uint64_t)value;
}

/* Half of the items are on an edge or next to one. Even floats are whole or far from the edges. */
static void make_items(struct rig *rig, size_t count)
{
    const struct type *type = rig->type;
    void *items = buffer_resize(&rig->in, type->bytes, count);
    for (size_t i = 0; i < count; i++) {
        const uint64_t edge = random_below(&rig->random, rig->bins + 1);
        const int nudge = (int)random_below(&rig->random, 3) - 1;
        uint64_t item = 0;
        if (i % 2 && rig->is_even)
            item =
                item_of(type, rig->low + (rig->high - rig->low) * edge / (wide)rig->bins + nudge);
        else if (i % 2)
            item = get_item(rig->edges.items, type->bytes, edge) + (uint64_t)nudge;
        else if (rig->is_even && is_float(type))
            item = special_item(type, &rig->random);
        else
            item = awkward_item(type, &rig->random);
        set_item(items, type->bytes, i, item);
    }
}

static void choose_edges(struct rig *rig, size_t type, size_t bins, enum distribution distribution)
{
    rig->type = &types[type];
    rig->bins = bins;
    rig->is_even = false;
    void *edges = buffer_resize(&rig->edges, rig->type->bytes, bins + 1);
    fill_keys(rig->type, distribution, edges, bins + 1, random_next(&rig->random));
    for (size_t i = 0; is_float(rig->type) && i <= bins; i++)
        if ((get_item(edges, rig->type->bytes, i) & ~rig->type->sign) > rig->type->infinity)
            set_item(edges, rig->type->bytes, i, rig->type->infinity);
    if (!rig->is_wrong)
        reference_order_keys(&(struct order){.key = rig->type}, edges, bins + 1);
}

static void choose_range(struct rig *rig, size_t type, size_t bins, wide low, wide high)
{
    rig->type = &types[type];
    rig->bins = bins;
    rig->is_even = true;
    rig->low = low;
    rig->high = high;
}

static size_t bin_of(const struct rig *rig, size_t i)
{
    const struct type *type = rig->type;
    const uint64_t item = get_item(rig->in.items, type->bytes, i);
    if (!rig->is_even) {
        const struct order order = {.key = type};
        size_t reached = 0;
        for (size_t end = rig->bins + 1; reached < end;) {
            const size_t middle = (reached + end) / 2;
            if (reference_compare(&order, buffer_item(&rig->edges, middle), &item) > 0)
                end = middle;
            else
                reached = middle + 1;
        }
        return reached - 1;
    }
    const double number = is_float(type) ? float_value(type, item) : 0;
    if (is_float(type) && !(number >= (double)rig->low && number < (double)rig->high))
        return SIZE_MAX;
    const wide value = is_float(type) ? (wide)number : integer_value(type, item);
    return value < rig->low || value >= rig->high
               ? SIZE_MAX
               : (size_t)((value - rig->low) * (wide)rig->bins / (rig->high - rig->low));
}

/* Counts the rig's items, with a count source unless `source` is their number. */
static void check(struct rig *rig, uint64_t source)
{
    const struct type *type = rig->type;
    const size_t count = rig->in.count, bins = rig->bins;
    const uint64_t choice = random_next(&rig->random);
    const bool accumulates = choice % 3 == 0;
    tap_label("%s, %s, %zu bins, %zu items, source %" PRIu64 ", choice %" PRIu64, type->name,
              rig->is_even ? "even" : "edges", bins, count, source, choice);
    parprim_plan *plan = NULL;
    MUST((rig->is_even ? parprim_plan_histogram_even : parprim_plan_histogram)(
        rig->backend->context, &plan, type->id, count, bins,
        PARPRIM_EXTERNAL_WORKSPACE | (accumulates ? PARPRIM_ACCUMULATE : 0)));
    buffer_lend(&rig->workspace, plan, choice);
    if (source != count)
        MUST(parprim_plan_set_count_source(plan, buffer_send_count(&rig->source, source)));

    uint64_t *counts = buffer_resize(&rig->counts, sizeof *counts, bins);
    for (size_t bin = 0; bin < bins; bin++)
        counts[bin] = accumulates ? UINT32_MAX - bin : 0;
    uint64_t *out = (accumulates ? buffer_send : buffer_poison)(&rig->counts, choice & 8);
    const void *in = buffer_send(&rig->in, choice & 16 ? 0 : choice / 32 % 16 * type->bytes);
    const struct type *bound = &types[is_float(type) ? PARPRIM_F64 : PARPRIM_U64];
    const uint64_t low = item_of(bound, rig->low), high = item_of(bound, rig->high);
    if (rig->is_even)
        MUST(parprim_histogram_even(plan, out, in, &low, &high, count, bins, rig->backend->stream));
    else if (rig->is_wrong)
        DATA_FAULT(rig->backend,
                   parprim_histogram(plan, out, in, buffer_send(&rig->edges, 0), count, bins,
                                     rig->backend->stream),
                   "edges");
    else
        MUST(parprim_histogram(plan, out, in, buffer_send(&rig->edges, type->bytes), count, bins,
                               rig->backend->stream));

    for (size_t i = 0; i < count && i < source; i++) {
        const size_t bin = bin_of(rig, i);
        if (bin < bins)
            counts[bin]++;
    }
    if (rig->is_wrong)
        array_get(&rig->counts.array, "counts_out");
    else
        buffer_expect(&rig->counts);
    buffer_expect(&rig->in);
    buffer_check_guards(&rig->workspace);
    MUST(parprim_plan_destroy(plan));
}

static void check_new(struct rig *rig, size_t count)
{
    make_items(rig, count);
    check(rig, count);
}

static void test_known(const struct backend *backend)
{
    /* 49 x (2 / 98) is below 1 in F64, and the item before 98 is within the upward error. */
    static const double items[] = {-0.0, 48.99999999, 49, 49, 0x1.87fffffffffffp6, 98, -1e-300};
    static const double edges[] = {0, 49, 98};
    static const uint64_t counts[] = {2, 3};
    struct rig rig = rig_create(backend);
    memcpy(buffer_resize(&rig.in, 8, LENGTH(items)), items, sizeof items);
    memcpy(buffer_resize(&rig.edges, 8, LENGTH(edges)), edges, sizeof edges);
    memcpy(buffer_resize(&rig.counts, 8, LENGTH(counts)), counts, sizeof counts);
    const void *in = buffer_send(&rig.in, 0);
    parprim_plan *even = NULL, *given = NULL;
    MUST(parprim_plan_histogram_even(backend->context, &even, PARPRIM_F64, 100, 100, 0));
    MUST(parprim_plan_histogram(backend->context, &given, PARPRIM_F64, 100, 100, 0));
    MUST(parprim_histogram_even(even, buffer_poison(&rig.counts, 0), in, &edges[0], &edges[2],
                                LENGTH(items), 2, backend->stream));
    buffer_expect(&rig.counts);
    MUST(parprim_histogram(given, buffer_poison(&rig.counts, 0), in, buffer_send(&rig.edges, 0),
                           LENGTH(items), 2, backend->stream));
    buffer_expect(&rig.counts);
    MUST(parprim_plan_destroy(even));
    MUST(parprim_plan_destroy(given));
}

static void test_even(const struct backend *backend)
{
    struct rig rig = rig_create(backend);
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
                {low, low + 1 + (random_next(&rig.random) >> (2 + 3 * i))},
            };
            for (size_t j = 0; j < (is_float(&types[type]) ? 2 : LENGTH(ranges)); j++) {
                choose_range(&rig, type, bins, ranges[j][0], ranges[j][1]);
                check_new(&rig, count);
            }
        }
}

static void test_edges(const struct backend *backend)
{
    struct rig rig = rig_create(backend);
    for (size_t type = 0; type < TYPE_COUNT; type++)
        for (size_t i = type % scaled(1, 3); i < scaled(LENGTH(bin_counts), 6); i += scaled(1, 3)) {
            choose_edges(&rig, type, bin_counts[i],
                         i == 1           ? SPECIALS
                         : (type + i) % 3 ? UNIFORM
                                          : NORMAL);
            check_new(&rig, scaled(5003, 301));
        }
}

/* The second half of the items is one value, two in turn, or like the first half. */
static void test_crowded(const struct backend *backend)
{
    static const parprim_type some[] = {PARPRIM_U32, PARPRIM_U8, PARPRIM_I16, PARPRIM_F64};
    const size_t count = scaled(150001, 17001);
    struct rig rig = rig_create(backend);
    for (size_t i = 0; i < scaled(12, 2); i++) {
        const size_t bins = i % 5 % 2 ? 200 : 40000;
        choose_range(&rig, some[i % 4], bins, 0, 3 * (wide)bins);
        make_items(&rig, count);
        for (size_t j = count / 2; i % 3 < 2 && j < count; j++)
            set_item(rig.in.items, rig.type->bytes, j, item_of(rig.type, 5 + j % (1 + i % 3) * 90));
        check(&rig, count);
    }
}

static void test_sizes(const struct backend *backend)
{
    static const size_t counts[] = {0, 1, 16383, 16384, 16385};
    static const uint64_t sources[] = {0, 1, 777, ((uint64_t)1 << 32) + 1};
    struct rig rig = rig_create(backend);
    for (size_t i = 0; i < scaled(4, 2); i++) {
        if (i % 2)
            choose_edges(&rig, PARPRIM_F32, i < 2 ? 100 : 20000, UNIFORM);
        else
            choose_range(&rig, PARPRIM_I32, i < 2 ? 100 : 20000, -5, 1000000);
        for (size_t j = 0; j < scaled(LENGTH(counts), 2); j++)
            check_new(&rig, counts[j]);
        make_items(&rig, scaled(17001, 1001));
        for (size_t j = 0; j < LENGTH(sources); j++)
            check(&rig, sources[j]);
    }
}

static void test_wrong_edges(const struct backend *backend)
{
    struct rig rig = rig_create(backend);
    rig.is_wrong = true;
    for (size_t type = 0; type < TYPE_COUNT; type += scaled(1, 3)) {
        choose_edges(&rig, type, 9 + bin_counts[type % LENGTH(bin_counts)],
                     type % 2 ? REVERSED : UNIFORM);
        check_new(&rig, 1001);
    }
}

static void check_one_edge(struct rig *rig, size_t at, uint64_t edge, bool is_wrong)
{
    const size_t bytes = rig->type->bytes;
    const uint64_t before = get_item(rig->edges.items, bytes, at);
    set_item(rig->edges.items, bytes, at, edge);
    rig->is_wrong = is_wrong;
    check_new(rig, 0);
    check_new(rig, 33);
    check(rig, 0);
    set_item(rig->edges.items, bytes, at, before);
}

/* The other edges are all +0, which equals -0. */
static void test_one_wrong_edge(const struct backend *backend)
{
    struct rig rig = rig_create(backend);
    for (size_t i = 0; i < TYPE_COUNT; i++) {
        const struct type *type = &types[i];
        const size_t bins = bin_counts[(i + 1) % scaled(LENGTH(bin_counts), 5)];
        choose_edges(&rig, i, bins, UNIFORM);
        memset(rig.edges.items, 0, (bins + 1) * type->bytes);
        for (size_t half = 0; half <= 2; half++) {
            const size_t at = bins * half / 2;
            check_one_edge(&rig, at, 1, at < bins);
            if (is_float(type)) {
                check_one_edge(&rig, at, type->sign, false);
                check_one_edge(&rig, at, type->infinity + 1, true);
                check_one_edge(&rig, at, type->ones, true);
            }
        }
    }
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"floats on and beside edges", test_known, ON_BOTH},
        {"even bins of every type, up to the whole 64-bit range", test_even, ON_BOTH},
        {"given edges of every type", test_edges, ON_BOTH},
        {"many items, and crowded bins", test_crowded, ON_BOTH},
        {"no items, sizes round a tile, and count sources", test_sizes, ON_BOTH},
        {"edges out of order", test_wrong_edges, ON_BOTH},
        {"one edge out of order, or NaN", test_one_wrong_edge, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
