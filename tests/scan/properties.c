/* What float sums and products promise whatever their order, checked on the outputs alone. */
#include "tests/scan/reference.h"
#include "tests/support/rig.h"

#include <inttypes.h>
#include <math.h>

enum call { PLAIN, PIECES, FLAGGED, ROWS, CALL_COUNT };
enum { PIECE = 9000 };

struct trial {
    const struct type *type;
    parprim_op op;
    enum call call;
    unsigned backward;    /* the flag, or 0 */
    size_t count, length; /* of the array, and of each segment or row */
    struct array in, heads, outs[2], carry;
};

static size_t index_of(const struct trial *trial, size_t step)
{
    return trial->backward ? trial->count - 1 - step : step;
}

static double value_at(const struct trial *trial, const void *items, size_t step)
{
    return float_value(trial->type, get_item(items, trial->type->bytes, index_of(trial, step)));
}

static void put(struct trial *trial, size_t step, uint64_t bits)
{
    set_item(trial->in.items, trial->type->bytes, index_of(trial, step), bits);
}

/* Tries each float type in each call and direction. */
static void start(struct trial *trial, size_t number, parprim_op op, size_t count)
{
    trial->type = &types[PARPRIM_F16 + number % 4];
    trial->op = op;
    trial->call = (enum call)(number / 4 % CALL_COUNT);
    trial->backward = number / 4 / CALL_COUNT ? PARPRIM_BACKWARD : 0;
    trial->count = count;
    trial->length = trial->call == FLAGGED || trial->call == ROWS ? count / 3 : count;
    array_resize(&trial->in, trial->type->bytes, count);
    tap_label("%s %s, call %d, flags 0x%x", trial->type->name, op_names[op], (int)trial->call,
              trial->backward);
}

enum { TRIALS = 4 * CALL_COUNT * 2 };

static void scan_in_pieces(const struct trial *trial, parprim_plan *plan, char *out, const char *in)
{
    for (size_t done = 0; done < trial->count; done += PIECE) {
        const size_t count = lesser(PIECE, trial->count - done);
        const size_t at =
            (trial->backward ? trial->count - done - count : done) * trial->type->bytes;
        MUST(parprim_scan(plan, out + at, in + at, count, case_stream()));
    }
}

/* Returns the outputs. Unless there are rows, `carry` has the total. */
static const void *scan(struct trial *trial, bool exclusive)
{
    const parprim_type type = trial->type->id;
    const struct type *wide = reference_accumulator(trial->type);
    const uint64_t identity = reference_identity(wide, trial->op);
    const unsigned flags = trial->backward | (exclusive ? PARPRIM_EXCLUSIVE : 0);
    const size_t count = trial->count, length = trial->length;
    const void *in = array_send(&trial->in, 0);
    void *out = array_put(&trial->outs[exclusive], NULL, count * trial->type->bytes, 0);
    void *carry = array_put(&trial->carry, &identity, wide->bytes, 0);
    parprim_plan *plan = NULL;
    if (trial->call == ROWS) {
        PLAN(&plan, parprim_plan_scan_rows, type, trial->op, length, count / length, flags);
        MUST(parprim_scan_rows(plan, out, in, length, count / length, length, case_stream()));
    } else if (trial->call == FLAGGED) {
        uint8_t *heads = array_resize(&trial->heads, 1, count);
        for (size_t i = 0; i < count; i++)
            heads[i] = i > 0 && i % length == 0;
        PLAN(&plan, parprim_plan_scan_flagged, type, trial->op, count, flags);
        MUST(parprim_plan_set_total_out(plan, carry));
        MUST(parprim_scan_flagged(plan, out, in, array_send(&trial->heads, 0), count,
                                  case_stream()));
    } else {
        PLAN(&plan, parprim_plan_scan, type, trial->op, count, flags);
        MUST(parprim_plan_set_total_out(plan, carry));
        MUST(parprim_plan_set_initial(plan, trial->call == PIECES ? carry : NULL));
        if (trial->call == PIECES)
            scan_in_pieces(trial, plan, out, in);
        else
            MUST(parprim_scan(plan, out, in, count, case_stream()));
    }
    const void *outputs = FETCH(&trial->outs[exclusive]);
    drop_plan(&plan);
    return outputs;
}

static bool are_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* Returns the inclusive outputs, after it has checked the exclusive ones and the total. */
static const void *scan_both_ways(struct trial *trial)
{
    const struct type *wide = reference_accumulator(trial->type);
    const void *inclusive = scan(trial, false), *exclusive = scan(trial, true);
    for (size_t i = 0; i < trial->count; i++) {
        const double before =
            i % trial->length ? value_at(trial, inclusive, i - 1) : trial->op == PARPRIM_PRODUCT;
        if (!are_same(value_at(trial, exclusive, i), before)) {
            tap_fail("exclusive output %zu is not the inclusive one before it", i);
            break;
        }
    }
    const uint64_t total = get_item(FETCH(&trial->carry), wide->bytes, 0);
    if (trial->call != ROWS)
        CHECK(are_same(float_value(trial->type, reference_convert(trial->type, wide, total)),
                       value_at(trial, inclusive, trial->count - 1)));
    return inclusive;
}

