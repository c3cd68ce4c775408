/* The workload of the histograms, on U32 items. */
#include "tests/support/inputs.h"
#include "tests/support/workload.h"

enum { HISTOGRAM_BINS = 64 };

static void plan_histogram(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_histogram_even(context, &job->plan, PARPRIM_U32, job->max_count,
                                     HISTOGRAM_BINS, 0));
}

static void prepare_histogram(struct job *job)
{
    const uint32_t *items = (const uint32_t *)job->input;
    fill_keys(type_of(job), UNIFORM, job->input, job->count, job->seed);
    declare_output(job, 1, 1, 0);
    uint64_t *counts = declare_output(job, 0, 8, HISTOGRAM_BINS);
    memset(counts, 0, HISTOGRAM_BINS * sizeof *counts);
    for (size_t i = 0; i < job->count; i++)
        counts[(uint64_t)items[i] * HISTOGRAM_BINS >> 32]++;
}

static void run_histogram(const struct job *job, void *stream)
{
    const uint64_t low = 0, high = (uint64_t)1 << 32;
    STEP(parprim_histogram_even(job->plan, device_output(job, 0), job->in.data, &low, &high,
                                job->count, HISTOGRAM_BINS, stream));
}

static const struct recipe histogram_recipe = {plan_histogram, prepare_histogram, run_histogram,
                                               true};

const struct workload histogram_workloads[] = {
    {"histogram", &histogram_recipe, .type = PARPRIM_U32},
    {0},
};
