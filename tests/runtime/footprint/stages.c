/* The budgets of doc/memory.md. Where that limits anonymous memory, the heap has the same limit,
 * which catches memory that is allocated but not yet touched. */
#include "tests/runtime/footprint/stages.h"

#include <stddef.h>

static const char eager[] = "CUDA_MODULE_LOADING=EAGER";

const struct stage controls[CONTROL_COUNT] = {
    [LAZY_CONTROL] = {.name = "control-lazy", .command = {"control", {"cuda"}, NULL}},
    [EAGER_CONTROL] = {.name = "control-eager", .command = {"control", {"cuda"}, eager}},
};

const struct stage loading = {
    .name = "load",
    .command = {"control", {"load"}, NULL},
    .budget.on[ANONYMOUS] = AT_MOST(1024),
    .budget.on[HEAP] = AT_MOST(1024 * 1024),
    .budget.on[THREADS] = AT_MOST(0),
    .budget.on[DESCRIPTORS] = AT_MOST(0),
    .budget.on[DRIVER] = AT_MOST(0),
};

const struct stage host_context = {
    .name = "host-context",
    .command = {"probe", {"context", "host"}, NULL},
    .budget.on[ANONYMOUS] = AT_MOST(64),
    .budget.on[HEAP] = AT_MOST(64 * 1024),
    .budget.on[THREADS] = AT_MOST(0),
    .budget.on[DESCRIPTORS] = AT_MOST(0),
    .budget.on[DRIVER] = AT_MOST(0),
};

const struct stage host_first_calls = {
    .name = "host-first-calls",
    .command = {"probe", {"all-calls", "host"}, NULL},
    .budget.on[RESIDENT] = AT_MOST(8 * 1024),
    .budget.on[DRIVER] = AT_MOST(0),
};

const struct stage host_cycles = {
    .name = "host-cycles",
    .command = {"probe", {"cycles", "host"}, NULL},
    .budget.on[RESIDENT] = AT_MOST(128),
    .budget.on[HEAP] = AT_MOST(0),
    .budget.on[OWN_BLOCKS] = AT_MOST(0),
    .budget.on[UNRELEASED] = AT_MOST(0),
    .budget.on[THREADS] = AT_MOST(0),
    .budget.on[DESCRIPTORS] = AT_MOST(0),
};

const struct stage gpu_context = {
    .name = "gpu-context",
    .command = {"probe", {"context", "gpu"}, NULL},
    .control = LAZY_CONTROL,
    .budget.on[RESIDENT] = AT_MOST(2 * 1024),
    .budget.on[ANONYMOUS] = AT_MOST(1024),
    .budget.on[HEAP] = AT_MOST(1024 * 1024),
    .budget.on[THREADS] = AT_MOST(0),
};

const struct stage gpu_lazy = {
    .name = "gpu-lazy",
    .command = {"probe", {"first-calls", "gpu"}, NULL},
    .control = LAZY_CONTROL,
    .budget.on[RESIDENT] = AT_MOST(8 * 1024),
};

const struct stage gpu_all = {
    .name = "gpu-all",
    .command = {"probe", {"all-calls", "gpu"}, NULL},
    .control = LAZY_CONTROL,
    .budget.on[RESIDENT] = AT_MOST(8 * 1024),
    .kib_per_workload = 1024,
};

const struct stage gpu_eager = {
    .name = "gpu-eager",
    .command = {"probe", {"all-calls", "gpu"}, eager},
    .control = EAGER_CONTROL,
    .budget.on[RESIDENT] = AT_MOST(64 * 1024),
};

const struct stage gpu_no_jit = {
    .name = "gpu-no-jit",
    .command = {"probe", {"all-calls", "gpu"}, "CUDA_DISABLE_PTX_JIT=1"},
    .control = LAZY_CONTROL,
    .budget.on[RESIDENT] = AT_MOST(8 * 1024),
    .kib_per_workload = 1024,
};

/* The compiler frees much of what it takes, so the peak counts too. */
const struct stage gpu_ptx = {
    .name = "gpu-ptx",
    .command = {"probe-ptx", {"first-plan", "gpu"}, NULL},
    .control = LAZY_CONTROL,
    .budget.on[RESIDENT] = AT_MOST(200 * 1024),
    .budget.on[PEAK_RESIDENT] = AT_MOST(200 * 1024),
    .budget.on[PLANNING_TIME] = AT_MOST(5000),
};

/* The driver's share of the heap need not balance; the resident limit bounds it. */
const struct stage gpu_cycles = {
    .name = "gpu-cycles",
    .command = {"probe", {"cycles", "gpu"}, NULL},
    .budget.on[RESIDENT] = AT_MOST(128),
    .budget.on[OWN_BLOCKS] = AT_MOST(0),
    .budget.on[UNRELEASED] = AT_MOST(0),
    .budget.on[DEVICE_CREEP] = AT_MOST(0),
    .budget.on[THREADS] = AT_MOST(0),
    .budget.on[DESCRIPTORS] = AT_MOST(0),
};

/* With the GPU as its device, which it must not start. */
const struct stage cudpp_create = {
    .name = "cudpp-create",
    .command = {"probe", {"cudpp-create", "gpu"}, NULL},
    .budget.on[ANONYMOUS] = AT_MOST(64),
    .budget.on[HEAP] = AT_MOST(1024),
    .budget.on[THREADS] = AT_MOST(0),
    .budget.on[DESCRIPTORS] = AT_MOST(0),
    .budget.on[DRIVER] = AT_MOST(0),
};

const struct stage cudpp_host_plan = {
    .name = "cudpp-host-plan",
    .command = {"probe", {"cudpp-plan", "host"}, NULL},
    .budget.on[RESIDENT] = AT_MOST(8 * 1024),
    .budget.on[DRIVER] = AT_MOST(0),
};

const struct stage cudpp_gpu_plan = {
    .name = "cudpp-gpu-plan",
    .command = {"probe", {"cudpp-plan", "gpu"}, NULL},
    .control = LAZY_CONTROL,
    .budget.on[RESIDENT] = AT_MOST(8 * 1024),
};

/* The cache's two limits, with room for each plan's records. */
const struct stage cudpp_cache = {
    .name = "cudpp-cache",
    .command = {"probe", {"cudpp-cache", "host"}, "PARPRIM_THREADS=1"},
    .budget.on[VIRTUAL] = AT_MOST((256 + 8) * 1024),
    .budget.on[OWN_BLOCKS] = AT_MOST(16 * 12),
};

const struct stage cudpp_host_cycles = {
    .name = "cudpp-host-cycles",
    .command = {"probe", {"cudpp-cycles", "host"}, NULL},
    .budget.on[RESIDENT] = AT_MOST(128),
    .budget.on[HEAP] = AT_MOST(0),
    .budget.on[OWN_BLOCKS] = AT_MOST(0),
};

/* They are too few for the driver's own memory to settle. */
const struct stage cudpp_gpu_cycles = {
    .name = "cudpp-gpu-cycles",
    .command = {"probe", {"cudpp-cycles", "gpu"}, NULL},
    .budget.on[RESIDENT] = AT_MOST(2 * 1024),
    .budget.on[OWN_BLOCKS] = AT_MOST(0),
    .budget.on[THREADS] = AT_MOST(0),
    .budget.on[DESCRIPTORS] = AT_MOST(0),
};

unsigned breaches(const struct budget *budget, const struct figures *growth)
{
    unsigned found = 0;
    for (int i = 0; i < FIGURE_COUNT; i++)
        if (budget->on[i].applies && growth->of[i] > budget->on[i].most)
            found |= 1U << i;
    return found;
}
