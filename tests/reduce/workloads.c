/* The workloads of the reductions. */
#include "tests/support/inputs.h"
#include "tests/support/recipe.h"
#include "tests/support/reference.h"

enum { HALVINGS = 40 };

static struct reduction fill_sum(struct job *job)
{
    fill_scan_input(type_of(job), PARPRIM_SUM, 0, job->input, job->count, job->seed);
    return (struct reduction){type_of(job), type_of(job), PARPRIM_SUM};
}

static void plan_reduce(struct job *job, parprim_context *context)
{
    const parprim_type type = job->workload->type;
    MUST(parprim_plan_reduce(context, &job->plan, type, type, PARPRIM_SUM, job->max_count, 0));
}

static void prepare_reduce(struct job *job)
{
    const struct reduction sum = fill_sum(job);
    set_item(declare_output(job, 0, sum.out->bytes, 1), sum.out->bytes, 0,
             reference_reduce(&sum, job->input, job->count, NULL));
}

static void run_reduce(const struct job *job, void *stream)
{
    MUST(parprim_reduce(job->plan, device_output(job, 0), job->in.data, job->count, stream));
}

const struct recipe reduce_recipe = {plan_reduce, prepare_reduce, run_reduce, true};

static void plan_segment_sums(struct job *job, parprim_context *context)
{
    const parprim_type type = job->workload->type;
    MUST(parprim_plan_reduce_segments(context, &job->plan, type, type, PARPRIM_SUM, job->max_count,
                                      HALVINGS, 0));
}

/* Each segment takes half of what is left, so the last ones are empty. */
static void prepare_segment_sums(struct job *job)
{
    const struct reduction sum = fill_sum(job);
    uint32_t *offsets = values_in(job, job->input);
    void *out = declare_output(job, 0, sum.out->bytes, HALVINGS);
    offsets[0] = 0;
    for (size_t s = 0; s < HALVINGS; s++) {
        offsets[s + 1] = (uint32_t)((offsets[s] + job->count + 1) / 2);
        set_item(out, sum.out->bytes, s,
                 reference_reduce_segment(&sum, job->input, offsets[s], offsets[s + 1]));
    }
}

static void run_segment_sums(const struct job *job, void *stream)
{
    MUST(parprim_reduce_segments(job->plan, device_output(job, 0), job->in.data,
                                 values_in(job, job->in.data), job->count, HALVINGS, stream));
}

const struct recipe reduce_segments_recipe = {plan_segment_sums, prepare_segment_sums,
                                              run_segment_sums, false};
