/* The workspace of a plan whose tiles look back as in kernels/block/look_back.cuh. */
#ifndef PP_CUDA_LOOK_BACK_H
#define PP_CUDA_LOOK_BACK_H

#include "kernels/block/look_back.h"
#include "lib/core/plan.h"

/* Makes the plan's workspace the states of up to `most_tiles`. A lone tile needs none. */
void pp_plan_tile_states(parprim_plan *plan, size_t most_tiles);

/* Readies them for any number of launches of `tiles` blocks. In a lent workspace, that clears them.
 */
parprim_status pp_open_tile_states(struct pp_tile_states *states, const parprim_plan *plan,
                                   size_t tiles, size_t most_tiles, void *stream);

#endif
