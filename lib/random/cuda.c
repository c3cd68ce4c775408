/* The random stream on the GPU: one launch. */
#include "kernels/random/random.h"
#include "lib/cuda/kernel.h"
#include "lib/random/random.h"

static parprim_status run(const struct pp_random_plan *plan, uint32_t *out, uint32_t seed,
                          size_t count, void *stream)
{
    struct pp_random_arguments arguments = {out, {count, plan->base.count_source}, seed};
    return pp_kernel_launch(plan->base.strategy, pp_divide_up(count, PP_RANDOM_TILE_WORDS),
                            &arguments, stream);
}

parprim_status pp_cuda_plan_random(struct pp_random_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct pp_kernel)));
    plan->run = run;
    pp_describe(base, "random words on the GPU: one pass, in tiles of %d", PP_RANDOM_TILE_WORDS);
    return pp_kernel_load(base->strategy, base, pp_random_kernel(), PP_RANDOM_THREADS, 0);
}
