/* A segmented scan's warp tiles on the CPU: where each lies, where it restarts, and its items as
 * words. A `buffer` has PP_STAGED_BYTES. */
#ifndef PP_SCAN_SEGMENTED_HOST_WARP_TILES_H
#define PP_SCAN_SEGMENTED_HOST_WARP_TILES_H

#include "lib/host/totals.h"
#include "lib/scan/segmented/segmented.h"

enum { PP_STAGED_BYTES = PP_SEGMENTED_THREAD_BYTES * PP_SEGMENTED_LANES };

/* A call, and how its array is cut up. */
struct pp_tiling {
    const struct pp_segmented_scan_plan *plan;
    struct pp_segmented_arrays arrays;
    struct pp_totals totals;
    struct pp_extent extent;
    size_t thread_tile_items, warp_tile_items, tiles;
    bool backward, exclusive;
};

/* The thread tiles, and the bits of their `restarts`, are in scan order. */
struct pp_warp_tile {
    size_t first;
    struct pp_extent live;
    struct pp_thread_marks marks[PP_SEGMENTED_LANES];
    uint32_t tails[PP_SEGMENTED_LANES];
    size_t runs; /* of keys: first those that end within it, later those that end before it */
};

static inline size_t pp_thread_tile_in_memory(const struct pp_tiling *tiling, size_t thread_tile)
{
    return tiling->backward ? PP_SEGMENTED_LANES - 1 - thread_tile : thread_tile;
}

/* `number` counts warp tiles in scan order. */
void pp_mark_warp_tile(const struct pp_tiling *tiling, struct pp_warp_tile *warp_tile,
                       size_t number);

/* Both return the warp tile's place in the array if it needs no staging, and else `buffer`. */
const char *pp_read_warp_tile(const struct pp_tiling *tiling, const struct pp_warp_tile *warp_tile,
                              char *buffer);
char *pp_place_for_outputs(const struct pp_tiling *tiling, const struct pp_warp_tile *warp_tile,
                           char *buffer);

/* Writes the outputs that were put in `buffer`. */
void pp_write_warp_tile(const struct pp_tiling *tiling, const struct pp_warp_tile *warp_tile,
                        char *buffer);

#endif
