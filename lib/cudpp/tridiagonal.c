/* Tridiagonal systems. CUDPP plans them without sizes, so the first call sets the limits. */
#include "lib/cudpp/plan.h"

static CUDPPResult build_tridiagonal(struct plan *plan)
{
    return result_of(parprim_plan_tridiagonal(plan->context, &plan->steps[0], plan->element.type,
                                              plan->max_count, plan->max_rows,
                                              PARPRIM_EXTERNAL_WORKSPACE));
}

const struct algorithm tridiagonal_algorithm = {
    build_tridiagonal, 1 << CUDPP_FLOAT | 1 << CUDPP_DOUBLE, .rows = ROWS_OF_ITEMS};

CUDPPResult cudppTridiagonal(CUDPPHandle plan, void *a, void *b, void *c, void *d, void *x,
                             int size, int systems)
{
    struct plan *solver = NULL;
    TRY(plan_find(&solver, plan, CUDPP_TRIDIAGONAL));
    REQUIRE(size >= 0 && systems >= 0);
    TRY(plan_fit(solver, (size_t)size, (size_t)systems));
    return result_of(parprim_tridiagonal(solver->steps[0], x, a, b, c, d, (size_t)size,
                                         (size_t)systems, LEGACY_STREAM));
}
