/* A table's strategy on the GPU: cuda.c has its calls, and cuda_build.c its bulk build. */
#ifndef PP_TABLE_CUDA_H
#define PP_TABLE_CUDA_H

#include "kernels/table/table.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/tuning.h"
#include "lib/sort/inner.h"
#include "lib/table/table.h"

struct pp_table_tuning {
    size_t region_bytes;      /* the most */
    size_t least_build_count; /* smaller batches are inserted directly */
};

extern const struct pp_table_tuning pp_table_tunings[PP_TUNINGS];

/* The bulk build. The `_at` fields are offsets in the table's storage. */
struct pp_table_build {
    struct pp_kernel hash, build;
    struct pp_sorter *sorter; /* NULL if the table takes every batch directly */
    struct pp_search_plan *search;
    size_t least_count; /* the smallest batch for which it is faster */
    size_t chunk_count; /* the most that one build takes */
    size_t hashes_at, values_at, starts_at, deferred_at, sort_at;
};

struct pp_table_strategy {
    struct pp_kernel update, find, erase, entries, purge;
    struct pp_table_view view; /* without its pointers, which each launch fills in */
    size_t region_bytes;
    size_t buckets_at, end_at; /* in the storage, which begins with the state */
    struct pp_table_build build;
};

/* With a thread for each of `threads`, or as many as run at once. */
parprim_status pp_table_launch(const parprim_table *table, const struct pp_kernel *kernel,
                               size_t threads, struct pp_table_arguments *arguments, void *stream);

/* Plans the bulk build and its storage, unless no batch that fits the table is large enough. */
parprim_status pp_table_plan_build(parprim_table *table, const struct pp_table_kernels *kernels,
                                   size_t least_count);

/* Applies the batch of `arguments`, by whichever way is faster. */
parprim_status pp_table_update(const parprim_table *table, struct pp_table_arguments arguments,
                               void *stream);

#endif
