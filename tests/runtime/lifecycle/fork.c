/* What a forked child can use. */
#include "tests/runtime/lifecycle/handles.h"
#include "tests/runtime/lifecycle/isolate.h"
#include "tests/support/process.h"
#include "tests/support/refusal.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#if HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

enum { SERIAL_COUNT = 1000, THREADED_COUNT = 20000 };

/* ThreadSanitizer cannot follow threads that start in the child of a process with threads. */
enum { CHILD_COUNT = THREAD_SANITIZED ? SERIAL_COUNT : THREADED_COUNT };

static const struct backend host = {.device = PARPRIM_DEVICE_HOST};

static void use(const struct backend *backend, size_t count)
{
    const struct backend opened = with_new_context(backend);
    verify_workloads(&opened, count, 1);
    MUST(parprim_context_destroy(opened.context));
}

static void use_host(void *unused)
{
    (void)unused;
    use(&host, CHILD_COUNT);
}

struct inheritance {
    struct handles handles;
    const struct backend *backend;
};

static void use_inheritance(void *argument)
{
    struct inheritance *inheritance = argument;
    if (THREAD_SANITIZED) /* as a new table starts the workers, whatever its size */
        setenv("PARPRIM_THREADS", "1", 1);
    handles_verify(&inheritance->handles, 2);
    CHECK(THREAD_SANITIZED || thread_count() > 1);
    in_child(use_host, NULL);
    handles_destroy(&inheritance->handles);
    use(inheritance->backend, CHILD_COUNT);
}

TEST("after use of the host, a child uses old and new contexts", ON_BOTH)
{
    struct inheritance inheritance = {handles_create(&host, CHILD_COUNT), backend};
    use(&host, THREADED_COUNT);
    CHECK(thread_count() > POOL_WORKERS);
    CHECK(!is_mapped("libcuda.so"));
    in_child(use_inheritance, &inheritance);
    handles_verify(&inheritance.handles, 3);
    handles_destroy(&inheritance.handles);
}

/* AUTO must not fall back to the host, as the child may hold device pointers. */
static void expect_host_alone(const char *word)
{
    parprim_context *context = NULL;
    FAILS(parprim_context_create(&context, 0), PARPRIM_ERROR_DEVICE, word);
    FAILS(parprim_context_create(&context, PARPRIM_DEVICE_AUTO), PARPRIM_ERROR_DEVICE, word);
    use(&host, SERIAL_COUNT);
}

static void lose_gpu(void *handles)
{
    expect_host_alone("forked");
    if (handles) {
        handles_expect_lost(handles, "forked");
        handles_destroy(handles);
    }
}

/* At the first fork only the application's runtime has started CUDA. */
TEST("after CUDA started, a child has only the host", ON_GPU | NOT_QUICK)
{
#if HAVE_CUDA
    REQUIRE(cudaFree(NULL) == cudaSuccess);
#endif
    in_child(lose_gpu, NULL);
    struct handles handles = handles_create(backend, THREADED_COUNT);
    handles_run(&handles);
    in_child(lose_gpu, &handles);
    handles_verify(&handles, 2);
    handles_destroy(&handles);
}

enum { CALLERS = 4 };

static atomic_bool forks_done;
static atomic_uint callers_ready;

/* It ends by exec, since a leak checker would report what the vanished threads held. */
static void use_host_and_exec(void *unused)
{
    const struct backend opened = with_new_context(&host);
    struct job job = job_create(&opened, workload_named("table entries"), CHILD_COUNT);
    (void)unused;
    job_plan(&job, opened.context);
    job_verify(&job, 1);
    job_unplan(&job);
    MUST(parprim_context_destroy(opened.context));
    if (!tap_failures())
        CHECK(execlp("true", "true", (char *)NULL) == 0);
}

/* Between them, the callers keep taking each of the library's locks. */
static void keep_calling(const struct backend *backend, bool uses_pool)
{
    struct job job = job_create(backend, workload_named("table entries"), THREADED_COUNT);
    job_plan(&job, backend->context);
    job_load(&job, 1);
    callers_ready++;
    do {
        if (uses_pool)
            job_run(&job, backend->stream);
        for (int i = 0; i < 200 && !uses_pool; i++) {
            parprim_context *context = NULL;
            MUST(parprim_context_set_allocator(backend->context, NULL, NULL, NULL));
            MUST(parprim_context_create(&context, backend->device));
            MUST(parprim_context_destroy(context));
        }
        sleep_milliseconds(0); /* valgrind would never switch threads */
    } while (!forks_done);
    job_verify(&job, 2);
    job_unplan(&job);
}

static void call_or_fork(const struct backend *backend, unsigned index)
{
    if (index < CALLERS) {
        keep_calling(backend, index % 2);
        return;
    }
    while (callers_ready < CALLERS && !tap_failures())
        sleep_milliseconds(1);
    for (size_t i = 0; i < scaled(20, 2) && !tap_failures(); i++)
        in_child(use_host_and_exec, NULL);
    forks_done = true;
}

TEST("forks while other threads are in calls", ON_HOST | NOT_SANITIZED)
{
    const struct backend opened = with_new_context(backend);
    run_threads(&opened, CALLERS + 1, call_or_fork);
    MUST(parprim_context_destroy(opened.context));
}

static parprim_table *listed;
static void *listing;

static void list_and_exec(void *unused)
{
    (void)unused;
    MUST(parprim_table_entries(listed, listing, NULL, NULL, 1, NULL));
    MUST(parprim_table_clear(listed, NULL));
    CHECK(execlp("true", "true", (char *)NULL) == 0);
}

static void list_or_fork(const struct backend *backend, unsigned index)
{
    (void)backend;
    for (size_t i = 0; index == 0 && i < scaled(10, 2) && !tap_failures(); i++) {
        sleep_milliseconds(2);
        in_child(list_and_exec, NULL);
    }
    if (index == 0)
        forks_done = true;
    for (; !forks_done && !tap_failures(); sleep_milliseconds(0))
        MUST(parprim_table_entries(listed, listing, NULL, NULL, 1, NULL));
}

TEST("a child uses a table that a thread was listing", ON_HOST | NOT_SANITIZED)
{
    const struct backend opened = with_new_context(backend);
    MUST(parprim_alloc(opened.context, &listing, 4, PARPRIM_MEMORY_DEVICE));
    MUST(parprim_table_create_set(opened.context, &listed, PARPRIM_U32, scaled(MIB, KIB), 0));
    run_threads(&opened, 2, list_or_fork);
    MUST(parprim_table_destroy(listed));
    MUST(parprim_context_destroy(opened.context));
}

int main(int argc, char **argv)
{
    return run_isolated(argc, argv);
}
