/* Facts about element types, for the entry points and both back ends. */
#ifndef PP_CORE_TYPES_H
#define PP_CORE_TYPES_H

#include "lib/items/numbers.h"

#include <parprim/base.h>
#include <stdbool.h>

struct pp_type_info {
    const char *name;
    unsigned bytes;
    bool is_signed; /* floats too */
    bool is_float;
    uint64_t infinity; /* the bits of +infinity; 0 for integers */
};

/* Indexed by parprim_type and parprim_op. */
extern const struct pp_type_info pp_types[PARPRIM_U128 + 1];
extern const char *const pp_op_names[PARPRIM_SHIFT_RIGHT + 1];

static inline struct pp_number pp_number_of(parprim_type type)
{
    const enum pp_format floats = type == PARPRIM_BF16 ? PP_BFLOAT : PP_IEEE;
    const struct pp_number number = {pp_types[type].bytes,
                                     pp_types[type].is_float ? floats : PP_WHOLE,
                                     pp_types[type].is_signed};
    return number;
}

#endif
