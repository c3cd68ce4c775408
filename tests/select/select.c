/* Select, select-if and unique, against serial loops. Every output is exactly as long as what
 * should be written, so a write past that hits a guard. */
#include "tests/sort/reference.h"
#include "tests/support/rig.h"

#include <inttypes.h>

enum rule { FLAGGED, COMPARED, RUN_HEADS, RULES };
enum { COMPARISONS = PARPRIM_GE + 1, VARIANTS = 64 };

struct request {
    enum rule rule;
    parprim_type type; /* unless flagged */
    size_t item_bytes; /* if flagged */
    parprim_compare compare;
    unsigned flags;
};

struct select_trial {
    struct array out, lengths, count_out, in, keep;
    struct request request;
    const struct type *type;
    parprim_plan *plan;
    uint64_t value[2];
    uint64_t seed;
    bool wants_lengths;
};

/* The bits of `variant` choose among the flags that the rule takes. */
static unsigned flags_of(enum rule rule, size_t variant)
{
    const unsigned all =
        (variant & 1 ? PARPRIM_BACKWARD : 0) | (variant & 2 ? PARPRIM_KEEP_REJECTED : 0) |
        (variant & 4 ? PARPRIM_INDEX_64 : 0) | (variant & 8 ? PARPRIM_BOOL_32 : 0) |
        (variant & 16 ? PARPRIM_EXTERNAL_WORKSPACE : 0) | (variant & 32 ? PARPRIM_INDICES : 0);
    const unsigned refused[] = {0, PARPRIM_BOOL_32,
                                PARPRIM_BOOL_32 | PARPRIM_BACKWARD | PARPRIM_KEEP_REJECTED};
    return all & ~refused[rule];
}

static void plan(struct select_trial *trial, struct request request, size_t max_count)
{
    trial->type = &types[request.type];
    if (request.rule != FLAGGED)
        request.item_bytes = trial->type->bytes;
    trial->request = request;
    trial->wants_lengths = request.rule == RUN_HEADS;
    if (request.rule == FLAGGED)
        PLAN(&trial->plan, parprim_plan_select, request.item_bytes, max_count, request.flags);
    else if (request.rule == COMPARED)
        PLAN(&trial->plan, parprim_plan_select_if, request.type, request.compare, max_count,
             request.flags);
    else
        PLAN(&trial->plan, parprim_plan_unique, request.type, max_count, request.flags);
}

/* Goes through the rules, with seeded choices of all else. */
static void plan_any(struct select_trial *trial, size_t number, size_t max_count)
{
    uint64_t random = number;
    struct request request = {.rule = (enum rule)(number % RULES)};
    request.type = (parprim_type)random_below(&random, KEY_TYPE_COUNT);
    request.item_bytes = types[request.type].bytes;
    request.compare = (parprim_compare)random_below(&random, COMPARISONS);
    request.flags = flags_of(request.rule, random_below(&random, VARIANTS));
    plan(trial, request, max_count);
}

/* A true flag has one bit set, which may be any. */
static void fill_flags(struct select_trial *trial, size_t count, unsigned ones, unsigned in_every)
{
    const size_t bytes = trial->request.flags & PARPRIM_BOOL_32 ? 4 : 1;
    void *keep = array_resize(&trial->keep, bytes, count);
    uint64_t random = trial->seed;
    for (size_t i = 0; i < count; i++) {
        const uint64_t kept = random_below(&random, in_every) < ones;
        set_item(keep, bytes, i, kept << random_below(&random, 8 * bytes));
    }
}

/* In about `ones` of `in_every` places a flag is true, or else an item is not a copy of the last.
 */
