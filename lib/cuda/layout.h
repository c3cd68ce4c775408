/* Sizes, and the parts of a workspace. */
#ifndef PP_CUDA_LAYOUT_H
#define PP_CUDA_LAYOUT_H

#include "lib/backend.h"
#include "lib/error.h"
#include "lib/sizes.h"

/* The kernels number tiles, and count a block's share of the items, in 32 bits. */
static inline parprim_status pp_check_gpu_count(const char *name, size_t count)
{
    const size_t limit = (size_t)1 << 38;
    if (count > limit)
        return pp_fail(PARPRIM_ERROR_MEMORY, "%s %zu is more than the %zu that a GPU holds", name,
                       count, limit);
    return PARPRIM_OK;
}

/* Adds a part to a block of `*total` bytes, and returns its offset. */
static inline size_t pp_add_part(size_t *total, size_t bytes)
{
    const size_t offset = *total;
    *total += pp_round_up(bytes, PP_ALIGNMENT);
    return offset;
}

static inline void *pp_part(void *block, size_t offset)
{
    return (char *)block + offset;
}

#endif
