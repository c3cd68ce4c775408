/* What sort, top-k, merge and search share on the CPU. */
#ifndef PP_SORT_HOST_H
#define PP_SORT_HOST_H

#include "lib/host/host.h"

/* The lowest `bits` bits, up to all 64. */
static inline uint64_t pp_low_bits(unsigned bits)
{
    return bits < 64 ? ((uint64_t)1 << bits) - 1 : UINT64_MAX;
}

/* Lets only the bits from `begin` up to `end` count. They keep their places in the code. */
static inline void pp_key_order_narrow(struct pp_key_order *order, unsigned begin, unsigned end)
{
    order->mask = pp_low_bits(end) & ~pp_low_bits(begin);
    order->high_mask =
        pp_low_bits(end > 64 ? end - 64 : 0) & ~pp_low_bits(begin > 64 ? begin - 64 : 0);
}

/* Writes indices as words of 4 or 8 bytes. */
static inline void pp_store_indices(void *array, size_t bytes, const size_t *indices, size_t count)
{
    if (bytes == 4)
        for (size_t i = 0; i < count; i++)
            pp_store(array, i, 4, indices[i]);
    else
        for (size_t i = 0; i < count; i++)
            pp_store(array, i, 8, indices[i]);
}

#endif
