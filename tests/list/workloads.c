/* The workload of list ranking. */
#include "tests/list/reference.h"
#include "tests/support/workload.h"

static void plan_list_rank(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_list_rank(context, &job->plan, job->max_count, 0));
}

/* A graph keeps its head, so that is always node 0. */
static void prepare_list_rank(struct job *job)
{
    uint32_t *order = job->scratch;
    order[0] = 0;
    fill_list_order(order + 1, job->count - 1, SHUFFLED_LIST, job->seed);
    for (size_t rank = 1; rank < job->count; rank++)
        order[rank]++;
    link_list(job->input, declare_output(job, 0, sizeof *order, job->count), sizeof *order, order,
              job->count);
}

static void run_list_rank(const struct job *job, void *stream)
{
    STEP(parprim_list_rank(job->plan, device_output(job, 0), job->in.data, 0, job->count, stream));
}

static const struct recipe list_rank_recipe = {plan_list_rank, prepare_list_rank, run_list_rank,
                                               false};

const struct workload list_workloads[] = {
    {"list ranking", &list_rank_recipe, .type = PARPRIM_U32},
    {0},
};
