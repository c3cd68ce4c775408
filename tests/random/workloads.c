/* The workload of the random stream. */
#include "tests/random/reference.h"
#include "tests/support/workload.h"

enum { STREAM_SEED = 9999 };

static void plan_random(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_random(context, &job->plan, job->max_count, 0));
}

static void prepare_random(struct job *job)
{
    reference_random(declare_output(job, 0, sizeof(uint32_t), job->count), STREAM_SEED, job->count);
}

static void run_random(const struct job *job, void *stream)
{
    STEP(parprim_random(job->plan, device_output(job, 0), STREAM_SEED, job->count, stream));
}

static const struct recipe random_recipe = {plan_random, prepare_random, run_random, true};

const struct workload random_workloads[] = {
    {"random words", &random_recipe, .type = PARPRIM_U32},
    {0},
};
