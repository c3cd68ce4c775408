/* The random stream on the CPU, a row at a time: a loop of constant length vectorises. */
#include "lib/random/random.h"

#include "kernels/random/stream.h"
#include "lib/host/host.h"

enum { PP_RANDOM_THREAD_WORDS = 16 << 10 }; /* the fewest that pay for a thread */

enum { ROW_WORDS = PP_RANDOM_ROW_GROUPS * PP_RANDOM_GROUP_WORDS };

struct job {
    uint32_t *out;
    uint32_t seed;
    size_t count, tasks;
};

static void generate_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job job = *(const struct job *)argument;
    const uint32_t width = pp_random_width(job.count);
    const size_t rows = pp_divide_up(job.count, ROW_WORDS);
    const size_t end = pp_part_begin(rows, job.tasks, task + 1);
    for (size_t row = pp_part_begin(rows, job.tasks, task); row < end; row++) {
        uint32_t groups[PP_RANDOM_ROW_GROUPS][PP_RANDOM_GROUP_WORDS];
        for (uint32_t column = 0; column < PP_RANDOM_ROW_GROUPS; column++)
            pp_random_group(groups[column], job.seed, width, (uint32_t)row, column);
        memcpy(job.out + row * ROW_WORDS, groups,
               pp_min(job.count - row * ROW_WORDS, ROW_WORDS) * sizeof *job.out);
    }
}

static size_t threads_for(const struct pp_random_plan *plan, size_t count)
{
    return pp_host_threads(plan->base.context, count, PP_RANDOM_THREAD_WORDS);
}

static parprim_status run(const struct pp_random_plan *plan, uint32_t *out, uint32_t seed,
                          size_t count, void *stream)
{
    (void)stream;
    struct job job = {out, seed, .count = pp_host_count(&plan->base, count)};
    const size_t threads = threads_for(plan, job.count);
    job.tasks = pp_tasks_for(threads);
    pp_parallel(threads, job.tasks, generate_part, &job);
    return PARPRIM_OK;
}

parprim_status pp_host_plan_random(struct pp_random_plan *plan)
{
    plan->run = run;
    pp_host_prepare(&plan->base, "random words", threads_for(plan, plan->base.max_count));
    return PARPRIM_OK;
}
