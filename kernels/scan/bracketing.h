/* The units of doc/scan.md, for both back ends. They fix the bracketing of float sums, so they are
 * not tuning. */
#ifndef PP_KERNELS_SCAN_BRACKETING_H
#define PP_KERNELS_SCAN_BRACKETING_H

#include "kernels/block/look_back.h"
#include "kernels/block/units.h"

enum {
    PP_SCAN_LANES = 32, /* the width of a Kogge-Stone scan, and so the vectors in a row */
    PP_SCAN_WARP_ROWS = 8,
    PP_SCAN_WARP_BYTES = PP_VECTOR_BYTES * PP_SCAN_LANES * PP_SCAN_WARP_ROWS,
    PP_SCAN_TILE_WARPS = 8,
    PP_SCAN_TILE_BYTES = PP_SCAN_WARP_BYTES * PP_SCAN_TILE_WARPS
};

#endif
