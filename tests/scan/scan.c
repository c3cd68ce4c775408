/* Scan against the serial reference. Sizes are chosen round the kernels' units. */
#include "tests/scan/reference.h"
#include "tests/support/rig.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#define ROW ((size_t)512)
#define WARP_TILE (4 * KIB)
#define TILE (32 * KIB)
#define SPAN MIB

static const unsigned modes[] = {0, PARPRIM_EXCLUSIVE, PARPRIM_BACKWARD,
                                 PARPRIM_EXCLUSIVE | PARPRIM_BACKWARD};

/* One plan with one input. No output depends on the items after it, so a single reference serves
 * every shorter count: a forward scan takes the input's start, and a backward one its end. */
struct scan_trial {
    struct array in, out;
    unsigned char *input, *expected;
    parprim_plan *plan;
    const struct type *type;
    parprim_op op;
    unsigned flags;
    size_t max_count;
    uint64_t seed;
};

struct layout {
    size_t in_shift, out_shift; /* in items */
    bool in_place;
    size_t excess; /* items that the call names but the count source leaves out */
};

static const struct layout apart = {0};
static const struct layout in_place = {.in_place = true};

static struct scan_trial make_trial(size_t bytes)
{
    return (struct scan_trial){.in = array_create(case_backend(), bytes),
                               .out = array_create(case_backend(), bytes),
                               .input = case_alloc(bytes),
                               .expected = case_alloc(bytes)};
}

static void update_reference(struct scan_trial *trial)
{
    reference_scan(trial->type, trial->op, trial->flags, trial->expected, trial->input,
                   trial->max_count);
}

static void new_input(struct scan_trial *trial)
{
    fill_scan_input(trial->type, trial->op, trial->flags, trial->input, trial->max_count,
                    ++trial->seed);
    update_reference(trial);
}

static void plan(struct scan_trial *trial, const struct type *type, parprim_op op, unsigned flags,
                 size_t max_count)
{
    tap_label("%s %s, flags 0x%x, max_count %zu", type->name, op_names[op], flags, max_count);
    PLAN(&trial->plan, parprim_plan_scan, type->id, op, max_count, flags);
    trial->type = type;
    trial->op = op;
    trial->flags = flags;
    trial->max_count = max_count;
    new_input(trial);
}

/* Returns the array that holds the output. */
static struct array *check(struct scan_trial *trial, size_t count, struct layout layout)
{
    const size_t item = trial->type->bytes;
    const size_t named = count + layout.excess;
    const size_t start = trial->flags & PARPRIM_BACKWARD ? (trial->max_count - count) * item : 0;
    const unsigned char *input = trial->input + start;
    struct array *out = layout.in_place ? &trial->in : &trial->out;
    tap_label("%s %s, flags 0x%x, count %zu of %zu, seed %" PRIu64 ", shifts %zu and %zu%s",
              trial->type->name, op_names[trial->op], trial->flags, count, trial->max_count,
              trial->seed, layout.in_shift, layout.out_shift, layout.in_place ? ", in place" : "");

    array_put(&trial->in, input, named * item, layout.in_shift * item);
    if (!layout.in_place)
        array_put(out, NULL, named * item, layout.out_shift * item);
    MUST(parprim_scan(trial->plan, out->data, trial->in.data, named, case_stream()));
    EXPECT_VALUES(out, trial->expected + start, trial->type, count, layout.in_place ? input : NULL);
    if (!layout.in_place)
        EXPECT_UNTOUCHED(&trial->in, input);
    return out;
}

static void check_round(struct scan_trial *trial, size_t bytes)
{
    const size_t edge = bytes / trial->type->bytes;
    for (size_t count = edge - 1; count <= edge + 1; count++)
        check(trial, count, apart);
}

TEST("the manual's example", ON_BOTH)
{
    static const int32_t input[] = {3, 1, 4, 2};
    static const int32_t sums[][4] = {{3, 4, 8, 10}, {0, 3, 4, 8}, {10, 7, 6, 2}, {7, 6, 2, 0}};
    struct scan_trial trial = make_trial(sizeof input);
    for (size_t mode = 0; mode < LENGTH(modes); mode++) {
        plan(&trial, &types[PARPRIM_I32], PARPRIM_SUM, modes[mode], LENGTH(input));
        memcpy(trial.input, input, sizeof input);
        memcpy(trial.expected, sums[mode], sizeof input);
        check(&trial, LENGTH(input), apart);
    }
}

