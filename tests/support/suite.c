/* Runs a program's cases on both back ends. */
#include "tests/support/suite.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED 1
#endif
#endif
#ifndef SANITIZED
#define SANITIZED 0
#endif

struct allocation {
    struct allocation *next;
    max_align_t data[];
};

static _Atomic(struct allocation *) allocations;

static bool is_on(const char *variable)
{
    const char *setting = getenv(variable);
    return setting && *setting && strcmp(setting, "0") != 0;
}

bool fits(parprim_status status)
{
    if (status == PARPRIM_ERROR_MEMORY)
        tap_skip("the GPU has too little memory");
    else
        MUST(status);
    return status == PARPRIM_OK;
}

size_t scaled(size_t full, size_t quick)
{
    return is_on("PARPRIM_TEST_QUICK") ? quick : full;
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

/* A hung kernel is cut short soon; tools and small shared machines get longer. */
static unsigned time_limit(bool is_gpu)
{
    const char *setting = getenv("PARPRIM_TEST_TIMEOUT");
    if (setting && *setting)
        return (unsigned)strtoul(setting, NULL, 10);
    return is_gpu && !SANITIZED ? (unsigned)scaled(60, 300) : 300;
}

struct attempt {
    const struct test_case *test;
    struct backend backend;
    const char *simd; /* NULL for the usual instruction set */
};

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

static void attempt_case(void *argument)
{
    struct attempt *attempt = argument;
    struct backend *backend = &attempt->backend;
    const parprim_status status = attempt->simd
                                      ? create_with_simd(&backend->context, attempt->simd)
                                      : parprim_context_create(&backend->context, backend->device);
    if (status == PARPRIM_ERROR_NO_DEVICE && backend->is_gpu && !is_on("PARPRIM_REQUIRE_GPU")) {
        tap_skip("no GPU");
        return;
    }
    MUST(status);
    if (attempt->simd && !uses_simd(backend->context, attempt->simd)) {
        tap_skip("the processor lacks this instruction set");
        return;
    }
    MUST(parprim_stream_create(backend->context, &backend->stream));
    attempt->test->run(backend);
    MUST(parprim_synchronize(backend->context, backend->stream));
}

static void run_case(struct attempt *attempt)
{
    if (attempt->test->flags & NOT_QUICK && is_on("PARPRIM_TEST_QUICK"))
        tap_skip("PARPRIM_TEST_QUICK is set");
    else if (attempt->test->flags & NOT_SANITIZED && SANITIZED)
        tap_skip("built with a sanitizer");
    else
        tap_guard(attempt_case, attempt);
    CHECK_EQUAL(parprim_context_destroy(attempt->backend.context), PARPRIM_OK);
    free_case_memory();
}

static void run_again(const struct test_case *test, const char *simd)
{
    char name[200];
    (void)snprintf(name, sizeof name, "host: %s, %s", test->name, simd);
    tap_begin(name, time_limit(false));
    run_case(&(struct attempt){test, {.device = PARPRIM_DEVICE_HOST}, simd});
    tap_end();
}

static void run_side(bool is_gpu, const char *filter, const struct test_case *cases, size_t count)
{
    const char *side = is_gpu ? "gpu" : "host";
    const int device = is_gpu ? 0 : PARPRIM_DEVICE_HOST;
    const double start = seconds_now();
    parprim_context *anchor = NULL;
    for (const struct test_case *test = cases; test < cases + count; test++) {
        char name[200];
        (void)snprintf(name, sizeof name, "%s: %s", side, test->name);
        if (!(test->flags & (is_gpu ? ON_GPU : ON_HOST)) || !strstr(name, filter))
            continue;
        tap_begin(name, time_limit(is_gpu));
        /* Keeps CUDA started between cases. A failure shows when the case makes its context. */
        if (is_gpu && !anchor)
            (void)parprim_context_create(&anchor, device);
        run_case(&(struct attempt){test, {.device = device, .is_gpu = is_gpu}, NULL});
        tap_end();
        if (!is_gpu && test->flags & ALSO_PORTABLE)
            run_again(test, "portable");
        if (!is_gpu && test->flags & ALSO_AVX2)
            run_again(test, "avx2");
    }
    (void)parprim_context_destroy(anchor);
    if (seconds_now() - start > 1)
        tap_note("%s cases took %.1f s", side, seconds_now() - start);
}

int run_suite(int argc, char **argv, const struct test_case *cases, size_t count)
{
    const char *filter = argc > 1 ? argv[1] : "";
    const char *setting = getenv("PARPRIM_TEST_BACKEND");
    const bool both = !setting || !*setting;
    const bool host = both || strcmp(setting, "host") == 0;
    const bool gpu = both || strcmp(setting, "gpu") == 0;
    if (!host && !gpu) {
        printf("Bail out! Set PARPRIM_TEST_BACKEND to host or gpu, or leave it unset\n");
        return EXIT_FAILURE;
    }
    if (host)
        run_side(false, filter, cases, count);
    if (gpu)
        run_side(true, filter, cases, count);
    return tap_finish();
}
