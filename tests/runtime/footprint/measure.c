/* Measuring a stage, and judging what it used. */
#include "tests/runtime/footprint/measure.h"

#include "tests/runtime/footprint/references.h"
#include "tests/support/workload.h"

/* A stage and its control together stay within the time limit of a case. */
enum { HOST_SECONDS = 120, GPU_SECONDS = 28, MOST_RESIDENT_KIB = 2 * 1024 * 1024 };

const char *toolkit_name(void)
{
    return HAVE_CUDA ? PP_CUDA_TOOLKIT : "none";
}

void note_figures(const char *heading, const struct figures *growth)
{
    char text[FIGURE_COUNT * 48];
    char *end = text;
    for (int i = 0; i < FIGURE_COUNT; i++)
        end += sprintf(end, " %s=%ld", figure_names[i], growth->of[i]);
    tap_note("%s%s", heading, text);
}

static void record(const struct stage *stage, const struct figures *growth)
{
    char heading[64];
    (void)snprintf(heading, sizeof heading, "footprint: %s %s", toolkit_name(), stage->name);
    note_figures(heading, growth);
}

static struct report run(const struct backend *backend, const struct stage *stage)
{
    static const char *const reasons[] = {
        [FAILED] = "the process failed",
        [TOO_SLOW] = "the watchdog killed the process for taking too long",
        [TOO_LARGE] = "the watchdog killed the process for taking too much memory",
    };
    const struct leash leash = {backend->is_gpu ? GPU_SECONDS : HOST_SECONDS, MOST_RESIDENT_KIB};
    struct report report = {0};
    const enum ending ending = launch(&stage->command, leash, &report);
    if (ending != REPORTED)
        tap_abandon(__FILE__, __LINE__, stage->name, reasons[ending]);
    return report;
}

/* Starting CUDA is most of these tests' time, so each control runs once. */
static struct figures growth_of_control(const struct backend *backend, enum control control)
{
    static struct figures growth[CONTROL_COUNT];
    static bool known[CONTROL_COUNT] = {[NO_CONTROL] = true};
    if (!known[control]) {
        growth[control] = run(backend, &controls[control]).growth;
        known[control] = true;
        record(&controls[control], &growth[control]);
    }
    return growth[control];
}

struct report measure(const struct backend *backend, const struct stage *stage)
{
    const struct figures control = growth_of_control(backend, stage->control);
    struct report report = run(backend, stage);
    report.growth = figures_minus(report.growth, control);
    return report;
}

static void hold_to(const struct budget *limits, const char *source, const struct figures *growth)
{
    const unsigned found = breaches(limits, growth);
    for (int i = 0; i < FIGURE_COUNT; i++)
        if (found & 1U << i)
            tap_fail("%s is %ld, and the %s allows %ld", figure_names[i], growth->of[i], source,
                     limits->on[i].most);
}

void judge(const struct stage *stage, const struct figures *growth)
{
    record(stage, growth);
    struct budget budget = stage->budget;
    budget.on[RESIDENT].most += stage->kib_per_workload * ((long)workload_count() - 3);
    hold_to(&budget, "budget", growth);

    FILE *references = references_open();
    const struct budget limits = reference_limits(references, toolkit_name(), stage->name);
    (void)fclose(references);
    hold_to(&limits, "reference", growth);
}
