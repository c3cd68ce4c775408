/* Float scans and recurrences on the GPU: one launch. */
#include "kernels/block/units.h"
#include "kernels/scan/rows/rows.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/look_back.h"
#include "lib/scan/rows/rows.h"

struct strategy {
    struct pp_kernel kernel;
    struct pp_kernel array_sum; /* only for sums of F32 */
    size_t tile_items;
    size_t tile_slots;
};

static bool looks_back(const struct strategy *strategy, struct pp_rows shape)
{
    return shape.length > strategy->tile_items;
}

/* As RowTiling counts them. */
static size_t tiles_for(const struct strategy *strategy, struct pp_rows shape)
{
    if (looks_back(strategy, shape))
        return shape.rows * pp_divide_up(shape.length, strategy->tile_items);
    const size_t slot = (size_t)1 << pp_bit_length(pp_max(shape.length, 1) - 1);
    return pp_divide_up(shape.rows, strategy->tile_items / slot);
}

static parprim_status plan_tiles(parprim_plan *plan, parprim_type type, struct pp_rows most,
                                 size_t threads)
{
    PP_TRY(pp_check_gpu_count("max_count", plan->max_count));
    PP_TRY(pp_check_gpu_count("max_rows", most.rows));
    PP_TRY(pp_new_strategy(&plan->strategy, sizeof(struct strategy)));
    struct strategy *strategy = plan->strategy;
    strategy->tile_items = threads * PP_SCAN_LEAF_BYTES / pp_types[type].bytes;
    strategy->tile_slots = looks_back(strategy, most) ? tiles_for(strategy, most) : 0;
    pp_plan_tile_states(plan, strategy->tile_slots);
    return PARPRIM_OK;
}

/* Fills in `tiles`, which lies within `arguments`. */
static parprim_status launch(const parprim_plan *plan, const struct pp_kernel *kernel,
                             struct pp_rows shape, struct pp_row_tiles *tiles, void *arguments,
                             void *stream)
{
    const struct strategy *strategy = plan->strategy;
    const size_t blocks = tiles_for(strategy, shape);
    *tiles = (struct pp_row_tiles){
        .length = {shape.length, plan->count_source},
        .rows = shape.rows,
        .pitch = shape.pitch,
        .prefetch_tiles =
            shape.rows > 1 ? 0
                           : pp_gpu_of(plan->context)->multiprocessors / PP_SMS_PER_PREFETCHED_TILE,
        .backward = plan->flags & PARPRIM_BACKWARD,
    };
    if (looks_back(strategy, shape))
        PP_TRY(pp_open_tile_states(&tiles->states, plan, blocks, strategy->tile_slots, stream));
    return pp_kernel_launch_early(kernel, blocks, arguments, stream);
}

/* Whether it is one array or very long rows, with aligned vectors, which a backward scan counts
 * from a row's end. */
static bool suits_array_sum(const parprim_plan *plan, const void *out, const void *in,
                            struct pp_rows shape)
{
    const bool backward = plan->flags & PARPRIM_BACKWARD, has_rows = shape.rows > 1;
    const size_t end = backward ? shape.length * sizeof(float) : 0;
    const size_t pitch = has_rows ? shape.pitch * sizeof(float) : 0;
    return (!has_rows || shape.length >= PP_ARRAY_SUM_LEAST_ROW) &&
           !((backward || has_rows) && plan->count_source) &&
           (((uintptr_t)out + end) | ((uintptr_t)in + end) | pitch) % PP_VECTOR_BYTES == 0;
}

parprim_status pp_cuda_float_scan(const parprim_plan *plan, void *out, const void *in,
                                  struct pp_rows shape, void *stream)
{
    struct pp_float_scan_arguments arguments = {
        .out = out,
        .in = in,
        .initial = plan->carry.initial,
        .total_out = plan->carry.total_out,
        .exclusive = plan->flags & PARPRIM_EXCLUSIVE,
    };
    const struct strategy *strategy = plan->strategy;
    const bool sums_array = strategy->array_sum.address && suits_array_sum(plan, out, in, shape);
    return launch(plan, sums_array ? &strategy->array_sum : &strategy->kernel, shape,
                  &arguments.tiles, &arguments, stream);
}

parprim_status pp_cuda_plan_float_scan(parprim_plan *plan, struct pp_float_scan scan)
{
    const unsigned bytes = pp_types[scan.type].bytes;
    const enum pp_operator op = pp_operator_of(scan.op);
    PP_TRY(plan_tiles(plan, scan.type, scan.most, PP_FLOAT_SCAN_THREADS));
    pp_describe(plan, "%s %s of %s on the GPU: one pass, in tiles of %d KiB", pp_op_names[scan.op],
                plan->kind->name, pp_types[scan.type].name,
                PP_FLOAT_SCAN_THREADS * PP_SCAN_LEAF_BYTES / 1024);
    struct strategy *strategy = plan->strategy;
    if (scan.type == PARPRIM_F32 && op == PP_OP_SUM)
        PP_TRY(pp_kernel_load(&strategy->array_sum, plan,
                              pp_array_sum_kernel(plan->flags & PARPRIM_BACKWARD),
                              PP_FLOAT_SCAN_THREADS, 0));
    return pp_kernel_load(&strategy->kernel, plan,
                          bytes == 2   ? pp_scan_float_16(scan.type, op)
                          : bytes == 4 ? pp_scan_float_32(op)
                                       : pp_scan_float_64(op),
                          PP_FLOAT_SCAN_THREADS, 0);
}

static parprim_status run_recurrence(const struct pp_recurrence_plan *plan,
                                     const struct pp_recurrence_arrays *arrays, void *stream)
{
    struct pp_recurrence_arguments arguments = {
        .out = arrays->out,
        .a = arrays->a,
        .b = arrays->b,
        .initial = arrays->initial,
        .final_out = arrays->final_out,
        .one_factor = plan->base.flags & PARPRIM_ONE_FACTOR,
    };
    const struct strategy *strategy = plan->base.strategy;
    return launch(&plan->base, &strategy->kernel, arrays->shape, &arguments.tiles, &arguments,
                  stream);
}

parprim_status pp_cuda_plan_recurrence(struct pp_recurrence_plan *plan)
{
    parprim_plan *base = &plan->base;
    const size_t tile_bytes = (size_t)PP_RECURRENCE_THREADS * PP_SCAN_LEAF_BYTES;
    PP_TRY(plan_tiles(base, plan->type, plan->most, PP_RECURRENCE_THREADS));
    plan->run = run_recurrence;
    pp_describe(base, "recurrence of %s on the GPU: one pass, in tiles of %zu KiB",
                pp_types[plan->type].name, tile_bytes / 1024);
    struct strategy *strategy = base->strategy;
    return pp_kernel_load(&strategy->kernel, base, pp_recurrence_kernel(plan->type),
                          PP_RECURRENCE_THREADS,
                          base->flags & PARPRIM_ONE_FACTOR ? tile_bytes : 2 * tile_bytes);
}
