/* What both CUDPP libraries share: results, and device memory that grows. */
#ifndef CUDPP_COMMON_H
#define CUDPP_COMMON_H

#include "lib/core/sizes.h"
#include "lib/cudpp/handles.h"

#include <parprim.h>

#define LEGACY_STREAM NULL

static inline CUDPPResult result_of(parprim_status status)
{
    switch (status) {
    case PARPRIM_OK:
    /* CUDPP reported no data fault, and on a GPU ours would fail a later call, which did its work.
     */
    case PARPRIM_ERROR_DATA:
        return CUDPP_SUCCESS;
    case PARPRIM_ERROR_ARGUMENT:
    case PARPRIM_ERROR_UNSUPPORTED:
        return CUDPP_ERROR_ILLEGAL_CONFIGURATION;
    case PARPRIM_ERROR_MEMORY:
        return CUDPP_ERROR_INSUFFICIENT_RESOURCES;
    default:
        return CUDPP_ERROR_UNKNOWN;
    }
}

/* Returns from the function if a CUDPPResult is a failure. */
#define TRY(expression)                                                                            \
    do {                                                                                           \
        const CUDPPResult try_result = (expression);                                               \
        if (try_result != CUDPP_SUCCESS)                                                           \
            return try_result;                                                                     \
    } while (0)

/* The same for a call of parprim. */
#define CALL(call) TRY(result_of(call))

#define REQUIRE(condition) TRY((condition) ? CUDPP_SUCCESS : CUDPP_ERROR_ILLEGAL_CONFIGURATION)

static inline bool overlap(const void *a, size_t a_bytes, const void *b, size_t b_bytes)
{
    return (uintptr_t)a - (uintptr_t)b < b_bytes || (uintptr_t)b - (uintptr_t)a < a_bytes;
}

/* It goes with its context. */
struct block {
    void *data;
    size_t bytes;
};

/* Growing loses the contents. */
static inline CUDPPResult block_reserve(parprim_context *context, struct block *block, size_t bytes)
{
    if (bytes <= block->bytes)
        return CUDPP_SUCCESS;
    (void)parprim_free(context, block->data);
    block->bytes = 0;
    CALL(parprim_alloc(context, &block->data, bytes, PARPRIM_MEMORY_DEVICE));
    block->bytes = bytes;
    return CUDPP_SUCCESS;
}

#endif
