/* Scan against the serial reference. Sizes are chosen round the units of doc/scan.md. */
#include "tests/support/array.h"
#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/reference.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#define ROW ((size_t)512)
#define STRIP (4 * KIB)
#define TILE (32 * KIB)
#define SPAN MIB

static const unsigned modes[] = {0, PARPRIM_EXCLUSIVE, PARPRIM_BACKWARD,
                                 PARPRIM_EXCLUSIVE | PARPRIM_BACKWARD};

/* One plan with one input. No output depends on the items after it, so a single reference serves
 * every shorter count: a forward scan takes the input's start, and a backward one its end. */
struct rig {
    const struct backend *backend;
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

static struct rig make_rig(const struct backend *backend, size_t bytes)
{
    return (struct rig){.backend = backend,
                        .in = array_create(backend, bytes),
                        .out = array_create(backend, bytes),
                        .input = case_alloc(bytes),
                        .expected = case_alloc(bytes)};
}

static void update_reference(struct rig *rig)
{
    reference_scan(rig->type, rig->op, rig->flags, rig->expected, rig->input, rig->max_count);
}

static void new_input(struct rig *rig)
{
    fill_scan_input(rig->type, rig->op, rig->flags, rig->input, rig->max_count, ++rig->seed);
    update_reference(rig);
}

static void drop_plan(struct rig *rig)
{
    MUST(parprim_plan_destroy(rig->plan));
    rig->plan = NULL;
}

static void plan(struct rig *rig, const struct type *type, parprim_op op, unsigned flags,
                 size_t max_count)
{
    drop_plan(rig);
    tap_label("%s %s, flags 0x%x, max_count %zu", type->name, op_names[op], flags, max_count);
    MUST(parprim_plan_scan(rig->backend->context, &rig->plan, type->id, op, max_count, flags));
    rig->type = type;
    rig->op = op;
    rig->flags = flags;
    rig->max_count = max_count;
    new_input(rig);
}

/* Returns the array that holds the output. */
static struct array *check(struct rig *rig, size_t count, struct layout layout)
{
    const size_t item = rig->type->bytes;
    const size_t named = count + layout.excess;
    const size_t start = rig->flags & PARPRIM_BACKWARD ? (rig->max_count - count) * item : 0;
    const unsigned char *input = rig->input + start;
    struct array *out = layout.in_place ? &rig->in : &rig->out;
    tap_label("%s %s, flags 0x%x, count %zu of %zu, seed %" PRIu64 ", shifts %zu and %zu%s",
              rig->type->name, op_names[rig->op], rig->flags, count, rig->max_count, rig->seed,
              layout.in_shift, layout.out_shift, layout.in_place ? ", in place" : "");

    array_put(&rig->in, input, named * item, layout.in_shift * item);
    if (!layout.in_place)
        array_put(out, NULL, named * item, layout.out_shift * item);
    MUST(parprim_scan(rig->plan, out->data, rig->in.data, named, rig->backend->stream));
    array_expect_values(out, "out", rig->expected + start, rig->type, count,
                        layout.in_place ? input : NULL);
    if (!layout.in_place)
        array_expect_untouched(&rig->in, "in", input);
    return out;
}

static void check_round(struct rig *rig, size_t bytes)
{
    const size_t edge = bytes / rig->type->bytes;
    for (size_t count = edge - 1; count <= edge + 1; count++)
        check(rig, count, apart);
}

static void test_manual_example(const struct backend *backend)
{
    static const int32_t input[] = {3, 1, 4, 2};
    static const int32_t sums[][4] = {{3, 4, 8, 10}, {0, 3, 4, 8}, {10, 7, 6, 2}, {7, 6, 2, 0}};
    struct rig rig = make_rig(backend, sizeof input);
    for (size_t mode = 0; mode < LENGTH(modes); mode++) {
        plan(&rig, &types[PARPRIM_I32], PARPRIM_SUM, modes[mode], LENGTH(input));
        memcpy(rig.input, input, sizeof input);
        memcpy(rig.expected, sums[mode], sizeof input);
        check(&rig, LENGTH(input), apart);
    }
    drop_plan(&rig);
}

static void check_matrix_entry(struct rig *rig, const struct type *type, parprim_op op, size_t mode)
{
    /* A quick run still takes every type and operator past a span, in one mode of the four. */
    const bool long_run = scaled(true, mode == (type->id + op) % LENGTH(modes));
    plan(rig, type, op, modes[mode], (long_run ? SPAN + 2 * TILE : 2 * TILE) / type->bytes + 3);
    check(rig, rig->max_count, apart);
    check(rig, 1, apart);
    if (is_quick())
        return;
    check(rig, 0, apart);
    check(rig, 19, apart);
    check_round(rig, ROW);
    check_round(rig, STRIP);
    check_round(rig, TILE);
    check(rig, 5 * TILE / type->bytes - 7, in_place);
}

static void test_matrix(const struct backend *backend)
{
    struct rig rig = make_rig(backend, 2 * SPAN);
    for (const struct type *type = types; type < types + TYPE_COUNT; type++)
        for (size_t op = 0; op < OP_COUNT && takes_op(type, op); op++)
            for (size_t mode = 0; mode < LENGTH(modes); mode++)
                check_matrix_entry(&rig, type, (parprim_op)op, mode);
    drop_plan(&rig);
}

static void test_large(const struct backend *backend)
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
    struct rig rig = make_rig(backend, bytes + 2 * SPAN);
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        const struct type *type = &types[kinds[i].type];
        plan(&rig, type, kinds[i].op, modes[i % LENGTH(modes)],
             (bytes + SPAN + TILE) / type->bytes + 5);
        check(&rig, rig.max_count, in_place);
        if (!is_quick()) {
            check_round(&rig, SPAN);
            check_round(&rig, bytes);
        }
    }
    drop_plan(&rig);
}

