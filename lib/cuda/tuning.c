/* Block sizes by GPU. */
#include "lib/cuda/tuning.h"

#include "lib/core/sizes.h"

#include <stdlib.h>
#include <string.h>

#define KIB ((size_t)1024)

static const struct pp_tuning tunings[] = {
    /* Measured on an H100; also fits sm_80 and sm_100. */
    {"large", 160 * KIB,
     .sort_keys = {{15, 1024, 512, 64, 512, 25, 50}, {15, 1024, 512, 64, 512, 25, 15}},
     .sort_pairs = {{15, 1024, 1024, 128, 512, 25, 3}, {15, 1024, 1024, 128, 512, 25, 3}},
     .sort_bits = {{15, 1024, 512, 48, 512, 25, 3}, {15, 1024, 512, 48, 512, 25, 3}},
     .table = {80 * KIB, 1 << 21}},
    /* Not measured elsewhere: it only has to fit the smallest GPU, sm_75. */
    {"portable", 64 * KIB,
     .sort_keys = {{13, 512, 256, 32, 512, 17, 3}, {13, 512, 256, 32, 256, 17, 3}},
     .sort_pairs = {{13, 512, 256, 40, 256, 17, 3}, {13, 512, 256, 40, 256, 17, 3}},
     .sort_bits = {{13, 512, 256, 40, 256, 17, 3}, {13, 512, 256, 40, 256, 17, 3}},
     .table = {60 * KIB, 1 << 16}},
};

parprim_status pp_tuning_for(const struct pp_gpu *gpu, const struct pp_tuning **tuning)
{
    const char *wanted = getenv("PARPRIM_TUNING");
    const bool any = !wanted || !*wanted;
    for (size_t i = 0; i < PP_LENGTH(tunings); i++) {
        if (tunings[i].shared_bytes <= gpu->shared_bytes &&
            (any || strcmp(wanted, tunings[i].name) == 0)) {
            *tuning = &tunings[i];
            return PARPRIM_OK;
        }
    }
    if (any)
        return pp_fail(PARPRIM_ERROR_DEVICE, "the GPU has only %zu bytes of shared memory a block",
                       gpu->shared_bytes);
    return pp_fail(PARPRIM_ERROR_ARGUMENT,
                   "PARPRIM_TUNING is \"%.40s\"; unset it, or set it to \"portable\"", wanted);
}
