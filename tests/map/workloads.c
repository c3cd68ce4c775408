/* The workloads of formulas: a short program, and one so long that a GPU's plan uploads it. */
#include "tests/support/inputs.h"
#include "tests/support/workload.h"

enum { SHORT_ROUNDS = 2, LONG_ROUNDS = 70, FACTOR = 77 };

#define STIR(rounds)                                                                               \
    PARPRIM_FORMULA(void stir(size_t i, uint32_t *out, const uint32_t *in, uint32_t factor) {      \
        uint32_t x = in[i];                                                                        \
        for (int k = 0; k < (rounds); k++)                                                         \
            x = x * factor + 1;                                                                    \
        out[i] = x;                                                                                \
    })

/* A workload's flags are its rounds. */
static void plan_stir(struct job *job, parprim_context *context)
{
    const char *text = job->workload->flags == LONG_ROUNDS ? STIR(70) : STIR(2);
    STEP(parprim_plan_map(context, &job->plan, text, job->max_count, 0));
}

static void prepare_stir(struct job *job)
{
    const uint32_t *items = (const uint32_t *)job->input;
    fill_keys(type_of(job), UNIFORM, job->input, job->count, job->seed);
    declare_output(job, 1, 1, 0);
    uint32_t *out = declare_output(job, 0, 4, job->count);
    uint32_t factor = 1, term = 0;
    for (unsigned k = 0; k < job->workload->flags; k++) {
        factor *= FACTOR;
        term = term * FACTOR + 1;
    }
    for (size_t i = 0; i < job->count; i++)
        out[i] = items[i] * factor + term;
}

static void run_stir(const struct job *job, void *stream)
{
    const parprim_argument arguments[] = {
        parprim_typed_array(PARPRIM_U32, device_output(job, 0), job->count),
        parprim_typed_array(PARPRIM_U32, job->in.data, job->count), PARPRIM_SCALAR(FACTOR)};
    STEP(parprim_map(job->plan, arguments, LENGTH(arguments), job->count, stream));
}

static const struct recipe stir_recipe = {plan_stir, prepare_stir, run_stir, true};

const struct workload map_workloads[] = {
    {"formula", &stir_recipe, .type = PARPRIM_U32, .flags = SHORT_ROUNDS},
    {"long formula", &stir_recipe, .type = PARPRIM_U32, .flags = LONG_ROUNDS},
    {0},
};
