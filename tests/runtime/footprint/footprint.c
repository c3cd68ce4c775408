/* The memory promise of doc/memory.md, and proof that its tests can fail. */
#include "tests/runtime/footprint/gpu.h"
#include "tests/runtime/footprint/measure.h"
#include "tests/runtime/footprint/references.h"
#include "tests/support/process.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#if HAVE_CUDA
#include <cuda.h>
#else
#define CUDA_VERSION 0
#endif

enum { MEASURES = NOT_QUICK | NOT_SANITIZED };

static void check_stage(const struct backend *backend, const struct stage *stage)
{
    const struct report report = measure(backend, stage);
    judge(stage, &report.growth);
}

TEST("loading the library", ON_HOST | MEASURES)
{
    Dl_info library = {0};
    void *function = dlsym(RTLD_DEFAULT, "parprim_context_create");
    if (!function || !dladdr(function, &library) || !strstr(library.dli_fname, "libparprim.so")) {
        tap_skip("this build has no shared library");
        return;
    }
    struct stage stage = loading;
    stage.command.arguments[1] = library.dli_fname;
    check_stage(backend, &stage);
}

static void note_machine(const struct backend *backend)
{
    const char *description = NULL;
    const int driver = gpu_driver_version();
    MUST(parprim_context_describe(backend->context, &description));
    tap_note("footprint: %s machine %s; driver for CUDA %d.%d; machine code for %s", toolkit_name(),
             description, driver / 1000, driver % 1000 / 10,
             PP_CUDA_MACHINE_CODE[0] ? PP_CUDA_MACHINE_CODE : "nothing");
}

TEST("a context", ON_BOTH | MEASURES)
{
    if (backend->is_gpu)
        note_machine(backend);
    check_stage(backend, backend->is_gpu ? &gpu_context : &host_context);
}

TEST("first calls", ON_BOTH | MEASURES)
{
    check_stage(backend, backend->is_gpu ? &gpu_lazy : &host_first_calls);
}

TEST("first calls of every workload", ON_GPU | MEASURES)
{
    check_stage(backend, &gpu_all);
}

TEST("first calls, loading eagerly", ON_GPU | MEASURES)
{
    check_stage(backend, &gpu_eager);
}

TEST("first calls, with JIT forbidden", ON_GPU | MEASURES)
{
    check_stage(backend, &gpu_no_jit);
}

TEST("10,000 cycles leave nothing", ON_BOTH | MEASURES)
{
    const struct stage *stage = backend->is_gpu ? &gpu_cycles : &host_cycles;
    const struct report report = measure(backend, stage);
    judge(stage, &report.growth);
    if (report.cycles_missed) {
        tap_note("%ld cycles were left when time ran out", report.cycles_missed);
        tap_skip("the GPU is too busy to run them all");
    }
}

TEST("CUDPP's instances, plans and cache", ON_BOTH | MEASURES)
{
    if (!HAVE_CUDPP) {
        tap_skip("this build has no CUDPP layer");
    } else if (backend->is_gpu) {
        check_stage(backend, &cudpp_gpu_plan);
        check_stage(backend, &cudpp_gpu_cycles);
    } else {
        check_stage(backend, &cudpp_create);
        check_stage(backend, &cudpp_host_plan);
        check_stage(backend, &cudpp_cache);
        check_stage(backend, &cudpp_host_cycles);
    }
}

static bool skips_ptx(void)
{
    const int architecture = gpu_architecture();
    REQUIRE(architecture > 0);
    if (architecture < 90)
        tap_skip("the GPU is older than sm_90");
    else if (!is_built(gpu_ptx.command.program))
        tap_skip("no PTX-only build; make check PTX_PROBE=yes makes one");
    else
        return false;
    return true;
}

static bool driver_knows_our_ptx(void)
{
    const int driver = gpu_driver_version();
    REQUIRE(driver > 0);
    const int toolkit = CUDA_VERSION / 10 * 10;
    return driver >= (toolkit == 12060 ? 12050 : toolkit); /* 12.6 kept the PTX version of 12.5 */
}

static void check_refusal(const struct report *report)
{
    tap_note("refusal: %s", report->message);
    CHECK_EQUAL(report->status, PARPRIM_ERROR_DEVICE);
    CHECK(strstr(report->message, "rebuild parprim with --with-cuda-arch=native"));
    CHECK_EQUAL(breaches(&gpu_ptx.budget, &report->growth), 0);
}

TEST("PTX alone compiles within bounds, or names the cure", ON_GPU | MEASURES)
{
    if (skips_ptx())
        return;
    const struct report report = measure(backend, &gpu_ptx);
    if (!driver_knows_our_ptx())
        check_refusal(&report);
    else if (report.status != PARPRIM_OK)
        tap_fail("%s", report.message);
    else
        judge(&gpu_ptx, &report.growth);
}