static void test_powers_of_two(const struct backend *backend)
{
    const size_t top = (size_t)1 << scaled(26, 17);
    struct rig rig = make_rig(backend, 4 * (top + 1));
    plan(&rig, &types[PARPRIM_U32], PARPRIM_SUM, 0, top + 1);
    /* The input goes up once, which halves the time of check(). */
    const void *in = array_put(&rig.in, rig.input, 4 * (top + 1), 0);
    for (size_t power = 1; power <= top; power *= 2) {
        for (size_t count = power - 1; count <= power + 1; count++) {
            tap_label("U32 SUM, count %zu, seed %" PRIu64, count, rig.seed);
            void *out = array_put(&rig.out, NULL, 4 * count, 0);
            MUST(parprim_scan(rig.plan, out, in, count, backend->stream));
            array_expect(&rig.out, "out", rig.expected, 4, count, NULL);
        }
    }
    drop_plan(&rig);
}

static void check_layouts(struct rig *rig, size_t count)
{
    const size_t group = 16 / rig->type->bytes;
    for (size_t shift = 1; shift <= group; shift += scaled(1, group)) {
        check(rig, count, (struct layout){.in_shift = shift, .out_shift = shift});
        check(rig, count, (struct layout){.in_shift = shift, .out_shift = group - 1});
        check(rig, count, (struct layout){.in_shift = shift, .in_place = true});
    }
    check(rig, count, (struct layout){.in_shift = 1});
    check(rig, count, (struct layout){.out_shift = 1});
    check(rig, count, in_place);
}

static void test_alignment(const struct backend *backend)
{
    struct rig rig = make_rig(backend, 2 * SPAN);
    for (const struct type *type = types; type < types + TYPE_COUNT; type++) {
        for (size_t mode = 0; mode < LENGTH(modes); mode++) {
            plan(&rig, type, PARPRIM_SUM, modes[mode], scaled(35, 3) * TILE / type->bytes + 1);
            check_layouts(&rig, 3);
            check_layouts(&rig, 2 * TILE / type->bytes + mode % 2 * 11);
            check(&rig, rig.max_count, (struct layout){.in_shift = 1, .out_shift = mode});
        }
    }
    drop_plan(&rig);
}

/* The sums that the CPU has vector loops for. */
static const parprim_type vector_types[] = {PARPRIM_I32, PARPRIM_U64, PARPRIM_F32};

static void test_vector_sums(const struct backend *backend)
{
    struct rig rig = make_rig(backend, 2 * SPAN);
    for (size_t i = 0; i < 2 * LENGTH(vector_types); i++) {
        const struct type *type = &types[vector_types[i / 2]];
        plan(&rig, type, PARPRIM_SUM, modes[i % 2], scaled(35, 5) * TILE / type->bytes + 5);
        check(&rig, rig.max_count, apart);
        check(&rig, rig.max_count, in_place);
        for (size_t count = 1; count < scaled(200, 40); count += 3)
            check(&rig, count, (struct layout){.in_shift = count % 3, .out_shift = count % 16});
    }
    drop_plan(&rig);
}

