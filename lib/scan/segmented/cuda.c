/* Segmented scans on the GPU: one launch, after one that marks the heads in a bitmap unless they
 * are flags of one byte or the starts of rows. */
#include "kernels/scan/segmented/segmented.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/look_back.h"
#include "lib/cuda/operation.h"
#include "lib/scan/segmented/segmented.h"

struct strategy {
    struct pp_kernel scan, mark;
    struct pp_totals_formats formats;
    size_t bitmap_at; /* in the workspace, after the tile states */
};

static bool needs_bitmap(const struct pp_segmented_scan_plan *plan)
{
    return plan->source == PP_HEAD_KEYS || plan->source == PP_HEAD_OFFSETS ||
           (plan->source == PP_HEAD_FLAGS && plan->head_type != PARPRIM_U8);
}

static size_t bitmap_bytes(size_t count)
{
    return pp_divide_up(count, 32) * sizeof(uint32_t);
}

static size_t tiles_for(const struct strategy *strategy, size_t count)
{
    const size_t bytes = count * strategy->formats.monoid.bytes;
    return pp_max(pp_divide_up(bytes, PP_SEGMENTED_TILE_BYTES), 1);
}

static parprim_status mark_heads(const struct pp_segmented_scan_plan *plan,
                                 struct pp_segmented_scan_arguments *scan, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    struct pp_mark_arguments arguments = {NULL, scan->heads, scan->count,
                                          pp_sort_order(plan->head_type, false), plan->base.faults};
    if (scan->count.limit > 0)
        arguments.bitmap = pp_part(plan->base.workspace, strategy->bitmap_at);
    size_t blocks = pp_divide_up(scan->count.limit, PP_MARK_BLOCK_KEYS);
    if (plan->source == PP_HEAD_OFFSETS) {
        if (arguments.bitmap)
            PP_TRY(pp_cuda_zero(arguments.bitmap, bitmap_bytes(scan->count.limit), stream));
        blocks = pp_divide_up(scan->heads.segments, PP_MARK_THREADS);
    }
    scan->bitmap = arguments.bitmap;
    return pp_kernel_launch(&strategy->mark, blocks, &arguments, stream);
}

static parprim_status run(const struct pp_segmented_scan_plan *plan,
                          const struct pp_segmented_arrays *arrays, void *stream)
{
    const parprim_plan *base = &plan->base;
    const struct strategy *strategy = base->strategy;
    const struct pp_totals_formats *formats = &strategy->formats;
    struct pp_segmented_scan_arguments arguments = {
        .out = {arrays->out, formats->out},
        .in = {arrays->in, formats->in},
        .initial = {base->carry.initial, formats->accumulator},
        .total_out = {base->carry.total_out, formats->accumulator},
        .keys_out = arrays->keys_out,
        .count_out = arrays->count_out,
        .heads = arrays->heads,
        .count = {arrays->count, base->count_source},
        .operation = formats->monoid,
        .prefetch_tiles = pp_gpu_of(base->context)->multiprocessors,
        .exclusive = base->flags & PARPRIM_EXCLUSIVE,
        .backward = base->flags & PARPRIM_BACKWARD,
    };
    const size_t tiles = tiles_for(strategy, arrays->count);
    if (arrays->heads.source == PP_HEAD_OFFSETS || (needs_bitmap(plan) && arrays->count > 0))
        PP_TRY(mark_heads(plan, &arguments, stream));
    if (arrays->count == 0 && !arrays->count_out && !base->carry.total_out)
        return PARPRIM_OK;
    PP_TRY(pp_open_tile_states(&arguments.states, base, tiles, tiles_for(strategy, base->max_count),
                               stream));
    return pp_kernel_launch(&strategy->scan, tiles, &arguments, stream);
}

static parprim_status run_float_rows(const struct pp_segmented_scan_plan *plan,
                                     const struct pp_segmented_arrays *arrays, void *stream)
{
    return pp_cuda_float_scan(&plan->base, arrays->out, arrays->in, pp_rows_of(arrays), stream);
}

parprim_status pp_cuda_plan_segmented_scan(struct pp_segmented_scan_plan *plan)
{
    parprim_plan *base = &plan->base;
    if (pp_has_float_rows(plan)) {
        plan->run = run_float_rows;
        return pp_cuda_plan_float_scan(base, pp_float_rows_of(plan));
    }
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    if (plan->source == PP_HEAD_OFFSETS)
        PP_TRY(pp_check_gpu_count("max_segments", plan->max_segments));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;
    strategy->formats = pp_totals_formats_of(plan->out, plan->in, plan->op, base->flags);
    pp_plan_tile_states(base, tiles_for(strategy, base->max_count));
    plan->run = run;
    pp_describe(base, "%s %s of %s on the GPU: %sone pass, in tiles of %d KiB",
                pp_op_names[plan->op], base->kind->name, pp_types[plan->in].name,
                needs_bitmap(plan) ? "a bitmap of heads, then " : "",
                PP_SEGMENTED_TILE_BYTES / 1024);

    if (needs_bitmap(plan)) {
        strategy->bitmap_at = pp_add_part(&base->workspace_bytes, bitmap_bytes(base->max_count));
        PP_TRY(pp_kernel_load(&strategy->mark, base,
                              pp_mark_kernel(plan->source, pp_types[plan->head_type].bytes),
                              PP_MARK_THREADS, 0));
    }
    return pp_kernel_load(&strategy->scan, base, pp_segmented_scan_kernel(strategy->formats.monoid),
                          PP_SEGMENTED_THREADS, 0);
}
