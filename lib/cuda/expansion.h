/* The workspace and launches of a plan that expands as in kernels/block/expansion.cuh. */
#ifndef PP_CUDA_EXPANSION_H
#define PP_CUDA_EXPANSION_H

#include "kernels/block/expansion.h"
#include "lib/cuda/kernel.h"

struct pp_expander {
    struct pp_kernel tiles, pieces; /* for the caller to load */
    size_t tile_items, piece_outputs, most_tiles;
    size_t starts_at; /* in the workspace */
};

/* Makes the plan's workspace that of up to `max_count` items. The caller may add parts after it. */
void pp_plan_expander(struct pp_expander *expander, parprim_plan *plan, size_t tile_items,
                      size_t piece_outputs, size_t max_count);

/* `expansion` lies within the kernels' `arguments`. The caller has set what it says of the outputs,
 * and this adds the workspace, which 0 items do not touch. */
parprim_status pp_expander_run(const struct pp_expander *expander, const parprim_plan *plan,
                               void *arguments, struct pp_expansion *expansion, size_t count,
                               void *stream);

#endif
