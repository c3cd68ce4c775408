/* The results of reduce, arg-reduce and segmented reduce, against serial references. */
#include "tests/reduce/reference.h"
#include "tests/support/rig.h"

#include <inttypes.h>

#define TILE (64 * KIB)

enum call { REDUCE, ARG_REDUCE, SEGMENTS, CALL_COUNT };
enum lengths { TINY, MOSTLY_EMPTY, ZIPF_LENGTHS, ONE_HUGE, LENGTHS_COUNT };
enum { MAX_SEGMENTS = 1 << 21 };

struct reduce_trial {
    struct array out, index, in, offsets, initial;
    parprim_plan *plan;
    enum call call;
    struct reduction how;
    size_t index_bytes;
    uint64_t seed;
    bool wrong_offsets;
};

/* The seed decides on the width of indices, and whether the plan borrows its workspace. */
static void plan(struct reduce_trial *trial, enum call call, struct reduction how, size_t max_count)
{
    const uint64_t choices = scramble(++trial->seed);
    const unsigned lent = choices & 1 ? PARPRIM_EXTERNAL_WORKSPACE : 0;
    const unsigned flags = lent | (choices & 2 ? PARPRIM_INDEX_64 : 0);
    trial->call = call;
    trial->how = how;
    trial->index_bytes = choices & 2 ? 8 : 4;
    if (call == REDUCE)
        PLAN(&trial->plan, parprim_plan_reduce, how.out->id, how.in->id, how.op, max_count, lent);
    else if (call == ARG_REDUCE)
        PLAN(&trial->plan, parprim_plan_arg_reduce, how.in->id, how.op, max_count, flags);
    else
        PLAN(&trial->plan, parprim_plan_reduce_segments, how.out->id, how.in->id, how.op, max_count,
             MAX_SEGMENTS, flags);
    if (lent)
        lend_workspace(trial->plan, trial->seed);
}

static void fill(struct reduce_trial *trial, size_t count)
{
    const struct reduction *how = &trial->how;
    tap_label("call %d, %s of %s into %s, count %zu, seed %" PRIu64, (int)trial->call,
              op_names[how->op], how->in->name, how->out->name, count, ++trial->seed);
    fill_scan_input(how->in, how->op, 0, array_resize(&trial->in, how->in->bytes, count), count,
                    trial->seed);
}

static void fill_with(struct reduce_trial *trial, const void *items, size_t count)
{
    fill(trial, count);
    memcpy(trial->in.items, items, count * trial->in.item_bytes);
}

static size_t next_length(enum lengths lengths, size_t count, uint64_t *random)
{
    if (lengths == TINY)
        return random_below(random, 7);
    if (lengths == MOSTLY_EMPTY)
        return random_below(random, 8) ? 0 : random_below(random, 70);
    return lengths == ZIPF_LENGTHS ? random_zipf(random, count / 4 + 1) : count;
}

/* The segments may leave out a few items at either end. */
static void cut(struct reduce_trial *trial, enum lengths lengths)
{
    const size_t count = trial->in.count;
    uint64_t random = trial->seed;
    const size_t end = count > 9 ? count - random_below(&random, 3) : count;
    size_t offset = count > 9 ? random_below(&random, 3) : 0;
    size_t written = 0;
    void *offsets = array_resize(&trial->offsets, trial->index_bytes, count + 3);
    for (; offset < end && written <= count; offset += next_length(lengths, count, &random))
        set_item(offsets, trial->index_bytes, written++, offset);
    set_item(offsets, trial->index_bytes, written++, end);
    set_item(offsets, trial->index_bytes, written++, end);
    trial->offsets.count = written;
}

