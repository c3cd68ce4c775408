/* Loads and runs top-k on the GPU. The launches depend on the sizes alone, never on the data. */
#include "lib/sort/top_k/cuda.h"

#include "lib/sort/cuda_sampling.h"

enum {
    WARP_ROUND_KEYS = 4 * PP_WARP_THREADS,
    MAX_BLOCKS = 1 << 30,
    QUEUE_WAVES = 8 /* of the blocks that take a queue's tasks in turn, as most may have none */
};

struct job {
    const struct pp_top_k_strategy *strategy;
    struct pp_top_k_split split;
    struct pp_top_k_arguments arguments;
    void *stream;
};

static parprim_status launch(struct job *job, const struct pp_kernel *kernel, size_t blocks)
{
    return pp_kernel_launch_early(kernel, pp_min(blocks, MAX_BLOCKS), &job->arguments, job->stream);
}

static size_t warp_shared_bytes(const struct pp_top_k_strategy *strategy, size_t capacity)
{
    return PP_TOP_K_WARP_THREADS / PP_WARP_THREADS * capacity * strategy->entry_bytes;
}

static parprim_status select_in_warps(struct job *job)
{
    const struct pp_top_k_call *call = &job->arguments.call;
    struct pp_kernel kernel = job->strategy->select_in_warps;
    job->arguments.capacity =
        (uint32_t)pp_round_up(pp_min(call->length.limit, PP_TOP_K_WARP_KEYS), WARP_ROUND_KEYS);
    kernel.shared_bytes = warp_shared_bytes(job->strategy, job->arguments.capacity);
    return launch(job, &kernel, pp_divide_up(call->rows, PP_TOP_K_WARP_THREADS / PP_WARP_THREADS));
}

static size_t blocks_for(struct job *job, size_t tasks)
{
    job->arguments.tasks = tasks;
    return job->arguments.call.offsets ? pp_min(tasks, QUEUE_WAVES * job->strategy->chunks) : tasks;
}

/* At most `busy` of the tasks have work, of about `length` keys. */
static parprim_status filter(struct job *job, size_t tasks, size_t busy, size_t length)
{
    const struct pp_filter_block block = pp_filter_block_for(
        job->strategy, job->arguments.call.k, length, busy, !job->arguments.call.offsets);
    const bool is_lean = job->arguments.is_plain && block.cluster_blocks == 1;
    struct pp_kernel kernel = is_lean ? job->strategy->filter_rows : job->strategy->filter_tasks;
    kernel.threads = (unsigned)block.threads;
    kernel.shared_bytes = block.shared_bytes;
    job->arguments.guess_margin = (uint32_t)block.guess_margin;
    kernel.cluster_blocks = (unsigned)block.cluster_blocks;
    job->arguments.capacity = (uint32_t)block.capacity;
    return launch(job, &kernel, blocks_for(job, tasks) * block.cluster_blocks);
}

static parprim_status filter_split_rows(struct job *job)
{
    struct pp_top_k_arguments *arguments = &job->arguments;
    const struct pp_top_k_call *call = &arguments->call;
    const size_t tasks = job->split.split_tasks;
    arguments->candidate_pitch = call->k;
    arguments->writes_candidates = true;
    PP_TRY(filter(job, tasks, tasks, job->split.chunk_length));
    arguments->writes_candidates = false;
    arguments->reads_candidates = true;
    if (call->offsets)
        return filter(job, tasks, pp_min(call->rows, tasks / 2), tasks / 2 * call->k);
    return filter(job, call->rows, call->rows, job->split.chunks * call->k);
}

