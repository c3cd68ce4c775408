/* Merge on the GPU: one launch splits the inputs into tiles, and one merges those. */
#include "kernels/sort/merge/merge.h"
#include "lib/cuda/kernel.h"
#include "lib/sort/merge/merge.h"

struct strategy {
    struct pp_kernel split, merge;
    size_t tile_items;
};

static struct pp_merge_side side_of(const struct pp_merge_input *input)
{
    return (struct pp_merge_side){input->keys, input->values, input->count};
}

static parprim_status run(const struct pp_merge_plan *plan, const struct pp_merge_arrays *arrays,
                          void *stream)
{
    const parprim_plan *base = &plan->base;
    const struct strategy *strategy = base->strategy;
    const size_t tiles = pp_divide_up(arrays->a.count + arrays->b.count, strategy->tile_items);
    struct pp_merge_arguments arguments = {
        .keys_out = arrays->keys_out,
        .values_out = arrays->values_out,
        .a = side_of(&arrays->a),
        .b = side_of(&arrays->b),
        .splits = base->workspace,
        .order = pp_sort_order(plan->key, base->flags & PARPRIM_DESCENDING),
        .tiles = (uint32_t)tiles,
        .tile_items = (uint32_t)strategy->tile_items,
        .value_bytes = (uint32_t)plan->value_bytes,
        .indices = base->flags & PARPRIM_INDICES,
        .faults = base->faults,
    };
    if (arguments.value_bytes && !arguments.indices) {
        const uintptr_t addresses = (uintptr_t)arrays->values_out | (uintptr_t)arrays->a.values |
                                    (uintptr_t)arrays->b.values;
        arguments.units = pp_units_of(arguments.value_bytes, addresses, PP_MERGE_THREADS);
    }
    if (tiles > 1)
        PP_TRY(pp_kernel_launch(&strategy->split, pp_divide_up(tiles - 1, PP_MERGE_SPLIT_THREADS),
                                &arguments, stream));
    return pp_kernel_launch(&strategy->merge, tiles, &arguments, stream);
}

parprim_status pp_cuda_plan_merge(struct pp_merge_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;

    const struct pp_merge_kernels kernels = pp_merge_kernels_for(pp_types[plan->key].bytes);
    strategy->tile_items = pp_clamp(PP_MERGE_TILE_VALUE_BYTES / pp_max(plan->value_bytes, 1), 1,
                                    kernels.max_tile_items);
    const size_t tiles = pp_divide_up(base->max_count, strategy->tile_items);
    if (tiles > INT32_MAX)
        return pp_fail(PARPRIM_ERROR_MEMORY, "%zu values of %zu bytes are more than a GPU holds",
                       base->max_count, plan->value_bytes);
    if (tiles > 1)
        base->workspace_bytes = (tiles - 1) * sizeof(pp_u64);
    plan->run = run;
    pp_describe(base, "merge of %s on the GPU: merge path, in tiles of %zu keys",
                pp_types[plan->key].name, strategy->tile_items);

    PP_TRY(pp_kernel_load(&strategy->split, base, kernels.split, PP_MERGE_SPLIT_THREADS, 0));
    return pp_kernel_load(&strategy->merge, base, kernels.merge, PP_MERGE_THREADS, 0);
}
