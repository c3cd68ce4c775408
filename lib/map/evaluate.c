/* A formula's operations on single values: for folding constants, and for each call's uniforms. */
#include "lib/map/formula.h"

#define SIGNATURE(name, R, A, B, C, is_unrolled)                                                   \
    [PP_MAP_##name] = {                                                                            \
        PP_MAP_BYTES_##R, {PP_MAP_BYTES_##A, PP_MAP_BYTES_##B, PP_MAP_BYTES_##C}, is_unrolled},
#define UNROLLED(name, R, A, B, C, expression) SIGNATURE(name, R, A, B, C, true)
#define ROLLED(name, R, A, B, C, expression) SIGNATURE(name, R, A, B, C, false)

const struct pp_signature pp_signatures[PP_MAP_ARITHMETIC_OPS] = {
    PP_MAP_UNROLLED_OPERATIONS(UNROLLED) PP_MAP_ROLLED_OPERATIONS(ROLLED)};

#define EVALUATE(name, R, A, B, C, expression)                                                     \
    case PP_MAP_##name:                                                                            \
        return pp_map_##name((pp_map_word_##A)operands[0], (pp_map_word_##B)operands[1],           \
                             (pp_map_word_##C)operands[2]);

uint64_t pp_evaluate(enum pp_map_op op, const uint64_t operands[3])
{
    switch (op) {
        PP_MAP_OPERATIONS(EVALUATE)
    default:
        return 0;
    }
}
