/* Items of any width and alignment move as units of 1, 2, 4, 8 or 16 bytes. */
#ifndef PP_KERNELS_BLOCK_UNITS_H
#define PP_KERNELS_BLOCK_UNITS_H

#include "lib/items/interface.h"

enum { PP_VECTOR_BYTES = 16 }; /* the widest access */

struct pp_units {
    uint32_t bytes;
    uint32_t per_item;
    uint32_t step_items, step_units; /* from a thread's unit to its next, a block's width on */
};

/* The widest unit that divides all the sizes and addresses that were ORed into `multiples`. */
static inline uint32_t pp_unit_dividing(uintptr_t multiples)
{
    multiples |= PP_VECTOR_BYTES;
    return (uint32_t)(multiples & (~multiples + 1));
}

static inline struct pp_units pp_units_of(uint32_t item_bytes, uintptr_t multiples,
                                          uint32_t threads)
{
    const uint32_t bytes = pp_unit_dividing(multiples | item_bytes);
    const uint32_t per_item = item_bytes / bytes;
    const struct pp_units units = {bytes, per_item, threads / per_item, threads % per_item};
    return units;
}

#endif
