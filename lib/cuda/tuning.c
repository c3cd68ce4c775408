/* Chooses a GPU's class of tuning. */
#include "lib/cuda/tuning.h"

#include <stdlib.h>
#include <string.h>

const char *const pp_tuning_names[PP_TUNINGS] = {"large", "portable"};
static const size_t shared_kib[PP_TUNINGS] = {[PP_TUNING_LARGE] = 160, [PP_TUNING_PORTABLE] = 64};

parprim_status pp_tuning_for(const struct pp_gpu *gpu, enum pp_tuning *tuning)
{
    const char *wanted = getenv("PARPRIM_TUNING");
    const bool any = !wanted || !*wanted;
    for (*tuning = 0; *tuning < PP_TUNINGS; ++*tuning)
        if (shared_kib[*tuning] * 1024 <= gpu->shared_bytes &&
            (any || strcmp(wanted, pp_tuning_names[*tuning]) == 0))
            return PARPRIM_OK;
    if (any)
        return pp_fail(PARPRIM_ERROR_DEVICE, "the GPU has only %zu bytes of shared memory a block",
                       gpu->shared_bytes);
    return pp_fail(PARPRIM_ERROR_ARGUMENT,
                   "PARPRIM_TUNING is \"%.40s\"; unset it, or set it to \"portable\"", wanted);
}
