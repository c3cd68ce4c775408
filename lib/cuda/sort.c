/* Sort on the GPU: the launches and workspace of kernels/sort/sort.h. */
#include "kernels/sort/sort.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/layout.h"
#include "lib/cuda/order.h"
#include "lib/cuda/primitives.h"
#include "lib/cuda/tuning.h"
#include "lib/types.h"

#include <stdio.h>

struct strategy {
    /* The first three are one kernel, with the threads and shared memory of different phases. */
    struct pp_kernel light, first_count, split, move, finish;
    unsigned key_bytes;
    const struct pp_sort_tuning *tuning;
    size_t tile_keys;
    size_t bucket_keys;
    /* In the workspace, which begins with the scratch keys. */
    size_t values_at, agenda_at, segments_at[2], buckets_at, tile_owners_at;
    size_t splitters_at, counters_at, run_counters_at, tile_offsets_at;
};

/* Segments are larger than a bucket. Keys of two digits are split into pieces only once. */
static size_t most_segments(const struct strategy *strategy, size_t count)
{
    return pp_min(count / strategy->bucket_keys,
                  strategy->key_bytes > 2 ? SIZE_MAX : PP_SORT_DIGITS);
}

static size_t most_tiles(const struct strategy *strategy, size_t count, size_t segments)
{
    return count / strategy->tile_keys + segments;
}

/* Whether evenly spread keys may need a second level. */
static bool needs_two_levels(const struct strategy *strategy, size_t count)
{
    return count > (strategy->bucket_keys - strategy->bucket_keys / 16) * PP_SORT_DIGITS;
}

static bool may_sample(const struct strategy *strategy, size_t count)
{
    return strategy->key_bytes > 2 && count >= (size_t)1 << strategy->tuning->sample_count_bits;
}

/* The first segment's row, and one for each of its digits if two are counted at once. */
static size_t first_counter_rows(const struct strategy *strategy, size_t count)
{
    const bool two_digits = strategy->tuning->first_count_bits > PP_SORT_DIGIT_BITS &&
                            needs_two_levels(strategy, count);
    return two_digits ? 1 + PP_SORT_DIGITS : 1;
}

static parprim_status launch(const struct pp_kernel *kernel, size_t blocks,
                             enum pp_sort_phase phase, struct pp_sort_arguments *arguments,
                             void *stream)
{
    arguments->phase = phase;
    return pp_kernel_launch(kernel, blocks, arguments, stream);
}

static parprim_status run_level(const struct strategy *strategy,
                                struct pp_sort_arguments *arguments, void *stream)
{
    const size_t count = arguments->count.limit;
    const bool first = arguments->level == 0;
    const size_t segments = first ? 1 : pp_min(most_segments(strategy, count), PP_SORT_DIGITS);
    const size_t tiles = most_tiles(strategy, count, segments);
    const struct pp_kernel *counter = first ? &strategy->first_count : &strategy->split;
    arguments->count_blocks = (uint32_t)pp_min(tiles, counter->resident_blocks);

    PP_TRY(launch(arguments->splitters ? &strategy->split : &strategy->light,
                  first ? first_counter_rows(strategy, count) : segments, PP_SORT_PREPARE,
                  arguments, stream));
    PP_TRY(launch(counter, arguments->count_blocks, PP_SORT_COUNT, arguments, stream));
    PP_TRY(launch(&strategy->light, segments, PP_SORT_DIVIDE, arguments, stream));
    return launch(&strategy->move, tiles, PP_SORT_MOVE, arguments, stream);
}

/* The levels that even keys need get launches of their own, with a block for each tile. */
static parprim_status split(const struct strategy *strategy, struct pp_sort_arguments *arguments,
                            void *stream)
{
    const size_t count = arguments->count.limit;
    const unsigned likely_levels = needs_two_levels(strategy, count) ? 2 : 1;
    for (; arguments->level < likely_levels; arguments->level++)
        PP_TRY(run_level(strategy, arguments, stream));

    const size_t tiles = most_tiles(strategy, count, most_segments(strategy, count));
    arguments->count_blocks = (uint32_t)pp_min(tiles, strategy->split.resident_blocks);
    return launch(&strategy->split, arguments->count_blocks, PP_SORT_REMAINING_LEVELS, arguments,
                  stream);
}

