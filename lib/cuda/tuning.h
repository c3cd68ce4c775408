/* Block sizes by GPU. */
#ifndef PP_CUDA_TUNING_H
#define PP_CUDA_TUNING_H

#include "lib/cuda/device.h"

struct pp_sort_tuning {
    unsigned first_count_bits;
    unsigned first_count_threads;
    unsigned split_threads;
    unsigned staged_kib; /* limits a tile, as do its threads' registers and the GPU */
    unsigned finish_threads;
    unsigned sample_count_bits; /* from 2^this keys on, skewed ones are split by samples */
    unsigned skewed_percent;    /* under one first digit, above which splitters are faster */
};

struct pp_table_tuning {
    size_t region_bytes;      /* the most */
    size_t least_build_count; /* smaller batches go to their slots directly */
};

struct pp_tuning {
    const char *name;
    size_t shared_bytes; /* that a block must be able to have */
    /* Each for keys of up to 4 bytes, and of 8. */
    struct pp_sort_tuning sort_keys[2];
    struct pp_sort_tuning sort_pairs[2];
    struct pp_sort_tuning sort_bits[2]; /* keys alone, by a range of their bits */
    struct pp_table_tuning table;
};

/* The first entry that fits the GPU, or the one that PARPRIM_TUNING names. */
parprim_status pp_tuning_for(const struct pp_gpu *gpu, const struct pp_tuning **tuning);

#endif
