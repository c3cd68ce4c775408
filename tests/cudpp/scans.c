/* Scans, compaction and reduction. */
#include "tests/cudpp/instance.h"
#include "tests/support/operators.h"

#include <float.h>
#include <limits.h>
#include <math.h>

static CUDPPHandle plan_op(CUDPPAlgorithm algorithm, CUDPPOperator op, CUDPPDatatype datatype,
                           unsigned options)
{
    CUDPPConfiguration config = configure(algorithm, datatype, options);
    config.op = op;
    return plan_with(config, 2, 1, 0);
}

static void *scanned(CUDPPOperator op, unsigned options)
{
    void *items = PUT(int, 3, 1, 4, 2);
    OK(cudppScan(plan_op(CUDPP_SCAN, op, CUDPP_INT, options), items, items, 4));
    return items;
}

static void *segments_scanned(unsigned options)
{
    void *items = PUT(int, 1, 2, 3, 4, 5);
    OK(cudppSegmentedScan(small_plan(CUDPP_SEGMENTED_SCAN, CUDPP_INT, options), items, items,
                          PUT(unsigned, 1, 0, 1, 0, 0), 5));
    return items;
}

static void *compacted(unsigned options)
{
    void *out = device_put(NULL, 16), *count = device_put(NULL, 8);
    OK(cudppCompact(small_plan(CUDPP_COMPACT, CUDPP_UINT, options), out, count,
                    PUT(unsigned, 10, 20, 30, 40), PUT(unsigned, 1, 0, 1, 1), 4));
    EXPECT_AT(count, size_t, 3);
    return out;
}

/* Into the middle of its input. */
static void *reduced(CUDPPOperator op)
{
    int *items = PUT(int, 5, -2, 9);
    OK(cudppReduce(plan_op(CUDPP_REDUCE, op, CUDPP_INT, 0), items + 1, items, 3));
    return items;
}

CUDPP_TEST("scan, compact and reduce examples", ON_BOTH)
{
    EXPECT_AT(scanned(CUDPP_ADD, EXCLUSIVE), int, 0, 3, 4, 8);
    EXPECT_AT(scanned(CUDPP_ADD, 0), int, 3, 4, 8, 10);
    EXPECT_AT(scanned(CUDPP_ADD, BACKWARD | EXCLUSIVE), int, 7, 6, 2, 0);
    EXPECT_AT(scanned(CUDPP_ADD, BACKWARD | INCLUSIVE), int, 10, 7, 6, 2);
    EXPECT_AT(scanned(CUDPP_MIN, FORWARD | EXCLUSIVE), int, INT_MAX, 3, 1, 1);
    EXPECT_AT(scanned(CUDPP_MIN, CUDPP_OPTION_CTA_LOCAL), int, 3, 1, 1, 1);
    EXPECT_AT(segments_scanned(EXCLUSIVE), int, 0, 1, 0, 3, 7);
    EXPECT_AT(segments_scanned(0), int, 1, 3, 3, 7, 12);
    EXPECT_AT(segments_scanned(BACKWARD | EXCLUSIVE), int, 2, 0, 9, 5, 0);
    EXPECT_AT(segments_scanned(BACKWARD), int, 3, 2, 12, 9, 5);
    EXPECT_AT(compacted(EXCLUSIVE), unsigned, 10, 30, 40, BLANK);
    EXPECT_AT(compacted(BACKWARD), unsigned, 40, 30, 10, BLANK);
    EXPECT_AT(reduced(CUDPP_ADD), int, 5, 12, 9);
    EXPECT_AT(reduced(CUDPP_MULTIPLY), int, 5, -90, 9);
    EXPECT_AT(reduced(CUDPP_MIN), int, 5, -2, 9);
    EXPECT_AT(reduced(CUDPP_MAX), int, 5, 9, 9);

    float *in = PUT(float, INFINITY, INFINITY, 1), *out = device_put(NULL, 12);
    OK(cudppScan(plan_op(CUDPP_SCAN, CUDPP_MIN, CUDPP_FLOAT, EXCLUSIVE), out, in, 3));
    EXPECT_AT(out, float, FLT_MAX, INFINITY, INFINITY);
    OK(cudppReduce(plan_op(CUDPP_REDUCE, CUDPP_MIN, CUDPP_FLOAT, 0), out, in, 2));
    EXPECT_AT(out, float, INFINITY);
    OK(cudppSegmentedScan(plan_op(CUDPP_SEGMENTED_SCAN, CUDPP_MAX, CUDPP_FLOAT, EXCLUSIVE), out,
                          PUT(float, -INFINITY, 1, 2), PUT(unsigned, 0, 0, 1), 3));
    EXPECT_AT(out, float, -FLT_MAX, -INFINITY, -FLT_MAX);
}

