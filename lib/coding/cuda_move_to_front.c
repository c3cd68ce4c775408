/* Move-to-front on the GPU: two launches find each chunk's starting list, and one encodes. */
#include "kernels/coding/coding.h"
#include "lib/coding/coding.h"
#include "lib/cuda/kernel.h"

enum { CHUNK_ALIGNMENT = 128 };

struct strategy {
    struct pp_kernel kernels[PP_MTF_STEPS];
    size_t chunk_times, block_times; /* within the workspace */
};

/* Monotonic in `count`, so the workspace for `max_count` serves every call. */
static size_t most_blocks(const parprim_plan *plan, size_t count)
{
    const size_t resident =
        pp_gpu_of(plan->context)->multiprocessors * PP_MTF_MULTIPROCESSOR_BLOCKS;
    const size_t fewest = (count >> 31) + 1; /* so that times within a block fit 32 bits */
    return pp_min(pp_max(resident, fewest),
                  pp_divide_up(count, PP_CODING_WARPS * PP_MTF_MIN_CHUNK_BYTES));
}

static parprim_status run(const struct pp_move_to_front_plan *plan, uint8_t *out, const uint8_t *in,
                          size_t count, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    const struct pp_kernel *kernels = strategy->kernels;
    const size_t chunks = most_blocks(&plan->base, count) * PP_CODING_WARPS;
    const size_t chunk_bytes = pp_round_up(pp_divide_up(count, chunks), CHUNK_ALIGNMENT);
    const size_t blocks = pp_divide_up(count, chunk_bytes * PP_CODING_WARPS);
    struct pp_mtf_arguments arguments = {
        .out = out,
        .in = in,
        .count = {count, plan->base.count_source},
        .chunk_times = pp_part(plan->base.workspace, strategy->chunk_times),
        .block_times = pp_part(plan->base.workspace, strategy->block_times),
        .chunk_bytes = (uint32_t)chunk_bytes,
        .blocks = (uint32_t)blocks,
    };
    PP_TRY(pp_kernel_launch(&kernels[PP_MTF_FIND_LAST], blocks, &arguments, stream));
    if (blocks > 1)
        PP_TRY(pp_kernel_launch(&kernels[PP_MTF_CARRY], PP_SYMBOLS / PP_CODING_WARPS, &arguments,
                                stream));
    return pp_kernel_launch(&kernels[PP_MTF_ENCODE], blocks, &arguments, stream);
}

parprim_status pp_cuda_plan_move_to_front(struct pp_move_to_front_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;
    const size_t blocks = most_blocks(base, base->max_count);
    strategy->chunk_times = pp_add_part(&base->workspace_bytes,
                                        blocks * PP_CODING_WARPS * PP_SYMBOLS * sizeof(uint32_t));
    strategy->block_times =
        pp_add_part(&base->workspace_bytes, blocks * PP_SYMBOLS * sizeof(pp_u64));
    plan->run = run;
    pp_describe(base, "move-to-front on the GPU: two passes, in up to %zu chunks",
                blocks * PP_CODING_WARPS);
    for (enum pp_mtf_step step = 0; step < PP_MTF_STEPS; step++)
        PP_TRY(pp_kernel_load(&strategy->kernels[step], base, pp_mtf_kernel(step),
                              PP_CODING_THREADS, 0));
    return PARPRIM_OK;
}
