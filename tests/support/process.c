/* Fresh processes, and what a process uses. */
#include "tests/support/process.h"

#include "tests/support/suite.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The limit is below the parent's, so that no child outlives it. */
enum { REPORT_DESCRIPTOR = 100, CHILD_SECONDS = 50 };

static const char child_option[] = "--child";

static char **environment_with(const char *setting)
{
    size_t length = 0;
    while (environ[length])
        length++;
    char **copy = case_alloc((length + 2) * sizeof *copy);
    char **end = copy;
    for (size_t i = 0; i < length; i++)
        if (!setting || strncmp(environ[i], setting, strcspn(setting, "=") + 1) != 0)
            *end++ = environ[i];
    *end = (char *)setting;
    return copy;
}

struct child child_start(const char *role, const char *setting)
{
    char path[PATH_MAX] = {0};
    int ends[2] = {-1, -1};
    REQUIRE(readlink("/proc/self/exe", path, sizeof path - 1) > 0);
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0);

    char *arguments[] = {path, (char *)child_option, (char *)role, NULL};
    struct child child = {.report = ends[0]};
    posix_spawn_file_actions_t actions;
    REQUIRE(posix_spawn_file_actions_init(&actions) == 0);
    REQUIRE(posix_spawn_file_actions_adddup2(&actions, ends[1], REPORT_DESCRIPTOR) == 0);
    const int error =
        posix_spawn(&child.pid, path, &actions, NULL, arguments, environment_with(setting));
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    REQUIRE(error == 0);
    return child;
}

bool child_finish(struct child child, void *report, size_t bytes)
{
    int wait_status = -1;
    const bool passed = CHECK(waitpid(child.pid, &wait_status, 0) == child.pid) &&
                        CHECK_EQUAL(wait_status, 0) &&
                        CHECK(bytes == 0 || read(child.report, report, bytes) == (ssize_t)bytes);
    close(child.report);
    return passed;
}

const char *child_role(int argc, char **argv)
{
    if (argc != 3 || strcmp(argv[1], child_option) != 0)
        return NULL;
    tap_begin(argv[2], scaled(CHILD_SECONDS, 5 * CHILD_SECONDS));
    return argv[2];
}

int child_report(const void *report, size_t bytes)
{
    CHECK(bytes == 0 || write(REPORT_DESCRIPTOR, report, bytes) == (ssize_t)bytes);
    return tap_failures() ? EXIT_FAILURE : EXIT_SUCCESS;
}

long thread_count(void)
{
    static const char field[] = "Threads:";
    FILE *file = fopen("/proc/self/status", "re");
    REQUIRE(file != NULL);
    long count = 0;
    for (char line[512]; fgets(line, sizeof line, file);)
        if (strncmp(line, field, strlen(field)) == 0)
            count = strtol(line + strlen(field), NULL, 10);
    (void)fclose(file);
    REQUIRE(count > 0);
    return count;
}

/* The kernel still lists a thread for a moment after it was joined. */
void expect_thread_count(long expected)
{
    for (int i = 0; i < 500 && thread_count() > expected; i++)
        sleep_milliseconds(10);
    CHECK_EQUAL(thread_count(), expected);
}

bool is_mapped(const char *library)
{
    FILE *file = fopen("/proc/self/maps", "re");
    REQUIRE(file != NULL);
    bool found = false;
    for (char line[PATH_MAX]; !found && fgets(line, sizeof line, file);)
        found = strstr(line, library) != NULL;
    (void)fclose(file);
    return found;
}
