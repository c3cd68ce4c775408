/* The table's tuning that varies with the GPU. kernels/table/tuning.h has the rest. */
#include "lib/table/cuda.h"

const struct pp_table_tuning pp_table_tunings[PP_TUNINGS] = {
    /* Measured on an H100. */
    [PP_TUNING_LARGE] = {.region_bytes = 80 << 10,
                         .cache_bytes = 128 << 10,
                         .float_cache_bytes = 160 << 10,
                         .partition_threads = 512,
                         .least_build_count = 3 << 18,
                         .cached_bytes = 24 << 20,
                         .least_chunk_count = 1 << 22,
                         .least_accumulators = 1 << 20,
                         .least_numbered = 1 << 24,
                         .float_bin_bytes = 384 << 20},
    /* Not measured: it only has to fit the smallest GPU, sm_75. */
    [PP_TUNING_PORTABLE] = {.region_bytes = 60 << 10,
                            .cache_bytes = 28 << 10,
                            .float_cache_bytes = 56 << 10,
                            .partition_threads = 256,
                            .least_build_count = 1 << 15,
                            .cached_bytes = 512 << 10,
                            .least_chunk_count = 1 << 16,
                            .least_accumulators = 1 << 16,
                            .least_numbered = 1 << 18,
                            .float_bin_bytes = 4 << 20},
};
