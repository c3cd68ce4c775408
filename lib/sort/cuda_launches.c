/* Runs the radix sort. The launches depend on the sizes alone, never on the data. */
#include "lib/sort/cuda.h"

enum {
    ROWS_CLEARED_BY_BLOCK = 16,
    TILE_ALIGNMENT = 128,
    /* Fewer values than this are in L2 often enough that a prefetch only costs time. */
    PREFETCHED_COUNT = 1 << 25,
    BUCKETS_PER_BLOCK = 4 /* at most, where an empty launch is as likely as a full one */
};

struct job {
    const struct pp_sort_strategy *strategy;
    struct pp_sort_arguments arguments;
    size_t count; /* of all rows */
    void *stream;
};

static parprim_status launch(struct job *job, const struct pp_kernel *kernel, size_t blocks,
                             unsigned phase)
{
    job->arguments.phase = phase;
    return pp_kernel_launch_early(kernel, blocks, &job->arguments, job->stream);
}

static size_t in_waves(const struct pp_kernel *kernel, size_t blocks)
{
    return pp_min(blocks, PP_SORT_WAVES * (size_t)kernel->resident_blocks);
}

static size_t most_tiles(const struct job *job, size_t segments)
{
    return job->count / job->arguments.tile_keys + segments;
}

/* Of any level. */
static size_t most_level_tiles(const struct job *job)
{
    return most_tiles(job, job->strategy->is_lsd ? 1 : pp_most_segments(job->strategy, job->count));
}

static parprim_status move_tiles(struct job *job, size_t segments)
{
    const struct pp_kernel *kernel = &job->strategy->move;
    const size_t tiles = most_tiles(job, segments);
    PP_TRY(launch(job, kernel,
                  job->strategy->as_pairs ? pp_min(tiles, kernel->resident_blocks) : tiles,
                  PP_SORT_MOVE));
    job->arguments.level++;
    return PARPRIM_OK;
}

static parprim_status run_level(struct job *job, size_t segments)
{
    const struct pp_sort_strategy *strategy = job->strategy;
    const struct pp_kernel *preparer =
        job->arguments.splitters ? &strategy->sampler : &strategy->light;
    PP_TRY(launch(job, preparer, pp_min(segments, preparer->resident_blocks), PP_SORT_PREPARE));
    PP_TRY(launch(job, &strategy->split,
                  pp_min(most_tiles(job, segments), strategy->split.resident_blocks),
                  PP_SORT_COUNT));
    PP_TRY(launch(job, &strategy->light, in_waves(&strategy->light, segments), PP_SORT_SCAN));
    return move_tiles(job, segments);
}

/* The first two phases of an array's first level. */
static parprim_status count_array(struct job *job)
{
    const struct pp_sort_strategy *strategy = job->strategy;
    struct pp_sort_arguments *arguments = &job->arguments;
    arguments->first_counter_rows = (uint32_t)pp_first_counter_rows(strategy, job->count);
    arguments->tile_state_rows =
        (uint32_t)pp_tile_state_rows(strategy, job->count, most_level_tiles(job));
    const size_t cleared_rows = arguments->first_counter_rows + arguments->tile_state_rows;

    PP_TRY(launch(job, arguments->model ? &strategy->survey : &strategy->light,
                  1 + pp_divide_up(cleared_rows, ROWS_CLEARED_BY_BLOCK), PP_SORT_PREPARE));
    return launch(job, &strategy->first_count,
                  pp_min(most_tiles(job, 1), strategy->first_count.resident_blocks), PP_SORT_COUNT);
}

static const struct pp_kernel *lsd_pass_for(const struct pp_sort_strategy *strategy,
                                            size_t tile_keys)
{
    const size_t padded = pp_round_up(tile_keys, (size_t)PP_WARP_THREADS * PP_SORT_SHORT_TILE_KEYS);
    const size_t most = (size_t)strategy->short_lsd_pass.threads * PP_SORT_SHORT_TILE_KEYS;
    return padded <= pp_min(most, strategy->tile_keys) ? &strategy->short_lsd_pass
                                                       : &strategy->lsd_pass;
}

