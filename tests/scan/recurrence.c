/* Linear recurrences: against the reference bit for bit, and against a serial loop. */
#include "tests/scan/reference.h"
#include "tests/scan/shapes.h"

#include <float.h>
#include <math.h>

enum output { APART, OVER_A, OVER_B };

struct trial {
    const struct type *type;
    struct shape shape;
    unsigned flags;
    enum output output;
    size_t shift; /* in items */
    size_t live;  /* of each row, after the count source */
    bool has_initial, has_final;
    double factor;
    struct array a, b, out, states, one;
    parprim_plan *plan;
};

static double uniform(uint64_t *seed)
{
    return (double)(random_next(seed) >> 11) * 0x1p-52 - 1;
}

static void put(const struct trial *trial, struct array *array, size_t index, double value)
{
    set_item(array->items, trial->type->bytes, index, float_bits(trial->type, value));
}

/* Factors lie so near 1 or -1 that a state lasts through a row of any length. */
static void fill(struct trial *trial, uint64_t seed)
{
    const struct type *type = trial->type, *wide = reference_accumulator(type);
    const struct shape shape = trial->shape;
    const double spread = type->bytes == 2 ? 0x1p-8 : 0x1p-12;
    tap_label("%s, flags 0x%x, %zu rows of %zu of %zu, pitch %zu, shift %zu, output %d", type->name,
              trial->flags, shape.rows, trial->live, shape.length, shape.pitch, trial->shift,
              (int)trial->output);
    array_resize(&trial->a, type->bytes, shape.span);
    array_resize(&trial->b, type->bytes, shape.span);
    for (size_t i = 0; i < shape.span; i++) {
        const double sign = uniform(&seed);
        put(trial, &trial->a, i, copysign(1 + spread * uniform(&seed), sign));
        put(trial, &trial->b, i, uniform(&seed));
    }
    trial->factor = reference_round(wide, 1 - 0x1p-20 * (2 + uniform(&seed)));
    void *states = array_resize(&trial->states, wide->bytes, shape.rows);
    for (size_t row = 0; row < shape.rows; row++)
        set_item(states, wide->bytes, row, float_bits(wide, 100 * uniform(&seed)));
    PLAN(&trial->plan, parprim_plan_recurrence, type->id, shape.length, shape.rows, trial->flags);
    if (trial->flags & PARPRIM_EXTERNAL_WORKSPACE)
        lend_workspace(trial->plan, seed);
    if (trial->live < shape.length)
        set_count_source(trial->plan, trial->live);
}

static void run(struct trial *trial)
{
    const struct type *wide = reference_accumulator(trial->type);
    const struct shape shape = trial->shape;
    const size_t bytes = shape.span * trial->type->bytes, shift = trial->shift * trial->type->bytes;
    const uint64_t factor = float_bits(wide, trial->factor);
    void *expected = array_resize(&trial->out, trial->type->bytes, shape.span);
    if (trial->output == APART)
        memset(expected, POISON, bytes);
    else
        memcpy(expected, trial->output == OVER_A ? trial->a.items : trial->b.items, bytes);
    void *out = array_send(&trial->out, shift);
    void *states = array_send(&trial->states, 0);
    const void *a = trial->flags & PARPRIM_ONE_FACTOR
                        ? array_put(&trial->one, &factor, wide->bytes, 0)
                    : trial->output == OVER_A ? out
                                              : array_send(&trial->a, 0);
    const void *b = trial->output == OVER_B ? out : array_send(&trial->b, shift);
    MUST(parprim_recurrence(trial->plan, out, trial->has_final ? states : NULL, b, a,
                            trial->has_initial ? states : NULL, shape.length, shape.rows,
                            shape.pitch, case_stream()));
}