static void check_matrix_entry(struct scan_trial *trial, const struct type *type, parprim_op op,
                               size_t mode)
{
    /* A quick run still takes every type and operator past a span, in one mode of the four. */
    const bool long_run = scaled(true, mode == (type->id + op) % LENGTH(modes));
    plan(trial, type, op, modes[mode], (long_run ? SPAN + 2 * TILE : 2 * TILE) / type->bytes + 3);
    check(trial, trial->max_count, apart);
    check(trial, 1, apart);
    if (is_quick())
        return;
    check(trial, 0, apart);
    check(trial, 19, apart);
    check_round(trial, ROW);
    check_round(trial, WARP_TILE);
    check_round(trial, TILE);
    check(trial, 5 * TILE / type->bytes - 7, in_place);
}

TEST("every type, operator and mode", ON_BOTH)
{
    struct scan_trial trial = make_trial(2 * SPAN);
    for (const struct type *type = types; type < types + TYPE_COUNT; type++)
        for (size_t op = 0; op < OP_COUNT && takes_op(type, op); op++)
            for (size_t mode = 0; mode < LENGTH(modes); mode++)
                check_matrix_entry(&trial, type, (parprim_op)op, mode);
}

TEST("round 1 MiB and 32 MiB", ON_BOTH)
{
    static const struct {
        parprim_type type;
        parprim_op op;
    } kinds[] = {
        {PARPRIM_U8, PARPRIM_SUM},      {PARPRIM_I64, PARPRIM_MAX}, {PARPRIM_I32, PARPRIM_PRODUCT},
        {PARPRIM_U64, PARPRIM_SUM},     {PARPRIM_F16, PARPRIM_SUM}, {PARPRIM_F32, PARPRIM_SUM},
        {PARPRIM_F64, PARPRIM_PRODUCT}, {PARPRIM_F64, PARPRIM_SUM},
    };
    const size_t bytes = scaled(32, 3) * SPAN;
    struct scan_trial trial = make_trial(bytes + 2 * SPAN);
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        const struct type *type = &types[kinds[i].type];
        plan(&trial, type, kinds[i].op, modes[i % LENGTH(modes)],
             (bytes + SPAN + TILE) / type->bytes + 5);
        check(&trial, trial.max_count, in_place);
        if (!is_quick()) {
            check_round(&trial, SPAN);
            check_round(&trial, bytes);
        }
    }
}

TEST("round every power of two", ON_BOTH)
{
    const size_t top = (size_t)1 << scaled(26, 17);
    struct scan_trial trial = make_trial(4 * (top + 1));
    plan(&trial, &types[PARPRIM_U32], PARPRIM_SUM, 0, top + 1);
    /* The input goes up once, which halves the time of check(). */
    const void *in = array_put(&trial.in, trial.input, 4 * (top + 1), 0);
    for (size_t power = 1; power <= top; power *= 2) {
        for (size_t count = power - 1; count <= power + 1; count++) {
            tap_label("U32 SUM, count %zu, seed %" PRIu64, count, trial.seed);
            void *out = array_put(&trial.out, NULL, 4 * count, 0);
            MUST(parprim_scan(trial.plan, out, in, count, backend->stream));
            EXPECT_ITEMS(&trial.out, trial.expected, 4, count, NULL);
        }
    }
}

static void check_layouts(struct scan_trial *trial, size_t count)
{
    const size_t vector = 16 / trial->type->bytes;
    for (size_t shift = 1; shift <= vector; shift += scaled(1, vector)) {
        check(trial, count, (struct layout){.in_shift = shift, .out_shift = shift});
        check(trial, count, (struct layout){.in_shift = shift, .out_shift = vector - 1});
        check(trial, count, (struct layout){.in_shift = shift, .in_place = true});
    }
    check(trial, count, (struct layout){.in_shift = 1});
    check(trial, count, (struct layout){.out_shift = 1});
    check(trial, count, in_place);
}

TEST("misaligned and in place", ON_BOTH)
{
    struct scan_trial trial = make_trial(2 * SPAN);
    for (const struct type *type = types; type < types + TYPE_COUNT; type++) {
        for (size_t mode = 0; mode < LENGTH(modes); mode++) {
            plan(&trial, type, PARPRIM_SUM, modes[mode], scaled(35, 3) * TILE / type->bytes + 1);
            check_layouts(&trial, 3);
            check_layouts(&trial, 2 * TILE / type->bytes + mode % 2 * 11);
            check(&trial, trial.max_count, (struct layout){.in_shift = 1, .out_shift = mode});
        }
    }
}

/* The sums that the CPU has vector loops for. */
static const parprim_type vector_types[] = {PARPRIM_I32, PARPRIM_U64, PARPRIM_F32, PARPRIM_F64};

