/* The tridiagonal solver on the CPU: threads share out short systems, or the runs of long ones. */
#include "lib/linear/tridiagonal/host.h"

enum { PP_TRIDIAGONAL_THREAD_RUNS = 1 << 10 }; /* the fewest that pay for a thread */

struct job {
    const struct pp_tridiagonal_pass *pass;
    pp_pass_part *work;
    size_t tasks;
};

static void run_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job *job = argument;
    const size_t unit = job->pass->task == PP_SOLVE_SHORT ? job->pass->system_runs : 1;
    const size_t units = job->pass->runs / unit;
    job->work(job->pass, unit * pp_part_begin(units, job->tasks, task),
              unit * pp_part_begin(units, job->tasks, task + 1));
}

static size_t threads_for(const struct pp_tridiagonal_plan *plan, size_t runs)
{
    return pp_host_threads(plan->base.context, runs, PP_TRIDIAGONAL_THREAD_RUNS);
}

static parprim_status run(const struct pp_tridiagonal_plan *plan,
                          const struct pp_tridiagonal_pass *pass, void *stream)
{
    (void)stream;
    const size_t threads = threads_for(plan, pass->runs);
    struct job job = {pass, plan->type == PARPRIM_F32 ? pp_pass_part_f32 : pp_pass_part_f64,
                      pp_tasks_for(threads)};
    pp_parallel(threads, job.tasks, run_part, &job);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_tridiagonal(struct pp_tridiagonal_plan *plan)
{
    const size_t runs = pp_divide_up(plan->max_length, PP_RUN_EQUATIONS) * plan->max_systems;
    plan->run = run;
    pp_host_prepare(&plan->base, "partition method, then cyclic reduction",
                    threads_for(plan, runs));
    return PARPRIM_OK;
}
