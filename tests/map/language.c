/* The language of formulas, where the C compiler cannot be the oracle: what C leaves undefined,
 * 16-bit floats, the built-in functions, and the text itself. */
#include "tests/map/trial.h"

#include <fenv.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>

static void fill_awkward(struct array *array, const struct type *type, size_t count, uint64_t seed)
{
    array_resize(array, type->bytes, count);
    for (size_t i = 0; i < count; i++)
        set_item(array->items, type->bytes, i, awkward_item(type, &seed));
}

static uint64_t item_of(const struct array *array, size_t i)
{
    return get_item(array->items, array->item_bytes, i);
}

TEST("a worked example", ON_BOTH)
{
    const parprim_argument out = LIST(double, 0, 0, 0), keep = LIST(uint8_t, 9, 9, 9);
    RUN(PARPRIM_FORMULA(void charge(size_t i, double *out, uint8_t *keep, const double *price,
                                    const float *discount, const int32_t *day, double tax,
                                    int32_t last_day) {
            out[i] = price[i] * (1 - discount[i]) * (1 + tax);
            keep[i] = day[i] <= last_day && discount[i] > 0.05f;
        }),
        3, out, keep, LIST(double, 100, 8, 20), LIST(float, 0.5F, 0, 0.25F), LIST(int32_t, 7, 1, 8),
        PARPRIM_SCALAR(0.25), PARPRIM_SCALAR(7));
    EXPECT_AT(out.items, double, 62.5, 10, 18.75);
    EXPECT_AT(keep.items, uint8_t, 1, 0, 0);
}

TEST("every conversion", ON_BOTH | ALSO_PORTABLE)
{
    const size_t count = sized(backend, 5000, 1000, 70);
    struct array in = {0}, out = {0};
    for (const struct type *from = types; from < types + TYPE_COUNT; from++)
        for (const struct type *to = types; to < types + TYPE_COUNT; to++) {
            char text[128];
            (void)snprintf(text, sizeof text,
                           "void f(size_t i, %s *out, %s *in) { out[i] = in[i]; }", c_name(to),
                           c_name(from));
            tap_label("%s", text);
            fill_awkward(&in, from, count, to->id);
            array_resize(&out, to->bytes, count);
            for (size_t i = 0; i < count; i++)
                set_item(out.items, to->bytes, i, exact_convert(to, from, item_of(&in, i)));
            RUN(text, count, poisoned(&out, to, 0), sent(&in, from, 0));
            EXPECT_VALUES(&out, out.items, to, count, NULL);
        }
}

static parprim_argument scalar_of(const struct type *type, uint64_t bits)
{
    if (is_float(type))
        return parprim_real(float_value(type, bits));
    return type->is_signed ? parprim_integer((int64_t)integer_value(type, bits))
                           : parprim_unsigned(bits);
}

/* Between two arrays, an array and a scalar either way round, and two scalars. */
static void try_operator(const struct type *type, parprim_op op, const char *sign, size_t count)
{
    struct array a = {0}, b = {0}, out = {0};
    char text[400];
    const char *name = c_name(type);
    (void)snprintf(text, sizeof text,
                   "%s of(%s a, %s b) { return %s; }"
                   "void f(size_t i, %s *out, %s *a, %s *b, %s s, %s t) {"
                   "    out[4 * i] = of(a[i], b[i]); out[4 * i + 1] = of(a[i], t);"
                   "    out[4 * i + 2] = of(s, b[i]); out[4 * i + 3] = of(s, t); }",
                   name, name, name, sign, name, name, name, name, name);
    tap_label("%s of %s", sign, name);
    fill_awkward(&a, type, count, op);
    fill_awkward(&b, type, count, 99);
    const uint64_t s = type->sign, t = is_float(type) ? 0 : type->ones;
    array_resize(&out, type->bytes, 4 * count);
    for (size_t k = 0; k < 4 * count; k++)
        set_item(out.items, type->bytes, k,
                 reference_apply(type, op, k & 2 ? s : item_of(&a, k / 4),
                                 k & 1 ? t : item_of(&b, k / 4)));
    RUN(text, count, poisoned(&out, type, 0), sent(&a, type, 0), sent(&b, type, 0),
        scalar_of(type, s), scalar_of(type, t));
    EXPECT_VALUES(&out, out.items, type, 4 * count, NULL);
}

