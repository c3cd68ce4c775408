/* Reduce and arg-reduce of rows give each row what it would get alone. */
#include "tests/reduce/reference.h"
#include "tests/support/rig.h"

#include <inttypes.h>

struct trial {
    struct array in, out, indices;
    parprim_plan *plan;
    struct reduction how;
    bool to_index;
    size_t length, rows, pitch;
    size_t live; /* of each row, after the count source */
    unsigned flags;
    uint64_t seed;
};

static size_t pick(struct trial *trial, size_t limit)
{
    return random_below(&trial->seed, limit);
}

/* The seed decides on the pitch, the width of indices, the workspace and the count source. */
static void start(struct trial *trial, struct reduction how, bool to_index, size_t length,
                  size_t rows)
{
    const unsigned lent = pick(trial, 2) ? PARPRIM_EXTERNAL_WORKSPACE : 0;
    const size_t max_length = length + pick(trial, 2) * 70000;
    trial->how = how;
    trial->to_index = to_index;
    trial->length = length;
    trial->rows = rows;
    trial->pitch = length + pick(trial, 2) * pick(trial, 9);
    trial->live = pick(trial, 6) ? length : pick(trial, length + 1);
    trial->flags = lent | (to_index && pick(trial, 2) ? PARPRIM_INDEX_64 : 0);
    tap_label("%s%s of %s into %s, flags 0x%x, %zu rows of %zu of %zu, pitch %zu",
              to_index ? "arg-" : "", op_names[how.op], how.in->name, how.out->name, trial->flags,
              rows, trial->live, length, trial->pitch);
    if (to_index)
        PLAN(&trial->plan, parprim_plan_arg_reduce_rows, how.in->id, how.op, max_length, rows,
             trial->flags);
    else
        PLAN(&trial->plan, parprim_plan_reduce_rows, how.out->id, how.in->id, how.op, max_length,
             rows, trial->flags);
    if (lent)
        lend_workspace(trial->plan, trial->seed);
    if (trial->live < length)
        set_count_source(trial->plan, trial->live);

    const size_t span = length ? (rows - 1) * trial->pitch + length : 0;
    void *in = array_resize(&trial->in, how.in->bytes, span);
    if (how.op == PARPRIM_MIN || how.op == PARPRIM_MAX)
        fill_keys(how.in, pick(trial, 2) ? NORMAL : FEW_DISTINCT, in, span, trial->seed);
    else
        fill_scan_input(how.in, how.op, 0, in, span, trial->seed);
}

static void expect_row(struct trial *trial, size_t row)
{
    const struct reduction *how = &trial->how;
    const void *in = trial->live ? array_item(&trial->in, row * trial->pitch) : NULL;
    uint64_t value = reference_identity(how->out, how->op);
    if (trial->to_index) {
        const size_t index = reference_arg_reduce(how->in, how->op, in, trial->live);
        set_item(trial->indices.items, trial->indices.item_bytes, row, index);
        value = in ? get_item(in, how->in->bytes, index) : value;
    } else {
        value = reference_reduce(how, in, trial->live, NULL);
    }
    set_item(trial->out.items, how->out->bytes, row, value);
}

static void check(struct trial *trial)
{
    const struct reduction *how = &trial->how;
    const void *in = array_send(&trial->in, pick(trial, 2) * pick(trial, 16) * how->in->bytes);
    array_resize(&trial->out, how->out->bytes, trial->rows);
    array_resize(&trial->indices, index_bytes(trial->flags), trial->rows);
    void *out = array_poison(&trial->out, how->out->bytes);
    if (trial->to_index)
        MUST(parprim_arg_reduce_rows(trial->plan, out, array_poison(&trial->indices, 0), in,
                                     trial->length, trial->rows, trial->pitch, case_stream()));
    else
        MUST(parprim_reduce_rows(trial->plan, out, in, trial->length, trial->rows, trial->pitch,
                                 case_stream()));
    for (size_t row = 0; row < trial->rows; row++)
        expect_row(trial, row);
    if (trial->to_index) {
        EXPECT_HOST_COPY(&trial->indices);
        EXPECT_HOST_COPY(&trial->out);
    } else {
        EXPECT_VALUES(&trial->out, trial->out.items, how->out, trial->rows, NULL);
    }
}

