/* Plans a sort on the GPU: the kernels and workspace of kernels/sort/sort.h. */
#include "lib/sort/cuda.h"

#include "lib/sort/cuda_sampling.h"

enum { STATIC_SHARED_BYTES = 11 * 1024 };

static size_t dynamic_shared_bytes(const parprim_plan *base)
{
    return pp_gpu_of(base->context)->shared_bytes - STATIC_SHARED_BYTES;
}

bool pp_cuda_sort_carries(size_t value_bytes)
{
    return value_bytes <= sizeof(uint64_t) && (value_bytes & (value_bytes - 1)) == 0;
}

/* Bounds the bucket queue. Buckets are the leaves of a binary tree over the keys' bits, whose inner
 * nodes each hold more than `bucket_keys` keys: so at most count / bucket_keys at each depth. */
static size_t most_split_buckets(const struct pp_sort_strategy *strategy,
                                 const struct pp_sort_spec *spec, size_t count)
{
    const size_t digits =
        strategy->key_bytes + (pp_surveys(strategy, spec->max_length) ? PP_SORT_SAMPLED_LEVELS : 0);
    return count / strategy->bucket_keys * digits * PP_SORT_DIGIT_BITS + 1;
}

static size_t most_binned_buckets(const struct pp_sort_strategy *strategy,
                                  const struct pp_sort_spec *spec, unsigned size_class)
{
    const size_t too_few = size_class + 1 < strategy->bucket_classes
                               ? strategy->bucket_keys >> (size_class + 1)
                               : PP_SORT_SHORT_KEYS;
    return spec->form == PP_SEGMENTS ? pp_min(spec->max_runs, spec->max_length / (too_few + 1)) : 0;
}

