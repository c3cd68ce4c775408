/* A tridiagonal solver's plan, as the back ends see it. */
#ifndef PP_LINEAR_TRIDIAGONAL_TRIDIAGONAL_H
#define PP_LINEAR_TRIDIAGONAL_TRIDIAGONAL_H

#include "kernels/linear/tridiagonal/pass.h"
#include "lib/core/plan.h"

/* `max_count` is the equations of all systems. The workspace is sized for the back end. */
struct pp_tridiagonal_plan {
    parprim_plan base;
    parprim_type type;
    size_t max_length, max_systems;

    /* Set by the back end. It never sees a pass of no runs. */
    parprim_status (*run)(const struct pp_tridiagonal_plan *plan,
                          const struct pp_tridiagonal_pass *pass, void *stream);
};

#endif
