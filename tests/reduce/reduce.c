/* The results of reduce, arg-reduce and segmented reduce, against serial references. */
#include "tests/support/buffer.h"
#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/reference.h"
#include "tests/support/refusal.h"

#include <inttypes.h>

#define TILE (64 * KIB)

enum call { REDUCE, ARG_REDUCE, SEGMENTS, CALL_COUNT };
enum lengths { TINY, MOSTLY_EMPTY, ZIPF_LENGTHS, ONE_HUGE, LENGTHS_COUNT };
enum { MAX_SEGMENTS = 1 << 21 };

struct rig {
    const struct backend *backend;
    struct buffer out, index, in, offsets, initial, count_source, workspace;
    parprim_plan *plan;
    enum call call;
    struct reduction how;
    size_t index_bytes;
    uint64_t seed;
    bool wrong_offsets;
};

static struct rig make_rig(const struct backend *backend)
{
    return (struct rig){.backend = backend,
                        .out = buffer_create(backend, "out"),
                        .index = buffer_create(backend, "index_out"),
                        .in = buffer_create(backend, "in"),
                        .offsets = buffer_create(backend, "offsets"),
                        .initial = buffer_create(backend, "initial"),
                        .count_source = buffer_create(backend, "the count source"),
                        .workspace = buffer_create(backend, "workspace")};
}

static void drop_plan(struct rig *rig)
{
    buffer_check_guards(&rig->workspace);
    MUST(parprim_plan_destroy(rig->plan));
    rig->plan = NULL;
}

/* The seed decides on the width of indices, and whether the plan borrows its workspace. */
static void plan(struct rig *rig, enum call call, struct reduction how, size_t max_count)
{
    parprim_context *context = rig->backend->context;
    const uint64_t choices = scramble(++rig->seed);
    const unsigned lent = choices & 1 ? PARPRIM_EXTERNAL_WORKSPACE : 0;
    const unsigned flags = lent | (choices & 2 ? PARPRIM_INDEX_64 : 0);
    drop_plan(rig);
    rig->call = call;
    rig->how = how;
    rig->index_bytes = choices & 2 ? 8 : 4;
    if (call == REDUCE)
        MUST(parprim_plan_reduce(context, &rig->plan, how.out->id, how.in->id, how.op, max_count,
                                 lent));
    else if (call == ARG_REDUCE)
        MUST(parprim_plan_arg_reduce(context, &rig->plan, how.in->id, how.op, max_count, flags));
    else
        MUST(parprim_plan_reduce_segments(context, &rig->plan, how.out->id, how.in->id, how.op,
                                          max_count, MAX_SEGMENTS, flags));
    if (lent)
        buffer_lend(&rig->workspace, rig->plan, rig->seed);
}

static void fill(struct rig *rig, size_t count)
{
    const struct reduction *how = &rig->how;
    tap_label("call %d, %s of %s into %s, count %zu, seed %" PRIu64, (int)rig->call,
              op_names[how->op], how->in->name, how->out->name, count, ++rig->seed);
    fill_scan_input(how->in, how->op, 0, buffer_resize(&rig->in, how->in->bytes, count), count,
                    rig->seed);
}