TEST("the manual's example", ON_BOTH)
{
    const void *in = PUT(float, 3, 1, 4, 99, 9, 5, 9);
    struct array out = {0}, indices = {0};
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_reduce_rows, PARPRIM_F64, PARPRIM_F32, PARPRIM_SUM, 3, 2, 0);
    MUST(parprim_reduce_rows(plan, array_put(&out, NULL, 64, 0), in, 3, 2, 4, backend->stream));
    EXPECT_LIST(&out, double, 8, 23);
    PLAN(&plan, parprim_plan_arg_reduce_rows, PARPRIM_F32, PARPRIM_MAX, 3, 2, 0);
    MUST(parprim_arg_reduce_rows(plan, NULL, array_put(&indices, NULL, 64, 0), in, 3, 2, 4,
                                 backend->stream));
    EXPECT_LIST(&indices, uint32_t, 2, 0);
    MUST(parprim_arg_reduce_rows(plan, array_put(&out, NULL, 64, 0), NULL, in, 3, 2, 4,
                                 backend->stream));
    EXPECT_LIST(&out, float, 4, 9);
}

/* The last two "operators" of each type are the arg-reduces. */
TEST("every type and operator", ON_BOTH)
{
    struct trial trial = {0};
    for (size_t i = 0; i < TYPE_COUNT * (OP_COUNT + 2); i += scaled(1, 11)) {
        const size_t op = i % (OP_COUNT + 2);
        const bool to_index = op >= OP_COUNT;
        const struct reduction how =
            reduction_of(i / (OP_COUNT + 2), to_index ? PARPRIM_MIN + op - OP_COUNT : op);
        const size_t lengths[] = {0, 1 + i % 40, 300 + 13 * i, 66 * KIB / how.in->bytes};
        for (size_t j = 0; j < LENGTH(lengths) - (i % 3 > 0) && takes_op(how.in, how.op); j++) {
            start(&trial, how, to_index, lengths[j], j < 2 ? 9 : 2);
            check(&trial);
        }
    }
}

/* Short rows are enough for several blocks. */
TEST("lengths round the powers of two", ON_BOTH)
{
    const struct reduction kinds[] = {reduction_of(PARPRIM_F32, PARPRIM_SUM),
                                      reduction_of(PARPRIM_BF16, PARPRIM_MAX),
                                      reduction_of(PARPRIM_F16, PARPRIM_SUM),
                                      reduction_of(PARPRIM_F64, PARPRIM_SUM),
                                      {&types[PARPRIM_F64], &types[PARPRIM_F32], PARPRIM_SUM},
                                      {&types[PARPRIM_I64], &types[PARPRIM_I8], PARPRIM_SUM},
                                      reduction_of(PARPRIM_I64, PARPRIM_MIN)};
    struct trial trial = {0};
    const size_t lengths = 3 * sized(backend, 19, 17, 14);
    for (size_t i = 0; i < lengths * LENGTH(kinds); i += sized(backend, 1, 3, 23)) {
        const struct reduction how = kinds[i % LENGTH(kinds)];
        const size_t number = i / LENGTH(kinds),
                     length = ((size_t)1 << number / 3) + number % 3 - 1;
        start(&trial, how, how.op != PARPRIM_SUM, length,
              2 + sized(backend, 2500, 300, 30) / (length + 7));
        check(&trial);
    }
}

/* On a GPU, so many long rows get a team each. */
TEST("the extremes of many long rows", ON_GPU | NOT_QUICK)
{
    struct trial trial = {0};
    start(&trial, reduction_of(PARPRIM_F32, PARPRIM_MIN), true, 17001, 300);
    check(&trial);
}

