/* Group-by on the GPU: the launches. kernels/group/group.h describes the methods. */
#include "lib/group/cuda.h"

#include "lib/cuda/tuning.h"

enum { THREADS = PP_GROUP_THREADS, STRIP_ROWS = PP_GROUP_STRIP_DEPTH * PP_WARP_THREADS };

/* Launches no more blocks than the GPU runs at once. */
static parprim_status launch(const struct pp_group_strategy *strategy, enum pp_group_step step,
                             size_t blocks, struct pp_group_arguments *arguments, void *stream)
{
    const struct pp_kernel *kernel = &strategy->kernels[step];
    return pp_kernel_launch_early(kernel, pp_min(blocks, kernel->resident_blocks), arguments,
                                  stream);
}

static parprim_status prepare(const struct pp_group_strategy *strategy,
                              struct pp_group_arguments *arguments, void *stream)
{
    const struct pp_kernel *kernel = &strategy->kernels[PP_GROUP_PREPARE];
    const size_t clearing = pp_min(pp_divide_up(arguments->clear_bytes, PP_GROUP_CLEAR_BYTES),
                                   pp_max(kernel->resident_blocks - 1, 1));
    return pp_kernel_launch_early(kernel, 1 + clearing, arguments, stream);
}

/* A short call has shallow strips, so that no thread enters many cold rows one after another. */
static parprim_status combine(const struct pp_group_plan *plan,
                              struct pp_group_arguments *arguments, void *stream)
{
    const struct pp_group_strategy *strategy = plan->base.strategy;
    const struct pp_kernel *kernel = &strategy->kernels[PP_GROUP_COMBINE];
    const size_t count = arguments->count.limit;
    const size_t resident = pp_min(pp_divide_up(count, STRIP_ROWS), kernel->resident_blocks);
    const size_t blocks = pp_max(resident, count / PP_SUM_PIECE + 1); /* each counts in 32 bits */
    arguments->strip_depth =
        (uint32_t)pp_min(pp_divide_up(count, blocks * THREADS), PP_GROUP_STRIP_DEPTH);
    arguments->chip_words = (uint32_t)strategy->combine_words;
    arguments->pass = PP_FIND_SCALES;
    if (plan->has_float_sums)
        PP_TRY(pp_kernel_launch_early(kernel, blocks, arguments, stream));
    arguments->pass = PP_ADD_TERMS;
    return pp_kernel_launch_early(kernel, blocks, arguments, stream);
}

static parprim_status identify_cold_groups(const struct pp_group_strategy *strategy,
                                           struct pp_group_arguments *arguments, void *stream)
{
    struct pp_group_buckets *buckets = &arguments->buckets;
    const size_t count = arguments->count.limit;
    const size_t threads = (size_t)strategy->kernels[PP_GROUP_PARTITION].resident_blocks * THREADS;
    buckets->tile_depth = (uint32_t)pp_min(buckets->tile_depth, pp_divide_up(count, threads));
    PP_TRY(launch(strategy, PP_GROUP_PARTITION,
                  pp_divide_up(count, (size_t)buckets->tile_depth * THREADS), arguments, stream));
    if (pp_group_may_split(buckets))
        PP_TRY(launch(strategy, PP_GROUP_SPLIT, SIZE_MAX, arguments, stream));
    return launch(strategy, PP_GROUP_IDENTIFY, SIZE_MAX, arguments, stream);
}

/* The order matters: each step may overwrite what the ones before it wrote. */
static parprim_status write_outputs(const struct pp_group_strategy *strategy,
                                    struct pp_group_arguments *arguments, void *stream)
{
    const size_t count = arguments->count.limit;
    const size_t entries = arguments->table.slots + arguments->dictionary.most_hot;
    const bool is_direct = !arguments->buckets.cold;
    if (!is_direct)
        PP_TRY(launch(strategy, PP_GROUP_WRITE_FIRSTS, pp_divide_up(count, THREADS), arguments,
                      stream));
    PP_TRY(launch(strategy, PP_GROUP_WRITE_ENTRIES, pp_divide_up(entries, STRIP_ROWS), arguments,
                  stream));
    if (arguments->data.inverse_out)
        PP_TRY(launch(strategy, PP_GROUP_WRITE_INVERSE,
                      pp_divide_up(count, (size_t)PP_GROUP_STRIP_DEPTH * THREADS), arguments,
                      stream));
    if (is_direct || !(arguments->data.column_count || arguments->data.inverse_out))
        return PARPRIM_OK;
    arguments->chip_words =
        (uint32_t)(strategy->shared_bytes[PP_GROUP_AGGREGATE] / sizeof(uint32_t));
    return launch(strategy, PP_GROUP_AGGREGATE, SIZE_MAX, arguments, stream);
}

