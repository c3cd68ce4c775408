/* Fill, reverse, sequence, convert, apply and difference, against serial references. */
#include "tests/elementwise/reference.h"
#include "tests/support/rig.h"

#include <inttypes.h>

enum kind { FILL, REVERSE, SEQUENCE, CONVERT, APPLY, DIFFERENCE, KIND_COUNT };
enum { APPLY_OP_COUNT = PARPRIM_SHIFT_RIGHT + 1, WIDEST = 5003 };

struct request {
    enum kind kind;
    parprim_type out, in; /* `in` only for convert */
    parprim_op op;
    unsigned flags;
    size_t width; /* for fill and reverse; 0 for that of `out` */
};

struct elementwise_trial {
    struct array out, in;
    uint64_t turn; /* seeds the input, and chooses the alignments and whether to work in place */
    unsigned char value[WIDEST], step[8];
};

static parprim_plan *make_plan(struct elementwise_trial *trial, struct request request,
                               size_t count)
{
    const unsigned flags = request.flags | PARPRIM_EXTERNAL_WORKSPACE;
    parprim_plan *plan = NULL;
    if (request.kind == FILL || request.kind == REVERSE)
        PLAN(&plan, (request.kind == FILL ? parprim_plan_fill : parprim_plan_reverse),
             request.width, count, flags);
    else if (request.kind == CONVERT)
        PLAN(&plan, parprim_plan_convert, request.out, request.in, count, flags);
    else if (request.kind == APPLY)
        PLAN(&plan, parprim_plan_apply, request.out, request.op, count, flags);
    else
        PLAN(&plan, (request.kind == SEQUENCE ? parprim_plan_sequence : parprim_plan_difference),
             request.out, count, flags);
    lend_workspace(plan, trial->turn);
    return plan;
}

static parprim_status call(struct elementwise_trial *trial, enum kind kind, parprim_plan *plan,
                           void *out, const void *in, size_t count)
{
    void *stream = case_stream();
    switch (kind) {
    case FILL:
        return parprim_fill(plan, out, trial->value, count, stream);
    case REVERSE:
        return parprim_reverse(plan, out, in, count, stream);
    case SEQUENCE:
        return parprim_sequence(plan, out, trial->value, trial->step, count, stream);
    case CONVERT:
        return parprim_convert(plan, out, in, count, stream);
    case APPLY:
        return parprim_apply(plan, out, in, trial->value, count, stream);
    default:
        return parprim_difference(plan, out, in, count, stream);
    }
}

static uint64_t expected_number(const struct elementwise_trial *trial, struct request request,
                                size_t i)
{
    const struct type *type = &types[request.out];
    const uint64_t item = get_item(trial->in.items, trial->in.item_bytes, i);
    const uint64_t value = get_item(trial->value, type->bytes, 0),
                   step = get_item(trial->step, type->bytes, 0);
    if (request.kind == CONVERT)
        return exact_convert(type, &types[request.in], item);
    if (request.kind == APPLY)
        return request.flags ? reference_apply(type, request.op, value, item)
                             : reference_apply(type, request.op, item, value);
    if (request.kind == DIFFERENCE)
        return i ? reference_apply(type, PARPRIM_SUBTRACT, item,
                                   get_item(trial->in.items, type->bytes, i - 1))
                 : item;
    if (i == 0 || !is_float(type))
        return value + i * step;
    return nearest_float(type, float_value(type, value) + (double)i * float_value(type, step));
}

static void make_input(struct elementwise_trial *trial, struct request request, size_t count)
{
    const struct type *type = &types[request.kind == CONVERT ? request.in : request.out];
    uint64_t random = trial->turn;
    if (request.kind > REVERSE) {
        array_resize(&trial->in, type->bytes, count);
        for (size_t i = 0; i < count; i++)
            set_item(trial->in.items, type->bytes, i, awkward_item(type, &random));
        set_item(trial->value, 8, 0, awkward_item(type, &random));
        set_item(trial->step, 8, 0, awkward_item(type, &random));
        return;
    }
    array_resize(&trial->in, request.width, count);
    for (size_t i = 0; i < count * request.width; i++)
        trial->in.items[i] = (unsigned char)random_next(&random);
    for (size_t i = 0; i < request.width; i++)
        trial->value[i] = (unsigned char)random_next(&random);
}

