/* Top-k's blocks, chunks and workspace on the GPU. The tuning was measured on an H100. */
#include "lib/sort/top_k/cuda.h"

enum {
    BLOCKS_PER_SM = 2,

    /* The filter's block. Much of its work is the same for each warp, so many rows take few threads
       each. */
    MIN_THREADS = 64,
    THREAD_KEYS = 64,
    CROWDED_THREADS = 256, /* the most, where rows are many */
    SHARING_THREADS = 512, /* where there are two blocks a multiprocessor, or clusters */
    LONE_THREAD_KEYS = 8,  /* where a block has a multiprocessor to itself */
    K_PER_THREAD = 4,
    CLUSTER_KEYS = 7000,  /* the fewest of a block in a cluster */
    SEGMENT_KEYS = 16384, /* some segments may have far more than their mean */

    /* With this margin about one guess in 10^5 is too low. Among very many rows, one that is read
     * again delays nothing, and a closer guess saves more. */
    GUESS_MARGIN = 5,
    CROWDED_GUESS_MARGIN = 2,
    CROWDED_ROWS_PER_SM = 24,

    /* Its buffer. */
    MIN_ENTRIES = 1024,
    THREAD_ENTRIES = 8,
    ENTRIES_PER_K = 3,
    LARGE_BUFFER_BYTES = 96 << 10,
    PORTABLE_BUFFER_BYTES = 40 << 10,

    /* Splitting a row costs launches, and each chunk its own selection. */
    MIN_SPLIT_KEYS = 96 << 10,
    MIN_CHUNK_KEYS = 16 << 10,
    MIN_KEYS_PER_K = 4,

    /* The room for the radix select's candidates. */
    PLACES_PER_K = 4,
    SPARE_PLACES = 1 << 20
};

/* A chunk's places fit an int, and a block has a thread for each of a row's chunks. */
enum { MAX_MEAN_CHUNK_KEYS = 1 << 29, MAX_CHUNKS = PP_TOP_K_RADIX_THREADS };

static size_t square_root(size_t square)
{
    size_t root = 0;
    for (size_t bit = (size_t)1 << pp_bit_length(square) / 2; bit > 0; bit /= 2)
        root += root + bit <= square / (root + bit) ? bit : 0;
    return root;
}

static size_t cluster_blocks_for(const struct pp_top_k_strategy *strategy, size_t length,
                                 size_t tasks)
{
    const size_t most = pp_min(strategy->cluster_blocks,
                               pp_min(strategy->multiprocessors / tasks, length / CLUSTER_KEYS));
    return (size_t)1 << pp_bit_length(most / 2);
}

/* Segments longer than a chunk are split. Each may end in a short one, which doubles the most
 * tasks. */
struct pp_top_k_split pp_split_top_k(const struct pp_top_k_strategy *strategy,
                                     const struct pp_top_k_call *call)
{
    const size_t length = call->length.limit, count = call->offsets ? length : length * call->rows;
    size_t least = pp_max(pp_divide_up(count, strategy->chunks), MIN_CHUNK_KEYS);
    /* At the geometric mean, the filter's two launches take equally long. */
    if (call->k <= strategy->filtered_k)
        least = pp_max(
            least, pp_max(MIN_KEYS_PER_K * call->k, square_root(length) * square_root(call->k)));

    if (call->offsets) {
        least = pp_max(least, MIN_SPLIT_KEYS);
        return (struct pp_top_k_split){
            least, 1, pp_min(call->rows, count / (PP_TOP_K_WARP_KEYS + 1)),
            count > least ? 2 * count / least : 0, pp_max(count / call->rows, SEGMENT_KEYS)};
    }
    const size_t blocks =
        call->k <= strategy->filtered_k ? cluster_blocks_for(strategy, length, call->rows) : 1;
    const size_t chunks = length > blocks * MIN_SPLIT_KEYS ? pp_max(length / least, 1) : 1;
    return (struct pp_top_k_split){pp_round_up(pp_divide_up(length, chunks), PP_ALIGNMENT), chunks,
                                   chunks > 1 ? 0 : call->rows,
                                   chunks > 1 ? chunks * call->rows : 0, length};
}

static size_t filter_threads(const struct pp_top_k_strategy *strategy, size_t k, size_t length,
                             size_t tasks, size_t cluster_blocks)
{
    const size_t multiprocessors = strategy->multiprocessors;
    size_t wanted = length / LONE_THREAD_KEYS;
    if (cluster_blocks > 1)
        wanted = SHARING_THREADS;
    else if (tasks > multiprocessors)
        wanted =
            pp_min(length / THREAD_KEYS,
                   tasks > BLOCKS_PER_SM * multiprocessors ? CROWDED_THREADS : SHARING_THREADS);
    wanted = pp_max(wanted, pp_min(k / K_PER_THREAD, SHARING_THREADS));
    return (size_t)1 << pp_bit_length(pp_clamp(wanted, MIN_THREADS, PP_TOP_K_THREADS_PER_SM) - 1);
}

