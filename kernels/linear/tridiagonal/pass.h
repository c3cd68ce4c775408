/* One pass of the tridiagonal solver, as both back ends take it. See doc/linear.md. */
#ifndef PP_KERNELS_LINEAR_TRIDIAGONAL_PASS_H
#define PP_KERNELS_LINEAR_TRIDIAGONAL_PASS_H

#include "lib/items/fault.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

/* These fix the order of the arithmetic, so they are not tuning. */
enum {
    PP_RUN_EQUATIONS = 8,
    PP_SHORT_SYSTEM_RUNS = 256 /* the most that one pass solves */
};

struct pp_systems {
    void *x; /* may be `right` */
    const void *below, *diagonal, *above, *right;
    uint64_t length;
};

enum pp_tridiagonal_task {
    PP_SOLVE_SHORT, /* from the equations to x */
    PP_WRITE_REDUCED,
    PP_BACK_SUBSTITUTE /* from the equations and the solved reduced system to x */
};

/* Runs are numbered through all systems. Each has an *interface* equation, that of its last
 * unknown, and together those form the reduced system. */
struct pp_tridiagonal_pass {
    enum pp_tridiagonal_task task;
    struct pp_systems systems;
    uint64_t system_runs, runs;
    /* The caller's systems. Equation i of `systems` derives from their (i + 1) * stride - 1. */
    struct pp_systems original;
    uint64_t stride;
    struct pp_fault_sink faults;
    struct {
        void *below, *diagonal, *above, *right; /* the last is solved in place */
    } reduced;
};

#ifdef __CUDACC__
#define PP_UNROLL_RUN _Pragma("unroll")
#else
#define PP_UNROLL_RUN _Pragma("GCC unroll 8")
#endif

#endif