TEST("operators agree with parprim_apply, where C is undefined too", ON_BOTH | ALSO_PORTABLE)
{
    static const struct {
        const char *sign;
        parprim_op op;
        bool takes_floats;
    } operators[] = {{"a + b", PARPRIM_SUM, true},           {"a - b", PARPRIM_SUBTRACT, true},
                     {"a * b", PARPRIM_PRODUCT, true},       {"a / b", PARPRIM_DIVIDE, true},
                     {"a % b", PARPRIM_REMAINDER, false},    {"a << b", PARPRIM_SHIFT_LEFT, false},
                     {"a >> b", PARPRIM_SHIFT_RIGHT, false}, {"min(a, b)", PARPRIM_MIN, false},
                     {"max(a, b)", PARPRIM_MAX, false}};
    for (const struct type *type = &types[PARPRIM_I32]; type < types + TYPE_COUNT; type++)
        for (size_t k = 0; k < LENGTH(operators); k++)
            if (!is_float(type) || operators[k].takes_floats)
                try_operator(type, operators[k].op, operators[k].sign, scaled(1100, 70));
}

/* Each expression is folded from constants, computed from a scalar, and computed by each item. */
static void expect_value(const char *type, const char *expression, const char *x,
                         const char *wanted)
{
    char text[600];
    (void)snprintf(text, sizeof text,
                   "bool is(%s x) { return (%s) == (%s) && 1.0 / (%s) == 1.0 / (%s); }"
                   "void f(size_t i, uint8_t *out, bool yes) {"
                   "    out[i] = is(%s) + 2 * is(yes ? %s : 77) + 4 * is(i == 0 ? %s : 77); }",
                   type, expression, wanted, expression, wanted, x, x, x);
    tap_label("%s of %s", expression, x);
    const parprim_argument out = LIST(uint8_t, 0);
    RUN(text, 1, out, PARPRIM_SCALAR(true));
    EXPECT_AT(out.items, uint8_t, 7);
}

TEST("built-in functions at their edges", ON_BOTH)
{
    static const char *const rows[][4] = {
        {"float", "fminf(x, 0.f)", "-0.f", "-0.f"},
        {"float", "fmaxf(x, 0.f)", "-0.f", "0.f"},
        {"double", "fmin(0.0, x)", "-0.0", "-0.0"},
        {"double", "max(x, 0)", "-0.0", "0.0"},
        {"float", "min(x, 3)", "NAN", "3"},
        {"double", "fmax(3, x)", "NAN", "3"},
        {"float", "copysignf(2, x)", "-0.f", "-2"},
        {"double", "copysign(x, 1)", "-2.0", "2"},
        {"float", "isnan(x) + 2 * isinf(x) + 4 * isfinite(x)", "NAN", "1"},
        {"double", "isnan(x) + 2 * isinf(x) + 4 * isfinite(x)", "-INFINITY", "2"},
        {"double", "isnan(x) + 2 * isinf(x) + 4 * isfinite(x)", "DBL_MAX", "4"},
        {"float", "signbit(x) + 2 * signbit(-x) + 4 * isnormal(x)", "-0.f", "1"},
        {"double", "signbit(x) + 2 * signbit(-x) + 4 * isnormal(x)", "DBL_MIN", "6"},
        {"float", "isnormal(x) + 2 * isnormal(x / 2) + 4 * isnormal(x / 0)", "-FLT_MIN", "1"},
        {"int", "abs(x)", "-5", "5"},
        {"int", "abs(x)", "INT_MIN", "INT_MIN"},
        {"int64_t", "abs(x) + llabs(x)", "-5000000000", "10000000000"},
        {"unsigned", "clz(x) + ctz(x) + popcount(x)", "0", "64"},
        {"uint64_t", "clzll(x) + ctzll(x) + popcountll(x)", "0", "128"},
        {"float", "float_bits(x)", "-2.f", "0xC0000000"},
        {"uint32_t", "float_from_bits(x)", "1", "0x1p-149f"},
        {"double", "double_from_bits(double_bits(x) + 1)", "1.0", "1 + DBL_EPSILON"},
        {"float", "expf(x)", "0.f", "1"},
        {"float", "expf(x)", "-INFINITY", "0"},
        {"double", "exp(x)", "INFINITY", "INFINITY"},
        {"float", "logf(x)", "1.f", "0"},
        {"double", "log(x)", "-0.0", "-INFINITY"},
        {"double", "isnan(log(x)) + isnan(logf(x))", "-1.0", "2"},
        {"int64_t", "1 << x", "0x100000000", "0"},
        {"int", "-8L >> x", "-1", "-1"},
        {"_Float16", "x * x", "60000", "3.6e9"},
        {"bool", "x", "0.25f", "1"},
    };
    for (size_t k = 0; k < LENGTH(rows); k++)
        expect_value(rows[k][0], rows[k][1], rows[k][2], rows[k][3]);
}

