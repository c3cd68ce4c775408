/* What a case runs with: a fresh context and stream, memory and threads. */
#include "tests/support/suite.h"
#include "tests/support/runner.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct allocation {
    struct allocation *next;
    max_align_t data[];
};

static _Atomic(struct allocation *) allocations;

struct deferred {
    struct deferred *next;
    void (*finish)(void *);
    void *argument;
};

static struct deferred *deferred;
static struct backend *running;

struct backend *case_backend(void)
{
    REQUIRE(running != NULL);
    return running;
}

void defer(void (*finish)(void *), void *argument)
{
    struct deferred *call = case_alloc(sizeof *call);
    *call = (struct deferred){deferred, finish, argument};
    deferred = call;
}

void run_deferred(void)
{
    while (deferred) {
        const struct deferred call = *deferred;
        deferred = call.next;
        tap_guard(call.finish, call.argument);
    }
}

bool fits(parprim_status status)
{
    if (status == PARPRIM_ERROR_MEMORY)
        tap_skip("the GPU has too little memory");
    else
        MUST(status);
    return status == PARPRIM_OK;
}

void *case_alloc(size_t bytes)
{
    struct allocation *allocation = calloc(1, sizeof *allocation + bytes);
    REQUIRE(allocation != NULL);
    allocation->next = atomic_exchange(&allocations, allocation);
    return allocation->data;
}

static void free_case_memory(void)
{
    for (struct allocation *next = atomic_exchange(&allocations, NULL); next;) {
        struct allocation *allocation = next;
        next = allocation->next;
        free(allocation);
    }
}

struct backend with_new_stream(const struct backend *backend)
{
    struct backend other = *backend;
    MUST(parprim_stream_create(other.context, &other.stream));
    return other;
}

struct worker {
    pthread_t thread;
    const struct backend *backend;
    void (*body)(const struct backend *, unsigned);
    unsigned index;
};

static void work(void *argument)
{
    const struct worker *worker = argument;
    worker->body(worker->backend, worker->index);
}

static void *start_worker(void *worker)
{
    tap_guard(work, worker);
    return NULL;
}

void run_threads(const struct backend *backend, unsigned count,
                 void (*body)(const struct backend *backend, unsigned index))
{
    struct worker *workers = case_alloc(count * sizeof *workers);
    unsigned started = 0;
    for (; started < count; started++) {
        struct worker *worker = &workers[started];
        *worker = (struct worker){.backend = backend, .body = body, .index = started};
        if (!CHECK(pthread_create(&worker->thread, NULL, start_worker, worker) == 0))
            break;
    }
    for (unsigned i = 0; i < started; i++)
        pthread_join(workers[i].thread, NULL);
}

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void sleep_milliseconds(unsigned milliseconds)
{
    const struct timespec pause = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    nanosleep(&pause, NULL);
}

parprim_status create_with_simd(parprim_context **context, const char *simd)
{
    const char *setting = getenv("PARPRIM_SIMD");
    char usual[32];
    (void)snprintf(usual, sizeof usual, "%s", setting ? setting : "");
    REQUIRE(setenv("PARPRIM_SIMD", simd, 1) == 0);
    const parprim_status status = parprim_context_create(context, PARPRIM_DEVICE_HOST);
    REQUIRE((setting ? setenv("PARPRIM_SIMD", usual, 1) : unsetenv("PARPRIM_SIMD")) == 0);
    return status;
}

bool uses_simd(const parprim_context *context, const char *simd)
{
    const char *text = NULL;
    MUST(parprim_context_describe(context, &text));
    return strstr(text, simd) != NULL;
}

static void run_in_new_context(void *argument)
{
    struct test_point *point = argument;
    struct backend *backend = &point->backend;
    const parprim_status status = point->simd
                                      ? create_with_simd(&backend->context, point->simd)
                                      : parprim_context_create(&backend->context, backend->device);
    if (status == PARPRIM_ERROR_NO_DEVICE && backend->is_gpu && !requires_gpu()) {
        tap_skip("no GPU");
        return;
    }
    MUST(status);
    if (point->simd && !uses_simd(backend->context, point->simd)) {
        tap_skip("the processor lacks this instruction set");
        return;
    }
    MUST(parprim_stream_create(backend->context, &backend->stream));
    running = backend;
    point->test->run(backend);
    run_deferred();
    MUST(parprim_synchronize(backend->context, backend->stream));
}

/* Keeps CUDA started between cases. A failure shows when the case makes its own context. */
static parprim_context *anchor;

static void run_and_clean_up(void *argument)
{
    struct test_point *point = argument;
    if (point->backend.is_gpu && !anchor)
        (void)parprim_context_create(&anchor, point->backend.device);
    tap_guard(run_in_new_context, point);
    run_deferred();
    running = NULL;
    CHECK_EQUAL(parprim_context_destroy(point->backend.context), PARPRIM_OK);
    free_case_memory();
}

int run_suite(int argc, char **argv)
{
    const int status = run_points(argc, argv, run_and_clean_up);
    (void)parprim_context_destroy(anchor);
    return status;
}