CUDPP_TEST("multi-scan", ON_BOTH)
{
    const CUDPPConfiguration config = configure(CUDPP_SCAN, CUDPP_INT, 0);
    const CUDPPHandle plan = plan_with(config, 3, 2, 4);
    int *items = PUT(int, 1, 2, 3, -1, 4, 5, 6, -1);
    OK(cudppMultiScan(plan, items, items, 3, 2));
    EXPECT_AT(items, int, 1, 3, 6, -1, 4, 9, 15, -1);
    OK(cudppScan(plan, items, items, 3));
    ILLEGAL(cudppMultiScan(plan, items, items, 5, 2));
    EXPECT_AT(items, int, 1, 4, 10, -1, 4, 9, 15, -1);
    OK(cudppMultiScan(plan_with(config, 2, 1, 0), items, items, 2, 2)); /* no pitch: packed */
    EXPECT_AT(items, int, 1, 5, 10, 9, 4);

    const size_t rows = scaled(70000, 100), pitch = 3;
    uint32_t *words = random_words(rows * pitch, 1000, 1);
    void *many = device_put(words, 4 * rows * pitch);
    OK(cudppMultiScan(plan_with(config, 2, 2, pitch), many, many, 2, rows));
    for (size_t row = 0; row < rows; row++)
        words[row * pitch + 1] += words[row * pitch];
    CHECK(device_holds(many, words, 4 * rows * pitch));
}

/* `heads` may be NULL. Returns the last segment's total. */
static uint64_t scan_serially(const struct type *type, parprim_op op, unsigned options, void *out,
                              const void *in, const uint32_t *heads, size_t n)
{
    const bool backward = options & BACKWARD;
    uint64_t identity = reference_identity(type, op);
    if (is_float(type) && (identity & ~type->sign) == type->infinity)
        identity--;
    uint64_t total = identity;
    for (size_t step = 0; step < n; step++) {
        const size_t i = backward ? n - 1 - step : step;
        if (step > 0 && heads && heads[i + backward])
            total = identity;
        const uint64_t next = reference_combine(type, op, total, get_item(in, type->bytes, i));
        set_item(out, type->bytes, i, options & EXCLUSIVE ? total : next);
        total = next;
    }
    return total;
}

static void check_scans(CUDPPDatatype datatype, CUDPPOperator op, unsigned options, size_t n)
{
    static const parprim_op ops[] = {PARPRIM_SUM, PARPRIM_PRODUCT, PARPRIM_MIN, PARPRIM_MAX};
    const struct type *type = type_of(datatype);
    const size_t bytes = n * type->bytes;
    uint64_t seed = 4 * datatype + op;
    void *items = case_alloc(bytes), *expected = case_alloc(bytes);
    uint32_t *heads = random_words(n, 200, seed);
    fill_scan_input(type, ops[op], options & BACKWARD ? PARPRIM_BACKWARD : 0, items, n, seed);
    for (size_t i = 0; i < n; i++) {
        heads[i] = heads[i] < 3 ? heads[i] << 8 : 0;
        /* Exact in any order. */
        const double size = op == CUDPP_MULTIPLY ? 1 : (double)(1 + random_below(&seed, 500));
        if (is_float(type))
            set_item(items, type->bytes, i,
                     float_bits(type, random_next(&seed) & 1 ? size : -size));
    }
    void *in = device_put(items, bytes), *out = device_put(NULL, bytes);
    tap_label("%s, operator %d, options %u", type->name, op, options);

    const uint64_t total = scan_serially(type, ops[op], options, expected, items, NULL, n);
    OK(cudppScan(plan_op(CUDPP_SCAN, op, datatype, options), out, in, n));
    CHECK(device_holds(out, expected, bytes));
    OK(cudppReduce(plan_op(CUDPP_REDUCE, op, datatype, options), out, in, n));
    set_item(expected, type->bytes, 0, total);
    CHECK(device_holds(out, expected, bytes));
    scan_serially(type, ops[op], options, expected, items, heads, n);
    OK(cudppSegmentedScan(plan_op(CUDPP_SEGMENTED_SCAN, op, datatype, options), out, in,
                          device_put(heads, 4 * n), n));
    CHECK(device_holds(out, expected, bytes));
}

CUDPP_TEST("random scans and reductions", ON_BOTH)
{
    static const unsigned options[] = {0, EXCLUSIVE, BACKWARD, BACKWARD | EXCLUSIVE};
    for (CUDPPDatatype datatype = 0; datatype < CUDPP_DATATYPE_INVALID; datatype++)
        for (CUDPPOperator op = 0; op < CUDPP_OPERATOR_INVALID; op++)
            check_scans(datatype, op, options[(datatype + op) % 4], scaled(20011, 211));
}

CUDPP_TEST("random compactions", ON_BOTH)
{
    const size_t n = scaled(20011, 211);
    for (CUDPPDatatype datatype = 0; datatype < CUDPP_DATATYPE_INVALID; datatype++) {
        const size_t width = type_of(datatype)->bytes;
        const bool backward = datatype % 2;
        const uint32_t *keep = random_words(n, 3, datatype);
        const void *items = random_words(2 * n, UINT32_MAX, 1);
        void *out = device_put(NULL, n * width), *count = device_put(NULL, 8),
             *expected = device_get(out, n * width);
        size_t kept = 0;
        for (size_t step = 0; step < n; step++)
            if (keep[backward ? n - 1 - step : step])
                copy_item(expected, kept++, items, backward ? n - 1 - step : step, width);
        OK(cudppCompact(small_plan(CUDPP_COMPACT, datatype, backward ? BACKWARD : 0), out, count,
                        device_put(items, n * width), device_put(keep, 4 * n), n));
        CHECK(device_holds(out, expected, n * width));
        EXPECT_AT(count, size_t, kept);
    }
}
