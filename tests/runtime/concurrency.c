/* Many threads, streams and processes at once. */
#include "tests/support/process.h"
#include "tests/support/workload.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { CYCLERS = 16, PAIRS = CYCLERS / 2 };

static size_t turns(void)
{
    return (workload_count() + PAIRS - 1) / PAIRS;
}

/* Even threads share the case's context; odd ones make their own each time. */
static void cycle(const struct backend *backend, unsigned index, const struct workload *workload)
{
    struct job job = job_create(backend, workload, 300);
    for (size_t i = 0; i < sized(backend, 40, 1000, turns()) / turns(); i++) {
        parprim_context *context = NULL;
        if (index % 2)
            MUST(parprim_context_create(&context, backend->device));
        job_plan(&job, context ? context : backend->context);
        MUST(parprim_context_destroy(context));
        job_verify(&job, i + index);
        job_unplan(&job);
    }
}

/* Between them, the pairs of threads cover every workload. */
static void cycle_in_turns(const struct backend *backend, unsigned index)
{
    const struct backend own = with_new_stream(backend);
    for (size_t turn = 0; turn < turns(); turn++)
        cycle(&own, index, workload_at((turn * PAIRS + index / 2) % workload_count()));
}

TEST("16 threads create, run and destroy", ON_BOTH)
{
    run_threads(backend, CYCLERS, cycle_in_turns);
}

enum { CALLERS = 64 };

static atomic_uint callers_done;
static atomic_long threads_at_peak;

/* The last caller to finish counts the threads, while the others stay alive. */
static void call_and_linger(const struct backend *backend, unsigned index)
{
    struct job job =
        job_create(backend, workload_at(index % workload_count()), scaled(150000, 40000));
    job_plan(&job, backend->context);
    job_verify(&job, index);
    job_unplan(&job);
    if (++callers_done == CALLERS)
        threads_at_peak = thread_count();
    while (threads_at_peak == 0 && !tap_failures())
        sleep_milliseconds(10);
}

static long pool_limit(void)
{
    const char *setting = getenv("PARPRIM_THREADS");
    cpu_set_t cpus;
    if (setting && *setting)
        return strtol(setting, NULL, 10);
    REQUIRE(sched_getaffinity(0, sizeof cpus, &cpus) == 0);
    return CPU_COUNT(&cpus);
}

TEST("64 callers share one pool", ON_HOST)
{
    const long limit = thread_count() + CALLERS + pool_limit();
    run_threads(backend, CALLERS, call_and_linger);
    if (threads_at_peak > limit)
        tap_fail("%ld threads, expected at most %ld", (long)threads_at_peak, limit);
}

static void do_nothing(const struct backend *backend, unsigned index)
{
    (void)backend, (void)index;
}

static void run_with_pool(void)
{
    struct backend host = {.device = PARPRIM_DEVICE_HOST};
    /* ThreadSanitizer starts a thread of its own along with the first. */
    run_threads(&host, 1, do_nothing);
    sleep_milliseconds(100);
    const long before = thread_count();
    MUST(parprim_context_create(&host.context, host.device));
    verify_workloads(&host, scaled(300001, 150001), 1);
    CHECK(thread_count() <= before + pool_limit());
    MUST(parprim_context_destroy(host.context));
    expect_thread_count(before);
}

TEST("pools of any size give the same results, and end", ON_HOST)
{
    static const char *const settings[] = {"PARPRIM_THREADS=1", "PARPRIM_THREADS=3",
                                           "PARPRIM_THREADS=16"};
    for (size_t i = 0; i < LENGTH(settings); i++) {
        tap_label("%s", settings[i]);
        child_finish(child_start("pool", settings[i]), NULL, 0);
    }
}

enum { SHARED_COUNT = 100000, SHARED_BYTES = 4 * SHARED_COUNT };

