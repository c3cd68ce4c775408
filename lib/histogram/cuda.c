/* Histograms on the GPU: the counts are cleared, and one launch adds to them. */
#include "kernels/block/units.h"
#include "kernels/histogram/histogram.h"
#include "lib/cuda/kernel.h"
#include "lib/histogram/histogram.h"

enum {
    TILE_BYTES = PP_HISTOGRAM_THREADS * PP_HISTOGRAM_THREAD_VECTORS * PP_VECTOR_BYTES,
    CACHE_BYTES = 2 * sizeof(uint32_t) << PP_HISTOGRAM_CACHE_BITS
};
_Static_assert(PP_HISTOGRAM_TREE_BYTES + CACHE_BYTES <= PP_HISTOGRAM_SHARED_BYTES,
               "the tree and the cache fit together");

/* The tree wants a leaf for each bin, and one for either side. */
static void lay_out_tree(struct pp_histogram_arguments *arguments, size_t code_bytes)
{
    const size_t leaves = pp_min((size_t)arguments->bins + 2, PP_HISTOGRAM_TREE_BYTES / code_bytes);
    while ((size_t)1 << arguments->tree_levels < leaves)
        arguments->tree_levels++;
    arguments->tree_bytes = (uint32_t)code_bytes << arguments->tree_levels;
}

/* Returns the bytes of the counters or the cache. */
static size_t lay_out_counters(struct pp_histogram_arguments *arguments)
{
    const size_t counters = arguments->type.bytes == 1 ? PP_HISTOGRAM_BYTE_VALUES : arguments->bins;
    const size_t copy_bytes = counters * sizeof(uint32_t);
    arguments->copies = PP_HISTOGRAM_MAX_COPIES;
    while (arguments->tree_bytes + arguments->copies * copy_bytes > PP_HISTOGRAM_SHARED_BYTES)
        arguments->copies /= 2;
    return arguments->copies ? arguments->copies * copy_bytes : CACHE_BYTES;
}

static parprim_status run(const struct pp_histogram_plan *plan,
                          const struct pp_histogram_data *data, void *stream)
{
    if (!(plan->base.flags & PARPRIM_ACCUMULATE))
        PP_TRY(pp_cuda_zero(data->counts_out, data->bins * sizeof(uint64_t), stream));
    if (data->count == 0 && !data->edges)
        return PARPRIM_OK;

    const size_t item_bytes = pp_types[plan->type].bytes;
    struct pp_histogram_arguments arguments = {
        .counts_out = data->counts_out,
        .in = data->in,
        .edges = data->edges,
        .count = {data->count, plan->base.count_source},
        .even = data->even,
        .order = pp_sort_order(plan->type, false),
        .type = pp_number_of(plan->type),
        .bins = (uint32_t)data->bins,
        .skew = (uint32_t)((uintptr_t)data->in % PP_VECTOR_BYTES / item_bytes),
        .closes_last_bin = plan->base.flags & PARPRIM_CLOSED_LAST_BIN,
        .faults = plan->base.faults,
    };
    if (data->edges)
        lay_out_tree(&arguments, pp_code_bytes(plan->type));
    struct pp_kernel kernel = *(const struct pp_kernel *)plan->base.strategy;
    kernel.shared_bytes = arguments.tree_bytes + lay_out_counters(&arguments);

    const size_t edges = data->edges ? data->bins + 1 : 0; /* the blocks share their check */
    const size_t tiles =
        pp_divide_up(pp_max(data->count + arguments.skew, edges) * item_bytes, TILE_BYTES);
    const size_t fewest_blocks = (data->count >> 31) + 1; /* so that no counter overflows */
    return pp_kernel_launch(&kernel, pp_clamp(kernel.resident_blocks, fewest_blocks, tiles),
                            &arguments, stream);
}

parprim_status pp_cuda_plan_histogram(struct pp_histogram_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct pp_kernel)));
    plan->run = run;
    pp_describe(base, "histogram of %s on the GPU: one pass, with up to %d KiB of counters on chip",
                pp_types[plan->type].name, PP_HISTOGRAM_SHARED_BYTES / 1024);
    return pp_kernel_load(base->strategy, base, pp_histogram_kernel(pp_types[plan->type].bytes),
                          PP_HISTOGRAM_THREADS, PP_HISTOGRAM_SHARED_BYTES);
}
