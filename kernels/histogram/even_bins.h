/* Finds an item's bin among even ones. Both back ends compile this C, so they agree. */
#ifndef PP_KERNELS_EVEN_BINS_H
#define PP_KERNELS_EVEN_BINS_H

#include "lib/items/numbers.h"

#define PP_NO_BIN UINT32_MAX

struct pp_even_bins {
    /* Integers. The bin is offset * bins / range, found without a division: bins / range is `whole`
     * plus a 128-bit fraction that is rounded up. For an offset up to `range` the product errs by
     * less than 1 / range, so its integer part is exact. */
    uint64_t origin;
    uint64_t
        top; /* the greatest offset that has a bin: range - 1, or range if the last is closed */
    uint64_t fraction_high, fraction_low;
    uint32_t whole;
    bool is_short; /* range < 2^32, so the fraction is rounded up to its high word */

    /* Floats */
    double low, high, scale; /* `high` is the least value above the bins */

    uint32_t last; /* bin */
};

PP_GENERIC uint32_t pp_scale_short(const struct pp_even_bins *bins, uint32_t offset)
{
    const uint64_t carry = (uint64_t)offset * (uint32_t)bins->fraction_high >> 32;
    return (uint32_t)(((uint64_t)offset * (uint32_t)(bins->fraction_high >> 32) + carry) >> 32) +
           offset * bins->whole;
}

/* A range of 2^32 or more exceeds the number of bins, so `whole` is 0. */
PP_GENERIC uint32_t pp_scale_long(const struct pp_even_bins *bins, uint64_t offset)
{
    const uint64_t middle = offset * bins->fraction_high;
    const bool carry = middle + pp_multiply_high(offset, bins->fraction_low) < middle;
    return (uint32_t)pp_multiply_high(offset, bins->fraction_high) + carry;
}

PP_GENERIC uint32_t pp_cap_bin(const struct pp_even_bins *bins, uint32_t bin)
{
    return bin < bins->last ? bin : bins->last;
}

/* `is_short` repeats that of the bins, so that a caller can make it a constant. */
PP_GENERIC uint32_t pp_even_bin(struct pp_number type, bool is_short,
                                const struct pp_even_bins *bins, uint64_t item)
{
    if (type.format == PP_WHOLE) {
        const uint64_t offset = pp_extend(type, item) - bins->origin;
        const uint32_t bin =
            is_short ? pp_scale_short(bins, (uint32_t)offset) : pp_scale_long(bins, offset);
        return offset <= bins->top ? pp_cap_bin(bins, bin) : PP_NO_BIN;
    }
    const double value = pp_double_value(type, item);
    if (!(value >= bins->low && value < bins->high))
        return PP_NO_BIN;
    return pp_cap_bin(bins, (uint32_t)((value - bins->low) * bins->scale));
}

#endif
