/* Dividing a workspace into parts. */
#ifndef PP_CORE_WORKSPACE_H
#define PP_CORE_WORKSPACE_H

#include "lib/core/backend.h"
#include "lib/core/sizes.h"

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
