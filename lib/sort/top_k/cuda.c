/* Top-k on the GPU: one launch, and a second where rows are cut into chunks to fill the GPU. */
#include "kernels/sort/top_k/top_k.h"
#include "lib/cuda/kernel.h"
#include "lib/sort/top_k/top_k.h"

_Static_assert(PP_TOP_K_BUFFER_BYTES >= 2 * PP_TOP_K_MAX_K * (sizeof(pp_u64) + sizeof(uint32_t)),
               "a selection must leave room in the buffer");

struct strategy {
    struct pp_kernel chunks, lists;
    size_t list_places;  /* in the workspace, for all lists together */
    size_t positions_at; /* in the workspace, which begins with the codes */
};

/* What follows from k and the rows' length. */
struct blocking {
    size_t threads, tile_items, capacity, shared_bytes, list_pitch;
    size_t resident_blocks;
    size_t useful_chunks; /* the most, of a row */
};

static struct blocking blocking_for(const struct pp_top_k_plan *plan, size_t k, size_t length)
{
    const size_t wanted =
        pp_max(k, pp_min(length / PP_TOP_K_KEYS_PER_THREAD, PP_TOP_K_USUAL_THREADS));
    size_t threads = PP_TOP_K_MIN_THREADS;
    while (threads < pp_min(wanted, PP_TOP_K_MAX_THREADS))
        threads *= 2;

    const size_t thread_items = PP_TOP_K_THREAD_BYTES / pp_code_bytes(plan->key);
    const size_t entry_bytes = pp_code_bytes(plan->key) + sizeof(uint32_t);
    const size_t capacity =
        pp_min(pp_max(PP_TOP_K_CAPACITY_PER_K * k, PP_TOP_K_CAPACITY_PER_THREAD * threads),
               PP_TOP_K_BUFFER_BYTES / entry_bytes);
    const size_t tiles = length / (threads * thread_items);
    return (struct blocking){
        .threads = threads,
        .tile_items = threads * thread_items,
        .capacity = capacity,
        .shared_bytes = capacity * entry_bytes,
        .list_pitch = pp_round_up(k, thread_items),
        .resident_blocks =
            pp_gpu_of(plan->base.context)->multiprocessors * (PP_TOP_K_THREADS_PER_SM / threads),
        .useful_chunks = tiles > PP_TOP_K_MAX_UNCUT_TILES ? tiles / PP_TOP_K_MIN_CHUNK_TILES : 1,
    };
}

static bool coprime(size_t a, size_t b)
{
    return b == 0 ? a == 1 : coprime(b, a % b);
}

/* Near the golden section of `tiles`, so that consecutive visits spread evenly over the chunk. */
static size_t scrambling_stride(size_t tiles)
{
    size_t stride = tiles * 618 / 1000;
    while (!coprime(tiles, stride))
        stride++;
    return stride;
}

static void cut_rows(struct pp_top_k_arguments *arguments, const struct pp_top_k_plan *plan,
                     const struct pp_top_k_arrays *arrays, const struct blocking *blocking)
{
    const struct strategy *strategy = plan->base.strategy;
    const size_t lists =
        pp_min(blocking->resident_blocks, strategy->list_places / blocking->list_pitch);
    const size_t chunks = pp_clamp(lists / arrays->rows, 1, blocking->useful_chunks);
    const size_t chunk_keys =
        pp_min(pp_divide_up(arrays->length, chunks), PP_TOP_K_MAX_CHUNK_LENGTH);

    const size_t key_bytes = pp_types[plan->key].bytes;
    const uintptr_t starts =
        (uintptr_t)arrays->keys | (arrays->rows > 1 ? arrays->pitch * key_bytes : 0);
    const size_t skew_room = starts % PP_TOP_K_VECTOR_BYTES ? PP_TOP_K_VECTOR_BYTES / key_bytes : 0;
    const size_t tiles = pp_divide_up(chunk_keys + skew_room, blocking->tile_items);

    arguments->chunk_length = (uint32_t)(tiles * blocking->tile_items - skew_room);
    arguments->chunks = (uint32_t)pp_divide_up(arrays->length, arguments->chunk_length);
    arguments->tiles = (uint32_t)tiles;
    arguments->tile_stride = (uint32_t)scrambling_stride(tiles);
}