/* The checksums hold the bits of both back ends together. */
static void try_function(const struct type *type, bool is_exp, uint64_t checksum)
{
    enum { CHECKSUM_ITEMS = 1000 };
    const size_t count = scaled(40000, CHECKSUM_ITEMS);
    struct array in = {0}, out = {0};
    char text[128];
    (void)snprintf(text, sizeof text, "void f(size_t i, %s *y, %s *x) { y[i] = %s%s(x[i]); }",
                   c_name(type), c_name(type), is_exp ? "exp" : "log", type->bytes == 4 ? "f" : "");
    tap_label("%s", text);
    uint64_t random = 1;
    array_resize(&in, type->bytes, count);
    for (size_t i = 0; i < count; i++) {
        const double unit = (double)(random_next(&random) >> 11) * 0x1p-53;
        const double span = i % 2 ? 2 : type->bytes == 4 ? 220 : 1520;
        const uint64_t any = i < CHECKSUM_ITEMS ? random_next(&random) % type->infinity
                                                : awkward_item(type, &random);
        set_item(in.items, type->bytes, i,
                 i % 3 == 0 ? any
                            : nearest_float(type, is_exp ? (unit - 0.5) * span : unit * span));
    }
    array_resize(&out, type->bytes, count);
    RUN(text, count, poisoned(&out, type, 0), sent(&in, type, 0));
    const void *got = FETCH(&out);
    long double worst = 0;
    for (size_t i = 0; i < count; i++) {
        const long double x = float_value(type, item_of(&in, i));
        worst = fmaxl(
            worst, ulps_between(type, get_item(got, type->bytes, i), is_exp ? expl(x) : logl(x)));
    }
    if (worst > 2)
        tap_fail("off by %Lg ulps", worst);
    CHECK_EQUAL(add_to_checksum(0, type, got, CHECKSUM_ITEMS), checksum);
}

TEST("exp and log are within 2 ulps, with the same bits everywhere", ON_BOTH | ALSO_PORTABLE)
{
    try_function(&types[PARPRIM_F32], true, 0x37f744fdd2898c92);
    try_function(&types[PARPRIM_F64], true, 0x9e0a77d979f797a9);
    try_function(&types[PARPRIM_F32], false, 0xf1cd23ea7d32ec73);
    try_function(&types[PARPRIM_F64], false, 0xd3b271f7e366f1a);
}

/* By value, with NaNs equal and greatest. */
static int compare_keys(const struct type *type, uint64_t a, uint64_t b)
{
    if (!is_float(type))
        return (integer_value(type, a) > integer_value(type, b)) -
               (integer_value(type, a) < integer_value(type, b));
    if (is_nan(type, a) || is_nan(type, b))
        return is_nan(type, a) - is_nan(type, b);
    return (float_value(type, a) > float_value(type, b)) -
           (float_value(type, a) < float_value(type, b));
}

TEST("order codes compare as their keys do", ON_BOTH)
{
    const size_t count = scaled(300, 40);
    struct array in = {0}, out = {0};
    for (const struct type *type = types; type < types + TYPE_COUNT; type++) {
        char text[128];
        (void)snprintf(text, sizeof text,
                       "void f(size_t i, uint64_t *out, %s *in) { out[i] = order_code(in[i]); }",
                       c_name(type));
        tap_label("%s", type->name);
        fill_awkward(&in, type, count, 3);
        array_resize(&out, 8, count);
        RUN(text, count, poisoned(&out, &types[PARPRIM_U64], 0), sent(&in, type, 0));
        const uint64_t *codes = FETCH(&out);
        for (size_t i = 0; i < count; i++) {
            REQUIRE(codes[i] <= type->ones);
            for (size_t j = 0; j < i; j++)
                REQUIRE((codes[i] > codes[j]) - (codes[i] < codes[j]) ==
                        compare_keys(type, item_of(&in, i), item_of(&in, j)));
        }
    }
}

