/* Building, finding and growing plans. */
#include "lib/cudpp/plan.h"

#include "lib/cudpp/cache.h"

enum { WORKSPACE_ALIGNMENT = 256 };

const struct algorithm *algorithm_of(CUDPPAlgorithm algorithm)
{
    static const struct algorithm *const algorithms[CUDPP_ALGORITHM_INVALID] = {
        [CUDPP_SCAN] = &scan_algorithm,
        [CUDPP_SEGMENTED_SCAN] = &segmented_scan_algorithm,
        [CUDPP_COMPACT] = &compact_algorithm,
        [CUDPP_REDUCE] = &reduce_algorithm,
        [CUDPP_SORT_RADIX] = &radix_sort_algorithm,
        [CUDPP_SORT_MERGE] = &merge_sort_algorithm,
        [CUDPP_SORT_STRING] = &string_sort_algorithm,
        [CUDPP_RAND_MD5] = &rand_algorithm,
        [CUDPP_TRIDIAGONAL] = &tridiagonal_algorithm,
        [CUDPP_COMPRESS] = &compress_algorithm,
        [CUDPP_LISTRANK] = &list_rank_algorithm,
        [CUDPP_BWT] = &bwt_algorithm,
        [CUDPP_MTF] = &mtf_algorithm,
        [CUDPP_SA] = &suffix_array_algorithm,
        [CUDPP_MULTISPLIT] = &multisplit_algorithm,
    };
    return (unsigned)algorithm < CUDPP_ALGORITHM_INVALID ? algorithms[algorithm] : NULL;
}

static void destroy_steps(struct plan *plan)
{
    for (int i = 0; i < MAX_STEPS; i++) {
        (void)parprim_plan_destroy(plan->steps[i]);
        plan->steps[i] = NULL;
    }
    plan->is_built = false;
}

static CUDPPResult provide_memory(struct plan *plan, const struct algorithm *algorithm)
{
    size_t owned = 0, shared = 0;
    for (int i = 0; i < MAX_STEPS; i++) {
        size_t bytes = 0;
        if (plan->steps[i])
            CALL(parprim_plan_workspace_bytes(plan->steps[i], &bytes));
        if (algorithm->owns_workspaces)
            owned += bytes;
        else
            shared = pp_max(shared, bytes);
    }
    const size_t shared_at = pp_round_up(plan->scratch_bytes, WORKSPACE_ALIGNMENT);
    TRY(block_reserve(plan->context, &plan->memory, shared_at + shared));
    for (int i = 0; i < MAX_STEPS && shared > 0; i++)
        if (plan->steps[i])
            CALL(parprim_plan_set_workspace(plan->steps[i], (char *)plan->memory.data + shared_at,
                                            shared));
    plan->held_bytes = owned + plan->memory.bytes;
    return CUDPP_SUCCESS;
}

static CUDPPResult build(struct plan *plan, size_t max_count, size_t max_rows)
{
    const struct algorithm *algorithm = algorithm_of(plan->config.algorithm);
    destroy_steps(plan);
    plan->max_count = pp_max(max_count, 1);
    plan->max_rows = pp_max(max_rows, 1);
    CUDPPResult result = algorithm->build(plan);
    if (result == CUDPP_SUCCESS)
        result = provide_memory(plan, algorithm);
    plan->is_built = result == CUDPP_SUCCESS;
    if (!plan->is_built) {
        destroy_steps(plan);
        plan->max_count = plan->max_rows = 0;
    }
    return result;
}

static CUDPPResult build_evicting(struct plan *plan, size_t max_count, size_t max_rows)
{
    const CUDPPResult result = build(plan, max_count, max_rows);
    if (result != CUDPP_ERROR_INSUFFICIENT_RESOURCES)
        return result;
    cache_empty();
    return build(plan, max_count, max_rows);
}

CUDPPResult plan_create(struct plan **plan, const struct plan *wanted)
{
    struct plan *created = malloc(sizeof *created);
    if (!created)
        return CUDPP_ERROR_INSUFFICIENT_RESOURCES;
    *created = *wanted;
    CUDPPResult result = result_of(parprim_context_create(&created->context, wanted->device));
    if (result == CUDPP_SUCCESS && wanted->refusal == CUDPP_SUCCESS)
        result = build_evicting(created, wanted->max_count, wanted->max_rows);
    if (result == CUDPP_SUCCESS)
        *plan = created;
    else
        plan_destroy(created);
    return result;
}

void plan_destroy(struct plan *plan)
{
    destroy_steps(plan);
    (void)parprim_context_destroy(plan->context);
    free(plan);
}

CUDPPResult plan_find(struct plan **plan, CUDPPHandle handle, CUDPPAlgorithm algorithm)
{
    *plan = handle_find(handle, PLAN);
    if (!*plan)
        return handle_find(handle, MATRIX) ? CUDPP_ERROR_INVALID_PLAN : CUDPP_ERROR_INVALID_HANDLE;
    return (*plan)->config.algorithm == algorithm ? (*plan)->refusal : CUDPP_ERROR_INVALID_PLAN;
}

/* Room to spare keeps sizes that creep upwards from rebuilding at every call. */
static size_t grown(size_t limit, size_t need)
{
    return need <= limit ? limit : pp_max(need, limit + limit / 4);
}

/* Many short rows, then a few long ones, must not ask for many long rows. */
static bool is_wasteful(const struct plan *plan, size_t count, size_t rows)
{
    const double both =
        (double)pp_max(plan->max_count, count) * (double)pp_max(plan->max_rows, rows);
    return algorithm_of(plan->config.algorithm)->rows == ROWS_OF_ITEMS &&
           both > 4 * (double)plan->max_count * (double)plan->max_rows &&
           both > 4 * (double)count * (double)rows;
}

CUDPPResult plan_fit(struct plan *plan, size_t count, size_t rows)
{
    if (plan->is_built && count <= plan->max_count && rows <= plan->max_rows)
        return CUDPP_SUCCESS;
    if (!is_wasteful(plan, count, rows) &&
        build(plan, grown(plan->max_count, count), grown(plan->max_rows, rows)) == CUDPP_SUCCESS)
        return CUDPP_SUCCESS;
    return build_evicting(plan, count, rows);
}

CUDPPResult plan_enter(struct plan **plan, CUDPPHandle handle, CUDPPAlgorithm algorithm,
                       size_t count)
{
    TRY(plan_find(plan, handle, algorithm));
    return plan_fit(*plan, count, 1);
}