/* From the pass `first` on. In place, their number must be even. */
static parprim_status run_lsd_passes(struct job job, unsigned first)
{
    const struct pp_kernel *kernel = lsd_pass_for(job.strategy, job.arguments.tile_keys);
    const size_t passes = pp_round_up(job.strategy->digits, job.arguments.in_place ? 2 : 1);
    const size_t blocks =
        pp_min(pp_divide_up(job.count, job.arguments.tile_keys), kernel->resident_blocks);
    for (job.arguments.level = first; job.arguments.level < passes; job.arguments.level++)
        PP_TRY(launch(&job, kernel, blocks, PP_SORT_LSD_PASS));
    return PARPRIM_OK;
}

static parprim_status run_remaining_levels(struct job *job)
{
    const struct pp_kernel *split = &job->strategy->split;
    const size_t tiles = most_tiles(job, pp_most_segments(job->strategy, job->count));
    return launch(job, split, pp_min(tiles, split->resident_blocks), PP_SORT_REMAINING_LEVELS);
}

/* The levels that a run of `length` keys is likely to need. They get launches of their own. */
static unsigned likely_levels(const struct job *job, size_t length)
{
    const struct pp_sort_strategy *strategy = job->strategy;
    const bool needs_two = pp_needs_two_levels(strategy, length) || job->arguments.model;
    return needs_two && strategy->digits > 1 ? 2 : 1;
}

static parprim_status sort_buckets(struct job *job, unsigned size_class, size_t blocks)
{
    job->arguments.bucket_class = size_class;
    return launch(job, &job->strategy->local_sort[size_class], pp_min(blocks, INT32_MAX), 0);
}

/* Only the device knows how many buckets there are, so the blocks loop over them. Partitioning
 * leaves them about half full or more, but it sorts one-digit keys completely and leaves none. */
static parprim_status sort_largest_buckets(struct job *job)
{
    const struct pp_sort_strategy *strategy = job->strategy;
    const size_t likely_buckets = 2 * pp_divide_up(job->count, strategy->bucket_keys);
    const size_t wave = strategy->local_sort[0].resident_blocks;
    size_t waves = strategy->digits > 1 ? PP_SORT_BUCKET_WAVES : 1;
    if (job->arguments.model && strategy->key_bytes == 4) /* LSD passes leave none either */
        waves = pp_clamp(likely_buckets / wave / BUCKETS_PER_BLOCK, 1, waves);
    return sort_buckets(job, 0, pp_min(likely_buckets, waves * wave));
}

static parprim_status bin_runs(struct job *job, enum pp_sort_bin_phase phase)
{
    const struct pp_kernel *kernel = &job->strategy->bin;
    return launch(job, kernel, in_waves(kernel, pp_divide_up(job->arguments.runs, kernel->threads)),
                  phase);
}

/* Also clears the tile states, which follow the queues. */
static parprim_status clear_queues(const struct job *job)
{
    const struct pp_sort_strategy *strategy = job->strategy;
    const size_t segments = pp_most_segments(strategy, job->count);
    const size_t rows = segments && strategy->as_pairs
                            ? pp_tile_state_rows(strategy, job->count, most_tiles(job, segments))
                            : 0;
    return pp_cuda_zero(job->arguments.queues,
                        strategy->tile_states_at - strategy->queues_at + rows * PP_SORT_ROW_BYTES,
                        job->stream);
}

/* Where the device chooses between LSD passes and levels, the other's launches end at once. */
static parprim_status sort_array(struct job *job)
{
    const struct pp_sort_strategy *strategy = job->strategy;
    PP_TRY(count_array(job));
    if (strategy->is_lsd)
        return run_lsd_passes(*job, 0);
    PP_TRY(launch(job, &strategy->light, 1, PP_SORT_SCAN));
    PP_TRY(move_tiles(job, 1));
    if (likely_levels(job, job->count) > 1)
        PP_TRY(run_level(job, pp_min(pp_most_segments(strategy, job->count), PP_SORT_DIGITS)));
    if (pp_may_use_lsd(strategy, job->count)) /* the moves of pairs were the first passes */
        PP_TRY(run_lsd_passes(*job, strategy->as_pairs ? job->arguments.level : 0));
    PP_TRY(run_remaining_levels(job));
    return sort_largest_buckets(job);
}

