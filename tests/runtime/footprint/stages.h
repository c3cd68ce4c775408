/* The stages of the memory promise: how each is run, and its budget. */
#ifndef FOOTPRINT_STAGES_H
#define FOOTPRINT_STAGES_H

#include "tests/runtime/footprint/launch.h"

enum control { NO_CONTROL, LAZY_CONTROL, EAGER_CONTROL, CONTROL_COUNT };

struct budget {
    struct limit {
        bool applies;
        long most;
    } on[FIGURE_COUNT];
};

#define AT_MOST(most)                                                                              \
    {                                                                                              \
        true, (most)                                                                               \
    }

struct stage {
    const char *name; /* in the diagnostics and the references */
    struct command command;
    enum control control;
    struct budget budget;
    long kib_per_workload; /* more resident memory: each after the first three may load a module */
};

/* `loading` still needs the library's path as its second argument. */
extern const struct stage loading, host_context, host_first_calls, host_cycles;
extern const struct stage gpu_context, gpu_lazy, gpu_all, gpu_eager, gpu_no_jit, gpu_ptx;
extern const struct stage gpu_cycles;
extern const struct stage cudpp_create, cudpp_host_plan, cudpp_gpu_plan, cudpp_cache;
extern const struct stage cudpp_host_cycles, cudpp_gpu_cycles;
extern const struct stage controls[CONTROL_COUNT];

/* Has bit 1 << figure set for each figure over its limit. */
unsigned breaches(const struct budget *budget, const struct figures *growth);

#endif
