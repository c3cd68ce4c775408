/* What starting costs in host memory and threads. Each stage runs in a fresh process; on a GPU it
 * is measured over a control process that only starts CUDA, whose cost is the driver's. */
#include "tests/support/process.h"
#include "tests/support/workload.h"

#include <limits.h>

#if HAVE_CUDA
#include <cuda_runtime_api.h>
#endif

#define NO_LIMIT LONG_MAX

/* Older toolkits load eagerly by default, so neither mode is left to chance. */
static const char lazy[] = "CUDA_MODULE_LOADING=LAZY";
static const char eager[] = "CUDA_MODULE_LOADING=EAGER";

static struct footprint minus(struct footprint a, struct footprint b)
{
    return (struct footprint){a.resident_kib - b.resident_kib, a.anonymous_kib - b.anonymous_kib,
                              a.threads - b.threads};
}

/* The plans are large, to load every kernel; the arrays are small, as they are not the library's.
 */
static void run_first_calls(const struct backend *backend)
{
    for (size_t i = 0; i < WORKLOAD_COUNT; i++) {
        struct job job = job_create(backend, &workloads[i], 100);
        job.max_count = backend->is_gpu ? 16 * MIB : job.count;
        job_plan(&job, backend->context);
        job_verify(&job, i);
    }
}

/* Nothing is destroyed: the figures are those of a program that goes on working. */
static struct footprint run_stage(const char *stage)
{
    const bool is_gpu = strncmp(stage, "gpu", 3) == 0;
    struct backend backend = {.device = is_gpu ? 0 : PARPRIM_DEVICE_HOST, .is_gpu = is_gpu};
    (void)footprint_now(); /* measuring has a first cost of its own */
    struct footprint before = footprint_now();
    CHECK(!is_mapped("libcuda.so"));

    if (strcmp(stage, "load") == 0) {
        /* The whole process counts, which errs on the safe side. */
        before = (struct footprint){.threads = 1};
    } else if (strcmp(stage, "control") == 0) {
#if HAVE_CUDA
        REQUIRE(cudaFree(NULL) == cudaSuccess);
#endif
    } else {
        MUST(parprim_context_create(&backend.context, backend.device));
        if (strstr(stage, "first calls"))
            run_first_calls(&backend);
        CHECK(is_mapped("libcuda.so") == is_gpu);
    }
    return minus(footprint_now(), before);
}

static struct footprint measure(const char *stage, const char *setting)
{
    struct footprint growth = {0};
    REQUIRE(child_finish(child_start(stage, setting), &growth, sizeof growth));
    return growth;
}

static void note(const char *stage, struct footprint growth)
{
    tap_note("%s: %+ld KiB resident, %+ld KiB anonymous, %+ld threads", stage, growth.resident_kib,
             growth.anonymous_kib, growth.threads);
}

static void check_budget(const char *stage, struct footprint growth, struct footprint budget)
{
    note(stage, growth);
    tap_label("%s", stage);
    CHECK(growth.resident_kib <= budget.resident_kib);
    CHECK(growth.anonymous_kib <= budget.anonymous_kib);
    CHECK(growth.threads <= budget.threads);
}

static struct footprint measure_control(const char *setting)
{
    const struct footprint control = measure("control", setting);
    note("control", control);
    return control;
}

static void test_load(const struct backend *backend)
{
    (void)backend;
    check_budget("loaded", measure("load", NULL), (struct footprint){NO_LIMIT, 1024, 0});
}

static void test_host(const struct backend *backend)
{
    (void)backend;
    check_budget("host context", measure("host context", NULL),
                 (struct footprint){NO_LIMIT, 64, 0});
    note("host, first calls", measure("host, first calls", NULL));
}

static void test_lazy(const struct backend *backend)
{
    const struct footprint control = measure_control(lazy);
    (void)backend;
    check_budget("context, over the control", minus(measure("gpu context", lazy), control),
                 (struct footprint){2 * 1024, 1024, 0});
    check_budget("first calls, over the control", minus(measure("gpu, first calls", lazy), control),
                 (struct footprint){8 * 1024, NO_LIMIT, NO_LIMIT});
}

static void test_eager(const struct backend *backend)
{
    const struct footprint control = measure_control(eager);
    (void)backend;
    check_budget("first calls, over the control",
                 minus(measure("gpu, first calls", eager), control),
                 (struct footprint){64 * 1024, NO_LIMIT, NO_LIMIT});
}

int main(int argc, char **argv)
{
    enum { MEASURES = NOT_QUICK | NOT_SANITIZED };
    static const struct test_case cases[] = {
        {"loading the library", test_load, ON_HOST | MEASURES},
        {"a host context is small and never loads the driver", test_host, ON_HOST | MEASURES},
        {"context and first calls, loading lazily", test_lazy, ON_GPU | MEASURES},
        {"first calls, loading eagerly", test_eager, ON_GPU | MEASURES},
    };
    const char *stage = child_role(argc, argv);
    if (!stage)
        return run_suite(argc, argv, cases, LENGTH(cases));
    const struct footprint growth = run_stage(stage);
    return child_report(&growth, sizeof growth);
}