static struct {
    parprim_plan *sort;
    parprim_table *set; /* takes the sort's place once it exists */
    void *in, *outs[2];
    atomic_uint refusals;
} shared;

static parprim_status run_shared(unsigned thread)
{
    if (shared.set && thread == 1) /* a query, which must not meet a change */
        return parprim_table_find(shared.set, NULL, shared.outs[1], shared.in, SHARED_COUNT, NULL);
    if (shared.set)
        return parprim_table_insert(shared.set, shared.in, NULL, SHARED_COUNT, NULL);
    return parprim_sort(shared.sort, shared.outs[thread], NULL, shared.in, NULL, SHARED_COUNT,
                        NULL);
}

/* Were neither ever refused, the case would run into its time limit. */
static void overlap_until_refused(const struct backend *backend, unsigned index)
{
    (void)backend;
    while (shared.refusals == 0 && !tap_failures()) {
        const parprim_status status = run_shared(index);
        if (status == PARPRIM_OK)
            continue;
        CHECK(status == PARPRIM_ERROR_ARGUMENT && strstr(parprim_last_error(), "another thread"));
        shared.refusals++;
    }
}

TEST("a second call of one plan or table at once is refused", ON_HOST)
{
    parprim_context *context = backend->context;
    struct array keys = array_create(backend, SHARED_BYTES);
    shared.in = array_put_garbage(&keys, SHARED_BYTES, 0, 1);
    for (size_t i = 0; i < LENGTH(shared.outs); i++)
        shared.outs[i] = case_alloc(SHARED_BYTES);
    MUST(parprim_plan_sort(context, &shared.sort, PARPRIM_U32, 0, SHARED_COUNT, 0));
    for (int with_set = 0; with_set <= 1; with_set++) {
        if (with_set)
            MUST(parprim_table_create_set(context, &shared.set, PARPRIM_U32, SHARED_COUNT, 0));
        shared.refusals = 0;
        run_threads(backend, 2, overlap_until_refused);
        MUST(run_shared(0));
    }
    MUST(parprim_table_destroy(shared.set));
    MUST(parprim_plan_destroy(shared.sort));
}

/* Each stream gets a long queue, so that the processes meet on the GPU and are switched out in
 * the middle of kernels whose blocks wait for each other. */
static void run_on_streams(void)
{
    struct backend gpu = {.device = 0, .is_gpu = true};
    struct job *jobs = case_alloc(workload_count() * sizeof *jobs);
    MUST(parprim_context_create(&gpu.context, gpu.device));
    for (size_t i = 0; i < workload_count(); i++) {
        const struct backend own = with_new_stream(&gpu);
        jobs[i] = job_create(&own, workload_at(i), i < 2 ? 2000000 : 300000);
        job_plan(&jobs[i], gpu.context);
        job_load(&jobs[i], i);
    }
    for (const double start = seconds_now(); seconds_now() - start < 1.5;) {
        for (size_t i = 0; i < 4 * workload_count(); i++)
            job_run(&jobs[i % workload_count()], jobs[i % workload_count()].in.backend.stream);
        for (size_t i = 0; i < workload_count(); i++)
            job_check(&jobs[i]);
    }
    for (size_t i = 0; i < workload_count(); i++)
        job_unplan(&jobs[i]);
    MUST(parprim_context_destroy(gpu.context));
}

TEST("4 processes with a stream for each workload", ON_GPU | NOT_QUICK)
{
    struct child children[4];
    for (size_t i = 0; i < LENGTH(children); i++)
        children[i] = child_start("streams", NULL);
    for (size_t i = 0; i < LENGTH(children); i++)
        child_finish(children[i], NULL, 0);
}

int main(int argc, char **argv)
{
    const char *role = child_role(argc, argv);
    if (!role)
        return run_suite(argc, argv);
    if (strcmp(role, "pool") == 0)
        run_with_pool();
    else
        run_on_streams();
    return child_report(NULL, 0);
}
