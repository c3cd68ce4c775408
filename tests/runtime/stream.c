/* Streams and events. tests/runtime/cuda.c shows that the waits really hold work back. */
#include "tests/support/refusal.h"
#include "tests/support/workload.h"

TEST("the default stream", ON_BOTH)
{
    struct backend on_default = *backend;
    on_default.stream = NULL;
    verify_workloads(&on_default, 20000, 1);
}

TEST("a destroyed stream's work still runs", ON_BOTH)
{
    const struct backend other = with_new_stream(backend);
    struct job job = job_create(backend, workload_named("integer scan"), 300000);
    parprim_context *stranger = NULL;
    parprim_event *done = NULL;
    CHECK(other.stream && other.stream != backend->stream);
    REFUSED(parprim_stream_create(backend->context, NULL), "stream");
    REFUSED(parprim_stream_destroy(backend->context, &job), "stream");
    MUST(parprim_context_create(&stranger, backend->device));
    REFUSED(parprim_stream_destroy(stranger, other.stream), "stream");
    MUST(parprim_context_destroy(stranger));

    MUST(parprim_event_create(backend->context, &done));
    job_plan(&job, backend->context);
    job_load(&job, 1);
    job_run(&job, other.stream);
    MUST(parprim_event_record(done, other.stream));
    MUST(parprim_stream_destroy(backend->context, other.stream));
    REFUSED(parprim_stream_destroy(backend->context, other.stream), "stream");
    MUST(parprim_event_synchronize(done));
    job_check(&job);
    job_unplan(&job);
    MUST(parprim_event_destroy(done));
}

/* Each plan and table is used on a stream that is newer than it, and then on another. */
TEST("plans and tables move between streams", ON_BOTH)
{
    parprim_event *done = NULL;
    MUST(parprim_event_create(backend->context, &done));
    for (size_t i = 0; i < workload_count(); i++) {
        struct job job = job_create(backend, workload_at(i), scaled(100000, 20000));
        job_load(&job, i);
        job_plan(&job, backend->context);
        const struct backend other = with_new_stream(backend);
        job_run(&job, other.stream);
        MUST(parprim_event_record(done, other.stream));
        MUST(parprim_stream_wait(backend->context, backend->stream, done));
        job_check(&job);
        job_verify(&job, i + 1);
        job_unplan(&job);
    }
    MUST(parprim_event_destroy(done));
}

/* The bounds come from the host's clock round the two marks, so a slow machine passes. */
TEST("time between events", ON_BOTH)
{
    parprim_event *start = NULL;
    parprim_event *end = NULL;
    double seconds = -1;
    MUST(parprim_event_create(backend->context, &start));
    MUST(parprim_event_create(backend->context, &end));
    MUST(parprim_event_record(start, backend->stream));
    sleep_milliseconds(50);

    const double before = seconds_now();
    MUST(parprim_event_record(start, backend->stream));
    MUST(parprim_event_synchronize(start));
    sleep_milliseconds(20);
    MUST(parprim_event_record(end, backend->stream));
    MUST(parprim_event_elapsed(start, end, &seconds));
    const double outer = seconds_now() - before;
    if (!(seconds >= 0.019 && seconds <= outer * 1.05))
        tap_fail("%g s elapsed; expected 0.02 to %g", seconds, outer);
    MUST(parprim_event_destroy(start));
    MUST(parprim_event_destroy(end));
}

TEST("events that are unrecorded or foreign", ON_BOTH)
{
    parprim_context *host = NULL;
    parprim_event *recorded = NULL;
    parprim_event *fresh = NULL;
    parprim_event *foreign = NULL;
    double seconds = -1;
    REFUSED(parprim_event_create(backend->context, NULL), "event");
    MUST(parprim_context_create(&host, PARPRIM_DEVICE_HOST));
    MUST(parprim_event_create(backend->context, &recorded));
    MUST(parprim_event_create(backend->context, &fresh));
    MUST(parprim_event_create(host, &foreign));
    MUST(parprim_event_record(recorded, backend->stream));
    MUST(parprim_event_record(foreign, NULL));

    MUST(parprim_event_synchronize(fresh));
    MUST(parprim_stream_wait(backend->context, backend->stream, fresh));
    REFUSED(parprim_stream_wait(NULL, backend->stream, recorded), "context");
    if (backend->is_gpu)
        REFUSED(parprim_stream_wait(backend->context, backend->stream, foreign), "event");
    REFUSED(parprim_event_elapsed(NULL, recorded, &seconds), "start");
    REFUSED(parprim_event_elapsed(recorded, NULL, &seconds), "end");
    REFUSED(parprim_event_elapsed(recorded, recorded, NULL), "seconds");
    REFUSED(parprim_event_elapsed(fresh, recorded, &seconds), "start");
    REFUSED(parprim_event_elapsed(recorded, fresh, &seconds), "end");
    REFUSED(parprim_event_elapsed(recorded, foreign, &seconds), "end");
    CHECK(seconds == -1);
    MUST(parprim_event_destroy(recorded));
    MUST(parprim_event_destroy(fresh));
    MUST(parprim_event_destroy(foreign));
    MUST(parprim_context_destroy(host));
}
