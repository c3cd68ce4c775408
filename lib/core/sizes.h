/* Arithmetic on counts and sizes. All of it is inline, so the MPI and CUDPP layers share it. */
#ifndef PP_CORE_SIZES_H
#define PP_CORE_SIZES_H

#include <stddef.h>

#define PP_LENGTH(array) (sizeof(array) / sizeof *(array))

static inline size_t pp_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t pp_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t pp_clamp(size_t value, size_t low, size_t high)
{
    return pp_max(low, pp_min(value, high));
}

static inline size_t pp_divide_up(size_t count, size_t unit)
{
    return (count + unit - 1) / unit;
}

static inline size_t pp_round_up(size_t count, size_t unit)
{
    return pp_divide_up(count, unit) * unit;
}

#endif