/* Afterwards the host copy of `out` has the outputs. */
static void check(struct trial *trial)
{
    const struct type *wide = reference_accumulator(trial->type);
    run(trial);
    for (size_t row = 0; row < trial->shape.rows; row++) {
        const size_t first = row * trial->shape.pitch;
        const uint64_t initial = get_item(trial->states.items, wide->bytes, row);
        const double final = reference_recurrence((struct recurrence){
            trial->type, array_item(&trial->out, first),
            trial->flags & PARPRIM_ONE_FACTOR ? NULL : array_item(&trial->a, first),
            array_item(&trial->b, first), trial->factor,
            trial->has_initial ? float_value(wide, initial) : 0, trial->live,
            trial->flags & PARPRIM_BACKWARD});
        if (trial->has_final)
            set_item(trial->states.items, wide->bytes, row, float_bits(wide, final));
    }
    EXPECT_VALUES(&trial->out, trial->out.items, trial->type, trial->shape.span, NULL);
    EXPECT_VALUES(&trial->states, trial->states.items, wide, trial->shape.rows, NULL);
}

/* The seed decides all but the type and the shape. */
static void start(struct trial *trial, size_t type, struct shape shape, uint64_t seed)
{
    const uint64_t choices = random_next(&seed);
    trial->type = &types[PARPRIM_F16 + type];
    trial->shape = shape;
    trial->flags = (choices & 1 ? PARPRIM_BACKWARD : 0) | (choices & 6 ? 0 : PARPRIM_ONE_FACTOR) |
                   (choices & 8 ? PARPRIM_EXTERNAL_WORKSPACE : 0);
    trial->has_initial = choices & 16;
    trial->has_final = choices & 32;
    trial->shift = choices & 64 ? random_below(&seed, 8) : 0;
    trial->live = choices & 896 ? shape.length : random_below(&seed, shape.length);
    trial->output = (enum output)random_below(&seed, 3);
    fill(trial, seed);
}

static void start_row(struct trial *trial, size_t type, size_t length, unsigned flags)
{
    trial->type = &types[PARPRIM_F16 + type];
    trial->shape = (struct shape){length, 1, length, length};
    trial->flags = flags;
    trial->live = length;
    fill(trial, type);
}

TEST("the manual's example", ON_BOTH)
{
    struct array out = {0};
    parprim_plan *plan = NULL;
    float *states = PUT(float, 8, 0);
    PLAN(&plan, parprim_plan_recurrence, PARPRIM_F32, 3, 2, PARPRIM_ONE_FACTOR);
    MUST(parprim_recurrence(plan, array_put(&out, NULL, 64, 0), states,
                            PUT(float, 2, 1, 0, 4, 4, 4), PUT(float, 0.5F), states, 3, 2, 3,
                            backend->stream));
    EXPECT_LIST(&out, float, 6, 4, 2, 4, 6, 7);
    EXPECT_AT(states, float, 2, 7);

    PLAN(&plan, parprim_plan_recurrence, PARPRIM_F64, 4, 1, PARPRIM_BACKWARD);
    MUST(parprim_recurrence(plan, array_put(&out, NULL, 64, 0), NULL, PUT(double, 1, 2, 3, 4),
                            PUT(double, 0.5, 0, 0.5, 0.5), NULL, 4, 1, 4, backend->stream));
    EXPECT_LIST(&out, double, 2, 2, 5, 4);
}

TEST("every shape", ON_BOTH)
{
    struct trial trial = {0};
    for (size_t i = 0; i < 4 * SHAPES; i++) {
        uint64_t seed = i;
        if (!takes_shape(i / 4, i % 4))
            continue;
        start(&trial, i % 4, shape_of(i / 4, types[PARPRIM_F16 + i % 4].bytes, &seed), seed);
        check(&trial);
    }
}

/* On a GPU, more spans than one look back takes in. */
TEST("one row", ON_BOTH)
{
    struct trial trial = {0};
    for (size_t i = 0; i < scaled(16, 4); i++) {
        const size_t bytes =
            i < 2 || i > 3 ? 1000 * i * i : sized(backend, 17 * MIB, MIB, 40 * KIB);
        const size_t length = bytes / types[PARPRIM_F16 + i % 4].bytes + 3 + i % 3 * 2 + i % 2;
        start(&trial, i % 4, (struct shape){length, 1, length, length}, i);
        check(&trial);
    }
}