TEST("sums in vectors", ON_HOST | ALSO_PORTABLE | ALSO_AVX2)
{
    struct scan_trial trial = make_trial(2 * SPAN);
    for (size_t i = 0; i < 2 * LENGTH(vector_types); i++) {
        const struct type *type = &types[vector_types[i / 2]];
        plan(&trial, type, PARPRIM_SUM, modes[i % 2], scaled(35, 5) * TILE / type->bytes + 5);
        check(&trial, trial.max_count, apart);
        check(&trial, trial.max_count, in_place);
        for (size_t count = 1; count < scaled(200, 40); count += 3)
            check(&trial, count, (struct layout){.in_shift = count % 3, .out_shift = count % 16});
    }
}

/* Past 16 MiB the output goes round the cache, in a way that depends on its alignment. */
TEST("sums round the cache", ON_HOST | ALSO_AVX2 | NOT_QUICK)
{
    static const size_t shifts[] = {0, 1, 4};
    struct scan_trial trial = make_trial(17 * SPAN);
    for (size_t i = 0; i < LENGTH(vector_types); i++) {
        const struct type *type = &types[vector_types[i]];
        plan(&trial, type, PARPRIM_SUM, modes[i == 3 ? i : i % 2],
             (16 * SPAN + TILE) / type->bytes + 5);
        for (size_t shift = is_float(type) ? 0 : 2; shift < LENGTH(shifts); shift++)
            check(&trial, trial.max_count, (struct layout){.out_shift = shifts[shift]});
    }
}

/* On a GPU these have a kernel of their own, if their vectors are aligned in the scan's direction.
 */
TEST("F32 sums of whole vectors", ON_BOTH)
{
    struct scan_trial trial = make_trial(4 * SPAN);
    for (size_t mode = 0; mode < LENGTH(modes); mode++) {
        plan(&trial, &types[PARPRIM_F32], PARPRIM_SUM, modes[mode],
             sized(backend, 70, 2, 2) * TILE / 4 + 1028);
        for (size_t count = trial.max_count; count > 0; count = count / 36 * 4)
            check(&trial, count, count % 8 ? apart : in_place);
    }
}

TEST("one plan, many counts", ON_BOTH)
{
    static const parprim_type kinds[] = {PARPRIM_U32, PARPRIM_F64, PARPRIM_F32, PARPRIM_I8};
    struct scan_trial trial = make_trial(3 * SPAN);
    uint64_t random = 1;
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        const struct type *type = &types[kinds[i]];
        plan(&trial, type, PARPRIM_SUM, modes[i], 3 * SPAN / type->bytes);
        /* With new data, whatever an earlier call left in the workspace is wrong. */
        for (size_t call = 0; call < scaled(300, 6); call++) {
            const size_t limit = trial.max_count >> random_below(&random, 12);
            check(&trial, random_below(&random, limit + 1), call % 2 ? apart : in_place);
            if (call % scaled(50, 6) == 2) {
                check(&trial, trial.max_count, apart);
                new_input(&trial);
            }
        }
    }
}

TEST("plans with no room to spare", ON_BOTH)
{
    static const size_t counts[] = {0, 1, 2, TILE / 4, TILE / 4 + 1, SPAN / 4, SPAN / 4 + 1};
    struct scan_trial trial = make_trial(2 * SPAN);
    for (size_t i = 0; i < LENGTH(counts); i++) {
        plan(&trial, &types[PARPRIM_F32], PARPRIM_SUM, modes[i % LENGTH(modes)], counts[i]);
        check(&trial, counts[i], apart);
        MUST(parprim_scan(trial.plan, NULL, NULL, 0, backend->stream));
    }
}

static void check_count_source(struct scan_trial *trial, struct array *source)
{
    const size_t tile = TILE / trial->type->bytes;
    const uint64_t counts[] = {trial->max_count - 1, 0, 1, tile, 3 * tile + 5, 33 * tile + 1};
    MUST(parprim_plan_set_count_source(trial->plan, array_put(source, NULL, 8, 0)));
    for (size_t i = 0; i < LENGTH(counts); i++) {
        array_put(source, &counts[i], 8, 0);
        check(trial, counts[i],
              (struct layout){.in_place = i % 2, .excess = trial->max_count - counts[i]});
        EXPECT_UNTOUCHED(source, &counts[i]);
    }
    /* The count caps the source, whose upper half matters. */
    array_put(source, &(uint64_t){((uint64_t)1 << 32) + 1}, 8, 0);
    check(trial, 2 * tile + 1, apart);
    array_put(source, &(uint64_t){1}, 8, 0);
    MUST(parprim_plan_set_count_source(trial->plan, NULL));
    check(trial, tile + 1, apart);
}