/* A third are 0, and the others spread over so many powers of two below `top`. */
static void fill_weights(struct trial *trial, int top, unsigned spread, uint64_t seed)
{
    for (size_t i = 0; i < trial->count; i++) {
        const double fraction = (double)(random_next(&seed) >> 11) * 0x1p-53;
        const double weight = ldexp(fraction, top - (int)random_below(&seed, spread));
        put(trial, i, random_below(&seed, 3) ? float_bits(trial->type, weight) : 0);
    }
}

static void expect_rising(const struct trial *trial, const void *out)
{
    for (size_t i = 1; i < trial->count; i++) {
        const double item = value_at(trial, trial->in.items, i);
        const double before = value_at(trial, out, i - 1), sum = value_at(trial, out, i);
        if (i % trial->length == 0 || (isnan(item) || isnan(before) ? isnan(sum)
                                       : item == 0                  ? sum == before
                                                                    : sum >= before))
            continue;
        tap_fail("item %zu is %a, and the sum goes from %a to %a", i, item, before, sum);
        return;
    }
}

/* Some go past a span of 1 MiB. Some end with an infinity and a NaN. */
TEST("sums of weights never step down", ON_BOTH)
{
    struct trial trial = {0};
    for (size_t i = 0; i < TRIALS; i += scaled(1, 7)) {
        const size_t long_count = sized(backend, 1200003, 300003, 9003);
        start(&trial, i, PARPRIM_SUM, i % 4 >= 2 && i % 3 == 0 ? long_count : scaled(30003, 9003));
        fill_weights(&trial, 0, i % 5 < 3 ? 4 : 40, i);
        if (i % 3 == 1) {
            put(&trial, trial.count - 2000, trial.type->infinity);
            put(&trial, trial.count - 1000, trial.type->infinity | 1);
        }
        expect_rising(&trial, scan_both_ways(&trial));
    }
}

/* Neighbours overflow and underflow together, before and after each segment's one 0. */
TEST("products of finite items are never NaN", ON_BOTH | ALSO_PORTABLE | ALSO_AVX2)
{
    struct trial trial = {0};
    for (size_t i = 0; i < TRIALS; i += scaled(1, 7)) {
        start(&trial, i, PARPRIM_PRODUCT, scaled(9003, 903));
        const size_t zero = scramble(i) % trial.length;
        uint64_t seed = i;
        for (size_t step = 0; step < trial.count; step++) {
            const uint64_t bits = random_next(&seed);
            const uint64_t finite = (bits & trial.type->sign) | bits % trial.type->infinity;
            put(&trial, step, step % trial.length == zero ? 0 : finite);
        }
        const void *out = scan_both_ways(&trial);
        for (size_t step = 0; step < trial.count && !tap_failures(); step++) {
            const double product = value_at(&trial, out, step);
            CHECK(step % trial.length < zero ? !isnan(product) : product == 0);
        }
    }
}

TEST("a running product that starts with 0 stays 0", ON_BOTH)
{
    enum { COUNT = 100 };
    struct trial trial = {0};
    start(&trial, PARPRIM_F32 - PARPRIM_F16, PARPRIM_PRODUCT, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        put(&trial, i, float_bits(trial.type, 0.5 * (double)i));
    scan(&trial, false);
    EXPECT_ITEMS(&trial.outs[0], (const float[COUNT]){0}, sizeof(float), COUNT, NULL);
}

TEST("50,000 positive weights", ON_BOTH)
{
    struct trial trial = {0};
    uint64_t seed = 1;
    start(&trial, PARPRIM_F32 - PARPRIM_F16, PARPRIM_SUM, 50000);
    for (size_t i = 0; i < trial.count; i++)
        put(&trial, i,
            float_bits(trial.type, ldexp(1 + (double)random_below(&seed, 1000),
                                         -(int)random_below(&seed, 30))));
    expect_rising(&trial, scan(&trial, false));
}

TEST("identical rows get the sums of a plain scan", ON_BOTH)
{
    enum { ROW = 50257 };
    const size_t rows = scaled(16, 2);
    struct trial one = {0}, all = {0};
    start(&one, PARPRIM_F32 - PARPRIM_F16, PARPRIM_SUM, ROW);
    fill_weights(&one, 0, 10, 1);
    const void *plain = scan(&one, false);
    start(&all, 4 * ROWS + PARPRIM_F32 - PARPRIM_F16, PARPRIM_SUM, rows * ROW);
    all.length = ROW;
    for (size_t row = 0; row < rows; row++)
        memcpy(array_item(&all.in, row * ROW), one.in.items, ROW * sizeof(float));
    const char *out = scan(&all, false);
    for (size_t row = 0; row < rows; row++)
        CHECK(memcmp(out + row * ROW * sizeof(float), plain, ROW * sizeof(float)) == 0);
}
