/* Formulas: your own element-wise work, written in C and run by an interpreter. See plan.h for
 * common rules. The plan takes a count source, and PARPRIM_EXTERNAL_WORKSPACE.
 *
 *     parprim_plan_map(context, &plan, PARPRIM_FORMULA(
 *         void f(size_t i, bool *keep, const float *x, float low) {
 *             keep[i] = x[i] >= low;
 *         }), max_count, 0);
 *     parprim_argument arguments[] = {PARPRIM_ARRAY(keep, n),
 *         PARPRIM_ARRAY(x, n), PARPRIM_SCALAR(0.05f)};
 *     parprim_map(plan, arguments, 3, n, stream);
 *
 * The text is a list of C functions, and of constants such as `const int K = 3;`. The last function
 * runs once for each i below the count, in no particular order. It returns void, and its first
 * parameter is the size_t i. The others are arrays and scalars, which each call supplies.
 *
 * The language is a subset of C, with C's meaning. So 0.07 is a double, and widens a float that it
 * meets, which changes comparisons and is slow on most GPUs: write 0.07f.
 * - Types: C's integers and bool, int8_t to uint64_t, size_t, ptrdiff_t, float and double. _Float16
 *   and __bf16 are for storage, and count as float in arithmetic.
 * - All operators on numbers, casts, local variables, if and else, for with constant bounds, break,
 *   continue, return, comments, and calls of earlier functions, which may take arrays too. const
 *   forbids stores; static, inline and restrict change nothing.
 *   A loop is unrolled, and every round costs its time, even after a break.
 * - Tables such as `const int w[3] = {1, 2, 1};`, at indices that are constant once unrolled.
 * - No recursion, while, switch, structs, other local arrays, pointer arithmetic or preprocessor.
 * - Constants: true, false, INFINITY, NAN, M_PI, and limits such as INT32_MAX and FLT_EPSILON.
 * - Built in, and with the suffix f for floats: fabs, fmin, fmax, copysign, sqrt, fma, floor, ceil,
 *   trunc, round, rint, nearbyint, exp and log. The last two are within 2 ulps.
 * - Likewise, within 6 ulps: pow, exp2, expm1, log2, log10, log1p, tanh, erf, erfc, hypot, lround,
 *   llround; sin, cos and tan, which are NaN beyond 1e12; and fmod, NaN for quotients from 2^53.
 * - Built in, for any type that suits: abs, min, max, isnan, isinf, isfinite, isnormal, signbit.
 * - Built in: order_code(x), an unsigned integer of x's width that orders as x does, with one code
 *   for both zeros and the greatest for all NaNs. Widen it before a shift:
 *   (uint64_t)order_code(a) << 32 | order_code(b).
 * - Built in: popcount, clz and ctz, with the suffix ll for 64 bits; float_bits, float_from_bits,
 *   double_bits and double_from_bits; hash32 and hash64; and uniform(seed, counter), a random
 *   double in [0, 1) that depends on those two integers alone, or uniformf for a float.
 *
 * A load takes any index, as in xyz[3 * i + 1] or table[row[i]]. One that is outside its array
 * reads 0 and is a data fault, unless its branch is not taken. A store goes to out[i], or to
 * out[K * i + c] with constants 0 <= c < K < 32768. An array that has stores is an output: it has
 * one K, and its loads take that form too. Items that no store reaches keep their values, so for a
 * mask, store the zeros as well as the ones.
 *
 * Results have the same bits on GPU and CPU, but for the sign and payload of NaNs. No product and
 * sum are fused. What C leaves undefined is as parprim_apply() and parprim_convert() define it, and
 * a variable with no initial value starts at 0. */
#ifndef PARPRIM_MAP_H
#define PARPRIM_MAP_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Turns code into the text of a formula. PARPRIM_FORMULA first expands the macros in it: your own,
 * and the C library's, of which formulas accept those for limits and for the names that are built
 * in, but not others such as isdigit. PARPRIM_TEXT_OF expands none. */
#define PARPRIM_FORMULA(...) PARPRIM_TEXT_OF(__VA_ARGS__)
#define PARPRIM_TEXT_OF(...) #__VA_ARGS__

/* Compiles `text`, which it does not keep. A wrong text gives PARPRIM_ERROR_ARGUMENT, with the
 * line, column and cause. So does one past these limits: 65,536 bytes; 32 parameters after i; 256
 * levels of nesting, of which each operator, block and call is one; 256 items stored by one i;
 * 16,384 operations once loops are unrolled and calls are inlined; and 512 bytes of values that are
 * needed at once. */
PARPRIM_API parprim_status parprim_plan_map(parprim_context *context, parprim_plan **plan,
                                            const char *text, size_t max_count, unsigned flags);

/* What a call gives for one parameter. Make it with the macros or functions below. */
typedef struct parprim_argument {
    parprim_type type; /* of an array's items; for a scalar, I64, U64 or F64 */
    int is_array;
    const void *items;
    size_t length; /* in items */
    uint64_t integer;
    double real;
} parprim_argument;

/* An array of `length` items in device-accessible memory. A call refuses it unless its type
 * is the parameter's, where bool counts as U8. Prefer PARPRIM_ARRAY, which takes the type from the
 * pointer, in C11, GNU C or C++: nothing can check `type` against the memory. Neither notices a
 * pointer to const that is given for an output. */
