/* A reduction's plan, as the back ends see it. */
#ifndef PP_REDUCE_REDUCE_H
#define PP_REDUCE_REDUCE_H

#include "kernels/reduce/bracketing.h"
#include "kernels/reduce/tuning.h"
#include "lib/core/operands.h"
#include "lib/core/plan.h"

enum pp_reduction { PP_REDUCE_ARRAY, PP_REDUCE_TO_INDEX, PP_REDUCE_SEGMENTS };

/* An array is one row. `count` is a row's length, may be 0, and is not yet capped by the count
 * source. `rows` is never 0, nor is `segments` if used. */
struct pp_reduce_arrays {
    void *out;
    void *index_out;
    const void *in;
    const void *offsets;
    size_t count, segments;
    size_t rows, pitch;
};

/* The workspace is sized for the back end: a total for each tile, or the reduction tree. */
struct pp_reduce_plan {
    parprim_plan base;
    enum pp_reduction reduction;
    parprim_type out, in;
    parprim_op op;
    size_t total_bytes; /* 4 or 8 */
    size_t max_segments;
    size_t max_length, max_rows;

    /* Set by the back end. */
    parprim_status (*run)(const struct pp_reduce_plan *plan, const struct pp_reduce_arrays *arrays,
                          void *stream);
};

static inline size_t pp_reduce_tile_items(const struct pp_reduce_plan *plan)
{
    const bool searches_rows = plan->reduction == PP_REDUCE_TO_INDEX && plan->max_rows > 1;
    return (searches_rows ? (size_t)PP_ROWS_SEARCH_TILE_BYTES : PP_REDUCE_TILE_BYTES) /
           pp_types[plan->in].bytes;
}

/* The room that a level of the tree takes. Padding keeps the next one aligned. */
static inline size_t pp_level_bytes(const struct pp_reduce_plan *plan, size_t totals)
{
    return pp_round_up(totals, PP_REDUCE_FAN) * plan->total_bytes;
}

#endif