/* `count` is how many keys may be in segments. */
static size_t lay_out_workspace(struct pp_sort_strategy *strategy, const struct pp_sort_spec *spec,
                                size_t count)
{
    const size_t msd_count = strategy->is_lsd ? 0 : count;
    const size_t segments = pp_max(pp_most_segments(strategy, msd_count), count > 0);
    /* A call shrinks its tiles to fill whole waves of blocks, or to divide its rows evenly. */
    const size_t wave = pp_min(strategy->move.resident_blocks, count / PP_SORT_LEAST_TILE_KEYS);
    const size_t whole_tiles =
        (count / strategy->tile_keys + wave) * (spec->form == PP_ROWS ? 2 : 1);
    const size_t counter_rows =
        segments + pp_first_counter_rows(strategy, pp_min(count, spec->max_length));

    size_t bytes = 0;
    pp_add_part(&bytes, count * strategy->key_bytes);
    strategy->values_at = pp_add_part(&bytes, count * spec->value_bytes);
    strategy->queues_at = pp_add_part(&bytes, sizeof(struct pp_sort_queues));
    strategy->tile_states_at = pp_add_part(
        &bytes, pp_tile_state_rows(strategy, count, whole_tiles + segments) * PP_SORT_ROW_BYTES);
    strategy->segments_at[0] = pp_add_part(&bytes, segments * sizeof(struct pp_sort_segment));
    strategy->segments_at[1] = pp_add_part(&bytes, segments * sizeof(struct pp_sort_segment));
    for (unsigned i = 0; i < strategy->bucket_classes; i++) {
        const size_t buckets = most_binned_buckets(strategy, spec, i) +
                               (i == 0 ? most_split_buckets(strategy, spec, msd_count) : 0);
        strategy->buckets_at[i] = pp_add_part(&bytes, buckets * sizeof(struct pp_sort_bucket));
    }
    strategy->tile_owners_at = pp_add_part(&bytes, (whole_tiles + segments) * sizeof(uint32_t));
    strategy->counters_at = pp_add_part(&bytes, counter_rows * PP_SORT_ROW_BYTES);
    if (pp_surveys(strategy, spec->max_length)) {
        strategy->model_at = pp_add_part(&bytes, sizeof(struct pp_sort_model));
        strategy->splitters_at =
            pp_add_part(&bytes, (1 + pp_min(segments, PP_SORT_DIGITS)) * PP_SORT_ROW_BYTES);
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

/* The launches of `split` that only prepare, count or scan. */
static parprim_status load_counting(struct pp_sort_strategy *strategy, const parprim_plan *base,
                                    const void *split)
{
    const unsigned threads = strategy->tuning->first_count_threads;
    const size_t sample_bytes = PP_SORT_SAMPLE_KEYS * (size_t)strategy->key_bytes;
    const size_t bins = strategy->is_lsd ? (size_t)PP_SORT_MAX_LSD_PASSES * PP_SORT_DIGITS
                                         : strategy->first_count_bins;
    PP_TRY(pp_kernel_load(&strategy->light, base, split, PP_SORT_DIGITS, 0));
    PP_TRY(pp_kernel_load(&strategy->sampler, base, split, PP_SORT_DIGITS, sample_bytes));
    PP_TRY(
        pp_kernel_load(&strategy->survey, base, split, threads, sample_bytes + PP_SORT_FINE_BYTES));
    return pp_kernel_load(&strategy->first_count, base, split, threads, bins * sizeof(uint32_t));
}

/* A stable move stages keys and values side by side, and has a histogram for each warp. */
static parprim_status load_moving(struct pp_sort_strategy *strategy, const parprim_plan *base,
                                  const struct pp_sort_kernels *kernels, size_t value_bytes)
{
    const unsigned threads = strategy->tuning->split_threads;
    const size_t item_bytes =
        strategy->key_bytes + (value_bytes ? pp_max(value_bytes, sizeof(uint32_t)) : 0);
    const size_t histogram_bytes = (size_t)threads * PP_SORT_COUNTER_BYTES_PER_THREAD;
    const size_t room = pp_min(strategy->tuning->staged_kib * (size_t)1024,
                               dynamic_shared_bytes(base) - histogram_bytes);
    const size_t warp_keys =
        (size_t)PP_WARP_THREADS * PP_SORT_TILE_KEYS(strategy->key_bytes, strategy->as_pairs);
    strategy->tile_keys =
        warp_keys * pp_min(threads / PP_WARP_THREADS, room / item_bytes / warp_keys);
    const size_t stable_bytes = strategy->tile_keys * item_bytes + histogram_bytes;
    const size_t bytes = stable_bytes - (strategy->as_pairs ? 0 : histogram_bytes);

    if (pp_may_use_lsd(strategy, base->max_count))
        PP_TRY(
            pp_kernel_load(&strategy->lsd_pass, base, kernels->move_stably, threads, stable_bytes));
    if (strategy->is_lsd && kernels->short_lsd_pass)
        PP_TRY(pp_kernel_load(&strategy->short_lsd_pass, base, kernels->short_lsd_pass, threads,
                              stable_bytes));
    PP_TRY(pp_kernel_load(&strategy->split, base, kernels->split, threads, bytes));
    return pp_kernel_load(&strategy->move, base,
                          strategy->as_pairs ? kernels->move_stably : kernels->move_keys, threads,
                          bytes);
}

/* In a stable local sort an item has a slot of at least 4 bytes, and two 16-bit sources. */
static parprim_status load_local_sort(struct pp_sort_strategy *strategy, const parprim_plan *base,
                                      const struct pp_sort_kernels *kernels)
{
    const size_t slot_bytes =
        strategy->as_pairs ? pp_max(strategy->key_bytes, 4) + 4 : strategy->key_bytes;
    const size_t thread_bytes = PP_SORT_COUNTER_BYTES_PER_THREAD + PP_SORT_BUCKET_KEYS * slot_bytes;
    const unsigned most = (unsigned)(strategy->bucket_keys / PP_SORT_BUCKET_KEYS);
    const unsigned fewest = strategy->form == PP_ARRAY ? most : PP_WARP_THREADS;
    for (unsigned threads = most; threads >= fewest; threads /= 2)
        PP_TRY(pp_kernel_load(&strategy->local_sort[strategy->bucket_classes++], base,
                              kernels->local_sort, threads,
                              PP_SORT_LOCAL_MARGIN_BYTES + threads * thread_bytes));
    return strategy->form == PP_ARRAY
               ? PARPRIM_OK
               : pp_kernel_load(&strategy->bin, base, kernels->bin, PP_SORT_BIN_THREADS, 0);
}

static void choose_method(struct pp_sort_strategy *strategy, const struct pp_sort_spec *spec,
                          enum pp_tuning tuning)
{
    const unsigned bits = spec->end_bit - spec->begin_bit;
    strategy->key_bytes = pp_types[spec->key].bytes;
    strategy->form = spec->form;
    strategy->digits = (unsigned)pp_divide_up(bits, PP_SORT_DIGIT_BITS);
    /* For these, an LSD pass for each digit is no slower than two MSD levels and a local sort. */
    const bool is_stable = spec->value_bytes > 0 || bits < 8 * strategy->key_bytes;
    const bool is_32_bits_alone = strategy->key_bytes == 4 && spec->value_bytes == 0;
    strategy->is_lsd = is_stable && spec->form == PP_ARRAY &&
                       (is_32_bits_alone || (strategy->key_bytes <= 4 && strategy->digits <= 2));
    strategy->as_pairs = is_stable && !(strategy->is_lsd && is_32_bits_alone);
    const enum pp_sort_kind alone = strategy->key_bytes == 8 ? PP_SORT_KEYS_64 : PP_SORT_KEYS;
    strategy->tuning = &pp_sort_tunings[tuning][strategy->as_pairs ? PP_SORT_PAIRS : alone];
    /* Few blocks of wide keys fit on a multiprocessor, and more hide each other's barriers. */
    const bool halves_buckets = strategy->key_bytes == 8 && spec->form == PP_ARRAY &&
                                spec->max_length <= strategy->tuning->half_bucket_count;
    strategy->bucket_keys =
        (size_t)(strategy->tuning->local_threads >> halves_buckets) * PP_SORT_BUCKET_KEYS;
}

static parprim_status plan_radix_sort(struct pp_sort_plan *plan)
{
    parprim_plan *base = &plan->base;
    const struct pp_sort_spec *spec = &plan->spec;
    struct pp_sort_strategy *strategy = base->strategy;
    const struct pp_sort_kernels kernels = kernels_for(strategy->key_bytes, strategy->as_pairs);
    PP_TRY(load_counting(strategy, base, kernels.split));
    PP_TRY(load_moving(strategy, base, &kernels, spec->value_bytes));
    PP_TRY(load_local_sort(strategy, base, &kernels));

    const bool splits = !pp_fits_on_chip(strategy, spec->max_length);
    if (splits || spec->form == PP_SEGMENTS)
        base->workspace_bytes = lay_out_workspace(strategy, spec, splits ? base->max_count : 0);
    return PARPRIM_OK;
}

static bool is_all_sample_sort(const struct pp_sort_strategy *strategy,
                               const struct pp_sort_spec *spec)
{
    return strategy->sample_sort.max_length && spec->max_length <= strategy->sample_sort.max_length;
}

static const char *name_of_method(const struct pp_sort_strategy *strategy,
                                  const struct pp_sort_spec *spec)
{
    if (is_all_sample_sort(strategy, spec))
        return "sample sort, or ranking if small";
    if (pp_counting_sort_takes(spec))
        return "counting sort";
    if (strategy->is_lsd)
        return "LSD radix sort";
    return "MSD radix sort into buckets that are sorted on chip";
}

static parprim_status run(const struct pp_sort_plan *plan, const struct pp_sort_arrays *arrays,
                          const struct pp_shape *shape, void *stream)
{
    struct pp_sort_strategy *strategy = plan->base.strategy;
    if (pp_sample_sort_takes(&strategy->sample_sort, shape))
        return pp_run_sample_sort(&strategy->sample_sort, plan, arrays, shape, stream);
    if (pp_counting_sort_takes(&plan->spec))
        return pp_run_counting_sort(&strategy->counting_sort, plan, arrays, shape->length, stream);
    return pp_run_radix_sort(plan, arrays, shape, stream);
}

/* A call uses one of the sorts, so they share the workspace. */
parprim_status pp_cuda_plan_sort(struct pp_sort_plan *plan)
{
    parprim_plan *base = &plan->base;
    const struct pp_sort_spec *spec = &plan->spec;
    enum pp_tuning tuning = PP_TUNING_PORTABLE;
    PP_TRY(pp_check_gpu_count("max_count", base->max_count));
    PP_TRY(pp_tuning_for(pp_gpu_of(base->context), &tuning));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct pp_sort_strategy)));

    struct pp_sort_strategy *strategy = base->strategy;
    struct pp_sample_sort *sample_sort = &strategy->sample_sort;
    choose_method(strategy, spec, tuning);
    const size_t digit_rows = dynamic_shared_bytes(base) / sizeof(uint32_t) / PP_SORT_DIGITS;
    strategy->first_count_bins =
        pp_min(strategy->tuning->first_count_bins, digit_rows * PP_SORT_DIGITS);
    if (!pp_is_under_test("radix"))
        pp_size_sample_sort(sample_sort, plan, tuning, strategy->bucket_keys + 1);
    sample_sort->is_misled = pp_is_under_test("misled");
    if (sample_sort->max_length)
        PP_TRY(pp_load_sample_sort(sample_sort, base));
    if (spec->form != PP_ARRAY || !is_all_sample_sort(strategy, spec))
        PP_TRY(pp_counting_sort_takes(spec) ? pp_plan_counting_sort(&strategy->counting_sort, base,
                                                                    strategy->first_count_bins)
                                            : plan_radix_sort(plan));
    base->workspace_bytes = pp_max(base->workspace_bytes, sample_sort->workspace_bytes);
    plan->run = run;
    pp_describe(base, "sort of %s keys %s on the GPU: %s (%s tuning)", pp_types[spec->key].name,
                spec->value_bytes ? "with values" : "alone", name_of_method(strategy, spec),
                pp_tuning_names[tuning]);
    return PARPRIM_OK;
}
