/* Cases in forked children. */
#include "tests/lifecycle/isolate.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#if THREAD_SANITIZED || defined(__SANITIZE_ADDRESS__) || HAS_FEATURE(address_sanitizer)
#define SANITIZED 1
#else
#define SANITIZED 0
#endif

/* A hang on a GPU is cut short soon; tools and small shared machines get longer. */
enum { GPU_SECONDS = 30, SLOW_SECONDS = 300 };

static void relay(FILE *output)
{
    bool silent = true;
    rewind(output);
    for (char line[1024]; fgets(line, sizeof line, output); silent = false) {
        line[strcspn(line, "\n")] = '\0';
        tap_note("%s", line);
    }
    if (!silent)
        tap_fail("the child printed the above");
}

static bool run_child(void (*body)(void *), void *argument, void (*end)(int))
{
    const unsigned failures = tap_failures();
    FILE *output = fdopen(memfd_create("output", MFD_CLOEXEC), "r");
    REQUIRE(output != NULL);
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* so the first process's time limit ends them all */
        dup2(fileno(output), STDOUT_FILENO);
        dup2(fileno(output), STDERR_FILENO);
        (void)fclose(output);
        tap_guard(body, argument);
        (void)fflush(stdout);
        end(tap_failures() == failures ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int wait_status = -1;
    CHECK(child > 0 && waitpid(child, &wait_status, 0) == child);
    relay(output);
    (void)fclose(output);
    CHECK_EQUAL(wait_status, 0);
    return tap_failures() == failures;
}

bool in_child(void (*body)(void *), void *argument)
{
    return run_child(body, argument, _exit);
}

struct backend with_new_context(const struct backend *backend)
{
    struct backend opened = *backend;
    MUST(parprim_context_create(&opened.context, opened.device));
    return with_new_stream(&opened);
}

void *shared_alloc(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(memory != MAP_FAILED);
    return memory;
}

static const char *setting_of(const char *variable, const char *usual)
{
    const char *setting = getenv(variable);
    return setting && *setting ? setting : usual;
}

static void look_for_gpu(void *missing)
{
    parprim_context *context = NULL;
    *(bool *)missing = parprim_context_create(&context, 0) == PARPRIM_ERROR_NO_DEVICE;
    MUST(parprim_context_destroy(context));
}

/* A required GPU is not looked for: without one, the case fails by itself. */
static bool lacks_gpu(void)
{
    static bool *missing;
    if (!missing && strcmp(setting_of("PARPRIM_REQUIRE_GPU", "0"), "0") == 0) {
        missing = shared_alloc(sizeof *missing);
        in_child(look_for_gpu, missing);
    }
    return missing && *missing;
}

struct trial {
    const struct test_case *test;
    struct backend backend;
};

static void run_body(void *argument)
{
    const struct trial *trial = argument;
    trial->test->run(&trial->backend);
}

static void run_trial(void *argument)
{
    const struct trial *trial = argument;
    if (trial->test->flags & NOT_QUICK && scaled(false, true))
        tap_skip("PARPRIM_TEST_QUICK is set");
    else if (trial->test->flags & NOT_SANITIZED && SANITIZED)
        tap_skip("a sanitizer's own locks do not survive this");
    else if (trial->backend.is_gpu && lacks_gpu())
        tap_skip("no GPU");
    else
        run_child(run_body, argument, exit);
}

static unsigned time_limit(bool is_gpu)
{
    const char *setting = setting_of("PARPRIM_TEST_TIMEOUT", NULL);
    if (setting)
        return (unsigned)strtoul(setting, NULL, 10);
    return is_gpu && !SANITIZED ? (unsigned)scaled(GPU_SECONDS, SLOW_SECONDS) : SLOW_SECONDS;
}

static void run_side(bool is_gpu, const char *filter, const struct test_case *cases, size_t count)
{
    const struct backend backend = {.device = is_gpu ? 0 : PARPRIM_DEVICE_HOST, .is_gpu = is_gpu};
    for (const struct test_case *test = cases; test < cases + count; test++) {
        char name[200];
        (void)snprintf(name, sizeof name, "%s: %s", is_gpu ? "gpu" : "host", test->name);
        if (!(test->flags & (is_gpu ? ON_GPU : ON_HOST)) || !strstr(name, filter))
            continue;
        tap_begin(name, time_limit(is_gpu));
        tap_guard(run_trial, &(struct trial){test, backend});
        tap_end();
    }
}

int run_isolated(int argc, char **argv, const struct test_case *cases, size_t count)
{
    const char *filter = argc > 1 ? argv[1] : "";
    const bool host = strcmp(setting_of("PARPRIM_TEST_BACKEND", "host"), "host") == 0;
    const bool gpu = strcmp(setting_of("PARPRIM_TEST_BACKEND", "gpu"), "gpu") == 0;
    if (!host && !gpu) {
        printf("Bail out! Set PARPRIM_TEST_BACKEND to host or gpu, or leave it unset\n");
        return EXIT_FAILURE;
    }
    /* The cases count on AUTO's own choice, and on a pool with workers on any machine. */
    unsetenv("PARPRIM_DEVICE");
    setenv("PARPRIM_THREADS", (char[]){'1' + POOL_WORKERS, '\0'}, 1);
    if (host)
        run_side(false, filter, cases, count);
    if (gpu)
        run_side(true, filter, cases, count);
    return tap_finish();
}
