/* A string sort's state, for both back ends, and its kernels: any grid. */
#ifndef PP_KERNELS_TEXT_STRINGS_H
#define PP_KERNELS_TEXT_STRINGS_H

#include "kernels/text/string_order.h"
#include "kernels/text/tuning.h"
#include "lib/items/interface.h"

struct pp_string_arguments {
    uint32_t *starts_out;
    const uint32_t *starts_in;
    struct pp_string_text text;
    struct pp_count count;

    uint64_t *keys;
    struct pp_tied_string *tied[2]; /* a merge reads one and writes the other */

    /* For the kernels alone. */
    uint32_t *tie_lengths;
    uint32_t level; /* a merge joins runs of 2^this strings, counted from their tie's first */
};

enum pp_string_step { PP_STRING_MAKE_KEYS, PP_STRING_FIND_TIES, PP_STRING_MERGE, PP_STRING_STEPS };

PP_EXTERN_C const void *pp_string_kernel(enum pp_string_step step);

#endif
