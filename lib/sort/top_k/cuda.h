/* Top-k's strategy on the GPU: cuda_layout.c sizes it, and cuda.c loads and launches it. */
#ifndef PP_SORT_TOP_K_CUDA_H
#define PP_SORT_TOP_K_CUDA_H

#include "kernels/sort/top_k/top_k.h"
#include "lib/cuda/kernel.h"
#include "lib/cuda/tuning.h"
#include "lib/sort/top_k/top_k.h"

struct pp_top_k_strategy {
    struct pp_kernel select_in_warps, filter_tasks, filter_rows, radix_select, count_chunks,
        take_chunks, copy_given;
    size_t key_bytes, entry_bytes; /* an entry is a code and a place, in shared memory */
    size_t multiprocessors, cluster_blocks;
    size_t most_entries, filtered_k; /* that a block's filter holds, and its greatest k */
    size_t chunks;                   /* how many the rows of a call are split into, at most */
    uint32_t seed;
    bool is_misled;

    /* The workspace begins with the queues' sizes, and `progress` follows those. */
    size_t candidate_places;
    size_t progress_at, censuses_at, whole_rows_at, split_rows_at, keys_at, positions_at;
};

/* How a call's rows are shared among blocks. */
struct pp_top_k_split {
    size_t chunk_length;
    size_t chunks;                  /* of each row; 1 with offsets */
    size_t whole_rows, split_tasks; /* at most */
    size_t whole_length;            /* what to size the blocks of whole rows for */
};

struct pp_filter_block {
    size_t threads, capacity, shared_bytes;
    size_t cluster_blocks, guess_margin;
};

/* Sets all of the strategy but its kernels, its clusters and its seed. Returns the workspace's
 * size. */
size_t pp_size_top_k(struct pp_top_k_strategy *strategy, const struct pp_top_k_plan *plan,
                     enum pp_tuning tuning);

struct pp_top_k_split pp_split_top_k(const struct pp_top_k_strategy *strategy,
                                     const struct pp_top_k_call *call);

/* For `tasks` of about `length` keys each. Of a queue of segments, most may be missing. */
struct pp_filter_block pp_filter_block_for(const struct pp_top_k_strategy *strategy, size_t k,
                                           size_t length, size_t tasks, bool are_rows);

#endif
