/* Keys alone on the GPU: the launches and workspace of kernels/sort/top_down.h. */
#include "kernels/sort/top_down.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/layout.h"
#include "lib/cuda/order.h"
#include "lib/cuda/primitives.h"
#include "lib/cuda/tuning.h"
#include "lib/types.h"

#include <stdio.h>
#include <stdlib.h>
static unsigned knob(const char *name, unsigned usual) { const char *v = getenv(name); return v ? (unsigned)atoi(v) : usual; }

struct strategy {
    struct pp_kernel prepare, count_first, count, divide, move, finish;
    unsigned key_bits;
    unsigned first_count_bits;
    size_t tile_keys;
    size_t bucket_keys;
    unsigned move_waves, finish_waves;
    /* In the workspace, which begins with the scratch keys. */
    size_t agenda_at, segments_at[2], tile_owners_at, counters_at, buckets_at;
};

/* The first two levels take at least one digit between them, and every later one takes one. */
static unsigned levels_for(unsigned key_bits)
{
    return key_bits == PP_SORT_DIGIT_BITS ? 1 : key_bits / PP_SORT_DIGIT_BITS + 1;
}

/* Segments are larger than a bucket, and each splits at most PP_SORT_DIGITS ways. */
static size_t most_segments(const struct strategy *strategy, size_t count)
{
    return pp_least(count / strategy->bucket_keys,
                    strategy->key_bits > 2 * PP_SORT_DIGIT_BITS ? SIZE_MAX : PP_SORT_DIGITS);
}

/* The first segment's row, and one for each of its digits if two are counted at once. */
static size_t first_counter_rows(const struct strategy *strategy, size_t count)
{
    return count / strategy->bucket_keys >= PP_SORT_DIGITS / 2 ? 1 + PP_SORT_DIGITS : 1;
}

static parprim_status run_level(const struct strategy *strategy,
                                struct pp_top_down_arguments *arguments, void *stream)
{
    const size_t count = arguments->count.limit;
    const bool first = arguments->level == 0;
    const size_t segments = first ? 1 : most_segments(strategy, count);
    const size_t tiles = count / strategy->tile_keys + segments;
    const size_t segment_blocks = pp_least(segments, strategy->divide.resident_blocks);
    const struct pp_kernel *counter = first ? &strategy->count_first : &strategy->count;

    PP_TRY(pp_kernel_launch(&strategy->prepare,
                            first ? first_counter_rows(strategy, count) : segment_blocks, arguments,
                            stream));
    PP_TRY(pp_kernel_launch(counter, pp_least(tiles, counter->resident_blocks), arguments, stream));
    PP_TRY(pp_kernel_launch(&strategy->divide, segment_blocks, arguments, stream));
    const size_t waves = arguments->level < 2 ? strategy->move_waves : 1;
    return pp_kernel_launch(&strategy->move, pp_least(tiles, waves * strategy->move.resident_blocks),
                            arguments, stream);
}

static parprim_status run(const struct pp_sort_plan *plan, const struct pp_sort_arrays *arrays,
                          size_t count, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    void *workspace = plan->base.workspace;
    struct pp_top_down_arguments arguments = {
        .in = arrays->keys_in,
        .out = arrays->keys_out,
        .count = {count, plan->base.count_source},
        .order = pp_sort_order(plan->key, plan->base.flags & PARPRIM_DESCENDING),
        .tile_keys = (uint32_t)strategy->tile_keys,
        .bucket_keys = (uint32_t)strategy->bucket_keys,
        .first_count_bits = strategy->first_count_bits,
    };
    if (count <= strategy->bucket_keys)
        return pp_kernel_launch(&strategy->finish, 1, &arguments, stream);

    arguments.scratch = workspace;
    arguments.agenda = pp_part(workspace, strategy->agenda_at);
    arguments.tile_owners = pp_part(workspace, strategy->tile_owners_at);
    arguments.counters = pp_part(workspace, strategy->counters_at);
    arguments.buckets = pp_part(workspace, strategy->buckets_at);
    for (unsigned level = 0; level < levels_for(strategy->key_bits); level++) {
        arguments.level = level;
        arguments.segments = pp_part(workspace, strategy->segments_at[level % 2]);
        arguments.next_segments = pp_part(workspace, strategy->segments_at[1 - level % 2]);
        PP_TRY(run_level(strategy, &arguments, stream));
    }
    const size_t likely_buckets = 2 * pp_divide_up(count, strategy->bucket_keys);
    return pp_kernel_launch(&strategy->finish,
                            pp_least(likely_buckets, (size_t)strategy->finish_waves * strategy->finish.resident_blocks), &arguments,
                            stream);
}

