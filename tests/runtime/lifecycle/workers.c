/* What the pool's workers do, seen from outside the library. */
#include "tests/runtime/lifecycle/workers.h"

#include "tests/support/suite.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

long default_threads(void)
{
    char setting[16] = "";
    const char *text = getenv("PARPRIM_THREADS");
    (void)snprintf(setting, sizeof setting, "%s", text ? text : "");
    unsetenv("PARPRIM_THREADS");
    parprim_context *context = NULL;
    MUST(parprim_context_create(&context, PARPRIM_DEVICE_HOST));
    MUST(parprim_context_describe(context, &text));
    const long threads = strtol(text + strcspn(text, "0123456789"), NULL, 10);
    MUST(parprim_context_destroy(context));
    setenv("PARPRIM_THREADS", setting, 1);
    return threads;
}

enum { ITEMS = 2 << 20, PATIENCE_MILLISECONDS = 20000, LATECOMER_MILLISECONDS = 50 };

static struct {
    size_t page_bytes;
    pthread_t caller;
    int awaited;
    atomic_int threads, workers;
    atomic_uint round;
    sigset_t worker_mask;
} lazy;

static void meet(const ucontext_t *interrupted)
{
    const struct timespec millisecond = {.tv_nsec = 1000000};
    if (!pthread_equal(pthread_self(), lazy.caller) && lazy.workers++ == 0)
        memcpy(&lazy.worker_mask, &interrupted->uc_sigmask, sizeof lazy.worker_mask);
    lazy.threads++;
    for (int i = 0; i < PATIENCE_MILLISECONDS && lazy.threads < lazy.awaited; i++)
        nanosleep(&millisecond, NULL);
    for (int i = 0; i < LATECOMER_MILLISECONDS; i++)
        nanosleep(&millisecond, NULL);
}

static void commit_page(int signal, siginfo_t *fault, void *interrupted)
{
    static _Thread_local unsigned last_round;
    (void)signal;
    if (last_round != lazy.round)
        meet(interrupted);
    last_round = lazy.round;
    char *page = (char *)fault->si_addr - (uintptr_t)fault->si_addr % lazy.page_bytes;
    if (mprotect(page, lazy.page_bytes, PROT_READ | PROT_WRITE) != 0)
        _exit(EXIT_FAILURE);
}

static parprim_plan *plan_with_signals_blocked(parprim_context *context)
{
    sigset_t all;
    sigset_t previous;
    parprim_plan *plan = NULL;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    MUST(parprim_plan_scan(context, &plan, PARPRIM_U32, PARPRIM_SUM, ITEMS, 0));
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return plan;
}

struct lazy_scan scan_lazy_pages(parprim_context *context, int awaited)
{
    const size_t bytes = ITEMS * sizeof(uint32_t);
    uint32_t *items = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(items != MAP_FAILED);
    for (size_t i = 0; i < ITEMS; i++)
        items[i] = 1;
    REQUIRE(mprotect(items, bytes, PROT_NONE) == 0);
    parprim_plan *plan = plan_with_signals_blocked(context);

    lazy.page_bytes = (size_t)sysconf(_SC_PAGESIZE);
    lazy.caller = pthread_self();
    lazy.awaited = awaited;
    lazy.threads = lazy.workers = 0;
    lazy.round++;
    const struct sigaction handler = {.sa_sigaction = commit_page, .sa_flags = SA_SIGINFO};
    struct sigaction previous;
    REQUIRE(sigaction(SIGSEGV, &handler, &previous) == 0);
    MUST(parprim_scan(plan, items, items, ITEMS, NULL));
    sigaction(SIGSEGV, &previous, NULL);

    size_t right = 0;
    while (right < ITEMS && items[right] == right + 1)
        right++;
    CHECK_EQUAL(right, ITEMS);
    MUST(parprim_plan_destroy(plan));
    munmap(items, bytes);
    return (struct lazy_scan){lazy.threads, lazy.worker_mask};
}
