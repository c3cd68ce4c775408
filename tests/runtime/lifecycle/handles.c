/* One of everything that a program can hold. */
#include "tests/runtime/lifecycle/handles.h"

#include "tests/runtime/lifecycle/isolate.h"
#include "tests/support/refusal.h"

struct handles handles_create(const struct backend *backend, size_t count)
{
    struct handles handles = {.backend = with_new_context(backend),
                              .jobs = case_alloc(workload_count() * sizeof *handles.jobs)};
    MUST(parprim_event_create(handles.backend.context, &handles.event));
    for (size_t i = 0; i < workload_count(); i++) {
        handles.jobs[i] = job_create(&handles.backend, workload_at(i), count);
        job_plan(&handles.jobs[i], handles.backend.context);
        job_load(&handles.jobs[i], i);
    }
    return handles;
}

void handles_run(const struct handles *handles)
{
    for (size_t i = 0; i < workload_count(); i++)
        job_run(&handles->jobs[i], handles->backend.stream);
    MUST(parprim_event_record(handles->event, handles->backend.stream));
}

void handles_verify(struct handles *handles, uint64_t seed)
{
    for (size_t i = 0; i < workload_count(); i++)
        job_verify(&handles->jobs[i], seed + i);
}

void handles_expect_lost(const struct handles *handles, const char *word)
{
    const parprim_status lost = PARPRIM_ERROR_DEVICE;
    const struct job *scan = &handles->jobs[0];
    parprim_table *table = handles->jobs[workload_index("table entries")].table;
    parprim_context *context = handles->backend.context;
    void *stream = handles->backend.stream;
    void *data = scan->in.data;
    void *pointer = NULL;
    parprim_plan *new_plan = NULL;
    parprim_table *new_table = NULL;
    parprim_event *new_event = NULL;
    size_t size = 0;
    FAILS(parprim_scan(scan->plan, data, data, 1, stream), lost, word);
    FAILS(parprim_table_erase(table, data, 1, stream), lost, word);
    FAILS(parprim_table_size(table, &size, stream), lost, word);
    FAILS(parprim_copy(context, &size, data, sizeof size, stream), lost, word);
    FAILS(parprim_synchronize(context, stream), lost, word);
    FAILS(parprim_event_record(handles->event, stream), lost, word);
    FAILS(parprim_event_synchronize(handles->event), lost, word);
    FAILS(parprim_alloc(context, &pointer, 1, PARPRIM_MEMORY_DEVICE), lost, word);
    FAILS(parprim_stream_create(context, &pointer), lost, word);
    FAILS(parprim_event_create(context, &new_event), lost, word);
    FAILS(parprim_plan_sort(context, &new_plan, PARPRIM_U32, 0, 1, 0), lost, word);
    FAILS(parprim_table_create(context, &new_table, PARPRIM_U32, PARPRIM_U32, 1, 0), lost, word);
}

void handles_destroy(struct handles *handles)
{
    parprim_context *context = handles->backend.context;
    MUST(parprim_stream_destroy(context, handles->backend.stream));
    MUST(parprim_free(context, handles->jobs[0].in.block));
    MUST(parprim_context_destroy(context));
    for (size_t i = 0; i < workload_count(); i++)
        job_unplan(&handles->jobs[i]);
    MUST(parprim_event_destroy(handles->event));
}