/* Runs on the trial's input, with a count source unless `source` is the count. */
static void run_and_check(struct elementwise_trial *trial, struct request request, uint64_t source)
{
    const size_t count = trial->in.count, live = lesser(source, count);
    const size_t width = request.width, in_width = trial->in.item_bytes;
    const bool in_place = trial->turn % 2 && width == in_width;
    const uint64_t shifts = trial->turn % 4 < 2 ? 0 : scramble(trial->turn);
    const bool any_address = request.kind <= REVERSE && shifts / 256 % 2;
    tap_label("kind %d, %s from %s, op %d, flags 0x%x, width %zu, %zu of %zu items, turn %" PRIu64,
              request.kind, types[request.out].name, types[request.in].name, request.op,
              request.flags, width, live, count, trial->turn);

    array_resize(&trial->out, width, count);
    for (size_t i = 0; i < live; i++)
        if (request.kind > REVERSE)
            set_item(trial->out.items, width, i, expected_number(trial, request, i));
        else
            copy_item(trial->out.items, i,
                      request.kind == FILL ? trial->value : array_item(&trial->in, live - 1 - i), 0,
                      width);

    parprim_plan *plan = make_plan(trial, request, count);
    if (source != count)
        set_count_source(plan, source);
    void *in = array_send(&trial->in, shifts % 16 * (any_address || in_width > 8 ? 1 : in_width));
    void *out = in_place ? in
                         : array_poison(&trial->out,
                                        shifts / 16 % 16 * (any_address || width > 8 ? 1 : width));
    MUST(call(trial, request.kind, plan, out, in, count));

    struct array *written = in_place ? &trial->in : &trial->out;
    const void *rest = in_place ? trial->in.items : NULL;
    if (request.kind > REVERSE)
        EXPECT_VALUES(written, trial->out.items, &types[request.out], live, rest);
    else
        EXPECT_ITEMS(written, trial->out.items, width, live, rest);
    if (!in_place)
        EXPECT_HOST_COPY(&trial->in);
    drop_plan(&plan);
}

static void check(struct elementwise_trial *trial, struct request request, size_t count,
                  uint64_t source, size_t turns)
{
    if (request.width == 0)
        request.width = types[request.out].bytes;
    for (size_t i = 0; i < turns; i++) {
        trial->turn++;
        make_input(trial, request, count);
        run_and_check(trial, request, source);
    }
}

/* Widths round a vector, a cache line and what a kernel's arguments hold. The longest fills have
 * several bands of rows on a GPU, and several parts on the CPU. */
TEST("fills of wide items at any address", ON_BOTH)
{
    static const size_t widths[] = {3, 8, 12, 16, 17, 127, 128, 1001, 2048, 2049, WIDEST};
    struct elementwise_trial trial = {0};
    for (size_t i = 0; i < LENGTH(widths); i += scaled(1, 3)) {
        const struct request request = {FILL, .width = widths[i]};
        const size_t count = widths[i] < 100 ? 200003 / widths[i] : sized(backend, 4501, 1101, 131);
        for (size_t few = 1; few <= 3; few++)
            check(&trial, request, few, few, 4);
        for (size_t source = 0; source <= 2; source++)
            check(&trial, request, 40, source, 2);
        trial.turn = 1000 * i + 1; /* the next turn is misaligned */
        check(&trial, request, count, count, 1);
        if (backend->is_gpu)
            check(&trial, request, count, count - 9, 3);
    }
}