static void run(struct reduce_trial *trial)
{
    void *stream = case_stream();
    const uint64_t shifts = scramble(trial->seed);
    const size_t count = trial->in.count;
    const size_t results = trial->call == SEGMENTS ? trial->offsets.count - 1 : 1;
    array_resize(&trial->out, trial->how.out->bytes, results);
    array_resize(&trial->index, trial->index_bytes, 1);
    const void *in = array_send(&trial->in, shifts & 64 ? shifts % 16 * trial->in.item_bytes : 0);
    void *out = array_poison(&trial->out, shifts / 16 % 4 * trial->out.item_bytes);
    if (trial->call == REDUCE)
        MUST(parprim_reduce(trial->plan, out, in, count, stream));
    else if (trial->call == ARG_REDUCE)
        MUST(parprim_arg_reduce(trial->plan, out, array_poison(&trial->index, 0), in, count,
                                stream));
    else if (trial->wrong_offsets)
        DATA_FAULT(case_backend(),
                   parprim_reduce_segments(trial->plan, out, in, array_send(&trial->offsets, 0),
                                           count, results, stream),
                   "offsets");
    else
        MUST(parprim_reduce_segments(trial->plan, out, in,
                                     array_send(&trial->offsets, trial->index_bytes), count,
                                     results, stream));
    EXPECT_HOST_COPY(&trial->in);
}

static void expect_total(struct reduce_trial *trial, uint64_t bits)
{
    EXPECT_VALUES(&trial->out, &bits, trial->how.out, 1, NULL);
}

static void expect_index(struct reduce_trial *trial, uint64_t index)
{
    const uint64_t value = index == UINT64_MAX
                               ? reference_identity(trial->how.in, trial->how.op)
                               : get_item(trial->in.items, trial->in.item_bytes, index);
    EXPECT_ITEMS(&trial->index, &index, trial->index_bytes, 1, NULL);
    EXPECT_ITEMS(&trial->out, &value, trial->out.item_bytes, 1, NULL);
}

static void expect_segments(struct reduce_trial *trial)
{
    for (size_t s = 0; s < trial->out.count; s++) {
        const size_t begin = get_item(trial->offsets.items, trial->index_bytes, s);
        const size_t end = get_item(trial->offsets.items, trial->index_bytes, s + 1);
        set_item(trial->out.items, trial->out.item_bytes, s,
                 reference_reduce_segment(&trial->how, trial->in.items, begin, end));
    }
    EXPECT_VALUES(&trial->out, trial->out.items, trial->how.out, trial->out.count, NULL);
}

/* Only the first `live` items should count. */
static void check(struct reduce_trial *trial, size_t live)
{
    run(trial);
    if (trial->call == REDUCE)
        expect_total(trial, reference_reduce(&trial->how, trial->in.items, live, NULL));
    else if (trial->call == ARG_REDUCE)
        expect_index(trial,
                     reference_arg_reduce(trial->how.in, trial->how.op, trial->in.items, live));
    else
        expect_segments(trial);
}

static void check_new(struct reduce_trial *trial, size_t count, size_t lengths)
{
    fill(trial, count);
    if (trial->call == SEGMENTS)
        cut(trial, (enum lengths)(lengths % LENGTHS_COUNT));
    check(trial, count);
}

static bool is_offered(enum call call, struct reduction how)
{
    if (call == ARG_REDUCE)
        return how.op == PARPRIM_MIN || how.op == PARPRIM_MAX;
    return takes_op(how.in, how.op);
}

TEST("known results", ON_BOTH)
{
    static const int8_t bytes[] = {100, 28, 1};
    static const uint32_t infinity = 0x7f800000;
    static const uint32_t words[] = {0xffffffff, 0x80000000, 1, 7, 9};
    static const uint32_t minima[] = {0x80000000, 1, 0xffffffff, 7};
    static const size_t offsets[] = {0, 2, 3, 3, 5};
    struct reduce_trial trial = {0};
    plan(&trial, REDUCE, (struct reduction){&types[PARPRIM_I32], &types[PARPRIM_I8], PARPRIM_SUM},
         3);
    fill_with(&trial, bytes, 3);
    run(&trial);
    expect_total(&trial, 129);
    plan(&trial, ARG_REDUCE, reduction_of(PARPRIM_F32, PARPRIM_MIN), 1);
    fill_with(&trial, &infinity, 1);
    run(&trial);
    expect_index(&trial, 0);
    plan(&trial, SEGMENTS, reduction_of(PARPRIM_U32, PARPRIM_MIN), 5);
    fill_with(&trial, words, 5);
    array_resize(&trial.offsets, trial.index_bytes, LENGTH(offsets));
    for (size_t s = 0; s < LENGTH(offsets); s++)
        set_item(trial.offsets.items, trial.index_bytes, s, offsets[s]);
    run(&trial);
    EXPECT_ITEMS(&trial.out, minima, 4, LENGTH(minima), NULL);
}