#define PARPRIM_ARRAY(items, length) parprim_typed_array(PARPRIM_TYPE_OF(*(items)), items, length)
PARPRIM_API parprim_argument parprim_typed_array(parprim_type type, const void *items,
                                                 size_t length);

/* A scalar, which is converted to the parameter's type, so a double is rounded for a float. A call
 * refuses a value that is out of that type's range, and a float for an integer. Prefer
 * PARPRIM_SCALAR, which chooses among the functions by the value's type. A graph keeps the value.
 * To use one that is on the device, pass an array of one item, and load item 0. */
#define PARPRIM_SCALAR(value)                                                                      \
    (PARPRIM_TYPE_OF(value) >= PARPRIM_F32   ? parprim_real((double)(value))                       \
     : PARPRIM_TYPE_OF(value) == PARPRIM_U64 ? parprim_unsigned((uint64_t)(value))                 \
                                             : parprim_integer((int64_t)(value)))
PARPRIM_API parprim_argument parprim_integer(int64_t value);
PARPRIM_API parprim_argument parprim_unsigned(uint64_t value);
PARPRIM_API parprim_argument parprim_real(double value);

/* Runs the formula for each i below `count`. `host_arguments` has one entry for each parameter
 * after i, in their order. It is in host memory, and is read before the call returns. Each output
 * must be long enough for the stores of `count` values of i.
 *
 * An output may be the same array as an input of the same width, if each i loads only its own items
 * of that input, in[K * i + c] with the output's K, and loads none after storing to it. Any other
 * overlap with an output is refused. */
PARPRIM_API parprim_status parprim_map(parprim_plan *plan, const parprim_argument *host_arguments,
                                       size_t argument_count, size_t count, void *stream);

typedef enum parprim_role {
    PARPRIM_ROLE_SCALAR = 0,
    PARPRIM_ROLE_INPUT = 1,
    PARPRIM_ROLE_OUTPUT = 2 /* an array that the formula stores to, and may also load from */
} parprim_role;

typedef struct parprim_parameter {
    const char *name;
    parprim_type type; /* U8 for bool */
    parprim_role role;
    size_t pitch; /* an output's K, else 0 */
    int is_bool;
    int is_overwritten; /* if set, each i stores all its items and needs no old ones */
} parprim_parameter;

/* The parameters after i of a formula, for bindings. The list lives as long as the plan. */
PARPRIM_API parprim_status parprim_plan_parameters(const parprim_plan *plan,
                                                   const parprim_parameter **parameters,
                                                   size_t *count);

#ifdef __cplusplus
}
#endif

/* The parprim_type of an expression, which is not evaluated. It does not compile for a type that is
 * no standard number, such as void or a 16-bit float: name those with parprim_typed_array(). */
#if defined(__cplusplus)
#define PARPRIM_TYPE_OF(x) static_cast<parprim_type>(sizeof parprim_type_tag(x) - 1)
#define PARPRIM_TYPE_CASE(T, type) char(&parprim_type_tag(T))[(type) + 1];
#elif defined(__GNUC__)
#define PARPRIM_TYPE_OF(x) (parprim_type)(__extension__ _Generic((x)PARPRIM_TYPE_CASES(_Bool)))
#define PARPRIM_TYPE_CASE(T, type) , T : (type) /* NOLINT(bugprone-macro-parentheses) */
#else
#define PARPRIM_TYPE_OF(x) (parprim_type) _Generic((x)PARPRIM_TYPE_CASES(_Bool))
#define PARPRIM_TYPE_CASE(T, type) , T : (type) /* NOLINT(bugprone-macro-parentheses) */
#endif
#define PARPRIM_TYPE_CASES(boolean)                                                                \
    PARPRIM_TYPE_CASE(boolean, PARPRIM_U8)                                                         \
    PARPRIM_TYPE_CASE(char, '\377' < 1 ? PARPRIM_I8 : PARPRIM_U8)                                  \
    PARPRIM_TYPE_CASE(signed char, PARPRIM_I8)                                                     \
    PARPRIM_TYPE_CASE(unsigned char, PARPRIM_U8)                                                   \
    PARPRIM_TYPE_CASE(short, PARPRIM_I16)                                                          \
    PARPRIM_TYPE_CASE(unsigned short, PARPRIM_U16)                                                 \
    PARPRIM_TYPE_CASE(int, PARPRIM_I32)                                                            \
    PARPRIM_TYPE_CASE(unsigned, PARPRIM_U32)                                                       \
    PARPRIM_TYPE_CASE(long, sizeof(long) == 8 ? PARPRIM_I64 : PARPRIM_I32)                         \
    PARPRIM_TYPE_CASE(unsigned long, sizeof(long) == 8 ? PARPRIM_U64 : PARPRIM_U32)                \
    PARPRIM_TYPE_CASE(long long, PARPRIM_I64)                                                      \
    PARPRIM_TYPE_CASE(unsigned long long, PARPRIM_U64)                                             \
    PARPRIM_TYPE_CASE(float, PARPRIM_F32)                                                          \
    PARPRIM_TYPE_CASE(double, PARPRIM_F64)
#ifdef __cplusplus
extern "C++" {
PARPRIM_TYPE_CASES(bool)
}
#endif

#endif
