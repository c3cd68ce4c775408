/* The tridiagonal solver on the GPU: a launch for each pass. */
#include "kernels/linear/tridiagonal/tridiagonal.h"
#include "lib/cuda/kernel.h"
#include "lib/linear/tridiagonal/tridiagonal.h"

static size_t shared_bytes(const struct pp_tridiagonal_plan *plan, size_t threads)
{
    return threads * PP_TRIDIAGONAL_SHARED_ITEMS * pp_types[plan->type].bytes;
}

static parprim_status run(const struct pp_tridiagonal_plan *plan,
                          const struct pp_tridiagonal_pass *pass, void *stream)
{
    size_t threads = PP_TRIDIAGONAL_THREADS;
    size_t block_runs = threads;
    if (pass->task == PP_WRITE_REDUCED) {
        block_runs -= PP_TRIDIAGONAL_SPARE_THREADS;
    } else if (pass->task == PP_SOLVE_SHORT) {
        threads = pp_min(pp_round_up(pp_round_up(threads, pass->system_runs), PP_WARP_THREADS),
                         PP_SHORT_SYSTEM_RUNS);
        block_runs = threads - threads % pass->system_runs;
    }
    struct pp_kernel kernel = *(const struct pp_kernel *)plan->base.strategy;
    kernel.threads = (unsigned)threads;
    kernel.shared_bytes = shared_bytes(plan, threads);
    struct pp_tridiagonal_arguments arguments = {*pass, (uint32_t)block_runs};
    return pp_kernel_launch(&kernel, pp_divide_up(pass->runs, block_runs), &arguments, stream);
}

parprim_status pp_cuda_plan_tridiagonal(struct pp_tridiagonal_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_check_gpu_count("max_length times max_systems", base->max_count));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct pp_kernel)));
    plan->run = run;
    pp_describe(base,
                "tridiagonal systems of %s on the GPU: partitions of %d, then cyclic reduction",
                pp_types[plan->type].name, PP_RUN_EQUATIONS);
    return pp_kernel_load(base->strategy, base, pp_tridiagonal_kernel(pp_types[plan->type].bytes),
                          PP_SHORT_SYSTEM_RUNS, shared_bytes(plan, PP_SHORT_SYSTEM_RUNS));
}
