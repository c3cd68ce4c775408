/* Facts about element types and operators. */
#include "lib/core/types.h"

const struct pp_type_info pp_types[] = {
    [PARPRIM_I8] = {"I8", 1, true, false},       [PARPRIM_U8] = {"U8", 1, false, false},
    [PARPRIM_I16] = {"I16", 2, true, false},     [PARPRIM_U16] = {"U16", 2, false, false},
    [PARPRIM_I32] = {"I32", 4, true, false},     [PARPRIM_U32] = {"U32", 4, false, false},
    [PARPRIM_I64] = {"I64", 8, true, false},     [PARPRIM_U64] = {"U64", 8, false, false},
    [PARPRIM_F16] = {"F16", 2, true, true},      [PARPRIM_BF16] = {"BF16", 2, true, true},
    [PARPRIM_F32] = {"F32", 4, true, true},      [PARPRIM_F64] = {"F64", 8, true, true},
    [PARPRIM_U128] = {"U128", 16, false, false},
};

const char *const pp_op_names[] = {
    [PARPRIM_SUM] = "SUM",
    [PARPRIM_PRODUCT] = "PRODUCT",
    [PARPRIM_MIN] = "MIN",
    [PARPRIM_MAX] = "MAX",
    [PARPRIM_AND] = "AND",
    [PARPRIM_OR] = "OR",
    [PARPRIM_XOR] = "XOR",
    [PARPRIM_SUBTRACT] = "SUBTRACT",
    [PARPRIM_DIVIDE] = "DIVIDE",
    [PARPRIM_REMAINDER] = "REMAINDER",
    [PARPRIM_SHIFT_LEFT] = "SHIFT_LEFT",
    [PARPRIM_SHIFT_RIGHT] = "SHIFT_RIGHT",
};
