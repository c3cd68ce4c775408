/* A sort's strategy on the GPU: sort.c plans it, and sort_launches.c runs it. */
#ifndef PP_SORT_CUDA_H
#define PP_SORT_CUDA_H

#include "kernels/sort/sort.h"
#include "lib/core/sizes.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/tuning.h"
#include "lib/sort/sort.h"

struct pp_sort_strategy {
    /* One kernel, with the threads and shared memory of different phases. */
    struct pp_kernel light, first_count, split;
    struct pp_kernel move, deal;
    struct pp_kernel finish[PP_SORT_BUCKET_CLASSES];
    unsigned bucket_classes;
    unsigned key_bytes;
    bool stable;         /* takes the kernels of pairs, even without values */
    unsigned digits;     /* that the bits of a key span */
    bool prefers_bottom; /* for a large array */
    enum pp_form form;
    const struct pp_sort_tuning *tuning;
    size_t tile_keys; /* the most */
    size_t bucket_keys;
    /* In the workspace, which begins with the scratch keys. The tile states follow the agenda. */
    size_t values_at, agenda_at, tile_states_at, segments_at[2], buckets_at[PP_SORT_BUCKET_CLASSES];
    size_t tile_owners_at, splitters_at, counters_at;
};

enum { PP_SORT_ROW_BYTES = PP_SORT_DIGITS * sizeof(pp_u64) };

/* Segments are larger than a bucket. An array of keys of two digits is split into pieces once. */
static inline size_t pp_most_segments(const struct pp_sort_strategy *strategy, size_t count)
{
    const bool splits_once = strategy->key_bytes <= 2 && strategy->form == PP_ARRAY;
    return pp_min(count / (strategy->bucket_keys + 1), splits_once ? PP_SORT_DIGITS : SIZE_MAX);
}

/* Whether evenly spread keys may need a second level. */
static inline bool pp_needs_two_levels(const struct pp_sort_strategy *strategy, size_t count)
{
    return count > (strategy->bucket_keys - strategy->bucket_keys / 16) * PP_SORT_DIGITS;
}

static inline bool pp_may_sample(const struct pp_sort_strategy *strategy, size_t count)
{
    return strategy->key_bytes > 2 && count >= (size_t)1 << strategy->tuning->sample_count_bits;
}

/* The first segment's row, and one for each of its digits if two are counted at once. That leaves
 * room for a count of every digit, too. */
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

parprim_status pp_cuda_run_sort(const struct pp_sort_plan *plan,
                                const struct pp_sort_arrays *arrays, const struct pp_shape *shape,
                                void *stream);

#endif
