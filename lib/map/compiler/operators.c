/* C's conversions and operators, as values of the graph. */
#include "lib/map/compiler/operators.h"

#define BY_FORMAT(type, name)                                                                      \
    (pp_is_float(type) ? PP_BY_FLOAT(type, name) : PP_BY_WIDTH(type, name))
#define BY_SIGN(type, name)                                                                        \
    ((type) == PP_C_I32   ? PP_MAP_##name##_I32                                                    \
     : (type) == PP_C_I64 ? PP_MAP_##name##_I64                                                    \
                          : PP_BY_WIDTH(type, name))
#define BY_TYPE(type, name) (pp_is_float(type) ? PP_BY_FLOAT(type, name) : BY_SIGN(type, name))

/* Conversions. Their sources have promoted types. */

static struct pp_typed promote(struct pp_graph *graph, struct pp_typed value)
{
    if (value.type == PP_C_F16)
        value.ref = pp_unary(graph, PP_MAP_F32_OF_F16, value.ref);
    if (value.type == PP_C_BF16)
        value.ref = pp_with_constant(graph, PP_MAP_SHIFT_LEFT_U32, value.ref, 16);
    return (struct pp_typed){value.ref, pp_promoted(value.type)};
}

static pp_ref to_float(struct pp_graph *graph, struct pp_typed value, enum pp_c_type to)
{
    if (value.type == to)
        return value.ref;
    static const enum pp_map_op ops[][2] = {
        [PP_C_I32] = {PP_MAP_F32_OF_I32, PP_MAP_F64_OF_I32},
        [PP_C_U32] = {PP_MAP_F32_OF_U32, PP_MAP_F64_OF_U32},
        [PP_C_I64] = {PP_MAP_F32_OF_I64, PP_MAP_F64_OF_I64},
        [PP_C_U64] = {PP_MAP_F32_OF_U64, PP_MAP_F64_OF_U64},
        [PP_C_F32] = {[1] = PP_MAP_F64_OF_F32},
        [PP_C_F64] = {[0] = PP_MAP_F32_OF_F64},
    };
    return pp_unary(graph, ops[value.type][to == PP_C_F64], value.ref);
}

/* Rounds once. A double holds exactly every integer of 32 bits, and all that fit in an F16. */
static pp_ref to_half(struct pp_graph *graph, struct pp_typed value, enum pp_c_type to)
{
    const bool is_bf16 = to == PP_C_BF16;
    if (value.type == PP_C_F32)
        return pp_unary(graph, is_bf16 ? PP_MAP_BF16_OF_F32 : PP_MAP_F16_OF_F32, value.ref);
    if (is_bf16 && (value.type == PP_C_I64 || value.type == PP_C_U64))
        return pp_unary(graph, value.type == PP_C_I64 ? PP_MAP_BF16_OF_I64 : PP_MAP_BF16_OF_U64,
                        value.ref);
    return pp_unary(graph, is_bf16 ? PP_MAP_BF16_OF_F64 : PP_MAP_F16_OF_F64,
                    to_float(graph, value, PP_C_F64));
}

static pp_ref saturate(struct pp_graph *graph, struct pp_typed value, enum pp_c_type to)
{
    const bool is_signed = pp_is_signed_integer(to), is_double = value.type == PP_C_F64;
    if (pp_bytes_of(to) == 8)
        return pp_unary(graph, is_signed ? PP_MAP_I64_OF_F64 : PP_MAP_U64_OF_F64,
                        to_float(graph, value, PP_C_F64));
    if (!is_signed) {
        const pp_ref whole =
            pp_unary(graph, is_double ? PP_MAP_U32_OF_F64 : PP_MAP_U32_OF_F32, value.ref);
        return to == PP_C_U32
                   ? whole
                   : pp_with_constant(graph, PP_MAP_MIN_U32, whole, pp_all_bits(pp_bytes_of(to)));
    }
    const pp_ref whole =
        pp_unary(graph, is_double ? PP_MAP_I32_OF_F64 : PP_MAP_I32_OF_F32, value.ref);
    const uint64_t greatest = pp_sign_bit(pp_bytes_of(to)) - 1;
    if (to == PP_C_I32)
        return whole;
    return pp_with_constant(graph, PP_MAP_MAX_I32,
                            pp_with_constant(graph, PP_MAP_MIN_I32, whole, greatest), ~greatest);
}

static pp_ref wrap(struct pp_graph *graph, struct pp_typed value, enum pp_c_type to)
{
    const bool is_wide = pp_bytes_of(value.type) == 8;
    if (pp_bytes_of(to) == 8)
        return is_wide
                   ? value.ref
                   : pp_unary(graph, value.type == PP_C_I32 ? PP_MAP_I64_OF_I32 : PP_MAP_U64_OF_U32,
                              value.ref);
    const pp_ref word = is_wide ? pp_unary(graph, PP_MAP_U32_OF_U64, value.ref) : value.ref;
    if (to == PP_C_I8 || to == PP_C_I16)
        return pp_unary(graph, to == PP_C_I8 ? PP_MAP_I32_OF_I8 : PP_MAP_I32_OF_I16, word);
    return pp_with_constant(graph, PP_MAP_AND_U32, word, pp_all_bits(pp_bytes_of(to)));
}

