/* A table's strategy on the GPU. cuda.c has its storage and queries, cuda_changes.c its batches of
 * changes, and cuda_build.c their bulk build. */
#ifndef PP_TABLE_CUDA_H
#define PP_TABLE_CUDA_H

#include "kernels/table/table.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/tuning.h"
#include "lib/table/table.h"

struct pp_table_tuning {
    size_t region_bytes;                   /* the most, with any accumulators */
    size_t cache_bytes, float_cache_bytes; /* the most; only the first is beside 32 KiB of queues */
    unsigned partition_threads;
    size_t least_build_count; /* of narrow entries; wide ones need twice as many */
    size_t cached_bytes;      /* smaller tables stay in L2 */
    size_t least_chunk_count; /* a batch is not built in many smaller chunks */
    size_t least_accumulators;
    size_t least_numbered;
    size_t float_bin_bytes; /* the most that a table of floats has beyond other tables */
};

extern const struct pp_table_tuning pp_table_tunings[PP_TUNINGS];

struct pp_table_build {
    struct pp_kernel survey, partition, regions, float_regions;
    size_t least_count;   /* the smallest batch for which it is faster; 0 if there is none */
    unsigned coarse_bits; /* 0 if one pass reaches the regions */
    size_t fills_at;      /* in the scratch */
};

struct pp_table_strategy {
    const struct pp_table_tuning *tuning;
    struct pp_kernel assign[PP_TABLE_PACES], combine[PP_TABLE_PACES], find[PP_TABLE_PACES];
    struct pp_kernel sum_floats, erase, number, entries, purge;
    struct parprim_table_layout layout; /* without its pointers, which each launch fills in */
    size_t region_bytes;
    size_t slots; /* with those of the side buckets */
    size_t listing_stride, listings;

    size_t buckets_at, end_at; /* in the storage, which begins with the state */

    /* In the scratch. A bulk build's bins and a float sum's accumulators take turns in it. */
    size_t pool_at, pool_bytes;

    size_t most_numbered;                       /* at a time */
    size_t bits_at, before_word_at, in_span_at; /* in the scratch */
    struct pp_table_build build;
};

static inline bool pp_table_has_floats(const parprim_table *table)
{
    return pp_types[table->spec.value].is_float;
}

/* Sets have the kernels of 4-byte values. */
static inline size_t pp_kernel_value_bytes(const parprim_table *table)
{
    return pp_max(table->value_bytes, sizeof(uint32_t));
}

/* A scale and limbs on chip. */
static inline size_t pp_sum_bytes(const parprim_table *table)
{
    return (table->value_bytes == 4 ? 4 : 5) * sizeof(uint32_t);
}

struct pp_table_arguments pp_table_arguments_of(const parprim_table *table, const void *keys,
                                                size_t count);

/* With a thread for each of `threads`, or as many as run at once. */
parprim_status pp_table_launch(const struct pp_kernel *kernel, size_t threads,
                               struct pp_table_arguments *arguments, void *stream);

static inline enum pp_table_pace pp_pace_for(const struct pp_kernel *instances, size_t count)
{
    const size_t threads = (size_t)instances->threads * instances->resident_blocks;
    return count > PP_TABLE_ONE_ITEM_ROUNDS * threads ? PP_TABLE_MANY_ITEMS : PP_TABLE_ONE_ITEM;
}

static inline size_t pp_threads_for(const parprim_table *table, enum pp_table_pace pace,
                                    size_t count)
{
    return pp_divide_up(
        count, pace == PP_TABLE_ONE_ITEM ? 1 : PP_TABLE_THREAD_KEY_BYTES / table->key_bytes);
}

/* Loads the kernels of the changes, and adds their parts to the storage and the scratch. */
parprim_status pp_table_plan_changes(parprim_table *table, const struct pp_table_kernels *kernels);
parprim_status pp_table_plan_build(parprim_table *table, const struct pp_table_kernels *kernels);

/* See struct pp_table_ops. */
parprim_status pp_cuda_table_update(parprim_table *table, const struct pp_table_batch *batch,
                                    void *stream);
parprim_status pp_cuda_table_erase(parprim_table *table, const void *keys, size_t count,
                                   void *stream);

/* How many of the batch's items the next bulk build should take: 0 if a direct update is faster. */
size_t pp_table_build_count(const parprim_table *table, const struct pp_table_arguments *batch);

/* Builds the chunk unless its survey objects, and sets the bins that tell a direct update what is
 * left. */
parprim_status pp_table_build(const parprim_table *table, struct pp_table_arguments *chunk,
                              void *stream);

#endif