TEST("every type and operator", ON_BOTH)
{
    struct reduce_trial trial = {0};
    for (size_t i = 0; i < CALL_COUNT * TYPE_COUNT * OP_COUNT; i += scaled(1, 11)) {
        const enum call call = (enum call)(i / OP_COUNT / TYPE_COUNT);
        const struct reduction how = reduction_of(i / OP_COUNT % TYPE_COUNT, i % OP_COUNT);
        const size_t count = call == SEGMENTS ? 9001 : TILE / how.in->bytes + 777;
        if (!is_offered(call, how))
            continue;
        plan(&trial, call, how, count);
        check_new(&trial, 0, TINY);
        check_new(&trial, 300, i);
        check_new(&trial, count, ZIPF_LENGTHS);
    }
}

TEST("widening sums", ON_BOTH)
{
    struct reduce_trial trial = {0};
    for (size_t i = 0; i < TYPE_COUNT * TYPE_COUNT; i++) {
        const struct reduction how = {&types[i / TYPE_COUNT], &types[i % TYPE_COUNT], PARPRIM_SUM};
        const size_t count = scaled(TILE / how.in->bytes + 999, 999);
        if (!can_widen(how.out, how.in))
            continue;
        plan(&trial, REDUCE, how, count);
        check_new(&trial, count, 0);
        plan(&trial, SEGMENTS, how, count);
        check_new(&trial, count / 4, ZIPF_LENGTHS);
    }
}

TEST("sizes round the powers of two", ON_BOTH)
{
    const size_t most = sized(backend, 1 << 24, 1 << 18, 1 << 14);
    struct reduce_trial trial = {0};
    for (enum call call = REDUCE; call < CALL_COUNT; call++) {
        plan(&trial, call,
             call == ARG_REDUCE ? reduction_of(PARPRIM_I32, PARPRIM_MAX)
                                : reduction_of(PARPRIM_F64, PARPRIM_SUM),
             most + 1);
        for (size_t power = 1; power <= most; power *= power < 65536 ? scaled(2, 128) : 4)
            for (size_t count = power - 1; count <= power + 1; count++)
                check_new(&trial, count, count < 5000 ? count : ONE_HUGE);
    }
}

TEST("tiny, empty, Zipf and huge segments", ON_BOTH)
{
    const size_t count = sized(backend, MAX_SEGMENTS - 9, 300007, 9001);
    struct reduce_trial trial = {0};
    for (size_t i = 0; i < 2 * LENGTHS_COUNT; i++) {
        plan(&trial, SEGMENTS, reduction_of(i % 2 ? PARPRIM_F32 : PARPRIM_I32, PARPRIM_SUM),
             count + i * 999);
        check_new(&trial, count, i / 2);
    }
}

TEST("wrong offsets", ON_BOTH)
{
    enum { COUNT = 5003 };
    struct reduce_trial trial = {0};
    for (size_t i = 0; i < scaled(8, 2); i++) {
        plan(&trial, SEGMENTS, reduction_of(i, PARPRIM_SUM), COUNT);
        fill(&trial, i == 1 ? 0 : COUNT);
        uint64_t random = i;
        void *offsets = array_resize(&trial.offsets, trial.index_bytes, 2000);
        for (size_t s = 0; s < 2000; s++)
            set_item(offsets, trial.index_bytes, s,
                     random_below(&random, 2 * COUNT) - (s % 5 ? 0 : COUNT));
        trial.wrong_offsets = true;
        run(&trial);
        trial.wrong_offsets = false;
        EXPECT_GUARDS(&trial.out);
        check_new(&trial, COUNT, i);
    }
}

