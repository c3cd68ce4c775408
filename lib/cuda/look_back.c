/* The workspace of a plan whose tiles look back. */
#include "lib/cuda/look_back.h"

#include "lib/cuda/kernel.h"

/* The workspace holds the tile counter, the tiles' slots and the spans', in that order. */
static size_t states_bytes(size_t tile_slots)
{
    return (1 + tile_slots + pp_divide_up(tile_slots, PP_SPAN_TILES)) * PP_SLOT_BYTES;
}

static parprim_status clear_states(parprim_plan *plan, void *stream)
{
    return pp_cuda_zero(plan->workspace, plan->workspace_bytes, stream);
}

void pp_plan_tile_states(parprim_plan *plan, size_t most_tiles)
{
    if (most_tiles > 1) {
        plan->workspace_bytes = states_bytes(most_tiles);
        plan->prepare_workspace = clear_states;
    }
}

parprim_status pp_open_tile_states(struct pp_tile_states *states, const parprim_plan *plan,
                                   size_t tiles, size_t most_tiles, void *stream)
{
    if (tiles <= 1)
        return PARPRIM_OK;
    const bool lent = plan->flags & PARPRIM_EXTERNAL_WORKSPACE;
    const size_t slots = lent ? tiles : most_tiles;
    *states = (struct pp_tile_states){
        .counter = plan->workspace,
        .tiles = pp_part(plan->workspace, PP_SLOT_BYTES),
        .spans = pp_part(plan->workspace, (1 + slots) * PP_SLOT_BYTES),
        .tile_slots = (uint32_t)slots,
    };
    return lent ? pp_cuda_zero(plan->workspace, states_bytes(tiles), stream) : PARPRIM_OK;
}
