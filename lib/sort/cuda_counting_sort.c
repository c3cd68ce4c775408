/* Plans and runs the counting sort. */
#include "lib/sort/cuda_counting_sort.h"

#include "kernels/block/units.h"

enum {
    TABLE_BYTES = PP_COUNTING_CODES * sizeof(pp_u64),
    VECTOR_KEYS = PP_VECTOR_BYTES / sizeof(uint16_t)
};

parprim_status pp_plan_counting_sort(struct pp_counting_sort *sort, parprim_plan *plan,
                                     size_t most_counters)
{
    const struct pp_counting_sort_kernels kernels = pp_counting_sort_16();
    sort->part_bits = pp_bit_length((PP_COUNTING_CODES - 1) / most_counters);
    plan->workspace_bytes = (size_t)2 * TABLE_BYTES + sizeof(pp_u64);
    PP_TRY(pp_kernel_load(&sort->count, plan, kernels.count, PP_COUNTING_THREADS,
                          PP_COUNTING_CODES * sizeof(uint32_t) >> sort->part_bits));
    PP_TRY(pp_kernel_load(&sort->list_runs, plan, kernels.list_runs, PP_COUNTING_THREADS, 0));
    return pp_kernel_load(&sort->fill, plan, kernels.fill, PP_COUNTING_FILL_THREADS, 0);
}

parprim_status pp_run_counting_sort(const struct pp_counting_sort *sort,
                                    const struct pp_sort_plan *plan,
                                    const struct pp_sort_arrays *arrays, size_t count, void *stream)
{
    struct pp_counting_sort_arguments arguments = {
        .in = arrays->keys_in,
        .out = arrays->keys_out,
        .count = {count, plan->base.count_source},
        .order = pp_sort_order(plan->spec.key, plan->base.flags & PARPRIM_DESCENDING),
        .counts = plan->base.workspace,
        .runs = pp_part(plan->base.workspace, TABLE_BYTES),
        .part_bits = sort->part_bits,
    };
    /* A block's 32-bit counters must not overflow. */
    const size_t vectors = pp_divide_up(count, VECTOR_KEYS);
    const size_t readers = pp_max(pp_min(pp_divide_up(vectors, PP_COUNTING_THREADS),
                                         sort->count.resident_blocks >> sort->part_bits),
                                  count / INT32_MAX + 1);
    const size_t rows = pp_divide_up(vectors, PP_COUNTING_FILL_THREADS);
    arguments.thread_vectors =
        (uint32_t)pp_min(pp_divide_up(rows, sort->fill.resident_blocks), PP_COUNTING_FILL_VECTORS);
    const size_t fillers = pp_divide_up(rows, arguments.thread_vectors);

    PP_TRY(pp_cuda_zero(arguments.counts, TABLE_BYTES, stream));
    PP_TRY(pp_kernel_launch_early(&sort->count, readers << sort->part_bits, &arguments, stream));
    PP_TRY(pp_kernel_launch_early(&sort->list_runs, PP_COUNTING_CODES / PP_COUNTING_THREADS,
                                  &arguments, stream));
    return pp_kernel_launch_early(&sort->fill, fillers, &arguments, stream);
}
