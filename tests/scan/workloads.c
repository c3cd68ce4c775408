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

const struct workload scan_workloads[] = {
    {"integer scan", &scan_recipe, PARPRIM_U32, .is_first = true},
    {"float scan", &scan_recipe, .type = PARPRIM_F64},
    {0},
};