static void fill_with(struct rig *rig, const void *items, size_t count)
{
    fill(rig, count);
    memcpy(rig->in.items, items, count * rig->in.item_bytes);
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
static void cut(struct rig *rig, enum lengths lengths)
{
    const size_t count = rig->in.count;
    uint64_t random = rig->seed;
    const size_t end = count > 9 ? count - random_below(&random, 3) : count;
    size_t offset = count > 9 ? random_below(&random, 3) : 0;
    size_t written = 0;
    void *offsets = buffer_resize(&rig->offsets, rig->index_bytes, count + 3);
    for (; offset < end && written <= count; offset += next_length(lengths, count, &random))
        set_item(offsets, rig->index_bytes, written++, offset);
    set_item(offsets, rig->index_bytes, written++, end);
    set_item(offsets, rig->index_bytes, written++, end);
    rig->offsets.count = written;
}

static void run(struct rig *rig)
{
    void *stream = rig->backend->stream;
    const uint64_t shifts = scramble(rig->seed);
    const size_t count = rig->in.count;
    const size_t results = rig->call == SEGMENTS ? rig->offsets.count - 1 : 1;
    buffer_resize(&rig->out, rig->how.out->bytes, results);
    buffer_resize(&rig->index, rig->index_bytes, 1);
    const void *in = buffer_send(&rig->in, shifts & 64 ? shifts % 16 * rig->in.item_bytes : 0);
    void *out = buffer_poison(&rig->out, shifts / 16 % 4 * rig->out.item_bytes);
    if (rig->call == REDUCE)
        MUST(parprim_reduce(rig->plan, out, in, count, stream));
    else if (rig->call == ARG_REDUCE)
        MUST(parprim_arg_reduce(rig->plan, out, buffer_poison(&rig->index, 0), in, count, stream));
    else if (rig->wrong_offsets)
        DATA_FAULT(rig->backend,
                   parprim_reduce_segments(rig->plan, out, in, buffer_send(&rig->offsets, 0), count,
                                           results, stream),
                   "offsets");
    else
        MUST(parprim_reduce_segments(rig->plan, out, in,
                                     buffer_send(&rig->offsets, rig->index_bytes), count, results,
                                     stream));
    buffer_expect(&rig->in);
}

static void expect_total(struct rig *rig, uint64_t bits)
{
    array_expect_values(&rig->out.array, "out", &bits, rig->how.out, 1, NULL);
}

static void expect_index(struct rig *rig, uint64_t index)
{
    const uint64_t value = index == UINT64_MAX ? reference_identity(rig->how.in, rig->how.op)
                                               : get_item(rig->in.items, rig->in.item_bytes, index);
    array_expect(&rig->index.array, "index_out", &index, rig->index_bytes, 1, NULL);
    array_expect(&rig->out.array, "value_out", &value, rig->out.item_bytes, 1, NULL);
}

static void expect_segments(struct rig *rig)
{
    for (size_t s = 0; s < rig->out.count; s++) {
        const size_t begin = get_item(rig->offsets.items, rig->index_bytes, s);
        const size_t end = get_item(rig->offsets.items, rig->index_bytes, s + 1);
        set_item(rig->out.items, rig->out.item_bytes, s,
                 reference_reduce_segment(&rig->how, rig->in.items, begin, end));
    }
    array_expect_values(&rig->out.array, "out", rig->out.items, rig->how.out, rig->out.count, NULL);
}

/* Only the first `live` items should count. */
static void check(struct rig *rig, size_t live)
{
    run(rig);
    if (rig->call == REDUCE)
        expect_total(rig, reference_reduce(&rig->how, rig->in.items, live, NULL));
    else if (rig->call == ARG_REDUCE)
        expect_index(rig, reference_arg_reduce(rig->how.in, rig->how.op, rig->in.items, live));
    else
        expect_segments(rig);
}

static void check_new(struct rig *rig, size_t count, size_t lengths)
{
    fill(rig, count);
    if (rig->call == SEGMENTS)
        cut(rig, (enum lengths)(lengths % LENGTHS_COUNT));
    check(rig, count);
}

static bool is_offered(enum call call, struct reduction how)
{
    if (call == ARG_REDUCE)
        return how.op == PARPRIM_MIN || how.op == PARPRIM_MAX;
    return takes_op(how.in, how.op);
}

static void test_known(const struct backend *backend)
{
    static const int8_t bytes[] = {100, 28, 1};
    static const uint32_t infinity = 0x7f800000;
    static const uint32_t words[] = {0xffffffff, 0x80000000, 1, 7, 9};
    static const uint32_t minima[] = {0x80000000, 1, 0xffffffff, 7};
    static const size_t offsets[] = {0, 2, 3, 3, 5};
    struct rig rig = make_rig(backend);
    plan(&rig, REDUCE, (struct reduction){&types[PARPRIM_I32], &types[PARPRIM_I8], PARPRIM_SUM}, 3);
    fill_with(&rig, bytes, 3);
    run(&rig);
    expect_total(&rig, 129);
    plan(&rig, ARG_REDUCE, reduction_of(PARPRIM_F32, PARPRIM_MIN), 1);
    fill_with(&rig, &infinity, 1);
    run(&rig);
    expect_index(&rig, 0);
    plan(&rig, SEGMENTS, reduction_of(PARPRIM_U32, PARPRIM_MIN), 5);
    fill_with(&rig, words, 5);
    buffer_resize(&rig.offsets, rig.index_bytes, LENGTH(offsets));
    for (size_t s = 0; s < LENGTH(offsets); s++)
        set_item(rig.offsets.items, rig.index_bytes, s, offsets[s]);
    run(&rig);
    array_expect(&rig.out.array, "out", minima, 4, LENGTH(minima), NULL);
    drop_plan(&rig);
}

static void test_matrix(const struct backend *backend)
{
    struct rig rig = make_rig(backend);
    for (size_t i = 0; i < CALL_COUNT * TYPE_COUNT * OP_COUNT; i += scaled(1, 11)) {
        const enum call call = (enum call)(i / OP_COUNT / TYPE_COUNT);
        const struct reduction how = reduction_of(i / OP_COUNT % TYPE_COUNT, i % OP_COUNT);
        const size_t count = call == SEGMENTS ? 9001 : TILE / how.in->bytes + 777;
        if (!is_offered(call, how))
            continue;
        plan(&rig, call, how, count);
        check_new(&rig, 0, TINY);
        check_new(&rig, 300, i);
        check_new(&rig, count, ZIPF_LENGTHS);
    }
    drop_plan(&rig);
}

static void test_widening(const struct backend *backend)
{
    struct rig rig = make_rig(backend);
    for (size_t i = 0; i < TYPE_COUNT * TYPE_COUNT; i++) {
        const struct reduction how = {&types[i / TYPE_COUNT], &types[i % TYPE_COUNT], PARPRIM_SUM};
        const size_t count = scaled(TILE / how.in->bytes + 999, 999);
        if (!can_widen(how.out, how.in))
            continue;
        plan(&rig, REDUCE, how, count);
        check_new(&rig, count, 0);
        plan(&rig, SEGMENTS, how, count);
        check_new(&rig, count / 4, ZIPF_LENGTHS);
    }
    drop_plan(&rig);
}

static void test_sizes(const struct backend *backend)
{
    const size_t most = sized(backend, 1 << 24, 1 << 18, 1 << 14);
    struct rig rig = make_rig(backend);
    for (enum call call = REDUCE; call < CALL_COUNT; call++) {
        plan(&rig, call,
             call == ARG_REDUCE ? reduction_of(PARPRIM_I32, PARPRIM_MAX)
                                : reduction_of(PARPRIM_F64, PARPRIM_SUM),
             most + 1);
        for (size_t power = 1; power <= most; power *= power < 65536 ? scaled(2, 128) : 4)
            for (size_t count = power - 1; count <= power + 1; count++)
                check_new(&rig, count, count < 5000 ? count : ONE_HUGE);
    }
    drop_plan(&rig);
}

static void test_lengths(const struct backend *backend)
{
    const size_t count = sized(backend, MAX_SEGMENTS - 9, 300007, 9001);
    struct rig rig = make_rig(backend);
    for (size_t i = 0; i < 2 * LENGTHS_COUNT; i++) {
        plan(&rig, SEGMENTS, reduction_of(i % 2 ? PARPRIM_F32 : PARPRIM_I32, PARPRIM_SUM),
             count + i * 999);
        check_new(&rig, count, i / 2);
    }
    drop_plan(&rig);
}

/* Each offset in turn passes the one after it, or the count. */
static void test_one_wrong_offset(const struct backend *backend)
{
    enum { PARTS = 300 };
    struct buffer offsets = buffer_create(backend, "offsets");
    struct array items = array_create(backend, 2 * PARTS * sizeof(uint32_t));
    uint32_t *in = array_put(&items, NULL, 2 * PARTS * sizeof(uint32_t), 0);
    for (size_t variant = 0; variant < 4; variant++) {
        const size_t bytes = variant & 1 ? 8 : 4, count = variant & 2 ? PARTS : 0;
        parprim_plan *sums = NULL;
        MUST(parprim_plan_reduce_segments(backend->context, &sums, PARPRIM_U32, PARPRIM_U32,
                                          PARPRIM_SUM, PARTS, PARTS,
                                          bytes == 8 ? PARPRIM_INDEX_64 : 0));
        buffer_resize(&offsets, bytes, PARTS + 1);
        for (size_t at = 0; at <= PARTS; at += scaled(1, 15)) {
            tap_label("variant %zu, offset %zu", variant, at);
            for (size_t s = 0; s <= PARTS; s++)
                set_item(offsets.items, bytes, s, (count ? s : 0) + (s == at ? 2 : 0));
            DATA_FAULT(backend,
                       parprim_reduce_segments(sums, in + PARTS, in, buffer_send(&offsets, 0),
                                               count, PARTS, backend->stream),
                       "offsets");
        }
        array_get(&items, "in and out");
        MUST(parprim_plan_destroy(sums));
    }
}

static void test_wrong_offsets(const struct backend *backend)
{
    enum { COUNT = 5003 };
    struct rig rig = make_rig(backend);
    for (size_t i = 0; i < scaled(8, 2); i++) {
        plan(&rig, SEGMENTS, reduction_of(i, PARPRIM_SUM), COUNT);
        fill(&rig, i == 1 ? 0 : COUNT);
        uint64_t random = i;
        void *offsets = buffer_resize(&rig.offsets, rig.index_bytes, 2000);
        for (size_t s = 0; s < 2000; s++)
            set_item(offsets, rig.index_bytes, s,
                     random_below(&random, 2 * COUNT) - (s % 5 ? 0 : COUNT));
        rig.wrong_offsets = true;
        run(&rig);
        rig.wrong_offsets = false;
        array_get(&rig.out.array, "out");
        check_new(&rig, COUNT, i);
    }
    drop_plan(&rig);
}

static void test_specials(const struct backend *backend)
{
    struct rig rig = make_rig(backend);
    for (size_t i = 0; i < CALL_COUNT * TYPE_COUNT * 4; i += scaled(1, 5)) {
        const enum call call = (enum call)(i / 4 / TYPE_COUNT);
        const struct reduction how = reduction_of(i / 4 % TYPE_COUNT, i % 4);
        if (!is_offered(call, how))
            continue;
        plan(&rig, call, how, 1000);
        for (size_t count = 1; count <= 1000; count = count < 4 ? count + 1 : 15 * count) {
            fill(&rig, count);
            fill_keys(how.in, SPECIALS, rig.in.items, count, rig.seed);
            cut(&rig, TINY);
            check(&rig, count);
        }
    }
    drop_plan(&rig);
}

static void test_ties(const struct backend *backend)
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
    struct rig rig = make_rig(backend);
    for (size_t i = 0; i < 2 * LENGTH(rows); i += scaled(1, 4)) {
        plan(&rig, ARG_REDUCE, reduction_of(PARPRIM_F32, i % 2 ? PARPRIM_MAX : PARPRIM_MIN), count);
        fill(&rig, count);
        for (size_t j = 0; j < count; j++)
            set_item(rig.in.items, 4, j, rows[i / 2].rest);
        set_item(rig.in.items, 4, place, rows[i / 2].first);
        set_item(rig.in.items, 4, place + 600, rows[i / 2].later);
        set_item(rig.in.items, 4, count - 1, rows[i / 2].later);
        run(&rig);
        expect_index(&rig, rows[i / 2].wins[i % 2] ? place : 0);
    }
    drop_plan(&rig);
}