TEST("count source", ON_BOTH)
{
    static const parprim_type kinds[] = {PARPRIM_U8, PARPRIM_F32, PARPRIM_I64, PARPRIM_BF16};
    /* A backward scan's excess items lie past the end of the reference's input. */
    struct scan_trial trial = make_trial(4 * SPAN);
    struct array source = {0};
    for (size_t i = 0; i < scaled(LENGTH(kinds), 2); i++) {
        for (size_t mode = 0; mode < LENGTH(modes); mode++) {
            const struct type *type = &types[kinds[i]];
            plan(&trial, type, PARPRIM_SUM, modes[mode], 36 * TILE / type->bytes + 3);
            check_count_source(&trial, &source);
        }
    }
}

TEST("shared external workspace", ON_BOTH)
{
    static const parprim_type kinds[] = {PARPRIM_U32, PARPRIM_F64, PARPRIM_F32, PARPRIM_U8};
    struct scan_trial trials[LENGTH(kinds)];
    size_t most = 0;
    for (size_t i = 0; i < LENGTH(trials); i++) {
        const struct type *type = &types[kinds[i]];
        size_t bytes = 0;
        trials[i] = make_trial(3 * SPAN);
        plan(&trials[i], type, PARPRIM_SUM, modes[i] | PARPRIM_EXTERNAL_WORKSPACE,
             3 * SPAN / type->bytes - i);
        MUST(parprim_plan_workspace_bytes(trials[i].plan, &bytes));
        CHECK(bytes <= 3 * SPAN / 100);
        most = bytes > most ? bytes : most;
    }
    struct array workspace = {0};
    for (size_t round = 0; round < scaled(6, 2); round++) {
        array_put_garbage(&workspace, most, 16 * round, round);
        for (size_t i = 0; i < LENGTH(trials); i++) {
            struct scan_trial *trial = &trials[(round + i) % LENGTH(trials)];
            MUST(parprim_plan_set_workspace(trial->plan, workspace.data, most));
            check(trial, trial->max_count >> (round / 2 * 3), apart);
        }
        EXPECT_GUARDS(&workspace);
    }
}

enum flavour { ZEROS, SUBNORMALS, HUGE_NUMBERS, INFINITIES, LATE_NAN, ANY_SPECIAL, FLAVOUR_COUNT };

static uint64_t flavoured(const struct scan_trial *trial, enum flavour flavour, size_t step,
                          uint64_t plain, uint64_t *random)
{
    const struct type *type = trial->type;
    const uint64_t noise = random_next(random);
    const uint64_t sign = noise & type->sign;
    const uint64_t fraction = noise & (((uint64_t)1 << type->fraction) - 1);
    const size_t late = trial->max_count / 2;
    switch (flavour) {
    case ZEROS: /* the zero that the other replaces comes first */
        return step < late ? (trial->op == PARPRIM_MIN ? 0 : type->sign) : sign;
    case SUBNORMALS:
        return trial->op == PARPRIM_PRODUCT && step != 1 ? plain : sign | fraction;
    case HUGE_NUMBERS:
        return step % 1000 == 7 ? sign | (type->infinity - 1 - fraction) : plain;
    case INFINITIES:
        return step % (late / 2) == 99 ? sign | type->infinity : plain;
    case LATE_NAN:
        return step == late ? sign | type->infinity | fraction | 1 : plain;
    default:
        return special_item(type, random);
    }
}

static void check_flavour(struct scan_trial *trial, enum flavour flavour)
{
    const size_t bytes = trial->type->bytes;
    uint64_t random = ++trial->seed;
    fill_scan_input(trial->type, trial->op, trial->flags, trial->input, trial->max_count,
                    trial->seed);
    for (size_t step = 0; step < trial->max_count; step++) {
        const size_t i = trial->flags & PARPRIM_BACKWARD ? trial->max_count - 1 - step : step;
        set_item(trial->input, bytes, i,
                 flavoured(trial, flavour, step, get_item(trial->input, bytes, i), &random));
    }
    update_reference(trial);
    check(trial, trial->max_count, apart);
}

TEST("special values", ON_BOTH | ALSO_PORTABLE | ALSO_AVX2)
{
    struct scan_trial trial = make_trial(4 * TILE);
    for (const struct type *type = types; type < types + TYPE_COUNT; type++) {
        for (int op = PARPRIM_SUM; op <= PARPRIM_MAX; op++) {
            for (size_t mode = scaled(0, 3); mode < LENGTH(modes); mode++) {
                plan(&trial, type, (parprim_op)op, modes[mode], 3 * TILE / type->bytes + 77);
                for (int flavour = is_float(type) ? 0 : ANY_SPECIAL; flavour < FLAVOUR_COUNT;
                     flavour++)
                    check_flavour(&trial, (enum flavour)flavour);
            }
        }
    }
}

