/* What the files that define workloads share. */
#ifndef TESTS_RECIPE_H
#define TESTS_RECIPE_H

#include "tests/support/workload.h"

struct recipe {
    void (*plan)(struct job *job, parprim_context *context);
    void (*prepare)(struct job *job); /* makes the input and the expected outputs */
    void (*run)(const struct job *job, void *stream);
    bool takes_count_source;
};

extern const struct recipe move_to_front_recipe, huffman_recipe, list_rank_recipe, random_recipe;
extern const struct recipe difference_recipe, histogram_recipe;
extern const struct recipe csr_recipe, tridiagonal_recipe;
extern const struct recipe reduce_recipe, reduce_segments_recipe, reduce_by_key_recipe;
extern const struct recipe sort_recipe, in_place_recipe, segments_recipe, rows_recipe, top_k_recipe,
    multisplit_recipe, merge_recipe, search_recipe, gather_recipe, scatter_recipe;
extern const struct recipe churn_recipe, entries_recipe, join_recipe, ids_recipe;
extern const struct recipe select_recipe, unique_recipe;
extern const struct recipe bwt_recipe, inverse_bwt_recipe, strings_recipe;

static inline const struct type *type_of(const struct job *job)
{
    return &types[job->workload->type];
}

/* The second half of the input, on the host or the device. */
static inline void *values_in(const struct job *job, void *input)
{
    return (unsigned char *)input + job_array_bytes(job);
}

static inline void *device_output(const struct job *job, size_t which)
{
    return job->outputs[which].array.data;
}

/* Returns the place for the expected items. The rest of the output must stay untouched. */
static inline void *declare_output(struct job *job, size_t which, size_t item_bytes, size_t count)
{
    job->outputs[which].item_bytes = item_bytes;
    job->outputs[which].count = count;
    return job->outputs[which].expected;
}

#endif
