/* Huffman coding on the GPU: a histogram, then launches that make the code, measure and pack. */
#include "kernels/coding/coding.h"
#include "lib/coding/coding.h"
#include "lib/cuda/kernel.h"
#include "lib/histogram/inner.h"

struct strategy {
    struct pp_histogram_plan *histogram;
    struct pp_kernel kernels[PP_HUFFMAN_STEPS];
    size_t histogram_workspace, codes, range_words; /* within the workspace */
};

static size_t ranges_for(const struct strategy *strategy, size_t count)
{
    return pp_min(pp_huffman_blocks(count), strategy->kernels[PP_HUFFMAN_PACK].resident_blocks);
}

static parprim_status run(const struct pp_huffman_plan *plan,
                          const struct pp_huffman_arrays *arrays, void *stream)
{
    if (arrays->count == 0) {
        PP_TRY(pp_cuda_zero(arrays->histogram_out, PP_SYMBOLS * sizeof(uint64_t), stream));
        return pp_cuda_zero(arrays->count_out, sizeof(uint64_t), stream);
    }
    const struct strategy *strategy = plan->base.strategy;
    pp_plan_lend(&plan->base, &strategy->histogram->base, strategy->histogram_workspace);
    PP_TRY(pp_count_bytes(strategy->histogram, arrays->histogram_out, arrays->in, arrays->count,
                          stream));

    struct pp_huffman_arguments arguments = {
        .words_out = arrays->words_out,
        .offsets_out = arrays->offsets_out,
        .count_out = arrays->count_out,
        .histogram = arrays->histogram_out,
        .in = arrays->in,
        .count = {arrays->count, plan->base.count_source},
        .out_capacity = arrays->out_capacity,
        .codes = pp_part(plan->base.workspace, strategy->codes),
        .range_words = pp_part(plan->base.workspace, strategy->range_words),
        .index_bytes = (uint32_t)pp_index_bytes(&plan->base),
    };
    const struct pp_kernel *kernels = strategy->kernels;
    const size_t ranges = ranges_for(strategy, arrays->count);
    PP_TRY(pp_kernel_launch(&kernels[PP_HUFFMAN_MAKE_CODES], 1, &arguments, stream));
    PP_TRY(pp_kernel_launch(&kernels[PP_HUFFMAN_MEASURE], ranges, &arguments, stream));
    return pp_kernel_launch(&kernels[PP_HUFFMAN_PACK], ranges, &arguments, stream);
}

parprim_status pp_cuda_plan_huffman(struct pp_huffman_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;
    PP_TRY(pp_plan_inner_byte_histogram(base, &strategy->histogram));
    for (enum pp_huffman_step step = 0; step < PP_HUFFMAN_STEPS; step++)
        PP_TRY(pp_kernel_load(&strategy->kernels[step], base, pp_huffman_kernel(step),
                              PP_CODING_THREADS, 0));

    size_t *bytes = &base->workspace_bytes;
    strategy->histogram_workspace = pp_add_part(bytes, strategy->histogram->base.workspace_bytes);
    strategy->codes = pp_add_part(bytes, PP_SYMBOLS * sizeof(pp_u64));
    strategy->range_words =
        pp_add_part(bytes, ranges_for(strategy, base->max_count) * sizeof(pp_u64));
    plan->run = run;
    pp_describe(base, "Huffman coding on the GPU: three passes, which count, measure and pack");
    return PARPRIM_OK;
}
