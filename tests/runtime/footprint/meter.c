/* A process's own figures, from /proc. */
#include "tests/runtime/footprint/meter.h"

#include "tests/runtime/footprint/heap.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

void meter_fail(const char *what, const char *why)
{
    printf("# %s: %s\n", what, why);
    (void)fflush(stdout);
    _exit(EXIT_FAILURE);
}

void meter_report(const struct report *report)
{
    if (write(REPORT_DESCRIPTOR, report, sizeof *report) != (ssize_t)sizeof *report)
        meter_fail("cannot report",
                   "only tests/runtime/footprint/footprint can start this program");
    _exit(EXIT_SUCCESS);
}

long meter_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static long field(const char *line, const char *name)
{
    return strncmp(line, name, strlen(name)) == 0 ? strtol(line + strlen(name), NULL, 10) : 0;
}

/* These are VmRSS and RssAnon, but exact: the totals in status may lag by many pages. */
static void add_smaps_line(struct figures *now, const char *line)
{
    now->of[RESIDENT] += field(line, "Rss:");
    now->of[ANONYMOUS] += field(line, "Anonymous:");
    if (strstr(line, "/libcuda.so"))
        now->of[DRIVER] = 1;
}

static void add_status_line(struct figures *now, const char *line)
{
    now->of[PEAK_RESIDENT] += field(line, "VmHWM:");
    now->of[VIRTUAL] += field(line, "VmSize:");
    now->of[PEAK_VIRTUAL] += field(line, "VmPeak:");
    now->of[THREADS] += field(line, "Threads:");
}

static void add_file(struct figures *now, const char *path,
                     void (*add_line)(struct figures *, const char *))
{
    FILE *file = fopen(path, "re");
    if (!file)
        meter_fail(path, strerror(errno));
    for (char line[1024]; fgets(line, sizeof line, file);)
        add_line(now, line);
    (void)fclose(file);
}

static long count_entries(const char *path)
{
    DIR *directory = opendir(path);
    if (!directory)
        meter_fail(path, strerror(errno));
    long count = 0;
    while (readdir(directory))
        count++;
    closedir(directory);
    return count;
}

struct figures meter_read(void)
{
    struct figures now = {.of = {[HEAP] = heap_bytes(),
                                 [OWN_BLOCKS] = heap_own_blocks(),
                                 [TIME] = meter_milliseconds()}};
    add_file(&now, "/proc/self/smaps", add_smaps_line);
    add_file(&now, "/proc/self/status", add_status_line);
    now.of[DESCRIPTORS] = count_entries("/proc/self/fd");

    /* Some sandboxes keep no peaks. */
    if (now.of[PEAK_RESIDENT] == 0)
        now.of[PEAK_RESIDENT] = now.of[RESIDENT];
    if (now.of[PEAK_VIRTUAL] == 0)
        now.of[PEAK_VIRTUAL] = now.of[VIRTUAL];
    return now;
}

void meter_start(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);      /* never outlive the watchdog */
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); /* or one touched byte may count as 2 MiB */
    heap_start();
    (void)meter_read(); /* measuring has a first cost of its own */
}
