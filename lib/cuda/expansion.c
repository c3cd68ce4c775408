/* The workspace and launches of a plan that expands. */
#include "lib/cuda/expansion.h"

#include "lib/cuda/look_back.h"

static size_t tiles_for(const struct pp_expander *expander, size_t count)
{
    return pp_max(pp_divide_up(count, expander->tile_items), 1);
}

void pp_plan_expander(struct pp_expander *expander, parprim_plan *plan, size_t tile_items,
                      size_t piece_outputs, size_t max_count)
{
    expander->tile_items = tile_items;
    expander->piece_outputs = piece_outputs;
    expander->most_tiles = tiles_for(expander, max_count);
    pp_plan_tile_states(plan, expander->most_tiles);
    expander->starts_at =
        pp_add_part(&plan->workspace_bytes, (expander->most_tiles + 1) * sizeof(uint64_t));
}

parprim_status pp_expander_run(const struct pp_expander *expander, const parprim_plan *plan,
                               void *arguments, struct pp_expansion *expansion, size_t count,
                               void *stream)
{
    const size_t tiles = tiles_for(expander, count);
    const size_t pieces = count ? expansion->capacity / expander->piece_outputs : 0;
    expansion->tile_starts = pieces ? pp_part(plan->workspace, expander->starts_at) : NULL;
    expansion->prefetch_tiles = pp_gpu_of(plan->context)->multiprocessors;
    PP_TRY(pp_open_tile_states(&expansion->states, plan, tiles, expander->most_tiles, stream));
    PP_TRY(pp_kernel_launch(&expander->tiles, tiles, arguments, stream));
    if (pieces == 0)
        return PARPRIM_OK;
    const size_t most_blocks = (size_t)PP_EXPANSION_WAVES * expander->pieces.resident_blocks;
    return pp_kernel_launch_early(&expander->pieces, pp_min(pieces, most_blocks), arguments,
                                  stream);
}
