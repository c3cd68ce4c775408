/* Which GPUs a build's targets serve. Targets and GPUs are numbered alike: 86 is sm_86. */
#ifndef PP_CUDA_TARGETS_H
#define PP_CUDA_TARGETS_H

#include <parprim/system.h>
#include <stdbool.h>
#include <stdlib.h>

struct pp_targets {
    const char *machine_code; /* such as "80 90"; may be empty */
    const char *ptx;
    int toolkit; /* as CUDART_VERSION */
};

/* build-aux/gpu-targets has the same list. */
static inline bool pp_is_tegra(long target)
{
    return target == 72 || target == 87 || target == 88 || target == 101;
}

/* Machine code also runs on the later GPUs of its major family, except on Tegra. PTX runs on any
 * later GPU, but a driver cannot compile that of a newer toolkit. */
static inline parprim_code pp_code_for(struct pp_targets targets, int gpu, int driver)
{
    char *next = NULL;
    for (long target = strtol(targets.machine_code, &next, 10); target > 0;
         target = strtol(next, &next, 10)) {
        const bool inherits = target < gpu && target / 10 == gpu / 10;
        if (target == gpu || (inherits && !pp_is_tegra(target) && !pp_is_tegra(gpu)))
            return PARPRIM_CODE_MACHINE;
    }
    const bool compiles = strtol(targets.ptx, NULL, 10) <= gpu && targets.toolkit <= driver;
    return compiles ? PARPRIM_CODE_JIT : PARPRIM_CODE_NONE;
}

#endif
