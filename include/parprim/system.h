/* What this library was built for, and what the machine offers it. `parprim info` prints all of it.
 * None of these calls makes a CUDA context, but all except the first start the driver. */
#ifndef PARPRIM_SYSTEM_H
#define PARPRIM_SYSTEM_H

#include <parprim/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How this build's kernels reach a GPU. */
typedef enum parprim_code {
    /* They cannot: there is no machine code for it, nor PTX that it and the driver can take. */
    PARPRIM_CODE_NONE = 0,
    /* The driver must compile PTX when a plan first needs it, which costs time and host memory. */
    PARPRIM_CODE_JIT = 1,
    /* The build has machine code for it. */
    PARPRIM_CODE_MACHINE = 2
} parprim_code;

/* One line for people: the CUDA toolkit and GPU targets of the library that is loaded, or that it
 * has none. Never NULL, and its wording may change. */
PARPRIM_API const char *parprim_build_description(void);

/* The newest CUDA that the driver supports, as 1000 * major + 10 * minor. It is 0 if there is no
 * driver, or no CUDA in this build. */
PARPRIM_API parprim_status parprim_driver_version(int *version);

/* How many GPUs are visible; their ordinals run from 0. A failure sets *count to 0 and says why:
 * PARPRIM_ERROR_NO_DEVICE where PARPRIM_DEVICE_AUTO would take the CPU. */
PARPRIM_API parprim_status parprim_gpu_count(int *count);

/* Compares the GPU of that ordinal, and the driver, with the build's targets. It ignores the
 * driver's environment variables, such as CUDA_FORCE_PTX_JIT. */
PARPRIM_API parprim_status parprim_gpu_code(int device, parprim_code *code);

#ifdef __cplusplus
}
#endif

#endif
