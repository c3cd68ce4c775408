/* CUDPP's element types in parprim's terms. */
#ifndef CUDPP_TYPES_H
#define CUDPP_TYPES_H

#include <cudpp.h>
#include <limits.h>
#include <parprim.h>

struct element {
    parprim_type type;
    unsigned bytes; /* 0 if there is no such type */
};

static inline struct element element_of(CUDPPDatatype datatype)
{
    static const struct element elements[CUDPP_DATATYPE_INVALID] = {
        [CUDPP_CHAR] = {CHAR_MIN < 0 ? PARPRIM_I8 : PARPRIM_U8, 1},
        [CUDPP_UCHAR] = {PARPRIM_U8, 1},
        [CUDPP_SHORT] = {PARPRIM_I16, 2},
        [CUDPP_USHORT] = {PARPRIM_U16, 2},
        [CUDPP_INT] = {PARPRIM_I32, 4},
        [CUDPP_UINT] = {PARPRIM_U32, 4},
        [CUDPP_FLOAT] = {PARPRIM_F32, 4},
        [CUDPP_DOUBLE] = {PARPRIM_F64, 8},
        [CUDPP_LONGLONG] = {PARPRIM_I64, 8},
        [CUDPP_ULONGLONG] = {PARPRIM_U64, 8},
    };
    return (unsigned)datatype < CUDPP_DATATYPE_INVALID ? elements[datatype] : (struct element){0};
}

#endif