TEST("rows of no items keep their states", ON_BOTH)
{
    parprim_plan *plan = NULL;
    float *final = PUT(float, 9, 9, 9);
    PLAN(&plan, parprim_plan_recurrence, PARPRIM_BF16, 20000, 3, PARPRIM_ONE_FACTOR);
    MUST(parprim_recurrence(plan, NULL, final, NULL, NULL, PUT(float, 1, 2, 3), 0, 3, 0,
                            backend->stream));
    EXPECT_AT(final, float, 1, 2, 3);
    set_count_source(plan, 0);
    MUST(parprim_recurrence(plan, device_put(NULL, 80000), final, device_put(NULL, 80000),
                            PUT(float, 2), NULL, 20000, 2, 20000, backend->stream));
    EXPECT_AT(final, float, 0, 0, 3);
    MUST(parprim_recurrence(plan, NULL, NULL, NULL, NULL, NULL, 5, 0, 5, backend->stream));
}

/* The factors' products overflow long before the first term that is not 0. */
TEST("a state of 0 stays 0", ON_BOTH)
{
    const size_t length = scaled(20011, 1011);
    struct trial trial = {0};
    for (size_t i = 0; i < 8; i++) {
        start_row(&trial, i % 4, length, i / 4 ? PARPRIM_ONE_FACTOR : 0);
        trial.factor = 1000;
        for (size_t j = 0; j < length; j++) {
            put(&trial, &trial.a, j, j % 700 == 699 ? INFINITY : -1000);
            put(&trial, &trial.b, j, j == length - 1 ? 3 : 0);
        }
        run(&trial);
        const void *out = FETCH(&trial.out);
        for (size_t j = 0; j < length && !tap_failures(); j++)
            CHECK(float_value(trial.type, get_item(out, trial.type->bytes, j)) ==
                  (j == length - 1 ? 3 : 0));
    }
}

/* The factors' products underflow within a few leaves. */
TEST("an infinite state stays infinite", ON_BOTH)
{
    const size_t length = scaled(20011, 2511);
    struct trial trial = {0};
    for (size_t i = 0; i < 8; i++) {
        start_row(&trial, i % 4, length, i / 4 ? PARPRIM_ONE_FACTOR : 0);
        trial.factor = -0.25;
        for (size_t j = 0; j < length; j++) {
            put(&trial, &trial.a, j, trial.factor);
            put(&trial, &trial.b, j, j == 3 ? INFINITY : 1);
        }
        run(&trial);
        const void *out = FETCH(&trial.out);
        for (size_t j = 3; j < length && !tap_failures(); j++)
            CHECK(float_value(trial.type, get_item(out, trial.type->bytes, j)) ==
                  (j % 2 ? INFINITY : -INFINITY));
    }
}

TEST("no output depends on later items", ON_BOTH)
{
    const size_t length = scaled(20011, 1011);
    struct trial trial = {0};
    void *clean = case_alloc(length * sizeof(double));
    for (size_t i = 0; i < 8; i++) {
        const bool backward = i / 4;
        const size_t kept = 1 + scramble(i) % (length - 1), spoilt = backward ? 0 : kept;
        start_row(&trial, i % 4, length, backward ? PARPRIM_BACKWARD : 0);
        const size_t bytes = trial.type->bytes, at = (backward ? length - kept : 0) * bytes;
        run(&trial);
        memcpy(clean, FETCH(&trial.out), length * bytes);
        for (size_t j = spoilt; j < spoilt + length - kept; j++) {
            put(&trial, &trial.a, j, j % 2 ? NAN : INFINITY);
            put(&trial, &trial.b, j, NAN);
        }
        run(&trial);
        CHECK(memcmp((const char *)FETCH(&trial.out) + at, (char *)clean + at, kept * bytes) == 0);
    }
}

TEST("special values", ON_BOTH)
{
    struct trial trial = {0};
    for (size_t i = 0; i < scaled(16, 4); i++) {
        uint64_t seed = i;
        start(&trial, i % 4, (struct shape){300, 20, 300, 6000}, i);
        for (size_t j = 0; j < 6000; j += 1 + random_below(&seed, 90))
            set_item(j % 2 ? trial.a.items : trial.b.items, trial.type->bytes, j,
                     special_item(trial.type, &seed));
        check(&trial);
    }
}

