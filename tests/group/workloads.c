/* The workloads of group-by: sums of `value_bytes`-wide integers by key. */
#include "tests/group/reference.h"
#include "tests/support/inputs.h"
#include "tests/support/workload.h"

static const struct type *value_type(const struct job *job)
{
    return &types[job->workload->value_bytes == 8 ? PARPRIM_U64 : PARPRIM_U32];
}

static void plan_group(struct job *job, parprim_context *context)
{
    const parprim_aggregate sum = {value_type(job)->id, value_type(job)->id, PARPRIM_SUM};
    STEP(parprim_plan_group(context, &job->plan, &job->workload->type, 1, &sum, 1, job->max_count,
                            job->max_count, 0));
}

static void prepare_group(struct job *job)
{
    const struct type *type = value_type(job);
    const struct key_column keys = {type_of(job), job->input};
    void *values = values_in(job, job->input);
    size_t *inverse = job->scratch, *firsts = values_in(job, job->scratch);
    fill_keys(keys.type, ZIPF, job->input, job->count, job->seed);
    fill_values(type->bytes, values, job->count);
    const size_t groups = reference_groups(inverse, firsts, &keys, 1, job->count);
    reference_aggregate(reduction_of(type->id, PARPRIM_SUM),
                        declare_output(job, 0, type->bytes, groups), values, inverse, job->count,
                        groups);
    set_item(declare_output(job, 1, 8, 1), 8, 0, groups);
}

static void run_group(const struct job *job, void *stream)
{
    const void *keys = job->in.data, *values = values_in(job, job->in.data);
    void *sums = device_output(job, 0);
    STEP(parprim_group(job->plan, NULL, &sums, NULL, NULL, NULL, device_output(job, 1), &keys,
                       &values, job->count, stream));
}

static const struct recipe group_recipe = {plan_group, prepare_group, run_group, true};

const struct workload group_workloads[] = {
    {"group U32", &group_recipe, .type = PARPRIM_U32, .value_bytes = 4},
    {"group U64", &group_recipe, .type = PARPRIM_U64, .value_bytes = 8},
    {0},
};