static void test_count_source(const struct backend *backend)
{
    enum { COUNT = 40003 };
    static const uint64_t sources[] = {0, 1, 16384, 16385, COUNT - 1, ((uint64_t)1 << 32) + 1};
    struct rig rig = make_rig(backend);
    for (size_t i = 0; i < 2 * LENGTH(sources); i += scaled(1, 3)) {
        const uint64_t source = sources[i / 2];
        plan(&rig, i % 2 ? ARG_REDUCE : REDUCE,
             reduction_of(PARPRIM_F32, i % 2 ? PARPRIM_MAX : PARPRIM_SUM), COUNT);
        MUST(parprim_plan_set_count_source(rig.plan, buffer_send_count(&rig.count_source, source)));
        fill(&rig, COUNT);
        check(&rig, lesser(source, COUNT));
    }
    drop_plan(&rig);
}

static void test_initial(const struct backend *backend)
{
    struct rig rig = make_rig(backend);
    for (size_t i = 0; i < TYPE_COUNT * OP_COUNT; i += scaled(1, 11)) {
        const struct reduction how = reduction_of(i / OP_COUNT, i % OP_COUNT);
        const struct type *type = reference_accumulator(how.out);
        const size_t counts[] = {0, 5, i % 5 ? 1 : TILE / how.in->bytes + 1};
        if (!is_offered(REDUCE, how))
            continue;
        uint64_t initial = 0;
        fill_keys(type, NORMAL, &initial, 1, i);
        plan(&rig, REDUCE, how, TILE + 1);
        set_item(buffer_resize(&rig.initial, type->bytes, 1), type->bytes, 0, initial);
        MUST(parprim_plan_set_initial(rig.plan, buffer_send(&rig.initial, type->bytes)));
        for (size_t j = 0; j < LENGTH(counts); j++) {
            fill(&rig, counts[j]);
            run(&rig);
            expect_total(&rig, reference_reduce(&how, rig.in.items, counts[j], &initial));
        }
        buffer_expect(&rig.initial);
        MUST(parprim_plan_set_initial(rig.plan, NULL));
        check_new(&rig, 3, 0);
    }
    drop_plan(&rig);
}