/* Positive items, so that an error cannot hide behind cancellation. No output is more than 64
 * additions away from any item. */
static void check_accuracy(struct scan_trial *trial)
{
    const struct type *type = trial->type;
    const volatile long double one = 1;
    if (type->bytes == 8 && one + DBL_EPSILON / 4 == one)
        return; /* long double is no better than double, as under valgrind */
    const long double bound =
        32 * (type->bytes == 8 ? DBL_EPSILON : FLT_EPSILON) + ldexp(1, -(int)type->fraction - 1);
    for (size_t i = 0; i < trial->max_count; i++)
        set_item(trial->input, type->bytes, i,
                 get_item(trial->input, type->bytes, i) & ~type->sign);
    update_reference(trial);
    const void *out = FETCH(check(trial, trial->max_count, apart));
    long double sum = 0;
    for (size_t i = 0; i < trial->max_count; i++) {
        const double got = float_value(type, get_item(out, type->bytes, i));
        sum += float_value(type, get_item(trial->input, type->bytes, i));
        if (!(fabsl(got - sum) <= bound * sum)) {
            tap_fail("out[%zu] is %.17g, but the sum is %.17Lg", i, got, sum);
            return;
        }
    }
}

TEST("float sums are accurate", ON_BOTH)
{
    struct scan_trial trial = make_trial(8 * SPAN);
    for (const struct type *type = &types[PARPRIM_F16]; type < types + TYPE_COUNT; type++) {
        const bool overflows_early = type->id == PARPRIM_F16;
        plan(&trial, type, PARPRIM_SUM, 0, overflows_early ? 200000 : scaled(1000000, 300000));
        check_accuracy(&trial);
    }
}

/* These pin the bits for a release: the library and the reference cannot drift together. */
TEST("float checksums", ON_BOTH)
{
    static const struct {
        parprim_type type;
        parprim_op op;
        uint64_t checksum;
    } known[] = {
        {PARPRIM_F16, PARPRIM_SUM, 0xa9308eec9b611b2e},
        {PARPRIM_BF16, PARPRIM_SUM, 0x949d36a007de9c28},
        {PARPRIM_F32, PARPRIM_SUM, 0xa40bdcc32a60930c},
        {PARPRIM_F64, PARPRIM_SUM, 0x72a31c4f3242a428},
        {PARPRIM_F32, PARPRIM_PRODUCT, 0xe4e69df14ad9a00f},
        {PARPRIM_F64, PARPRIM_PRODUCT, 0xb04576cb42332a3d},
    };
    struct scan_trial trial = make_trial(4 * SPAN);
    for (size_t i = 0; i < LENGTH(known); i++) {
        const struct type *type = &types[known[i].type];
        plan(&trial, type, known[i].op, modes[i % LENGTH(modes)], 3 * SPAN / type->bytes + 12345);
        const void *out = FETCH(check(&trial, trial.max_count, apart));
        CHECK_EQUAL(add_to_checksum(0, type, out, trial.max_count), known[i].checksum);
    }
}

/* Sorts on a second stream compete for the GPU, so that tiles finish in ever different orders. */
TEST("float bits repeat on a busy device", ON_BOTH)
{
    const size_t count = sized(backend, 16 * MIB, 2 * MIB, 600000);
    const struct backend other = with_new_stream(backend);
    struct scan_trial trial = make_trial(4 * count);
    struct array sorted = array_create(&other, 4 * count);
    parprim_plan *sort = NULL;
    PLAN(&sort, parprim_plan_sort, PARPRIM_U32, 0, count, 0);
    plan(&trial, &types[PARPRIM_F32], PARPRIM_SUM, 0, count);
    const void *in = array_put(&trial.in, trial.input, 4 * count, 0);
    void *out = array_put(&trial.out, NULL, 4 * count, 0);
    void *keys = array_put(&sorted, NULL, 4 * count, 0);

    for (size_t run = 0; run < sized(backend, 100, 20, 2); run++) {
        tap_label("F32 SUM, count %zu, seed %" PRIu64 ", run %zu", count, trial.seed, run);
        MUST(parprim_copy(backend->context, out, in, 4 * count, backend->stream));
        MUST(parprim_sort(sort, keys, NULL, in, NULL, count >> run % 4, other.stream));
        MUST(parprim_scan(trial.plan, out, in, count, backend->stream));
        EXPECT_ITEMS(&trial.out, trial.expected, 4, count, NULL);
    }
}
