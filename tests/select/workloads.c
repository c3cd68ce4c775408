/* The workloads of select, unique and expand. */
#include "tests/support/inputs.h"
#include "tests/support/random.h"
#include "tests/support/workload.h"

static void plan_select(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_select(context, &job->plan, job->workload->value_bytes, job->max_count, 0));
}

static void prepare_select(struct job *job)
{
    const size_t bytes = job->workload->value_bytes;
    void *items = values_in(job, job->input);
    uint64_t random = job->seed;
    size_t kept = 0;
    fill_values(bytes, items, job->room);
    for (size_t i = 0; i < job->room; i++) {
        job->input[i] = (unsigned char)random_below(&random, 3);
        if (i < job->count && job->input[i])
            copy_item(job->outputs[0].expected, kept++, items, i, bytes);
    }
    declare_output(job, 0, bytes, kept);
    set_item(declare_output(job, 1, 8, 1), 8, 0, kept);
}

static void run_select(const struct job *job, void *stream)
{
    STEP(parprim_select(job->plan, device_output(job, 0), device_output(job, 1),
                        values_in(job, job->in.data), job->in.data, job->count, stream));
}

static const struct recipe select_recipe = {plan_select, prepare_select, run_select, true};

static void plan_unique(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_unique(context, &job->plan, type_of(job)->id, job->max_count, 0));
}

/* The second output holds the count and then the lengths. */
static uint32_t *lengths_in(void *output)
{
    return (uint32_t *)output + 2;
}

static void prepare_unique(struct job *job)
{
    const size_t bytes = type_of(job)->bytes;
    uint32_t *lengths = lengths_in(job->outputs[1].expected);
    uint64_t random = job->seed;
    uint64_t item = job->seed;
    size_t runs = 0;
    for (size_t i = 0; i < job->count; i++) {
        if (i == 0 || random_below(&random, 4) == 0) {
            set_item(job->outputs[0].expected, bytes, runs, ++item);
            lengths[runs++] = 0;
        }
        set_item(job->input, bytes, i, item);
        lengths[runs - 1]++;
    }
    declare_output(job, 0, bytes, runs);
    set_item(declare_output(job, 1, sizeof *lengths, 2 + runs), 8, 0, runs);
}

static void run_unique(const struct job *job, void *stream)
{
    STEP(parprim_unique(job->plan, device_output(job, 0), lengths_in(device_output(job, 1)),
                        device_output(job, 1), job->in.data, job->count, stream));
}

static const struct recipe unique_recipe = {plan_unique, prepare_unique, run_unique, true};

static void plan_expand(struct job *job, parprim_context *context)
{
    STEP(parprim_plan_expand(context, &job->plan, job->max_count, 0));
}

/* Half of the room goes to one item, and the others have half an output each on average. */
static void prepare_expand(struct job *job)
{
    uint64_t random = job->seed, total = 0;
    for (size_t i = 0; i < job->room; i++) {
        const size_t count = i == 7 ? job->room / 2 : random_below(&random, 2);
        set_item(job->input, 4, i, count);
        for (size_t rank = 0; i < job->count && rank < count; rank++, total++)
            if (total < job->room)
                set_item(job->outputs[0].expected, 4, total, i);
    }
    declare_output(job, 0, 4, lesser(total, job->room));
    set_item(declare_output(job, 1, 8, 1), 8, 0, total);
}

static void run_expand(const struct job *job, void *stream)
{
    STEP(parprim_expand(job->plan, device_output(job, 0), NULL, device_output(job, 1), job->in.data,
                        NULL, job->count, job->room, stream));
}

static const struct recipe expand_recipe = {plan_expand, prepare_expand, run_expand, true};

const struct workload select_workloads[] = {
    {"select", &select_recipe, PARPRIM_U8, .value_bytes = 4},
    {"run-length encoding", &unique_recipe, .type = PARPRIM_U16},
    {"expand", &expand_recipe, .type = PARPRIM_U32},
    {0},
};