static void test_chaining(const struct backend *backend)
{
    enum { PIECE = 40001 };
    const struct reduction how = {&types[PARPRIM_I64], &types[PARPRIM_I16], PARPRIM_SUM};
    struct rig rig = make_rig(backend);
    plan(&rig, REDUCE, how, PIECE);
    fill(&rig, 3 * PIECE);
    set_item(buffer_resize(&rig.out, 8, 1), 8, 0, 0);
    void *total = buffer_send(&rig.out, 0);
    const int16_t *in = buffer_send(&rig.in, 0);
    MUST(parprim_plan_set_initial(rig.plan, total));
    for (size_t piece = 0; piece < 3; piece++)
        MUST(parprim_reduce(rig.plan, total, in + piece * PIECE, PIECE, backend->stream));
    expect_total(&rig, reference_reduce(&how, rig.in.items, 3 * PIECE, NULL));
    drop_plan(&rig);
}

/* The items are positive, so a serial loop would be off by a hundred roundings or more. */
static void test_accuracy(const struct backend *backend)
{
    const size_t count = scaled(300007, 20011);
    struct rig rig = make_rig(backend);
    for (size_t i = 0; i < 8; i++) {
        const struct type *in = &types[PARPRIM_F16 + i / 2];
        const struct type *out = reference_accumulator(in);
        plan(&rig, i % 2 ? SEGMENTS : REDUCE, (struct reduction){out, in, PARPRIM_SUM}, count);
        fill(&rig, count);
        long double exact = 0;
        for (size_t j = 0; j < count; j++) {
            const uint64_t bits = get_item(rig.in.items, in->bytes, j) & ~in->sign;
            set_item(rig.in.items, in->bytes, j, bits);
            exact += float_value(in, bits);
        }
        set_item(buffer_resize(&rig.offsets, rig.index_bytes, 2), rig.index_bytes, 0, 0);
        set_item(rig.offsets.items, rig.index_bytes, 1, count);
        run(&rig);
        const uint64_t got = get_item(array_get(&rig.out.array, "out"), out->bytes, 0);
        const long double error =
            (float_value(out, got) - exact) / exact * (long double)((uint64_t)1 << out->fraction);
        /* Valgrind's long double is a double. */
        const long double most = out->bytes == 8 ? scaled(4, 1000) : 4;
        CHECK(-most < error && error < most);
    }
    drop_plan(&rig);
}

