/* The workloads of the scans. Reduce by key puts the segmented scans' kernels to work. */
#include "tests/scan/reference.h"
#include "tests/support/inputs.h"
#include "tests/support/workload.h"

static void plan_scan(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_scan(context, &job->plan, type_of(job)->id, PARPRIM_SUM, job->max_count, 0));
}

static void prepare_scan(struct job *job)
{
    const struct type *type = type_of(job);
    fill_scan_input(type, PARPRIM_SUM, 0, job->input, job->count, job->seed);
    reference_scan(type, PARPRIM_SUM, 0, declare_output(job, 0, type->bytes, job->count),
                   job->input, job->count);
}

static void run_scan(const struct job *job, void *stream)
{
    STEP(parprim_scan(job->plan, device_output(job, 0), job->in.data, job->count, stream));
}

static const struct recipe scan_recipe = {plan_scan, prepare_scan, run_scan, true};

static void plan_recurrence(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_recurrence(context, &job->plan, type_of(job)->id, job->max_count, 1, 0));
}

static void prepare_recurrence(struct job *job)
{
    const struct type *type = type_of(job);
    void *factors = values_in(job, job->input);
    fill_scan_input(type, PARPRIM_SUM, 0, job->input, job->count, job->seed);
    fill_scan_input(type, PARPRIM_PRODUCT, 0, factors, job->count, job->seed);
    reference_recurrence((struct recurrence){type, declare_output(job, 0, type->bytes, job->count),
                                             factors, job->input, .length = job->count});
}

static void run_recurrence(const struct job *job, void *stream)
{
    STEP(parprim_recurrence(job->plan, device_output(job, 0), NULL, job->in.data,
                            values_in(job, job->in.data), NULL, job->count, 1, job->count, stream));
}

static const struct recipe recurrence_recipe = {plan_recurrence, prepare_recurrence, run_recurrence,
                                                true};

const struct workload scan_workloads[] = {
    {"integer scan", &scan_recipe, PARPRIM_U32, .is_first = true},
    {"float scan", &scan_recipe, .type = PARPRIM_F64},
    {"recurrence", &recurrence_recipe, .type = PARPRIM_F32},
    {0},
};
