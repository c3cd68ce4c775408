/* The workload of the element-wise calls, on U32 items. */
#include "tests/support/inputs.h"
#include "tests/support/workload.h"

static void plan_difference(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_difference(context, &job->plan, PARPRIM_U32, job->max_count, 0));
}

static void prepare_difference(struct job *job)
{
    const uint32_t *items = (const uint32_t *)job->input;
    fill_keys(type_of(job), UNIFORM, job->input, job->count, job->seed);
    declare_output(job, 1, 1, 0);
    uint32_t *out = declare_output(job, 0, 4, job->count);
    for (size_t i = 0; i < job->count; i++)
        out[i] = items[i] - (i ? items[i - 1] : 0);
}

/* In place too, which takes the workspace. */
static void run_difference(const struct job *job, void *stream)
{
    STEP(parprim_difference(job->plan, device_output(job, 0), job->in.data, job->count, stream));
    STEP(parprim_difference(job->plan, job->in.data, job->in.data, job->count, stream));
}

static const struct recipe difference_recipe = {plan_difference, prepare_difference, run_difference,
                                                true};

const struct workload elementwise_workloads[] = {
    {"difference", &difference_recipe, .type = PARPRIM_U32},
    {0},
};
