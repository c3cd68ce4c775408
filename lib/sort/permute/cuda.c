/* Gather, scatter and copy on the GPU: one launch. */
#include "kernels/sort/permute/locked_scatter.h"
#include "kernels/sort/permute/permute.h"
#include "lib/cuda/kernel.h"
#include "lib/sort/permute/permute.h"

struct strategy {
    struct pp_kernel single_units, one_row, rows, copy;
    struct pp_kernel locked_scatter; /* only if the plan may mix items */
};

static parprim_status launch(const struct pp_kernel *kernel, size_t units,
                             struct pp_permute_arguments *arguments, void *stream)
{
    PP_TRY(pp_check_gpu_count("the number of words to move", units));
    return pp_kernel_launch(kernel, pp_divide_up(units, PP_PERMUTE_TILE_UNITS), arguments, stream);
}

static parprim_status launch_locked_scatter(const struct pp_kernel *kernel,
                                            const struct pp_permute_arguments *scatter,
                                            void *stream)
{
    const size_t batch_items =
        pp_clamp(PP_SCATTER_BATCH_UNITS / scatter->units.per_item, 1, PP_PERMUTE_THREADS);
    struct pp_locked_scatter_arguments arguments = {
        .out = scatter->out,
        .in = scatter->in,
        .indices = scatter->indices,
        .count = scatter->length,
        .out_count = scatter->indexed_length,
        .item_bytes = scatter->out_item_bytes,
        .index_bytes = scatter->index_bytes,
        .batch_items = (uint32_t)batch_items,
        .units = scatter->units,
    };
    const size_t batches = pp_divide_up(scatter->length.limit, batch_items);
    return pp_kernel_launch(kernel, pp_min(batches, kernel->resident_blocks), &arguments, stream);
}

static bool copies_one_run(const struct pp_permutation *permutation, const struct pp_shape *shape)
{
    if (permutation->indices || permutation->in_item_bytes != permutation->item_bytes)
        return false;
    return shape->rows == 1 ||
           (permutation->out_pitch == shape->length && permutation->in_pitch == shape->length &&
            permutation->indexed_length >= shape->length);
}

static parprim_status run(const struct pp_permute_plan *plan,
                          const struct pp_permutation *permutation, const struct pp_shape *shape,
                          void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    const uintptr_t addresses = (uintptr_t)permutation->out | (uintptr_t)permutation->in;
    const size_t count = shape->rows * shape->length;
    struct pp_permute_arguments arguments = {
        .out = permutation->out,
        .in = permutation->in,
        .indices = permutation->indices,
        .offsets = shape->offsets,
        .length = {shape->length, plan->base.count_source},
        .rows = shape->rows,
        .segments = shape->segments,
        .indexed_length = permutation->indexed_length,
        .out_row_bytes = permutation->out_pitch * permutation->item_bytes,
        .in_row_bytes = permutation->in_pitch * permutation->in_item_bytes,
        .index_pitch = permutation->index_pitch,
        .out_item_bytes = (uint32_t)permutation->item_bytes,
        .in_item_bytes = (uint32_t)permutation->in_item_bytes,
        .index_bytes = (uint32_t)permutation->index_bytes,
        .offset_bytes = (uint32_t)shape->offset_bytes,
        .scatters = permutation->scatters,
    };
    if (copies_one_run(permutation, shape)) {
        if (shape->rows > 1)
            arguments.length.limit = arguments.indexed_length = count;
        arguments.units.bytes = pp_unit_dividing(addresses);
        return launch(&strategy->copy,
                      pp_divide_up(count * permutation->item_bytes, arguments.units.bytes),
                      &arguments, stream);
    }
    arguments.units = pp_units_of(arguments.out_item_bytes, addresses | arguments.in_item_bytes,
                                  PP_PERMUTE_THREADS);
    if (plan->may_mix_items && arguments.units.per_item > 1)
        return launch_locked_scatter(&strategy->locked_scatter, &arguments, stream);
    const struct pp_kernel *kernel = &strategy->rows;
    if (shape->rows == 1 && permutation->indices)
        kernel = arguments.units.per_item == 1 ? &strategy->single_units : &strategy->one_row;
    return launch(kernel, count * arguments.units.per_item, &arguments, stream);
}

parprim_status pp_cuda_plan_permute(struct pp_permute_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;

    plan->run = run;
    pp_describe(base, "permutation on the GPU: one pass, in words of up to %d bytes%s",
                PP_VECTOR_BYTES, plan->may_mix_items ? ", locking items of several words" : "");

    const struct pp_permute_kernels kernels = pp_all_permute_kernels();
    PP_TRY(
        pp_kernel_load(&strategy->single_units, base, kernels.single_units, PP_PERMUTE_THREADS, 0));
    PP_TRY(pp_kernel_load(&strategy->one_row, base, kernels.one_row, PP_PERMUTE_THREADS, 0));
    PP_TRY(pp_kernel_load(&strategy->rows, base, kernels.rows, PP_PERMUTE_THREADS, 0));
    /* Only a run knows the arrays' alignment, and so whether an item is one word. */
    if (plan->may_mix_items)
        PP_TRY(pp_kernel_load(&strategy->locked_scatter, base, pp_locked_scatter_kernel(),
                              PP_PERMUTE_THREADS, 0));
    return pp_kernel_load(&strategy->copy, base, kernels.copy, PP_PERMUTE_THREADS, 0);
}