static void fill(struct select_trial *trial, enum distribution distribution, size_t count,
                 unsigned ones, unsigned in_every)
{
    const struct request *request = &trial->request;
    const size_t bytes = request->item_bytes;
    void *items = array_resize(&trial->in, bytes, count);
    uint64_t random = ++trial->seed;
    tap_label(
        "rule %d, %s or %zu bytes, compare %d, flags 0x%x, count %zu, %u in %u, seed %" PRIu64,
        request->rule, trial->type->name, bytes, request->compare, request->flags, count, ones,
        in_every, trial->seed);
    if (request->rule == FLAGGED) {
        fill_values(bytes, items, count);
        fill_flags(trial, count, ones, in_every);
        return;
    }
    fill_keys(trial->type, distribution, items, count, trial->seed);
    for (size_t i = 1; i < count; i++)
        if (random_below(&random, in_every) >= ones)
            copy_item(items, i, items, i - 1, bytes);
    if (count > 0)
        copy_item(trial->value, 0, items, random_below(&random, count), bytes);
}

static bool holds(parprim_compare compare, double a, double b)
{
    const bool outcomes[] = {(a == b), (a != b), (a < b), (a <= b), (a > b), (a >= b)};
    return outcomes[compare];
}

static bool is_kept(const struct select_trial *trial, size_t i)
{
    const struct type *type = trial->type;
    const struct order order = {.key = type};
    const void *item = array_item(&trial->in, i);
    if (trial->request.rule == FLAGGED)
        return get_item(trial->keep.items, trial->keep.item_bytes, i) != 0;
    if (trial->request.rule == RUN_HEADS)
        return i == 0 || reference_compare(&order, array_item(&trial->in, i - 1), item) != 0;
    if (!is_float(type))
        return holds(trial->request.compare, reference_compare(&order, item, trial->value), 0);
    return holds(trial->request.compare, float_value(type, get_item(item, type->bytes, 0)),
                 float_value(type, get_item(trial->value, type->bytes, 0)));
}

static void append_items(struct select_trial *trial, size_t live, bool kept)
{
    struct array *out = &trial->out;
    for (size_t step = 0; step < live; step++) {
        const size_t i = trial->request.flags & PARPRIM_BACKWARD ? live - 1 - step : step;
        if (is_kept(trial, i) != kept)
            continue;
        if (trial->request.flags & PARPRIM_INDICES)
            set_item(out->items, out->item_bytes, out->count++, i);
        else
            copy_item(out->items, out->count++, trial->in.items, i, out->item_bytes);
    }
}

static void solve_lengths(struct select_trial *trial, size_t live, size_t runs)
{
    const size_t bytes = index_bytes(trial->request.flags);
    void *lengths = array_resize(&trial->lengths, bytes, trial->in.count);
    trial->lengths.count = runs;
    for (size_t i = live, end = live; i-- > 0;) {
        if (is_kept(trial, i)) {
            set_item(lengths, bytes, --runs, end - i);
            end = i;
        }
    }
}

static void solve(struct select_trial *trial, size_t live)
{
    const unsigned flags = trial->request.flags;
    array_resize(&trial->out, flags & PARPRIM_INDICES ? index_bytes(flags) : trial->in.item_bytes,
                 trial->in.count);
    trial->out.count = 0;
    append_items(trial, live, true);
    set_item(array_resize(&trial->count_out, 8, 1), 8, 0, trial->out.count);
    if (trial->wants_lengths)
        solve_lengths(trial, live, trial->out.count);
    if (flags & PARPRIM_KEEP_REJECTED)
        append_items(trial, live, false);
}

/* Unlike array_poison(), it makes room for `least` items, and so gives NULL only if that is 0. */
static void *open_output(struct array *array, size_t least, size_t shift)
{
    const size_t count = array->count > least ? array->count : least;
    void *data = array_put(array, NULL, count * array->item_bytes, shift);
    return count ? data : NULL;
}

