/* The workloads of the reductions. */
#include "tests/reduce/reference.h"
#include "tests/support/inputs.h"
#include "tests/support/workload.h"

enum { HALVINGS = 40, ROWS = 20 };

static struct reduction fill_sum(struct job *job)
{
    fill_scan_input(type_of(job), PARPRIM_SUM, 0, job->input, job->count, job->seed);
    return (struct reduction){type_of(job), type_of(job), PARPRIM_SUM};
}

static void plan_reduce(struct job *job, parprim_context *context)
{
    const parprim_type type = job->workload->type;
    STEP(parprim_plan_reduce(context, &job->plan, type, type, PARPRIM_SUM, job->max_count, 0));
}

static void prepare_reduce(struct job *job)
{
    const struct reduction sum = fill_sum(job);
    set_item(declare_output(job, 0, sum.out->bytes, 1), sum.out->bytes, 0,
             reference_reduce(&sum, job->input, job->count, NULL));
}

static void run_reduce(const struct job *job, void *stream)
{
    STEP(parprim_reduce(job->plan, device_output(job, 0), job->in.data, job->count, stream));
}

static const struct recipe reduce_recipe = {plan_reduce, prepare_reduce, run_reduce, true};

static void plan_row_maxima(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_arg_reduce_rows(context, &job->plan, job->workload->type, PARPRIM_MAX,
                                      job->max_count / ROWS, ROWS, 0));
}

static void prepare_row_maxima(struct job *job)
{
    const struct type *type = fill_sum(job).in;
    const size_t length = job->count / ROWS;
    uint32_t *indices = declare_output(job, 0, sizeof *indices, ROWS);
    for (size_t row = 0; row < ROWS; row++)
        indices[row] = (uint32_t)reference_arg_reduce(
            type, PARPRIM_MAX, job->input + row * length * type->bytes, length);
}

static void run_row_maxima(const struct job *job, void *stream)
{
    const size_t length = job->count / ROWS;
    STEP(parprim_arg_reduce_rows(job->plan, NULL, device_output(job, 0), job->in.data, length, ROWS,
                                 length, stream));
}

/* Its count source would shorten every row, which is not what the shared tests expect. */
static const struct recipe arg_reduce_rows_recipe = {plan_row_maxima, prepare_row_maxima,
                                                     run_row_maxima, false};

static void plan_segment_sums(struct job *job, parprim_context *context)
{
    const parprim_type type = job->workload->type;
    STEP(parprim_plan_reduce_segments(context, &job->plan, type, type, PARPRIM_SUM, job->max_count,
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
    STEP(parprim_reduce_segments(job->plan, device_output(job, 0), job->in.data,
                                 values_in(job, job->in.data), job->count, HALVINGS, stream));
}

static const struct recipe reduce_segments_recipe = {plan_segment_sums, prepare_segment_sums,
                                                     run_segment_sums, false};

/* The keys are 4 bytes wide, and the count goes before them in the second output. */
static void plan_run_sums(struct job *job, parprim_context *context)
{
    const parprim_type type = job->workload->type;
    STEP(parprim_plan_reduce_by_key(context, &job->plan, PARPRIM_U32, type, type, PARPRIM_SUM,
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
    STEP(parprim_reduce_by_key(job->plan, count_out + 1, device_output(job, 0), count_out,
                               values_in(job, job->in.data), job->in.data, job->count, stream));
}

static const struct recipe reduce_by_key_recipe = {plan_run_sums, prepare_run_sums, run_run_sums,
                                                   true};

const struct workload reduce_workloads[] = {
    {"reduce", &reduce_recipe, .type = PARPRIM_F32},
    {"arg-reduce of rows", &arg_reduce_rows_recipe, .type = PARPRIM_F32},
    {"reduce of segments", &reduce_segments_recipe, .type = PARPRIM_I32},
    {"reduce by key", &reduce_by_key_recipe, .type = PARPRIM_U32},
    {0},
};
