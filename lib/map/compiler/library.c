/* The library's sources. A function is parsed only if a formula names it, and is then inlined like
 * any other, so both back ends give the same bits. Series are Taylor's, unless they say otherwise.
 */
#include "lib/map/compiler/library.h"

/* clang-format off */
#define FUNCTION(type, name, ...) {#name, PARPRIM_FORMULA(type name __VA_ARGS__)}

/* A function of doubles, and the one with the suffix f, which rounds its result. */
#define UNARY(name, ...) \
    FUNCTION(double, name, (double x) __VA_ARGS__), \
    FUNCTION(float, name##f, (float x) { return name(x); })
#define BINARY(name, ...) \
    FUNCTION(double, name, (double x, double y) __VA_ARGS__), \
    FUNCTION(float, name##f, (float x, float y) { return name(x, y); })

/* Declares `p` as a polynomial in `z` of `count` coefficients, the highest first. */
#define POLYNOMIAL(p, z, count, ...) \
    const double p##_terms[count] = {__VA_ARGS__}; \
    double p = p##_terms[0]; \
    for (int n = 1; n < count; n++) p = fma(p, z, p##_terms[n])

/* The first has 42 bits, so its product with an exponent is exact. */
#define LN2_HIGH 0x1.62e42fefa38p-1
#define LN2_LOW 0x1.ef35793c7673p-45
#define LOG2_E 0x1.71547652b82fep0

static const struct {
    char name[16];
    const char *source;
} functions[] = {
    /* sin(x + quarters * pi / 2). With pi / 2 in three parts, the remainder keeps its precision. */
    FUNCTION(double, _sine, (double x, int quarters) {
        double k = rint(x * 0x1.45f306dc9c883p-1);
        double r = fma(k, -0x1.921fb54442d18p0, x);
        r = fma(k, 0x1.f1976b7ed8fbcp-110, fma(k, -0x1.1a62633145c07p-54, r));
        double z = r * r;
        POLYNOMIAL(s, z, 8, 1. / 355687428096000, -1. / 1307674368000, 1. / 6227020800,
                   -1. / 39916800, 1. / 362880, -1. / 5040, 1. / 120, -1. / 6);
        POLYNOMIAL(c, z, 9, 1. / 20922789888000, -1. / 87178291200, 1. / 479001600, -1. / 3628800,
                   1. / 40320, -1. / 720, 1. / 24, -.5, 1);
        int quadrant = (int)(int64_t)k + quarters;
        double y = quadrant & 1 ? c : fma(r * z, s, r);
        return fabs(x) <= 1e12 ? quadrant & 2 ? -y : y : __builtin_nan();
    }),
    UNARY(sin, { return x == 0 ? x : _sine(x, 0); }),
    UNARY(cos, { return _sine(x, 1); }),
    UNARY(tan, { return sin(x) / cos(x); }),

    /* x * 2^k, where 2^k itself may be out of range. */
    FUNCTION(double, _scale, (double x, int k) {
        return x * double_from_bits((uint64_t)((k >> 1) + 1023) << 52) *
               double_from_bits((uint64_t)(k - (k >> 1) + 1023) << 52);
    }),
    /* exp(x) - 1 - x, for |x| below 0.7. */
    FUNCTION(double, _exp_rest, (double x) {
        POLYNOMIAL(p, x, 15, 1. / 20922789888000, 1. / 1307674368000, 1. / 87178291200,
                   1. / 6227020800, 1. / 479001600, 1. / 39916800, 1. / 3628800, 1. / 362880,
                   1. / 40320, 1. / 5040, 1. / 720, 1. / 120, 1. / 24, 1. / 6, .5);
        return x * x * p;
    }),
    UNARY(expm1, { return fabs(x) < .7 ? copysign(x + _exp_rest(x), x) : exp(x) - 1; }),
    UNARY(tanh, {
        double t = expm1(2 * fabs(x));
        return copysign(t > 1e18 ? 1 : t / (t + 2), x);
    }),

    /* What log(x) is short of the true value. With x = m * 2^e, that value is e * log(2) +
     * 2 * atanh(s), for s = (m - 1) / (m + 1). Each `low` is the rounding error of its namesake. */
    FUNCTION(double, _log_low, (double x) {
        double e = rint(log(x) * LOG2_E), m = _scale(x, -(int)e), d = m + 1;
        double s = (m - 1) / d, s_low = (fma(-s, d, m - 1) - s * (m - (d - 1))) / d;
        double z = s * s, cube = s * z, cube_low = fma(s, z, -cube) + s * fma(s, s, -z);
        double t = cube * (2. / 3);
        double t_low = fma(cube, 2. / 3, -t) + cube * (0x1p-53 / 3) + cube_low * (2. / 3);
        POLYNOMIAL(p, z, 11, 2. / 25, 2. / 23, 2. / 21, 2. / 19, 2. / 17, 2. / 15, 2. / 13, 2. / 11,
                   2. / 9, 2. / 7, 2. / 5);
        return fma(cube * z, p, e * LN2_HIGH - log(x) + 2 * s + t) +
               (e * LN2_LOW + t_low + 2 * s_low * fma(z, z + 1, 1));
    }),
    /* log(x) * (high + low), so precisely that powers of the base give integers. */
    FUNCTION(double, _log_times, (double x, double high, double low) {
        double l = log(x);
        return isfinite(l) ? fma(l, high, l * low + _log_low(x) * high) : l;
    }),
    FUNCTION(double, log2, (double x) { return _log_times(x, LOG2_E, 0x1.777d0ffda0d24p-56); }),
    FUNCTION(double, log10, (double x) {
        return _log_times(x, 0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57);
    }),
    FUNCTION(float, log2f, (float x) { return log(x) * LOG2_E; }),
    FUNCTION(float, log10f, (float x) { return log(x) * 0x1.bcb7b1526e50ep-2; }),
    UNARY(log1p, {
        double u = 1 + x, l = log(u);
        return u == 1 ? x : isfinite(l) ? l + (x - (u - 1)) / u : l;
    }),

    /* pow(x, y), given what it is for |x|. */
    FUNCTION(double, _signed_power, (double x, double y, double power) {
        bool is_whole = y == trunc(y), is_odd = is_whole && y * .5 != trunc(y * .5);
        power = y == 0 || fabs(x) == 1 ? 1 : power;
        return x < 0 && isfinite(x) && !is_whole ? __builtin_nan()
               : is_odd                          ? copysign(power, x) : power;
    }),
    /* The error before the last rounding is under half an ulp, so exact powers come out exact. */
    FUNCTION(double, pow, (double x, double y) {
        double l = log(fabs(x)), t = y * l, k = rint(t * LOG2_E), r = fma(k, -LN2_HIGH, t);
        double r_low = fma(y, l, -t) + y * _log_low(fabs(x)) - k * LN2_LOW;
        double head = 1 + r, rest = _exp_rest(r);
        double power = head + (1 - head + r + fma(r_low, head + rest, rest));
        return _signed_power(x, y, fabs(t) < 750 ? _scale(power, k) : exp(t));
    }),
    FUNCTION(float, powf, (float x, float y) {
        return _signed_power(x, y, exp(y * log(fabs(x))));
    }),
    FUNCTION(double, exp2, (double x) { return pow(2, x); }),
    FUNCTION(float, exp2f, (float x) { return exp(x * (LN2_HIGH + LN2_LOW)); }),

    /* For |x| up to 0.5: erf(x) / x, interpolated at the Chebyshev nodes of x * x. */
    FUNCTION(double, _erf_near, (double x) {
        POLYNOMIAL(p, x * x, 9, 1.4725865480556744e-06, -1.4845849259707869e-05,
                   0.00012053335124353741, -0.0008548297753674966, 0.00522397737302147,
                   -0.026866170632887928, 0.11283791670925353, -0.37612638903183476,
                   1.1283791670955126);
        return x * p;
    }),
    /* erfc(|x|) from 0.5 on: (1 + 2a) exp(a * a) erfc(a), interpolated at the Chebyshev nodes of t
     * for a up to 28, where erfc is 0. The last fma makes up for the rounding of a * a. */
    FUNCTION(double, _erfc_far, (double x) {
        double a = fabs(x) > 28 ? 28 : fabs(x), t = (a - 4) / (a + 4), z = a * a;
        POLYNOMIAL(p, t, 21, -9.455982939872743e-09, 7.389680444833914e-08, 5.941337955131871e-08,
                   -7.811785785175153e-07, 3.0842678654442027e-07, 5.678446518677392e-06,
                   -1.1230434994851926e-05, -2.4385454299846383e-05, 0.0001506247026512128,
                   -0.000199260546967223, -0.0007577739752266992, 0.005031970657505758,
                   -0.016197733962200932, 0.03716751546515809, -0.0663303658198799,
                   0.09373283500259434, -0.10103906603599298, 0.06809705425457811,
                   0.015379652102614858, -0.1396211168405616, 1.2329951186255526);
        p /= fma(a, 2, 1);
        return exp(-z) * fma(p, fma(-a, a, z), p);
    }),
    UNARY(erf, { return fabs(x) < .5 ? _erf_near(x) : copysign(1 - _erfc_far(x), x); }),
    UNARY(erfc, {
        double far = _erfc_far(x);
        return fabs(x) < .5 ? 1 - _erf_near(x) : x < 0 ? 2 - far : far;
    }),

    BINARY(hypot, {
        double most = fmax(fabs(x), fabs(y));
        double scale = most > 0x1p500 ? 0x1p-600 : most < 0x1p-400 ? 0x1p700 : 1;
        x *= scale, y *= scale;
        return isinf(most) ? most : sqrt(fma(x, x, y * y)) / scale;
    }),
    /* The quotient is right or one too large, and either remainder is exact. */
    BINARY(fmod, {
        double a = fabs(x), b = fabs(y), q = trunc(a / b), r = fma(-q, b, a);
        return a < b ? x : q < 0x1p53 ? copysign(r < 0 ? r + b : r, x) : __builtin_nan();
    }),
    FUNCTION(long, lround, (double x) { return round(x); }),
    FUNCTION(long, lroundf, (float x) { return roundf(x); }),
    FUNCTION(int64_t, llround, (double x) { return round(x); }),
    FUNCTION(int64_t, llroundf, (float x) { return roundf(x); }),
};

static const char lacking[][11] = {
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cosh", "fdim",
    "fpclassify", "frexp", "ilogb", "ldexp", "lgamma", "llrint", "logb", "lrint", "modf",
    "nextafter", "nexttoward", "remainder", "remquo", "scalbln", "scalbn", "sinh", "tgamma"};
/* clang-format on */

_Static_assert(PP_LENGTH(functions) <= PP_MAX_LIBRARY_FUNCTIONS, "the checker keeps each");

int pp_find_in_library(const struct pp_compiler *compiler, struct pp_span name)
{
    if (compiler->text[name.at] == '_' && !pp_is_in_library(compiler, name))
        return -1;
    for (size_t i = 0; i < PP_LENGTH(functions); i++)
        if (pp_spells(compiler, name, functions[i].name))
            return (int)i;
    return -1;
}

struct pp_node *pp_parse_from_library(struct pp_compiler *compiler, int number)
{
    const uint32_t start = compiler->text_bytes;
    const size_t bytes = strlen(functions[number].source) + 1;
    char *text = pp_compiler_alloc(compiler, start + bytes);
    memcpy(text, compiler->text, start);
    memcpy(text + start, functions[number].source, bytes);
    compiler->text = text;
    compiler->text_bytes += (uint32_t)bytes;
    return pp_parse(compiler, start);
}

bool pp_library_lacks(const struct pp_compiler *compiler, struct pp_span name)
{
    const struct pp_span stem = {name.at,
                                 name.length - (compiler->text[name.at + name.length - 1] == 'f')};
    for (size_t i = 0; i < PP_LENGTH(lacking); i++)
        if (pp_spells(compiler, name, lacking[i]) || pp_spells(compiler, stem, lacking[i]))
            return true;
    return false;
}
