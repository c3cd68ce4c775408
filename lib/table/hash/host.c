/* The steps of id tables and hashing on the CPU: threads take even parts. */
#include "lib/table/hash/hash.h"

#include "lib/host/host.h"

enum { THREAD_ITEMS = 16 << 10 }; /* the fewest that pay for a thread */

struct job {
    const struct pp_hash_arguments *call;
    size_t items, tasks;
};

static void run_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    struct job *job = argument;
    const struct pp_hash_arguments call = *job->call; /* which no store can then alias */
    pp_run_step(&call, pp_part_begin(job->items, job->tasks, task),
                pp_part_begin(job->items, job->tasks, task + 1), 1);
}

static size_t threads_for(const struct pp_hash_plan *plan, size_t items)
{
    return pp_host_threads(plan->base.context, items, THREAD_ITEMS);
}

static parprim_status run(const struct pp_hash_plan *plan, struct pp_hash_arguments *call,
                          size_t most_items, void *stream)
{
    (void)most_items;
    (void)stream;
    struct job job = {call, .items = pp_batch_count(call)};
    /* A batch may outnumber the table, for whose size the workers were started. */
    const size_t threads = threads_for(plan, pp_min(job.items, plan->base.max_count));
    job.tasks = pp_tasks_for(threads);
    pp_parallel(threads, job.tasks, run_part, &job);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_hash(struct pp_hash_plan *plan)
{
    plan->run = run;
    pp_host_prepare(&plan->base, "hash of even parts", threads_for(plan, plan->base.max_count));
    return PARPRIM_OK;
}
