/* The process's processors. Linux has a mask for each thread and none for the process. taskset and
 * mpiexec set that of the first thread, from which all others and OpenMP's places derive, so the
 * union stays within their binding. */
#include "lib/host/affinity.h"

#include "lib/core/sizes.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_thread(struct pp_affinity *affinity, pid_t thread)
{
    cpu_set_t mask[PP_LENGTH(affinity->mask)];
    if (sched_getaffinity(thread, sizeof mask, mask) == 0)
        CPU_OR_S(sizeof mask, affinity->mask, affinity->mask, mask);
}

static void add_all_threads(struct pp_affinity *affinity)
{
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return;
    for (const struct dirent *entry; (entry = readdir(threads));)
        if (entry->d_name[0] != '.')
            add_thread(affinity, (pid_t)strtol(entry->d_name, NULL, 10));
    (void)closedir(threads);
}

/* Weak, so they are NULL unless the program is linked with an OpenMP runtime. */
extern int omp_get_num_places(void) __attribute__((weak, visibility("default")));
extern int omp_get_place_num_procs(int place) __attribute__((weak, visibility("default")));
extern void omp_get_place_proc_ids(int place, int *ids)
    __attribute__((weak, visibility("default")));

struct openmp {
    int (*places)(void);
    int (*place_size)(int place);
    void (*place_ids)(int place, int *ids);
};

static void add_places(struct pp_affinity *affinity, struct openmp runtime)
{
    if (!runtime.places || !runtime.place_size || !runtime.place_ids)
        return;
    int ids[CPU_SETSIZE];
    for (int place = 0, places = runtime.places(); place < places; place++) {
        const int size = runtime.place_size(place);
        if (size > CPU_SETSIZE)
            continue;
        runtime.place_ids(place, ids);
        for (int i = 0; i < size; i++)
            CPU_SET_S((size_t)ids[i], sizeof affinity->mask, affinity->mask);
    }
}

struct runtime_search {
    size_t to_skip;
    char path[PATH_MAX];
};

/* Prefixes, because Python's wheels bring copies with names such as libgomp-a34b3233.so.1. */
static int match_runtime(struct dl_phdr_info *library, size_t size, void *argument)
{
    static const char *const prefixes[] = {"libgomp", "libomp.", "libomp-", "libiomp", "libnvomp"};
    (void)size;
    struct runtime_search *search = argument;
    const char *slash = strrchr(library->dlpi_name, '/');
    const char *name = slash ? slash + 1 : library->dlpi_name;
    for (size_t i = 0; i < PP_LENGTH(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0 && search->to_skip-- == 0)
            return snprintf(search->path, sizeof search->path, "%s", library->dlpi_name);
    return 0;
}

/* A runtime that came with a plug-in is out of the weak symbols' sight. It is opened between walks
 * of the libraries, as dlopen() within one could deadlock. */
static void add_places_of_plugins(struct pp_affinity *affinity)
{
    for (size_t found = 0;; found++) {
        struct runtime_search search = {.to_skip = found};
        if (dl_iterate_phdr(match_runtime, &search) == 0)
            return;
        void *library = dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD);
        if (!library)
            continue;
        struct openmp runtime;
        *(void **)&runtime.places = dlsym(library, "omp_get_num_places");
        *(void **)&runtime.place_size = dlsym(library, "omp_get_place_num_procs");
        *(void **)&runtime.place_ids = dlsym(library, "omp_get_place_proc_ids");
        add_places(affinity, runtime);
        (void)dlclose(library);
    }
}

/* A question starts LLVM's runtime, so none is asked unless the user has told it to bind. */
static bool openmp_binds(void)
{
    return getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY") ||
           getenv("KMP_AFFINITY");
}

static size_t count_of(const struct pp_affinity *affinity)
{
    return (size_t)CPU_COUNT_S(sizeof affinity->mask, affinity->mask);
}

void pp_find_affinity(struct pp_affinity *affinity)
{
    const long answer = sysconf(_SC_NPROCESSORS_ONLN);
    const size_t online = answer > 0 ? (size_t)answer : 1;
    *affinity = (struct pp_affinity){.count = 0};
    add_thread(affinity, 0);
    if (count_of(affinity) != online)
        add_all_threads(affinity);
    /* libgomp pins the first thread as it loads, and has no others before a parallel region. */
    if (count_of(affinity) != online && openmp_binds()) {
        add_places(affinity, (struct openmp){omp_get_num_places, omp_get_place_num_procs,
                                             omp_get_place_proc_ids});
        add_places_of_plugins(affinity);
    }
    affinity->count = count_of(affinity) ? count_of(affinity) : online;
}
