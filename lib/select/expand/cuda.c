/* Expand on the GPU: a launch for the tiles, and one for the pieces if the capacity allows any. */
#include "kernels/select/expand/expand.h"
#include "lib/cuda/expansion.h"
#include "lib/select/expand/expand.h"

static parprim_status run(const struct pp_expand_plan *plan, const struct pp_expand_data *data,
                          void *stream)
{
    const parprim_plan *base = &plan->base;
    const uintptr_t address = (uintptr_t)(data->owners_out ? data->owners_out : data->ranks_out);
    struct pp_expand_arguments arguments = {
        .owners_out = data->owners_out,
        .ranks_out = data->ranks_out,
        .in = data->in,
        .first_ranks = data->first_ranks,
        .count = {data->count, base->count_source},
        .expansion = {.count_out = data->count_out,
                      .capacity = data->out_capacity,
                      .skew = (uint32_t)(address / pp_index_bytes(base) % PP_WARP_THREADS),
                      .faults = base->faults},
        .from_offsets = plan->from_offsets,
    };
    return pp_expander_run(base->strategy, base, &arguments, &arguments.expansion, data->count,
                           stream);
}

parprim_status pp_cuda_plan_expand(struct pp_expand_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct pp_expander)));
    struct pp_expander *expander = base->strategy;
    const size_t bytes = pp_index_bytes(base);
    pp_plan_expander(expander, base, PP_EXPAND_THREADS * (PP_EXPAND_THREAD_BYTES / bytes),
                     PP_EXPAND_PIECE, base->max_count);
    plan->run = run;
    pp_describe(base, "%s on the GPU: one pass in tiles of %zu items, then pieces of %d outputs",
                base->kind->name, expander->tile_items, PP_EXPAND_PIECE);

    const struct pp_expand_kernels kernels = pp_expand_kernels_for((unsigned)bytes);
    PP_TRY(pp_kernel_load(&expander->tiles, base, kernels.tiles, PP_EXPAND_THREADS, 0));
    return pp_kernel_load(&expander->pieces, base, kernels.pieces, PP_EXPAND_THREADS, 0);
}
