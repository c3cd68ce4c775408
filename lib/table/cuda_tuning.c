/* The table's tuning that varies with the GPU. kernels/table/tuning.h has the rest. */
#include "lib/table/cuda.h"

const struct pp_table_tuning pp_table_tunings[PP_TUNINGS] = {
    /* Measured on an H100. */
    [PP_TUNING_LARGE] = {.region_bytes = 80 * 1024, .least_build_count = 1 << 21},
    /* Not measured: it only has to fit the smallest GPU, sm_75. */
    [PP_TUNING_PORTABLE] = {.region_bytes = 60 * 1024, .least_build_count = 1 << 16},
};
