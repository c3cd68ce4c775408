/* What a GPU back end can tell without a context. parprim/system.h has the contracts. */
#ifndef PP_SYSTEM_H
#define PP_SYSTEM_H

#include <parprim/system.h>

struct pp_system {
    const char *build;
    parprim_status (*driver_version)(int *version);
    parprim_status (*gpu_count)(int *count);
    parprim_status (*gpu_code)(int device, parprim_code *code); /* `device` exists */
};

extern const struct pp_system pp_cuda_system;

/* NULL in a build without CUDA. */
extern const struct pp_system *const pp_gpu_system;

#endif
