/* A sort's strategy on the GPU: cuda.c plans it, and cuda_launches.c runs its radix sort. */
#ifndef PP_SORT_CUDA_H
#define PP_SORT_CUDA_H

#include "kernels/sort/sort.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/tuning.h"
#include "lib/sort/cuda_counting_sort.h"
#include "lib/sort/cuda_sample_sort.h"

struct pp_sort_tuning {
    unsigned first_count_bins; /* the most of the first histogram; a multiple of PP_SORT_DIGITS */
    unsigned first_count_threads, split_threads, local_threads;
    unsigned staged_kib;        /* limits a tile, as do its threads' registers and the GPU */
    unsigned survey_count_bits; /* from 2^this keys on, a sample chooses an array's method */
    size_t half_bucket_count;   /* two levels cut so many keys into buckets of half the size */
};

/* Keys alone, of up to 4 bytes and of 8; and with values. */
enum pp_sort_kind { PP_SORT_KEYS, PP_SORT_KEYS_64, PP_SORT_PAIRS, PP_SORT_KINDS };

extern const struct pp_sort_tuning pp_sort_tunings[PP_TUNINGS][PP_SORT_KINDS];

struct pp_sort_strategy {
    /* The sample sort takes the calls that it can, and one of the other two the rest. */
    struct pp_sample_sort sample_sort;
    struct pp_counting_sort counting_sort;

    /* One kernel, with the threads and shared memory of different phases. */
    struct pp_kernel light, sampler, survey, first_count, split;
    struct pp_kernel move, lsd_pass, bin;
    struct pp_kernel short_lsd_pass; /* has no threads unless the plan is an LSD sort of pairs */
    struct pp_kernel local_sort[PP_SORT_BUCKET_CLASSES];
    unsigned bucket_classes;
    unsigned key_bytes;
    bool as_pairs;   /* takes the kernels of pairs, even without values */
    unsigned digits; /* that the bits of a key span */
    bool is_lsd;     /* whatever the keys */
    enum pp_form form;
    const struct pp_sort_tuning *tuning;
    size_t tile_keys; /* the most */
    size_t bucket_keys;
    size_t first_count_bins; /* the most that fit */
    /* Offsets in the workspace, after the scratch keys. The tile states must follow the queues. */
    size_t values_at, queues_at, tile_states_at, segments_at[2], buckets_at[PP_SORT_BUCKET_CLASSES];
    size_t tile_owners_at, model_at, splitters_at, counters_at;
};

enum { PP_SORT_ROW_BYTES = PP_SORT_DIGITS * sizeof(pp_u64) };

/* A segment is larger than a bucket. An array of 1- or 2-byte keys is partitioned only once. */
static inline size_t pp_most_segments(const struct pp_sort_strategy *strategy, size_t count)
{
    const bool splits_once = strategy->key_bytes <= 2 && strategy->form == PP_ARRAY;
    return pp_min(count / (strategy->bucket_keys + 1), splits_once ? PP_SORT_DIGITS : SIZE_MAX);
}

/* Whether one block's local sort can take a whole run. That of keys alone sorts by all their bits.
 */
static inline bool pp_fits_on_chip(const struct pp_sort_strategy *strategy, size_t length)
{
    return length <= strategy->bucket_keys && (strategy->as_pairs || !strategy->is_lsd);
}

/* Whether evenly spread keys may need a second level. */
static inline bool pp_needs_two_levels(const struct pp_sort_strategy *strategy, size_t count)
{
    const size_t slack = strategy->bucket_keys / PP_SORT_BUCKET_SLACK_DIVISOR;
    return count > (strategy->bucket_keys - slack) * PP_SORT_DIGITS;
}

/* For an array, or a lone row. */
static inline bool pp_surveys(const struct pp_sort_strategy *strategy, size_t count)
{
    return strategy->key_bytes > 2 && strategy->form != PP_SEGMENTS && !strategy->is_lsd &&
           count >= (size_t)1 << strategy->tuning->survey_count_bits;
}

static inline bool pp_may_use_lsd(const struct pp_sort_strategy *strategy, size_t count)
{
    return strategy->is_lsd || (strategy->key_bytes == 4 && pp_surveys(strategy, count));
}

/* The root's histogram, and one for each of its digits if two digits are counted at once; or the
 * counts and the starts of each LSD pass. */
static inline size_t pp_first_counter_rows(const struct pp_sort_strategy *strategy, size_t count)
{
    if (strategy->is_lsd)
        return (size_t)2 * PP_SORT_MAX_LSD_PASSES;
    return pp_needs_two_levels(strategy, count) || pp_surveys(strategy, count) ? 1 + PP_SORT_DIGITS
                                                                               : 1;
}

/* The rows of tile states that a call of `count` keys in so many tiles uses. */
static inline size_t pp_tile_state_rows(const struct pp_sort_strategy *strategy, size_t count,
                                        size_t tiles)
{
    return strategy->as_pairs || pp_may_use_lsd(strategy, count) ? pp_min(tiles, PP_SORT_RING_TILES)
                                                                 : 0;
}

parprim_status pp_run_radix_sort(const struct pp_sort_plan *plan,
                                 const struct pp_sort_arrays *arrays, const struct pp_shape *shape,
                                 void *stream);

#endif
