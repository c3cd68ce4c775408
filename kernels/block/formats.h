/* Arrays whose item type a kernel learns at run time. See formats.cuh. */
#ifndef PP_KERNELS_BLOCK_FORMATS_H
#define PP_KERNELS_BLOCK_FORMATS_H

#include "lib/items/interface.h"
#include "lib/items/operators.h"

#include <parprim/base.h>

/* How items in memory relate to the totals of 4 or 8 bytes that kernels combine. Totals in the
 * workspace have a format too, so later passes use the same kernels as the first. */
struct pp_item_format {
    struct pp_order order; /* that of F32 for 16-bit floats */
    parprim_type type;
    uint32_t bytes;
    uint32_t sign;       /* the bit that a widening sum extends, or 0 */
    uint32_t empty_code; /* what MIN or MAX of no items gives: 0 unless that is to be finite */
};

struct pp_typed_input {
    const void *items;
    struct pp_item_format format;
};

struct pp_typed_output {
    void *items;
    struct pp_item_format format;
};

#endif
