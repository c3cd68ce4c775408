/* The sort's tuning that varies with the GPU. kernels/sort/tuning.h has the rest. */
#include "lib/sort/cuda.h"

/* Measured on an H100. */
#define LARGE                                                                                      \
    .first_count_bins = 40960, .local_threads = 512, .survey_count_bits = 22,                      \
    .half_bucket_count = 1 << 27
/* Not measured: it only has to fit the smallest GPU, sm_75. */
#define PORTABLE                                                                                   \
    .first_count_bins = 8192, .first_count_threads = 512, .split_threads = 256,                    \
    .survey_count_bits = 17

const struct pp_sort_tuning pp_sort_tunings[PP_TUNINGS][PP_SORT_KINDS] =
    {
        [PP_TUNING_LARGE] =
            {
                [PP_SORT_KEYS] = {LARGE, .first_count_threads = 1024, .split_threads = 512,
                                  .staged_kib = 64},
                [PP_SORT_KEYS_64] = {LARGE, .first_count_threads = 1024, .split_threads = 512,
                                     .staged_kib = 64},
                [PP_SORT_PAIRS] = {LARGE, .first_count_threads = 768, .split_threads = 768,
                                   .staged_kib = 168},
            },
        [PP_TUNING_PORTABLE] =
            {
                [PP_SORT_KEYS] = {PORTABLE, .staged_kib = 32, .local_threads = 512},
                [PP_SORT_KEYS_64] = {PORTABLE, .staged_kib = 32, .local_threads = 256},
                [PP_SORT_PAIRS] = {PORTABLE, .staged_kib = 40, .local_threads = 256},
            },
};
