/* The arithmetic of a formula's program. Constant folding, the CPU's loops and the kernel's cases
 * are all made from the two lists here, so they cannot disagree.
 *
 * A row is X(NAME, type of the result, types of a, b and c, expression). Values are words of 32 or
 * 64 bits, and a type says how a row reads one. Truth is a U32 of 0 or 1. */
#ifndef PP_KERNELS_MAP_OPERATIONS_H
#define PP_KERNELS_MAP_OPERATIONS_H

#include "kernels/map/functions.h"
#include "lib/items/hashes.h"

/* clang-format off */
#define PP_MAP_ORDERINGS(X, T) \
    X(LESS_##T, U32, T, T, NONE, a < b) \
    X(AT_MOST_##T, U32, T, T, NONE, a <= b) \
    X(GREATER_##T, U32, T, T, NONE, a > b) \
    X(AT_LEAST_##T, U32, T, T, NONE, a >= b)

#define PP_MAP_ARITHMETIC(X, T) \
    X(ADD_##T, T, T, T, NONE, a + b) \
    X(SUBTRACT_##T, T, T, T, NONE, a - b) \
    X(SUBTRACT_FROM_##T, T, T, T, NONE, b - a) \
    X(MULTIPLY_##T, T, T, T, NONE, a * b) \
    X(EQUAL_##T, U32, T, T, NONE, a == b) \
    X(UNEQUAL_##T, U32, T, T, NONE, a != b) \
    PP_MAP_ORDERINGS(X, T)

#define PP_MAP_BITS(X, bits) \
    X(AND_U##bits, U##bits, U##bits, U##bits, NONE, a & b) \
    X(OR_U##bits, U##bits, U##bits, U##bits, NONE, a | b) \
    X(XOR_U##bits, U##bits, U##bits, U##bits, NONE, a ^ b) \
    X(SHIFT_LEFT_U##bits, U##bits, U##bits, U32, NONE, pp_shift_left_##bits(a, b)) \
    X(SHIFT_RIGHT_U##bits, U##bits, U##bits, U32, NONE, pp_shift_right_##bits(a, b)) \
    X(SHIFT_RIGHT_I##bits, I##bits, I##bits, U32, NONE, a >> (b < (bits) ? b : (bits) - 1)) \
    X(SELECT_U##bits, U##bits, U32, U##bits, U##bits, pp_pick_##bits(a != 0, b, c))

/* Common and short. A GPU has these unrolled over all of a thread's items, with `a` and the result
 * in registers. A CONSTANT is a U64 that all items share. */
#define PP_MAP_UNROLLED_OPERATIONS(X) \
    PP_MAP_ARITHMETIC(X, U32) PP_MAP_ORDERINGS(X, I32) PP_MAP_BITS(X, 32) \
    PP_MAP_ARITHMETIC(X, U64) PP_MAP_ORDERINGS(X, I64) PP_MAP_BITS(X, 64) \
    PP_MAP_ARITHMETIC(X, F32) \
    PP_MAP_ARITHMETIC(X, F64) \
    X(MIN_U32, U32, U32, U32, NONE, a < b ? a : b) \
    X(MAX_U32, U32, U32, U32, NONE, a < b ? b : a) \
    X(MIN_I32, I32, I32, I32, NONE, a < b ? a : b) \
    X(MAX_I32, I32, I32, I32, NONE, a < b ? b : a) \
    X(MIN_F32, F32, F32, F32, NONE, pp_least_float(a, b)) \
    X(MAX_F32, F32, F32, F32, NONE, pp_greatest_float(a, b)) \
    X(FMA_F32, F32, F32, F32, F32, fmaf(a, b, c)) \
    X(SPREAD_U32, U32, U32, CONSTANT, NONE, (a | a << (b >> 32 & 31)) & (uint32_t)b) \
    X(I32_OF_I8, I32, U32, NONE, NONE, (int8_t)a) \
    X(I32_OF_I16, I32, U32, NONE, NONE, (int16_t)a) \
    X(U32_OF_U64, U32, U64, NONE, NONE, a) \
    X(U64_OF_U32, U64, U32, NONE, NONE, a) \
    X(I64_OF_I32, I64, I32, NONE, NONE, a) \
    X(I32_OF_F32, I32, F32, NONE, NONE, pp_int_of_float(a)) \
    X(U32_OF_F32, U32, F32, NONE, NONE, pp_unsigned_of_float(a)) \
    X(F32_OF_I32, F32, I32, NONE, NONE, a) \
    X(F32_OF_U32, F32, U32, NONE, NONE, a) \
    X(F64_OF_I32, F64, I32, NONE, NONE, a) \
    X(F64_OF_U32, F64, U32, NONE, NONE, a) \
    X(F64_OF_I64, F64, I64, NONE, NONE, a) \
    X(F32_OF_F64, F32, F64, NONE, NONE, a) \
    X(F64_OF_F32, F64, F32, NONE, NONE, a) \
    X(F32_OF_F16, F32, U32, NONE, NONE, pp_widen_f16(a)) \
    X(F16_OF_F32, U32, U32, NONE, NONE, pp_narrow_f16(a)) \
    X(BF16_OF_F32, U32, U32, NONE, NONE, pp_narrow_bf16(a))

#define PP_MAP_ROUNDINGS(X, T, suffix) \
    X(FLOOR_##T, T, T, NONE, NONE, floor##suffix(a)) \
    X(CEIL_##T, T, T, NONE, NONE, ceil##suffix(a)) \
    X(TRUNC_##T, T, T, NONE, NONE, trunc##suffix(a)) \
    X(ROUND_##T, T, T, NONE, NONE, round##suffix(a)) \
    X(RINT_##T, T, T, NONE, NONE, rint##suffix(a))

/* Rare or long. A GPU runs these in a loop over shared memory, which keeps the kernel small. */
#define PP_MAP_ROLLED_OPERATIONS(X) \
    X(COPY_U32, U32, U32, NONE, NONE, a) \
    X(COPY_U64, U64, U64, NONE, NONE, a) \
    X(DIVIDE_U32, U32, U32, U32, NONE, pp_quotient(PP_UNSIGNED(4), a, b)) \
    X(DIVIDE_I32, U32, U32, U32, NONE, pp_quotient(PP_SIGNED(4), a, b)) \
    X(DIVIDE_U64, U64, U64, U64, NONE, pp_quotient(PP_UNSIGNED(8), a, b)) \
    X(DIVIDE_I64, U64, U64, U64, NONE, pp_quotient(PP_SIGNED(8), a, b)) \
    X(DIVIDE_F32, F32, F32, F32, NONE, a / b) \
    X(DIVIDE_F64, F64, F64, F64, NONE, a / b) \
    X(MIN_F64, F64, F64, F64, NONE, pp_least_double(a, b)) \
    X(MAX_F64, F64, F64, F64, NONE, pp_greatest_double(a, b)) \
    X(FMA_F64, F64, F64, F64, F64, fma(a, b, c)) \
    X(SQRT_F32, F32, F32, NONE, NONE, sqrtf(a)) \
    X(SQRT_F64, F64, F64, NONE, NONE, sqrt(a)) \
    X(EXP_F32, F32, F32, NONE, NONE, pp_exp_float(a)) \
    X(EXP_F64, F64, F64, NONE, NONE, pp_exp_double(a)) \
    X(LOG_F32, F32, F32, NONE, NONE, pp_log_float(a)) \
    X(LOG_F64, F64, F64, NONE, NONE, pp_log_double(a)) \
    PP_MAP_ROUNDINGS(X, F32, f) \
    PP_MAP_ROUNDINGS(X, F64, ) \
    X(POPULATION_U32, U32, U32, NONE, NONE, pp_population_32(a)) \
    X(BIT_LENGTH_U32, U32, U32, NONE, NONE, pp_bit_length(a)) \
    X(BIT_LENGTH_U64, U32, U64, NONE, NONE, pp_bit_length(a)) \
    X(HASH_U32, U32, U32, NONE, NONE, pp_mix(a, 4)) \
    X(HASH_U64, U64, U64, NONE, NONE, pp_mix(a, 8)) \
    X(CODE_F32, U32, U32, NONE, NONE, pp_encode_by_value(4, pp_order_of(PP_FLOAT(4), false), a)) \
    X(CODE_F64, U64, U64, NONE, NONE, pp_encode_by_value(8, pp_order_of(PP_FLOAT(8), false), a)) \
    X(CODE_F16, U32, U32, NONE, NONE, pp_encode_by_value(2, pp_order_of(PP_FLOAT(2), false), a)) \
    X(CODE_BF16, U32, U32, NONE, NONE, pp_encode_by_value(2, pp_order_of(PP_BF16, false), a)) \
    X(I32_OF_F64, I32, F64, NONE, NONE, pp_int_of_double(a)) \
    X(U32_OF_F64, U32, U64, NONE, NONE, pp_convert(PP_UNSIGNED(4), PP_FLOAT(8), a)) \
    X(I64_OF_F64, I64, F64, NONE, NONE, pp_long_of_double(a)) \
    X(U64_OF_F64, U64, U64, NONE, NONE, pp_convert(PP_UNSIGNED(8), PP_FLOAT(8), a)) \
    X(F32_OF_I64, F32, I64, NONE, NONE, a) \
    X(F32_OF_U64, F32, U64, NONE, NONE, a) \
    X(F64_OF_U64, F64, U64, NONE, NONE, a) \
    X(F16_OF_F64, U32, U64, NONE, NONE, pp_convert(PP_FLOAT(2), PP_FLOAT(8), a)) \
    X(BF16_OF_F64, U32, U64, NONE, NONE, pp_convert(PP_BF16, PP_FLOAT(8), a)) \
    X(BF16_OF_I64, U32, U64, NONE, NONE, pp_convert(PP_BF16, PP_SIGNED(8), a)) \
    X(BF16_OF_U64, U32, U64, NONE, NONE, pp_convert(PP_BF16, PP_UNSIGNED(8), a))

#define PP_MAP_OPERATIONS(X) PP_MAP_UNROLLED_OPERATIONS(X) PP_MAP_ROLLED_OPERATIONS(X)

/* For each type: its bytes, its word, the C type of its value, and the casts between those two. */
#define PP_MAP_TYPE(T, bytes, Word, Value, value_of, word_of) \
    enum { PP_MAP_BYTES_##T = (bytes) }; \
    typedef Word pp_map_word_##T; \
    typedef Value pp_map_value_##T; \
    PP_GENERIC Value pp_map_read_##T(Word word) { return value_of(word); } \
    PP_GENERIC Word pp_map_write_##T(Value value) { return word_of(value); }
PP_MAP_TYPE(NONE, 0, uint32_t, uint32_t, (uint32_t), (uint32_t))
PP_MAP_TYPE(U32, 4, uint32_t, uint32_t, (uint32_t), (uint32_t))
PP_MAP_TYPE(I32, 4, uint32_t, int32_t, (int32_t), (uint32_t))
PP_MAP_TYPE(F32, 4, uint32_t, float, pp_float_of, pp_bits_of)
PP_MAP_TYPE(U64, 8, uint64_t, uint64_t, (uint64_t), (uint64_t))
PP_MAP_TYPE(I64, 8, uint64_t, int64_t, (int64_t), (uint64_t))
PP_MAP_TYPE(F64, 8, uint64_t, double, pp_double_of, pp_bits_of_double)
PP_MAP_TYPE(CONSTANT, 8, uint64_t, uint64_t, (uint64_t), (uint64_t))

/* pp_map_NAME() computes a row on words. */
#define PP_MAP_FUNCTION(name, R, A, B, C, expression) \
    PP_GENERIC pp_map_word_##R pp_map_##name(pp_map_word_##A first, pp_map_word_##B second, \
                                             pp_map_word_##C third) \
    { \
        const pp_map_value_##A a = pp_map_read_##A(first); \
        const pp_map_value_##B b = pp_map_read_##B(second); \
        const pp_map_value_##C c = pp_map_read_##C(third); \
        (void)b; \
        (void)c; \
        return pp_map_write_##R((pp_map_value_##R)(expression)); \
    }
PP_MAP_OPERATIONS(PP_MAP_FUNCTION)
/* clang-format on */

#endif