/* Two calls in three have misaligned arrays. */
static void run(struct select_trial *trial)
{
    const struct request *request = &trial->request;
    const size_t count = trial->in.count;
    const bool indices = request->flags & PARPRIM_INDICES;
    const uint64_t shifts = trial->seed % 3 ? scramble(trial->seed) : 0;
    const size_t opaque_unit = trial->seed % 3 == 1 ? 1 : 16;
    const size_t unit = request->rule == FLAGGED ? opaque_unit : word_bytes(trial->type);
    const size_t least = request->flags & PARPRIM_KEEP_REJECTED ? count : count > 0;
    void *out =
        open_output(&trial->out, least, (indices ? trial->out.item_bytes : unit) * (shifts % 4));
    const void *in = array_send(&trial->in, unit * (shifts / 4 % 4));
    uint64_t *count_out = array_poison(&trial->count_out, 0);
    void *stream = case_stream();
    if (request->rule == FLAGGED) {
        const void *keep = array_send(&trial->keep, trial->keep.item_bytes * (shifts / 16 % 4));
        MUST(parprim_select(trial->plan, out, count_out, indices ? NULL : in, keep, count, stream));
    } else if (request->rule == COMPARED) {
        MUST(parprim_select_if(trial->plan, out, count_out, in, trial->value, count, stream));
    } else {
        void *lengths =
            trial->wants_lengths
                ? open_output(&trial->lengths, least, trial->lengths.item_bytes * (shifts / 16 % 4))
                : NULL;
        MUST(parprim_unique(trial->plan, out, lengths, count_out, in, count, stream));
    }
}

/* Only the first `live` items should take part. */
static void check_first(struct select_trial *trial, size_t live)
{
    solve(trial, live);
    if (trial->request.flags & PARPRIM_EXTERNAL_WORKSPACE)
        lend_workspace(trial->plan, trial->seed);
    run(trial);
    EXPECT_HOST_COPY(&trial->count_out);
    EXPECT_HOST_COPY(&trial->out);
    if (trial->wants_lengths)
        EXPECT_HOST_COPY(&trial->lengths);
    EXPECT_HOST_COPY(&trial->in);
    if (trial->request.rule == FLAGGED)
        EXPECT_HOST_COPY(&trial->keep);
    check_borrowed(trial->plan);
}

static void check_new(struct select_trial *trial, enum distribution distribution, size_t count,
                      unsigned ones, unsigned in_every)
{
    fill(trial, distribution, count, ones, in_every);
    check_first(trial, count);
}

/* Runs 32-bit items, and holds the result against `expected` as well as against the reference. */
static void check_known(struct select_trial *trial, const uint32_t *items, const uint32_t *expected,
                        size_t written, size_t kept)
{
    memcpy(trial->in.items, items, trial->in.count * sizeof *items);
    check_first(trial, trial->in.count);
    EXPECT_ITEMS(&trial->out, expected, sizeof *expected, written, NULL);
    CHECK_EQUAL(get_item(FETCH(&trial->count_out), 8, 0), kept);
}

TEST("flags above 1, in each order of the output", ON_BOTH)
{
    static const uint32_t items[] = {10, 20, 30, 40};
    static const uint8_t keep[] = {0, 2, 255, 0};
    static const uint32_t results[][4] = {{20, 30}, {30, 20}, {20, 30, 10, 40}, {30, 20, 40, 10}};
    struct select_trial trial = {0};
    for (size_t i = 0; i < LENGTH(results); i++) {
        plan(&trial, (struct request){FLAGGED, .item_bytes = 4, .flags = flags_of(FLAGGED, i)}, 4);
        fill(&trial, UNIFORM, 4, 1, 1);
        memcpy(trial.keep.items, keep, sizeof keep);
        check_known(&trial, items, results[i], i < 2 ? 2 : 4, 2);
    }
}