struct pp_filter_block pp_filter_block_for(const struct pp_top_k_strategy *strategy, size_t k,
                                           size_t length, size_t tasks, bool are_rows)
{
    struct pp_filter_block block = {.cluster_blocks =
                                        are_rows ? cluster_blocks_for(strategy, length, tasks) : 1};
    block.threads = filter_threads(strategy, k, length, tasks, block.cluster_blocks);
    const size_t entries =
        pp_max(pp_max(ENTRIES_PER_K * k, THREAD_ENTRIES * block.threads), MIN_ENTRIES);
    block.capacity = pp_min(pp_round_up(entries, 4), strategy->most_entries);
    block.shared_bytes = block.capacity * strategy->entry_bytes;
    const bool is_crowded = are_rows && tasks >= CROWDED_ROWS_PER_SM * strategy->multiprocessors;
    block.guess_margin = is_crowded ? CROWDED_GUESS_MARGIN : GUESS_MARGIN;
    return block;
}

static size_t candidate_places(const struct pp_top_k_strategy *strategy,
                               const struct pp_top_k_plan *plan, size_t tasks)
{
    const size_t count = plan->base.max_count;
    const size_t filtered =
        pp_min(tasks * pp_min(plan->max_k, strategy->filtered_k), 2 * count / MIN_KEYS_PER_K);
    if (plan->max_k <= strategy->filtered_k)
        return filtered;
    const size_t taken =
        plan->base.flags & PARPRIM_KTH_ONLY ? 0 : plan->max_k * pp_min(plan->max_rows, tasks);
    return pp_max(filtered,
                  pp_min(PLACES_PER_K * taken + SPARE_PLACES, count / PP_TOP_K_LEAST_SHRINK));
}

size_t pp_size_top_k(struct pp_top_k_strategy *strategy, const struct pp_top_k_plan *plan,
                     enum pp_tuning tuning)
{
    const size_t count = plan->base.max_count;
    strategy->key_bytes = pp_types[plan->key].bytes;
    strategy->entry_bytes = pp_max(strategy->key_bytes, sizeof(uint32_t)) + sizeof(uint32_t);
    strategy->multiprocessors = pp_gpu_of(plan->base.context)->multiprocessors;
    strategy->most_entries =
        (tuning == PP_TUNING_LARGE ? LARGE_BUFFER_BYTES : PORTABLE_BUFFER_BYTES) /
        strategy->entry_bytes / 4 * 4;
    strategy->filtered_k = strategy->most_entries / 2;
    strategy->chunks = pp_clamp(BLOCKS_PER_SM * strategy->multiprocessors,
                                pp_divide_up(count, MAX_MEAN_CHUNK_KEYS), MAX_CHUNKS);
    if (plan->max_length <= PP_TOP_K_WARP_KEYS || plan->max_k == 0)
        return 0;

    size_t bytes = 0, tasks = 0;
    if (plan->max_length > MIN_SPLIT_KEYS)
        tasks = plan->has_offsets
                    ? 2 * pp_min(strategy->chunks, pp_divide_up(count, MIN_SPLIT_KEYS))
                    : pp_min(strategy->chunks, count / MIN_CHUNK_KEYS);
    if (plan->has_offsets || tasks)
        pp_add_part(&bytes, 2 * sizeof(pp_u64));
    strategy->progress_at = bytes;
    if (plan->max_k > strategy->filtered_k) {
        pp_add_part(&bytes, (plan->has_offsets ? tasks / 2 : pp_min(tasks / 2, plan->max_rows)) *
                                sizeof(struct pp_top_k_progress));
        strategy->censuses_at = pp_add_part(&bytes, tasks * sizeof(struct pp_top_k_census));
    }
    if (plan->has_offsets) {
        strategy->whole_rows_at =
            pp_add_part(&bytes, pp_min(plan->max_rows, count / (PP_TOP_K_WARP_KEYS + 1)) *
                                    sizeof(struct pp_top_k_task));
        strategy->split_rows_at = pp_add_part(&bytes, tasks * sizeof(struct pp_top_k_task));
    }
    strategy->candidate_places = tasks ? candidate_places(strategy, plan, tasks) : 0;
    strategy->keys_at = pp_add_part(&bytes, strategy->candidate_places * strategy->key_bytes);
    strategy->positions_at = pp_add_part(&bytes, strategy->candidate_places * plan->position_bytes);
    return bytes;
}
