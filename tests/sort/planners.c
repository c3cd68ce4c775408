/* The planners of the sort family behind one signature. */
#include "tests/sort/planners.h"

enum {
    SORT_FLAGS = PARPRIM_DESCENDING | PARPRIM_INDICES,
    TOP_K_FLAGS = SORT_FLAGS | PARPRIM_UNSORTED | PARPRIM_KTH_ONLY,
    SPLIT_FLAGS = PARPRIM_INDICES | PARPRIM_INDEX_64,
    SEARCH_FLAGS = PARPRIM_DESCENDING | PARPRIM_UPPER_BOUND | PARPRIM_INDEX_64
};

const struct planner planners[PLANNER_COUNT] = {
    [SORT] = {"parprim_plan_sort", "key", "value_bytes", "max_count", NULL, SORT_FLAGS},
    [SORT_BITS] = {"parprim_plan_sort_bits", "key", "value_bytes", "max_count", NULL, SORT_FLAGS},
    [SORT_SEGMENTS] = {"parprim_plan_sort_segments", "key", "value_bytes", "max_count",
                       "max_segments", SORT_FLAGS | PARPRIM_INDEX_64},
    [SORT_ROWS] = {"parprim_plan_sort_rows", "key", "value_bytes", "max_length", "max_rows",
                   SORT_FLAGS},
    [TOP_K] = {"parprim_plan_top_k", "key", "value_bytes", "max_length", "max_rows", TOP_K_FLAGS},
    [TOP_K_SEGMENTS] = {"parprim_plan_top_k_segments", "key", "value_bytes", "max_count",
                        "max_segments", TOP_K_FLAGS | PARPRIM_INDEX_64},
    [MULTISPLIT] = {"parprim_plan_multisplit", "key", "value_bytes", "max_count", "max_buckets",
                    SPLIT_FLAGS},
    [MULTISPLIT_BITS] = {"parprim_plan_multisplit_bits", "key", "value_bytes", "max_count", NULL,
                         SPLIT_FLAGS},
    [MERGE] = {"parprim_plan_merge", "key", "value_bytes", "max_count", NULL, SORT_FLAGS},
    [SEARCH] = {"parprim_plan_search", "key", NULL, "max_count", NULL, SEARCH_FLAGS},
    [GATHER] = {"parprim_plan_gather", NULL, "item_bytes", "max_count", NULL, PARPRIM_INDEX_64},
    [SCATTER] = {"parprim_plan_scatter", NULL, "item_bytes", "max_count", NULL,
                 PARPRIM_INDEX_64 | PARPRIM_DISTINCT_INDICES},
};

parprim_status make_plan(enum planner_id id, parprim_context *context, parprim_plan **plan,
                         struct request request)
{
    const parprim_type key = request.key;
    const size_t width = request.width, count = request.max_count, runs = request.max_runs;
    const unsigned begin = request.begin_bit, end = request.end_bit, flags = request.flags;
    switch (id) {
    case SORT:
        return parprim_plan_sort(context, plan, key, width, count, flags);
    case SORT_BITS:
        return parprim_plan_sort_bits(context, plan, key, width, begin, end, count, flags);
    case SORT_SEGMENTS:
        return parprim_plan_sort_segments(context, plan, key, width, count, runs, flags);
    case SORT_ROWS:
        return parprim_plan_sort_rows(context, plan, key, width, count, runs, flags);
    case TOP_K:
        return parprim_plan_top_k(context, plan, key, width, request.max_k, count, runs, flags);
    case TOP_K_SEGMENTS:
        return parprim_plan_top_k_segments(context, plan, key, width, request.max_k, count, runs,
                                           flags);
    case MULTISPLIT:
        return parprim_plan_multisplit(context, plan, key, width, count, runs, flags);
    case MULTISPLIT_BITS:
        return parprim_plan_multisplit_bits(context, plan, key, width, begin, end, count, flags);
    case MERGE:
        return parprim_plan_merge(context, plan, key, width, count, flags);
    case SEARCH:
        return parprim_plan_search(context, plan, key, count, flags);
    case GATHER:
        return parprim_plan_gather(context, plan, width, count, flags);
    default:
        return parprim_plan_scatter(context, plan, width, count, flags);
    }
}