/* The manual's definitions. */
static uint64_t manual_hash(uint64_t x, unsigned bits, uint64_t first, uint64_t second)
{
    const uint64_t ones = UINT64_MAX >> (64 - bits);
    x = (x ^ x >> bits / 2) * first & ones;
    x = (x ^ x >> bits / 2) * second & ones;
    return x ^ x >> bits / 2;
}

static uint64_t manual_hash64(uint64_t x)
{
    return manual_hash(x, 64, 0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9);
}

TEST("hashes and random numbers", ON_BOTH)
{
    enum { COUNT = 4096, SEED = 5, BINS = 16 };
    struct array words = {0}, reals = {0};
    uint64_t *hashes = array_resize(&words, 8, 2 * COUNT);
    double *units = array_resize(&reals, 8, 2 * COUNT), chi_square = 0;
    unsigned bins[BINS] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        const uint64_t bits =
            manual_hash64(manual_hash64(i) + manual_hash64(SEED + 0x9E3779B97F4A7C15));
        hashes[2 * i] = manual_hash(i, 32, 0x9E3779B9, 0xBF58476D);
        hashes[2 * i + 1] = manual_hash64(i);
        units[2 * i] = (double)(bits >> 11) * 0x1p-53;
        units[2 * i + 1] = (double)(bits >> 40) * 0x1p-24;
        bins[bits >> 60]++;
    }
    RUN("void f(size_t i, uint64_t *hashes, double *units, uint64_t seed) {"
        "    hashes[2 * i] = hash32(i); hashes[2 * i + 1] = hash64(i);"
        "    units[2 * i] = uniform(seed, i); units[2 * i + 1] = uniformf(seed, i); }",
        COUNT, poisoned(&words, &types[PARPRIM_U64], 0), poisoned(&reals, &types[PARPRIM_F64], 0),
        PARPRIM_SCALAR(SEED));
    EXPECT_HOST_COPY(&words);
    EXPECT_HOST_COPY(&reals);
    for (size_t k = 0; k < BINS; k++)
        chi_square += pow(bins[k] - (double)COUNT / BINS, 2) * BINS / COUNT;
    CHECK(chi_square < 38); /* exceeded once in a thousand */
}

#define WIDTH 3

TEST("macros within PARPRIM_FORMULA, the C library's too", ON_BOTH)
{
    const parprim_argument out = LIST(double, 0, 0, 0);
    RUN(PARPRIM_FORMULA(void f(size_t i, double *out, const float *in) {
            bool is_odd = isnan(NAN) && isinf(INFINITY) && isfinite(in[i]) && HUGE_VAL > DBL_MAX;
            out[WIDTH * i] = is_odd == true && isnormal(in[i]) && signbit(-in[i]);
            out[WIDTH * i + 1] = FLT_MAX + DBL_MIN;
            out[WIDTH * i + 2] = UINT32_MAX + INT64_C(1) + M_PI;
        }),
        1, out, LIST(float, 1));
    EXPECT_AT(out.items, double, 1, FLT_MAX, 0x1p32 + M_PI);
}

TEST("text as people type it", ON_BOTH)
{
    const parprim_argument out = LIST(int32_t, 0, 0);
    RUN("\xEF\xBB\xBF/* Gr\xC3\xB6\xC3\x9F"
        "e */\r\n"
        "const unsigned long int A = 0b11, B = 010;;\r\n"
        "static inline int one(void) { int zero; return zero + 1; }\r"
        "int min(int a, int b) { return a + b; } // hides the built-in one \\\n and goes on\n"
        "void set(int out[], size_t at, int value) { out[at] = value; }\n"
        "void\tf(const size_t row, int *restrict const out, float const unused[3])\f{ \\\r\n"
        "    int a = '\\n', b = a++;\n"
        "    (void)unused;\n"
        "    for (int j = 0, k = 4; j < k; ++j, k--) { int a = 2; b += a; }\n"
        "    set(out, row, min(a, b) * 100 + A * B + one() + (a = row, a));\n"
        "} // no line end",
        2, out, LIST(float, 0));
    EXPECT_AT(out.items, int32_t, 2525, 2526);
}

