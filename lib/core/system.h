/* What a GPU back end can tell without a context. parprim/system.h has the contracts. */
#ifndef PP_CORE_SYSTEM_H
#define PP_CORE_SYSTEM_H

#include "lib/core/backend.h"

struct pp_system {
    const struct pp_backend *backend;
    const char *build;
    parprim_status (*driver_version)(int *version);
    parprim_status (*gpu_count)(int *count);
    parprim_status (*gpu_code)(int device, parprim_code *code); /* `device` exists */

    /* The calling thread's. PARPRIM_ERROR_NO_DEVICE if no driver or GPU is seen. */
    parprim_status (*current_device)(int *device);
};

extern const struct pp_system pp_cuda_system;

/* NULL in a build without CUDA. */
extern const struct pp_system *const pp_gpu_system;

#endif
