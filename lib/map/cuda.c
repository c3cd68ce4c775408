/* Formulas on the GPU: one launch of the interpreter, shaped to the shared memory that a program
 * needs. A short program travels in the launch's arguments, and a long one stays on the device. */
#include "kernels/map/map.h"
#include "lib/cuda/kernel.h"
#include "lib/map/map.h"

struct launch {
    struct pp_kernel kernel;
    unsigned thread_items;
};

struct strategy {
    struct launch launches[PP_VARIANTS];
};

static parprim_status run(const struct pp_map_plan *plan, const struct pp_map_call *call,
                          void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    const struct launch *launch = &strategy->launches[call->variant];
    const struct pp_program *program = &plan->formula->programs[call->variant];
    struct pp_map_arguments arguments = {.count = {call->count, plan->base.count_source},
                                         .faults = plan->base.faults,
                                         .step_count = program->step_count,
                                         .slot_count = program->slot_count};
    memcpy(arguments.arrays, call->arrays, sizeof arguments.arrays);
    if (program->step_count > PP_MAP_NEAR_STEPS) {
        arguments.far_steps = (const struct pp_map_step *)plan->base.device_program.pointer +
                              (program->steps - plan->formula->programs[0].steps);
        memcpy(arguments.uniforms, call->uniforms, sizeof arguments.uniforms);
    } else {
        for (size_t i = 0; i < program->step_count; i++) {
            arguments.near_steps[i] = program->steps[i];
            arguments.near_steps[i].value = pp_map_immediate(call, &program->steps[i]);
        }
    }
    const size_t block_items = (size_t)launch->kernel.threads * launch->thread_items;
    return pp_kernel_launch(&launch->kernel, pp_divide_up(call->count, block_items), &arguments,
                            stream);
}

static size_t warp_bytes(const struct pp_program *program, unsigned thread_items)
{
    return sizeof(uint32_t) * PP_WARP_THREADS * thread_items * program->slot_count;
}

/* Blocks shrink as their warps grow, so that little of a multiprocessor's memory is left over. */
static parprim_status load(const parprim_plan *plan, const struct pp_program *program,
                           struct launch *launch)
{
    const struct pp_gpu *gpu = pp_gpu_of(plan->context);
    const size_t room = gpu->shared_bytes;
    const bool many_fit = PP_MAP_LEAST_WARPS * warp_bytes(program, PP_MAP_MANY_ITEMS) <= room;
    const bool many_fill = plan->max_count >= (size_t)gpu->multiprocessors * PP_MAP_FILLING_WARPS *
                                                  PP_WARP_THREADS * PP_MAP_MANY_ITEMS;
    launch->thread_items = many_fit && many_fill ? PP_MAP_MANY_ITEMS : PP_MAP_FEW_ITEMS;
    const size_t bytes = warp_bytes(program, launch->thread_items);
    const size_t warps =
        pp_clamp(room / PP_MAP_LEAST_BLOCKS / bytes, 1, PP_MAP_THREADS / PP_WARP_THREADS);
    const size_t block_items = warps * PP_WARP_THREADS * launch->thread_items;
    if (plan->max_count / block_items >= INT32_MAX)
        return pp_fail(PARPRIM_ERROR_MEMORY, "max_count %zu is more than a GPU holds",
                       plan->max_count);
    return pp_kernel_load(&launch->kernel, plan, pp_map_kernel(launch->thread_items),
                          (unsigned)warps * PP_WARP_THREADS, warps * bytes);
}

parprim_status pp_cuda_plan_map(struct pp_map_plan *plan)
{
    parprim_plan *base = &plan->base;
    const struct pp_program *programs = plan->formula->programs;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;
    size_t steps = 0, most_steps = 0;
    for (size_t i = 0; i < PP_VARIANTS; i++) {
        PP_TRY(load(base, &programs[i], &strategy->launches[i]));
        steps += programs[i].step_count;
        most_steps = pp_max(most_steps, programs[i].step_count);
    }
    plan->run = run;
    pp_describe(base, "formula on the GPU: %u steps in %u slots, on %u items a thread",
                programs[PP_USUAL].step_count, programs[PP_USUAL].slot_count,
                strategy->launches[PP_USUAL].thread_items);
    return most_steps > PP_MAP_NEAR_STEPS
               ? pp_plan_upload_program(base, programs[0].steps, steps * sizeof(struct pp_map_step))
               : PARPRIM_OK;
}