static parprim_status run(const struct pp_group_plan *plan, const struct pp_group_data *data,
                          size_t count, void *stream)
{
    if (count == 0)
        return pp_cuda_zero(data->count_out, sizeof *data->count_out, stream);
    const struct pp_group_strategy *strategy = plan->base.strategy;
    struct pp_group_arguments arguments = {.data = *data,
                                           .count = {count, plan->base.count_source},
                                           .max_groups = plan->max_groups,
                                           .faults = plan->base.faults};
    if (count <= strategy->one_block_rows) {
        const struct pp_kernel *kernel = &strategy->kernels[PP_GROUP_IN_ONE_BLOCK];
        arguments.strip_depth = (uint32_t)pp_divide_up(count, THREADS);
        arguments.chip_words = (uint32_t)(kernel->shared_bytes / sizeof(uint32_t));
        return pp_kernel_launch_early(kernel, 1, &arguments, stream);
    }
    pp_group_lay_out(&arguments, plan, count, plan->base.workspace);
    PP_TRY(prepare(strategy, &arguments, stream));
    PP_TRY(combine(plan, &arguments, stream));
    if (arguments.buckets.cold)
        PP_TRY(identify_cold_groups(strategy, &arguments, stream));
    const size_t spans = pp_divide_up(count, (size_t)PP_GROUP_SECTOR_ROWS << arguments.span_bits);
    PP_TRY(pp_kernel_launch_early(&strategy->kernels[PP_GROUP_RANK], spans, &arguments, stream));
    return write_outputs(strategy, &arguments, stream);
}

static parprim_status load_kernel(const parprim_plan *plan, enum pp_group_step step)
{
    struct pp_group_strategy *strategy = plan->strategy;
    const void *address = pp_group_number_kernel(step);
    if (!address)
        address = strategy->word_bytes == 4 ? pp_group_kernel_32(step) : pp_group_kernel_64(step);
    return pp_kernel_load(&strategy->kernels[step], plan, address, THREADS,
                          strategy->shared_bytes[step]);
}

static bool is_for_buckets(enum pp_group_step step)
{
    return step == PP_GROUP_PARTITION || step == PP_GROUP_SPLIT || step == PP_GROUP_IDENTIFY ||
           step == PP_GROUP_WRITE_FIRSTS || step == PP_GROUP_AGGREGATE;
}

parprim_status pp_cuda_plan_group(struct pp_group_plan *plan)
{
    parprim_plan *base = &plan->base;
    const struct pp_gpu *gpu = pp_gpu_of(base->context);
    enum pp_tuning tuning = PP_TUNING_PORTABLE;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_tuning_for(gpu, &tuning));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct pp_group_strategy)));
    struct pp_group_strategy *strategy = base->strategy;
    const size_t shared_bytes =
        tuning == PP_TUNING_LARGE ? gpu->shared_bytes : PP_GROUP_PORTABLE_BYTES;
    pp_group_choose_sizes(strategy, plan, shared_bytes - PP_GROUP_STATIC_BYTES);

    plan->run = run;
    if (base->max_count <= strategy->one_block_rows) {
        pp_describe(base, "group-by on the GPU, in one block");
        return load_kernel(base, PP_GROUP_IN_ONE_BLOCK);
    }
    struct pp_group_arguments unused = {.data = plan->data};
    const size_t most_direct = pp_min(base->max_count, strategy->direct_rows);
    base->workspace_bytes = pp_max(pp_group_lay_out(&unused, plan, most_direct, NULL),
                                   pp_group_lay_out(&unused, plan, base->max_count, NULL));
    const bool partitions = base->max_count > most_direct;
    pp_describe(base, "group-by on the GPU: up to %zu hot keys on chip, the others %s",
                strategy->most_hot, partitions ? "by radix partitioning" : "in a hash table");
    for (enum pp_group_step step = 0; step < PP_GROUP_STEPS; step++)
        if (partitions || !is_for_buckets(step))
            PP_TRY(load_kernel(base, step));
    return PARPRIM_OK;
}
