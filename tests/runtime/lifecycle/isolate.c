/* Cases in forked children. */
#include "tests/runtime/lifecycle/isolate.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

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
    if (!missing && !requires_gpu()) {
        missing = shared_alloc(sizeof *missing);
        in_child(look_for_gpu, missing);
    }
    return missing && *missing;
}

static const char **skip_reason; /* shared with the children */

void skip_isolated(const char *reason)
{
    *skip_reason = reason;
}

static void run_body(void *argument)
{
    const struct test_point *point = argument;
    point->test->run(&point->backend);
}

static void run_in_child(void *argument)
{
    struct test_point *point = argument;
    *skip_reason = NULL;
    if (point->backend.is_gpu && lacks_gpu())
        tap_skip("no GPU");
    else if (run_child(run_body, point, exit) && *skip_reason)
        tap_skip(*skip_reason);
}

int run_isolated(int argc, char **argv)
{
    /* The cases count on AUTO's own choice, and on a pool with workers on any machine. */
    unsetenv("PARPRIM_DEVICE");
    setenv("PARPRIM_THREADS", (char[]){'1' + POOL_WORKERS, '\0'}, 1);
    skip_reason = shared_alloc(sizeof *skip_reason);
    return run_points(argc, argv, run_in_child);
}
