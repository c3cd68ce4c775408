/* The workspace of a plan whose tiles look back. */
#include "lib/cuda/look_back.h"

#include "lib/core/workspace.h"
#include "lib/cuda/kernel.h"

/* The workspace holds the turnstile, the tiles' slots and the spans', in that order. */
static size_t board_bytes(size_t tile_slots)
{
    return (1 + tile_slots + pp_divide_up(tile_slots, PP_SCAN_SPAN_TILES)) * PP_SCAN_SLOT_BYTES;
}

static struct pp_scan_board board_in(void *workspace, size_t tile_slots)
{
    return (struct pp_scan_board){workspace, pp_part(workspace, PP_SCAN_SLOT_BYTES),
                                  pp_part(workspace, (1 + tile_slots) * PP_SCAN_SLOT_BYTES),
                                  (uint32_t)tile_slots};
}

static parprim_status clear_board(parprim_plan *plan, void *stream)
{
    return pp_cuda_zero(plan->workspace, plan->workspace_bytes, stream);
}

void pp_plan_board(parprim_plan *plan, size_t most_tiles)
{
    if (most_tiles > 1) {
        plan->workspace_bytes = board_bytes(most_tiles);
        plan->prepare_workspace = clear_board;
    }
}

parprim_status pp_open_board(struct pp_scan_board *board, const parprim_plan *plan, size_t tiles,
                             size_t most_tiles, void *stream)
{
    if (tiles <= 1)
        return PARPRIM_OK;
    const bool lent = plan->flags & PARPRIM_EXTERNAL_WORKSPACE;
    *board = board_in(plan->workspace, lent ? tiles : most_tiles);
    return lent ? pp_cuda_zero(plan->workspace, board_bytes(tiles), stream) : PARPRIM_OK;
}