static parprim_status launch(struct pp_kernel kernel, const struct blocking *blocking,
                             size_t blocks, struct pp_top_k_arguments *arguments, void *stream)
{
    kernel.threads = (unsigned)blocking->threads;
    kernel.shared_bytes = blocking->shared_bytes;
    return pp_kernel_launch(&kernel, blocks, arguments, stream);
}

static parprim_status run(const struct pp_top_k_plan *plan, const struct pp_top_k_arrays *arrays,
                          void *stream)
{
    const parprim_plan *base = &plan->base;
    const struct strategy *strategy = base->strategy;
    const struct blocking blocking = blocking_for(plan, arrays->k, arrays->length);
    struct pp_top_k_arguments arguments = {
        .positions_out = arrays->positions_out,
        .keys = arrays->keys,
        .length = arrays->length,
        .pitch = arrays->pitch,
        .order = pp_sort_order(plan->key, base->flags & PARPRIM_DESCENDING),
        .k = (uint32_t)arrays->k,
        .capacity = (uint32_t)blocking.capacity,
        .index_bytes = (uint32_t)plan->index_bytes,
        .floats_by_value = !plan->keys_alone,
    };
    cut_rows(&arguments, plan, arrays, &blocking);
    if (arguments.chunks == 1)
        return launch(strategy->chunks, &blocking, arrays->rows, &arguments, stream);

    arguments.lists =
        (struct pp_top_k_lists){base->workspace, pp_part(base->workspace, strategy->positions_at),
                                (uint32_t)blocking.list_pitch};
    PP_TRY(
        launch(strategy->chunks, &blocking, arrays->rows * arguments.chunks, &arguments, stream));
    return launch(strategy->lists, &blocking, arrays->rows, &arguments, stream);
}

/* The lists that the workspace holds. A call cuts its rows into no more chunks than this, which is
 * also enough to keep every chunk within PP_TOP_K_MAX_CHUNK_LENGTH. */
static size_t lists_for(const struct pp_top_k_plan *plan, const struct blocking *blocking)
{
    if (blocking->useful_chunks == 1)
        return 0;
    return pp_max(pp_min(blocking->resident_blocks, plan->max_rows * blocking->useful_chunks),
                  2 * plan->base.max_count / PP_TOP_K_MAX_CHUNK_LENGTH);
}

bool pp_cuda_selects_top_k(size_t max_k, size_t max_length)
{
    return max_k <= PP_TOP_K_MAX_K &&
           max_length >= pp_max(PP_TOP_K_MIN_LENGTH, PP_TOP_K_MIN_LENGTH_PER_K * max_k);
}

parprim_status pp_cuda_plan_top_k(struct pp_top_k_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_check_gpu_count("max_length x max_rows", base->max_count));
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;

    const struct blocking blocking = blocking_for(plan, plan->max_k, plan->max_length);
    strategy->list_places = lists_for(plan, &blocking) * blocking.list_pitch;
    pp_add_part(&base->workspace_bytes, strategy->list_places * pp_code_bytes(plan->key));
    strategy->positions_at =
        pp_add_part(&base->workspace_bytes, strategy->list_places * sizeof(uint32_t));
    plan->run = run;
    pp_describe(base, "top-k of %s on the GPU: one pass, with up to %zu candidates a block",
                pp_types[plan->key].name, blocking.capacity);

    const struct pp_top_k_kernels kernels = pp_top_k_kernels_for(pp_types[plan->key].bytes);
    const unsigned threads = (unsigned)blocking.threads;
    PP_TRY(pp_kernel_load(&strategy->chunks, base, kernels.chunks, threads, blocking.shared_bytes));
    return pp_kernel_load(&strategy->lists, base, kernels.lists, threads, blocking.shared_bytes);
}
