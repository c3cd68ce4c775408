/* Random words. */
#include "lib/cudpp/plan.h"

static CUDPPResult build_rand(struct plan *plan)
{
    return result_of(parprim_plan_random(plan->context, &plan->steps[0], plan->max_count,
                                         PARPRIM_EXTERNAL_WORKSPACE));
}

const struct algorithm rand_algorithm = {.build = build_rand};

CUDPPResult cudppRandSeed(CUDPPHandle plan, unsigned int seed)
{
    struct plan *generator = NULL;
    TRY(plan_find(&generator, plan, CUDPP_RAND_MD5));
    generator->seed = seed;
    return CUDPP_SUCCESS;
}

CUDPPResult cudppRand(CUDPPHandle plan, void *out, size_t n)
{
    struct plan *generator = NULL;
    TRY(plan_enter(&generator, plan, CUDPP_RAND_MD5, n));
    return result_of(parprim_random(generator->steps[0], out, generator->seed, n, LEGACY_STREAM));
}
