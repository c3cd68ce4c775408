/* Scan on the GPU: one launch. */
#include "kernels/scan/scan.h"
#include "lib/core/operands.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/look_back.h"
#include "lib/cuda/operation.h"
#include "lib/scan/rows/rows.h"
#include "lib/scan/scan.h"

struct strategy {
    struct pp_kernel kernel;
    struct pp_operation operation;
    size_t tile_slots;
};

/* The kernel may put up to a vector of padding first, to align the others. */
static size_t tiles_for(size_t count, parprim_type type)
{
    return pp_divide_up(count * pp_types[type].bytes + PP_VECTOR_BYTES - 1, PP_SCAN_TILE_BYTES);
}

static parprim_status run(const struct pp_scan_plan *plan, void *out, const void *in, size_t count,
                          void *stream)
{
    const parprim_plan *base = &plan->base;
    const struct strategy *strategy = base->strategy;
    const size_t tiles = tiles_for(count, plan->type);
    struct pp_scan_arguments arguments = {
        .out = out,
        .in = in,
        .initial = base->carry.initial,
        .total_out = base->carry.total_out,
        .count = {count, base->count_source},
        .order = strategy->operation.order,
        .identity = pp_identity_of(plan->type, plan->op, base->flags),
        .neutral = pp_neutral_of(plan->type, plan->op),
        .prefetch_tiles = pp_gpu_of(base->context)->multiprocessors,
        .exclusive = base->flags & PARPRIM_EXCLUSIVE,
        .backward = base->flags & PARPRIM_BACKWARD,
    };
    PP_TRY(pp_open_tile_states(&arguments.states, base, tiles, strategy->tile_slots, stream));
    return pp_kernel_launch_early(&strategy->kernel, tiles, &arguments, stream);
}

static parprim_status run_rounded(const struct pp_scan_plan *plan, void *out, const void *in,
                                  size_t count, void *stream)
{
    return pp_cuda_float_scan(&plan->base, out, in, (struct pp_rows){count, 1, count}, stream);
}

static const void *kernel_for(parprim_type type, enum pp_operator op)
{
    const unsigned bytes = pp_types[type].bytes;
    if (bytes < 4)
        return bytes == 1 ? pp_scan_integer_8(op) : pp_scan_integer_16(op);
    return bytes == 4 ? pp_scan_integer_32(op) : pp_scan_integer_64(op);
}

parprim_status pp_cuda_plan_scan(struct pp_scan_plan *plan)
{
    parprim_plan *base = &plan->base;
    if (pp_rounds(plan->type, plan->op)) {
        plan->run = run_rounded;
        return pp_cuda_plan_float_scan(
            base, (struct pp_float_scan){plan->type, plan->op, {base->max_count, 1, 0}});
    }
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;

    strategy->tile_slots = tiles_for(base->max_count, plan->type);
    pp_plan_tile_states(base, strategy->tile_slots);
    plan->run = run;
    pp_describe(base, "%s scan of %s on the GPU: one pass, in tiles of %d KiB",
                pp_op_names[plan->op], pp_types[plan->type].name, PP_SCAN_TILE_BYTES / 1024);

    strategy->operation = pp_operation_of(pp_number_of(plan->type), plan->op);
    return pp_kernel_load(&strategy->kernel, base, kernel_for(plan->type, strategy->operation.op),
                          PP_SCAN_THREADS, 0);
}