TEST("special values", ON_BOTH)
{
    struct trial trial = {0};
    for (size_t i = 0; i < 4 * 4 * 3; i += scaled(1, 7)) {
        const struct reduction how = reduction_of(PARPRIM_F16 + i % 4, i / 4 % 4);
        start(&trial, how, how.op >= PARPRIM_MIN,
              i < 16   ? 3
              : i < 32 ? 70
                       : 17000,
              i < 32 ? 40 : 2);
        fill_keys(how.in, SPECIALS, trial.in.items, trial.in.count, i);
        check(&trial);
    }
}

/* Each half of the row overflows or underflows alone. */
TEST("a product of finite items is never NaN", ON_BOTH)
{
    const void *in = PUT(float, 0, 3e38F, 1, 3e38F, 1e-30F, 1e30F, 1e-30F, 1e30F);
    float *out = PUT(float, 9, 9, 9, 9);
    parprim_plan *plan = NULL;
    PLAN(&plan, parprim_plan_reduce_rows, PARPRIM_F32, PARPRIM_F32, PARPRIM_PRODUCT, 4, 2, 0);
    MUST(parprim_reduce_rows(plan, out, in, 4, 2, 4, backend->stream));
    PLAN(&plan, parprim_plan_reduce, PARPRIM_F32, PARPRIM_F32, PARPRIM_PRODUCT, 8, 0);
    MUST(parprim_reduce(plan, out + 2, in, 8, backend->stream));
    PLAN(&plan, parprim_plan_reduce_segments, PARPRIM_F32, PARPRIM_F32, PARPRIM_PRODUCT, 4, 1, 0);
    MUST(parprim_reduce_segments(plan, out + 3, PUT(float, 3e38F, 3e38F, 0), PUT(uint32_t, 0, 3), 3,
                                 1, backend->stream));
    EXPECT_AT(out, float, 0, 0, 0, 0);
}

TEST("refusals", ON_BOTH)
{
    const parprim_type word = PARPRIM_I32;
    const size_t many = (size_t)1 << 32;
    struct regions r = make_regions();
    parprim_context *context = backend->context;
    void *stream = backend->stream;
    parprim_plan *sums = NULL, *maxima = NULL;
    REFUSED(parprim_plan_reduce_rows(context, &sums, word, word, PARPRIM_SUM, many, many, 0),
            "max_rows");
    REFUSED(parprim_plan_arg_reduce_rows(context, &maxima, word, PARPRIM_MAX, many, 1, 0),
            "max_length");
    UNSUPPORTED(parprim_plan_arg_reduce_rows(context, &maxima, word, PARPRIM_SUM, 1, 1, 0), "op");
    PLAN(&sums, parprim_plan_reduce_rows, word, word, PARPRIM_SUM, 10, 4, 0);
    PLAN(&maxima, parprim_plan_arg_reduce_rows, word, PARPRIM_MAX, 10, 4, 0);
    REFUSED(parprim_reduce_rows(sums, r.a, r.b, 11, 1, 11, stream), "length");
    REFUSED(parprim_reduce_rows(sums, r.a, r.b, 1, 5, 1, stream), "rows");
    REFUSED(parprim_reduce_rows(sums, r.a, r.b, 10, 4, 9, stream), "pitch");
    REFUSED(parprim_reduce_rows(sums, NULL, r.b, 10, 4, 10, stream), "out");
    REFUSED(parprim_reduce_rows(sums, r.b + 40, r.b, 10, 4, 10, stream), "overlaps");
    REFUSED(parprim_reduce_rows(maxima, r.a, r.b, 10, 4, 10, stream), "plan");
    REFUSED(parprim_reduce(sums, r.a, r.b, 10, stream), "plan");
    REFUSED(parprim_arg_reduce_rows(maxima, r.a, r.a + 12, r.b, 10, 4, 10, stream), "indices_out");
    REFUSED(parprim_plan_set_initial(sums, r.c), "initial");
    MUST(parprim_reduce_rows(sums, NULL, NULL, 10, 0, 10, stream));
    EXPECT_UNTOUCHED(&r.memory, NULL);
}
