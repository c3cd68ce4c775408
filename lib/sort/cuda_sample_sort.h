/* The GPU's sort of small and middle-sized arrays and rows. See kernels/sort/sample_sort/. */
#ifndef PP_SORT_CUDA_SAMPLE_SORT_H
#define PP_SORT_CUDA_SAMPLE_SORT_H

#include "kernels/sort/sample_sort/sample_sort.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/tuning.h"
#include "lib/sort/sort.h"

struct pp_sample_sort {
    struct pp_kernel rank, draw, partition, sort_buckets;
    size_t key_bytes, value_bytes, multiprocessors;
    size_t tile_keys, bucket_keys; /* the most that fit in shared memory */
    size_t min_row_length;         /* shorter rows take a block each of the radix sort */
    size_t max_length;             /* 0 if it takes no call of the plan, and has loaded no kernel */
    size_t workspace_bytes;
    uint32_t seed;
    bool is_misled; /* for tests: it samples only the beginning of a row */
};

/* How rows of one length are cut up. With no buckets they are sorted by ranking. */
struct pp_sample_level {
    size_t length;
    size_t tiles, tile_keys, tile_threads;
    size_t buckets, tree_levels, bucket_threads;
    size_t oversampling;                        /* sampled keys for each bucket */
    size_t sample_keys_at, sample_positions_at; /* in the workspace */
};

enum { PP_SAMPLE_LEVELS = 3 };

/* A call's rows, their samples, and perhaps the samples of those. The levels take turns with the
 * scratch keys, which begin the workspace, and with the scratch values and the starts. */
struct pp_sample_layout {
    struct pp_sample_level levels[PP_SAMPLE_LEVELS];
    struct pp_sample_level copy; /* by which a ranking in place copies its input */
    size_t values_at, starts_at, bytes;
};

/* Sets all of `sort` but its kernels and its seed. */
void pp_size_sample_sort(struct pp_sample_sort *sort, const struct pp_sort_plan *plan,
                         enum pp_tuning tuning, size_t min_row_length);

struct pp_sample_layout pp_lay_out_sample_sort(const struct pp_sample_sort *sort, size_t length,
                                               size_t rows);

parprim_status pp_load_sample_sort(struct pp_sample_sort *sort, const parprim_plan *plan);

/* True for any one row of up to `max_length`. */
bool pp_sample_sort_takes(const struct pp_sample_sort *sort, const struct pp_shape *shape);

parprim_status pp_run_sample_sort(struct pp_sample_sort *sort, const struct pp_sort_plan *plan,
                                  const struct pp_sort_arrays *arrays, const struct pp_shape *shape,
                                  void *stream);

#endif
