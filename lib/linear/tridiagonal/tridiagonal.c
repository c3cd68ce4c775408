/* Entry points of the tridiagonal solver, and its recursion over long systems. */
#include "lib/linear/tridiagonal/tridiagonal.h"

static const struct pp_plan_kind tridiagonal_kind = {
    "tridiagonal", sizeof(struct pp_tridiagonal_plan), .refuses_count_source = true,
    .notes_faults = true};

static size_t reduced_array_bytes(const struct pp_tridiagonal_plan *plan, size_t runs)
{
    return pp_round_up(runs * pp_types[plan->type].bytes, PP_ALIGNMENT);
}

static size_t workspace_bytes(const struct pp_tridiagonal_plan *plan, size_t length)
{
    const size_t runs = pp_divide_up(length, PP_RUN_EQUATIONS);
    if (runs <= PP_SHORT_SYSTEM_RUNS)
        return 0;
    return 4 * reduced_array_bytes(plan, runs * plan->max_systems) + workspace_bytes(plan, runs);
}

static parprim_status plan_solver(struct pp_call *call, parprim_context *context,
                                  parprim_plan **plan, parprim_type type, size_t max_length,
                                  size_t max_systems, unsigned flags)
{
    PP_TRY(pp_plan_start(call, context, plan, &tridiagonal_kind, 0, flags));
    PP_TRY(pp_check_type("type", type));
    if (type != PARPRIM_F32 && type != PARPRIM_F64)
        return pp_fail(PARPRIM_ERROR_UNSUPPORTED, "type %s is neither F32 nor F64",
                       pp_types[type].name);
    PP_TRY(pp_check_count("max_length", max_length));
    if (max_systems > PP_MAX_COUNT / pp_max(max_length, 1))
        return pp_fail(PARPRIM_ERROR_ARGUMENT,
                       "max_length %zu times max_systems %zu is above the limit of %zu", max_length,
                       max_systems, PP_MAX_COUNT);

    struct pp_tridiagonal_plan *solver = (struct pp_tridiagonal_plan *)*plan;
    solver->type = type;
    solver->max_length = max_length;
    solver->max_systems = max_systems;
    solver->base.max_count = max_length * max_systems;
    solver->base.workspace_bytes = workspace_bytes(solver, max_length);
    return context->backend->plan_tridiagonal(solver);
}

parprim_status parprim_plan_tridiagonal(parprim_context *context, parprim_plan **plan,
                                        parprim_type type, size_t max_length, size_t max_systems,
                                        unsigned flags)
{
    struct pp_call call = pp_call_begin(__func__);
    const parprim_status status =
        plan_solver(&call, context, plan, type, max_length, max_systems, flags);
    return pp_call_end(&call, pp_plan_finish(plan, status));
}

/* `systems` is `original`, or its reduced system, with an equation for every `stride` of them. */
static parprim_status solve(const struct pp_tridiagonal_plan *plan,
                            const struct pp_systems *original, const struct pp_systems *systems,
                            size_t stride, size_t system_count, void *workspace, void *stream)
{
    const size_t runs = pp_divide_up(systems->length, PP_RUN_EQUATIONS);
    struct pp_tridiagonal_pass pass = {.task = PP_SOLVE_SHORT,
                                       .systems = *systems,
                                       .system_runs = runs,
                                       .runs = runs * system_count,
                                       .original = *original,
                                       .stride = stride,
                                       .faults = plan->base.faults};
    if (runs <= PP_SHORT_SYSTEM_RUNS)
        return plan->run(plan, &pass, stream);

    const size_t bytes = reduced_array_bytes(plan, pass.runs);
    pass.reduced.below = workspace;
    pass.reduced.diagonal = pp_part(workspace, bytes);
    pass.reduced.above = pp_part(workspace, 2 * bytes);
    pass.reduced.right = pp_part(workspace, 3 * bytes);
    const struct pp_systems reduced = {pass.reduced.right,    pass.reduced.below,
                                       pass.reduced.diagonal, pass.reduced.above,
                                       pass.reduced.right,    runs};

    pass.task = PP_WRITE_REDUCED;
    PP_TRY(plan->run(plan, &pass, stream));
    PP_TRY(solve(plan, original, &reduced, stride * PP_RUN_EQUATIONS, system_count,
                 pp_part(workspace, 4 * bytes), stream));
    pass.task = PP_BACK_SUBSTITUTE;
    return plan->run(plan, &pass, stream);
}

static parprim_status check_and_solve(struct pp_call *call, parprim_plan *plan,
                                      const struct pp_systems *systems, size_t system_count,
                                      void *stream)
{
    PP_TRY(pp_plan_enter(call, plan, &tridiagonal_kind, 0, stream));
    const struct pp_tridiagonal_plan *solver = (const struct pp_tridiagonal_plan *)plan;
    PP_TRY(pp_check_planned("length", systems->length, solver->max_length));
    PP_TRY(pp_check_planned("systems", system_count, solver->max_systems));
    const size_t count = systems->length * system_count;
    if (count == 0)
        return PARPRIM_OK;
    PP_TRY(pp_plan_check_workspace(plan));

    const size_t bytes = pp_types[solver->type].bytes;
    const struct pp_array arrays[5] = {
        {"x", systems->x, count, bytes, .written = true, .alias = &arrays[4]},
        {"below", systems->below, count, bytes, .written = false},
        {"diagonal", systems->diagonal, count, bytes, .written = false},
        {"above", systems->above, count, bytes, .written = false},
        {"right", systems->right, count, bytes, .written = false},
    };
    PP_TRY(pp_plan_check_arrays(plan, arrays, PP_LENGTH(arrays)));
    return solve(solver, systems, systems, 1, system_count, plan->workspace, stream);
}

parprim_status parprim_tridiagonal(parprim_plan *plan, void *x, const void *below,
                                   const void *diagonal, const void *above, const void *right,
                                   size_t length, size_t systems, void *stream)
{
    struct pp_call call = pp_call_begin(__func__);
    const struct pp_systems arrays = {x, below, diagonal, above, right, length};
    return pp_call_end(&call, check_and_solve(&call, plan, &arrays, systems, stream));
}
