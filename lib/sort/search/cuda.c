/* Search on the GPU: one launch. */
#include "kernels/sort/search/search.h"
#include "lib/cuda/kernel.h"
#include "lib/sort/search/search.h"

/* A tree pays while it has no more nodes than its block has queries. */
static unsigned tree_levels(size_t block_queries, size_t sorted_count, parprim_type key)
{
    const size_t nodes =
        pp_min(pp_min(block_queries, 2 * sorted_count), PP_SEARCH_TREE_BYTES / pp_code_bytes(key));
    unsigned levels = 0;
    while (nodes >> (levels + 1))
        levels++;
    return levels;
}

static parprim_status run(const struct pp_search_plan *plan, const struct pp_search_arrays *arrays,
                          void *stream)
{
    const parprim_plan *base = &plan->base;
    const size_t multiprocessors = pp_gpu_of(base->context)->multiprocessors;
    const size_t block_queries =
        pp_round_up(pp_divide_up(arrays->count, multiprocessors), PP_SEARCH_MIN_THREADS);
    struct pp_search_arguments arguments = {
        .indices_out = arrays->indices_out,
        .queries = arrays->queries,
        .sorted = arrays->sorted,
        .count = {arrays->count, plan->bucket_bits ? NULL : base->count_source},
        .sorted_count = {arrays->sorted_count, plan->bucket_bits ? base->count_source : NULL},
        .order = pp_sort_order(plan->key, base->flags & PARPRIM_DESCENDING),
        .tree_levels = tree_levels(block_queries, arrays->sorted_count, plan->key),
        .index_bytes = (uint32_t)pp_index_bytes(base),
        .bucket_shift = plan->bucket_shift,
        .bucket_bits = plan->bucket_bits,
        .upper_bound = base->flags & PARPRIM_UPPER_BOUND,
    };
    struct pp_kernel kernel = *(const struct pp_kernel *)base->strategy;
    kernel.threads = (unsigned)pp_min(block_queries, PP_SEARCH_MAX_THREADS);
    kernel.shared_bytes = pp_code_bytes(plan->key) << arguments.tree_levels;
    const size_t blocks = pp_min(pp_divide_up(arrays->count, kernel.threads), multiprocessors);
    return pp_kernel_launch(&kernel, blocks, &arguments, stream);
}

parprim_status pp_cuda_plan_search(struct pp_search_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct pp_kernel)));
    plan->run = run;
    pp_describe(base, "search of %s on the GPU: binary, from a tree of up to %d KiB on chip",
                pp_types[plan->key].name, PP_SEARCH_TREE_BYTES / 1024);
    return pp_kernel_load(base->strategy, base, pp_search_kernel(pp_types[plan->key].bytes),
                          PP_SEARCH_MAX_THREADS, PP_SEARCH_TREE_BYTES);
}