/* Each item is several threads' parts. */
TEST("a fill of huge items, also from a value within the output", ON_HOST)
{
    const size_t bytes = scaled(700001, 7001);
    unsigned char *value = case_alloc(bytes), *out = case_alloc(3 * bytes + 1);
    parprim_plan *plan = NULL;
    for (size_t i = 0; i < bytes; i++)
        value[i] = (unsigned char)scramble(i);
    PLAN(&plan, parprim_plan_fill, bytes, 3, 0);
    for (size_t count = 1; count <= 3; count++)
        for (size_t at = 0; at < 3; at++) {
            memset(out, 0, 3 * bytes);
            const void *source = at ? memcpy(out + (at - 1) * 99, value, bytes) : value;
            MUST(parprim_fill(plan, out, source, count, backend->stream));
            for (size_t i = 0; i < count; i++)
                CHECK(memcmp(out + i * bytes, value, bytes) == 0);
            CHECK(out[3 * bytes] == 0);
        }
}

TEST("the documented edge cases", ON_BOTH)
{
    static const struct {
        struct request request;
        uint64_t item, value, result;
    } rows[] = {
        {{APPLY, PARPRIM_I8, .op = PARPRIM_SUM}, 100, 28, 0x80},
        {{APPLY, PARPRIM_I32, .op = PARPRIM_DIVIDE}, 0x80000000, 0xffffffff, 0x80000000},
        {{APPLY, PARPRIM_I64, .op = PARPRIM_DIVIDE}, 1ULL << 63, UINT64_MAX, 1ULL << 63},
        {{APPLY, PARPRIM_I64, .op = PARPRIM_REMAINDER}, 1ULL << 63, UINT64_MAX, 0},
        {{APPLY, PARPRIM_I16, .op = PARPRIM_DIVIDE}, 0xfff9, 0, 0xffff},
        {{APPLY, PARPRIM_I16, .op = PARPRIM_REMAINDER}, 0xfff9, 0, 0xfff9},
        {{APPLY, PARPRIM_I16, .op = PARPRIM_REMAINDER}, 0xfff9, 2, 0xffff},
        {{APPLY, PARPRIM_U32, .op = PARPRIM_SHIFT_LEFT}, 1, 32, 0},
        {{APPLY, PARPRIM_I64, .op = PARPRIM_SHIFT_RIGHT}, 1ULL << 63, 64, UINT64_MAX},
        {{APPLY, PARPRIM_F32, .op = PARPRIM_MIN}, 0, 0x80000000, 0x80000000},
        {{CONVERT, PARPRIM_I32, .in = PARPRIM_F32}, 0x4f000000, 0, 0x7fffffff},
        {{CONVERT, PARPRIM_U8, .in = PARPRIM_F32}, 0xbfc00000, 0, 0},
        {{CONVERT, PARPRIM_I64, .in = PARPRIM_F64}, 0x7ff8000000000000, 0, 0},
        /* Just above a tie, which a detour through a wider float would land on. */
        {{CONVERT, PARPRIM_F16, .in = PARPRIM_F64}, 0x3ff0020000000001, 0, 0x3c01},
        {{CONVERT, PARPRIM_BF16, .in = PARPRIM_F64}, 0x3ff0100000000001, 0, 0x3f81},
        {{CONVERT, PARPRIM_BF16, .in = PARPRIM_U32}, 0x80800001, 0, 0x4f01},
        {{CONVERT, PARPRIM_BF16, .in = PARPRIM_U64}, 0x8080000000000001, 0, 0x5f01},
        {{CONVERT, PARPRIM_F32, .in = PARPRIM_U64}, 0x8000008000000001, 0, 0x5f000001},
    };
    struct elementwise_trial trial = {0};
    for (size_t i = 0; i < LENGTH(rows); i++) {
        struct request request = rows[i].request;
        request.width = types[request.out].bytes;
        make_input(&trial, request, 1);
        set_item(trial.in.items, trial.in.item_bytes, 0, rows[i].item);
        set_item(trial.value, 8, 0, rows[i].value);
        run_and_check(&trial, request, 1);
        EXPECT_ITEMS(&trial.out, &rows[i].result, request.width, 1, NULL);
    }
}

TEST("convert between every two types", ON_BOTH)
{
    struct elementwise_trial trial = {0};
    const size_t count = scaled(17011, 301);
    for (parprim_type out = 0; out <= PARPRIM_F64; out++)
        for (parprim_type in = 0; in <= PARPRIM_F64; in++)
            check(&trial, (struct request){CONVERT, out, .in = in}, count, count, scaled(3, 1));
}

