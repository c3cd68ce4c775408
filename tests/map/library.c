/* The functions of <math.h> that formulas build from other operations, against the C library's
 * for long double. */
#include "tests/map/trial.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

static long double exact_lround(long double x)
{
    return isnan(x) ? 0 : fminl(fmaxl(roundl(x), -0x1p63L), 0x1p63L) + 0;
}

static const struct function {
    const char *name;
    long double (*unary)(long double), (*binary)(long double, long double);
    double ulps;  /* the manual's, for doubles */
    double reach; /* of the arguments that matter most */
} functions[] = {
    {"sin", sinl, NULL, 3, 1e12},
    {"cos", cosl, NULL, 3, 1e12},
    {"tan", tanl, NULL, 5, 1e12},
    {"exp2", exp2l, NULL, 1, 1100},
    {"expm1", expm1l, NULL, 3, 720},
    {"log2", log2l, NULL, 1, 100},
    {"log10", log10l, NULL, 1, 100},
    {"log1p", log1pl, NULL, 3, 100},
    {"tanh", tanhl, NULL, 3, 25},
    {"erf", erfl, NULL, 3, 7},
    {"erfc", erfcl, NULL, 6, 29},
    {"pow", NULL, powl, 1, 750},
    {"hypot", NULL, hypotl, 2, 100},
    {"fmod", NULL, fmodl, 0, 1e12},
    {"llround", exact_lround, NULL, 0.5, 1e9},
};

/* clang-format off */
static const double edges[] = {0, -0.0, 1, -1, 2, -2, 3, -3, 0.5, -0.5, 2.5, INFINITY, -INFINITY,
                               NAN, 1e12, 1.1e12, DBL_MAX, -DBL_MAX, DBL_MIN, DBL_TRUE_MIN};
/* clang-format on */

static double unit(uint64_t *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

static double argument_for(const struct function *function, const struct type *type,
                           uint64_t *random)
{
    const double u = 2 * unit(random) - 1;
    switch (random_next(random) % 6) {
    case 0:
        return float_value(type, random_next(random) & type->ones);
    case 1:
        return u * function->reach;
    case 2:
        return rint(u * function->reach / 2) * (M_PI / 2);
    case 3:
        return ldexp(u, -(int)(random_next(random) % 60)) + (double)(random_next(random) % 2);
    default:
        return 2 * u;
    }
}

static long double wanted(const struct function *function, double x, double y)
{
    const bool is_periodic = function->unary && function->reach == 1e12;
    if ((is_periodic && fabs(x) > 1e12) || (function->binary == fmodl && fabs(x / y) >= 0x1p53))
        return NAN;
    return function->unary ? function->unary(x) : function->binary(x, y);
}

static void try_function(const struct function *function, const struct type *type)
{
    const size_t pairs = LENGTH(edges) * LENGTH(edges), count = pairs + scaled(3000, 100);
    struct array xs = {0}, ys = {0}, out = {0};
    char text[160];
    (void)snprintf(text, sizeof text,
                   "void f(size_t i, %s *out, %s *x, %s *y) { out[i] = %s%s(x[i]%s); }",
                   c_name(type), c_name(type), c_name(type), function->name,
                   type->bytes == 4 ? "f" : "", function->binary ? ", y[i]" : "");
    tap_label("%s", text);
    array_resize(&xs, type->bytes, count);
    array_resize(&ys, type->bytes, count);
    array_resize(&out, type->bytes, count);
    uint64_t random = 1;
    for (size_t i = 0; i < count; i++) {
        const double x =
            i < pairs ? edges[i % LENGTH(edges)] : argument_for(function, type, &random);
        double y = i < pairs ? edges[i / LENGTH(edges)] : argument_for(function, type, &random);
        if (function->binary == powl && i >= pairs &&
            i % 2) /* spreads the results over their range */
            y = rint(4 * y / log(fabs(x))) / 4;
        set_item(xs.items, type->bytes, i, nearest_float(type, x));
        set_item(ys.items, type->bytes, i, nearest_float(type, y));
    }
    RUN(text, count, poisoned(&out, type, 0), sent(&xs, type, 0), sent(&ys, type, 0));
    const void *results = FETCH(&out);
    const double bound = type->bytes == 4 ? fmin(function->ulps, 1) : function->ulps;
    for (size_t i = 0; i < count; i++) {
        const double x = float_value(type, get_item(xs.items, type->bytes, i));
        const double y = float_value(type, get_item(ys.items, type->bytes, i));
        const uint64_t got = get_item(results, type->bytes, i);
        const long double exact = wanted(function, x, y);
        const bool has_wrong_zero = exact == 0 && got != nearest_float(type, (double)exact);
        if (has_wrong_zero || ulps_between(type, got, exact) > bound) {
            tap_fail("%a and %a give %a, not %La", x, y, float_value(type, got), exact);
            return;
        }
    }
}

TEST("the library's functions keep their error bounds, domains and special cases", ON_BOTH)
{
    /* valgrind, for one, computes long doubles as doubles. */
    const volatile long double one = 1;
    if (one + 0x1p-63L == one) {
        tap_skip("long double is too short to be the reference");
        return;
    }
    for (size_t k = 0; k < LENGTH(functions); k++) {
        try_function(&functions[k], &types[PARPRIM_F32]);
        try_function(&functions[k], &types[PARPRIM_F64]);
    }
}

TEST("powers and logarithms that are whole come out exact", ON_BOTH)
{
    enum { COUNT = 2098 }; /* the powers of 2 that a double holds */
    struct array out = {0};
    memset(array_resize(&out, 1, COUNT), 1, COUNT);
    RUN("void f(size_t i, bool *out) {"
        "    int e = (int)i - 1074, base = i / 12 - 20, n = i % 12, m = i % 23;"
        "    double power = 1, ten = 1;"
        "    for (int k = 0; k < 11 && k < n; k++) power *= base;"
        "    for (int k = 0; k < 22 && k < m; k++) ten *= 10;"
        "    out[i] = log2(exp2(e)) == e && pow(10, m) == ten && log10(ten) == m &&"
        "             (fabs(power) > 0x1p53 || pow(base, n) == power) &&"
        "             (fabs(power) > 0x1p24 || powf(base, n) == power) &&"
        "             log2f(exp2f(e / 9)) == e / 9 && lround(e + .5) == e + (e >= 0) &&"
        "             lroundf(e - .25f) == e; }",
        COUNT, poisoned(&out, &types[PARPRIM_U8], 0));
    EXPECT_HOST_COPY(&out);
}

TEST("a text's names hide the library's, but not within the library", ON_BOTH)
{
    const parprim_argument out = LIST(double, 0);
    RUN("const int log = 5; double cos(double x) { return 7; } int _scale(int x) { return x; }"
        "void f(size_t i, double *out) { out[i] = cos(i) + tan(i) + log2(i + 8) + _scale(log); }",
        1, out);
    EXPECT_AT(out.items, double, 15);
}
