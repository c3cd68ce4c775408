/* Runs a measured process, and kills it if it takes too long or grows too large. The watchdog
 * polls, because an rlimit cannot serve: CUDA reserves many gigabytes that it never touches. */
#include "tests/runtime/footprint/launch.h"

#include "tests/support/suite.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 10 };

/* Old toolkits load eagerly by default, and the JIT cache would hide a compilation. */
static const char *const usual_settings[] = {"CUDA_MODULE_LOADING=LAZY", "CUDA_CACHE_DISABLE=1"};

/* Prefixes of the caller's variables that would change what is measured. */
static const char *const withheld[] = {"CUDA_MODULE_", "CUDA_CACHE_", "CUDA_FORCE_",
                                       "CUDA_DISABLE_PTX_JIT=", "CUDA_DISABLE_JIT="};

/* libtool may keep this program one level down, in .libs. */
static char *path_of(const char *program)
{
    char directory[PATH_MAX] = {0};
    REQUIRE(readlink("/proc/self/exe", directory, sizeof directory - 1) > 0);
    *strrchr(directory, '/') = '\0';
    char *last = strrchr(directory, '/');
    if (last && strcmp(last, "/.libs") == 0)
        *last = '\0';
    const size_t bytes = strlen(directory) + strlen(program) + 2;
    char *path = case_alloc(bytes);
    (void)snprintf(path, bytes, "%s/%s", directory, program);
    return path;
}

bool is_built(const char *program)
{
    return access(path_of(program), X_OK) == 0;
}

static bool is_withheld(const char *variable)
{
    for (size_t i = 0; i < LENGTH(withheld); i++)
        if (strncmp(variable, withheld[i], strlen(withheld[i])) == 0)
            return true;
    return false;
}

static bool overrides(const char *setting, const char *variable)
{
    return setting && strncmp(variable, setting, strcspn(setting, "=") + 1) == 0;
}

static char **environment_with(const char *setting)
{
    size_t length = 0;
    while (environ[length])
        length++;
    char **copy = case_alloc((length + LENGTH(usual_settings) + 2) * sizeof *copy);
    char **end = copy;
    for (size_t i = 0; i < length; i++)
        if (!is_withheld(environ[i]) && !overrides(setting, environ[i]))
            *end++ = environ[i];
    for (size_t i = 0; i < LENGTH(usual_settings); i++)
        if (!overrides(setting, usual_settings[i]))
            *end++ = (char *)usual_settings[i];
    *end = (char *)setting;
    return copy;
}

/* Returns 0, or an errno value. */
static int spawn(pid_t *pid, const struct command *command, int report_descriptor)
{
    char *arguments[LENGTH(command->arguments) + 2] = {path_of(command->program)};
    memcpy(arguments + 1, command->arguments, sizeof command->arguments);
    posix_spawn_file_actions_t actions;
    REQUIRE(posix_spawn_file_actions_init(&actions) == 0);
    int error = posix_spawn_file_actions_adddup2(&actions, report_descriptor, REPORT_DESCRIPTOR);
    if (error == 0)
        error = posix_spawn(pid, arguments[0], &actions, NULL, arguments,
                            environment_with(command->setting));
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/* The second number of statm; 0 once the process has ended. */
static long resident_kib_of(pid_t pid)
{
    char path[64], line[256];
    (void)snprintf(path, sizeof path, "/proc/%ld/statm", (long)pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    const char *pages = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    (void)fclose(file);
    return pages ? strtol(pages, NULL, 10) * (sysconf(_SC_PAGESIZE) / 1024) : 0;
}

static enum ending watch(pid_t pid, struct leash leash)
{
    const double deadline = seconds_now() + leash.seconds;
    int status = -1;
    while (waitpid(pid, &status, WNOHANG) == 0) {
        const bool too_large = resident_kib_of(pid) > leash.resident_kib;
        if (too_large || seconds_now() > deadline) {
            kill(pid, SIGKILL);
            waitpid(pid, NULL, 0);
            return too_large ? TOO_LARGE : TOO_SLOW;
        }
        sleep_milliseconds(POLL_MILLISECONDS);
    }
    if (WIFSIGNALED(status))
        tap_note("the process died: %s", strsignal(WTERMSIG(status)));
    return status == 0 ? REPORTED : FAILED;
}

enum ending launch(const struct command *command, struct leash leash, struct report *report)
{
    int ends[2] = {-1, -1};
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
    pid_t pid = 0;
    const int error = spawn(&pid, command, ends[1]);
    close(ends[1]);
    if (error)
        tap_note("cannot start %s: %s", path_of(command->program), strerror(error));

    enum ending ending = error ? FAILED : watch(pid, leash);
    if (ending == REPORTED && read(ends[0], report, sizeof *report) != (ssize_t)sizeof *report)
        ending = FAILED;
    close(ends[0]);
    return ending;
}