TEST("apply every operator, in both orders", ON_BOTH)
{
    struct elementwise_trial trial = {0};
    for (parprim_type type = 0; type <= PARPRIM_F64; type++)
        for (unsigned op = 0; op < APPLY_OP_COUNT; op++) {
            if (is_float(&types[type]) && op > PARPRIM_MAX && op != PARPRIM_SUBTRACT &&
                op != PARPRIM_DIVIDE)
                continue;
            struct request request = {APPLY, type, .op = (parprim_op)op};
            check(&trial, request, 301, 301, scaled(9, 1));
            request.flags = PARPRIM_SCALAR_FIRST;
            check(&trial, request, 301, 301, scaled(8, op > PARPRIM_XOR));
        }
}

TEST("sequences and differences of every type", ON_BOTH)
{
    struct elementwise_trial trial = {0};
    for (parprim_type type = 0; type <= PARPRIM_F64; type++) {
        const size_t count = 40000 / types[type].bytes + 1;
        check(&trial, (struct request){SEQUENCE, .out = type}, 1001, 1001, scaled(40, 2));
        check(&trial, (struct request){DIFFERENCE, .out = type}, count, count, scaled(4, 1));
    }
}

TEST("fill and reverse items of many widths", ON_BOTH)
{
    static const size_t widths[] = {1, 2, 3, 4, 6, 8, 12, 16, 24, 48, 257, 2048, 2064, WIDEST};
    struct elementwise_trial trial = {0};
    for (size_t i = 0; i < LENGTH(widths); i++)
        for (enum kind kind = FILL; kind <= REVERSE; kind++)
            for (size_t odd = 0; odd < 2; odd++) {
                const size_t count = (scaled(20000, 1000) / widths[i] + 1) * 2 + odd;
                check(&trial, (struct request){kind, .width = widths[i]}, count, count,
                      scaled(8, 2));
            }
}

static struct request some_request(size_t i)
{
    static const parprim_type some[] = {PARPRIM_I32, PARPRIM_U8, PARPRIM_F64, PARPRIM_I16};
    return (struct request){(enum kind)(i % KIND_COUNT), some[i / KIND_COUNT % 4], some[i % 3],
                            .op = PARPRIM_SUBTRACT};
}

TEST("tiny sizes, and those round a tile", ON_BOTH)
{
    struct elementwise_trial trial = {0};
    for (size_t i = 0; i < KIND_COUNT * scaled(4, 1); i++) {
        const size_t bytes = types[some_request(i).out].bytes;
        for (size_t count = 0; count < 4; count++)
            check(&trial, some_request(i), count, count, scaled(4, 1));
        for (size_t edge = 16 * KIB / bytes; edge <= scaled(32, 16) * KIB / bytes; edge *= 2)
            for (size_t count = edge - 1; count <= edge + 1; count++)
                check(&trial, some_request(i), count, count, scaled(4, 1));
    }
}

TEST("enough items for several threads", ON_BOTH)
{
    const size_t count = scaled(200003, 3001);
    struct elementwise_trial trial = {0};
    for (enum kind kind = FILL; kind <= DIFFERENCE; kind++)
        check(&trial, (struct request){kind, PARPRIM_I64, .in = PARPRIM_U64}, count, count, 2);
}

TEST("count source", ON_BOTH)
{
    static const uint64_t sources[] = {0, 1, 4096, 5002, ((uint64_t)1 << 32) + 1};
    struct elementwise_trial trial = {0};
    for (size_t j = 0; j < LENGTH(sources); j++) {
        for (size_t i = 0; i < KIND_COUNT; i++)
            check(&trial, some_request(i + j * KIND_COUNT), 5003, sources[j], scaled(4, 1));
        for (enum kind kind = FILL; kind <= REVERSE; kind++)
            check(&trial, (struct request){kind, .width = 3}, 5003, sources[j], 2);
    }
}
