/* The steps of prefix doubling on the CPU: tasks take even parts of the text or the list. */
#include "lib/host/host.h"
#include "lib/text/text.h"

struct job {
    const struct pp_suffix_arguments *state;
    enum pp_suffix_step step;
    uint32_t count;
    uint32_t items; /* of this step: the text's or the list's */
    size_t tasks;
};

static struct pp_suffix_aggregate reduce_part(const struct pp_suffix_arguments *state,
                                              uint32_t listed, uint32_t begin, uint32_t end)
{
    struct pp_suffix_aggregate aggregate = {0};
    for (uint32_t at = begin; at < end; at++)
        aggregate = pp_suffix_combine(aggregate,
                                      pp_suffix_aggregate_of(pp_suffix_at(state, listed, at), at));
    return aggregate;
}

static void regroup_part(const struct pp_suffix_arguments *state, uint32_t listed, uint32_t begin,
                         uint32_t end, struct pp_suffix_aggregate so_far)
{
    for (uint32_t at = begin; at < end; at++) {
        const struct pp_listed_suffix suffix = pp_suffix_at(state, listed, at);
        so_far = pp_suffix_combine(so_far, pp_suffix_aggregate_of(suffix, at));
        pp_suffix_regroup(state, suffix, so_far);
    }
}

static void run_part(void *argument, size_t task, size_t unused)
{
    (void)unused;
    const struct job job = *(const struct job *)argument;
    const struct pp_suffix_arguments state = *job.state;
    const uint32_t begin = (uint32_t)pp_part_begin(job.items, job.tasks, task);
    const uint32_t end = (uint32_t)pp_part_begin(job.items, job.tasks, task + 1);
    switch (job.step) {
    case PP_SUFFIX_LIST_ALL:
        for (uint32_t at = begin; at < end; at++)
            pp_suffix_list(&state, job.count, at);
        break;
    case PP_SUFFIX_REDUCE:
        state.aggregates[task] = reduce_part(&state, job.items, begin, end);
        break;
    case PP_SUFFIX_REGROUP:
        regroup_part(&state, job.items, begin, end, state.aggregates[task]);
        break;
    case PP_SUFFIX_LIST_KEPT:
        for (uint32_t at = begin; at < end; at++)
            pp_suffix_list_kept(&state, job.count, at);
        break;
    default:
        for (uint32_t at = begin; at < end; at++)
            pp_suffix_transform(&state, job.count, at);
    }
}

/* An exclusive scan of the tasks' aggregates. */
static void scan_aggregates(const struct pp_suffix_arguments *state, size_t tasks)
{
    struct pp_suffix_aggregate earlier = {0};
    for (size_t task = 0; task < tasks; task++) {
        const struct pp_suffix_aggregate own = state->aggregates[task];
        state->aggregates[task] = earlier;
        earlier = pp_suffix_combine(earlier, own);
    }
    *state->kept_count = earlier.tied;
}

static size_t threads_for(const struct pp_suffix_plan *plan, size_t items)
{
    return pp_host_threads(plan->text.base.context, items, PP_TEXT_THREAD_ITEMS);
}

static parprim_status run(const struct pp_suffix_plan *plan, enum pp_suffix_step step,
                          struct pp_suffix_arguments *state, void *stream)
{
    (void)stream;
    struct job job = {state, step,
                      .count = (uint32_t)pp_host_count(&plan->text.base, state->count.limit)};
    const bool reads_list = step != PP_SUFFIX_TRANSFORM && state->depth > 0;
    job.items = reads_list ? (uint32_t)*state->listed.source : job.count;
    const size_t threads = threads_for(plan, job.items);
    job.tasks = pp_tasks_for(threads);
    pp_parallel(threads, job.tasks, run_part, &job);
    if (step == PP_SUFFIX_REDUCE)
        scan_aggregates(state, job.tasks);
    if (step == PP_SUFFIX_TRANSFORM && job.count == 0)
        *state->index_out = 0;
    return PARPRIM_OK;
}

parprim_status pp_host_plan_suffixes(struct pp_suffix_plan *plan)
{
    const size_t threads = threads_for(plan, plan->text.base.max_count);
    plan->aggregates = pp_tasks_for(threads);
    plan->run = run;
    pp_host_prepare(&plan->text.base, "prefix doubling", threads);
    return PARPRIM_OK;
}
