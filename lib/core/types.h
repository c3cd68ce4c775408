/* Facts about element types, for the entry points and both back ends. */
#ifndef PP_CORE_TYPES_H
#define PP_CORE_TYPES_H

#include "lib/core/sizes.h"
#include "lib/items/operators.h"

struct pp_type_info {
    const char *name;
    unsigned bytes;
    bool is_signed; /* floats too */
    bool is_float;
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

/* NaNs are greatest. */
static inline struct pp_order pp_sort_order(parprim_type type, bool descending)
{
    return pp_order_of(pp_number_of(type), descending);
}

/* The width of the word that holds an item's code, or a total of such items. */
static inline size_t pp_code_bytes(parprim_type type)
{
    return pp_max(pp_types[type].bytes, sizeof(uint32_t));
}

#endif
