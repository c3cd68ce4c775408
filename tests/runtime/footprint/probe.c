/* The measured process that uses libparprim.
 *
 *     probe ACTIVITY host|gpu [FAULT]
 *
 * The start-up activities destroy nothing: the figures are those of a program that goes on
 * working. A FAULT of plant.h is committed with each context that is measured. */
#include "tests/runtime/footprint/cudpp.h"
#include "tests/runtime/footprint/gpu.h"
#include "tests/runtime/footprint/meter.h"
#include "tests/runtime/footprint/plant.h"
#include "tests/support/allocator.h"
#include "tests/support/workload.h"

#include <limits.h>
#include <stdio.h>

enum {
    ITEMS = 100, /* the arrays are small, as they are not the library's */
    ROUNDS = 20,
    GPU_CYCLE_MILLISECONDS = 15000
};

static struct backend backend;
static const char *fault;
static struct report report;

static void commit_fault(void)
{
    if (fault)
        plant(fault);
}

static long device_kib(void)
{
    const long used = backend.is_gpu ? gpu_used_kib() : 0;
    REQUIRE(used >= 0);
    return used;
}

static struct figures begin_start_up(void)
{
    const struct figures before = meter_read();
    MUST(parprim_context_create(&backend.context, backend.device));
    commit_fault();
    return before;
}

static void end_start_up(struct figures before, long planning_milliseconds)
{
    report.growth = figures_minus(meter_read(), before);
    report.growth.of[DEVICE] = device_kib();
    report.growth.of[PLANNING_TIME] = planning_milliseconds;
}

static void make_context(void)
{
    end_start_up(begin_start_up(), 0);
}

/* On a GPU the plans are large, to load every kernel. */
static void make_first_calls(bool of_all)
{
    const struct figures before = begin_start_up();
    long planning = 0;
    for (size_t i = 0; i < workload_count(); i++) {
        if (!of_all && !workload_at(i)->is_first)
            continue;
        struct job job = job_create(&backend, workload_at(i), ITEMS);
        job.max_count = backend.is_gpu ? 16 * MIB : ITEMS;
        const long start = meter_milliseconds();
        job_plan(&job, backend.context);
        planning += meter_milliseconds() - start;
        job_verify(&job, i);
    }
    end_start_up(before, planning);
}

/* A refusal is the parent's to judge. */
static void make_first_plan(void)
{
    const struct figures before = begin_start_up();
    const long start = meter_milliseconds();
    parprim_plan *plan = NULL;
    report.status = parprim_plan_scan(backend.context, &plan, PARPRIM_U32, PARPRIM_SUM, MIB, 0);
    end_start_up(before, meter_milliseconds() - start);

    if (report.status != PARPRIM_OK) {
        CHECK(plan == NULL);
        (void)snprintf(report.message, sizeof report.message, "%s", parprim_last_error());
        MUST(parprim_context_destroy(backend.context));
        return;
    }
    struct job job = job_create(&backend, workload_named("integer scan"), ITEMS);
    job_plan(&job, backend.context);
    job_verify(&job, 0);
}

/* Each workload takes turns with the built-in allocator and with one that keeps books. Returns the
 * bytes that the books show were not given back. */
static long run_cycle(struct job *jobs, long cycle)
{
    const long workloads = (long)workload_count();
    struct job *job = &jobs[cycle % workloads];
    struct ledger ledger = {0};
    parprim_context *context = NULL;
    void *stream = NULL;
    if (cycle / workloads % 2)
        context = ledger_open(&ledger, &backend);
    else
        MUST(parprim_context_create(&context, backend.device));
    commit_fault();
    MUST(parprim_stream_create(context, &stream));
    job_plan(job, context);
    job_run(job, stream);
    MUST(parprim_synchronize(context, stream));
    job_unplan(job);
    MUST(parprim_stream_destroy(context, stream));
    MUST(parprim_context_destroy(context));
    return (long)ledger.live_bytes;
}

/* Other processes move the GPU's used memory both ways, whereas a leak raises it in every round.
 * They can also slow each wait to a time slice, hence the deadline. */
static void run_cycles(long cycles)
{
    struct job *jobs = case_alloc(workload_count() * sizeof *jobs);
    MUST(parprim_context_create(&backend.context, backend.device));
    for (size_t i = 0; i < workload_count(); i++) {
        jobs[i] = job_create(&backend, workload_at(i), ITEMS);
        jobs[i].max_count = backend.is_gpu ? 64 * KIB : KIB; /* enough to need a workspace */
        job_load(&jobs[i], i);
    }
    const long round_cycles = cycles / ROUNDS;
    const long deadline = backend.is_gpu ? meter_milliseconds() + GPU_CYCLE_MILLISECONDS : LONG_MAX;
    long cycle = 0;
    /* The driver takes thousands of cycles to touch all the memory that it reuses. */
    const long warm_up = backend.is_gpu ? cycles : round_cycles + 2 * (long)workload_count();
    while (cycle < warm_up && meter_milliseconds() < deadline)
        run_cycle(jobs, cycle++);

    const long device_before = device_kib();
    const struct figures before = meter_read();
    long device = device_before, creep = LONG_MAX, unreleased = 0, round = 0;
    do {
        for (long i = 0; i < round_cycles; i++)
            unreleased += run_cycle(jobs, cycle++);
        const long rise = device_kib() - device;
        device += rise;
        creep = rise < creep ? rise : creep;
    } while (++round < ROUNDS && meter_milliseconds() < deadline);

    report.growth = figures_minus(meter_read(), before);
    report.growth.of[DEVICE] = device - device_before;
    report.growth.of[DEVICE_CREEP] = round == ROUNDS && creep > 0 ? creep : 0;
    report.growth.of[UNRELEASED] = unreleased;
    report.cycles_missed = cycles - round * round_cycles;
    for (size_t i = 0; i < workload_count(); i++)
        job_check(&jobs[i]);
}

int main(int argc, char **argv)
{
    meter_start();
    if (argc != 3 && argc != 4)
        meter_fail("usage", "probe ACTIVITY host|gpu [FAULT]");
    const char *activity = argv[1];
    backend.is_gpu = strcmp(argv[2], "gpu") == 0;
    backend.device = backend.is_gpu ? 0 : PARPRIM_DEVICE_HOST;
    fault = argv[3];

    if (strcmp(activity, "context") == 0)
        make_context();
    else if (strcmp(activity, "first-calls") == 0)
        make_first_calls(false);
    else if (strcmp(activity, "all-calls") == 0)
        make_first_calls(true);
    else if (strcmp(activity, "first-plan") == 0)
        make_first_plan();
    else if (strcmp(activity, "cycles") == 0)
        run_cycles(10000);
    else if (strcmp(activity, "few-cycles") == 0)
        run_cycles(200);
#if HAVE_CUDPP
    else if (strncmp(activity, "cudpp-", strlen("cudpp-")) == 0)
        report.growth = measure_cudpp(activity, backend.is_gpu);
#endif
    else
        meter_fail(activity, "no such activity");

    if (tap_failures())
        meter_fail(activity, "a check failed");
    meter_report(&report);
}
