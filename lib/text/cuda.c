/* The suffix array and the two transforms on the GPU: the launches between their sorts. */
#include "lib/cuda/kernel.h"
#include "lib/text/text.h"

enum { BLOCK_WARPS = PP_TEXT_THREADS / 32 };

static parprim_status load(parprim_plan *plan, unsigned step, const void *address)
{
    struct pp_kernel *kernels = plan->strategy;
    return pp_kernel_load(&kernels[step], plan, address, PP_TEXT_THREADS, 0);
}

static size_t blocks_for(size_t count, size_t most)
{
    return pp_clamp(pp_divide_up(count, PP_TEXT_THREADS), 1, most);
}

static parprim_status launch(const parprim_plan *plan, unsigned step, size_t count, void *arguments,
                             void *stream)
{
    const struct pp_kernel *kernel = (const struct pp_kernel *)plan->strategy + step;
    const size_t blocks = blocks_for(count, PP_TEXT_WAVES * (size_t)kernel->resident_blocks);
    return pp_kernel_launch(kernel, blocks, arguments, stream);
}

/* The blocks have equal parts, so one wave is best. */
static size_t regrouping_blocks(const struct pp_kernel *kernels, size_t count)
{
    const size_t resident = pp_min(kernels[PP_SUFFIX_REDUCE].resident_blocks,
                                   kernels[PP_SUFFIX_REGROUP].resident_blocks);
    return blocks_for(count, pp_min(resident, PP_SUFFIX_MAX_BLOCKS));
}

static parprim_status run_suffix_step(const struct pp_suffix_plan *plan, enum pp_suffix_step step,
                                      struct pp_suffix_arguments *state, void *stream)
{
    const struct pp_kernel *kernels = plan->text.base.strategy;
    const size_t count = state->count.limit;
    if (step == PP_SUFFIX_REDUCE || step == PP_SUFFIX_REGROUP)
        return pp_kernel_launch(&kernels[step], regrouping_blocks(kernels, count), state, stream);
    return launch(&plan->text.base, step, count, state, stream);
}

parprim_status pp_cuda_plan_suffixes(struct pp_suffix_plan *plan)
{
    parprim_plan *base = &plan->text.base;
    PP_TRY(pp_new_strategy(&base->strategy, PP_SUFFIX_STEPS * sizeof(struct pp_kernel)));
    for (enum pp_suffix_step step = 0; step < PP_SUFFIX_STEPS; step++)
        PP_TRY(load(base, step, pp_suffix_kernel(step)));
    plan->aggregates = regrouping_blocks(base->strategy, base->max_count) * (1 + BLOCK_WARPS);
    plan->run = run_suffix_step;
    pp_describe(base, "%s on the GPU: prefix doubling", base->kind->name);
    return PARPRIM_OK;
}

static parprim_status run_inverse_step(const parprim_plan *plan, enum pp_inverse_step step,
                                       struct pp_inverse_arguments *state, void *stream)
{
    return launch(plan, step, state->count.limit, state, stream);
}

parprim_status pp_cuda_plan_inverse_bwt(struct pp_inverse_bwt_plan *plan)
{
    parprim_plan *base = &plan->text.base;
    PP_TRY(pp_new_strategy(&base->strategy, PP_INVERSE_STEPS * sizeof(struct pp_kernel)));
    for (enum pp_inverse_step step = 0; step < PP_INVERSE_STEPS; step++)
        PP_TRY(load(base, step, pp_inverse_kernel(step)));
    plan->run = run_inverse_step;
    pp_describe(base, "inverse BWT on the GPU: a sort of the bytes, then a list ranking");
    return PARPRIM_OK;
}