static parprim_status radix_select_split_rows(struct job *job)
{
    const struct pp_top_k_strategy *strategy = job->strategy;
    struct pp_top_k_arguments *arguments = &job->arguments;
    const size_t tasks = job->split.split_tasks;
    arguments->candidate_pitch = strategy->candidate_places / tasks;
    arguments->writes_candidates = true;
    for (arguments->pass = 0;
         arguments->pass < pp_divide_up(8 * strategy->key_bytes, PP_TOP_K_RADIX_BITS);
         arguments->pass++) {
        if (arguments->pass > 0)
            PP_TRY(launch(job, &strategy->take_chunks, tasks));
        PP_TRY(launch(job, &strategy->count_chunks, tasks));
    }
    arguments->writes_candidates = false;
    return launch(job, &strategy->take_chunks, tasks);
}

/* Gives the job its parts of the workspace, and zeroes those that it counts in. */
static parprim_status prepare_workspace(struct job *job, void *workspace, bool filters)
{
    const struct pp_top_k_strategy *strategy = job->strategy;
    struct pp_top_k_arguments *arguments = &job->arguments;
    const struct pp_top_k_call *call = &arguments->call;
    const size_t tasks = job->split.split_tasks;
    if (call->offsets) {
        pp_u64 *sizes = workspace;
        arguments->whole_rows = (struct pp_top_k_queue){pp_part(workspace, strategy->whole_rows_at),
                                                        &sizes[0], job->split.whole_rows};
        arguments->split_rows =
            (struct pp_top_k_queue){pp_part(workspace, strategy->split_rows_at), &sizes[1], tasks};
    }
    if (tasks) {
        arguments->candidate_keys = pp_part(workspace, strategy->keys_at);
        arguments->candidate_positions =
            call->positions_out.items ? pp_part(workspace, strategy->positions_at) : NULL;
        arguments->progress = pp_part(workspace, strategy->progress_at);
        arguments->censuses = pp_part(workspace, strategy->censuses_at);
    }
    const size_t counted_rows = filters || !tasks ? 0 : call->offsets ? tasks / 2 : call->rows;
    if (!call->offsets && !counted_rows)
        return PARPRIM_OK;
    return pp_cuda_zero(workspace,
                        strategy->progress_at + counted_rows * sizeof(struct pp_top_k_progress),
                        job->stream);
}

static parprim_status run(struct pp_top_k_plan *plan, const struct pp_top_k_call *call,
                          void *stream)
{
    struct pp_top_k_strategy *strategy = plan->base.strategy;
    strategy->seed += PP_GOLDEN_32;
    struct job job = {
        strategy, .arguments = {*call, .seed = strategy->seed, .is_misled = strategy->is_misled},
        .stream = stream};
    if (call->length.limit <= PP_TOP_K_WARP_KEYS || call->k == 0)
        return select_in_warps(&job);

    const bool filters = call->k <= strategy->filtered_k;
    job.split = pp_split_top_k(strategy, call);
    job.arguments.chunks = (uint32_t)job.split.chunks;
    job.arguments.chunk_length = (uint32_t)job.split.chunk_length;
    job.arguments.is_plain = !call->offsets && !call->length.source && job.split.chunks == 1;
    PP_TRY(prepare_workspace(&job, plan->base.workspace, filters));
    if (call->offsets)
        PP_TRY(select_in_warps(&job));

    const size_t whole = job.split.whole_rows;
    if (whole && filters)
        PP_TRY(filter(&job, whole, whole, job.split.whole_length));
    else if (whole)
        PP_TRY(launch(&job, &strategy->radix_select, blocks_for(&job, whole)));
    if (job.split.split_tasks == 0)
        return PARPRIM_OK;
    job.arguments.is_split = true;
    return filters ? filter_split_rows(&job) : radix_select_split_rows(&job);
}

static parprim_status copy_given(const struct pp_top_k_plan *plan, const struct pp_top_k_call *call,
                                 struct pp_top_k_column keys, struct pp_top_k_column positions,
                                 void *stream)
{
    struct job job = {plan->base.strategy,
                      .arguments = {*call, .keys_in = keys, .positions_in = positions},
                      .stream = stream};
    return launch(&job, &job.strategy->copy_given,
                  pp_divide_up(call->rows * call->k, PP_TOP_K_COPY_THREADS));
}