/* Past 16 MiB the output goes round the cache, in a way that depends on its alignment. */
static void test_streamed_sums(const struct backend *backend)
{
    static const size_t shifts[] = {0, 1, 4};
    struct rig rig = make_rig(backend, 17 * SPAN);
    for (size_t i = 0; i < LENGTH(vector_types); i++) {
        const struct type *type = &types[vector_types[i]];
        plan(&rig, type, PARPRIM_SUM, modes[i % 2], (16 * SPAN + TILE) / type->bytes + 5);
        for (size_t shift = is_float(type) ? 0 : 2; shift < LENGTH(shifts); shift++)
            check(&rig, rig.max_count, (struct layout){.out_shift = shifts[shift]});
    }
    drop_plan(&rig);
}

static void test_plan_reuse(const struct backend *backend)
{
    static const parprim_type kinds[] = {PARPRIM_U32, PARPRIM_F64, PARPRIM_F32, PARPRIM_I8};
    struct rig rig = make_rig(backend, 3 * SPAN);
    uint64_t random = 1;
    for (size_t i = 0; i < LENGTH(kinds); i++) {
        const struct type *type = &types[kinds[i]];
        plan(&rig, type, PARPRIM_SUM, modes[i], 3 * SPAN / type->bytes);
        /* With new data, whatever an earlier call left in the workspace is wrong. */
        for (size_t call = 0; call < scaled(300, 6); call++) {
            const size_t limit = rig.max_count >> random_below(&random, 12);
            check(&rig, random_below(&random, limit + 1), call % 2 ? apart : in_place);
            if (call % scaled(50, 6) == 2) {
                check(&rig, rig.max_count, apart);
                new_input(&rig);
            }
        }
    }
    drop_plan(&rig);
}

static void test_small_plans(const struct backend *backend)
{
    static const size_t counts[] = {0, 1, 2, TILE / 4, TILE / 4 + 1, SPAN / 4, SPAN / 4 + 1};
    struct rig rig = make_rig(backend, 2 * SPAN);
    for (size_t i = 0; i < LENGTH(counts); i++) {
        plan(&rig, &types[PARPRIM_F32], PARPRIM_SUM, modes[i % LENGTH(modes)], counts[i]);
        check(&rig, counts[i], apart);
        MUST(parprim_scan(rig.plan, NULL, NULL, 0, backend->stream));
    }
    drop_plan(&rig);
}

static void check_count_source(struct rig *rig, struct array *source)
{
    const size_t tile = TILE / rig->type->bytes;
    const uint64_t counts[] = {rig->max_count - 1, 0, 1, tile, 3 * tile + 5, 33 * tile + 1};
    MUST(parprim_plan_set_count_source(rig->plan, array_put(source, NULL, 8, 0)));
    for (size_t i = 0; i < LENGTH(counts); i++) {
        array_put(source, &counts[i], 8, 0);
        check(rig, counts[i],
              (struct layout){.in_place = i % 2, .excess = rig->max_count - counts[i]});
        array_expect_untouched(source, "the count source", &counts[i]);
    }
    /* The count caps the source, whose upper half matters. */
    array_put(source, &(uint64_t){((uint64_t)1 << 32) + 1}, 8, 0);
    check(rig, 2 * tile + 1, apart);
    array_put(source, &(uint64_t){1}, 8, 0);
    MUST(parprim_plan_set_count_source(rig->plan, NULL));
    check(rig, tile + 1, apart);
}

static void test_count_source(const struct backend *backend)
{
    static const parprim_type kinds[] = {PARPRIM_U8, PARPRIM_F32, PARPRIM_I64, PARPRIM_BF16};
    /* A backward scan's excess items lie past the end of the reference's input. */
    struct rig rig = make_rig(backend, 4 * SPAN);
    struct array source = array_create(backend, sizeof(uint64_t));
    for (size_t i = 0; i < scaled(LENGTH(kinds), 2); i++) {
        for (size_t mode = 0; mode < LENGTH(modes); mode++) {
            const struct type *type = &types[kinds[i]];
            plan(&rig, type, PARPRIM_SUM, modes[mode], 36 * TILE / type->bytes + 3);
            check_count_source(&rig, &source);
        }
    }
    drop_plan(&rig);
}