static void point_at_workspace(struct pp_sort_arguments *arguments, const struct strategy *strategy,
                               void *workspace)
{
    arguments->keys[PP_SORT_SCRATCH] = workspace;
    arguments->values[PP_SORT_SCRATCH] = pp_part(workspace, strategy->values_at);
    arguments->agenda = pp_part(workspace, strategy->agenda_at);
    arguments->segments[0] = pp_part(workspace, strategy->segments_at[0]);
    arguments->segments[1] = pp_part(workspace, strategy->segments_at[1]);
    arguments->buckets = pp_part(workspace, strategy->buckets_at);
    arguments->tile_owners = pp_part(workspace, strategy->tile_owners_at);
    if (may_sample(strategy, arguments->count.limit))
        arguments->splitters = pp_part(workspace, strategy->splitters_at);
    arguments->counters = pp_part(workspace, strategy->counters_at);
    arguments->run_counters = pp_part(workspace, strategy->run_counters_at);
    arguments->tile_offsets = pp_part(workspace, strategy->tile_offsets_at);
}

static parprim_status run(const struct pp_sort_plan *plan, const struct pp_sort_arrays *arrays,
                          size_t count, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    struct pp_sort_arguments arguments = {
        .keys = {[PP_SORT_INPUT] = (void *)arrays->keys_in, [PP_SORT_OUTPUT] = arrays->keys_out},
        .values =
            {[PP_SORT_INPUT] = (void *)arrays->values_in, [PP_SORT_OUTPUT] = arrays->values_out},
        .count = {count, plan->base.count_source},
        .order = pp_sort_order(plan->key, plan->base.flags & PARPRIM_DESCENDING),
        .tile_keys = (uint32_t)strategy->tile_keys,
        .bucket_keys = (uint32_t)strategy->bucket_keys,
        .first_count_bits = strategy->tuning->first_count_bits,
        .skewed_percent = strategy->tuning->skewed_percent,
        .value_words = (uint32_t)(plan->value_bytes / sizeof(uint32_t)),
    };
    if (count <= strategy->bucket_keys)
        return pp_kernel_launch(&strategy->finish, 1, &arguments, stream);

    point_at_workspace(&arguments, strategy, plan->base.workspace);
    PP_TRY(split(strategy, &arguments, stream));
    const size_t half_full_buckets = 2 * pp_divide_up(count, strategy->bucket_keys);
    return pp_kernel_launch(&strategy->finish, half_full_buckets, &arguments, stream);
}

static size_t lay_out_workspace(struct strategy *strategy, size_t count, size_t value_bytes)
{
    const size_t segments = most_segments(strategy, count);
    const size_t tiles = most_tiles(strategy, count, segments);
    const size_t rows = segments + first_counter_rows(strategy, count);
    const size_t row_bytes = PP_SORT_DIGITS * sizeof(pp_u64);
    /* Buckets are leaves of a binary tree over the digits, whose inner nodes hold more keys than a
     * bucket does. */
    const size_t digits =
        strategy->key_bytes + (may_sample(strategy, count) ? PP_SORT_SAMPLED_LEVELS : 0);
    const size_t buckets = count / strategy->bucket_keys * digits * PP_SORT_DIGIT_BITS + 1;

    size_t bytes = 0;
    pp_add_part(&bytes, count * strategy->key_bytes);
    strategy->values_at = pp_add_part(&bytes, count * value_bytes);
    strategy->agenda_at = pp_add_part(&bytes, sizeof(struct pp_sort_agenda));
    strategy->segments_at[0] = pp_add_part(&bytes, segments * sizeof(struct pp_sort_segment));
    strategy->segments_at[1] = pp_add_part(&bytes, segments * sizeof(struct pp_sort_segment));
    strategy->buckets_at = pp_add_part(&bytes, buckets * sizeof(struct pp_sort_bucket));
    strategy->tile_owners_at = pp_add_part(&bytes, tiles * sizeof(uint32_t));
    strategy->counters_at = pp_add_part(&bytes, rows * row_bytes);
    if (may_sample(strategy, count))
        strategy->splitters_at =
            pp_add_part(&bytes, (1 + pp_min(segments, PP_SORT_DIGITS)) * row_bytes);
    if (value_bytes) {
        const size_t runs = pp_min(tiles, strategy->first_count.resident_blocks);
        strategy->run_counters_at = pp_add_part(&bytes, runs * row_bytes);
        const size_t later_tiles = pp_divide_up(count, strategy->tile_keys);
        strategy->tile_offsets_at =
            pp_add_part(&bytes, later_tiles * PP_SORT_DIGITS * sizeof(uint32_t));
    }
    return bytes;
}