/* These pin the bits for a release: the library and the reference cannot drift together. */
static void test_checksums(const struct backend *backend)
{
    static const uint64_t known[] = {0x4fefbb0f9537d853, 0x71679b81113e9b8b};
    for (size_t k = 0; k < LENGTH(known); k++) {
        struct rig rig = make_rig(backend);
        uint64_t checksum = 0;
        for (size_t i = 0; i < 8; i++) {
            const struct reduction how = reduction_of(PARPRIM_F16 + i / 2, i % 2);
            plan(&rig, k ? SEGMENTS : REDUCE, how, TILE * 3);
            fill(&rig, 3 * TILE / how.in->bytes - 123);
            cut(&rig, ZIPF_LENGTHS);
            check(&rig, rig.in.count);
            const void *out = array_get(&rig.out.array, "out");
            checksum = add_to_checksum(checksum, how.out, out, rig.out.count);
        }
        CHECK_EQUAL(checksum, known[k]);
        drop_plan(&rig);
    }
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"known results", test_known, ON_BOTH},
        {"every type and operator", test_matrix, ON_BOTH},
        {"widening sums", test_widening, ON_BOTH},
        {"sizes round the powers of two", test_sizes, ON_BOTH},
        {"tiny, empty, Zipf and huge segments", test_lengths, ON_BOTH},
        {"wrong offsets", test_wrong_offsets, ON_BOTH},
        {"one wrong offset", test_one_wrong_offset, ON_BOTH},
        {"special values", test_specials, ON_BOTH},
        {"ties, zeros and NaNs have the lowest index", test_ties, ON_BOTH},
        {"count source", test_count_source, ON_BOTH},
        {"initial value", test_initial, ON_BOTH},
        {"calls chain through their output", test_chaining, ON_BOTH},
        {"float sums are accurate", test_accuracy, ON_BOTH},
        {"float checksums", test_checksums, ON_BOTH},
    };
    return run_suite(argc, argv, cases, LENGTH(cases));
}
