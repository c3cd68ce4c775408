/* List ranking, which in CUDPP also moves the values to their ranks. */
#include "lib/cudpp/plan.h"

enum { RANK, SCATTER };

static CUDPPResult build_list_rank(struct plan *plan)
{
    plan->scratch_bytes = plan->max_count * sizeof(uint32_t);
    CALL(parprim_plan_list_rank(plan->context, &plan->steps[RANK], plan->max_count,
                                PARPRIM_EXTERNAL_WORKSPACE));
    return result_of(parprim_plan_scatter(plan->context, &plan->steps[SCATTER], plan->element.bytes,
                                          plan->max_count,
                                          PARPRIM_DISTINCT_INDICES | PARPRIM_EXTERNAL_WORKSPACE));
}

const struct algorithm list_rank_algorithm = {build_list_rank, .types = ANY_TYPE};

CUDPPResult cudppListRank(CUDPPHandle plan, void *out, void *values, void *next, size_t head,
                          size_t n)
{
    struct plan *list = NULL;
    TRY(plan_enter(&list, plan, CUDPP_LISTRANK, n));
    void *ranks = list->memory.data;
    CALL(parprim_list_rank(list->steps[RANK], ranks, next, head, n, LEGACY_STREAM));
    return result_of(
        parprim_scatter(list->steps[SCATTER], out, values, ranks, n, n, LEGACY_STREAM));
}
