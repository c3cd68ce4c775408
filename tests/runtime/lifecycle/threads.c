/* Threads in a process where no other context keeps the pool alive. */
#include "tests/runtime/lifecycle/handles.h"
#include "tests/runtime/lifecycle/isolate.h"
#include "tests/runtime/lifecycle/workers.h"
#include "tests/support/process.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { KEYS = 20000 }; /* enough for a table to use every worker */

static uint32_t keys[KEYS];
static long base_threads;

static void count_others(const struct backend *backend, unsigned index)
{
    (void)backend;
    (void)index;
    base_threads = thread_count() - 1;
}

/* ThreadSanitizer starts a thread of its own with the program's first, so a thread counts. */
static void prepare(const struct backend *backend)
{
    for (uint32_t i = 0; i < KEYS; i++)
        keys[i] = i;
    run_threads(backend, 1, count_others);
}

/* The table is all that keeps its context alive. */
static parprim_table *fill_table(void)
{
    parprim_context *context = NULL;
    parprim_table *table = NULL;
    size_t size = 0;
    MUST(parprim_context_create(&context, PARPRIM_DEVICE_HOST));
    MUST(parprim_table_create(context, &table, PARPRIM_U32, PARPRIM_U32, KEYS, 0));
    MUST(parprim_context_destroy(context));
    MUST(parprim_table_insert(table, keys, keys, KEYS, NULL));
    MUST(parprim_table_size(table, &size, NULL));
    CHECK_EQUAL(size, KEYS);
    return table;
}

static void cycle_tables(const struct backend *backend, unsigned index)
{
    (void)backend;
    (void)index;
    for (size_t i = 0; i < scaled(200, 5); i++)
        MUST(parprim_table_destroy(fill_table()));
}

/* Among 16 threads some context is nearly always alive; between 2, the pool often ends. */
TEST("threads race to start and end the pool", ON_HOST)
{
    prepare(backend);
    run_threads(backend, 16, cycle_tables);
    run_threads(backend, 2, cycle_tables);
    expect_thread_count(base_threads);
}

enum { CALLERS = 64 };

static atomic_uint arrivals;
static atomic_bool counted;

static void call_and_linger(const struct backend *backend, unsigned index)
{
    (void)backend;
    (void)index;
    parprim_table *table = fill_table();
    if (++arrivals == CALLERS) {
        expect_thread_count(base_threads + CALLERS + POOL_WORKERS);
        counted = true;
    }
    while (!counted && !tap_failures())
        sleep_milliseconds(10);
    MUST(parprim_table_destroy(table));
}

TEST("64 callers with a context each share one pool", ON_HOST)
{
    prepare(backend);
    run_threads(backend, CALLERS, call_and_linger);
    expect_thread_count(base_threads);
}

TEST("the pool starts on first need and goes with the last handle", ON_HOST)
{
    prepare(backend);
    for (int life = 0; life < 2; life++) {
        const struct backend idle = with_new_context(backend);
        expect_thread_count(base_threads);
        parprim_table *table = fill_table();
        MUST(parprim_context_destroy(idle.context));
        expect_thread_count(base_threads + POOL_WORKERS);
        MUST(parprim_table_destroy(table));
        expect_thread_count(base_threads);
    }
}

/* If a worker took the signal, its default action would end the process. */
TEST("workers leave signals to the application", ON_HOST)
{
    sigset_t wanted;
    sigset_t mask;
    prepare(backend);
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGUSR1);
    pthread_sigmask(SIG_UNBLOCK, &wanted, NULL);
    parprim_table *table = fill_table();
    pthread_sigmask(SIG_BLOCK, &wanted, &mask);
    CHECK(!sigismember(&mask, SIGUSR1));
    kill(getpid(), SIGUSR1);
    sleep_milliseconds(50);
    CHECK(sigtimedwait(&wanted, NULL, &(struct timespec){.tv_sec = 5}) == SIGUSR1);
    MUST(parprim_table_destroy(table));
}

TEST("workers run the application's fault handler", ON_HOST | NOT_QUICK)
{
    static const int synchronous[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    const struct backend own = with_new_context(backend);
    if (default_threads() < 2) {
        skip_isolated("workers need a second processor");
    } else {
        const struct lazy_scan seen = scan_lazy_pages(own.context, 2);
        CHECK(seen.threads >= 2);
        for (size_t i = 0; i < LENGTH(synchronous); i++)
            CHECK(!sigismember(&seen.worker_mask, synchronous[i]));
        CHECK(sigismember(&seen.worker_mask, SIGINT) && sigismember(&seen.worker_mask, SIGRTMIN));
    }
    MUST(parprim_context_destroy(own.context));
}

/* A scan this small has no workspace. Allocating, or checking, would take far longer than all the
 * rest of a cycle, so only some cycles do. */
static void cycle_scans(const struct backend *backend, unsigned index)
{
    const struct backend own = with_new_stream(backend);
    struct job job = job_create(&own, workload_named("integer scan"), 300);
    job_load(&job, index);
    for (size_t i = 0; i < scaled(1000, 3); i++) {
        const bool thorough = i % 100 == 0;
        parprim_context *context = NULL;
        if (thorough)
            MUST(parprim_context_create(&context, backend->device));
        job.max_count = thorough ? MIB : job.count;
        job_plan(&job, thorough ? context : backend->context);
        MUST(parprim_context_destroy(context));
        if (thorough)
            job_verify(&job, i + index);
        else
            job_run(&job, own.stream);
        job_unplan(&job);
    }
    job_check(&job);
}

static struct handles travellers;

static void create_travellers(const struct backend *backend, unsigned index)
{
    (void)index;
    travellers = handles_create(backend, KEYS);
}

static void destroy_travellers(const struct backend *backend, unsigned index)
{
    (void)backend;
    (void)index;
    handles_destroy(&travellers);
}

/* The cycles come along because a process for them alone would have to start CUDA again. */
TEST("handles outlive their thread, and 16 threads cycle plans", ON_BOTH)
{
    run_threads(backend, 1, create_travellers);
    handles_verify(&travellers, 1);
    run_threads(&travellers.backend, 16, cycle_scans);
    handles_run(&travellers);
    run_threads(backend, 1, destroy_travellers);
}

int main(int argc, char **argv)
{
    return run_isolated(argc, argv);
}