pp_ref pp_cast(struct pp_graph *graph, struct pp_typed value, enum pp_c_type to)
{
    if (value.type == to || to == PP_C_VOID)
        return value.ref;
    value = promote(graph, value);
    if (to == PP_C_BOOL)
        return pp_with_constant(graph, BY_FORMAT(value.type, UNEQUAL), value.ref, 0);
    if (pp_is_float(to))
        return pp_bytes_of(to) == 2 ? to_half(graph, value, to) : to_float(graph, value, to);
    return pp_is_float(value.type) ? saturate(graph, value, to) : wrap(graph, value, to);
}

/* Operators. */

pp_ref pp_unary_operator(struct pp_graph *graph, enum pp_sign sign, struct pp_typed operand)
{
    if (sign == PP_SIGN_NOT)
        return pp_with_constant(graph, PP_MAP_XOR_U32, pp_cast(graph, operand, PP_C_BOOL), 1);
    const struct pp_typed value = promote(graph, operand);
    const unsigned bytes = pp_bytes_of(value.type);
    if (sign == PP_SIGN_PLUS)
        return value.ref;
    if (sign == PP_SIGN_MINUS && !pp_is_float(value.type))
        return pp_binary(graph, PP_BY_WIDTH(value.type, SUBTRACT),
                         pp_constant(graph, bytes == 8, 0), value.ref);
    return pp_with_constant(graph, PP_BY_WIDTH(value.type, XOR), value.ref,
                            sign == PP_SIGN_MINUS ? pp_sign_bit(bytes) : pp_all_bits(bytes));
}

/* Any distance that is negative or has over 32 bits shifts all bits out. */
static pp_ref shift_distance(struct pp_graph *graph, struct pp_typed distance)
{
    if (pp_bytes_of(distance.type) < 8)
        return distance.ref;
    const pp_ref is_short = pp_with_constant(graph, PP_MAP_LESS_U64, distance.ref, 64);
    const pp_ref low_bits = pp_unary(graph, PP_MAP_U32_OF_U64, distance.ref);
    return pp_select(graph, is_short, low_bits, pp_constant(graph, false, 64));
}

static pp_ref divide(struct pp_graph *graph, enum pp_sign sign, enum pp_c_type type, pp_ref a,
                     pp_ref b)
{
    const uint64_t divisor = pp_is_constant(graph, b) ? pp_value_of(graph, b)->bits : 0;
    if ((type == PP_C_U32 || type == PP_C_U64) && divisor && (divisor & (divisor - 1)) == 0)
        return sign == PP_SIGN_DIVIDE
                   ? pp_with_constant(graph, PP_BY_WIDTH(type, SHIFT_RIGHT), a,
                                      pp_bit_length(divisor) - 1)
                   : pp_with_constant(graph, PP_BY_WIDTH(type, AND), a, divisor - 1);
    const pp_ref quotient = pp_binary(graph, BY_TYPE(type, DIVIDE), a, b);
    if (sign == PP_SIGN_DIVIDE)
        return quotient;
    return pp_binary(graph, PP_BY_WIDTH(type, SUBTRACT), a,
                     pp_binary(graph, PP_BY_WIDTH(type, MULTIPLY), quotient, b));
}

static enum pp_map_op operation_for(enum pp_sign sign, enum pp_c_type type)
{
    switch (sign) {
    case PP_SIGN_PLUS:
        return BY_FORMAT(type, ADD);
    case PP_SIGN_MINUS:
        return BY_FORMAT(type, SUBTRACT);
    case PP_SIGN_TIMES:
        return BY_FORMAT(type, MULTIPLY);
    case PP_SIGN_AND:
        return PP_BY_WIDTH(type, AND);
    case PP_SIGN_OR:
        return PP_BY_WIDTH(type, OR);
    case PP_SIGN_XOR:
        return PP_BY_WIDTH(type, XOR);
    case PP_SIGN_SHIFT_LEFT:
        return PP_BY_WIDTH(type, SHIFT_LEFT);
    case PP_SIGN_SHIFT_RIGHT:
        return BY_SIGN(type, SHIFT_RIGHT);
    case PP_SIGN_EQUAL:
        return BY_FORMAT(type, EQUAL);
    case PP_SIGN_UNEQUAL:
        return BY_FORMAT(type, UNEQUAL);
    case PP_SIGN_LESS:
        return BY_TYPE(type, LESS);
    case PP_SIGN_AT_MOST:
        return BY_TYPE(type, AT_MOST);
    case PP_SIGN_GREATER:
        return BY_TYPE(type, GREATER);
    default:
        return BY_TYPE(type, AT_LEAST);
    }
}

struct pp_typed pp_binary_operator(struct pp_graph *graph, enum pp_sign sign, struct pp_typed left,
                                   struct pp_typed right)
{
    const enum pp_c_type type = pp_operand_type(sign, left.type, right.type);
    const bool is_shift = sign == PP_SIGN_SHIFT_LEFT || sign == PP_SIGN_SHIFT_RIGHT;
    const pp_ref a = pp_cast(graph, left, type);
    const pp_ref b = is_shift ? shift_distance(graph, right) : pp_cast(graph, right, type);
    const pp_ref result = sign == PP_SIGN_DIVIDE || sign == PP_SIGN_REMAINDER
                              ? divide(graph, sign, type, a, b)
                              : pp_binary(graph, operation_for(sign, type), a, b);
    return (struct pp_typed){result, pp_result_type(sign, left.type, right.type)};
}
