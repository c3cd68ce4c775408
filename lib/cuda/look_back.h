/* The workspace of a plan whose tiles look back as in kernels/block/look_back.cuh. */
#ifndef PP_CUDA_LOOK_BACK_H
#define PP_CUDA_LOOK_BACK_H

#include "kernels/scan/scan.h"
#include "lib/core/plan.h"

/* Makes the plan's workspace a board for up to `most_tiles`. A lone tile needs none. */
void pp_plan_board(parprim_plan *plan, size_t most_tiles);

/* Readies the board for any number of launches of `tiles` blocks, which clears a lent one. */
parprim_status pp_open_board(struct pp_scan_board *board, const parprim_plan *plan, size_t tiles,
                             size_t most_tiles, void *stream);

#endif
