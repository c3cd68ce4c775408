/* A multimap on the GPU: a launch for each step, and an expansion for each chunk of a join's keys.
 */
#include "kernels/table/multimap/multimap.h"
#include "lib/cuda/expansion.h"
#include "lib/table/multimap/plan.h"

/* A chunk's tiles take about 140 bytes each. So the least chunk takes 1 MiB, and one that grows
 * with the capacity fits in the scratch that the sort needs anyway. */
enum { LEAST_CHUNK_TILES = 7168, MOST_CHUNK_TILES = 1 << 20, PAIRS_PER_CHUNK_TILE = 32 };
enum { TILE_KEYS = PP_MULTIMAP_THREADS * PP_MULTIMAP_THREAD_KEYS };

struct strategy {
    struct pp_kernel step, count;
    struct pp_expander expander;
    size_t chunk_keys;
    size_t ends_at; /* in the workspace: where the matches end, of this chunk and of the last */
};

static parprim_status run_step(const struct pp_multimap_plan *plan,
                               struct pp_multimap_arguments *call, size_t most_items, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    const struct pp_kernel *kernel =
        call->step == PP_MULTIMAP_COUNT ? &strategy->count : &strategy->step;
    const size_t blocks = pp_divide_up(most_items, kernel->threads);
    return pp_kernel_launch(kernel, pp_min(blocks, kernel->resident_blocks), call, stream);
}

static parprim_status join(const struct pp_multimap_plan *plan,
                           const struct pp_multimap_arguments *call, void *stream)
{
    const struct strategy *strategy = plan->base.strategy;
    uint64_t *ends = pp_part(plan->base.workspace, strategy->ends_at);
    struct pp_join_arguments chunk = {*call, .expansion.capacity = call->out_capacity};
    for (size_t turn = 0; chunk.chunk_at < call->count.limit; turn ^= 1) {
        const size_t left = call->count.limit - chunk.chunk_at;
        chunk.chunk_count = pp_min(left, strategy->chunk_keys);
        chunk.expansion.count_out = chunk.chunk_count == left ? call->count_out : &ends[turn];
        PP_TRY(pp_expander_run(&strategy->expander, &plan->base, &chunk, &chunk.expansion,
                               chunk.chunk_count, stream));
        chunk.expansion.earlier = &ends[turn];
        chunk.chunk_at += chunk.chunk_count;
    }
    return PARPRIM_OK;
}

static parprim_status load(const parprim_plan *plan, struct pp_kernel *kernel, const void *address)
{
    return pp_kernel_load(kernel, plan, address, PP_MULTIMAP_THREADS, 0);
}

parprim_status pp_cuda_plan_multimap(struct pp_multimap_plan *plan)
{
    parprim_plan *base = &plan->base;
    PP_TRY(pp_new_strategy(&base->strategy, sizeof(struct strategy)));
    struct strategy *strategy = base->strategy;
    strategy->chunk_keys = TILE_KEYS * pp_clamp(base->max_count / PAIRS_PER_CHUNK_TILE,
                                                LEAST_CHUNK_TILES, MOST_CHUNK_TILES);
    pp_plan_expander(&strategy->expander, base, TILE_KEYS, PP_MULTIMAP_PIECE, strategy->chunk_keys);
    strategy->ends_at = pp_add_part(&base->workspace_bytes, 2 * sizeof(uint64_t));
    plan->run_step = run_step;
    plan->join = join;

    const struct pp_multimap_kernels kernels = pp_multimap_kernels_for(plan->key_bytes);
    PP_TRY(load(base, &strategy->step, kernels.step));
    PP_TRY(load(base, &strategy->count, kernels.count));
    PP_TRY(load(base, &strategy->expander.tiles, kernels.join_tiles));
    return load(base, &strategy->expander.pieces, kernels.join_pieces);
}
