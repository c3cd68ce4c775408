/* Aligned arrays of indices, or of other words whose width of 4 or 8 bytes is known only at run
 * time. */
#ifndef PP_ITEMS_INDICES_H
#define PP_ITEMS_INDICES_H

#include "lib/items/generic.h"

PP_GENERIC uint64_t pp_lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

PP_GENERIC uint64_t pp_index_at(const void *indices, unsigned bytes, uint64_t at)
{
    return bytes == 8 ? ((const uint64_t *)indices)[at] : ((const uint32_t *)indices)[at];
}

PP_GENERIC void pp_set_index(void *indices, unsigned bytes, uint64_t at, uint64_t index)
{
    if (bytes == 8)
        ((uint64_t *)indices)[at] = index;
    else
        ((uint32_t *)indices)[at] = (uint32_t)index;
}

#endif
