/* The steps of the inverse transform on the CPU: tasks take even parts of the nodes. */
#include "lib/host/host.h"
#include "lib/text/text.h"

struct job {
    const struct pp_inverse_arguments *state;
    enum pp_inverse_step step;
    uint32_t count;
    size_t tasks;
};

static void run_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job job = *(const struct job *)argument;
    const struct pp_inverse_arguments state = *job.state;
    const size_t end = pp_part_begin(state.count.limit, job.tasks, task + 1);
    for (size_t node = pp_part_begin(state.count.limit, job.tasks, task); node < end; node++)
        pp_inverse_visit(&state, job.step, job.count, (uint32_t)node);
}

static size_t threads_for(const parprim_plan *plan, size_t nodes)
{
    return pp_host_threads(plan->context, nodes, PP_TEXT_THREAD_ITEMS);
}

static parprim_status run(const parprim_plan *plan, enum pp_inverse_step step,
                          struct pp_inverse_arguments *state, void *stream)
{
    (void)stream;
    const size_t threads = threads_for(plan, state->count.limit);
    struct job job = {state, step, (uint32_t)pp_host_count(plan, state->count.limit),
                      pp_tasks_for(threads)};
    pp_parallel(threads, job.tasks, run_part, &job);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_inverse_bwt(struct pp_inverse_bwt_plan *plan)
{
    parprim_plan *base = &plan->text.base;
    plan->run = run;
    pp_host_prepare(base, "inverse BWT by a sort of the bytes and a list ranking",
                    threads_for(base, base->max_count));
    return PARPRIM_OK;
}