static struct pp_sort_kernels kernels_for(unsigned key_bytes, bool pairs)
{
    if (key_bytes == 8)
        return pairs ? pp_sort_pairs_64() : pp_sort_keys_64();
    if (key_bytes == 4)
        return pairs ? pp_sort_pairs_32() : pp_sort_keys_32();
    return pairs ? pp_sort_pairs_narrow(key_bytes) : pp_sort_keys_narrow(key_bytes);
}

static parprim_status load_kernels(struct strategy *strategy, const struct pp_gpu *gpu,
                                   const struct pp_sort_tuning *tuning, bool pairs)
{
    const struct pp_sort_kernels kernels = kernels_for(strategy->key_bytes, pairs);
    const size_t tally_bytes = PP_SORT_TALLY_BYTES_PER_THREAD;
    /* Value words pass through the keys' place. A bucket of pairs also has two 16-bit sources. */
    const size_t slot_bytes = pairs && strategy->key_bytes < 4 ? 4 : strategy->key_bytes;
    const size_t split_bytes =
        strategy->tile_keys * slot_bytes + (pairs ? tuning->split_threads * tally_bytes : 0);
    const size_t finish_bytes = PP_SORT_FINISH_MARGIN_BYTES + tuning->finish_threads * tally_bytes +
                                strategy->bucket_keys * (slot_bytes + (pairs ? 4 : 0));

    PP_TRY(pp_kernel_load(&strategy->light, gpu, kernels.split, PP_SORT_DIGITS, 0));
    PP_TRY(pp_kernel_load(&strategy->first_count, gpu, kernels.split, tuning->first_count_threads,
                          sizeof(uint32_t) << tuning->first_count_bits));
    PP_TRY(
        pp_kernel_load(&strategy->split, gpu, kernels.split, tuning->split_threads, split_bytes));
    PP_TRY(pp_kernel_load(&strategy->move, gpu, kernels.move, tuning->split_threads, split_bytes));
    return pp_kernel_load(&strategy->finish, gpu, kernels.finish, tuning->finish_threads,
                          finish_bytes);
}

parprim_status pp_cuda_plan_sort(struct pp_sort_plan *plan)
{
    parprim_plan *base = &plan->base;
    const struct pp_gpu *gpu = pp_gpu_of(base->context);
    const unsigned key_bytes = pp_types[plan->key].bytes;
    const bool pairs = plan->value_bytes > 0;
    const struct pp_tuning *entry = NULL;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_tuning_for(gpu, &entry));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));

    const struct pp_sort_tuning *tuning =
        &(pairs ? entry->sort_pairs : entry->sort_keys)[key_bytes == 8];
    struct strategy *strategy = base->strategy;
    strategy->key_bytes = key_bytes;
    strategy->tuning = tuning;
    strategy->tile_keys = (size_t)tuning->split_threads * PP_SORT_TILE_KEYS(key_bytes, pairs);
    strategy->bucket_keys = (size_t)tuning->finish_threads * PP_SORT_BUCKET_KEYS;
    PP_TRY(load_kernels(strategy, gpu, tuning, pairs));

    if (base->max_count > strategy->bucket_keys)
        base->workspace_bytes = lay_out_workspace(strategy, base->max_count, plan->value_bytes);
    plan->run = run;
    (void)snprintf(base->description, sizeof base->description,
                   "sort of %s keys %s on the GPU: split from the top into buckets of up to %zu, "
                   "sorted on chip (%s tuning)",
                   pp_types[plan->key].name, pairs ? "with values" : "alone", strategy->bucket_keys,
                   entry->name);
    return PARPRIM_OK;
}