TEST("special values", ON_BOTH)
{
    struct reduce_trial trial = {0};
    for (size_t i = 0; i < CALL_COUNT * TYPE_COUNT * 4; i += scaled(1, 5)) {
        const enum call call = (enum call)(i / 4 / TYPE_COUNT);
        const struct reduction how = reduction_of(i / 4 % TYPE_COUNT, i % 4);
        if (!is_offered(call, how))
            continue;
        plan(&trial, call, how, 1000);
        for (size_t count = 1; count <= 1000; count = count < 4 ? count + 1 : 15 * count) {
            fill(&trial, count);
            fill_keys(how.in, SPECIALS, trial.in.items, count, trial.seed);
            cut(&trial, TINY);
            check(&trial, count);
        }
    }
}

TEST("ties, zeros and NaNs have the lowest index", ON_BOTH)
{
    const size_t count = 3 * TILE / 4;
    const size_t place = TILE / 4 + 1500;
    /* All items, one at `place`, two later ones, and whether `place` wins MIN and MAX. */
    static const struct {
        uint32_t rest, first, later;
        bool wins[2];
    } rows[] = {
        {0x7f800000, 0x7f800000, 0x7f800000, {false, false}},
        {0xff800000, 0xff800000, 0xff800000, {false, false}},
        {0, 0x80000000, 0x80000000, {true, false}},
        {0x3f800000, 0x40000000, 0x40000000, {false, true}},
        {0x7f800000, 0x7fc00001, 0xffc00002, {true, true}},
        {0xff800000, 0xffc00001, 0x7fc00002, {true, true}},
    };
    struct reduce_trial trial = {0};
    for (size_t i = 0; i < 2 * LENGTH(rows); i += scaled(1, 4)) {
        plan(&trial, ARG_REDUCE, reduction_of(PARPRIM_F32, i % 2 ? PARPRIM_MAX : PARPRIM_MIN),
             count);
        fill(&trial, count);
        for (size_t j = 0; j < count; j++)
            set_item(trial.in.items, 4, j, rows[i / 2].rest);
        set_item(trial.in.items, 4, place, rows[i / 2].first);
        set_item(trial.in.items, 4, place + 600, rows[i / 2].later);
        set_item(trial.in.items, 4, count - 1, rows[i / 2].later);
        run(&trial);
        expect_index(&trial, rows[i / 2].wins[i % 2] ? place : 0);
    }
}

TEST("count source", ON_BOTH)
{
    enum { COUNT = 40003 };
    static const uint64_t sources[] = {0, 1, 16384, 16385, COUNT - 1, ((uint64_t)1 << 32) + 1};
    struct reduce_trial trial = {0};
    for (size_t i = 0; i < 2 * LENGTH(sources); i += scaled(1, 3)) {
        const uint64_t source = sources[i / 2];
        plan(&trial, i % 2 ? ARG_REDUCE : REDUCE,
             reduction_of(PARPRIM_F32, i % 2 ? PARPRIM_MAX : PARPRIM_SUM), COUNT);
        set_count_source(trial.plan, source);
        fill(&trial, COUNT);
        check(&trial, lesser(source, COUNT));
    }
}

