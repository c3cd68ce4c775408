/* Results that are written out, or come from a loop of a few lines. */
#include "tests/scan/segmented/cases.h"
#include "tests/support/random.h"

#include <float.h>
#include <math.h>

static void *send(const struct backend *backend, const void *contents, size_t bytes)
{
    struct array array = array_create(backend, bytes);
    return array_put(&array, contents, bytes, 0);
}

#define SEND(type, ...)                                                                            \
    send(backend, (const type[]){__VA_ARGS__}, sizeof(const type[]){__VA_ARGS__})

/* Checks the first items of `out`, and ends the plan. */
#define EXPECT(type, ...)                                                                          \
    do {                                                                                           \
        const type expected[] = {__VA_ARGS__};                                                     \
        array_expect(&out, "out", expected, sizeof(type), LENGTH(expected), NULL);                 \
        array_put(&out, NULL, out.capacity, 0);                                                    \
        MUST(parprim_plan_destroy(plan));                                                          \
    } while (0)

#define UNTOUCHED 0xcdcdcdcd

static struct array make_output(const struct backend *backend)
{
    struct array out = array_create(backend, 64);
    array_put(&out, NULL, out.capacity, 0);
    return out;
}

void test_known(const struct backend *backend)
{
    const parprim_type word = PARPRIM_U32;
    parprim_context *context = backend->context;
    void *stream = backend->stream;
    const void *counting = SEND(uint32_t, 1, 2, 3, 4, 5, 6, 7);
    struct array out = make_output(backend);
    uint32_t *words = out.data;
    parprim_plan *plan = NULL;

    MUST(parprim_plan_scan_widening(context, &plan, PARPRIM_I32, PARPRIM_I8, PARPRIM_SUM, 4, 0));
    MUST(parprim_scan(plan, words, SEND(int8_t, 100, 28, 1, -2), 4, stream));
    EXPECT(int32_t, 100, 128, 129, 127);

    MUST(parprim_plan_scan_flagged(context, &plan, word, PARPRIM_MIN, 5, PARPRIM_BOOL_32));
    MUST(parprim_scan_flagged(plan, words, SEND(uint32_t, 0xffffffff, 0x80000000, 1, 7, 9),
                              SEND(uint32_t, 1, 0, 0, 1, 0), 5, stream));
    EXPECT(uint32_t, 0xffffffff, 0x80000000, 1, 7, 7);

    MUST(parprim_plan_scan_flagged(context, &plan, word, PARPRIM_SUM, 5,
                                   PARPRIM_BACKWARD | PARPRIM_EXCLUSIVE));
    MUST(parprim_scan_flagged(plan, words, counting, SEND(uint8_t, 2, 0, 255, 0, 0), 5, stream));
    EXPECT(uint32_t, 2, 0, 9, 5, 0);

    MUST(parprim_plan_scan_segments(context, &plan, word, PARPRIM_SUM, 7, 1, 0));
    MUST(parprim_scan_segments(plan, words, counting, SEND(uint32_t, 2, 5), 7, 1, stream));
    EXPECT(uint32_t, UNTOUCHED, UNTOUCHED, 3, 7, 12);

    MUST(parprim_plan_scan_rows(context, &plan, word, PARPRIM_SUM, 3, 2, 0));
    MUST(parprim_scan_rows(plan, words, counting, 3, 2, 4, stream));
    EXPECT(uint32_t, 1, 3, 6, UNTOUCHED, 5, 11, 18);

    MUST(parprim_plan_reduce_by_key(context, &plan, word, word, word, PARPRIM_SUM, 5, 0));
    MUST(parprim_reduce_by_key(plan, words + 2, words + 5, out.data, SEND(uint32_t, 8, 8, 9, 8, 8),
                               counting, 5, stream));
    EXPECT(uint32_t, 3, 0, 8, 9, 8, 3, 3, 9);

    MUST(parprim_plan_reduce_by_key(context, &plan, word, word, word, PARPRIM_SUM, 0, 0));
    MUST(parprim_reduce_by_key(plan, NULL, NULL, out.data, NULL, NULL, 0, stream));
    EXPECT(uint64_t, 0);

    MUST(parprim_plan_scan_segments(context, &plan, word, PARPRIM_PRODUCT, 7, 0, 0));
    MUST(parprim_plan_set_total_out(plan, words));
    MUST(parprim_scan_segments(plan, NULL, NULL, NULL, 7, 0, stream));
    EXPECT(uint32_t, 1);
}

