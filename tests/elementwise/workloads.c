/* The workloads of an element-wise call and a histogram, both on U32 items. */
#include "tests/support/random.h"
#include "tests/support/recipe.h"

static const uint32_t *draw_words(struct job *job)
{
    uint64_t random = job->seed;
    for (size_t i = 0; i < job->count; i++)
        set_item(job->input, 4, i, random_next(&random));
    declare_output(job, 1, 1, 0);
    return (const uint32_t *)job->input;
}

static void plan_difference(struct job *job, parprim_context *context)
{
    MUST(parprim_plan_difference(context, &job->plan, PARPRIM_U32, job->max_count, 0));
}

static void prepare_difference(struct job *job)
{
    const uint32_t *items = draw_words(job);
    uint32_t *out = declare_output(job, 0, 4, job->count);
    for (size_t i = 0; i < job->count; i++)
        out[i] = items[i] - (i ? items[i - 1] : 0);
}

/* In place too, which takes the workspace. */
static void run_difference(const struct job *job, void *stream)
{
    MUST(parprim_difference(job->plan, device_output(job, 0), job->in.data, job->count, stream));
    MUST(parprim_difference(job->plan, job->in.data, job->in.data, job->count, stream));
}

const struct recipe difference_recipe = {plan_difference, prepare_difference, run_difference, true};

enum { HISTOGRAM_BINS = 64 };

static void plan_histogram(struct job *job, parprim_context *context)
{
    MUST(parprim_plan_histogram_even(context, &job->plan, PARPRIM_U32, job->max_count,
                                     HISTOGRAM_BINS, 0));
}

static void prepare_histogram(struct job *job)
{
    const uint32_t *items = draw_words(job);
    uint64_t *counts = declare_output(job, 0, 8, HISTOGRAM_BINS);
    memset(counts, 0, HISTOGRAM_BINS * sizeof *counts);
    for (size_t i = 0; i < job->count; i++)
        counts[(uint64_t)items[i] * HISTOGRAM_BINS >> 32]++;
}

static void run_histogram(const struct job *job, void *stream)
{
    const uint64_t low = 0, high = (uint64_t)1 << 32;
    MUST(parprim_histogram_even(job->plan, device_output(job, 0), job->in.data, &low, &high,
                                job->count, HISTOGRAM_BINS, stream));
}

const struct recipe histogram_recipe = {plan_histogram, prepare_histogram, run_histogram, true};
