/* The list of workloads, and the jobs that run them. */
#include "tests/support/workload.h"

#include <inttypes.h>

#define LIST_FAMILY(family) family##_workloads,
static const struct workload *const families[] = {WORKLOAD_FAMILIES(LIST_FAMILY) NULL};

const struct step_hooks *step_hooks;

size_t workload_count(void)
{
    size_t count = 0;
    for (size_t i = 0; families[i]; i++)
        for (const struct workload *workload = families[i]; workload->name; workload++)
            count++;
    return count;
}

const struct workload *workload_at(size_t index)
{
    for (size_t i = 0; families[i]; i++)
        for (const struct workload *workload = families[i]; workload->name; workload++)
            if (index-- == 0)
                return workload;
    tap_abandon(__FILE__, __LINE__, "workload_at", "the index is too large");
}

size_t workload_index(const char *name)
{
    size_t index = 0;
    while (strcmp(workload_at(index)->name, name) != 0)
        index++;
    return index;
}

const struct workload *workload_named(const char *name)
{
    return workload_at(workload_index(name));
}

size_t job_array_bytes(const struct job *job)
{
    const size_t items = job->room > 300 ? job->room : 300; /* a histogram of bytes must fit */
    return (type_of(job)->bytes > 8 || job->workload->value_bytes > 8 ? 16 : 8) * items;
}

bool job_takes_count_source(const struct job *job)
{
    return job->workload->recipe->takes_count_source;
}

struct job job_create(const struct backend *backend, const struct workload *workload, size_t count)
{
    struct job job = {.workload = workload, .room = count, .count = count, .max_count = count};
    const size_t bytes = job_array_bytes(&job);
    job.input = case_alloc(2 * bytes);
    job.scratch = case_alloc(2 * bytes);
    job.staged = array_create(backend, 2 * bytes);
    job.in = array_create(backend, 2 * bytes);
    for (size_t i = 0; i < LENGTH(job.outputs); i++) {
        job.outputs[i].array = array_create(backend, bytes);
        job.outputs[i].expected = case_alloc(bytes);
    }
    return job;
}

static void label(const struct job *job)
{
    tap_label("%s, count %zu, seed %" PRIu64, job->workload->name, job->count, job->seed);
}

void job_plan(struct job *job, parprim_context *context)
{
    label(job);
    job->workload->recipe->plan(job, context);
}

void job_unplan(struct job *job)
{
    STEP(parprim_plan_destroy(job->plan));
    STEP(parprim_table_destroy(job->table));
    job->plan = NULL;
    job->table = NULL;
}

void job_load(struct job *job, uint64_t seed)
{
    job->seed = seed;
    label(job);
    job->workload->recipe->prepare(job);
    array_put(&job->staged, job->input, 2 * job_array_bytes(job), 0);
    array_put(&job->in, NULL, 2 * job_array_bytes(job), 0);
    for (struct job_output *out = job->outputs; out < job->outputs + LENGTH(job->outputs); out++)
        array_put(&out->array, NULL, job_array_bytes(job), 0);
}

void job_run(const struct job *job, void *stream)
{
    label(job);
    STEP(parprim_copy(job->in.backend.context, job->in.data, job->staged.data, job->in.bytes,
                      stream));
    job->workload->recipe->run(job, stream);
}

void job_check(struct job *job)
{
    label(job);
    if (job->workload->order_output)
        job->workload->order_output(job);
    struct job_output *first = &job->outputs[0], *second = &job->outputs[1];
    EXPECT_ITEMS(&first->array, first->expected, first->item_bytes, first->count, NULL);
    EXPECT_ITEMS(&second->array, second->expected, second->item_bytes, second->count, NULL);
}

void job_verify(struct job *job, uint64_t seed)
{
    job_load(job, seed);
    job_run(job, job->in.backend.stream);
    job_check(job);
}

void verify_workloads(const struct backend *backend, size_t count, uint64_t seed)
{
    for (size_t i = 0; i < workload_count(); i++) {
        struct job job = job_create(backend, workload_at(i), count);
        job_plan(&job, backend->context);
        job_verify(&job, seed + i);
        job_unplan(&job);
    }
}
