/* The orders that kernels compare by. */
#ifndef PP_CUDA_ORDER_H
#define PP_CUDA_ORDER_H

#include "lib/items/interface.h"

#include <parprim/base.h>

/* The bits of an item, or of each half of a U128, all set. */
uint64_t pp_item_mask(parprim_type type);

/* The width of an item's code in a kernel. */
size_t pp_code_bytes(parprim_type type);

/* NaNs are greatest. */
struct pp_order pp_sort_order(parprim_type type, bool descending);

/* The order in which the result of PARPRIM_MIN or PARPRIM_MAX is greatest: NaNs win both. */
struct pp_order pp_extreme_order(parprim_type type, parprim_op op);

#endif