TEST("zeros and NaNs", ON_BOTH)
{
    /* -0 +0 NaN -NaN 1 1 -1 */
    static const uint32_t items[] = {0x80000000, 0,          0x7fc00001, 0xffc00000,
                                     0x3f800000, 0x3f800000, 0xbf800000};
    static const uint32_t heads[] = {0x80000000, 0x7fc00001, 0x3f800000, 0xbf800000};
    static const uint32_t lengths[] = {2, 2, 2, 1};
    static const uint32_t all[] = {0, 1, 2, 3, 4, 5, 6};
    static const struct {
        size_t count;
        uint32_t positions[5];
    } against_zero[] = {{2, {0, 1}},    {5, {2, 3, 4, 5, 6}}, {1, {6}},
                        {3, {0, 1, 6}}, {2, {4, 5}},          {4, {0, 1, 4, 5}}};
    struct select_trial trial = {0};
    plan(&trial, (struct request){RUN_HEADS, .type = PARPRIM_F32}, LENGTH(items));
    fill(&trial, UNIFORM, LENGTH(items), 1, 1);
    check_known(&trial, items, heads, LENGTH(heads), LENGTH(heads));
    EXPECT_ITEMS(&trial.lengths, lengths, 4, LENGTH(lengths), NULL);

    for (size_t i = 0; i < COMPARISONS; i++) {
        const size_t against_nan = i == PARPRIM_NE ? LENGTH(all) : 0;
        plan(&trial,
             (struct request){COMPARED, PARPRIM_F32, 0, (parprim_compare)i, PARPRIM_INDICES},
             LENGTH(items));
        fill(&trial, UNIFORM, LENGTH(items), 1, 1);
        trial.value[0] = 0;
        check_known(&trial, items, against_zero[i].positions, against_zero[i].count,
                    against_zero[i].count);
        trial.value[0] = items[2];
        check_known(&trial, items, all, against_nan, against_nan);
    }
}

TEST("flags: every option and width", ON_BOTH)
{
    static const size_t widths[] = {4, 1, 2, 3, 8, 12, 16, 48, 101};
    const size_t count = scaled(17011, 8209);
    struct select_trial trial = {0};
    for (size_t i = 0; i < scaled(LENGTH(widths) * 16 + 32, LENGTH(widths)); i++) {
        const size_t variant = i < LENGTH(widths) * 16 ? i % 32 : 32 + i % 32;
        plan(&trial,
             (struct request){FLAGGED, .item_bytes = widths[i % LENGTH(widths)],
                              .flags = flags_of(FLAGGED, variant)},
             count);
        check_new(&trial, UNIFORM, count, 1, 2);
        check_new(&trial, UNIFORM, count - 1 - i, 9, 10);
    }
}

TEST("flags: wide items", ON_BOTH)
{
    static const size_t shapes[][2] = {{1024, 777}, {4099, 150}, {300000, 7}};
    struct select_trial trial = {0};
    for (size_t i = 0; i < scaled(4 * LENGTH(shapes), 1); i++) {
        const size_t *shape = shapes[i / 4];
        plan(&trial,
             (struct request){FLAGGED, .item_bytes = shape[0], .flags = flags_of(FLAGGED, i)},
             shape[1]);
        check_new(&trial, UNIFORM, shape[1], 1, 2);
    }
}

TEST("every type and comparison", ON_BOTH)
{
    struct select_trial trial = {0};
    for (size_t i = 0; i < KEY_TYPE_COUNT * scaled(COMPARISONS, 1); i++) {
        const struct request request = {COMPARED, (parprim_type)(i % KEY_TYPE_COUNT), 0,
                                        (parprim_compare)(i % COMPARISONS),
                                        flags_of(COMPARED, scramble(i))};
        plan(&trial, request, 17011);
        for (size_t j = 0; j < scaled(8, 1); j++)
            check_new(&trial, SPECIALS, 300, 1, 1);
        check_new(&trial, LAST_BITS, 1000, 1, 1);
        check_new(&trial, UNIFORM, scaled(17011, 2101), 1, 1);
    }
}

TEST("runs of every type", ON_BOTH)
{
    const size_t count = scaled(17011, 2101);
    struct select_trial trial = {0};
    for (size_t i = 0; i < KEY_TYPE_COUNT * scaled(3, 1); i++) {
        plan(&trial,
             (struct request){RUN_HEADS, (parprim_type)(i % KEY_TYPE_COUNT),
                              .flags = flags_of(RUN_HEADS, scramble(i))},
             count);
        check_new(&trial, SPECIALS, count, 1, 1);
        trial.wants_lengths = false;
        check_new(&trial, LAST_BITS, count, 1, 2);
        trial.wants_lengths = true;
        check_new(&trial, UNIFORM, count, 1, 40);
    }
}

