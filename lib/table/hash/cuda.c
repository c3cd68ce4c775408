/* The steps of id tables and hashing on the GPU: a launch each. */
#include "lib/table/hash/hash.h"

#include "lib/cuda/kernel.h"

static parprim_status run(const struct pp_hash_plan *plan, struct pp_hash_arguments *call,
                          size_t most_items, void *stream)
{
    const struct pp_kernel *kernel = plan->base.strategy;
    const size_t blocks = pp_divide_up(most_items, kernel->threads);
    return pp_kernel_launch(kernel, pp_min(blocks, kernel->resident_blocks), call, stream);
}

parprim_status pp_cuda_plan_hash(struct pp_hash_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct pp_kernel)));
    plan->run = run;
    pp_describe(base, "hash on the GPU: a thread to a key");
    return pp_kernel_load(base->strategy, base, pp_hash_kernel(), PP_HASH_THREADS, 0);
}
