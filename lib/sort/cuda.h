/* A sort's strategy on the GPU: cuda.c plans it, and cuda_launches.c runs its radix sort. */
#ifndef PP_SORT_CUDA_H
#define PP_SORT_CUDA_H

#include "kernels/sort/sort.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/tuning.h"
#include "lib/sort/cuda_sample_sort.h"

struct pp_sort_tuning {
    unsigned first_count_bits; /* the most that the first histogram counts at once */
    unsigned first_count_threads, split_threads, local_threads;
    unsigned staged_kib;        /* limits a tile, as do its threads' registers and the GPU */
    unsigned sample_count_bits; /* from 2^this keys on, skewed ones take sample sort or LSD */
    unsigned skewed_percent;    /* of the keys under one first digit, above which that is faster */
};

/* Keys alone, of up to 4 bytes and of 8; with values; and alone, by a range of their bits. */
enum pp_sort_kind { PP_SORT_KEYS, PP_SORT_KEYS_64, PP_SORT_PAIRS, PP_SORT_BITS, PP_SORT_KINDS };

extern const struct pp_sort_tuning pp_sort_tunings[PP_TUNINGS][PP_SORT_KINDS];

struct pp_sort_strategy {
    struct pp_sample_sort
        sample_sort; /* for the calls that it takes; the rest is the radix sort's */

    /* One kernel, with the threads and shared memory of different phases. */
    struct pp_kernel light, first_count, split;
    struct pp_kernel move, bin;
    struct pp_kernel local_sort[PP_SORT_BUCKET_CLASSES];
    unsigned bucket_classes;
    unsigned key_bytes;
    bool stable;      /* takes the kernels of pairs, even without values */
    unsigned digits;  /* that the bits of a key span */
    bool prefers_lsd; /* for a large array */
    enum pp_form form;
    const struct pp_sort_tuning *tuning;
    size_t tile_keys; /* the most */
    size_t bucket_keys;
    /* Offsets in the workspace, after the scratch keys. The tile states must follow the queues. */
    size_t values_at, queues_at, tile_states_at, segments_at[2], buckets_at[PP_SORT_BUCKET_CLASSES];
    size_t tile_owners_at, splitters_at, counters_at;
};

enum { PP_SORT_ROW_BYTES = PP_SORT_DIGITS * sizeof(pp_u64) };

/* A segment is larger than a bucket. An array of 1- or 2-byte keys is partitioned only once. */
static inline size_t pp_most_segments(const struct pp_sort_strategy *strategy, size_t count)
{
    const bool splits_once = strategy->key_bytes <= 2 && strategy->form == PP_ARRAY;
    return pp_min(count / (strategy->bucket_keys + 1), splits_once ? PP_SORT_DIGITS : SIZE_MAX);
}

/* Whether evenly spread keys may need a second level. */
static inline bool pp_needs_two_levels(const struct pp_sort_strategy *strategy, size_t count)
{
    const size_t slack = strategy->bucket_keys / PP_SORT_BUCKET_SLACK_DIVISOR;
    return count > (strategy->bucket_keys - slack) * PP_SORT_DIGITS;
}

static inline bool pp_may_sample(const struct pp_sort_strategy *strategy, size_t count)
{
    return strategy->key_bytes > 2 && count >= (size_t)1 << strategy->tuning->sample_count_bits;
}

/* The root's histogram, and one for each of its digits if two digits are counted at once. That is
 * also room enough for the histograms of all LSD passes. */
static inline size_t pp_first_counter_rows(const struct pp_sort_strategy *strategy, size_t count)
{
    return pp_needs_two_levels(strategy, count) || pp_may_sample(strategy, count)
               ? 1 + PP_SORT_DIGITS
               : 1;
}

/* The rows of tile states that so many tiles use. */
static inline size_t pp_tile_states_bytes(const struct pp_sort_strategy *strategy, size_t tiles)
{
    return strategy->stable ? pp_min(tiles, PP_SORT_RING_TILES) * PP_SORT_ROW_BYTES : 0;
}

parprim_status pp_run_radix_sort(const struct pp_sort_plan *plan,
                                 const struct pp_sort_arrays *arrays, const struct pp_shape *shape,
                                 void *stream);

#endif