/* One plan serves each rule, so every call meets what a call of another size left behind. */
TEST("sizes round the powers of two", ON_BOTH)
{
    const size_t most = backend->is_gpu ? scaled(1 << 20, 1 << 14) : scaled(1 << 17, 1 << 13);
    struct select_trial trial = {0};
    for (size_t rule = 0; rule < RULES; rule++) {
        plan(&trial, (struct request){(enum rule)rule, PARPRIM_I32, 4, PARPRIM_LT, 0}, most + 1);
        for (size_t power = most; power > 0; power /= scaled(2, 16))
            for (size_t count = power - 1; count <= power + 1; count++)
                check_new(&trial, UNIFORM, count, 1, 2);
    }
}

/* Enough for several threads, and for tiles to look back over many that keep nothing. */
TEST("none, few, half and all kept", ON_BOTH)
{
    static const unsigned densities[][2] = {{0, 1}, {1, 1}, {1, 100000}, {1, 2}};
    const size_t count = backend->is_gpu ? scaled(1200007, 70001) : scaled(280007, 20011);
    struct select_trial trial = {0};
    for (size_t i = 0; i < scaled(2 * RULES, RULES); i++) {
        const enum rule rule = (enum rule)(i % RULES);
        plan(&trial,
             (struct request){rule, PARPRIM_U32, 4, PARPRIM_GE, flags_of(rule, i < RULES ? 0 : 7)},
             count);
        for (size_t j = 0; j < LENGTH(densities); j++)
            check_new(&trial, UNIFORM, count, densities[j][0], densities[j][1]);
    }
}

TEST("count 0 with NULL arrays writes 0", ON_BOTH)
{
    struct select_trial trial = {0};
    for (size_t i = 0; i < scaled(8, 2) * RULES; i++) {
        plan_any(&trial, i, i % 2 * 100000);
        check_new(&trial, UNIFORM, 0, 1, 2);
    }
}

TEST("count source", ON_BOTH)
{
    enum { COUNT = 17011 };
    static const uint64_t sources[] = {8192, 0, 1, 9001, COUNT - 1, ((uint64_t)1 << 32) + 1};
    struct select_trial trial = {0};
    for (size_t i = 0; i < scaled(6, 1) * RULES; i++) {
        plan_any(&trial, i, COUNT);
        for (size_t j = 0; j < scaled(LENGTH(sources), 2); j++) {
            set_count_source(trial.plan, sources[j]);
            fill(&trial, UNIFORM, COUNT, 1, 2);
            check_first(&trial, lesser(sources[j], COUNT));
        }
    }
}

TEST("the count feeds a sort", ON_BOTH)
{
    const size_t count = scaled(100003, 10007);
    struct select_trial trial = {0};
    parprim_plan *sort = NULL;
    plan(&trial, (struct request){FLAGGED, PARPRIM_U32, .item_bytes = 4}, count);
    PLAN(&sort, parprim_plan_sort, PARPRIM_U32, 0, count, 0);
    fill(&trial, UNIFORM, count, 1, 2);
    fill_keys(trial.type, UNIFORM, trial.in.items, count, trial.seed);
    solve(&trial, count);
    reference_order_keys(&(struct order){.key = trial.type}, trial.out.items, trial.out.count);

    void *out = open_output(&trial.out, count, 0);
    uint64_t *count_out = array_poison(&trial.count_out, 0);
    MUST(parprim_plan_set_count_source(sort, count_out));
    MUST(parprim_select(trial.plan, out, count_out, array_send(&trial.in, 0),
                        array_send(&trial.keep, 0), count, backend->stream));
    MUST(parprim_sort(sort, out, NULL, out, NULL, count, backend->stream));
    EXPECT_HOST_COPY(&trial.out);
}
