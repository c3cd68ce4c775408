/* Top-k by selection. Each method finds a *cut*, the range of codes that holds the k-th key, and
 * then takes the keys below it and the first few within it. All keep the order of the input, so
 * ties need no comparison of positions.
 *
 * - A short row takes a warp, which bisects its codes: warp_select.cuh.
 * - For a k that fits on chip, a block reads its keys once through a filter: filter.cuh.
 * - A larger k takes a radix select of several passes: radix_select.cuh.
 *
 * Rows that are few and long are split into *chunks*, with a block each. */
#ifndef PP_KERNELS_SORT_TOP_K_TOP_K_H
#define PP_KERNELS_SORT_TOP_K_TOP_K_H

#include "kernels/sort/top_k/rows.h"
#include "kernels/sort/top_k/tuning.h"

enum {
    PP_TOP_K_VECTOR_BYTES = 16,
    PP_TOP_K_THREAD_BINS = 4,
    PP_TOP_K_RADIX_BINS = 1 << PP_TOP_K_RADIX_BITS
};

/* Of a tile. A thread has a bit for each. */
#define PP_TOP_K_THREAD_KEYS(key_bytes)                                                            \
    ((key_bytes) == 1 ? 32 : PP_TOP_K_THREAD_VECTORS * PP_TOP_K_VECTOR_BYTES / (key_bytes))

/* A block's work. */
struct pp_top_k_task {
    pp_u64 row;
    uint32_t chunk, chunks;
};

/* Where the warps put the segments that are too long for them. */
struct pp_top_k_queue {
    struct pp_top_k_task *tasks; /* NULL for rows, whose tasks follow from their numbers */
    pp_u64 *size;                /* begins at 0, and passes the room only if offsets are wrong */
    pp_u64 room;
};

/* The radix select of a split row, between launches. Begins zeroed. */
struct pp_top_k_progress {
    pp_u64 counts[PP_TOP_K_RADIX_BINS];
    pp_u64 cut[6];
    pp_u64 buffered;        /* how many candidates the buffer has */
    uint32_t buffered_pass; /* the first that reads them; 0 if there are none */
    uint32_t chunks_counted;
};

/* What the latest pass found in a chunk. */
struct pp_top_k_census {
    pp_u64 less_before, inside_before; /* in the row's earlier chunks */
    uint32_t less, inside;
    uint32_t below[PP_TOP_K_RADIX_BINS + 1]; /* its keys below each bin, and through the last */
};

struct pp_top_k_arguments {
    struct pp_top_k_call call;
    struct pp_top_k_queue whole_rows, split_rows;
    pp_u64 tasks;    /* at most */
    uint32_t chunks; /* of each row, if there is no queue */
    uint32_t chunk_length;
    bool is_split; /* the launch is for `split_rows` */

    /* Between launches: the candidates of split rows, with `pitch` places for each chunk. */
    void *candidate_keys, *candidate_positions;
    pp_u64 candidate_pitch;
    bool reads_candidates; /* the filter's second launch */
    bool writes_candidates;

    uint32_t capacity; /* of a warp's or a block's shared memory, in keys */
    uint32_t seed;
    uint32_t guess_margin; /* in keys of the sample */
    bool is_plain;         /* the rows are whole, and have neither offsets nor a count source */
    bool is_misled;        /* for tests: the filter's guess is far too low */

    uint32_t pass;
    struct pp_top_k_progress *progress; /* for each row or, with a queue, each two tasks */
    struct pp_top_k_census *censuses;   /* for each task */

    struct pp_top_k_column keys_in, positions_in; /* of the copy */
};

struct pp_top_k_kernels {
    /* Dynamic shared memory holds a code and a 4-byte place for each of `capacity` keys. */
    const void *select_in_warps, *filter_tasks, *filter_rows;
    /* Theirs holds the bins, or a 2-byte place for each key of a tile. */
    const void *radix_select, *count_chunks, *take_chunks;
    const void *copy_given;
};

PP_EXTERN_C struct pp_top_k_kernels pp_top_k_narrow(size_t key_bytes); /* 1 or 2 */
PP_EXTERN_C struct pp_top_k_kernels pp_top_k_32(void);
PP_EXTERN_C struct pp_top_k_kernels pp_top_k_64(void);
PP_EXTERN_C struct pp_top_k_kernels pp_top_k_128(void);

#endif
