/* The pool in a container. This program stands in for the kernel: it reports 8 processors, and
 * serves the files of made-up control groups. */
#include "tests/runtime/lifecycle/isolate.h"
#include "tests/runtime/lifecycle/workers.h"
#include "tests/support/workload.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PROCESSORS = 8 };

struct container {
    const char *name;
    long threads;
    const char *groups, *mounts;
    struct {
        const char *path, *text;
    } files[4];
};

#define V2 "30 20 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
#define V1(root) "31 20 0:27 " root " /cg/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
#define OTHERS                                                                                     \
    "20 1 8:1 / / rw - ext4 /dev/sda1 rw\n32 20 0:28 / /cg/set rw - cgroup cgroup rw,cpuset\n"

static const struct container containers[] = {
    {"no cgroups", PROCESSORS, "", OTHERS, {{0}}},
    {"v2, no limit", PROCESSORS, "0::/\n", V2, {{"/cg/cpu.max", "max 100000\n"}}},
    {"v2, a namespace", 2, "0::/\n", OTHERS V2, {{"/cg/cpu.max", "200000 100000\n"}}},
    {"v2, a fraction", 3, "0::/a\n", V2, {{"/cg/a/cpu.max", "125000 50000\n"}}},
    {"v2, less than one", 1, "0::/a\n", V2, {{"/cg/a/cpu.max", "1000 100000\n"}}},
    {"v2, above the masks", PROCESSORS, "0::/a\n", V2, {{"/cg/a/cpu.max", "6400000 100000\n"}}},
    {"v2, an ancestor's limit",
     3,
     "0::/a/b:c/d\n",
     V2,
     {{"/cg/a/cpu.max", "300000 100000\n"}, {"/cg/a/b:c/d/cpu.max", "500000 100000\n"}}},
    {"v2, outside the namespace", PROCESSORS, "0::/../a\n", V2, {{"/cg/cpu.max", "1 1\n"}}},
    {"v2, escapes",
     4,
     "0::/a\\x2db/c\n",
     "30 20 0:26 /a\\134x2db /cg/x\\040y rw - cgroup2 none rw\n",
     {{"/cg/x y/c/cpu.max", "400000 100000\n"}}},
    {"v1, no limit",
     PROCESSORS,
     "2:cpu,cpuacct:/\n",
     V1("/"),
     {{"/cg/cpu/cpu.cfs_quota_us", "-1\n"}, {"/cg/cpu/cpu.cfs_period_us", "100000\n"}}},
    {"v1, only its own group mounted",
     2,
     "3:cpuset:/\n2:cpu,cpuacct:/docker/x\n",
     OTHERS V1("/docker/x"),
     {{"/cg/cpu/cpu.cfs_quota_us", "150000\n"},
      {"/cg/cpu/cpu.cfs_period_us", "100000\n"},
      {"/cg/set/cpu.cfs_quota_us", "1\n"},
      {"/cg/set/cpu.cfs_period_us", "1\n"}}},
    {"v1, a neighbour's group mounted",
     PROCESSORS,
     "2:cpu,cpuacct:/docker/xy\n",
     V1("/docker/x"),
     {{"/cg/cpu/cpu.cfs_quota_us", "1\n"}, {"/cg/cpu/cpu.cfs_period_us", "1\n"}}},
    {"v1 beside v2, an ancestor's limit",
     5,
     "2:cpuacct,cpu:/a/b\n0::/\n",
     V2 V1("/"),
     {{"/cg/cpu/a/b/cpu.cfs_quota_us", "-1\n"},
      {"/cg/cpu/a/cpu.cfs_quota_us", "50000\n"},
      {"/cg/cpu/a/cpu.cfs_period_us", "10000\n"}}},
    {"nonsense",
     PROCESSORS,
     "\n0\n0:\n0::/\n",
     " - cgroup2\n - cgroup\n" V2,
     {{"/cg/cpu.max", "5 0\n"}}},
};

static const struct container *container;

static const char *text_of(const char *path)
{
    if (strcmp(path, "/proc/self/cgroup") == 0)
        return container->groups;
    if (strcmp(path, "/proc/self/mountinfo") == 0)
        return container->mounts;
    for (size_t i = 0; i < LENGTH(container->files) && container->files[i].path; i++)
        if (strcmp(path, container->files[i].path) == 0)
            return container->files[i].text;
    return NULL;
}

/* These two take the place of the C library's, also for parprim.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

FILE *fopen(const char *path, const char *mode)
{
    const char *text = container ? text_of(path) : NULL;
    if (text)
        return *text ? fmemopen((char *)text, strlen(text), "r") : NULL;
    FILE *(*real)(const char *, const char *) = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "fopen");
    return real(path, mode);
}

int sched_getaffinity(pid_t thread, size_t bytes, cpu_set_t *mask)
{
    (void)thread;
    CPU_ZERO_S(bytes, mask);
    for (size_t i = 0; i < PROCESSORS; i++)
        CPU_SET_S(i, bytes, mask);
    return 0;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

TEST("the default thread count follows the quota", ON_HOST)
{
    for (size_t i = 0; i < LENGTH(containers); i++) {
        container = &containers[i];
        tap_label("%s", container->name);
        CHECK_EQUAL(default_threads(), container->threads);
    }
}

/* One pool lives on while the quota rises and falls. */
TEST("no more threads work than can run at once", ON_HOST | NOT_QUICK)
{
    setenv("PARPRIM_THREADS", "64", 1);
    container = &containers[0];
    const struct backend keeper = with_new_context(backend);
    for (size_t i = 0; i < 5; i++) {
        container = &containers[i];
        tap_label("%s", container->name);
        const struct backend own = with_new_context(backend);
        CHECK_EQUAL(scan_lazy_pages(own.context, (int)container->threads).threads,
                    container->threads);
        MUST(parprim_context_destroy(own.context));
    }
    MUST(parprim_context_destroy(keeper.context));
}

/* On a small machine, no other test has more than two threads in one call. */
TEST("every workload, on 8 threads at once", ON_HOST)
{
    unsetenv("PARPRIM_THREADS");
    container = &containers[0];
    const struct backend own = with_new_context(backend);
    verify_workloads(&own, scaled(300001, 150001), 1);
    MUST(parprim_context_destroy(own.context));
}

int main(int argc, char **argv)
{
    return run_isolated(argc, argv);
}