static void test_external_workspace(const struct backend *backend)
{
    static const parprim_type kinds[] = {PARPRIM_U32, PARPRIM_F64, PARPRIM_F32, PARPRIM_U8};
    struct rig rigs[LENGTH(kinds)];
    size_t most = 0;
    for (size_t i = 0; i < LENGTH(rigs); i++) {
        const struct type *type = &types[kinds[i]];
        size_t bytes = 0;
        rigs[i] = make_rig(backend, 3 * SPAN);
        plan(&rigs[i], type, PARPRIM_SUM, modes[i] | PARPRIM_EXTERNAL_WORKSPACE,
             3 * SPAN / type->bytes - i);
        MUST(parprim_plan_workspace_bytes(rigs[i].plan, &bytes));
        CHECK(bytes <= 3 * SPAN / 100);
        most = bytes > most ? bytes : most;
    }
    struct array workspace = array_create(backend, most);
    for (size_t round = 0; round < scaled(6, 2); round++) {
        array_put_garbage(&workspace, most, 16 * round, round);
        for (size_t i = 0; i < LENGTH(rigs); i++) {
            struct rig *rig = &rigs[(round + i) % LENGTH(rigs)];
            MUST(parprim_plan_set_workspace(rig->plan, workspace.data, most));
            check(rig, rig->max_count >> (round / 2 * 3), apart);
        }
        array_get(&workspace, "the workspace");
    }
    for (size_t i = 0; i < LENGTH(rigs); i++)
        drop_plan(&rigs[i]);
}

enum flavour { ZEROS, SUBNORMALS, HUGE_NUMBERS, INFINITIES, LATE_NAN, ANY_SPECIAL, FLAVOUR_COUNT };

