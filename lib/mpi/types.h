/* What this library needs to know of element types. */
#ifndef PP_MPI_TYPES_H
#define PP_MPI_TYPES_H

#include <parprim/base.h>
#include <stdbool.h>

struct pp_mpi_type {
    size_t bytes;
    bool is_signed_integer;
    uint64_t infinity;    /* a float's bits for it; 0 for integers */
    parprim_type as_bits; /* for a float, the unsigned type of its width */
};

/* For a type that a planner of libparprim has accepted. */
static inline const struct pp_mpi_type *pp_mpi_type(parprim_type type)
{
    static const struct pp_mpi_type facts[] = {
        [PARPRIM_I8] = {.bytes = 1, .is_signed_integer = true},
        [PARPRIM_I16] = {.bytes = 2, .is_signed_integer = true},
        [PARPRIM_I32] = {.bytes = 4, .is_signed_integer = true},
        [PARPRIM_I64] = {.bytes = 8, .is_signed_integer = true},
        [PARPRIM_U8] = {.bytes = 1},
        [PARPRIM_U16] = {.bytes = 2},
        [PARPRIM_U32] = {.bytes = 4},
        [PARPRIM_U64] = {.bytes = 8},
        [PARPRIM_U128] = {.bytes = 16},
        [PARPRIM_F16] = {.bytes = 2, .infinity = 0x7C00, .as_bits = PARPRIM_U16},
        [PARPRIM_BF16] = {.bytes = 2, .infinity = 0x7F80, .as_bits = PARPRIM_U16},
        [PARPRIM_F32] = {.bytes = 4, .infinity = 0x7F800000, .as_bits = PARPRIM_U32},
        [PARPRIM_F64] = {.bytes = 8, .infinity = 0x7FF0000000000000, .as_bits = PARPRIM_U64},
    };
    return &facts[type];
}

#endif
