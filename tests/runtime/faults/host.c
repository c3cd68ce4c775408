/* Every allocation and thread start of the CPU back end fails in turn. */
#include "tests/runtime/faults/attempt.h"
#include "tests/runtime/faults/script.h"
#include "tests/runtime/lifecycle/isolate.h"
#include "tests/support/workload.h"

TEST("faults in the first context, memory, streams and events", ON_HOST)
{
    int device = backend->device;
    sweep_in_children(attempt_context, &device);
}

/* The arrays' context has not started the pool, so each child's plan does. */
static void attempt_job(void *argument)
{
    struct job *job = argument;
    parprim_context *context = job->in.backend.context;
    job_plan(job, context);
    job_run(job, NULL);
    job_check(job);
    job_unplan(job);
    ATTEMPT(parprim_context_destroy(context));
}

TEST("faults in every workload", ON_HOST)
{
    for (size_t i = 0; i < workload_count(); i++) {
        const struct backend opened = with_new_context(backend);
        const size_t item_bytes = types[workload_at(i)->type].bytes + workload_at(i)->value_bytes;
        const size_t enough_for_threads = 1600 * KIB / item_bytes;
        struct job job = job_create(&opened, workload_at(i), scaled(enough_for_threads, 20000));
        job_load(&job, i);
        sweep_in_children(attempt_job, &job);
        MUST(parprim_context_destroy(opened.context));
    }
}

int main(int argc, char **argv)
{
    return run_isolated(argc, argv);
}
