/* How a group-by plan uses a GPU's shared memory and its workspace. */
#ifndef PP_GROUP_CUDA_H
#define PP_GROUP_CUDA_H

#include "kernels/group/group.h"
#include "lib/cuda/kernel.h"
#include "lib/group/group.h"

struct pp_group_strategy {
    struct pp_kernel kernels[PP_GROUP_STEPS]; /* those that no call can need are not loaded */
    size_t shared_bytes[PP_GROUP_STEPS];
    size_t word_bytes;
    size_t one_block_rows; /* the most in a call that takes one launch */
    size_t direct_rows;    /* the most in a call that takes the direct method */
    size_t most_hot, hot_slots;
    size_t combine_words;            /* of shared memory, for totals */
    struct pp_group_buckets buckets; /* with no arrays */
};

static inline bool pp_group_may_split(const struct pp_group_buckets *buckets)
{
    return buckets->count_bits > buckets->most_first_bits;
}

/* Sets all but the kernels. A block may have `shared_bytes` of dynamic shared memory. */
void pp_group_choose_sizes(struct pp_group_strategy *strategy, const struct pp_group_plan *plan,
                           size_t shared_bytes);

/* Sets what `arguments` has of the workspace, for a call of `count` rows, and returns the bytes
 * that this takes. Within a method, they never fall as `count` rises. `workspace` may be NULL. */
size_t pp_group_lay_out(struct pp_group_arguments *arguments, const struct pp_group_plan *plan,
                        size_t count, void *workspace);

#endif