void test_finite_identity(const struct backend *backend)
{
    const unsigned finite = PARPRIM_FINITE_IDENTITY;
    const parprim_type single = PARPRIM_F32;
    parprim_context *context = backend->context;
    void *stream = backend->stream;
    const void *items = SEND(float, INFINITY, 2, INFINITY, 1);
    struct array out = make_output(backend);
    parprim_plan *plan = NULL;

    MUST(parprim_plan_scan(context, &plan, single, PARPRIM_MIN, 4, finite | PARPRIM_EXCLUSIVE));
    MUST(parprim_scan(plan, out.data, items, 4, stream));
    EXPECT(float, FLT_MAX, INFINITY, 2, 2);

    MUST(parprim_plan_scan_rows(context, &plan, single, PARPRIM_MIN, 2, 2,
                                finite | PARPRIM_EXCLUSIVE));
    MUST(parprim_scan_rows(plan, out.data, items, 2, 2, 2, stream));
    EXPECT(float, FLT_MAX, INFINITY, FLT_MAX, INFINITY);

    MUST(parprim_plan_reduce_segments(context, &plan, single, single, PARPRIM_MIN, 4, 3, finite));
    MUST(parprim_reduce_segments(plan, out.data, items, SEND(uint32_t, 0, 1, 1, 4), 4, 3, stream));
    EXPECT(float, INFINITY, FLT_MAX, 1);

    MUST(parprim_plan_reduce(context, &plan, single, single, PARPRIM_MIN, 1, finite));
    MUST(parprim_reduce(plan, out.data, items, 1, stream));
    EXPECT(float, INFINITY);

    MUST(parprim_plan_reduce(context, &plan, PARPRIM_F64, PARPRIM_F64, PARPRIM_MAX, 0, finite));
    MUST(parprim_reduce(plan, out.data, NULL, 0, stream));
    EXPECT(double, -DBL_MAX);

    MUST(parprim_plan_reduce(context, &plan, PARPRIM_F16, PARPRIM_F16, PARPRIM_MAX, 0, finite));
    MUST(parprim_reduce(plan, out.data, NULL, 0, stream));
    EXPECT(uint16_t, 0xfbff);

    MUST(parprim_plan_arg_reduce(context, &plan, PARPRIM_BF16, PARPRIM_MIN, 0, finite));
    MUST(parprim_arg_reduce(plan, out.data, NULL, NULL, 0, stream));
    EXPECT(uint16_t, 0x7f7f);
}

/* Pieces end within a segment, just before a head, and just after one. One piece is empty. */
void test_chaining(const struct backend *backend)
{
    enum { COUNT = 60000, PIECES = 5 };
    static const size_t ends[PIECES + 1] = {0, 10001, 30000, 30000, 50001, COUNT};
    uint32_t *items = case_alloc(COUNT * sizeof *items);
    uint32_t *sums = case_alloc(COUNT * sizeof *sums);
    uint8_t *flags = case_alloc(COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        items[i] = (uint32_t)scramble(i);
        flags[i] = i == 20000 || i == 30000 || i == 50000;
    }
    const uint32_t *in = send(backend, items, COUNT * sizeof *items);
    const uint8_t *heads = send(backend, flags, COUNT);
    struct array out = array_create(backend, COUNT * sizeof *sums);
    for (size_t backward = 0; backward < 2; backward++) {
        uint32_t sum = 77;
        uint32_t *carry = send(backend, &sum, sizeof sum);
        uint32_t *data = array_put(&out, NULL, out.capacity, 0);
        parprim_plan *plan = NULL;
        MUST(parprim_plan_scan_flagged(backend->context, &plan, PARPRIM_U32, PARPRIM_SUM, COUNT,
                                       backward ? PARPRIM_BACKWARD : 0));
        MUST(parprim_plan_set_initial(plan, carry));
        MUST(parprim_plan_set_total_out(plan, carry));
        for (size_t step = 0; step < PIECES; step++) {
            const size_t *piece = &ends[backward ? PIECES - 1 - step : step];
            MUST(parprim_scan_flagged(plan, data + *piece, in + *piece, heads + *piece,
                                      piece[1] - *piece, backend->stream));
        }
        for (size_t step = 0; step < COUNT; step++) {
            const size_t i = backward ? COUNT - 1 - step : step;
            sums[i] = sum = (step && flags[i + backward] ? 0 : sum) + items[i];
        }
        array_expect(&out, "out", sums, sizeof *sums, COUNT, NULL);
        MUST(parprim_plan_destroy(plan));
    }
}
