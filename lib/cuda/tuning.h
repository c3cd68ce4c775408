/* Classes of GPU. A family whose tuning varies with the GPU has a row for each. */
#ifndef PP_CUDA_TUNING_H
#define PP_CUDA_TUNING_H

#include "lib/cuda/device.h"

enum pp_tuning {
    PP_TUNING_LARGE,    /* may use 160 KiB of shared memory a block: sm_80, sm_90 and sm_100 */
    PP_TUNING_PORTABLE, /* may use 64 KiB, which is all that sm_75 has */
    PP_TUNINGS
};

extern const char *const pp_tuning_names[PP_TUNINGS];

/* The first class that fits the GPU, or the one that PARPRIM_TUNING names. */
parprim_status pp_tuning_for(const struct pp_gpu *gpu, enum pp_tuning *tuning);

#endif
