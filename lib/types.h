/* Facts about element types, for the entry points and both back ends. */
#ifndef PP_TYPES_H
#define PP_TYPES_H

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
extern const char *const pp_op_names[PARPRIM_XOR + 1];

#endif
