/* The workloads of the text family. */
#include "tests/support/random.h"
#include "tests/support/workload.h"
#include "tests/text/reference.h"

/* Random bytes, of which a few in every hundred are repeats that outlast the first keys. */
static void fill_job_text(struct job *job)
{
    enum { PERIOD = 500, REPEAT = 20 };
    uint64_t random = job->seed;
    for (size_t i = 0; i < job->room; i++)
        job->input[i] = i >= REPEAT && i % PERIOD < 2 * REPEAT ? job->input[i - REPEAT]
                                                               : (uint8_t)random_next(&random);
}

static void plan_bwt(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_bwt(context, &job->plan, job->max_count, 0));
}

static void prepare_bwt(struct job *job)
{
    fill_job_text(job);
    reference_suffix_array(job->scratch, job->input, job->count);
    const uint32_t index =
        reference_bwt(declare_output(job, 0, 1, job->count), job->input, job->scratch, job->count);
    set_item(declare_output(job, 1, sizeof index, 1), sizeof index, 0, index);
}

static void run_bwt(const struct job *job, void *stream)
{
    STEP(parprim_bwt(job->plan, device_output(job, 0), device_output(job, 1), job->in.data,
                     job->count, stream));
}

static const struct recipe bwt_recipe = {plan_bwt, prepare_bwt, run_bwt, true};

static void plan_inverse_bwt(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_inverse_bwt(context, &job->plan, job->max_count, 0));
}

static void prepare_inverse_bwt(struct job *job)
{
    uint32_t *index = values_in(job, job->input);
    fill_job_text(job);
    const uint8_t *text = memcpy(declare_output(job, 0, 1, job->count), job->input, job->count);
    reference_suffix_array(job->scratch, text, job->count);
    *index = reference_bwt(job->input, text, job->scratch, job->count);
    declare_output(job, 1, 1, 0);
}

static void run_inverse_bwt(const struct job *job, void *stream)
{
    STEP(parprim_inverse_bwt(job->plan, device_output(job, 0), job->in.data,
                             values_in(job, job->in.data), job->count, stream));
}

static const struct recipe inverse_bwt_recipe = {plan_inverse_bwt, prepare_inverse_bwt,
                                                 run_inverse_bwt, true};

static void plan_strings(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_sort_strings(context, &job->plan, PARPRIM_U8, job->max_count, 0));
}

/* A string starts at every byte. */
static void prepare_strings(struct job *job)
{
    const struct text text = {job->input, job->room, 1, 0, false};
    uint32_t *starts = values_in(job, job->input);
    fill_job_text(job);
    for (size_t i = 0; i < job->room; i++)
        starts[i] = (uint32_t)i;
    reference_sort_strings(declare_output(job, 0, sizeof *starts, job->count), starts, job->count,
                           &text);
}

static void run_strings(const struct job *job, void *stream)
{
    STEP(parprim_sort_strings(job->plan, device_output(job, 0), values_in(job, job->in.data),
                              job->in.data, 0, job->count, job->room, stream));
}

static const struct recipe strings_recipe = {plan_strings, prepare_strings, run_strings, true};

const struct workload text_workloads[] = {
    {"BWT", &bwt_recipe, PARPRIM_U64, .value_bytes = 4},                /* as its inner sort */
    {"inverse BWT", &inverse_bwt_recipe, PARPRIM_U8, .value_bytes = 4}, /* as its inner sort */
    {"string sort", &strings_recipe, PARPRIM_U64, .value_bytes = 4},    /* as its inner sort */
    {0},
};