/* It also shows that the build has no machine code, and that the driver obeys the setting. */
TEST("PTX alone with JIT forbidden names the cure", ON_GPU | MEASURES)
{
    if (skips_ptx())
        return;
    struct stage stage = gpu_ptx;
    stage.command.setting = gpu_no_jit.command.setting;
    const struct report report = measure(backend, &stage);
    check_refusal(&report);
}

/* Returns the breaches of the stage's budget. */
static unsigned run_with_fault(const struct backend *backend, struct stage stage, const char *fault)
{
    stage.command.arguments[2] = fault;
    const struct report report = measure(backend, &stage);
    char heading[64];
    (void)snprintf(heading, sizeof heading, "planted %s in %s:", fault, stage.name);
    note_figures(heading, &report.growth);
    return breaches(&stage.budget, &report.growth);
}

TEST("a planted leak of 64 bytes a cycle is caught", ON_BOTH | MEASURES)
{
    struct stage stage = backend->is_gpu ? gpu_cycles : host_cycles;
    if (backend->is_gpu)
        stage.command.arguments[0] = "few-cycles";
    const unsigned found = run_with_fault(backend, stage, "leak");
    CHECK(found & 1U << OWN_BLOCKS);
    if (!backend->is_gpu) {
        CHECK(found & 1U << HEAP);
        CHECK(found & 1U << RESIDENT);
    }
}

TEST("a planted 16 MiB at start-up is caught", ON_BOTH | MEASURES)
{
    const struct stage *stage = backend->is_gpu ? &gpu_context : &host_context;
    CHECK(run_with_fault(backend, *stage, "hoard") & 1U << ANONYMOUS);
    if (!backend->is_gpu)
        CHECK(run_with_fault(backend, *stage, "reserve") & 1U << HEAP);
}

TEST("a planted thread is caught", ON_BOTH | MEASURES)
{
    const struct stage *stage = backend->is_gpu ? &gpu_context : &host_context;
    CHECK(run_with_fault(backend, *stage, "thread") & 1U << THREADS);
}

TEST("the watchdog kills a runaway and a hung process", ON_HOST | MEASURES)
{
    struct command command = host_context.command;
    struct report report;
    command.arguments[2] = "runaway";
    CHECK_EQUAL(launch(&command, (struct leash){60, 32 * 1024}, &report), TOO_LARGE);
    command.arguments[2] = "hang";
    CHECK_EQUAL(launch(&command, (struct leash){0.2, 32 * 1024}, &report), TOO_SLOW);
}

/* The stray thread would take an arena of its own, if it could. */
TEST("glibc's arena count changes nothing", ON_HOST | MEASURES)
{
    struct stage stage = host_context;
    stage.command.arguments[2] = "thread";
    stage.command.setting = "MALLOC_ARENA_MAX=1";
    const struct figures one = measure(backend, &stage).growth;
    stage.command.setting = "MALLOC_ARENA_MAX=64";
    const struct figures many = measure(backend, &stage).growth;
    CHECK(labs(many.of[VIRTUAL] - one.of[VIRTUAL]) < 1024);
    CHECK_EQUAL(many.of[HEAP], one.of[HEAP]);
}

static unsigned breaches_of_reference(const char *toolkit, long resident_kib)
{
    static char text[] = "# 12.4 gpu-lazy resident_kib=0 anonymous_kib=0\n"
                         "12.4 gpu-lazy resident_kib=2000 anonymous_kib=-100\n"
                         "12.4 gpu-eager resident_kib=9000 anonymous_kib=0\n";
    FILE *file = fmemopen(text, strlen(text), "r");
    REQUIRE(file != NULL);
    const struct budget limits = reference_limits(file, toolkit, "gpu-lazy");
    (void)fclose(file);
    return breaches(&limits,
                    &(struct figures){.of[RESIDENT] = resident_kib, .of[ANONYMOUS] = 1000});
}

TEST("a reference binds its own toolkit and stage", ON_HOST)
{
    CHECK_EQUAL(breaches_of_reference("12.4", 4024), 0);
    CHECK_EQUAL(breaches_of_reference("12.4", 4025), 1U << RESIDENT);
    CHECK_EQUAL(breaches_of_reference("12", 4025), 0);
}

static const char *obstacle(void)
{
#ifdef __GLIBC__
    return is_mapped("vgpreload") ? "valgrind changes what is measured" : NULL;
#else
    return "counting the heap needs glibc";
#endif
}

int main(int argc, char **argv)
{
    const char *reason = obstacle();
    if (!reason)
        return run_suite(argc, argv);
    printf("1..0 # SKIP %s\n", reason);
    return EXIT_SUCCESS;
}
