/* Select on the GPU: one launch, after one that counts if the rejected items are kept too. */
#include "kernels/select/select.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/look_back.h"
#include "lib/select/select.h"

/* A power of two, so that the flags of all tiles are aligned alike. */
static uint32_t tile_items(const struct pp_select_plan *plan)
{
    uint32_t items = PP_SELECT_THREADS * PP_SELECT_ROWS(pp_types[plan->tested_type].bytes);
    while (items > 1 && items * plan->out_item_bytes > PP_SELECT_TILE_BYTES)
        items /= 2;
    return items;
}

static size_t tiles_for(const struct pp_select_plan *plan, size_t count)
{
    return pp_max(pp_divide_up(count, tile_items(plan)), 1);
}

static parprim_status run(const struct pp_select_plan *plan, const struct pp_selection *data,
                          void *stream)
{
    const parprim_plan *base = &plan->base;
    const struct pp_comparison *comparison = &data->comparison;
    struct pp_select_arguments arguments = {
        .out = data->out,
        .run_lengths_out = data->run_lengths_out,
        .count_out = data->count_out,
        .in = data->in,
        .tested = data->tested,
        .count = {data->count, base->count_source},
        .units = pp_units_of((uint32_t)plan->out_item_bytes,
                             (uintptr_t)data->out | (uintptr_t)data->in, PP_SELECT_THREADS),
        .order = pp_sort_order(plan->tested_type, false),
        .value = {comparison->value[0], comparison->value[1]},
        .tile_items = tile_items(plan),
        .prefetch_tiles = pp_gpu_of(base->context)->multiprocessors,
        .tested_bytes = pp_types[plan->tested_type].bytes,
        .index_bytes = (uint32_t)pp_index_bytes(base),
        .pass = PP_SELECT_KEEP,
        .keeps_less = comparison->less,
        .keeps_equal = comparison->equal,
        .keeps_greater = comparison->greater,
        .keeps_nan = comparison->nan,
        .keeps_run_heads = plan->rule == PP_SELECT_RUN_HEADS,
        .indices = base->flags & PARPRIM_INDICES,
        .backward = base->flags & PARPRIM_BACKWARD,
    };
    const size_t tiles = tiles_for(plan, data->count);
    PP_TRY(pp_open_tile_states(&arguments.states, base, tiles, tiles_for(plan, base->max_count),
                               stream));
    if (base->flags & PARPRIM_KEEP_REJECTED) {
        arguments.pass = PP_SELECT_COUNT;
        PP_TRY(pp_kernel_launch(base->strategy, tiles, &arguments, stream));
        arguments.pass = PP_SELECT_PARTITION;
    }
    return pp_kernel_launch(base->strategy, tiles, &arguments, stream);
}

parprim_status pp_cuda_plan_select(struct pp_select_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(
        pp_check_gpu_count("the number of words to move",
                           base->max_count * pp_divide_up(plan->out_item_bytes, PP_VECTOR_BYTES)));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct pp_kernel)));
    pp_plan_tile_states(base, tiles_for(plan, base->max_count));
    plan->run = run;
    pp_describe(base, "%s on the GPU: %sone pass, in tiles of %u items", base->kind->name,
                base->flags & PARPRIM_KEEP_REJECTED ? "a count, then " : "", tile_items(plan));

    const void *kernel = plan->rule == PP_SELECT_FLAGGED
                             ? pp_select_flagged_kernel()
                             : pp_select_typed_kernel(pp_types[plan->tested_type].bytes);
    return pp_kernel_load(base->strategy, base, kernel, PP_SELECT_THREADS, 0);
}