static parprim_status split_long_runs(struct job *job)
{
    const size_t segments = pp_most_segments(job->strategy, job->count);
    job->arguments.level = 1;
    for (unsigned level = 0; level < likely_levels(job, job->arguments.count.limit); level++)
        PP_TRY(run_level(job, level == 0 ? pp_min(segments, job->arguments.runs) : segments));
    return run_remaining_levels(job);
}

static parprim_status sort_segments(struct job *job)
{
    const struct pp_sort_strategy *strategy = job->strategy;
    const bool splits = job->count > strategy->bucket_keys;
    PP_TRY(clear_queues(job));
    PP_TRY(bin_runs(job, PP_SORT_CHECK_OFFSETS));
    PP_TRY(bin_runs(job, PP_SORT_BIN));
    if (splits)
        PP_TRY(split_long_runs(job));
    for (unsigned i = 1; i < strategy->bucket_classes; i++)
        PP_TRY(sort_buckets(job, i, in_waves(&strategy->local_sort[i], job->arguments.runs)));
    return sort_largest_buckets(job);
}

static parprim_status sort_long_rows(struct job *job)
{
    PP_TRY(clear_queues(job));
    PP_TRY(bin_runs(job, PP_SORT_BIN));
    PP_TRY(split_long_runs(job));
    return sort_largest_buckets(job);
}

static parprim_status sort_rows_on_chip(struct job *job, size_t length)
{
    const struct pp_sort_strategy *strategy = job->strategy;
    if (length <= PP_SORT_SHORT_KEYS && strategy->form == PP_ROWS)
        return bin_runs(job, PP_SORT_BIN);
    unsigned size_class = strategy->bucket_classes - 1;
    while (length > strategy->bucket_keys >> size_class)
        size_class--;
    return sort_buckets(job, size_class, job->arguments.runs);
}

static void point_at_workspace(struct pp_sort_arguments *arguments,
                               const struct pp_sort_strategy *strategy, void *workspace)
{
    arguments->keys[PP_SORT_SCRATCH].first = workspace;
    arguments->values[PP_SORT_SCRATCH].first = pp_part(workspace, strategy->values_at);
    arguments->queues = pp_part(workspace, strategy->queues_at);
    arguments->tile_states = pp_part(workspace, strategy->tile_states_at);
    arguments->segments[0] = pp_part(workspace, strategy->segments_at[0]);
    arguments->segments[1] = pp_part(workspace, strategy->segments_at[1]);
    for (unsigned i = 0; i < strategy->bucket_classes; i++)
        arguments->buckets[i] = pp_part(workspace, strategy->buckets_at[i]);
    arguments->tile_owners = pp_part(workspace, strategy->tile_owners_at);
    arguments->counters = pp_part(workspace, strategy->counters_at);
}

/* Tiles are few and large. So they shrink until an array's fill whole waves of blocks, and a long
 * row's are all alike. */
static size_t tile_keys_for(const struct pp_sort_strategy *strategy, const struct pp_shape *shape)
{
    const size_t count = shape->length * shape->rows, blocks = strategy->move.resident_blocks;
    const size_t tiles = pp_round_up(pp_divide_up(count + 1, strategy->tile_keys), blocks);
    size_t keys = pp_divide_up(count, tiles);
    if (shape->rows > 1 && shape->length > keys)
        keys = pp_divide_up(shape->length, pp_divide_up(shape->length, keys));
    return pp_max(pp_round_up(keys, TILE_ALIGNMENT), PP_SORT_LEAST_TILE_KEYS);
}

static uint32_t value_unit(const struct pp_sort_arguments *arguments)
{
    const uintptr_t bits = (uintptr_t)arguments->values[PP_SORT_INPUT].first |
                           (uintptr_t)arguments->values[PP_SORT_OUTPUT].first |
                           arguments->value_bytes;
    return bits % 8 == 0 ? 8 : bits % 4 == 0 ? 4 : 1;
}