static size_t lay_out_workspace(struct strategy *strategy, size_t count)
{
    const size_t segments = most_segments(strategy, count);
    const size_t tiles = count / strategy->tile_keys + segments;
    const size_t rows = segments + first_counter_rows(strategy, count);
    /* Buckets are leaves of a binary tree over the key's bits, whose inner nodes hold more keys
     * than a bucket does. */
    const size_t buckets = strategy->key_bits * (count / strategy->bucket_keys) + 1;

    size_t bytes = 0;
    pp_add_part(&bytes, count * (strategy->key_bits / 8));
    strategy->agenda_at = pp_add_part(&bytes, sizeof(struct pp_sort_agenda));
    strategy->segments_at[0] = pp_add_part(&bytes, segments * sizeof(struct pp_sort_segment));
    strategy->segments_at[1] = pp_add_part(&bytes, segments * sizeof(struct pp_sort_segment));
    strategy->tile_owners_at = pp_add_part(&bytes, tiles * sizeof(uint32_t));
    strategy->counters_at = pp_add_part(&bytes, rows * PP_SORT_DIGITS * sizeof(pp_u64));
    strategy->buckets_at = pp_add_part(&bytes, buckets * sizeof(struct pp_sort_bucket));
    return bytes;
}

static parprim_status load_kernels(struct strategy *strategy, const struct pp_gpu *gpu,
                                   const struct pp_sort_tuning *tuning, unsigned key_bytes)
{
    const struct pp_top_down_kernels kernels = pp_top_down_kernels_for(key_bytes);
    const size_t bin_bytes = 16 + sizeof(uint16_t) * tuning->finish_threads * PP_SORT_BUCKET_BINS;
    PP_TRY(pp_kernel_load(&strategy->prepare, gpu, kernels.prepare, PP_SORT_DIGITS, 0));
    PP_TRY(pp_kernel_load(&strategy->count_first, gpu, kernels.count, tuning->count_threads,
                          sizeof(uint32_t) << tuning->first_count_bits));
    PP_TRY(pp_kernel_load(&strategy->count, gpu, kernels.count, PP_SORT_THREADS,
                          sizeof(uint32_t) * PP_SORT_DIGITS));
    PP_TRY(pp_kernel_load(&strategy->divide, gpu, kernels.divide, PP_SORT_DIGITS, 0));
    PP_TRY(pp_kernel_load(&strategy->move, gpu, kernels.move, tuning->move_threads,
                          strategy->tile_keys * key_bytes));
    return pp_kernel_load(&strategy->finish, gpu, kernels.finish, tuning->finish_threads,
                          bin_bytes + strategy->bucket_keys * key_bytes);
}

parprim_status pp_cuda_plan_sort_keys(struct pp_sort_plan *plan)
{
    parprim_plan *base = &plan->base;
    const struct pp_gpu *gpu = pp_gpu_of(base->context);
    const unsigned key_bytes = pp_types[plan->key].bytes;
    const struct pp_tuning *entry = NULL;
    PP_TRY(pp_check_gpu_count(base->max_count));
    PP_TRY(pp_tuning_for(gpu, &entry));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));

    struct pp_sort_tuning knobs = entry->sort[key_bytes == 8];
    knobs.move_threads = knob("MT", knobs.move_threads);
    const struct pp_sort_tuning *tuning = &knobs;
    struct strategy *strategy = base->strategy;
    strategy->move_waves = knob("MW", 1000);
    strategy->finish_waves = knob("FW", 1);
    strategy->key_bits = 8 * key_bytes;
    strategy->first_count_bits = tuning->first_count_bits;
    strategy->tile_keys = (size_t)tuning->move_threads * PP_SORT_MOVE_KEYS(key_bytes);
    strategy->bucket_keys = (size_t)tuning->finish_threads * PP_SORT_BUCKET_KEYS;
    if (base->max_count > strategy->bucket_keys)
        base->workspace_bytes = lay_out_workspace(strategy, base->max_count);
    plan->run = run;
    (void)snprintf(base->description, sizeof base->description,
                   "sort of %s keys on the GPU: split from the top into buckets of up to %zu, "
                   "sorted on chip (%s tuning)",
                   pp_types[plan->key].name, strategy->bucket_keys, entry->name);
    return load_kernels(strategy, gpu, tuning, key_bytes);
}
