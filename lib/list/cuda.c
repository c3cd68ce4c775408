/* List ranking on the GPU: Helman-JaJa sublists unless the list is short, then pointer jumping. */
#include "kernels/list/list.h"
#include "lib/cuda/kernel.h"
#include "lib/list/list.h"

struct strategy {
    struct pp_kernel kernels[PP_LIST_STEPS];
    size_t cells, sublists, gave_up; /* within the workspace */
};

static parprim_status launch(const struct strategy *strategy, enum pp_list_step step,
                             struct pp_list_arguments *arguments, void *stream)
{
    const struct pp_kernel *kernel = &strategy->kernels[step];
    const size_t blocks =
        step == PP_LIST_WALK
            ? pp_divide_up(arguments->windows, kernel->threads)
            : pp_min(pp_divide_up(arguments->count, kernel->threads), kernel->resident_blocks);
    return pp_kernel_launch(kernel, blocks, arguments, stream);
}

static parprim_status run(const struct pp_list_plan *plan, const struct pp_list_arrays *arrays,
                          void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    void *workspace = plan->base.workspace;
    struct pp_list_arguments arguments = {
        .ranks_out = arrays->ranks_out,
        .next = arrays->next,
        .cells = pp_part(workspace, strategy->cells),
        .sublists = pp_part(workspace, strategy->sublists),
        .head = (uint32_t)arrays->head,
        .count = (uint32_t)arrays->count,
        .windows = (uint32_t)pp_divide_up(arrays->count, PP_LIST_WINDOW_NODES),
        .index_bytes = (uint32_t)pp_index_bytes(&plan->base),
        .faults = plan->base.faults,
    };
    if (arrays->count > PP_LIST_SHORT_NODES) {
        arguments.gave_up = pp_part(workspace, strategy->gave_up);
        PP_TRY(launch(strategy, PP_LIST_SPLIT, &arguments, stream));
        PP_TRY(launch(strategy, PP_LIST_WALK, &arguments, stream));
    }
    PP_TRY(launch(strategy, PP_LIST_LINK_ALL, &arguments, stream));
    /* Only the device knows whether a walk gave up, so there are rounds enough for all nodes. */
    for (uint64_t reach = 1; reach < arrays->count; reach *= PP_LIST_HOPS + 1)
        PP_TRY(launch(strategy, PP_LIST_JUMP, &arguments, stream));
    return launch(strategy, PP_LIST_RANK, &arguments, stream);
}

parprim_status pp_cuda_plan_list(struct pp_list_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;
    const size_t windows = pp_divide_up(base->max_count, PP_LIST_WINDOW_NODES);
    strategy->cells = pp_add_part(&base->workspace_bytes, base->max_count * sizeof(pp_u64));
    strategy->sublists = pp_add_part(&base->workspace_bytes, windows * sizeof(pp_u64));
    strategy->gave_up = pp_add_part(&base->workspace_bytes, sizeof(uint32_t));
    plan->run = run;
    pp_describe(base, "list ranking on the GPU: %spointer jumping",
                base->max_count > PP_LIST_SHORT_NODES ? "Helman-JaJa sublists, then " : "");
    for (enum pp_list_step step = 0; step < PP_LIST_STEPS; step++)
        PP_TRY(pp_kernel_load(&strategy->kernels[step], base, pp_list_kernel(step),
                              step == PP_LIST_WALK ? PP_LIST_WALK_THREADS : PP_LIST_THREADS, 0));
    return PARPRIM_OK;
}
