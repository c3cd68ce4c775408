/* The types of a formula, and C's rules for them. */
#ifndef PP_MAP_COMPILER_TYPES_H
#define PP_MAP_COMPILER_TYPES_H

#include <parprim/base.h>
#include <stdbool.h>

/* Up to PP_C_F64 these are the values of parprim_type. */
enum pp_c_type {
    PP_C_I8,
    PP_C_U8,
    PP_C_I16,
    PP_C_U16,
    PP_C_I32,
    PP_C_U32,
    PP_C_I64,
    PP_C_U64,
    PP_C_F16,
    PP_C_BF16,
    PP_C_F32,
    PP_C_F64,
    PP_C_BOOL,
    PP_C_VOID
};

#define PP_C_SIGNED(T) (sizeof(T) == 8 ? PP_C_I64 : PP_C_I32)
#define PP_C_UNSIGNED(T) (sizeof(T) == 8 ? PP_C_U64 : PP_C_U32)

static inline bool pp_is_float(enum pp_c_type type)
{
    return type >= PP_C_F16 && type <= PP_C_F64;
}

static inline bool pp_is_signed_integer(enum pp_c_type type)
{
    return type <= PP_C_U64 && type % 2 == 0;
}

static inline unsigned pp_bytes_of(enum pp_c_type type)
{
    static const unsigned char bytes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 1, 0};
    return bytes[type];
}

static inline const char *pp_c_name(enum pp_c_type type)
{
    static const char names[][9] = {"int8_t",   "uint8_t", "int16_t",  "uint16_t", "int32_t",
                                    "uint32_t", "int64_t", "uint64_t", "_Float16", "__bf16",
                                    "float",    "double",  "bool",     "void"};
    return names[type];
}

/* The type in which arithmetic sees a value. */
static inline enum pp_c_type pp_promoted(enum pp_c_type type)
{
    return pp_bytes_of(type) >= 4 ? type : pp_is_float(type) ? PP_C_F32 : PP_C_I32;
}

/* The usual arithmetic conversions: the promoted types are numbered in C's order of precedence. */
static inline enum pp_c_type pp_common_type(enum pp_c_type a, enum pp_c_type b)
{
    return pp_promoted(a) > pp_promoted(b) ? pp_promoted(a) : pp_promoted(b);
}

#endif
