/* Chooses, skips, times and reports cases. */
#include "tests/support/runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if THREAD_SANITIZED || defined(__SANITIZE_ADDRESS__) || HAS_FEATURE(address_sanitizer)
#define SANITIZED 1
#else
#define SANITIZED 0
#endif

static bool is_on(const char *variable)
{
    const char *setting = getenv(variable);
    return setting && *setting && strcmp(setting, "0") != 0;
}

bool is_quick(void)
{
    return is_on("PARPRIM_TEST_QUICK");
}

bool requires_gpu(void)
{
    return is_on("PARPRIM_REQUIRE_GPU");
}

/* A hung kernel is cut short soon; tools and small shared machines get longer. */
static unsigned time_limit(bool is_gpu)
{
    const char *setting = getenv("PARPRIM_TEST_TIMEOUT");
    if (setting && *setting)
        return (unsigned)strtoul(setting, NULL, 10);
    return is_gpu && !SANITIZED ? (unsigned)scaled(60, 300) : 300;
}

static void run_point(struct test_point point, const char *case_name, void (*run)(void *))
{
    char name[256];
    (void)snprintf(name, sizeof name, "%s%s%s", case_name, point.simd ? ", " : "",
                   point.simd ? point.simd : "");
    tap_begin(name, time_limit(point.backend.is_gpu));
    if (point.test->flags & NOT_QUICK && is_quick())
        tap_skip("PARPRIM_TEST_QUICK is set");
    else if (point.test->flags & NOT_SANITIZED && SANITIZED)
        tap_skip("built with a sanitizer");
    else if (point.simd && THREAD_SANITIZED && is_quick())
        tap_skip("the threads do the same with every instruction set");
    else
        tap_guard(run, &point);
    tap_end();
}

/* By file and then line, whatever the order in which the constructors ran. */
static struct test_case *cases;
static bool has_several_files;

void register_case(struct test_case *test)
{
    struct test_case **place = &cases;
    for (; *place; place = &(*place)->next) {
        const int order = strcmp((*place)->file, test->file);
        has_several_files |= order != 0;
        if (order > 0 || (order == 0 && (*place)->line > test->line))
            break;
    }
    test->next = *place;
    *place = test;
}

/* As "gpu: merge: long inputs". The file is named only if the program has cases in several. */
static void name_case(char *name, size_t bytes, const char *side, const struct test_case *test)
{
    const char *slash = strrchr(test->file, '/');
    const char *file = slash ? slash + 1 : test->file;
    if (has_several_files)
        (void)snprintf(name, bytes, "%s: %.*s: %s", side, (int)strcspn(file, "."), file,
                       test->name);
    else
        (void)snprintf(name, bytes, "%s: %s", side, test->name);
}

/* `filters` ends in NULL. With none, every case is selected. */
static bool is_selected(const char *name, char *const *filters)
{
    bool selected = !*filters;
    for (; *filters && !selected; filters++)
        selected = strstr(name, *filters) != NULL;
    return selected;
}

static void run_side(bool is_gpu, char *const *filters, void (*run)(void *))
{
    const struct backend backend = {.device = is_gpu ? 0 : PARPRIM_DEVICE_HOST, .is_gpu = is_gpu};
    const char *side = is_gpu ? "gpu" : "host";
    const double start = seconds_now();
    for (const struct test_case *test = cases; test; test = test->next) {
        char name[200];
        name_case(name, sizeof name, side, test);
        if (!(test->flags & (is_gpu ? ON_GPU : ON_HOST)) || !is_selected(name, filters))
            continue;
        run_point((struct test_point){test, backend, NULL}, name, run);
        if (!is_gpu && test->flags & ALSO_PORTABLE)
            run_point((struct test_point){test, backend, "portable"}, name, run);
        if (!is_gpu && test->flags & ALSO_AVX2)
            run_point((struct test_point){test, backend, "avx2"}, name, run);
    }
    if (seconds_now() - start > 1)
        tap_note("%s cases took %.1f s", side, seconds_now() - start);
}

int run_points(int argc, char **argv, void (*run)(void *point))
{
    char *const *filters = argv + (argc > 0);
    const char *setting = getenv("PARPRIM_TEST_BACKEND");
    const bool both = !setting || !*setting;
    const bool host = both || strcmp(setting, "host") == 0;
    const bool gpu = both || strcmp(setting, "gpu") == 0;
    if (!host && !gpu) {
        printf("Bail out! Set PARPRIM_TEST_BACKEND to host or gpu, or leave it unset\n");
        return EXIT_FAILURE;
    }
    if (host)
        run_side(false, filters, run);
    if (gpu)
        run_side(true, filters, run);
    return tap_finish();
}
