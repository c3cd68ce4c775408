/* Blocks of a context's memory, from the user's allocator or the back end's. */
#ifndef PP_CORE_MEMORY_H
#define PP_CORE_MEMORY_H

#include "lib/core/context.h"

struct pp_block {
    void *pointer; /* first, as the registry needs */
    size_t bytes;
    parprim_memory kind;
    struct pp_allocator allocator;
};

/* Within a call that has entered the context. Zero bytes give an empty block. */
parprim_status pp_block_acquire(parprim_context *context, struct pp_block *block, size_t bytes,
                                parprim_memory kind);

/* Waits for the device and hands the block back, unless it is empty or went with the device.
 * Returns whether it did. */
bool pp_block_release(parprim_context *context, struct pp_block *block);

/* Zeroed host memory for the `strategy` of a plan or table. */
parprim_status pp_new_strategy(void **strategy, size_t bytes);

/* Releases what parprim_alloc() gave and nobody freed. */
void pp_release_leftover_blocks(parprim_context *context);

#endif