TEST("a saved C file", ON_BOTH)
{
    const parprim_argument out = LIST(float, 0, 0);
    RUN("\xEF\xBB\xBF\xEF\xBB\xBF#pragma once\r\n"
        "# include <math.h> /* two\n lines */\n"
        "float g(float);\n"
        "\xEF\xBB\xBF#include<stdint.h>\n"
        "float g(float x) { return 2 * x; }\n"
        "void f(size_t i, int n, float o[restrict], const float a[static 1], float b[n + 1]) {\n"
        "\t#pragma unroll // no /* here\n"
        "    for (int k = 0; k < 2; k++) o[i] += g(a[k]) + b[i] * n;\n"
        "}\n",
        2, PARPRIM_SCALAR(10), out, LIST(float, 1, 2), LIST(float, 3, 4));
    EXPECT_AT(out.items, float, 66, 86);
}

TEST("tables", ON_BOTH)
{
    const parprim_argument out = LIST(int32_t, 0, 0);
    RUN("const int N = 3, weights[N] = {1, 2.5, 1,}, after = 1000;"
        "int weight(int k) { static const uint8_t scale[] = {1, 266, 100}; return scale[k] * "
        "weights[k]; }"
        "void f(size_t i, int *out, const int *x) {"
        "    int sum = after;"
        "    for (int k = 0; k < N; k++) {"
        "        const int pair[2] = {x[i + k], -1};"
        "        if (pair[0] == 4) continue;"
        "        int term = pair[0] * weight(k); sum -= pair[1] * term; }"
        "    int last = sum; out[i] = last; }",
        2, out, LIST(int32_t, 1, 2, 3, 4));
    EXPECT_AT(out.items, int32_t, 1341, 1062);
}

TEST("a loop's condition may have other terms beside its bound", ON_BOTH)
{
    const parprim_argument out = LIST(int32_t, 0, 0, 0, 0, 0, 0);
    RUN("void f(size_t i, int *out, const int *x, int n) {"
        "    int k, z = x[i], sum = 0;"
        "    for (k = 0; k < 5 && z < 40; k++) z *= 2;"
        "    out[2 * i] = 100 * z + k;"
        "    for (k = 0; k < n && k < 8 && x[k] != x[i] + 4; k++) { if (k == 1) continue; sum += "
        "x[k]; }"
        "    out[2 * i + 1] = 100 * sum + k; }",
        3, out, LIST(int32_t, 1, 50, 5), PARPRIM_SCALAR(3));
    EXPECT_AT(out.items, int32_t, 3205, 102, 5000, 603, 4003, 603);
}

static void restore_modes(void *unused)
{
    (void)unused;
    (void)setlocale(LC_NUMERIC, "C");
    fesetround(FE_TONEAREST);
}

static void expect_tenths(void)
{
    const parprim_argument out = LIST(float, 0, 0, 0, 0);
    RUN("void f(size_t i, float *out, float tenth, float ten) {"
        "    out[4 * i] = 0.1f; out[4 * i + 1] = 1.f / 10; out[4 * i + 2] = tenth;"
        "    out[4 * i + 3] = 1 / ten; }",
        1, out, PARPRIM_SCALAR(0.1), PARPRIM_SCALAR(10));
    EXPECT_AT(out.items, float, 0x1.99999ap-4F, 0x1.99999ap-4F, 0x1.99999ap-4F, 0x1.99999ap-4F);
}

TEST("the caller's rounding mode changes no result", ON_BOTH)
{
    defer(restore_modes, NULL);
    fesetround(FE_DOWNWARD);
    expect_tenths();
    CHECK(fegetround() == FE_DOWNWARD);
}

TEST("a locale with a decimal comma changes no result", ON_HOST | NOT_QUICK)
{
    defer(restore_modes, NULL);
    if (setlocale(LC_NUMERIC, "de_DE.UTF-8") || setlocale(LC_NUMERIC, "fr_FR.UTF-8"))
        expect_tenths();
    else
        tap_skip("neither de_DE.UTF-8 nor fr_FR.UTF-8 is installed");
}

TEST("more terms of scalars than a call can carry", ON_BOTH)
{
    const parprim_argument out = LIST(int64_t, 0, 0);
    RUN("void f(size_t i, int64_t *out, int64_t s) {"
        "    int64_t sum = 0;"
        "    for (int k = 1; k <= 300; k++) sum += (i + 1) * (s * k - (s > k ? s : 1));"
        "    out[i] = sum; }",
        2, out, PARPRIM_SCALAR(2));
    EXPECT_AT(out.items, int64_t, 300 * 301 - 301, 2 * (300 * 301 - 301));
}
