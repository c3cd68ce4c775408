/* Block sizes by GPU. */
#ifndef PP_CUDA_TUNING_H
#define PP_CUDA_TUNING_H

#include "lib/cuda/device.h"

struct pp_sort_tuning {
    unsigned first_count_bits;
    unsigned count_threads;
    unsigned move_threads;
    unsigned finish_threads;
    unsigned stable_threads;
};

struct pp_tuning {
    const char *name;
    size_t shared_bytes;           /* that a block must be able to have */
    struct pp_sort_tuning sort[2]; /* keys of up to 4 bytes; of 8 */
};

/* The first entry that fits the GPU, or the one that PARPRIM_TUNING names. */
parprim_status pp_tuning_for(const struct pp_gpu *gpu, const struct pp_tuning **tuning);

#endif
