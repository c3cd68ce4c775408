/* What the sample sort and top-k share, as both draw random samples. */
#ifndef PP_SORT_CUDA_SAMPLING_H
#define PP_SORT_CUDA_SAMPLING_H

#include "lib/core/plan.h"
#include "lib/items/hashes.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

/* The seed differs from plan to plan and call to call, so that no input can always mislead the
 * sample. Results do not depend on it. */
static inline uint32_t pp_sampling_seed(const parprim_plan *plan)
{
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (uint32_t)pp_mix((uint64_t)now.tv_nsec ^ (uintptr_t)plan, sizeof(uint64_t));
}

/* The tests reach with short arrays what otherwise takes long ones, or very bad luck. */
static inline bool pp_is_under_test(const char *setting)
{
    const char *wanted = getenv("PARPRIM_TEST_SORT");
    return wanted && strcmp(wanted, setting) == 0;
}

#endif
