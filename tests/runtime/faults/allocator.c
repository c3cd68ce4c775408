/* Every request to the application's allocator fails in turn, on the real back ends. */
#include "tests/support/allocator.h"
#include "tests/runtime/faults/attempt.h"
#include "tests/runtime/faults/script.h"
#include "tests/support/workload.h"

static void *allocate(void *ledger, size_t bytes, size_t alignment, parprim_memory kind)
{
    forbid_in_run("the allocator");
    if (fault_strikes("the allocator", PARPRIM_ERROR_MEMORY))
        return NULL;
    held[DEVICE_OBJECTS]++;
    return ledger_allocate(ledger, bytes, alignment, kind);
}

static void release(void *ledger, void *pointer, size_t bytes, size_t alignment,
                    parprim_memory kind)
{
    held[DEVICE_OBJECTS]--;
    ledger_release(ledger, pointer, bytes, alignment, kind);
}

/* One script has them all, since a workload need not allocate. */
static void attempt_all(void *argument)
{
    struct job *jobs = argument;
    const struct backend *backend = &jobs->in.backend;
    struct ledger ledger;
    parprim_context *context = ledger_open(&ledger, backend);
    MUST(parprim_context_set_allocator(context, allocate, release, &ledger));
    for (struct job *job = jobs; job < jobs + workload_count(); job++) {
        job_plan(job, context);
        job_verify(job, job->seed + 1);
        job_unplan(job);
    }
    attempt_other_calls(context, backend->stream);
    ATTEMPT(parprim_context_destroy(context));
}

/* The plans are large, so that they need workspace; the arrays are small, to save time. */
TEST("each allocation fails in turn", ON_BOTH)
{
    struct job *jobs = case_alloc(workload_count() * sizeof *jobs);
    for (size_t i = 0; i < workload_count(); i++) {
        jobs[i] = job_create(backend, workload_at(i), 1000);
        jobs[i].max_count = 100000;
    }
    sweep(attempt_all, jobs);
}