TEST("initial value", ON_BOTH)
{
    struct reduce_trial trial = {0};
    for (size_t i = 0; i < TYPE_COUNT * OP_COUNT; i += scaled(1, 11)) {
        const struct reduction how = reduction_of(i / OP_COUNT, i % OP_COUNT);
        const struct type *type = reference_accumulator(how.out);
        const size_t counts[] = {0, 5, i % 5 ? 1 : TILE / how.in->bytes + 1};
        if (!is_offered(REDUCE, how))
            continue;
        uint64_t initial = 0;
        fill_keys(type, NORMAL, &initial, 1, i);
        plan(&trial, REDUCE, how, TILE + 1);
        set_item(array_resize(&trial.initial, type->bytes, 1), type->bytes, 0, initial);
        MUST(parprim_plan_set_initial(trial.plan, array_send(&trial.initial, type->bytes)));
        for (size_t j = 0; j < LENGTH(counts); j++) {
            fill(&trial, counts[j]);
            run(&trial);
            expect_total(&trial, reference_reduce(&how, trial.in.items, counts[j], &initial));
        }
        EXPECT_HOST_COPY(&trial.initial);
        MUST(parprim_plan_set_initial(trial.plan, NULL));
        check_new(&trial, 3, 0);
    }
}

TEST("calls chain through their output", ON_BOTH)
{
    enum { PIECE = 40001 };
    const struct reduction how = {&types[PARPRIM_I64], &types[PARPRIM_I16], PARPRIM_SUM};
    struct reduce_trial trial = {0};
    plan(&trial, REDUCE, how, PIECE);
    fill(&trial, 3 * PIECE);
    set_item(array_resize(&trial.out, 8, 1), 8, 0, 0);
    void *total = array_send(&trial.out, 0);
    const int16_t *in = array_send(&trial.in, 0);
    MUST(parprim_plan_set_initial(trial.plan, total));
    for (size_t piece = 0; piece < 3; piece++)
        MUST(parprim_reduce(trial.plan, total, in + piece * PIECE, PIECE, backend->stream));
    expect_total(&trial, reference_reduce(&how, trial.in.items, 3 * PIECE, NULL));
}

/* The items are positive, so a serial loop would be off by a hundred roundings or more. */
TEST("float sums are accurate", ON_BOTH)
{
    const size_t count = scaled(300007, 20011);
    struct reduce_trial trial = {0};
    for (size_t i = 0; i < 8; i++) {
        const struct type *in = &types[PARPRIM_F16 + i / 2];
        const struct type *out = reference_accumulator(in);
        plan(&trial, i % 2 ? SEGMENTS : REDUCE, (struct reduction){out, in, PARPRIM_SUM}, count);
        fill(&trial, count);
        long double exact = 0;
        for (size_t j = 0; j < count; j++) {
            const uint64_t bits = get_item(trial.in.items, in->bytes, j) & ~in->sign;
            set_item(trial.in.items, in->bytes, j, bits);
            exact += float_value(in, bits);
        }
        set_item(array_resize(&trial.offsets, trial.index_bytes, 2), trial.index_bytes, 0, 0);
        set_item(trial.offsets.items, trial.index_bytes, 1, count);
        run(&trial);
        const uint64_t got = get_item(FETCH(&trial.out), out->bytes, 0);
        const long double error =
            (float_value(out, got) - exact) / exact * (long double)((uint64_t)1 << out->fraction);
        /* Valgrind's long double is a double. */
        const long double most = out->bytes == 8 ? scaled(4, 1000) : 4;
        CHECK(-most < error && error < most);
    }
}

/* These pin the bits for a release: the library and the reference cannot drift together. */
TEST("float checksums", ON_BOTH)
{
    static const uint64_t known[] = {0x4fefbb0f9537d853, 0x71679b81113e9b8b};
    for (size_t k = 0; k < LENGTH(known); k++) {
        struct reduce_trial trial = {0};
        uint64_t checksum = 0;
        for (size_t i = 0; i < 8; i++) {
            const struct reduction how = reduction_of(PARPRIM_F16 + i / 2, i % 2);
            plan(&trial, k ? SEGMENTS : REDUCE, how, TILE * 3);
            fill(&trial, 3 * TILE / how.in->bytes - 123);
            cut(&trial, ZIPF_LENGTHS);
            check(&trial, trial.in.count);
            const void *out = FETCH(&trial.out);
            checksum = add_to_checksum(checksum, how.out, out, trial.out.count);
        }
        CHECK_EQUAL(checksum, known[k]);
    }
}
