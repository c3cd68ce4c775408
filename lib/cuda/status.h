/* CUDA's errors as parprim's, with the cure where there is one. */
#ifndef PP_CUDA_STATUS_H
#define PP_CUDA_STATUS_H

#include "lib/core/error.h"

#include <cuda_runtime_api.h>

/* `action` completes "cannot ...". */
parprim_status pp_cuda_failure(cudaError_t error, const char *action);

static inline parprim_status pp_cuda_status(cudaError_t error, const char *action)
{
    return error == cudaSuccess ? PARPRIM_OK : pp_cuda_failure(error, action);
}

#endif