static struct pp_sort_items items_of(const void *first, size_t pitch, const struct pp_shape *shape)
{
    return (struct pp_sort_items){(void *)first, shape->rows > 1 ? pitch - shape->length : 0};
}

static struct job job_for(const struct pp_sort_plan *plan, const struct pp_sort_arrays *arrays,
                          const struct pp_shape *shape, void *stream)
{
    const struct pp_sort_strategy *strategy = plan->base.strategy;
    const struct pp_sort_spec *spec = &plan->spec;
    const size_t count = shape->length * shape->rows;
    struct pp_sort_arguments arguments = {
        .keys[PP_SORT_INPUT] = items_of(arrays->keys_in, arrays->keys_in_pitch, shape),
        .keys[PP_SORT_OUTPUT] = items_of(arrays->keys_out, arrays->keys_out_pitch, shape),
        .count = {shape->length, plan->base.count_source},
        .row_reciprocal = shape->rows > 1 ? UINT64_MAX / shape->length : 0,
        .runs = shape->offsets ? shape->segments : shape->rows,
        .offsets = shape->offsets,
        .order = pp_sort_order(spec->key, plan->base.flags & PARPRIM_DESCENDING),
        .mask = pp_sorted_bits(spec),
        .bucket_classes = strategy->bucket_classes,
        .tile_keys = (uint32_t)tile_keys_for(strategy, shape),
        .staged_values_at = (uint32_t)(strategy->move.threads * PP_SORT_COUNTER_BYTES_PER_THREAD +
                                       strategy->tile_keys * strategy->key_bytes),
        .bucket_keys = (uint32_t)strategy->bucket_keys,
        .first_count_bins = (uint32_t)strategy->first_count_bins,
        .offset_bytes = (uint32_t)shape->offset_bytes,
        .value_bytes = (uint32_t)spec->value_bytes,
        .in_place = arrays->keys_in == arrays->keys_out,
        .lsd = strategy->is_lsd,
        .prefetches_values = count >= PREFETCHED_COUNT,
        .checks_numbers = shape->buckets > 0,
        .greatest_number = (uint32_t)(shape->buckets - 1),
        .faults = plan->base.faults,
    };
    if (spec->value_bytes) {
        arguments.values[PP_SORT_INPUT] =
            items_of(arrays->values_in, arrays->values_in_pitch, shape);
        arguments.values[PP_SORT_OUTPUT] =
            items_of(arrays->values_out, arrays->values_out_pitch, shape);
        arguments.value_unit = value_unit(&arguments);
        if (arguments.value_unit > 1 && arguments.value_unit == arguments.value_bytes)
            arguments.whole_value_bytes = arguments.value_bytes;
        arguments.in_place |= arrays->values_in == arrays->values_out;
    }
    return (struct job){strategy, arguments, count, stream};
}

parprim_status pp_run_radix_sort(const struct pp_sort_plan *plan,
                                 const struct pp_sort_arrays *arrays, const struct pp_shape *shape,
                                 void *stream)
{
    struct job job = job_for(plan, arrays, shape, stream);
    const struct pp_sort_strategy *strategy = job.strategy;
    if (!shape->offsets && pp_fits_on_chip(strategy, shape->length))
        return sort_rows_on_chip(&job, shape->length);
    if (shape->length == 0) /* and perhaps there is no workspace */
        return bin_runs(&job, PP_SORT_CHECK_OFFSETS);

    point_at_workspace(&job.arguments, strategy, plan->base.workspace);
    if (shape->offsets)
        return sort_segments(&job);
    if (shape->rows > 1)
        return sort_long_rows(&job);
    if (pp_surveys(strategy, job.count)) {
        job.arguments.model = pp_part(plan->base.workspace, strategy->model_at);
        job.arguments.splitters = pp_part(plan->base.workspace, strategy->splitters_at);
    }
    return sort_array(&job);
}
