/* The orders that kernels compare by. */
#include "lib/cuda/order.h"

#include "lib/core/sizes.h"
#include "lib/core/types.h"

uint64_t pp_item_mask(parprim_type type)
{
    return UINT64_MAX >> (64 - 8 * pp_min(pp_types[type].bytes, sizeof(uint64_t)));
}

size_t pp_code_bytes(parprim_type type)
{
    return pp_max(pp_types[type].bytes, sizeof(uint32_t));
}

static uint64_t sign_bit(parprim_type type)
{
    return pp_types[type].is_signed ? pp_item_mask(type) / 2 + 1 : 0;
}

struct pp_order pp_sort_order(parprim_type type, bool descending)
{
    const uint64_t ascending = pp_types[type].is_float ? 0 : sign_bit(type);
    return (struct pp_order){.infinity = pp_types[type].infinity,
                             .flip = descending ? ascending ^ pp_item_mask(type) : ascending};
}

struct pp_order pp_extreme_order(parprim_type type, parprim_op op)
{
    if (!pp_types[type].is_float)
        return pp_sort_order(type, op == PARPRIM_MIN);
    return (struct pp_order){.infinity = pp_types[type].infinity,
                             .negate = op == PARPRIM_MIN ? sign_bit(type) : 0};
}
