/* The built-in functions and constants. Some are here because the C library's macros expand to
 * them within PARPRIM_FORMULA(), which is also why any function may begin with __builtin_. */
#include "lib/map/compiler/builtins.h"

#include <float.h>
#include <limits.h>

enum recipe {
    OPERATION,
    BIT_CAST,
    INFINITE,
    NOT_A_NUMBER,
    MAGNITUDE,
    COPY_SIGN,
    IS_NAN,
    IS_INFINITE,
    IS_FINITE,
    IS_NORMAL,
    SIGN_BIT,
    LEAST,
    GREATEST,
    POPULATION,
    LEADING_ZEROS,
    TRAILING_ZEROS,
    ORDER_CODE,
    UNIFORM
};

/* In place of a type: the one that suits the arguments. */
#define ANY PP_C_VOID

struct pp_builtin {
    char name[17];
    uint8_t arity;
    enum pp_c_type result, operand; /* all arguments are converted to `operand` */
    enum recipe recipe;
    enum pp_map_op op;
};

/* clang-format off */
#define OF_FLOATS(name, arity, recipe, single, twice) \
    {name "f", arity, PP_C_F32, PP_C_F32, recipe, single}, \
    {name, arity, PP_C_F64, PP_C_F64, recipe, twice}
#define FLOAT_OPERATION(name, arity, op) \
    OF_FLOATS(name, arity, OPERATION, PP_MAP_##op##_F32, PP_MAP_##op##_F64)
#define BIT_COUNT(name, recipe) \
    {name, 1, PP_C_I32, PP_C_U32, recipe, 0}, \
    {name "l", 1, PP_C_I32, PP_C_UNSIGNED(long), recipe, 0}, \
    {name "ll", 1, PP_C_I32, PP_C_U64, recipe, 0}

static const struct pp_builtin builtins[] = {
    OF_FLOATS("fabs", 1, MAGNITUDE, 0, 0),
    OF_FLOATS("copysign", 2, COPY_SIGN, 0, 0),
    OF_FLOATS("inf", 0, INFINITE, 0, 0),
    OF_FLOATS("huge_val", 0, INFINITE, 0, 0),
    OF_FLOATS("nan", 0, NOT_A_NUMBER, 0, 0),
    FLOAT_OPERATION("fmin", 2, MIN),
    FLOAT_OPERATION("fmax", 2, MAX),
    FLOAT_OPERATION("sqrt", 1, SQRT),
    FLOAT_OPERATION("fma", 3, FMA),
    FLOAT_OPERATION("floor", 1, FLOOR),
    FLOAT_OPERATION("ceil", 1, CEIL),
    FLOAT_OPERATION("trunc", 1, TRUNC),
    FLOAT_OPERATION("round", 1, ROUND),
    FLOAT_OPERATION("rint", 1, RINT),
    FLOAT_OPERATION("nearbyint", 1, RINT),
    FLOAT_OPERATION("exp", 1, EXP),
    FLOAT_OPERATION("log", 1, LOG),
    BIT_COUNT("popcount", POPULATION),
    BIT_COUNT("clz", LEADING_ZEROS),
    BIT_COUNT("ctz", TRAILING_ZEROS),
    {"abs", 1, ANY, ANY, MAGNITUDE, 0},
    {"labs", 1, PP_C_SIGNED(long), PP_C_SIGNED(long), MAGNITUDE, 0},
    {"llabs", 1, PP_C_I64, PP_C_I64, MAGNITUDE, 0},
    {"min", 2, ANY, ANY, LEAST, 0},
    {"max", 2, ANY, ANY, GREATEST, 0},
    {"isnan", 1, PP_C_I32, ANY, IS_NAN, 0},
    {"isinf", 1, PP_C_I32, ANY, IS_INFINITE, 0},
    {"isinf_sign", 1, PP_C_I32, ANY, IS_INFINITE, 0},
    {"isfinite", 1, PP_C_I32, ANY, IS_FINITE, 0},
    {"isnormal", 1, PP_C_I32, ANY, IS_NORMAL, 0},
    {"signbit", 1, PP_C_I32, ANY, SIGN_BIT, 0},
    {"float_bits", 1, PP_C_U32, PP_C_F32, BIT_CAST, 0},
    {"float_from_bits", 1, PP_C_F32, PP_C_U32, BIT_CAST, 0},
    {"double_bits", 1, PP_C_U64, PP_C_F64, BIT_CAST, 0},
    {"double_from_bits", 1, PP_C_F64, PP_C_U64, BIT_CAST, 0},
    {"order_code", 1, ANY, ANY, ORDER_CODE, 0},
    {"hash32", 1, PP_C_U32, PP_C_U32, OPERATION, PP_MAP_HASH_U32},
    {"hash64", 1, PP_C_U64, PP_C_U64, OPERATION, PP_MAP_HASH_U64},
    {"uniformf", 2, PP_C_F32, PP_C_U64, UNIFORM, 0},
    {"uniform", 2, PP_C_F64, PP_C_U64, UNIFORM, 0},
};

#define INTEGER(name, type) {#name, type, (uint64_t)(name), 0}
#define REAL(name, type) {#name, type, 0, name}

static const struct constant {
    char name[12];
    enum pp_c_type type;
    uint64_t integer;
    double real;
} constants[] = {
    INTEGER(false, PP_C_I32), INTEGER(true, PP_C_I32),
    INTEGER(INT8_MIN, PP_C_I32), INTEGER(INT8_MAX, PP_C_I32), INTEGER(UINT8_MAX, PP_C_I32),
    INTEGER(INT16_MIN, PP_C_I32), INTEGER(INT16_MAX, PP_C_I32), INTEGER(UINT16_MAX, PP_C_I32),
    INTEGER(INT32_MIN, PP_C_I32), INTEGER(INT32_MAX, PP_C_I32), INTEGER(UINT32_MAX, PP_C_U32),
    INTEGER(INT64_MIN, PP_C_I64), INTEGER(INT64_MAX, PP_C_I64), INTEGER(UINT64_MAX, PP_C_U64),
    INTEGER(INT_MIN, PP_C_I32), INTEGER(INT_MAX, PP_C_I32), INTEGER(UINT_MAX, PP_C_U32),
    INTEGER(SIZE_MAX, PP_C_UNSIGNED(size_t)),
    REAL(INFINITY, PP_C_F32), REAL(NAN, PP_C_F32),
    REAL(FLT_MIN, PP_C_F32), REAL(FLT_MAX, PP_C_F32), REAL(FLT_EPSILON, PP_C_F32),
    REAL(DBL_MIN, PP_C_F64), REAL(DBL_MAX, PP_C_F64), REAL(DBL_EPSILON, PP_C_F64),
    {"M_PI", PP_C_F64, 0, 0x1.921fb54442d18p1},
};
/* clang-format on */

static uint64_t bits_of_real(enum pp_c_type type, double value)
{
    return type == PP_C_F64 ? pp_bits_of_double(value) : pp_bits_of((float)value);
}

static pp_ref real(struct pp_graph *graph, enum pp_c_type type, double value)
{
    return pp_constant(graph, type == PP_C_F64, bits_of_real(type, value));
}

bool pp_find_constant(const struct pp_compiler *compiler, struct pp_span name, enum pp_c_type *type,
                      uint64_t *bits)
{
    for (const struct constant *at = constants; at < constants + PP_LENGTH(constants); at++)
        if (pp_spells(compiler, name, at->name)) {
            *type = at->type;
            *bits = pp_is_float(at->type) ? bits_of_real(at->type, at->real) : at->integer;
            return true;
        }
    return false;
}

struct pp_span pp_without_prefix(const struct pp_compiler *compiler, struct pp_span name)
{
    static const char prefix[] = "__builtin_";
    const uint32_t length = sizeof prefix - 1;
    if (name.length > length && memcmp(compiler->text + name.at, prefix, length) == 0)
        name = (struct pp_span){name.at + length, name.length - length};
    return name;
}

const struct pp_builtin *pp_find_builtin(const struct pp_compiler *compiler, struct pp_span name)
{
    for (size_t i = 0; i < PP_LENGTH(builtins); i++)
        if (pp_spells(compiler, name, builtins[i].name))
            return &builtins[i];
    return NULL;
}

size_t pp_builtin_arity(const struct pp_builtin *builtin)
{
    return builtin->arity;
}

static enum pp_c_type unsigned_type(enum pp_c_type type)
{
    const unsigned bytes = pp_bytes_of(type);
    return bytes == 1 ? PP_C_U8 : bytes == 2 ? PP_C_U16 : bytes == 4 ? PP_C_U32 : PP_C_U64;
}

static enum pp_c_type operand_type(const struct pp_node *call)
{
    if (call->builtin->operand != ANY)
        return call->builtin->operand;
    const enum pp_c_type first = call->a->type;
    switch (call->builtin->recipe) {
    case MAGNITUDE:
        return pp_bytes_of(first) == 8 ? PP_C_I64 : PP_C_I32;
    case LEAST:
    case GREATEST:
        return pp_common_type(first, call->a->next->type);
    case ORDER_CODE:
        return first;
    default:
        return pp_common_type(first, PP_C_F32);
    }
}

/* Whether an argument of min or max is written as a negative number, or for max as 0. */
static bool presumes_sign(const struct pp_node *argument, enum recipe recipe)
{
    if (argument->kind == PP_NODE_CAST && argument->a->kind == PP_NODE_NUMBER)
        argument = argument->a;
    if (argument->kind == PP_NODE_UNARY && argument->sign == PP_SIGN_MINUS)
        return argument->a->kind == PP_NODE_NUMBER && pp_is_signed_integer(argument->type);
    return argument->kind == PP_NODE_NUMBER &&
           (argument->bits == 0
                ? recipe == GREATEST
                : pp_is_signed_integer(argument->type) && (int64_t)argument->bits < 0);
}

enum pp_c_type pp_check_builtin(struct pp_compiler *compiler, const struct pp_node *call)
{
    const struct pp_builtin *builtin = call->builtin;
    const enum pp_c_type operand = operand_type(call);
    /* C would drop the fraction, which nobody means. */
    for (const struct pp_node *argument = call->a; argument; argument = argument->next)
        if (pp_is_float(argument->type) && !pp_is_float(operand))
            pp_refuse(compiler, call->span, "%s takes integers, not a %s%s", builtin->name,
                      pp_c_name(argument->type), builtin->recipe == MAGNITUDE ? "; use fabs" : "");
    const bool is_unsigned_extreme = (builtin->recipe == LEAST || builtin->recipe == GREATEST) &&
                                     (operand == PP_C_U32 || operand == PP_C_U64);
    for (const struct pp_node *argument = call->a; argument; argument = argument->next)
        if (is_unsigned_extreme && presumes_sign(argument, builtin->recipe))
            pp_refuse(
                compiler, call->span,
                "this %s compares as %s, which is never below 0; cast to a signed type first, as "
                "in max((ptrdiff_t)i - 1, 0)",
                builtin->name, pp_c_name(operand));
    if (builtin->result != ANY)
        return builtin->result;
    return builtin->recipe == ORDER_CODE ? unsigned_type(operand) : operand;
}

/* The recipes. */

static pp_ref apply(struct pp_graph *graph, enum pp_sign sign, struct pp_typed a, pp_ref b)
{
    return pp_binary_operator(graph, sign, a, (struct pp_typed){b, a.type}).ref;
}

static pp_ref magnitude(struct pp_graph *graph, struct pp_typed x)
{
    const unsigned bytes = pp_bytes_of(x.type);
    if (pp_is_float(x.type))
        return pp_with_constant(graph, PP_BY_WIDTH(x.type, AND), x.ref, pp_sign_bit(bytes) - 1);
    const pp_ref negated = pp_unary_operator(graph, PP_SIGN_MINUS, x);
    if (bytes == 4)
        return pp_binary(graph, PP_MAP_MAX_I32, negated, x.ref);
    return pp_select(graph, pp_with_constant(graph, PP_MAP_LESS_I64, x.ref, 0), negated, x.ref);
}

static pp_ref copy_sign(struct pp_graph *graph, struct pp_typed x, pp_ref source)
{
    const pp_ref sign =
        pp_with_constant(graph, PP_BY_WIDTH(x.type, AND), source, pp_sign_bit(pp_bytes_of(x.type)));
    return pp_binary(graph, PP_BY_WIDTH(x.type, OR), magnitude(graph, x), sign);
}

static pp_ref compare_to_infinity(struct pp_graph *graph, enum pp_sign sign, struct pp_typed x)
{
    x.ref = magnitude(graph, x);
    return apply(graph, sign, x, real(graph, x.type, INFINITY));
}

static pp_ref is_normal(struct pp_graph *graph, struct pp_typed x)
{
    const pp_ref is_finite = compare_to_infinity(graph, PP_SIGN_LESS, x);
    const pp_ref least = real(graph, x.type, x.type == PP_C_F64 ? DBL_MIN : FLT_MIN);
    x.ref = magnitude(graph, x);
    return pp_binary(graph, PP_MAP_AND_U32, is_finite, apply(graph, PP_SIGN_AT_LEAST, x, least));
}

static pp_ref extreme(struct pp_graph *graph, bool is_least, struct pp_typed a, pp_ref b)
{
    if (pp_is_float(a.type))
        return pp_binary(graph, is_least ? PP_BY_FLOAT(a.type, MIN) : PP_BY_FLOAT(a.type, MAX),
                         a.ref, b);
    if (a.type == PP_C_I32)
        return pp_binary(graph, is_least ? PP_MAP_MIN_I32 : PP_MAP_MAX_I32, a.ref, b);
    if (a.type == PP_C_U32)
        return pp_binary(graph, is_least ? PP_MAP_MIN_U32 : PP_MAP_MAX_U32, a.ref, b);
    return pp_select(graph, apply(graph, is_least ? PP_SIGN_LESS : PP_SIGN_GREATER, a, b), a.ref,
                     b);
}

static pp_ref population(struct pp_graph *graph, struct pp_typed x)
{
    const pp_ref low = pp_unary(graph, PP_MAP_POPULATION_U32, pp_cast(graph, x, PP_C_U32));
    if (x.type == PP_C_U32)
        return low;
    x.ref = pp_with_constant(graph, PP_MAP_SHIFT_RIGHT_U64, x.ref, 32);
    return pp_binary(graph, PP_MAP_ADD_U32, low,
                     pp_unary(graph, PP_MAP_POPULATION_U32, pp_cast(graph, x, PP_C_U32)));
}

static pp_ref leading_zeros(struct pp_graph *graph, struct pp_typed x)
{
    return pp_with_constant(graph, PP_MAP_SUBTRACT_FROM_U32,
                            pp_unary(graph, PP_BY_WIDTH(x.type, BIT_LENGTH), x.ref),
                            8 * (uint64_t)pp_bytes_of(x.type));
}

static pp_ref trailing_zeros(struct pp_graph *graph, struct pp_typed x)
{
    const pp_ref complement = pp_unary_operator(graph, PP_SIGN_COMPLEMENT, x);
    x.ref = pp_with_constant(graph, PP_BY_WIDTH(x.type, SUBTRACT), x.ref, 1);
    return pp_unary(graph, PP_BY_WIDTH(x.type, BIT_LENGTH),
                    apply(graph, PP_SIGN_AND, x, complement));
}

static pp_ref order_code(struct pp_graph *graph, struct pp_typed x)
{
    if (x.type == PP_C_F16 || x.type == PP_C_BF16)
        return pp_unary(graph, x.type == PP_C_F16 ? PP_MAP_CODE_F16 : PP_MAP_CODE_BF16, x.ref);
    if (pp_is_float(x.type))
        return pp_unary(graph, PP_BY_FLOAT(x.type, CODE), x.ref);
    return pp_with_constant(graph, PP_BY_WIDTH(x.type, ADD), x.ref,
                            pp_is_signed_integer(x.type) ? pp_sign_bit(pp_bytes_of(x.type)) : 0);
}

/* The counter is hashed before it meets the seed, so no two seeds give shifts of one sequence. */
static pp_ref uniform(struct pp_graph *graph, enum pp_c_type type, pp_ref seed, pp_ref counter)
{
    const unsigned digits = type == PP_C_F64 ? DBL_MANT_DIG : FLT_MANT_DIG;
    const pp_ref key = pp_unary(graph, PP_MAP_HASH_U64,
                                pp_with_constant(graph, PP_MAP_ADD_U64, seed, PP_GOLDEN_64));
    const pp_ref sum =
        pp_binary(graph, PP_MAP_ADD_U64, pp_unary(graph, PP_MAP_HASH_U64, counter), key);
    const pp_ref bits = pp_unary(graph, PP_MAP_HASH_U64, sum);
    struct pp_typed whole = {pp_with_constant(graph, PP_MAP_SHIFT_RIGHT_U64, bits, 64 - digits),
                             PP_C_I64};
    if (type == PP_C_F32)
        whole = (struct pp_typed){pp_cast(graph, whole, PP_C_I32), PP_C_I32};
    whole = (struct pp_typed){pp_cast(graph, whole, type), type};
    return apply(graph, PP_SIGN_TIMES, whole, real(graph, type, 1 / (double)(1ULL << digits)));
}

pp_ref pp_call_builtin(struct pp_graph *graph, const struct pp_node *call,
                       const struct pp_typed *arguments)
{
    const struct pp_builtin *builtin = call->builtin;
    const enum pp_c_type type = operand_type(call);
    pp_ref refs[PP_MAX_BUILTIN_ARITY] = {0};
    for (size_t i = 0; i < builtin->arity; i++)
        refs[i] = pp_cast(graph, arguments[i], type);
    const struct pp_typed x = {refs[0], type};
    switch (builtin->recipe) {
    case OPERATION:
        return pp_ternary(graph, builtin->op, refs[0], refs[1], refs[2]);
    case BIT_CAST:
        return x.ref;
    case INFINITE:
        return real(graph, type, INFINITY);
    case NOT_A_NUMBER:
        return real(graph, type, NAN);
    case MAGNITUDE:
        return magnitude(graph, x);
    case COPY_SIGN:
        return copy_sign(graph, x, refs[1]);
    case IS_NAN:
        return apply(graph, PP_SIGN_UNEQUAL, x, x.ref);
    case IS_INFINITE:
        return compare_to_infinity(graph, PP_SIGN_EQUAL, x);
    case IS_FINITE:
        return compare_to_infinity(graph, PP_SIGN_LESS, x);
    case IS_NORMAL:
        return is_normal(graph, x);
    case SIGN_BIT:
        return pp_with_constant(graph, type == PP_C_F64 ? PP_MAP_LESS_I64 : PP_MAP_LESS_I32, x.ref,
                                0);
    case LEAST:
    case GREATEST:
        return extreme(graph, builtin->recipe == LEAST, x, refs[1]);
    case POPULATION:
        return population(graph, x);
    case LEADING_ZEROS:
        return leading_zeros(graph, x);
    case TRAILING_ZEROS:
        return trailing_zeros(graph, x);
    case ORDER_CODE:
        return order_code(graph, x);
    default:
        return uniform(graph, call->type, refs[0], refs[1]);
    }
}
