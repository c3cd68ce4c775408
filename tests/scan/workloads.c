/* The workload of the segmented scans' module. Reduce by key uses the most of it. */
#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/recipe.h"
#include "tests/support/reference.h"

/* The keys are 4 bytes wide, and the count goes before them in the second output. */
static void plan_run_sums(struct job *job, parprim_context *context)
{
    const parprim_type type = job->workload->type;
    MUST(parprim_plan_reduce_by_key(context, &job->plan, PARPRIM_U32, type, type, PARPRIM_SUM,
                                    job->max_count, 0));
}

/* Runs have at least 3 items, which leaves room for the count. */
static void prepare_run_sums(struct job *job)
{
    const struct reduction sum = {type_of(job), type_of(job), PARPRIM_SUM};
    uint32_t *keys = values_in(job, job->input);
    uint32_t *keys_out = job->outputs[1].expected;
    uint64_t random = job->seed;
    size_t runs = 0;
    fill_scan_input(sum.in, PARPRIM_SUM, 0, job->input, job->count, job->seed);
    for (size_t begin = 0, end = 0; begin < job->count; begin = end, runs++) {
        const size_t length = 2 + random_zipf(&random, job->count / 4 + 1);
        keys_out[2 + runs] = (uint32_t)(job->seed + begin);
        for (; end < begin + length && end < job->count; end++)
            keys[end] = keys_out[2 + runs];
        set_item(job->outputs[0].expected, sum.out->bytes, runs,
                 reference_reduce_segment(&sum, job->input, begin, end));
    }
    declare_output(job, 0, sum.out->bytes, runs);
    set_item(declare_output(job, 1, sizeof *keys, 2 + runs), sizeof(uint64_t), 0, runs);
}

static void run_run_sums(const struct job *job, void *stream)
{
    uint64_t *count_out = device_output(job, 1);
    MUST(parprim_reduce_by_key(job->plan, count_out + 1, device_output(job, 0), count_out,
                               values_in(job, job->in.data), job->in.data, job->count, stream));
}

const struct recipe reduce_by_key_recipe = {plan_run_sums, prepare_run_sums, run_run_sums, true};