/* A moving average of positive items, so that an error cannot hide behind cancellation. A state
 * lasts for about 100 steps, each of which may round twice. */
TEST("a moving average is accurate", ON_BOTH)
{
    const size_t length = scaled(300007, 9001);
    const volatile long double one = 1;
    const bool has_wider = one + DBL_EPSILON / 4 != one; /* not under valgrind */
    struct trial trial = {0};
    for (size_t type = 0; type < (has_wider ? 4 : 3); type++) {
        start_row(&trial, type, length, PARPRIM_ONE_FACTOR);
        const size_t bytes = trial.type->bytes;
        const long double bound = 20 * (bytes == 8 ? DBL_EPSILON : FLT_EPSILON) +
                                  ldexp(1, -(int)trial.type->fraction - 1);
        trial.factor = reference_round(reference_accumulator(trial.type), 0.99);
        for (size_t i = 0; i < length; i++)
            set_item(trial.b.items, bytes, i,
                     get_item(trial.b.items, bytes, i) & ~trial.type->sign);
        run(&trial);
        const void *out = FETCH(&trial.out);
        long double state = 0;
        for (size_t i = 0; i < length && !tap_failures(); i++) {
            state =
                trial.factor * state + float_value(trial.type, get_item(trial.b.items, bytes, i));
            CHECK(fabsl(float_value(trial.type, get_item(out, bytes, i)) - state) <= bound * state);
        }
    }
}

TEST("refusals", ON_BOTH)
{
    const parprim_type single = PARPRIM_F32;
    const size_t many = (size_t)1 << 32;
    struct regions r = make_regions();
    parprim_context *context = backend->context;
    void *stream = backend->stream;
    parprim_plan *plan = stale_handle();
    UNSUPPORTED(parprim_plan_recurrence(context, &plan, PARPRIM_I32, 1, 1, 0), "I32");
    CHECK(plan == NULL);
    REFUSED(parprim_plan_recurrence(context, &plan, (parprim_type)13, 1, 1, 0), "type");
    REFUSED(parprim_plan_recurrence(context, &plan, single, 1, 1, PARPRIM_EXCLUSIVE), "flags");
    REFUSED(parprim_plan_recurrence(context, &plan, single, many, many, 0), "max_rows");

    PLAN(&plan, parprim_plan_recurrence, single, 10, 4, 0);
    REFUSED(parprim_recurrence(plan, r.a, NULL, r.b, r.c, NULL, 11, 1, 11, stream), "length");
    REFUSED(parprim_recurrence(plan, r.a, NULL, r.b, r.c, NULL, 1, 5, 1, stream), "rows");
    REFUSED(parprim_recurrence(plan, r.a, NULL, r.b, r.c, NULL, 10, 4, 9, stream), "pitch");
    REFUSED(parprim_recurrence(plan, r.a, NULL, r.c, NULL, NULL, 10, 4, 10, stream), "factors");
    REFUSED(parprim_recurrence(plan, r.a, NULL, r.b, r.a + 4, NULL, 10, 4, 10, stream), "overlaps");
    REFUSED(parprim_recurrence(plan, r.a, NULL, r.b, r.c, r.a, 10, 4, 10, stream), "initial");
    REFUSED(parprim_recurrence(plan, r.a, r.d + 4, r.b, r.c, r.d, 10, 4, 10, stream), "final_out");
    REFUSED(parprim_scan(plan, r.a, r.b, 10, stream), "plan");
    REFUSED(parprim_plan_set_initial(plan, r.d), "initial");
    PLAN(&plan, parprim_plan_recurrence, PARPRIM_F16, 10, 4, PARPRIM_ONE_FACTOR);
    REFUSED(parprim_recurrence(plan, r.a, NULL, r.c, r.a, NULL, 10, 4, 10, stream), "overlaps");
    REFUSED(parprim_recurrence(plan, r.a, NULL, r.c, r.b + 2, NULL, 10, 4, 10, stream), "aligned");
    EXPECT_UNTOUCHED(&r.memory, NULL);
}
