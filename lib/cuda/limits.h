/* The sizes that a GPU plan can have. */
#ifndef PP_CUDA_LIMITS_H
#define PP_CUDA_LIMITS_H

#include "lib/core/error.h"
#include "lib/core/workspace.h"

/* The kernels number tiles, and count a block's share of the items, in 32 bits. */
static inline parprim_status pp_check_gpu_count(const char *name, size_t count)
{
    const size_t limit = (size_t)1 << 38;
    if (count > limit)
        return pp_fail(PARPRIM_ERROR_MEMORY, "%s %zu is more than the %zu that a GPU holds", name,
                       count, limit);
    return PARPRIM_OK;
}

#endif
