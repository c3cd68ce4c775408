/* Reductions on the GPU: launches that leave totals in the workspace, then one for the results. */
#include "kernels/reduce/reduce.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/operation.h"
#include "lib/reduce/reduce.h"

struct strategy {
    struct pp_kernel totals, results;
    struct pp_totals_formats formats;
};

static size_t tiles_for(const struct pp_reduce_plan *plan, size_t count)
{
    return pp_divide_up(count, pp_reduce_tile_items(plan));
}

/* Does nothing for one tile, which the last launch reads itself. */
static parprim_status total_tiles(const struct pp_reduce_plan *plan,
                                  const struct pp_reduce_arrays *arrays, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    const size_t tiles = tiles_for(plan, arrays->count);
    struct pp_reduce_tiles_arguments arguments = {
        .out = {plan->base.workspace, strategy->formats.total},
        .in = {arrays->in, strategy->formats.in},
        .count = {arrays->count, plan->base.count_source},
        .tile_items = (uint32_t)pp_reduce_tile_items(plan),
    };
    return tiles > 1 ? pp_kernel_launch(&strategy->totals, tiles, &arguments, stream) : PARPRIM_OK;
}

static parprim_status reduce_array(const struct pp_reduce_plan *plan,
                                   const struct pp_reduce_arrays *arrays, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    struct pp_reduce_tiles_arguments arguments = {
        .out = {arrays->out, strategy->formats.out},
        .in = {arrays->in, strategy->formats.in},
        .initial = {plan->base.carry.initial, strategy->formats.accumulator},
        .count = {arrays->count, plan->base.count_source},
    };
    if (tiles_for(plan, arrays->count) > 1) {
        arguments.in = (struct pp_typed_input){plan->base.workspace, strategy->formats.total};
        arguments.count_shift = (uint32_t)__builtin_ctzll(pp_reduce_tile_items(plan));
    }
    PP_TRY(total_tiles(plan, arrays, stream));
    return pp_kernel_launch(&strategy->totals, 1, &arguments, stream);
}

static parprim_status reduce_to_index(const struct pp_reduce_plan *plan,
                                      const struct pp_reduce_arrays *arrays, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    struct pp_reduce_locate_arguments arguments = {
        .value_out = {arrays->out, strategy->formats.out},
        .index_out = arrays->index_out,
        .in = {arrays->in, strategy->formats.in},
        .tile_totals = plan->base.workspace,
        .count = {arrays->count, plan->base.count_source},
        .tile_items = (uint32_t)pp_reduce_tile_items(plan),
        .index_bytes = (uint32_t)pp_index_bytes(&plan->base),
    };
    PP_TRY(total_tiles(plan, arrays, stream));
    return pp_kernel_launch(&strategy->results, 1, &arguments, stream);
}

static parprim_status build_tree(const struct pp_reduce_plan *plan,
                                 const struct pp_reduce_arrays *arrays, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    struct pp_reduce_tree_arguments arguments = {
        plan->base.workspace, {arrays->in, strategy->formats.in}, arrays->count};
    while (arguments.count >= PP_REDUCE_FAN) {
        const size_t blocks = pp_divide_up(arguments.count / PP_REDUCE_FAN, PP_REDUCE_THREADS);
        PP_TRY(pp_kernel_launch(&strategy->totals, blocks, &arguments, stream));
        for (int level = 0; level < PP_TREE_BLOCK_LEVELS; level++) {
            arguments.count /= PP_REDUCE_FAN;
            arguments.in = (struct pp_typed_input){arguments.levels, strategy->formats.total};
            arguments.levels = pp_part(arguments.levels, pp_level_bytes(plan, arguments.count));
        }
    }
    return PARPRIM_OK;
}

static parprim_status reduce_segments(const struct pp_reduce_plan *plan,
                                      const struct pp_reduce_arrays *arrays, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    struct pp_reduce_segments_arguments arguments = {
        .out = {arrays->out, strategy->formats.out},
        .in = {arrays->in, strategy->formats.in},
        .levels = plan->base.workspace,
        .offsets = arrays->offsets,
        .count = arrays->count,
        .segments = arrays->segments,
        .offset_bytes = (uint32_t)pp_index_bytes(&plan->base),
        .faults = plan->base.faults,
    };
    PP_TRY(build_tree(plan, arrays, stream));
    return pp_kernel_launch(&strategy->results, pp_divide_up(arrays->segments, PP_REDUCE_THREADS),
                            &arguments, stream);
}

parprim_status pp_cuda_plan_reduce(struct pp_reduce_plan *plan)
{
    static const char *const descriptions[] = {
        [PP_REDUCE_ARRAY] = "totals of tiles, then of those",
        [PP_REDUCE_TO_INDEX] = "totals of tiles, then a search of the best",
        [PP_REDUCE_SEGMENTS] = "a reduction tree, then a thread for each segment"};
    parprim_plan *base = &plan->base;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_check_gpu_count("max_segments", plan->max_segments));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;
    strategy->formats = pp_totals_formats_of(plan->out, plan->in, plan->op, base->flags);
    const struct pp_monoid monoid = strategy->formats.monoid;
    pp_describe(base, "%s %s of %s on the GPU: %s", pp_op_names[plan->op], base->kind->name,
                pp_types[plan->in].name, descriptions[plan->reduction]);

    if (plan->reduction == PP_REDUCE_SEGMENTS) {
        plan->run = reduce_segments;
        PP_TRY(pp_kernel_load(&strategy->totals, base, pp_reduce_tree_kernel(monoid),
                              PP_REDUCE_THREADS, 0));
        return pp_kernel_load(&strategy->results, base, pp_reduce_segments_kernel(monoid),
                              PP_REDUCE_THREADS, 0);
    }
    plan->run = reduce_array;
    if (plan->reduction == PP_REDUCE_TO_INDEX) {
        plan->run = reduce_to_index;
        PP_TRY(pp_kernel_load(&strategy->results, base, pp_reduce_locate_kernel(monoid),
                              PP_REDUCE_LOCATE_THREADS, 0));
    }
    return pp_kernel_load(&strategy->totals, base, pp_reduce_tiles_kernel(monoid),
                          PP_REDUCE_THREADS, 0);
}
