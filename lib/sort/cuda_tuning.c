/* The sort's tuning that varies with the GPU. kernels/sort/tuning.h has the rest. */
#include "lib/sort/cuda.h"

/* Measured on an H100. */
#define LARGE                                                                                      \
    .first_count_bits = 15, .first_count_threads = 1024, .local_threads = 512,                     \
    .sample_count_bits = 25
/* Not measured: it only has to fit the smallest GPU, sm_75. */
#define PORTABLE                                                                                   \
    .first_count_bits = 13, .first_count_threads = 512, .split_threads = 256,                      \
    .sample_count_bits = 17, .skewed_percent = 3

const struct pp_sort_tuning pp_sort_tunings[PP_TUNINGS][PP_SORT_KINDS] = {
    [PP_TUNING_LARGE] =
        {
            [PP_SORT_KEYS] = {LARGE, .split_threads = 512, .staged_kib = 64, .skewed_percent = 50},
            [PP_SORT_KEYS_64] = {LARGE, .split_threads = 512, .staged_kib = 64,
                                 .skewed_percent = 15},
            [PP_SORT_PAIRS] = {LARGE, .split_threads = 1024, .staged_kib = 128,
                               .skewed_percent = 3},
            [PP_SORT_BITS] = {LARGE, .split_threads = 512, .staged_kib = 48, .skewed_percent = 3},
        },
    [PP_TUNING_PORTABLE] =
        {
            [PP_SORT_KEYS] = {PORTABLE, .staged_kib = 32, .local_threads = 512},
            [PP_SORT_KEYS_64] = {PORTABLE, .staged_kib = 32, .local_threads = 256},
            [PP_SORT_PAIRS] = {PORTABLE, .staged_kib = 40, .local_threads = 256},
            [PP_SORT_BITS] = {PORTABLE, .staged_kib = 40, .local_threads = 256},
        },
};