static parprim_status load_kernels(struct pp_top_k_strategy *strategy,
                                   const struct pp_top_k_plan *plan, enum pp_tuning tuning)
{
    const parprim_plan *base = &plan->base;
    const size_t key_bytes = strategy->key_bytes;
    const struct pp_top_k_kernels kernels = key_bytes < 4    ? pp_top_k_narrow(key_bytes)
                                            : key_bytes == 4 ? pp_top_k_32()
                                            : key_bytes == 8 ? pp_top_k_64()
                                                             : pp_top_k_128();
    PP_TRY(pp_kernel_load(&strategy->select_in_warps, base, kernels.select_in_warps,
                          PP_TOP_K_WARP_THREADS, warp_shared_bytes(strategy, PP_TOP_K_WARP_KEYS)));
    if (plan->max_k > plan->sorted_k)
        PP_TRY(pp_kernel_load(&strategy->copy_given, base, kernels.copy_given,
                              PP_TOP_K_COPY_THREADS, 0));
    if (plan->max_length <= PP_TOP_K_WARP_KEYS)
        return PARPRIM_OK;

    const struct pp_filter_block largest =
        pp_filter_block_for(strategy, strategy->filtered_k, SIZE_MAX, 1, false);
    PP_TRY(pp_kernel_load(&strategy->filter_tasks, base, kernels.filter_tasks,
                          (unsigned)largest.threads, largest.shared_bytes));
    PP_TRY(pp_kernel_load(&strategy->filter_rows, base, kernels.filter_rows,
                          (unsigned)largest.threads, largest.shared_bytes));
    if (tuning == PP_TUNING_LARGE)
        PP_TRY(pp_kernel_most_cluster_blocks(&strategy->filter_tasks, &strategy->cluster_blocks));
    if (plan->max_k <= strategy->filtered_k)
        return PARPRIM_OK;

    const size_t bins = PP_TOP_K_RADIX_BINS * sizeof(uint32_t);
    const size_t places =
        PP_TOP_K_RADIX_THREADS * PP_TOP_K_THREAD_KEYS(key_bytes) * sizeof(uint16_t);
    PP_TRY(pp_kernel_load(&strategy->radix_select, base, kernels.radix_select,
                          PP_TOP_K_RADIX_THREADS, pp_max(bins, places)));
    PP_TRY(pp_kernel_load(&strategy->count_chunks, base, kernels.count_chunks,
                          PP_TOP_K_RADIX_THREADS, bins));
    return pp_kernel_load(&strategy->take_chunks, base, kernels.take_chunks, PP_TOP_K_RADIX_THREADS,
                          places);
}

parprim_status pp_cuda_plan_top_k(struct pp_top_k_plan *plan)
{
    parprim_plan *base = &plan->base;
    enum pp_tuning tuning = PP_TUNING_PORTABLE;
    PP_TRY(pp_check_gpu_count(plan->has_offsets ? "max_count" : "max_length x max_rows",
                              base->max_count));
    PP_TRY(pp_tuning_for(pp_gpu_of(base->context), &tuning));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct pp_top_k_strategy)));
    struct pp_top_k_strategy *strategy = base->strategy;

    base->workspace_bytes = pp_size_top_k(strategy, plan, tuning);
    strategy->seed = pp_sampling_seed(base);
    strategy->is_misled = pp_is_under_test("misled");
    plan->sorted_k = PP_TOP_K_SORTED_K;
    plan->run = run;
    plan->copy_given = copy_given;
    pp_describe(
        base, "top-k of %s on the GPU: one pass for a k up to %zu, else a radix select (%s tuning)",
        pp_types[plan->key].name, strategy->filtered_k, pp_tuning_names[tuning]);
    return load_kernels(strategy, plan, tuning);
}
