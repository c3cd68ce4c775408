/* The workloads of linear algebra. Each has four arrays of `room` items of 4 bytes. */
#include "tests/support/random.h"
#include "tests/support/workload.h"

static void *quarter(const struct job *job, void *input, size_t which)
{
    return (uint32_t *)input + which * job->room;
}

static void plan_product(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_csr_multiply(context, &job->plan, job->workload->type, job->max_count,
                                   job->max_count / 4, 0));
}

/* The first row has about half of the entries, and the others at most 2. */
static void prepare_product(struct job *job)
{
    const size_t rows = job->count / 4;
    uint32_t *entries = quarter(job, job->input, 0);
    uint32_t *offsets = quarter(job, job->input, 1);
    uint32_t *columns = quarter(job, job->input, 2);
    uint32_t *x = quarter(job, job->input, 3);
    uint32_t *y = declare_output(job, 0, sizeof *y, rows);
    uint64_t random = job->seed;
    for (size_t i = 0; i < job->count; i++) {
        entries[i] = (uint32_t)random_next(&random);
        columns[i] = (uint32_t)random_below(&random, job->count);
        x[i] = (uint32_t)random_next(&random);
    }
    offsets[0] = 0;
    for (size_t row = 0; row < rows; row++) {
        offsets[row + 1] = offsets[row] + (row ? random_below(&random, 3) : job->count / 2);
        y[row] = 0;
        for (size_t i = offsets[row]; i < offsets[row + 1]; i++)
            y[row] += entries[i] * x[columns[i]];
    }
}

static void run_product(const struct job *job, void *stream)
{
    void *in = job->in.data;
    STEP(parprim_csr_multiply(job->plan, device_output(job, 0), in, quarter(job, in, 1),
                              quarter(job, in, 2), quarter(job, in, 3), job->count, job->count / 4,
                              job->count, stream));
}

static const struct recipe csr_recipe = {plan_product, prepare_product, run_product, false};

static void plan_solver(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_tridiagonal(context, &job->plan, job->workload->type, job->max_count, 1, 0));
}

/* Of two neighbours only one depends on the other. So every pivot is 1, and every order of
 * elimination is exact. */
static void prepare_system(struct job *job)
{
    float *below = quarter(job, job->input, 0);
    float *diagonal = quarter(job, job->input, 1);
    float *above = quarter(job, job->input, 2);
    float *right = quarter(job, job->input, 3);
    float *x = declare_output(job, 0, sizeof *x, job->count);
    uint64_t random = job->seed;
    for (size_t i = 0; i < job->count; i++) {
        x[i] = right[i] = (float)(1 + random_below(&random, 1000));
        diagonal[i] = 1;
        below[i] = above[i] = 0;
        if (i > 0 && random_below(&random, 64) > 0) {
            below[i] = -1;
            right[i] -= x[i - 1];
        } else if (i > 0) {
            above[i - 1] = 1;
            right[i - 1] += x[i];
        }
    }
}

static void run_solver(const struct job *job, void *stream)
{
    void *in = job->in.data;
    STEP(parprim_tridiagonal(job->plan, device_output(job, 0), in, quarter(job, in, 1),
                             quarter(job, in, 2), quarter(job, in, 3), job->count, 1, stream));
}

static const struct recipe tridiagonal_recipe = {plan_solver, prepare_system, run_solver, false};

const struct workload linear_workloads[] = {
    {"CSR product", &csr_recipe, .type = PARPRIM_U32},
    {"tridiagonal system", &tridiagonal_recipe, .type = PARPRIM_F32},
    {0},
};
