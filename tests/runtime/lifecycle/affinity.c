/* Workers in a process whose threads are pinned, by the program or by OpenMP. */
#include "tests/runtime/lifecycle/isolate.h"
#include "tests/runtime/lifecycle/workers.h"

#include <dirent.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* ThreadSanitizer adds a thread to those counted, and libgomp keeps memory until the end. */
enum { PLAIN = ON_HOST | NOT_SANITIZED | NOT_QUICK };

enum { ITEMS = 4 << 20 }; /* enough for a scan to use every worker */

static cpu_set_t mask_of(pid_t thread)
{
    cpu_set_t mask;
    REQUIRE(sched_getaffinity(thread, sizeof mask, &mask) == 0);
    return mask;
}

static cpu_set_t pin_to_last(cpu_set_t allowed)
{
    int last = CPU_SETSIZE - 1;
    while (!CPU_ISSET(last, &allowed))
        last--;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(last, &one);
    REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
    return one;
}

static long threads_with_mask(cpu_set_t wanted)
{
    long count = 0;
    DIR *threads = opendir("/proc/self/task");
    REQUIRE(threads != NULL);
    for (const struct dirent *entry; (entry = readdir(threads));) {
        if (entry->d_name[0] == '.')
            continue;
        const cpu_set_t mask = mask_of((pid_t)strtol(entry->d_name, NULL, 10));
        count += CPU_EQUAL(&mask, &wanted);
    }
    closedir(threads);
    return count;
}

static parprim_plan *plan_scan(void)
{
    parprim_context *context = NULL;
    parprim_plan *plan = NULL;
    MUST(parprim_context_create(&context, PARPRIM_DEVICE_HOST));
    MUST(parprim_plan_scan(context, &plan, PARPRIM_U32, PARPRIM_SUM, ITEMS, 0));
    MUST(parprim_context_destroy(context));
    return plan;
}

static cpu_set_t all_processors;
static long usual_threads;

static bool can_pin(void)
{
    all_processors = mask_of(0);
    usual_threads = default_threads();
    if (CPU_COUNT(&all_processors) < 2)
        skip_isolated("needs two processors");
    return CPU_COUNT(&all_processors) >= 2;
}

static void expect_free_workers(void)
{
    const cpu_set_t own = mask_of(0);
    const long before = threads_with_mask(all_processors);
    CHECK_EQUAL(default_threads(), usual_threads);
    parprim_plan *plan = plan_scan();
    CHECK_EQUAL(threads_with_mask(all_processors), before + POOL_WORKERS);
    const cpu_set_t after = mask_of(0);
    CHECK(CPU_EQUAL(&after, &own));
    MUST(parprim_plan_destroy(plan));
}

static void pin_and_plan(const struct backend *backend, unsigned index)
{
    (void)backend, (void)index;
    pin_to_last(all_processors);
    expect_free_workers();
}

TEST("a first plan from a pinned thread", ON_HOST)
{
    if (can_pin())
        run_threads(backend, 1, pin_and_plan);
}

static void *wait_for(void *barrier)
{
    pthread_barrier_wait(barrier);
    return NULL;
}

TEST("a first plan from a pinned main thread", ON_HOST)
{
    if (!can_pin())
        return;
    pthread_barrier_t end;
    pthread_t other;
    pthread_barrier_init(&end, NULL, 2);
    REQUIRE(pthread_create(&other, NULL, wait_for, &end) == 0);
    pin_and_plan(backend, 0);
    wait_for(&end);
    pthread_join(other, NULL);
    pthread_barrier_destroy(&end);
}

TEST("a binding of the whole process holds until it is lifted", PLAIN)
{
    if (!can_pin())
        return;
    const cpu_set_t one = pin_to_last(all_processors);
    CHECK_EQUAL(default_threads(), 1);
    parprim_plan *plan = plan_scan();
    CHECK_EQUAL(threads_with_mask(one), 1 + POOL_WORKERS);

    REQUIRE(sched_setaffinity(0, sizeof all_processors, &all_processors) == 0);
    MUST(parprim_plan_destroy(plan_scan()));
    CHECK_EQUAL(threads_with_mask(all_processors), 1 + POOL_WORKERS);
    MUST(parprim_plan_destroy(plan));
}

/* libgomp reads its settings, and pins this thread, as it loads. It is never unloaded. */
static void *load_libgomp(const char *variable, const char *value)
{
    if (access("/sys/devices/system/cpu/cpu0/topology", F_OK) != 0) {
        skip_isolated("libgomp finds no places without /sys, as in a bare chroot");
        return NULL;
    }
    setenv(variable, value, 1);
    void *library = dlopen("libgomp.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        skip_isolated("no libgomp");
    return library;
}

TEST("OMP_PROC_BIND, before any parallel region", PLAIN)
{
    if (!can_pin() || !load_libgomp("OMP_PROC_BIND", "true"))
        return;
    CHECK_EQUAL(threads_with_mask(all_processors), 0);
    expect_free_workers();
}

static void plan_in_region(void *first_thread)
{
    if (pthread_equal(*(pthread_t *)first_thread, pthread_self()))
        expect_free_workers();
}

TEST("OMP_PLACES, within a parallel region", PLAIN)
{
    void *library = can_pin() ? load_libgomp("OMP_PLACES", "threads") : NULL;
    if (!library)
        return;
    /* What GCC makes of "#pragma omp parallel num_threads(2)". */
    void (*parallel)(void (*)(void *), void *, unsigned threads, unsigned flags) = NULL;
    *(void **)&parallel = dlsym(library, "GOMP_parallel");
    REQUIRE(parallel != NULL);
    parallel(plan_in_region, &(pthread_t){pthread_self()}, 2, 0);
}

TEST("OpenMP's places stay within the process's binding", PLAIN)
{
    if (!can_pin())
        return;
    const cpu_set_t one = pin_to_last(all_processors);
    if (!load_libgomp("OMP_PROC_BIND", "true"))
        return;
    CHECK_EQUAL(default_threads(), 1);
    parprim_plan *plan = plan_scan();
    CHECK_EQUAL(threads_with_mask(one), 1 + POOL_WORKERS);
    MUST(parprim_plan_destroy(plan));
}

int main(int argc, char **argv)
{
    return run_isolated(argc, argv);
}