static uint64_t flavoured(const struct rig *rig, enum flavour flavour, size_t step, uint64_t plain,
                          uint64_t *random)
{
    const struct type *type = rig->type;
    const uint64_t noise = random_next(random);
    const uint64_t sign = noise & type->sign;
    const uint64_t fraction = noise & (((uint64_t)1 << type->fraction) - 1);
    const size_t late = rig->max_count / 2;
    switch (flavour) {
    case ZEROS: /* the zero that the other replaces comes first */
        return step < late ? (rig->op == PARPRIM_MIN ? 0 : type->sign) : sign;
    case SUBNORMALS:
        return rig->op == PARPRIM_PRODUCT && step != 1 ? plain : sign | fraction;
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

static void check_flavour(struct rig *rig, enum flavour flavour)
{
    const size_t bytes = rig->type->bytes;
    uint64_t random = ++rig->seed;
    fill_scan_input(rig->type, rig->op, rig->flags, rig->input, rig->max_count, rig->seed);
    for (size_t step = 0; step < rig->max_count; step++) {
        const size_t i = rig->flags & PARPRIM_BACKWARD ? rig->max_count - 1 - step : step;
        set_item(rig->input, bytes, i,
                 flavoured(rig, flavour, step, get_item(rig->input, bytes, i), &random));
    }
    update_reference(rig);
    check(rig, rig->max_count, apart);
}

static void test_specials(const struct backend *backend)
{
    struct rig rig = make_rig(backend, 4 * TILE);
    for (const struct type *type = types; type < types + TYPE_COUNT; type++) {
        for (int op = PARPRIM_SUM; op <= PARPRIM_MAX; op++) {
            for (size_t mode = scaled(0, 3); mode < LENGTH(modes); mode++) {
                plan(&rig, type, (parprim_op)op, modes[mode], 3 * TILE / type->bytes + 77);
                for (int flavour = is_float(type) ? 0 : ANY_SPECIAL; flavour < FLAVOUR_COUNT;
                     flavour++)
                    check_flavour(&rig, (enum flavour)flavour);
            }
        }
    }
    drop_plan(&rig);
}

/* Positive items, so that an error cannot hide behind cancellation. No output is more than 64
 * additions away from any item. */
static void check_accuracy(struct rig *rig)
{
    const struct type *type = rig->type;
    const volatile long double one = 1;
    if (type->bytes == 8 && one + DBL_EPSILON / 4 == one)
        return; /* long double is no better than double, as under valgrind */
    const long double bound =
        32 * (type->bytes == 8 ? DBL_EPSILON : FLT_EPSILON) + ldexp(1, -(int)type->fraction - 1);
    for (size_t i = 0; i < rig->max_count; i++)
        set_item(rig->input, type->bytes, i, get_item(rig->input, type->bytes, i) & ~type->sign);
    update_reference(rig);
    const void *out = array_get(check(rig, rig->max_count, apart), "out");
    long double sum = 0;
    for (size_t i = 0; i < rig->max_count; i++) {
        const double got = float_value(type, get_item(out, type->bytes, i));
        sum += float_value(type, get_item(rig->input, type->bytes, i));
        if (!(fabsl(got - sum) <= bound * sum)) {
            tap_fail("out[%zu] is %.17g, but the sum is %.17Lg", i, got, sum);
            return;
        }
    }
}

static void test_accuracy(const struct backend *backend)
{
    struct rig rig = make_rig(backend, 8 * SPAN);
    for (const struct type *type = &types[PARPRIM_F16]; type < types + TYPE_COUNT; type++) {
        const bool overflows_early = type->id == PARPRIM_F16;
        plan(&rig, type, PARPRIM_SUM, 0, overflows_early ? 200000 : scaled(1000000, 300000));
        check_accuracy(&rig);
    }
    drop_plan(&rig);
}

/* These pin the bits for a release: the library and the reference cannot drift together. */
static void test_checksums(const struct backend *backend)
{
    static const struct {
        parprim_type type;
        parprim_op op;
        uint64_t checksum;
    } known[] = {
        {PARPRIM_F16, PARPRIM_SUM, 0xd87f3cf546397f75},
        {PARPRIM_BF16, PARPRIM_SUM, 0xdf4ac32c50c25677},
        {PARPRIM_F32, PARPRIM_SUM, 0xc9c6e662c371df73},
        {PARPRIM_F64, PARPRIM_SUM, 0x5fdf329caa347849},
        {PARPRIM_F32, PARPRIM_PRODUCT, 0xe61995433760daec},
        {PARPRIM_F64, PARPRIM_PRODUCT, 0x7e6e040e135e980e},
    };
    struct rig rig = make_rig(backend, 4 * SPAN);
    for (size_t i = 0; i < LENGTH(known); i++) {
        const struct type *type = &types[known[i].type];
        plan(&rig, type, known[i].op, modes[i % LENGTH(modes)], 3 * SPAN / type->bytes + 12345);
        const void *out = array_get(check(&rig, rig.max_count, apart), "out");
        CHECK_EQUAL(add_to_checksum(0, type, out, rig.max_count), known[i].checksum);
    }
    drop_plan(&rig);
}

/* Sorts on a second stream compete for the GPU, so that tiles finish in ever different orders. */
static void test_repeatable(const struct backend *backend)
{
    const size_t count = sized(backend, 16 * MIB, 2 * MIB, 600000);
    const struct backend other = with_new_stream(backend);
    struct rig rig = make_rig(backend, 4 * count);
    struct array sorted = array_create(&other, 4 * count);
    parprim_plan *sort = NULL;
    MUST(parprim_plan_sort(backend->context, &sort, PARPRIM_U32, 0, count, 0));
    plan(&rig, &types[PARPRIM_F32], PARPRIM_SUM, 0, count);
    const void *in = array_put(&rig.in, rig.input, 4 * count, 0);
    void *out = array_put(&rig.out, NULL, 4 * count, 0);
    void *keys = array_put(&sorted, NULL, 4 * count, 0);

    for (size_t run = 0; run < sized(backend, 100, 20, 2); run++) {
        tap_label("F32 SUM, count %zu, seed %" PRIu64 ", run %zu", count, rig.seed, run);
        MUST(parprim_copy(backend->context, out, in, 4 * count, backend->stream));
        MUST(parprim_sort(sort, keys, NULL, in, NULL, count >> run % 4, other.stream));
        MUST(parprim_scan(rig.plan, out, in, count, backend->stream));
        array_expect(&rig.out, "out", rig.expected, 4, count, NULL);
    }
    MUST(parprim_plan_destroy(sort));
    drop_plan(&rig);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"the manual's example", test_manual_example, ON_BOTH},
        {"every type, operator and mode", test_matrix, ON_BOTH},
        {"round 1 MiB and 32 MiB", test_large, ON_BOTH},
        {"round every power of two", test_powers_of_two, ON_BOTH},
        {"misaligned and in place", test_alignment, ON_BOTH},
        {"sums in vectors", test_vector_sums, ON_HOST | ALSO_PORTABLE | ALSO_AVX2},
        {"sums round the cache", test_streamed_sums, ON_HOST | ALSO_AVX2 | NOT_QUICK},
        {"one plan, many counts", test_plan_reuse, ON_BOTH},
        {"plans with no room to spare", test_small_plans, ON_BOTH},
        {"count source", test_count_source, ON_BOTH},
        {"shared external workspace", test_external_workspace, ON_BOTH},
        {"special values", test_specials, ON_BOTH | ALSO_PORTABLE | ALSO_AVX2},
        {"float sums are accurate", test_accuracy, ON_BOTH},
        {"float checksums", test_checksums, ON_BOTH},
        {"float bits repeat on a busy device", test_repeatable, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
