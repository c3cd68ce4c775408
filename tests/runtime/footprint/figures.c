/* Names and arithmetic of the figures. */
#include "tests/runtime/footprint/figures.h"

const char *const figure_names[FIGURE_COUNT] = {
    [RESIDENT] = "resident_kib",
    [ANONYMOUS] = "anonymous_kib",
    [PEAK_RESIDENT] = "peak_resident_kib",
    [VIRTUAL] = "virtual_kib",
    [PEAK_VIRTUAL] = "peak_virtual_kib",
    [THREADS] = "threads",
    [DESCRIPTORS] = "descriptors",
    [HEAP] = "heap_bytes",
    [OWN_BLOCKS] = "own_blocks",
    [DRIVER] = "driver",
    [DEVICE] = "device_kib",
    [DEVICE_CREEP] = "device_creep_kib",
    [UNRELEASED] = "unreleased_bytes",
    [TIME] = "time_ms",
    [PLANNING_TIME] = "planning_ms",
};

struct figures figures_minus(struct figures a, struct figures b)
{
    for (int i = 0; i < FIGURE_COUNT; i++)
        a.of[i] -= b.of[i];
    return a;
}
